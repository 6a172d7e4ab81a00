// One column for each model: its answer, then its maps.

import { openInAsk } from "../ask/open.js";
import { Panel } from "../shell/panel.js";
import { fill, h, percent } from "../viewer/dom.js";
import { english, t } from "../viewer/language.js";
import { peak } from "../viewer/panel.js";
import { guidedBadge, verdict } from "../viewer/widgets.js";
import { nameOf, objectAt } from "./editor.js";

const SPREAD_BELOW = 0.35; // with less than this on its strongest region, a map names no object
const GUESS_BELOW = 0.5;

function lookedAt(map, objects) {
  const { row, column, weight } = peak(map);
  if (weight < SPREAD_BELOW) return t`spread out`;
  const object = objectAt(objects, row, column);
  return object ? nameOf(object) : t`empty slot`;
}

class Column {
  constructor(attempt, group) {
    this.panels = attempt.attention.map(() => new Panel({ group }));
    this.answer = h("p", { class: "answer" });
    const name = attempt.guided ? t(attempt.title) : t`${t(attempt.title)}, ${t(attempt.training)}`;
    const open = { class: "open", "aria-label": t`Open in Ask: ${name}`, onclick: () => openInAsk(this.case) };
    this.element = h(
      "article",
      { class: "attempt", "aria-label": name },
      h("div", { class: "heading" }, h("h3", {}, t(attempt.title)), guidedBadge(attempt), this.answer),
      h("div", { class: "maps" }, this.panels.map((panel) => panel.element)),
      h("button", open, t`Open in Ask`),
    );
  }

  show(attempt, { photo, question, objects }) {
    this.case = { photo, question, model: attempt.model };
    const [[, probability]] = attempt.top;
    const guess = probability < GUESS_BELOW;
    Object.assign(this.element.dataset, { right: attempt.right, guess });
    const sure = [t`${percent(probability)} sure`, guess && (attempt.right ? t`: lucky` : t`: a guess`)];
    fill(this.answer, verdict(attempt.right), h("b", {}, english(attempt.answer)), h("small", {}, sure));
    return attempt.attention.map((map, at) => {
      const marks = attempt.marks[at];
      const [title, target] = [t(attempt.titles[at]), lookedAt(map, objects)];
      const caption = [h("span", { class: "soft" }, title), h("span", {}, target)];
      return this.panels[at].show({ photo, map, layer: at + 1, marks, title: caption, alt: `${title}: ${target}` });
    });
  }
}

export class Attempts {
  element = h("div", { class: "attempts" });
  columns = new Map();

  async show(attempts, shown) {
    if (attempts.map(({ model }) => model).join() !== [...this.columns.keys()].join()) {
      const group = new Set();
      this.columns = new Map(attempts.map((attempt) => [attempt.model, new Column(attempt, group)]));
      fill(this.element, [...this.columns.values()].map((column) => column.element));
    }
    await Promise.all(attempts.flatMap((attempt) => this.columns.get(attempt.model).show(attempt, shown)));
  }
}
