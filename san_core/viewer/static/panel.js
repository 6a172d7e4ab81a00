// A photo with a map over it. Hovering needs no server: the panel holds the map's numbers.

import { fill, h, percent } from "./dom.js";
import { t } from "./language.js";
import { canvasOf } from "./overlay.js";
import { layerDisc } from "./widgets.js";

const COVER = "rgb(128 128 128)";
const KEPT = 6;
const SMALLEST = 448; // pixels: a tiny photo still gets a whole map, with smooth lines
const WORTH_SHRINKING = 0.8;

export async function loadImage(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

const recent = []; // [image, key, canvas], shared by the panels of a row

/** The image on a canvas, with the `cover` boxes painted grey. Pixels beyond the `room` across would only slow its drawing. */
function covered(image, cover, room) {
  const least = SMALLEST / Math.max(image.naturalWidth, image.naturalHeight);
  const enough = Math.max(least, room / image.naturalWidth);
  const zoom = enough < WORTH_SHRINKING ? enough : Math.max(1, least);
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.max(1, Math.round(side * zoom)));
  const key = `${width} ${cover}`;
  const known = recent.find((entry) => entry[0] === image && entry[1] === key);
  if (known) return known[2];
  const pen = Object.assign(canvasOf(image, width, height).getContext("2d"), { fillStyle: COVER });
  for (const [x0, y0, x1, y1] of cover) pen.fillRect(x0 * width, y0 * height, (x1 - x0) * width, (y1 - y0) * height);
  recent.splice(KEPT - 1);
  recent.unshift([image, key, pen.canvas]);
  return pen.canvas;
}

/** The strongest region: { row, column, weight, x, y }, with its centre in fractions. */
export function peak(map) {
  const weights = map.flat();
  const weight = Math.max(...weights);
  const at = weights.indexOf(weight);
  const [row, column] = [Math.floor(at / map.length), at % map.length];
  return { row, column, weight, x: (column + 0.5) / map.length, y: (row + 0.5) / map.length };
}

function inWords(map) {
  const { x, y, weight } = peak(map);
  if (weight < 2 / map.length ** 2) return t`Attention is spread almost evenly.`;
  const third = (place, names) => names[Math.floor(3 * place)];
  const where = `${third(y, ["top", "middle", "bottom"])} ${third(x, ["left", "centre", "right"])}`;
  return t`Attention is strongest at the ${t(where)}, where one region has ${percent(weight)}.`;
}

export function place(element, [x0, y0, x1, y1]) {
  const [left, top, width, height] = [x0, y0, x1 - x0, y1 - y0].map((share) => `${100 * share}%`);
  Object.assign(element.style, { left, top, width, height });
  return element;
}

const mark = ({ box, label, kind = "truth" }) =>
  place(h("div", { class: `mark ${kind}` }, label && h("span", {}, label)), box);

export class Panel {
  /**
   * `load` turns the `photo` given to `show` into an image. Panels that share a `group` (a Set)
   * show the region under the pointer together.
   */
  constructor({ scale, load = loadImage, title = "", group = new Set() }) {
    Object.assign(this, { scale, load, group: group.add(this), shown: {}, image: null, room: Infinity });
    this.canvas = h("canvas", { role: "img" });
    this.marks = h("div", { class: "marks" });
    this.numbers = h("div", { class: "numbers", "aria-hidden": true });
    this.summary = h("p", { class: "summary" });
    this.cursor = h("div", { class: "cursor", hidden: true });
    this.frame = h("div", { class: "frame" }, this.canvas, this.numbers, this.marks, this.cursor);
    this.caption = h("figcaption", {}, title);
    this.element = h("figure", { class: "panel" }, this.caption, this.frame, this.summary);
    this.element.redraw = () => this.draw();
    new ResizeObserver(([{ contentRect }]) => contentRect.width && this.fit(Math.round(contentRect.width * devicePixelRatio))).observe(this.frame);
    for (const type of ["pointerdown", "pointermove"]) {
      this.frame.addEventListener(type, (event) => this.pointAll(this.pointOf(event)));
    }
    // A finger cannot hover, so the region that it tapped stays marked until the next touch.
    const leave = () => this.pointAll(null);
    this.frame.addEventListener("pointercancel", leave);
    this.frame.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "touch") addEventListener("pointerdown", leave, { once: true, capture: true });
      else leave();
    });
    this.frame.addEventListener("click", (event) =>
      this.element.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: this.pointOf(event) })),
    );
  }

  /**
   * Draws { photo, map?, layer?, marks?, cover?, alt?, title?, summary?, picture?, label? }. The
   * outline style also draws `looks`, which are all layers' maps, with `arrows`. The last call wins.
   */
  async show(shown) {
    this.wanted = shown;
    const image = await this.load(shown.photo);
    if (this.wanted !== shown) return;
    if (image !== this.image) this.pointer = null;
    Object.assign(this, { shown, image });
    if (shown.title != null) fill(this.caption, shown.title);
    const { alt = t`The photo`, map, marks = [], layer, summary } = shown;
    this.element.style.setProperty("--layer", layer ? this.scale.colourOf(layer) : "");
    this.element.classList.toggle("of-layer", Boolean(layer));
    fill(this.summary, summary);
    this.canvas.setAttribute("aria-label", map && !shown.label ? `${alt}. ${inWords(map)}` : alt);
    fill(this.marks, marks.map(mark));
    this.draw();
    this.point(this.pointer);
  }

  fit(room) {
    const grown = room > this.room;
    this.room = room;
    if (grown) requestAnimationFrame(() => this.draw());
  }

  draw() {
    if (!this.image) return;
    const { map, layer = 1, looks = [], arrows, cover = [], picture } = this.shown;
    const photo = covered(this.image, cover, this.room);
    const { width, height } = photo;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = this.canvas.getContext("2d");
    this.element.style.setProperty("--ratio", this.image.naturalWidth / this.image.naturalHeight);
    const maps = this.scale.style === "outline" && !picture ? (map ? [map] : looks) : [];
    const drawn = maps.length > 0 && this.scale.outline(pen, photo, maps, layer, arrows);
    if (!drawn) pen.drawImage(photo, 0, 0);
    if (!drawn && (picture || map)) pen.drawImage(picture ?? this.scale.overlay(map), 0, 0, width, height);
    this.element.classList.toggle("outlined", Boolean(drawn));
    fill(this.numbers, drawn && !map && this.scale.outliner.labelPlaces(drawn).map((look) => this.number(...look)));
  }

  number(layer, [x, y]) {
    const disc = layerDisc(this.scale, layer);
    disc.style.setProperty("--x", `${100 * x}%`);
    disc.style.setProperty("--y", `${100 * y}%`);
    return disc;
  }

  pointOf(event) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    const within = (share) => Math.min(1, Math.max(0, share));
    return { x: within((event.clientX - left) / width), y: within((event.clientY - top) / height) };
  }

  pointAll(point) {
    for (const panel of this.group) panel.point(point);
  }

  point(pointer) {
    this.pointer = pointer;
    const { map } = this.shown;
    const grid = (map ?? [...this.group].find((panel) => panel.shown.map)?.shown.map)?.length;
    this.cursor.hidden = !(pointer && grid);
    if (this.cursor.hidden) return;
    const [column, row] = [pointer.x, pointer.y].map((at) => Math.min(grid - 1, Math.floor(at * grid)));
    place(this.cursor, [column, row, column + 1, row + 1].map((edge) => edge / grid));
    this.cursor.classList.toggle("high", row < grid / 5);
    const label = this.shown.label ?? percent;
    fill(this.cursor, map && h("span", {}, label(map[row][column])));
  }
}
