// Calls to the back end: Python over the network, or in an export, browser/back-end.js. A back end has
//
//   call(route, { query, body, kind })   resolves with the reply, which is JSON or, by `kind`, a blob
//   address(route, query)                where the browser can fetch that reply by itself, or null
//   upload(file)                         resolves with the photo's reference
//
// A refusal arrives as an Error whose message is a sentence for the visitor.

import { SILENCE_MS } from "./connection.js";
import { network } from "./network.js";

let [backEnd, lang] = [network, "en"];

export const useBackEnd = (other) => (backEnd = other);

/** Sets the language of the lessons. Other replies are in English, and translated here. */
export const speak = (code) => (lang = code);
export const inLanguage = (query) => ({ ...query, lang });

export const get = (route, query = {}) => backEnd.call(route, { query });
export const post = (route, body = {}, query = {}) => backEnd.call(route, { query, body });
export const getFile = (route, query) => backEnd.call(route, { query, kind: "blob" });
export const postForFile = (route, body) => backEnd.call(route, { body, kind: "blob" });
export const upload = (file) => backEnd.upload(file);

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
    const address = backEnd.address(route, query);
    if (address) element[attribute] = address;
    else takeOver();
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

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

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
