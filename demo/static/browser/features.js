// What a backbone makes of a photo. For the examples, the export holds it.

import { pixelsOf } from "./album.js";
import { blobOf, jsonOf } from "./files.js";
import { memory } from "./memory.js";
import { runBackbone } from "./runner.js";

const recent = memory(24);
const ARRAYS = { features: ["float16", Uint16Array], self_attention: ["float32", Float32Array] };

/** `output` is one of ARRAYS. The photo "blank" is plain grey. */
export async function outputOf(stored, output, photo, cover = []) {
  const backbone = await jsonOf(stored);
  const key = JSON.stringify([stored, photo, cover]);
  const held = !cover.length && backbone.seen?.[photo]?.[output];
  if (!held) return (await recent(key, async () => runBackbone(backbone, await pixelsOf(photo, cover))))[output];
  const [type, Numbers] = ARRAYS[output];
  return recent(key + output, async () => ({ type, data: new Numbers(await (await blobOf(held)).arrayBuffer()) }));
}
