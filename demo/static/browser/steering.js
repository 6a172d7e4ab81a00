// From an experiment's boxes to the graph's inputs, as in san_core/inference/experiment.py.

import { contents } from "./files.js";
import { listed, message, refusal } from "./messages.js";
import { range, total } from "./numbers.js";

const { fround } = Math; // a region that is just half covered must count as it does in Python

function checkedBoxes(boxes) {
  const { maxBoxes } = contents.rules;
  if (boxes.length > maxBoxes) throw refusal("An experiment takes at most {0} boxes.", maxBoxes.toLocaleString("en"));
  for (const box of boxes) {
    if (!Array.isArray(box) || box.length !== 4 || !box.every(Number.isFinite)) throw refusal("Give a list of boxes, each four numbers: x0, y0, x1, y1.");
    const [x0, y0, x1, y1] = box;
    if (Math.min(x0, y0) < 0 || Math.min(x1 - x0, y1 - y0) < 1e-4 || Math.max(x1, y1) > 1) {
      throw refusal("The box {0} must be in fractions of the photo, from 0 to 1, with x0 < x1 and y0 < y1.", `(${box.join(", ")})`);
    }
  }
  return boxes;
}

export function checked({ cover = [], block = {}, force = {} } = {}) {
  const byLayer = (layers) => Object.fromEntries(Object.entries(layers).filter(([, boxes]) => checkedBoxes(boxes).length));
  return { cover: checkedBoxes(cover), block: byLayer(block), force: byLayer(force) };
}

export const inWords = ({ cover, block, force }) =>
  listed([
    ...(cover.length ? [message("pixels covered")] : []),
    ...Object.keys(block).map((layer) => message("layer {0} partly blocked", layer)),
    ...Object.keys(force).map((layer) => message("layer {0} forced", layer)),
  ]);

/** How much of each region the box covers. */
function coverage([x0, y0, x1, y1], grid) {
  const edge = (share) => fround(fround(share) * grid);
  const along = (from, to) => range(0, grid).map((cell) => Math.max(0, fround(Math.min(edge(to), cell + 1) - Math.max(edge(from), cell))));
  return along(y0, y1).flatMap((height) => along(x0, x1).map((width) => fround(height * width)));
}

const union = (maps) => maps.reduce((all, map) => all.map((value, at) => Math.max(value, map[at])));

function blockedBy(boxes, grid) {
  const halfCovered = (shares, most = Math.max(...shares)) => shares.map((share) => Number(share >= most / 2));
  const blocked = union(boxes.map((box) => halfCovered(coverage(box, grid))));
  if (blocked.every(Boolean)) throw refusal("A layer has to look somewhere: leave part of the photo unblocked.");
  return blocked;
}

function forcedBy(boxes, grid, firmness) {
  const shares = union(boxes.map((box) => coverage(box, grid)));
  const sum = total(shares);
  return shares.map((share) => (firmness * share) / sum + (1 - firmness) / grid ** 2);
}

/** A layer that is `skipped`, counted from 1, looks nowhere. */
export function steeringOf({ block = {}, force = {}, skipped }, { layers, grid, firmness }) {
  for (const layer of Object.keys({ ...block, ...force })) {
    if (!range(1, layers + 1).includes(Number(layer))) throw refusal("There is no layer {0}: this model has {1}, counted from 1.", layer, layers);
  }
  const [numbers, nothing] = [range(1, Math.max(1, layers) + 1), Array(grid ** 2).fill(0)];
  const tensor = (ofLayer) => ({ type: "float32", data: Float32Array.from(numbers.flatMap(ofLayer)) });
  return {
    blocked: tensor((layer) => (block[layer] ? blockedBy(block[layer], grid) : nothing)),
    forced: tensor((layer) => (force[layer] ? forcedBy(force[layer], grid, layer < layers ? firmness : 1) : nothing)),
    kept: tensor((layer) => Number(layer !== skipped)),
  };
}
