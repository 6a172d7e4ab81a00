// Calls to Python. A refusal arrives as an Error whose message is a sentence for the visitor.

import { t } from "../viewer/language.js";
import { request, SILENCE_MS } from "./connection.js";

const UPLOAD_ATTEMPTS = 5; // a proxy may cut every large request
const PAGE = new URL("../../", import.meta.url);

let lang = "en";
let onAwaited;

/** `listener(backbone)` hears of each request that is refused because that is still downloading. */
export const watchAwaited = (listener) => (onAwaited = listener);

/** Sets the language of the lessons. Other replies are in English, and translated here. */
export const speak = (code) => (lang = code);
export const inLanguage = (query) => ({ ...query, lang });

export const url = (route, query = {}) =>
  Object.assign(new URL(route, PAGE), { search: new URLSearchParams(query) }).href;

/** As `promise.then(read)`, but its request can still be dropped. */
export const reading = (promise, read) => Object.assign(promise.then(read), { drop: promise.drop });

const send = (address, options, kind = "json") =>
  reading(request(address, options), async (response) => {
    if (response.ok) return response[kind]();
    if (!response.status) throw new Error(t`The connection kept breaking: try again.`);
    if (response.status === 413) throw new Error(t`That is more than the server takes at once: send less.`);
    const refusal = await response.json().catch(() => ({}));
    if (refusal.awaits) onAwaited?.(refusal.awaits);
    throw new Error(t(refusal.message ?? refusal.detail) ?? t`The server could not do that: try again.`);
  });

const asJson = (body) => ({ body: JSON.stringify(body), type: "application/json" });

export const get = (route, query) => send(url(route, query));
export const post = (route, body = {}, query = {}) => send(url(route, query), asJson(body));

/** Gives an <img> or a <link> its file. If the browser's own request is lost, ours takes over. */
export function fetchInto(element, route, query) {
  const attribute = element.matches("link") ? "href" : "src";
  return new Promise((resolve, reject) => {
    const takeOver = () => {
      clearTimeout(timer);
      element.onerror = reject;
      getFile(route, query).then((file) => (element[attribute] = addressOf(file, element)), reject);
    };
    const timer = element.loading === "lazy" ? null : setTimeout(takeOver, SILENCE_MS);
    element.onload = () => resolve(clearTimeout(timer));
    element.onerror = takeOver;
    element[attribute] = url(route, query);
  });
}

const addresses = new FinalizationRegistry((address) => URL.revokeObjectURL(address));

/** An address for a blob, which lasts as long as its `holder` does. */
export function addressOf(blob, holder) {
  const address = URL.createObjectURL(blob);
  addresses.register(holder, address);
  return address;
}

/** The sections of assets/lessons/NAME.md as HTML, by heading. */
export const prose = (name) => get("prose", inLanguage({ name }));

export async function upload(file) {
  const body = await file.arrayBuffer().catch(() => {
    throw new Error(t`${file.name} cannot be read: choose one photo, not a folder.`);
  });
  return (await send(url("upload", { name: file.name }), { body, attempts: UPLOAD_ATTEMPTS })).ref;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const getFile = (route, query) => send(url(route, query), {}, "blob");
export const postForFile = (route, body) => send(url(route), asJson(body), "blob");
export const download = async (route, body, name) => save(await postForFile(route, body), name);

/** Makes `run(promise, done, failed)`, which ignores every promise but the last, and drops their requests. */
export function latest() {
  let newest;
  return (promise, done, failed) => {
    if (newest !== promise) newest?.drop?.();
    newest = promise;
    return promise.then(
      (value) => promise === newest && done(value),
      (error) => promise === newest && failed(error),
    );
  };
}
