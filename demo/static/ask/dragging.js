// Drawing a box on a panel, by pointer, tap or keyboard. The box becomes an experiment.

import { modelNamed, state } from "../shell/state.js";
import { fill, h, percent } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { place } from "../viewer/panel.js";
import { addBox, toolFor, undo } from "./experiment.js";

const CLICK_PIXELS = 6; // a shorter drag is a click
const THINNEST = 0.02; // of the photo, so that a straight stroke still makes a box
const TAPPED = 0.24; // of the photo
const HERE = { force: t`Force it here`, block: t`Block here`, cover: t`Cover here` };
const KEYS = t`Arrows move, Shift and arrows select, Enter applies, Backspace undoes.`;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function span(a, b) {
  const low = Math.min(a, b, 1 - THINNEST);
  return [low, Math.max(a, b, low + THINNEST)];
}

function boxBetween(from, to) {
  const [[x0, x1], [y0, y1]] = [span(from.x, to.x), span(from.y, to.y)];
  return [x0, y0, x1, y1].map((edge) => Number(edge.toFixed(4)));
}

function byPointer(panel, sketch, finish) {
  const { frame } = panel;
  let [start, dragged] = [null, false];
  frame.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    [start, dragged] = [event, false];
    frame.setPointerCapture(event.pointerId);
  });
  const boxTo = (event) => boxBetween(panel.pointOf(start), panel.pointOf(event));
  frame.addEventListener("pointermove", (event) => {
    if (start?.pointerId !== event.pointerId) return;
    dragged ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK_PIXELS;
    if (dragged) sketch(boxTo(event));
  });
  frame.addEventListener("pointerup", (event) => {
    if (start?.pointerId === event.pointerId && dragged) finish(boxTo(event));
  });
  const drop = () => {
    start = null;
    sketch(null);
  };
  frame.addEventListener("lostpointercapture", drop);
  frame.addEventListener("keydown", (event) => event.key === "Escape" && drop());
  panel.element.addEventListener("click", (event) => dragged && event.stopPropagation(), { capture: true });
}

/** A finger's stroke up or down scrolls the page. So a tap offers a box around its place. */
function byTap(panel, sketch, finish, tool) {
  let [box, touched] = [null, false];
  const apply = (event) => {
    event.stopPropagation();
    finish(box);
    offer(null);
  };
  const button = h("button", { type: "button", class: "button primary here", hidden: true, onclick: apply, onpointerdown: (event) => event.stopPropagation() });
  function offer(point) {
    const around = (at) => Math.min(1 - TAPPED, Math.max(0, at - TAPPED / 2));
    const corner = point && { x: around(point.x), y: around(point.y) };
    sketch((box = corner && boxBetween(corner, { x: corner.x + TAPPED, y: corner.y + TAPPED })));
    fill(button, HERE[tool()]).hidden = !point;
    button.classList.toggle("high", point?.y > 0.5);
  }
  panel.frame.append(button);
  document.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch") && box && offer(null));
  panel.element.addEventListener("pick", ({ detail }) => touched && !state.hiddenFrom && offer(detail));
}

function byKeyboard(panel, sketch, finish, announce) {
  let [at, anchor] = [{ x: 0.5, y: 0.5 }, null];
  const grid = () => modelNamed(state.model).grid;
  const cellOf = ({ x, y }) => [x, y].map((share) => Math.floor(share * grid()));

  function selection() {
    const [[ax, ay], [bx, by]] = [cellOf(anchor ?? at), cellOf(at)];
    const corner = (x, y) => ({ x: x / grid(), y: y / grid() });
    return boxBetween(corner(Math.min(ax, bx), Math.min(ay, by)), corner(Math.max(ax, bx) + 1, Math.max(ay, by) + 1));
  }

  function move(step, stretching) {
    anchor = stretching ? (anchor ?? at) : null;
    const [column, row] = cellOf(at).map((cell, axis) => Math.min(grid() - 1, Math.max(0, cell + step[axis])));
    at = { x: (column + 0.5) / grid(), y: (row + 0.5) / grid() };
    panel.pointAll(at);
    sketch(anchor && selection());
    const weights = state.answer?.attention.map((map, k) => `${t(state.answer.titles[k])} ${percent(map[row][column])}`);
    announce([t`Row ${row + 1}, column ${column + 1}`, ...(weights ?? [])].join(", "));
  }

  panel.frame.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in STEPS) move(STEPS[event.key], event.shiftKey);
    else if (event.key === "Backspace" || event.key === "Delete") undo();
    else if (event.key === "Escape" && anchor) move([0, 0], false);
    else if (event.key === "Enter") {
      finish(selection());
      move([0, 0], false);
    } else return;
    event.preventDefault();
  });
  panel.frame.addEventListener("focus", () => panel.frame.matches(":focus-visible") && move([0, 0], false));
  panel.frame.addEventListener("blur", () => {
    panel.pointAll(null);
    sketch((anchor = null));
  });
}

export function makeEditable(panel, layer) {
  const outline = h("div", { hidden: true });
  const spoken = h("span", { class: "unseen", role: "status" });
  const sketch = (box) => {
    Object.assign(outline, { hidden: !box, className: `mark sketch ${toolFor(layer)}` });
    if (box) place(outline, box);
  };
  const finish = (box) => addBox(layer, box);
  Object.assign(panel.frame, { tabIndex: 0, role: "application" });
  panel.caption.id = `ask-caption-${layer}`;
  panel.frame.setAttribute("aria-labelledby", panel.caption.id);
  panel.frame.setAttribute("aria-describedby", `ask-keys-${layer}`);
  panel.frame.append(outline, spoken, h("span", { id: `ask-keys-${layer}`, class: "keys" }, KEYS));
  byPointer(panel, sketch, finish);
  byTap(panel, sketch, finish, () => toolFor(layer));
  byKeyboard(panel, sketch, finish, (text) => (spoken.textContent = text));
}
