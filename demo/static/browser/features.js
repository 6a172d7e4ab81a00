// What a backbone makes of a photo. For the examples, the export holds it.

import { pixelsOf } from "./album.js";
import { blobOf, jsonOf, keyOf } from "./files.js";
import { memory } from "./memory.js";
import { runBackbone } from "./runner.js";

const recent = memory(24);
const ARRAYS = { features: ["float16", Uint16Array], self_attention: ["float32", Float32Array] };

/** `output` is one of ARRAYS. The photo "blank" is plain grey. */
export async function outputOf(stored, output, photo, cover = []) {
  const backbone = await jsonOf(stored);
  const view = JSON.stringify([photo, cover]);
  const key = `${keyOf(stored)} ${view}`;
  const held = backbone.seen.find((one) => JSON.stringify(one.view) === view)?.[output];
  // Of several covers on one photo that wait for the backbone, only the last is still wanted.
  if (!held) return (await recent(key, () => runBackbone(backbone, () => pixelsOf(photo, cover), cover.length ? `${keyOf(stored)} ${photo}` : key)))[output];
  const [type, Numbers] = ARRAYS[output];
  return recent(key + output, async () => ({ type, data: new Numbers(await (await blobOf(held)).arrayBuffer()) }));
}
