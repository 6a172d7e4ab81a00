// One picture for each step, made of the numbers that demo/lesson/steps.py sends.

import { legend } from "../shell/panel.js";
import { twoQueries } from "../shell/two-queries.js";
import { amongChoices } from "../viewer/answer.js";
import { fill, h, percent } from "../viewer/dom.js";
import { english, t } from "../viewer/language.js";
import { bars, verdict } from "../viewer/widgets.js";
import { bar, boxOf, crop, gridLines, largest, panelOf, scoreCells, strip, stripKey } from "./marks.js";
import { readingPicture, word } from "./reading.js";
import { lesson, number, symbol } from "./text.js";
import { toy } from "./toy.js";

const LISTED = 4; // regions that get a row of their own

const beside = (...parts) => h("div", { class: "beside" }, parts);
const stack = (...parts) => h("div", { class: "stack" }, parts);
const heads = (...names) => h("tr", {}, names.map((name) => h("th", { scope: "col" }, name)));
const cells = (...parts) => h("tr", {}, parts.map((part) => h("td", {}, part)));

/** The regions, from the highest of `values` down. */
function ranked(values) {
  const flat = values.flat();
  return [...flat.keys()].sort((a, b) => flat[b] - flat[a]);
}

const numbered = (regions, grid) =>
  regions.map((region, at) => ({ box: boxOf(region, grid), label: String(at + 1), kind: "listed" }));

const listed = (run, region, at) => h("span", { class: "listed" }, at + 1, crop(run, region));

/** Lets a click on the panel, or a slider for the keyboard, choose one of `side` × `side` cells. */
function chooser(panel, side, hint, first, show) {
  const slider = h("input", { type: "range", min: 1, max: side ** 2, oninput: () => show(slider.value - 1) });
  function choose(cell) {
    slider.value = cell + 1;
    show(cell);
  }
  panel.element.addEventListener("pick", ({ detail: { x, y } }) => {
    const [column, row] = [x, y].map((at) => Math.min(side - 1, Math.floor(at * side)));
    choose(row * side + column);
  });
  choose(first);
  return h("label", { class: "key" }, hint, slider);
}

export function regions(run) {
  const { grid, regions: count, width } = run.sizes;
  const panel = panelOf(run, { picture: gridLines(grid) });
  const detail = h("div", { class: "stack region" });
  const control = chooser(panel, grid, t`Click a region, or slide`, ranked(run.attention[0])[0], (region) => {
    panel.show({ ...panel.wanted, marks: [{ box: boxOf(region, grid), kind: "guess" }] });
    const vector = run.regions[region];
    const first = `${vector.slice(0, 4).map((value) => number(value)).join(",  ")}, …`;
    fill(detail, h("b", {}, t`Region ${region + 1} of ${count}`), crop(run, region), "↓", strip(vector), h("code", {}, first));
  });
  return beside(panel.element, stack(detail, control, stripKey(run.regions[0], width)));
}

export function words(run) {
  const numbers = run.embeddings.flat();
  const limit = (2.5 * Math.hypot(...numbers)) / Math.sqrt(numbers.length) || 1; // one large entry would bleach the rest
  const rows = run.words.map((text, at) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, word(text, run.unknown_words)),
      h("td", { class: "wide" }, strip(run.embeddings[at], limit)),
      h("td", { class: "soft near", lang: "en" }, run.neighbours[at].join(", ")),
    ),
  );
  const table = h("table", { class: "words" }, heads(t`Word`, t`Its row of the table`, run.neighbours.flat().length > 0 && t`Similar words`), rows);
  return stack(h("div", { class: "scrolls", tabindex: 0 }, table), stripKey(run.embeddings[0], run.sizes.embedding));
}

let theToy; // one for all runs, so that the student's numbers stay

export function query(run) {
  const maps = h("div");
  const stacked = run.whatIfs.length > 0;
  if (stacked) twoQueries(run.case).then((both) => fill(maps, both), (error) => fill(maps, h("p", { class: "problem" }, error.message)));
  const equations = lesson([`query by ${run.reading.encoder}`, "query shapes"], run.sizes);
  return stack((theToy ??= toy()), stacked && [lesson(["query does", "measured"]), maps], lesson(["query made"]), beside(readingPicture(run.reading), equations));
}

export function scores(run) {
  const [order, flat] = [ranked(run.scores), run.scores.flat()];
  const best = order.slice(0, LISTED);
  const label = (score) => number(score, 1);
  const shown = { map: run.scores, picture: scoreCells(run.scores), label, marks: numbered(best, run.sizes.grid) };
  const panel = panelOf(run, shown);
  const [high, low] = [flat[order[0]], flat[order.at(-1)]];
  const row = (name, region) => cells(name, bar((flat[region] - low) / (high - low || 1)), label(flat[region]));
  const rows = best.map((region, at) => row(listed(run, region, at), region));
  const key = h("p", { class: "key" }, h("span", {}, label(low), h("i", { class: "score-ramp" }), label(high)));
  const table = h("table", { class: "ranking" }, heads(t`Region`, "", t`Score`), rows, row(t`Lowest`, order.at(-1)));
  return beside(stack(panel.element, key), table);
}

/** The map, and the rows of its heaviest regions and of all the rest. */
function heaviest(run) {
  const [map, { grid, regions }] = [run.attention[0], run.sizes];
  const [best, weights] = [ranked(map).slice(0, LISTED), map.flat()];
  const rest = Math.max(0, 1 - best.reduce((sum, region) => sum + weights[region], 0));
  const picture = stack(panelOf(run, { map, layer: 1, marks: numbered(best, grid) }).element, legend(grid));
  return { picture, best, weights, rest, others: t`${regions - best.length} others` };
}

export function softmax(run) {
  const { picture, best, weights, rest, others } = heaviest(run);
  const rows = best.map((region, at) =>
    cells(listed(run, region, at), `${number(run.scores.flat()[region], 1)} →`, bar(weights[region]), percent(weights[region])),
  );
  const last = cells(others, "", bar(rest), percent(rest));
  return beside(picture, h("table", { class: "ranking" }, heads(t`Region`, t`Score`, "", t`Weight`), rows, last));
}

export function sum(run) {
  const { best, weights, others } = heaviest(run);
  const rest = Math.max(0, best.reduce((left, region) => left - number(weights[region]), 1)); // as shown, they sum to 1
  const rows = best.map((region, at) =>
    cells(at ? "+" : "", `${number(weights[region])} ×`, crop(run, region), strip(run.regions[region])),
  );
  const table = h("table", { class: "adding" }, rows, cells("+", `${number(rest)} ×`, "", h("span", { class: "soft" }, others)));
  table.append(cells("=", t`Seen`, symbol("ṽ"), strip(run.seen)));
  return stack(table, stripKey(run.seen, run.sizes.width));
}

const probe = (title, top) => h("figure", {}, h("figcaption", {}, title), bars(top.slice(0, 3)));

export function refined(run) {
  const [before, after] = run.queries;
  const limit = largest([before, run.seen, after]);
  const rows = [
    cells("", t`Question`, symbol("u", 0), strip(before, limit)),
    cells(run.parallel ? "" : "+", t`Seen`, symbol("ṽ"), strip(run.seen, limit)),
    !run.parallel && cells("=", t`Refined`, symbol("u", 1), strip(after, limit)),
  ];
  const probes = beside(probe(t`If it had to answer before looking`, run.probes[0]), probe(t`And after one look`, run.probes[1]));
  return stack(h("table", { class: `adding ${run.parallel ? "apart" : ""}` }, rows), stripKey(before, run.sizes.width), probes);
}

/** Layer 2's map with layer 1 moved. It opens on the move that shifts the most to one new region. */
function whatIf(run, group) {
  const [own, side] = [run.attention[1].flat(), Math.sqrt(run.whatIfs.length)];
  const shifts = run.whatIfs.map(({ map }) => Math.max(...map.flat().map((weight, at) => weight - own[at])));
  const panel = panelOf(run, { layer: 2, title: t`Layer 2, had layer 1 looked in the box` }, group);
  const control = chooser(panel, side, t`Click to move the box, or slide`, ranked(shifts)[0], (part) => {
    const { box, map } = run.whatIfs[part];
    panel.show({ ...panel.wanted, map, marks: [{ box, kind: "force" }] });
  });
  panel.element.classList.add("what-if");
  return { control, element: panel.element };
}

export function second(run) {
  const group = new Set();
  const panels = run.attention.map((map, at) => panelOf(run, { map, layer: at + 1, title: t(run.titles[at]) }, group).element);
  const moved = run.whatIfs.length > 0 ? whatIf(run, group) : {};
  return stack(h("div", { class: "looks" }, panels, moved.element), beside(legend(run.sizes.grid), moved.control));
}

export function answer(run) {
  const known = run.right === false && h("p", { class: "soft" }, t`The right answer is ${english(run.truth.answer)}.`);
  const said = stack(h("p", { class: "said" }, english(run.answer), " ", verdict(run.right)), known, bars(run.top), amongChoices(run));
  return beside(panelOf(run, { map: run.attention.at(-1), layer: run.attention.length, title: t`The last look` }).element, said);
}
