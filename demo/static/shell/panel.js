// The viewer's panels and legends, given the server's photos and the page's style.

import { h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { legendOf } from "../viewer/legend.js";
import { Panel as ViewerPanel } from "../viewer/panel.js";
import { Scale } from "../viewer/scale.js";
import { addressOf, fetchInto, getFile } from "./server.js";
import { site, state, subscribe } from "./state.js";

const KEPT_PHOTOS = 80;
const images = new Map();

export const scale = new Scale(site.scale, state.style);
subscribe(["style"], ({ style }) => scale.restyle(style, document.getElementById("san")));

/** An <img> of a photo. `gone` is called if the server refuses it. */
export function photoImage(ref, size, attributes, gone = () => {}) {
  const image = h("img", attributes);
  fetchInto(image, "photo", { ref, size }).catch(gone);
  return image;
}

async function decoded(file) {
  const image = new Image();
  image.src = addressOf(file, image);
  await image.decode();
  return image;
}

/** Resolves with an image. Its `src` works for as long as the image is kept. */
export function loadPhoto(ref, size = 1024) {
  const key = `${size} ${ref}`;
  if (!images.has(key)) {
    const failed = () => {
      images.delete(key);
      throw new Error(t`That photo could not be loaded: pick another or upload it again.`);
    };
    images.set(key, getFile("photo", { ref, size }).then(decoded).catch(failed));
    if (images.size > KEPT_PHOTOS) images.delete(images.keys().next().value);
  }
  return images.get(key);
}

/** A panel whose `photo` is a reference, fetched at up to `size` pixels a side. */
export class Panel extends ViewerPanel {
  constructor({ size, ...options } = {}) {
    super({ ...options, scale, load: (ref) => loadPhoto(ref, size) });
  }
}

export const legend = (grid) => legendOf(scale, grid);
