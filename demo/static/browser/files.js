// The export's data files, which demo/export/files.py wrote. These are the only requests that the page makes.

import { t } from "../viewer/language.js";
import { memory } from "./memory.js";

const FOLDER = new URL("../../files/", import.meta.url);
const [ATTEMPTS, PAUSE_MS, SILENCE_MS] = [3, 700, 20_000];

/** What `_contents` in demo/export/site.py lists. */
export const contents = {};

const remembered = memory();

export const addressOf = ({ parts: [[name]] }) => new URL(name, FOLDER).href;
export const sizeOf = ({ parts }) => parts.reduce((sum, [, size]) => sum + size, 0);

const parse = (text) => JSON.parse(text, (_, value) => (value?.$pattern ? new RegExp(value.$pattern, "u") : value));

export async function fetchContents() {
  const reply = await fetch(new URL(document.querySelector("meta[name=san-contents]").content, FOLDER));
  Object.assign(contents, parse(await reply.text()));
}

/** Fills `into`, whose length is the part's. */
async function read(address, into, cache, advance) {
  const [stop, held] = [new AbortController(), await cache?.match(address)];
  let [timer, done] = [null, 0];
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stop.abort(), SILENCE_MS);
  };
  try {
    heard();
    const reply = held ?? (await fetch(address, { signal: stop.signal }));
    const reader = reply.ok && reply.body.getReader();
    for (let piece; (piece = (await reader.read()).value); heard()) {
      into.set(piece, done);
      advance((done += piece.length));
    }
    if (done !== into.length) throw new Error("cut short");
    if (!held) await cache?.put(address, new Response(into)).catch(() => null); // the disk may be full
  } finally {
    clearTimeout(timer);
  }
}

/** The file as one array. With a `cache`, its parts are kept there, in place of any others. */
export async function bytesOf(stored, advance = () => {}, cache = null) {
  const [bytes, addresses] = [new Uint8Array(sizeOf(stored)), []];
  let start = 0;
  for (const [name, size] of stored.parts) {
    addresses.push(new URL(name, FOLDER).href);
    const attempt = (left) =>
      read(addresses.at(-1), bytes.subarray(start, start + size), cache, (done) => advance(start + done)).catch(async () => {
        if (!left) throw new Error(t`A download broke off: check the connection, then ask again. What is already loaded still works.`);
        await cache?.delete(addresses.at(-1));
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        return attempt(left - 1);
      });
    await attempt(ATTEMPTS - 1);
    start += size;
  }
  for (const { url } of (await cache?.keys()) ?? []) if (!addresses.includes(url)) cache.delete(url);
  return bytes;
}

/** Null where the browser has none to give, as over plain HTTP. Its ordinary cache then serves. */
export const cacheFor = async (name) => (await globalThis.caches?.open(`${FOLDER.pathname} ${name}`).catch(() => null)) ?? null;

export const keptBytes = (stored, advance) => remembered(addressOf(stored), () => bytesOf(stored, advance));
export const jsonOf = (stored) => remembered(addressOf(stored), () => bytesOf(stored).then((bytes) => parse(new TextDecoder().decode(bytes))));
