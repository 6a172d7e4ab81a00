// The one place where the page meets the network. A request that is lost is sent again, so every
// route must be safe to repeat. This file imports nothing: see on-load.js.

export const ADDRESS = import.meta.url;

const WAITING = new URL("../../waiting", ADDRESS);
const TICK_MS = 1000;
export const SILENCE_MS = 6000; // with no byte moving, and no word that the server has the request
const LONGEST_PAUSE_MS = 3000;
const LOST = [0, 408, 502, 503, 504]; // no reply, or one from a busy server or a proxy without one
const ENDINGS = { 401: "signed out", 409: "restarted" }; // only a reload helps

const pending = new Set();
const listeners = [];
let [watching, probing, siteId, ended] = [false, null, null, null];

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const randomKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** From now on, a server that has been started again refuses this page. */
export const keepTo = (id) => (siteId = id);

/** `listener({ lost, place, ended })` hears whether a request is being repeated, its place in a queue or 0, and any of the ENDINGS. */
export const watchConnection = (listener) => listeners.push(listener);

function report() {
  const calls = [...pending];
  const standing = { ended, lost: calls.some(({ lost }) => lost), place: Math.max(0, ...calls.map(({ place }) => place)) };
  for (const listener of listeners) listener(standing);
}

/** See `places` in waiting.py. Null if the server cannot be reached. */
async function placesOf(calls) {
  try {
    const reply = await fetch(`${WAITING}?tickets=${calls.map(({ ticket }) => ticket)}`, { signal: AbortSignal.timeout(SILENCE_MS) });
    return LOST.includes(reply.status) ? null : await reply.json().catch(() => ({}));
  } catch {
    return null;
  }
}

async function probe() {
  for (let tries = 0; !(await placesOf([])); tries++) await pause(Math.min(LONGEST_PAUSE_MS, TICK_MS + 100 * tries));
  probing = null;
}

/** No fixed timeout suits both a dead connection and a long queue, so the server is asked which it is. */
async function watch() {
  for (watching = true; pending.size; ) {
    await pause(TICK_MS);
    const slow = [...pending].filter(({ xhr, sent }) => xhr && performance.now() - sent > TICK_MS);
    // A browser has only six connections to a server, and the question needs one.
    for (const { xhr, dropped } of slow) if (dropped) xhr.abort();
    if (slow.length) placesOf(slow).then((places) => places && note(slow, places));
  }
  watching = false;
}

function note(calls, places) {
  for (const call of calls) {
    call.place = places[call.ticket] ?? 0;
    if (call.xhr && call.ticket in places) call.heard();
  }
  report();
}

/** One attempt. It uses XMLHttpRequest since `fetch` cannot tell whether an upload is moving. */
function attempt(call, address, { body, type }, patience) {
  const xhr = new XMLHttpRequest();
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => xhr.abort(), patience);
  };
  const heard = () => {
    call.lost = false;
    wait();
  };
  Object.assign(call, { xhr, heard, ticket: randomKey(), sent: performance.now() });
  xhr.open(body === undefined ? "GET" : "POST", address);
  xhr.setRequestHeader("San-Ticket", call.ticket);
  if (siteId) xhr.setRequestHeader("San-Site", siteId);
  if (type) xhr.setRequestHeader("Content-Type", type);
  xhr.responseType = "arraybuffer";
  xhr.onprogress = wait;
  if (body instanceof ArrayBuffer) xhr.upload.onprogress = wait;
  wait();
  xhr.send(body);
  return new Promise((resolve) => {
    xhr.onloadend = () => {
      clearTimeout(timer);
      Object.assign(call, { xhr: null, place: 0 });
      resolve(xhr);
    };
  });
}

async function persist(call, address, { attempts = Infinity, ...content }) {
  for (let tries = 1; !call.dropped; tries++) {
    const xhr = await attempt(call, address, content, SILENCE_MS * Math.min(tries, 5));
    if ((ended ??= ENDINGS[xhr.status])) {
      pending.delete(call);
      report();
      return new Promise(() => {}); // so that no tab has an error of its own to show
    }
    if (!LOST.includes(xhr.status)) {
      const headers = { "Content-Type": xhr.getResponseHeader("Content-Type") ?? "" };
      return new Response(xhr.response?.byteLength ? xhr.response : null, { status: xhr.status, headers });
    }
    if (call.dropped || tries >= attempts) break;
    call.lost = true;
    report();
    await (probing ??= probe());
    await pause(Math.random() * Math.min(LONGEST_PAUSE_MS, 200 * 2 ** tries)); // a class comes back together
  }
  return Response.error();
}

/**
 * Resolves with a Response, however long the server is away, but never after one of the ENDINGS. It is
 * a POST if it has a `body`, of the given `type`. After `drop()` on the promise, or that many
 * `attempts`, the Response is an error.
 */
export function request(address, options = {}) {
  const call = { lost: false, place: 0, dropped: false };
  pending.add(call);
  if (!watching) watch();
  const reply = persist(call, address, options).finally(() => {
    pending.delete(call);
    report();
  });
  return Object.assign(reply, { drop: () => (call.dropped = true) });
}
