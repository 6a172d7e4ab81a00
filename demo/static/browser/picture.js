// A result as a PNG, from the viewer's own panels. On the served page, san_core/drawing/ makes it.

import { percent } from "../viewer/dom.js";
import { gloss, meaningOf, t } from "../viewer/language.js";
import { panelsOf } from "../viewer/maps.js";
import { loadImage, Panel } from "../viewer/panel.js";
import { Scale } from "../viewer/scale.js";
import { photoFile } from "./album.js";
import { answer } from "./answers.js";
import { canvasOf } from "./decoding.js";
import { contents } from "./files.js";
import { message } from "./messages.js";

const [WIDTH, SLIDE_HEIGHT, MARGIN, GAP] = [1920, 1080, 48, 32];
const [INK, SOFT, ACCENT] = ["#1b1c24", "#5c5f6e", "#4644c8"];
const KEY_HEIGHT = 56;
// The heights of the lines above and below the pictures, in pixels.
const LINES = { roomy: { question: 76, answer: 76, title: 52, summary: 44, note: 44 }, tight: { question: 50, answer: 50, title: 38, summary: 32, note: 32, gap: 20 } };

/** One line, centred at (x, y), and shrunk until it fits. */
function write(pen, text, { x = WIDTH / 2, y, height, width = WIDTH - 2 * MARGIN, colour = INK, weight = 400 }) {
  const setSize = (size) => (pen.font = `${weight} ${size}px "IBM Plex Sans", sans-serif`);
  setSize(0.72 * height);
  setSize(0.72 * height * Math.min(1, width / pen.measureText(text).width));
  Object.assign(pen, { fillStyle: colour, textAlign: "center", textBaseline: "middle" }).fillText(text, x, y + height / 2);
}

function said({ answer: word, top, unsure, unforced, right, truth }) {
  const head = `${[word, gloss(word)].filter(Boolean).join(" ")} (${[percent(top[0][1]), unsure && t`unsure`].filter(Boolean).join(", ")})`;
  if (unforced != null) return `${head}, ${unforced === word ? t`as without forcing` : t`was “${unforced}”`}`;
  return right === false ? `${head} ✗ ${t`should be “${truth.answer}”`}` : `${head}${right ? " ✓" : ""}`;
}

function footnote({ model, training, choices, steered, unknown_words: unknown }) {
  const parts = [
    message("Model {0}, {1}.", model, message(training)),
    choices.length > 0 && "Picked among the question’s own choices.",
    steered && message("Experiment: {0}.", steered),
    unknown.length > 0 && message("Unknown words: {0}.", unknown.join(", ")),
  ];
  return parts.filter(Boolean).map((part) => t(part)).join(" ");
}

async function drawn(asked, scale) {
  const address = URL.createObjectURL(await photoFile({ ref: asked.photo, size: 1024 }));
  const [reply, image] = await Promise.all([answer(asked), loadImage(address)]).finally(() => URL.revokeObjectURL(address));
  async function panel(shown, layer) {
    const made = new Panel({ scale, load: () => image });
    await made.show(shown);
    const overview = reply.titles.length === 2 ? t`Both looks` : t`All looks`;
    const title = layer ? t(reply.titles[layer - 1]) : made.element.classList.contains("outlined") ? overview : t`Photo`;
    const discs = [...made.numbers.children].map(({ textContent, style }) => [textContent, ...["--x", "--y"].map((name) => parseFloat(style.getPropertyValue(name)) / 100)]);
    return { ...shown, canvas: made.canvas, title, discs };
  }
  return { reply, ratio: image.width / image.height, panels: await Promise.all(panelsOf(reply, asked.photo, scale).map(panel)) };
}

const textHeight = (lines) => Object.values(lines).reduce((sum, height) => sum + height);
const columnOf = ({ panels }) => (WIDTH - 2 * MARGIN + GAP) / panels.length - GAP;

/** A blocked box is crossed out. */
function drawMark(pen, { box: [x0, y0, x1, y1], kind }, [x, y, width, height]) {
  const [left, top, right, bottom] = [x + x0 * width, y + y0 * height, x + x1 * width, y + y1 * height];
  const cross = kind === "block" ? `M${left},${top}L${right},${bottom}M${right},${top}L${left},${bottom}` : "";
  const lines = new Path2D(`M${left},${top}H${right}V${bottom}H${left}Z${cross}`);
  for (const [strokeStyle, lineWidth] of [["black", 8], ["white", 4]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke(lines);
}

function drawDisc(pen, [layer, across, down], [left, top, width, height], scale) {
  const radius = Math.max(16, Math.min(width, height) / 13);
  const within = (share, side) => Math.min(side - radius, Math.max(radius, share * side));
  const [x, y, disc] = [left + within(across, width), top + within(down, height), new Path2D()];
  disc.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: scale.colourOf(layer), strokeStyle: "black", lineWidth: 3 }).fill(disc);
  pen.stroke(disc);
  write(pen, layer, { x, y: y - radius, height: 2 * radius, colour: "black", weight: 700 });
}

/** In the middle of the `room` that starts at `top`. */
function drawResult(pen, result, scale, lines, top, room) {
  const { reply, ratio, panels } = result;
  const height = Math.min(room - textHeight(lines), columnOf(result) / ratio);
  const column = Math.min(columnOf(result), Math.max(height * ratio, 440));
  let y = top + (room - textHeight(lines) - height) / 2;
  const take = (pixels) => ({ y: (y += pixels) - pixels, height: pixels });
  write(pen, [reply.question, meaningOf(reply.plain)].filter(Boolean).join(" "), { ...take(lines.question), weight: 700 });
  write(pen, said(reply), { ...take(lines.answer), weight: 700, colour: ACCENT });
  const [titles, pictures, summaries] = [lines.title, height, lines.summary].map(take);
  panels.forEach(({ canvas, title, summary = "", marks, discs, layer }, at) => {
    const x = WIDTH / 2 + (at - (panels.length - 1) / 2) * (column + GAP);
    const frame = [x - (height * ratio) / 2, pictures.y, height * ratio, height];
    write(pen, title, { ...titles, x, width: column, weight: 700 });
    pen.drawImage(canvas, ...frame);
    if (layer && scale.style === "outline") Object.assign(pen, { fillStyle: scale.colourOf(layer) }).fillRect(frame[0], frame[1] - 4, frame[2], 8);
    for (const mark of marks) drawMark(pen, mark, frame);
    for (const disc of discs) drawDisc(pen, disc, frame, scale);
    write(pen, summary, { ...summaries, x, width: column });
  });
  write(pen, footnote(reply), { ...take(lines.note), colour: SOFT });
}

function drawKey(pen, scale, grid, y) {
  if (scale.style === "outline") return write(pen, t(scale.outliner.rule.legend), { y: y + 10, height: 32, colour: SOFT });
  const [left, step] = [WIDTH / 2 - 256, 3];
  for (let level = 0; level < 256; level++) {
    const [red, green, blue, opacity] = scale.colours.slice(4 * level);
    Object.assign(pen, { fillStyle: `rgb(${red} ${green} ${blue} / ${opacity / 255})` }).fillRect(left + step * level, y, step, 18);
  }
  Object.assign(pen, { strokeStyle: SOFT, lineWidth: 1 }).strokeRect(left, y, 256 * step, 18);
  write(pen, t`Share of attention`, { x: left - 150, y: y - 6, height: 30, colour: SOFT });
  for (const [level, label] of scale.ticks[grid]) write(pen, t(label), { x: left + 256 * step * level, y: y + 20, height: 28, colour: SOFT });
}

/** See `FigureRequest` in demo/tabs/ask.py. */
export async function picture({ style, layout, beside, ...asked }) {
  const scale = new Scale(contents.replies.start.scale, style);
  const results = await Promise.all([asked, beside].filter(Boolean).map((one) => drawn(one, scale)));
  const [lines, edge] = [beside ? LINES.tight : LINES.roomy, MARGIN / 2];
  const fitting = textHeight(lines) + Math.min(800, columnOf(results[0]) / results[0].ratio);
  const room = layout === "slide" || beside ? (SLIDE_HEIGHT - 2 * edge - KEY_HEIGHT) / results.length : Math.ceil(fitting);
  const pen = canvasOf(WIDTH, 2 * edge + results.length * room + KEY_HEIGHT, "white");
  results.forEach((result, at) => drawResult(pen, result, scale, lines, edge + at * room, room));
  const grid = results[0].reply.attention[0]?.length;
  if (grid) drawKey(pen, scale, grid, edge + results.length * room + 8);
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}
