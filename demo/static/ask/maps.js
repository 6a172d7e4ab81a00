// A row of panels: the photo, then each of a reply's maps.

import { fill, h } from "../shell/dom.js";
import { legend, Panel } from "../shell/panel.js";
import { modelNamed, state, subscribe } from "../shell/state.js";
import { guidedBadge } from "../shell/widgets.js";
import { makeEditable } from "./dragging.js";

const DONE = { force: "forced", block: "blocked" };

const experimentMarks = (experiment, layer) =>
  Object.keys(DONE).flatMap((kind) => (experiment[kind][layer] ?? []).map((box) => ({ box, kind })));

function layerTitle(reply, layer) {
  const done = Object.keys(DONE).filter((kind) => reply.case.experiment[kind][layer]?.length);
  return [reply.titles[layer - 1], guidedBadge(reply.guided), done.map((kind) => h("span", { class: "badge warn" }, DONE[kind]))];
}

function photoTitle(reply) {
  const covered = reply?.case.experiment.cover.length > 0;
  const credit = h("span", { class: "credit", title: reply?.credit }, reply?.credit);
  return ["Photo", covered && h("span", { class: "badge warn" }, "covered"), credit];
}

export class Maps {
  /** The `editable` row is Ask's own: it starts with the photo, takes drags and shows `state.marks`. */
  constructor({ id, editable = false, group = new Set() } = {}) {
    Object.assign(this, { editable, group, panels: [] });
    this.element = h("div", { id, class: "maps" });
    this.key = h("div", { id: editable && "ask-legend" });
    if (editable) subscribe(["marks"], () => this.shown && this.show(...this.shown));
  }

  /** Without a `reply`, the maps' places stay, empty, so that the page does not jump. */
  async show(asked, reply) {
    this.shown = [asked, reply];
    const layers = reply?.attention.length ?? modelNamed(asked.model).layers;
    const numbers = Array.from({ length: layers + 1 }, (_, at) => at).slice(this.editable || !layers ? 0 : 1);
    const panels = numbers.map((layer) => this.panel(layer));
    await Promise.all(panels.map((panel, at) => panel.show(this.contents(asked, reply, numbers[at]))));
    if (this.shown[0] !== asked) return;
    this.element.classList.toggle("empty", !reply);
    this.element.style.setProperty("--panels", Math.min(4, panels.length));
    for (const panel of this.panels) if (panel) this.group[panels.includes(panel) ? "add" : "delete"](panel);
    // Only when their number changes: a panel that is put back loses the keyboard's focus.
    if (this.element.children.length !== panels.length || this.element.firstChild !== panels[0].element) {
      fill(this.element, panels.map((panel) => panel.element));
    }
    fill(this.key, reply && layers > 0 && legend(reply.attention[0].length));
  }

  clear() {
    fill(this.element);
    fill(this.key);
  }

  contents({ photo }, reply, layer) {
    const further = (this.editable && state.marks[layer]) || [];
    if (!reply) return { photo, title: layer ? `Layer ${layer}` : photoTitle() };
    const { experiment } = reply.case;
    return {
      photo,
      cover: experiment.cover,
      map: reply.attention[layer - 1],
      marks: [...experimentMarks(experiment, layer), ...further],
      alt: layer ? reply.titles[layer - 1] : reply.alt,
      title: layer ? layerTitle(reply, layer) : photoTitle(reply),
    };
  }

  panel(layer) {
    if (!this.panels[layer]) {
      const panel = (this.panels[layer] = new Panel({ group: this.group }));
      panel.element.dataset.panel = layer;
      if (this.editable) makeEditable(panel, layer);
    }
    return this.panels[layer];
  }
}
