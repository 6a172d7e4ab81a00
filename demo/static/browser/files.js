// The export's data files, which demo/export/files.py wrote. These are the only requests that the page makes.

import { pause } from "../shell/connection.js";
import { t } from "../viewer/language.js";
import { memory } from "./memory.js";

const FOLDER = new URL("../../files/", import.meta.url);
const [ATTEMPTS, PAUSE_MS, SILENCE_MS] = [3, 700, 20_000];

/** What `_contents` in demo/export/site.py lists. */
export const contents = {};

const remembered = memory();

const brokeOff = () => t`A download broke off: check the connection, then ask again. What is already loaded still works.`;

export const addressOf = ({ parts: [[name]] }) => new URL(name, FOLDER).href;
export const keyOf = ({ parts }) => parts.join();
export const sizeOf = ({ parts }) => parts.reduce((sum, [, size]) => sum + size, 0);

const parse = (text) => JSON.parse(text, (_, value) => (value?.$pattern ? new RegExp(value.$pattern, "u") : value));

export async function fetchContents() {
  const reply = await fetch(new URL(document.querySelector("meta[name=san-contents]").content, FOLDER));
  Object.assign(contents, parse(await reply.text()));
}

/** XMLHttpRequest tells of its progress, and makes a blob that takes none of the page's own memory. */
function download(address, size, advance) {
  const xhr = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
  let timer;
  xhr.onloadstart = xhr.onprogress = ({ loaded }) => {
    clearTimeout(timer);
    timer = setTimeout(() => xhr.abort(), SILENCE_MS);
    advance(Math.min(loaded, size));
  };
  xhr.open("GET", address);
  xhr.send();
  const ended = new Promise((resolve) => (xhr.onloadend = resolve)).then(() => clearTimeout(timer));
  return ended.then(() => (xhr.status === 200 && xhr.response?.size === size ? xhr.response : null));
}

async function partOf([name, size], advance, cache) {
  const address = new URL(name, FOLDER).href;
  const held = () => cache?.match(address).then((reply) => reply?.blob()).catch(() => null);
  const earlier = await held();
  if (earlier?.size === size) return earlier;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const part = await download(address, size, advance);
    await (part ? cache?.put(address, new Response(part)).catch(() => null) : pause(PAUSE_MS));
    if (part) return (await held()) ?? part; // the disk may be full
  }
  throw new Error(brokeOff());
}

/** The file as one blob. With a `cache`, its parts are kept there, in place of any others. */
export async function blobOf({ parts }, advance = () => {}, cache = null) {
  const blobs = [];
  for (const part of parts) {
    const before = sizeOf({ parts: parts.slice(0, blobs.length) });
    blobs.push(await partOf(part, (done) => advance(before + done), cache));
  }
  for (const { url } of (await cache?.keys()) ?? []) if (!parts.some(([name]) => url.endsWith(name))) cache.delete(url);
  return new Blob(blobs);
}

/** Null where the browser has none to give, as over plain HTTP. Its ordinary cache then serves. */
export const cacheFor = (name) => (async () => caches.open(`${FOLDER.pathname} ${name}`))().catch(() => null);

export const keptBlob = (stored, advance) => remembered(keyOf(stored), () => blobOf(stored, advance));
export const jsonOf = (stored) => remembered(keyOf(stored), async () => parse(await (await blobOf(stored)).text()));

/** An address that still gives the script when the connection has gone. */
export const keptScript = (address) =>
  remembered(address, async () => {
    const reply = await fetch(address).catch(() => null);
    const text = reply?.ok && (await reply.text().catch(() => null));
    if (!text) throw new Error(brokeOff());
    return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  });
