// Finds a photo by its reference, as demo/photos/album.py does. A visitor's own lives in this tab's memory alone.

import { randomKey } from "../shell/connection.js";
import { t } from "../viewer/language.js";
import { canvasOf, decode, scaled } from "./decoding.js";
import { addressOf, contents, keptBlob } from "./files.js";
import { listed, message, refusal } from "./messages.js";
import { drawScene, nameOf, sceneIn } from "./scenes.js";

const KEPT_UPLOADS = 12; // 5 MB each
const THUMBNAIL = 128;

const uploads = new Map();
const heldAs = (ref) => (Object.hasOwn(contents.photos, ref) ? contents.photos[ref] : null);
const fileAt = (held, size) => (size <= THUMBNAIL ? held.thumbnail : held.file);

export async function keep(file) {
  const ref = `upload:${randomKey()}`;
  uploads.set(ref, await decode(file));
  if (uploads.size > KEPT_UPLOADS) uploads.delete(uploads.keys().next().value);
  return ref;
}

/** As `photo_json` in demo/export/photos.py. One that the export does not hold has `draw()` in place of files. */
export function photoAt(ref) {
  if (heldAs(ref)) return heldAs(ref);
  if (uploads.has(ref)) return { alt: "Your photo", credit: "", questions: [], draw: () => uploads.get(ref) };
  if (ref.startsWith("upload:")) throw new Error(t`Your photo was kept only in this tab’s memory, and is gone: choose it again.`);
  if (!ref.startsWith("objects:")) throw refusal("There is no such photo: pick an example or upload one.");
  const scene = sceneIn(ref.slice("objects:".length));
  const alt = message("A scene of shapes: {0}", listed(scene.objects.map((object) => ({ thing: nameOf(object) }))) || message("none"));
  return { alt, credit: "A generated scene", questions: [], scene, draw: () => drawScene(scene) };
}

/** Of a file that the browser can fetch by itself, or null. */
export const photoAddress = ({ ref, size }) => heldAs(ref) && addressOf(fileAt(heldAs(ref), size));

export async function photoFile({ ref, size }) {
  const photo = photoAt(ref);
  if (!photo.draw) return new Blob([await keptBlob(fileAt(photo, size))], { type: photo.type });
  const whole = photo.draw();
  const small = scaled(whole, size / Math.max(whole.width, whole.height));
  return new Promise((resolve) => small.toBlob(resolve, photo.scene ? "image/png" : "image/jpeg", 0.9));
}

async function pictureOf(ref) {
  const photo = photoAt(ref);
  return photo.draw ? photo.draw() : decode(await photoFile({ ref, size: Infinity }));
}

/** What a backbone's graph takes, with the `cover` boxes painted grey. */
export async function pixelsOf(ref, cover) {
  const grey = `rgb(${contents.rules.cover})`;
  const picture = ref === "blank" ? canvasOf(1, 1, grey).canvas : await pictureOf(ref);
  const { width, height } = picture;
  const pen = canvasOf(width, height, grey);
  pen.drawImage(picture, 0, 0);
  for (const [x0, y0, x1, y1] of cover) {
    const [left, top] = [Math.floor(x0 * width), Math.floor(y0 * height)];
    pen.fillRect(left, top, Math.ceil(x1 * width) - left, Math.ceil(y1 * height) - top);
  }
  return { type: "uint8", data: new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer), dims: [1, height, width, 4] };
}
