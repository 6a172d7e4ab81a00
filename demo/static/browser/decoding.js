// From a visitor's file to upright pixels on white, as san_core/photos/loading.py makes them.

import { t } from "../viewer/language.js";
import { contents } from "./files.js";
import { refusal } from "./messages.js";
import { examined } from "./photo-files.js";

// By EXIF orientation: the first four numbers of a canvas's transform.
const TURNS = { 2: [-1, 0, 0, 1], 3: [-1, 0, 0, -1], 4: [1, 0, 0, -1], 5: [0, 1, 1, 0], 6: [0, 1, -1, 0], 7: [0, -1, -1, 0], 8: [0, -1, 1, 0] };

export function canvasOf(width, height, colour) {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { fillStyle: colour, imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
  return pen;
}

/** It halves a large picture step by step, since some browsers would otherwise skip pixels. */
export function scaled(picture, scale) {
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.floor(side * Math.min(1, scale))));
  while (picture.width > 2 * width && picture.height > 2 * height) picture = scaled(picture, 0.501);
  const pen = canvasOf(width, height, "white");
  pen.drawImage(picture, 0, 0, width, height);
  return pen.canvas;
}

function turned(picture, turn) {
  const [width, height] = turn[0] ? [picture.width, picture.height] : [picture.height, picture.width];
  const pen = canvasOf(width, height, "white");
  pen.setTransform(...turn, width / 2, height / 2);
  pen.drawImage(picture, -picture.width / 2, -picture.height / 2);
  return pen.canvas;
}

/** By its header, before it is decoded. */
function pixelsIn(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  const read = new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  return read.then(() => image.naturalWidth * image.naturalHeight).finally(() => URL.revokeObjectURL(image.src));
}

/** Resolves with a canvas. */
export async function decode(file) {
  const { most, working, side } = contents.rules.pixels;
  const unreadable = () => Promise.reject(new Error(t`This browser cannot read ${file.name}: save it as JPEG or PNG, or choose another photo.`));
  const { blob, orientation, whole } = await examined(file).catch(unreadable);
  if (!whole) throw refusal("{0} is damaged or cut short: save it again.", file.name);
  if ((await pixelsIn(blob).catch(unreadable)) > most) throw refusal("{0} is over the limit of {1} megapixels: shrink it.", file.name, most / 1e6);
  const bitmap = await createImageBitmap(blob).catch(unreadable);
  const canvas = scaled(bitmap, Math.min(Math.sqrt(working / (bitmap.width * bitmap.height)), side / Math.max(bitmap.width, bitmap.height)));
  bitmap.close();
  return TURNS[orientation] ? turned(canvas, TURNS[orientation]) : canvas;
}
