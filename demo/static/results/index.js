// Results: one question at a time, each answered by a chart of measured figures.

import { get, prose } from "../shell/server.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";
import { chartTable } from "./chart.js";

const TITLES = {
  pointing: t`Where it looks`,
  chain: t`The chain`,
  "first look": t`Without layer 1`,
  everyday: t`Everyday things`,
  photos: t`Photos`,
  scenes: t`Scenes`,
  daquar: t`Beside the paper`,
  faithfulness: t`Faithfulness`,
};

const lesson = (html) => Object.assign(h("div", { class: "lesson" }), { innerHTML: html });

function key({ rows }) {
  const entry = (mark, text) => h("span", {}, h("i", { class: mark }), text);
  return h(
    "p",
    { class: "key", "aria-hidden": true },
    entry("filled", t`model`),
    rows.some(({ kind }) => kind === "baseline") && entry("filled baseline", t`baseline`),
    entry("interval", t`95% interval`),
    rows.some(({ paper }) => paper) && entry("paper", t`the paper's figure`),
  );
}

function section(chart, text) {
  const folds = Object.values(chart.folded).map((more) =>
    h("details", { class: "fold" }, h("summary", {}, t(more.title)), chartTable(more)),
  );
  return h("section", { class: "card", "data-chart": chart.name }, lesson(text[chart.name]), chartTable(chart), key(chart), folds);
}

export async function mount(root) {
  const [charts, text] = await Promise.all([get("results/charts"), prose("results")]);
  const sections = charts.map((chart) => section(chart, text));
  const choose = (name) => sections.forEach((one) => (one.hidden = one.dataset.chart !== name));
  const first = charts[0]?.name;
  choose(first);
  fill(
    root,
    first ? switcher(t`Chart`, charts.map(({ name }) => [name, TITLES[name]]), first, choose) : h("p", { class: "notice" }, t`No model has a report beside it.`),
    sections,
    h("div", { class: "method soft" }, lesson(text.opening)),
    h("div", { class: "claims" }, lesson(text.proves), lesson(text["does not prove"])),
  );
}
