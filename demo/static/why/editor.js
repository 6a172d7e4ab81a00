// The scene, with a button over each slot: add, move, change and remove objects.

import { loadPhoto } from "../shell/panel.js";
import { latest } from "../shell/server.js";
import { fill, h } from "../viewer/dom.js";
import { named, t } from "../viewer/language.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const DRAG_FROM = 6; // pixels; less is a click

export const refOf = (objects) => `objects:${JSON.stringify({ objects })}`;
export const nameOf = (object) => named(`${object.colour} ${object.shape}`);
export const objectAt = (objects, row, col) => objects.find((o) => o.row === row && o.col === col);

/** The element keeps the image, and so its address. */
const painter = (element) => (image) => Object.assign(element, { image }).style.setProperty("--picture", `url("${image.src}")`);

export class Editor {
  /** `changed()` is called after each of the visitor's edits, `failed(error)` if it cannot be drawn. */
  constructor({ grid, shapes, colours }, changed, failed) {
    Object.assign(this, { grid, shapes, colours, changed, failed });
    Object.assign(this, { objects: [], focused: 0, chosen: null, loading: latest(), loadingIcons: latest() });
    this.slots = Array.from({ length: grid ** 2 }, (_, slot) => this.slotButton(slot));
    this.board = h("div", { class: "board", role: "group", "aria-label": t`The scene` }, this.slots);
    this.board.style.setProperty("--grid", grid);
    this.lookButtons = [
      shapes.map((shape, at) => this.lookButton("shape", shape, this.cropTo(at))),
      Object.entries(colours).map(([name, rgb]) => this.lookButton("colour", name, `--paint: rgb(${rgb})`)),
    ];
    this.palette = h("div", { class: "palette", role: "group", "aria-label": t`Shape and colour` }, this.lookButtons);
    this.remove = h("button", { class: "button", onclick: () => this.removeAt(this.chosen) }, t`Remove`);
  }

  placeOf(slot) {
    return { row: Math.floor(slot / this.grid), col: slot % this.grid };
  }

  at(slot) {
    const { row, col } = this.placeOf(slot);
    return slot == null ? undefined : objectAt(this.objects, row, col);
  }

  /** The style that shows one slot of a scene's picture, which makes icons and dragging free. */
  cropTo(slot) {
    const { row, col } = this.placeOf(slot);
    const [x, y] = [col, row].map((at) => `${(100 * at) / (this.grid - 1)}%`);
    return `background-size: ${100 * this.grid}%; background-position: ${x} ${y}`;
  }

  slotButton(slot) {
    return h("button", {
      class: "slot",
      style: this.cropTo(slot),
      onclick: (event) => (this.dragged && event.detail) || this.press(slot),
      onkeydown: (event) => this.key(event, slot),
      onpointerdown: (event) => this.drag(event, slot),
    });
  }

  lookButton(part, value, style) {
    const restyle = () =>
      this.edit(this.objects.map((o) => (o === this.at(this.chosen) ? { ...o, [part]: value } : o)));
    return h("button", { class: part, style, title: named(value), "aria-label": named(value), "data-value": value, onclick: restyle });
  }

  /** Shows a scene that came from elsewhere. */
  load(objects) {
    Object.assign(this, { objects, chosen: null });
    this.draw();
  }

  edit(objects, chosen = this.chosen) {
    Object.assign(this, { objects, chosen, focused: chosen ?? this.focused });
    this.draw();
    this.changed();
  }

  press(slot) {
    if (this.at(slot)) {
      Object.assign(this, { focused: slot, chosen: this.chosen === slot ? null : slot });
      return this.draw();
    }
    // A look that is not in use yet, so that a new object leaves the question its one answer.
    const unused = (part, values) => values.find((v) => this.objects.every((o) => o[part] !== v)) ?? values[0];
    const look = { shape: unused("shape", this.shapes), colour: unused("colour", Object.keys(this.colours)) };
    this.edit([...this.objects, { ...look, ...this.placeOf(slot) }], slot);
  }

  /** Moving onto another object swaps the two. */
  move(from, to) {
    const goals = new Map([[this.at(to), from], [this.at(from), to]]);
    this.edit(this.objects.map((o) => (goals.has(o) ? { ...o, ...this.placeOf(goals.get(o)) } : o)), to);
  }

  removeAt(slot) {
    this.focused = slot;
    this.edit(this.objects.filter((o) => o !== this.at(slot)), null);
    this.slots[slot].focus();
  }

  slotAt(row, col) {
    return [row, col].every((at) => at >= 0 && at < this.grid) ? row * this.grid + col : null;
  }

  key(event, slot) {
    if (["Delete", "Backspace"].includes(event.key) && this.at(slot)) this.removeAt(slot);
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    const [{ row, col }, [down, across]] = [this.placeOf(slot), ARROWS[event.key]];
    this.focused = this.slotAt(row + down, col + across) ?? slot;
    if (event.shiftKey && this.at(slot)) this.move(slot, this.focused);
    else this.draw();
    this.slots[this.focused].focus();
  }

  drag(start, slot) {
    this.dragged = false;
    if (!this.at(slot) || start.button) return;
    const [button, listening] = [this.slots[slot], new AbortController()];
    const on = (name, listener) => button.addEventListener(name, listener, { signal: listening.signal });
    button.setPointerCapture(start.pointerId);
    on("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      this.dragged ||= Math.hypot(x, y) > DRAG_FROM;
      button.classList.toggle("dragged", this.dragged);
      if (this.dragged) button.style.translate = `${x}px ${y}px`;
    });
    on("pointerup", ({ clientX, clientY }) => {
      const { left, top, width } = this.board.getBoundingClientRect();
      const goal = this.slotAt(...[clientY - top, clientX - left].map((at) => Math.floor((this.grid * at) / width)));
      if (this.dragged && goal != null) this.move(slot, goal);
    });
    on("lostpointercapture", () => {
      listening.abort();
      button.classList.remove("dragged");
      button.style.translate = "";
    });
  }

  /** Numbers the true steps, each { name, box }. */
  mark(steps) {
    this.slots.forEach((button, slot) => {
      const inside = ({ box: [x, y] }) => this.slotAt(...[y, x].map((at) => Math.floor(at * this.grid))) === slot;
      const numbers = steps.flatMap((step, at) => (inside(step) ? [at + 1] : []));
      fill(button, numbers.length > 0 && h("span", { class: "step" }, numbers.join(", ")));
    });
  }

  draw() {
    this.loading(loadPhoto(refOf(this.objects)), painter(this.board), this.failed);
    this.slots.forEach((button, slot) => {
      const [object, { row, col }] = [this.at(slot), this.placeOf(slot)];
      const name = object ? nameOf(object) : t`empty, press to add`;
      button.ariaLabel = t`Row ${row + 1}, column ${col + 1}: ${name}`;
      button.ariaPressed = slot === this.chosen;
      button.tabIndex = slot === this.focused ? 0 : -1;
      button.classList.toggle("empty", !object);
    });
    const chosen = this.at(this.chosen);
    const icons = this.shapes.map((shape, at) => ({ shape, colour: chosen?.colour ?? "black", ...this.placeOf(at) }));
    this.loadingIcons(loadPhoto(refOf(icons), 320), painter(this.palette), this.failed);
    for (const button of this.lookButtons.flat()) {
      button.disabled = !chosen;
      button.ariaPressed = chosen?.[button.className] === button.dataset.value;
    }
    this.remove.disabled = !chosen;
  }
}
