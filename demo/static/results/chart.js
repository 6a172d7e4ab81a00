// A chart is a table of bars, so that a screen reader gets every figure too.

import { figure } from "../shell/figures.js";
import { h } from "../viewer/dom.js";
import { inEnglish, t, translated } from "../viewer/language.js";

/** A model or a data set keeps its name in every language. */
const heading = (name) => translated(name) ?? h("span", { lang: "en" }, inEnglish(name));

/** Where the bars end. All start at 0, and a chart's columns share one scale. */
function scaleOf({ rows }) {
  const ends = rows.flatMap(({ rates, paper }) => [...rates.map((rate) => rate?.high ?? 0), ...(paper ?? [])]);
  return Math.min(100, 20 * Math.ceil(Math.max(1, ...ends) / 20));
}

/** How many questions a column's figures rest on. */
function counted({ rows }, column) {
  const counts = rows.flatMap(({ rates }) => rates[column]?.questions ?? []);
  const ends = new Set([Math.min(...counts), Math.max(...counts)].map((count) => count.toLocaleString("en")));
  const count = [...ends].join(t` to `);
  return t`${count} questions`;
}

function cell(rate, paper, column, scale, unit) {
  if (!rate) return h("td", { class: "unmeasured", "aria-label": t`not measured` });
  const at = (value) => `${Math.min(100, Math.max(0, (100 * value) / scale))}%`;
  const interval = t`95% interval ${figure(rate.low)} to ${figure(rate.high)}, on ${rate.questions.toLocaleString("en")} questions`;
  const label = paper == null ? interval : t`${interval}; the paper has ${figure(paper)}`;
  const track = h(
    "span",
    { class: "track", role: "img", "aria-label": label, style: `--value: ${at(rate.percent)}; --low: ${at(rate.low)}; --high: ${at(rate.high)}` },
    h("i", { class: "filled" }),
    h("i", { class: "interval" }),
    paper != null && h("i", { class: "paper", style: `left: ${at(paper)}` }),
  );
  const value = h("span", { class: "value" }, h("b", {}, figure(rate.percent)), unit);
  const beneath = h(
    "span",
    { class: "beneath", "aria-hidden": true },
    h("span", { class: "range" }, t`${figure(rate.low)} to ${figure(rate.high)}`),
    paper != null && h("span", {}, h("i", { class: "paper" }), t`paper ${figure(paper)}`),
  );
  return h("td", { "data-column": column, title: label }, h("div", {}, track, value, beneath));
}

export function chartTable(chart) {
  const scale = scaleOf(chart);
  const heads = chart.columns.map((name, at) => h("th", { scope: "col" }, heading(name), chart.notes[at] && h("small", {}, t(chart.notes[at])), h("small", {}, counted(chart, at))));
  const rows = chart.rows.map(({ name, note, kind, rates, paper }) =>
    h(
      "tr",
      { class: kind, "data-row": inEnglish(name) },
      h("th", { scope: "row" }, heading(name), note && h("small", {}, t(note))),
      rates.map((rate, at) => cell(rate, paper?.[at], t(chart.columns[at]), scale, chart.unit === "%" && "%")),
    ),
  );
  const corner = h("td", {}, t`Bars run from 0 to ${scale}${t(chart.unit)}`);
  return h("table", { class: "chart" }, h("thead", {}, h("tr", {}, corner, heads)), h("tbody", {}, rows));
}
