// Generated scenes: reading, making and drawing one, from the tables of san_core/scenes/.

import { canvasOf } from "./decoding.js";
import { contents } from "./files.js";
import { refusal } from "./messages.js";
import { range } from "./numbers.js";

const USUAL = { dx: 0, dy: 0, size: 0.72 };

export const nameOf = ({ colour, shape }) => `${colour} ${shape}`;
export const shapes = () => Object.keys(contents.rules.scenes.picture.outlines);
const colours = () => Object.keys(contents.rules.scenes.picture.colours);

export const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

export function boxOf({ row, col, dx, dy, size }) {
  const [x, y, half] = [col + 0.5 + dx, row + 0.5 + dy, size / 2];
  return [x - half, y - half, x + half, y + half].map((edge) => edge / contents.rules.scenes.grid);
}

function isObject({ shape, colour, row, col, dx, dy, size }) {
  const { grid, jitter, sizes } = contents.rules.scenes;
  const placed = [row, col].every((slot) => range(0, grid).includes(slot)) && [dx, dy, size].every(Number.isFinite);
  return shapes().includes(shape) && colours().includes(colour) && placed && Math.max(Math.abs(dx), Math.abs(dy)) <= jitter && size >= sizes[0] && size <= sizes[1];
}

export function sceneIn(json) {
  try {
    const objects = JSON.parse(json).objects.map((object) => ({ ...USUAL, ...object }));
    if (objects.every(isObject) && new Set(objects.map(({ row, col }) => `${row} ${col}`)).size === objects.length) return { objects };
  } catch {
    // the same refusal
  }
  throw refusal("That scene is not valid JSON: draw it again.");
}

export function randomScene() {
  const { grid, jitter, sizes, counts } = contents.rules.scenes;
  const between = (low, high) => Math.round(1000 * (low + Math.random() * (high - low))) / 1000;
  const looks = shuffled(shapes().flatMap((shape) => colours().map((colour) => ({ shape, colour }))));
  const slots = shuffled(range(0, grid ** 2)).slice(0, shuffled(range(counts[0], counts[1] + 1))[0]);
  const place = (slot) => ({ row: Math.floor(slot / grid), col: slot % grid, dx: between(-jitter, jitter), dy: between(-jitter, jitter), size: between(...sizes) });
  return { objects: slots.map((slot, at) => ({ ...looks[at], ...place(slot) })) };
}

export function drawScene({ objects }) {
  const { background, size, edge, darker, colours: channels, outlines } = contents.rules.scenes.picture;
  const pen = canvasOf(size, size, `rgb(${background})`);
  for (const object of objects) {
    const [x0, y0, x1] = boxOf(object).map((share) => share * size);
    const [width, colour] = [Math.round(x1 - x0), channels[object.colour]];
    const pixel = (start, place) => Math.round(start) + (width * (1 + place * (1 - edge))) / 2;
    const shape = new Path2D(`M${outlines[object.shape].map(([x, y]) => [pixel(x0, x), pixel(y0, y)])}Z`);
    Object.assign(pen, { fillStyle: `rgb(${colour})`, strokeStyle: `rgb(${colour.map((value) => Math.round(darker * value))})` }).fill(shape);
    Object.assign(pen, { lineWidth: edge * width, lineJoin: "round" }).stroke(shape);
  }
  return pen.canvas;
}
