// Maps as pictures over their photo. drawing/overlay.py draws the same ones.

const FINE_GRID = 14;
const SIDE = 168; // pixels; the canvas stretches this over the photo
const [DIMMED, TINT] = [0.72, 0.12];
const [LINE, DARK_EDGE] = [0.015, 0.026]; // of the photo's span

/** For each output pixel, the four nearest cells and their bicubic weights, as OpenCV's. */
function taps(grid) {
  const cuts = Math.max(1, Math.floor(FINE_GRID / grid));
  const fine = grid * cuts;
  const kernel = (d) => (d <= 1 ? (1.25 * d - 2.25) * d * d + 1 : -0.75 * (((d - 5) * d + 8) * d - 4));
  return Array.from({ length: SIDE }, (_, pixel) => {
    const place = ((pixel + 0.5) * fine) / SIDE - 0.5;
    return [-1, 0, 1, 2].map((step) => {
      const cell = Math.floor(place) + step;
      const within = Math.min(fine - 1, Math.max(0, cell));
      return [Math.floor(within / cuts), kernel(Math.abs(place - cell))];
    });
  });
}

/** As `taps`, with all the weight on the pixel's own cell. */
const ownCell = (grid) => Array.from({ length: SIDE }, (_, pixel) => [1, 0, 0, 0].map((weight) => [Math.floor(((pixel + 0.5) * grid) / SIDE), weight]));

/** Enlarges a square grid of levels from 0 to 1, and colours it from 256 RGBA entries. */
export function paint(levels, table, smooth = true) {
  const near = (smooth ? taps : ownCell)(levels.length);
  const rows = levels.map((row) => near.map((t) => t.reduce((sum, [x, w]) => sum + w * row[x], 0)));
  const pixels = new ImageData(SIDE, SIDE);
  for (let y = 0, at = 0; y < SIDE; y++) {
    const [[a, wa], [b, wb], [c, wc], [d, wd]] = near[y];
    for (let x = 0; x < SIDE; x++) {
      const level = wa * rows[a][x] + wb * rows[b][x] + wc * rows[c][x] + wd * rows[d][x];
      const entry = 4 * Math.round(255 * Math.min(1, Math.max(0, level)));
      for (let channel = 0; channel < 4; channel++) pixels.data[at++] = table[entry + channel];
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

const spanOf = ({ width, height }) => Math.min(Math.max(width, 1.4 * height), 2.2 * Math.min(width, height));

export function canvasOf(image, width = image.width, height = image.height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  return canvas;
}

// Without a GPU, turning a photo grey takes longer than all the rest. So each is dimmed once.
const dimmedPhotos = { true: new WeakMap(), false: new WeakMap() };

function dimmed(photo, grey) {
  if (!dimmedPhotos[grey].has(photo)) {
    const pen = canvasOf(photo).getContext("2d");
    const wash = (settings) => Object.assign(pen, settings).fillRect(0, 0, photo.width, photo.height);
    if (grey) wash({ globalCompositeOperation: "saturation", fillStyle: "grey" });
    wash({ globalCompositeOperation: "source-over", fillStyle: `rgb(0 0 0 / ${1 - DIMMED})` });
    dimmedPhotos[grey].set(photo, pen.canvas);
  }
  return dimmedPhotos[grey].get(photo);
}

/** Draws `photo`, a canvas of `pen`'s size, dimmed and maybe `grey` but for the `areas`: [{ loops, colour }]. */
export function drawOutlines(pen, photo, areas, grey) {
  const { width, height } = photo;
  const span = spanOf(photo);
  const pixel = (share, size) => Math.min(size - (span * LINE) / 2, Math.max((span * LINE) / 2, share * size));
  const paths = areas.map(({ loops }) => new Path2D(loops.map((loop) => `M${loop.map(([x, y]) => [pixel(x, width), pixel(y, height)])}Z`).join("")));

  pen.drawImage(dimmed(photo, grey), 0, 0);
  areas.forEach(({ colour }, at) => {
    pen.save();
    pen.clip(paths[at], "evenodd");
    pen.drawImage(photo, 0, 0);
    Object.assign(pen, { globalAlpha: TINT, fillStyle: colour }).fillRect(0, 0, width, height);
    pen.restore();
  });
  areas.forEach(({ colour }, at) => {
    Object.assign(pen, { strokeStyle: "black", lineWidth: span * DARK_EDGE, lineJoin: "round" }).stroke(paths[at]);
    Object.assign(pen, { strokeStyle: colour, lineWidth: span * LINE }).stroke(paths[at]);
  });
}

/** From one point to another, both in fractions of the photo. */
export function drawArrow(pen, [x0, y0], [x1, y1]) {
  const { width, height } = pen.canvas;
  const [dx, dy, unit] = [(x1 - x0) * width, (y1 - y0) * height, spanOf(pen.canvas) / 110];
  const [tip, head] = [Math.hypot(dx, dy) / unit, 6];
  const neck = tip - head;
  pen.save();
  pen.translate(x0 * width, y0 * height);
  pen.rotate(Math.atan2(dy, dx));
  pen.scale(unit, unit);
  const tail = Math.min(tip / 4, neck - 2);
  const shape = new Path2D(`M${tail},-1 H${neck} v-2.6 L${tip},0 L${neck},3.6 V1 H${tail} Z`);
  Object.assign(pen, { strokeStyle: "black", lineWidth: 1.2, lineJoin: "round", fillStyle: "white" }).stroke(shape);
  pen.fill(shape);
  pen.restore();
}
