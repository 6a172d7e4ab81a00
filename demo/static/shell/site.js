// What the server says of itself, once. page.js loads no tab before it is here.

import { get } from "./server.js";

/** { opening, first, models, data, scale, ... }: see `start` in routes.py. */
export const site = {};

export const fetchSite = async () => Object.assign(site, await get("start"));
