// The back end of the served page: each call is a request to Python. See server.js.

import { t } from "../viewer/language.js";
import { request } from "./connection.js";

const UPLOAD_ATTEMPTS = 5; // a proxy may cut every large request
const PAGE = new URL("../../", import.meta.url);

let onAwaited;

/** `listener(backbone)` hears of each request that is refused because that is still downloading. */
export const watchAwaited = (listener) => (onAwaited = listener);

/** As `promise.then(read)`, but its request can still be dropped. */
export const reading = (promise, read) => Object.assign(promise.then(read), { drop: promise.drop });

const address = (route, query = {}) => Object.assign(new URL(route, PAGE), { search: new URLSearchParams(query) }).href;

const send = (url, options, kind = "json") =>
  reading(request(url, options), async (response) => {
    if (response.ok) return response[kind]();
    if (!response.status) throw new Error(t`The connection kept breaking: try again.`);
    if (response.status === 413) throw new Error(t`That is more than the server takes at once: send less.`);
    const refusal = await response.json().catch(() => ({}));
    if (refusal.awaits) onAwaited?.(refusal.awaits);
    throw new Error(t(refusal.message ?? refusal.detail) ?? t`The server could not do that: try again.`);
  });

export const network = {
  call: (route, { query, body, kind }) => send(address(route, query), body && { body: JSON.stringify(body), type: "application/json" }, kind),
  address,
  async upload(file) {
    const body = await file.arrayBuffer().catch(() => {
      throw new Error(t`${file.name} cannot be read: choose one photo, not a folder.`);
    });
    return (await send(address("upload", { name: file.name }), { body, attempts: UPLOAD_ATTEMPTS })).ref;
  },
};
