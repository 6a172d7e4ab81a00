// What the server says of itself, once. page.js loads no tab before it is here.

import { keepTo } from "./connection.js";
import { get } from "./server.js";

/** { opening, first, models, data, scale, ... }: see `start` in routes.py. */
export const site = {};

export async function fetchSite() {
  Object.assign(site, await get("start"));
  keepTo(site.id);
}
