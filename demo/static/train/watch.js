// What a run shows: the maps on one scene, the two curves, and a slider to replay them.

import { legend, Panel } from "../shell/panel.js";
import { site } from "../shell/state.js";
import { fill, h, percent } from "../viewer/dom.js";
import { english, meaningOf, t } from "../viewer/language.js";
import { guidedBadge, verdict } from "../viewer/widgets.js";
import { Curve } from "./curve.js";

const CURVES = [
  {
    name: "loss",
    title: t`Loss`,
    top: (values) => 2 * Math.ceil(Math.max(2, ...values) / 2),
    write: (value) => (Number.isInteger(value) ? String(value) : value.toFixed(2)),
  },
  { name: "accuracy", title: t`Two-step questions right, on unseen scenes`, top: () => 1, write: percent },
];

export class Watch {
  /** `watched` is the fixed scene and question. */
  constructor(watched, failed) {
    Object.assign(this, { watched, failed });
    const group = new Set();
    this.panels = [t`True steps`, ...[1, 2, 3].map((layer) => t`Layer ${layer}`)].map((title) => new Panel({ title, group }));
    this.curves = CURVES.map((curve) => new Curve(curve));
    this.said = h("div", { class: "said" });
    this.key = h("p", { class: "key soft" });
    this.slider = h("input", { type: "range", min: 0, oninput: () => this.draw() });
    this.replay = h("label", { class: "replay" }, t`Replay`, this.slider);
    this.element = h(
      "div",
      { class: "watch" },
      h(
        "div",
        { class: "looks" },
        h("h2", {}, english(watched.question, meaningOf(watched.question))),
        this.said,
        h("div", { class: "maps" }, this.panels.map((panel) => panel.element)),
        h("div", { class: "under" }, legend(watched.grid), this.replay),
      ),
      h("div", { class: "curves" }, this.curves.map((curve) => curve.element), this.key),
    );
  }

  /** A run is { choices, frames }. Once it has `ended`, the slider goes back through it. */
  show(run, earlier, ended) {
    this.slider.max = Math.max(0, run.frames.length - 1);
    if (run !== this.run) this.slider.value = this.slider.max;
    Object.assign(this, { run, earlier });
    this.replay.hidden = !ended || run.frames.length < 2;
    fill(this.key, earlier && t`Dashed: your run before (${t(earlier.model.labels.summary)})`);
    this.draw();
  }

  draw() {
    const [{ choices, frames }, { photo, alt, steps, answer }] = [this.run, this.watched];
    const frame = frames[this.slider.valueAsNumber];
    this.slider.ariaValueText = frame && t`${percent(frame.fraction)} of training`;
    const marks = steps.map((box, at) => ({ box, label: String(at + 1) }));
    this.panels.forEach((panel, layer) => {
      const map = frame?.attention[layer - 1];
      panel.element.hidden = layer > choices.layers;
      panel.element.classList.toggle("untrained", layer > 0 && !map);
      panel.show(layer ? { photo, map, layer, alt: t`Layer ${layer}` } : { photo, marks, alt: t(alt) }).catch(this.failed);
    });
    fill(
      this.said,
      h("span", { class: "soft" }, t`Your model says`),
      frame ? [verdict(frame.answer === answer), h("b", {}, english(frame.answer)), h("span", { class: "soft" }, percent(frame.probability))] : h("b", {}, "…"),
      guidedBadge(site.trainings.find(({ guided }) => guided === choices.guided)),
    );
    for (const curve of this.curves) curve.show(frames, this.earlier?.frames ?? [], frame);
  }
}
