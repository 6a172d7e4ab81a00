// What the query does: the same layer 2, given the query from before the first look and from after it.

import { h, percent } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { guidedBadge } from "../viewer/widgets.js";
import { Panel, scale } from "./panel.js";
import { post } from "./server.js";

/** Resolves with both maps for a case, and how often the first look helps where that was measured. */
export async function twoQueries(asked) {
  const { before, after, rates, ...model } = await post("how/queries", asked);
  const group = new Set();
  const panels = [[before, t`Before the first look: only the words`], [after, t`After it: the words, and what it saw`]].map(async ([map, title]) => {
    const panel = new Panel({ group });
    await panel.show({ photo: asked.photo, cover: asked.experiment?.cover, map, layer: 2, title, alt: title, summary: scale.outliner.summary(map) });
    return panel.element;
  });
  const [without, own] = (rates ?? []).map((rate) => percent(rate / 100));
  const measured = rates && t`Measured on test questions such as “What is left of the cup?”: layer 2 finds the neighbour in ${without} before the first look, and in ${own} after it.`;
  return h("div", { class: "two-queries" }, await Promise.all(panels), h("p", { class: "soft" }, guidedBadge(model), " ", measured));
}
