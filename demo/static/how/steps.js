// The nine steps: each one's name, its thumbnail in the diagram, and its sections of how.md.

import { h } from "../viewer/dom.js";
import { english, t } from "../viewer/language.js";
import { gridLines, largest, panelOf, scoreCells, strip } from "./marks.js";

const photo = (run, shown) => panelOf(run, shown).canvas;
const tile = (vector) => strip(vector, largest(vector));
const inParallel = (name) => (run) => [run.parallel ? `${name} in parallel` : name];

export const STEPS = [
  {
    name: "regions",
    title: t`Regions`,
    thumbnail: (run) => photo(run, { picture: gridLines(run.sizes.grid) }),
    sections: (run) => ["regions", run.positions && "positions"],
  },
  {
    name: "words",
    title: t`Words`,
    thumbnail: (run) => h("span", { class: "tokens", lang: "en" }, run.words.map((word) => h("span", {}, word))),
  },
  {
    name: "query",
    title: t`Query`,
    thumbnail: (run) => tile(run.queries[0]),
  },
  { name: "scores", title: t`Scores`, thumbnail: (run) => photo(run, { picture: scoreCells(run.scores) }) },
  {
    name: "softmax",
    title: t`Softmax`,
    thumbnail: (run) => photo(run, { map: run.attention[0] }),
    sections: ({ experiment: { block, force } }) => ["softmax", (block[1] ?? force[1]) && "steered"],
  },
  { name: "sum", title: t`Weighted sum`, thumbnail: (run) => tile(run.seen) },
  {
    name: "refined",
    title: t`Refined query`,
    thumbnail: (run) => (run.parallel ? t`none` : tile(run.queries[1])),
    sections: inParallel("refined"),
  },
  {
    name: "second",
    title: t`Second look`,
    thumbnail: (run) => (run.attention[1] ? photo(run, { map: run.attention[1], layer: 2 }) : t`none`),
    sections: (run) => (run.attention[1] ? [...inParallel("second")(run), run.attention[2] && "third", !run.parallel && "measured"] : ["second with one layer"]),
  },
  {
    name: "answer",
    title: t`Answer`,
    thumbnail: (run) => h("b", {}, english(run.answer)),
    sections: inParallel("answer"),
  },
];
