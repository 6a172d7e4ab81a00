// Imports that survive a lost request. This file imports nothing: see on-load.js.
//
// Chromium never tries a module's address again once it has failed, or while it hangs. So such a
// module is fetched as text and imported from a blob, and so is each one that depends on it. The others
// keep their addresses, so that no module, and no state, exists twice.

const IMPORT = /(^import\s[^"]*?|^export\s[^"=(]*?from )"(\.[^"]+)"/gm;
const PATIENCE_MS = 8000;

/** Null if the promise fails or is late. */
const inTime = (promise) => Promise.race([promise.catch(() => null), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null))]);

/** Fetches a module without running it, since one that is late is replaced by a blob, and must not run as well. */
const preload = (href) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href, onload, onerror })));

/** Makes `load(path)`, which imports a module by its path from this folder. */
export function loader({ request, ADDRESS }) {
  const connection = new URL("connection.js", ADDRESS).href;
  const places = new Map([[connection, ADDRESS]]);
  let troubled = connection !== ADDRESS;

  async function mend(address) {
    const reply = await request(`${address}?text`); // the cache would queue it behind a request that hangs
    if (!reply.ok) return address; // its import will say what is wrong
    const [source, moved] = [await reply.text(), new Map()];
    const whole = (path) => new URL(path, address).href;
    for (const [, , path] of source.matchAll(IMPORT)) moved.set(path, await placeOf(whole(path)));
    const intact = [...moved].every(([path, place]) => place === whole(path));
    if (intact && (await inTime(preload(address)))) return import(address).then(() => address);
    const text = source
      .replace(IMPORT, (_, before, path) => `${before}"${moved.get(path)}"`)
      .replaceAll("import.meta.url", () => JSON.stringify(address));
    const place = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    await import(place); // now, so that modules run in the order of their imports
    return place;
  }

  function placeOf(address) {
    if (!places.has(address)) places.set(address, mend(address));
    return places.get(address);
  }

  return async function load(path) {
    const address = new URL(path, ADDRESS).href;
    const module = !troubled && (await inTime(import(address)));
    troubled ||= !module;
    return module || import(await placeOf(address));
  };
}
