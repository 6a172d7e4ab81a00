// A result as a row of panels: the photo, then each map.

import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { legendOf } from "./legend.js";
import { Panel } from "./panel.js";
import { guidedBadge, warning } from "./widgets.js";

const COLUMNS = 4;
const SHAPES = { wide: 1.9, panorama: 4.2 }; // the least width over height; such maps may be stacked
const STEERING = ["force", "block"];

const steeringOf = (experiment, layer) => STEERING.filter((kind) => experiment[kind][layer]?.length);

/** A picture of these layers' maps is never shown without them. */
export function badgesOf(result, ...layers) {
  const kinds = new Set(layers.flatMap((layer) => steeringOf(result.experiment, layer)));
  return [guidedBadge(result), [...kinds].map((kind) => warning(kind === "force" ? t`forced` : t`blocked`))];
}

/** The caption of panel `layer`, where 0 is the photo. */
function captionOf(result, layer) {
  const { titles, experiment, credit } = result;
  if (layer) return [t(titles[layer - 1]), badgesOf(result, layer)];
  const names = [h("span", { class: "if-plain" }, t`Photo`), h("span", { class: "if-outlined" }, titles.length === 2 ? t`Both looks` : t`All looks`)];
  return [names, experiment.cover.length > 0 && warning(t`covered`), h("span", { class: "credit", title: t(credit) }, t(credit))];
}

/** What `Panel.show` takes, for the photo and then for each map. `marks` are further boxes, by panel. */
export function panelsOf(result, photo, scale, marks = {}) {
  const { attention, titles, experiment, alt, parallel } = result;
  const boxes = (layer) => steeringOf(experiment, layer).flatMap((kind) => experiment[kind][layer].map((box) => ({ box, kind })));
  return [null, ...attention].map((map, layer) => ({
    photo,
    map,
    ...(layer
      ? { layer, summary: scale.outliner.summary(map, !parallel && attention[layer - 2]) }
      : { looks: attention.length > 1 ? attention : [], arrows: !parallel }),
    cover: experiment.cover,
    marks: [...boxes(layer), ...(marks[layer] ?? [])],
    alt: t(layer ? titles[layer - 1] : alt),
    title: captionOf(result, layer),
  }));
}

export class Maps {
  /** Takes a Panel's options too. `prepare(panel, layer)` is called once for each panel. */
  constructor({ withPhoto = true, prepare, group = new Set(), ...options }) {
    Object.assign(this, { withPhoto, prepare, group, options, panels: [] });
    this.element = h("div", { class: "map-row" });
    this.key = h("div"); // the legend, for the caller to place
  }

  /** Draws the list that `panelsOf` gives. The last call wins. */
  async show(contents) {
    this.wanted = contents;
    const layers = [...contents.keys()].slice(this.withPhoto || contents.length === 1 ? 0 : 1);
    const panels = layers.map((layer) => this.panel(layer));
    await Promise.all(layers.map((layer) => this.panels[layer].show(contents[layer])));
    if (this.wanted !== contents) return;
    const map = contents[1]?.map;
    this.element.classList.toggle("empty", !map);
    const { naturalWidth, naturalHeight } = panels[0].image;
    for (const [shape, least] of Object.entries(SHAPES)) this.element.classList.toggle(shape, naturalWidth / naturalHeight >= least);
    this.element.style.setProperty("--panels", Math.min(COLUMNS, panels.length));
    for (const panel of this.panels) if (panel) this.group[panels.includes(panel) ? "add" : "delete"](panel);
    // Only when their number changes: a panel that is put back loses the keyboard's focus.
    if (this.element.children.length !== panels.length || this.element.firstChild !== panels[0].element) {
      fill(this.element, panels.map((panel) => panel.element));
      for (const panel of this.panels) panel?.point(null); // nor does it hear the pointer leave
    }
    if (map?.length !== this.grid) fill(this.key, map && legendOf(this.options.scale, map.length));
    this.grid = map?.length;
  }

  clear() {
    this.wanted = this.grid = null;
    fill(this.element);
    fill(this.key);
  }

  panel(layer) {
    if (!this.panels[layer]) {
      const panel = (this.panels[layer] = new Panel({ ...this.options, group: this.group }));
      panel.element.dataset.panel = layer;
      this.prepare?.(panel, layer);
    }
    return this.panels[layer];
  }
}
