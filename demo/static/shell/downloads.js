// Follows the server's downloads of backbones, and has the tabs ask again when one arrives.

import { pause } from "./connection.js";
import { watchAwaited } from "./network.js";
import { get } from "./server.js";
import { announce, modelNamed, state, update } from "./state.js";

const POLL_MS = 1000;
let polling = false;

export const isPending = (name) => state.downloads.some(({ backbone }) => backbone === name);

function hear(downloads) {
  const before = state.downloads.map(({ backbone }) => backbone);
  update({ downloads });
  const arrived = before.filter((backbone) => !isPending(backbone));
  if (!arrived.length) return;
  // Not "model" otherwise: that would end a tour's card on scenes.
  announce(["models", arrived.includes(modelNamed(state.model).backbone) ? "model" : "beside"]);
}

/** Asking is also what makes the server try a failed download again. */
async function poll() {
  if (polling) return;
  for (polling = true; state.downloads.length; ) {
    await pause(POLL_MS);
    hear(await get("downloads").catch(() => state.downloads));
  }
  polling = false;
}

export function followDownloads() {
  watchAwaited((backbone) => {
    if (!isPending(backbone)) update({ downloads: [...state.downloads, { backbone, share: null, failure: "" }] });
    poll();
  });
  poll();
}
