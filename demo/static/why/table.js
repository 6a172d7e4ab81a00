// The measured table of layers against steps.

import { figure } from "../shell/figures.js";
import { h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { guidedBadge } from "../viewer/widgets.js";

export const stepsInWords = (hops) => (hops > 1 ? t`${hops} steps` : t`1 step`);

function cell(rate) {
  if (!rate) return h("td", {}, "–");
  const [value, low, high] = [rate.percent, rate.low, rate.high].map(figure);
  return h("td", { style: `--share: ${value}%` }, h("b", {}, `${value}%`), h("small", {}, t`${low} to ${high}`));
}

/** `rows` are { title, guided, training, hops: { "1": rate, ... } }. */
export function measuredTable(rows) {
  const columns = Object.keys(rows[0].hops);
  const row = (name, rateOf) => h("tr", {}, h("th", { scope: "row" }, name), columns.map((hops) => cell(rateOf(hops))));
  const blind = rows.find((model) => model.hops[columns[0]].question_only);
  const heading = (hops) =>
    h("th", { scope: "col" }, stepsInWords(hops), h("small", {}, t`${rows[0].hops[hops].questions.toLocaleString("en")} questions`));
  return h(
    "table",
    { "aria-label": t`Right answers, by model and number of steps` },
    h("thead", {}, h("tr", {}, h("td"), columns.map(heading))),
    h(
      "tbody",
      {},
      rows.map((model) => row([t(model.title), " ", guidedBadge(model)], (hops) => model.hops[hops])),
      blind && row(t`Question only, no picture`, (hops) => blind.hops[hops].question_only),
    ),
  );
}
