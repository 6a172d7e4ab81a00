// The closer looks. Each is folded away, and costs nothing until it is opened.

import { Panel, photoImage, scale } from "../shell/panel.js";
import { latest, post } from "../shell/server.js";
import { site, state, subscribe, update } from "../shell/state.js";
import { fill, h, percent, refill } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { colourBar } from "../viewer/legend.js";
import { badgesOf, panelsOf } from "../viewer/maps.js";
import { paint } from "../viewer/overlay.js";
import { levelOf } from "../viewer/scale.js";
import { bars, styleSwitch, warning } from "../viewer/widgets.js";
import { toolSwitch } from "./experiment.js";
import { modelPicker } from "./models.js";

const column = (title, ...contents) => h("div", { class: "card" }, h("h3", {}, title), contents);
const columns = (...contents) => h("div", { class: "columns" }, contents);
const signed = (change) => `${change < 0 ? "−" : "+"}${percent(Math.abs(change))}`.replace(/^.</, "<");

const SHIFTS = [t`lost`, t`no change`, t`gained`];

/** For each layer after the first: the map before it, its own, and their difference. */
async function change(reply) {
  const { attention, case: { photo, experiment } } = reply;
  if (attention.length < 2) return h("p", {}, t`This needs a model with two layers or more.`);
  const [group, regions] = [new Set(), attention[0].length ** 2];
  const level = (gain) => 0.5 + (Math.sign(gain) * levelOf(Math.abs(gain), regions)) / 2;
  async function panel(shown) {
    const made = new Panel({ group });
    await made.show({ photo, cover: experiment.cover, ...shown });
    return made.element;
  }
  const rows = attention.slice(1).map(async (later, k) => {
    const map = later.map((row, y) => row.map((weight, x) => weight - attention[k][y][x]));
    const moved = map.flat().reduce((sum, gain) => sum + Math.max(0, gain), 0);
    const picture = paint(map.map((row) => row.map(level)), site.scale.change);
    const title = [t`${percent(moved)} moved`, badgesOf(reply, k + 1, k + 2)];
    const difference = { map, picture, title, label: signed, alt: t`Gains in orange, losses in blue` };
    const three = [...panelsOf(reply, photo, scale).slice(k + 1, k + 3), difference].map(panel);
    return h("div", { class: "map-row" }, await Promise.all(three));
  });
  const ticks = SHIFTS.map((word, at) => [at / 2, word]);
  return [await Promise.all(rows), h("div", { class: "legend" }, colourBar(site.scale.change, ticks))];
}

async function probe(reply) {
  const titles = [t`Question alone`, ...reply.titles.map((title) => t`After ${t(title).toLowerCase()}`)];
  return columns((await post("ask/probe", reply.case)).map((top, at) => column(titles[at], bars(top))));
}

async function words(reply) {
  const left = (await post("ask/words", reply.case)).map(([word, share]) => [t`without “${word}”`, share]);
  return columns(column(t`Probability of “${reply.answer}”`, bars([[t`whole question`, reply.top[0][1]], ...left])));
}

async function blank(reply) {
  const side = (title, picture, top) => column([picture, title], bars(top));
  return columns(
    side(t`With the photo`, photoImage(reply.case.photo, 128, { class: "sample", alt: "" }), reply.top),
    side(t`With a blank one`, h("span", { class: "sample" }), await post("ask/blank", reply.case)),
  );
}

function fold(name, title, text, body) {
  const note = Object.assign(h("div", { class: "lesson soft" }), { innerHTML: text[name] });
  return h("details", { id: `ask-${name}`, class: "fold" }, h("summary", {}, title), note, body);
}

/** A fold that shows `view(reply)`, anew for each reply while it is open. */
function liveFold(name, title, text, view) {
  const [body, steered] = [h("div", { class: "view" }), h("p", { class: "steered" })];
  const element = fold(name, title, text, [steered, body]);
  const newest = latest();
  const draw = () => {
    const contents = element.open && state.answer ? view(state.answer) : Promise.resolve(element.open && h("p", { class: "refusal" }, state.refusal));
    fill(steered, state.answer?.steered && warning(t(state.answer.steered)));
    const show = (shown) => fill(body, shown);
    newest(contents, show, (error) => show(h("p", { class: "problem" }, error.message)));
  };
  element.addEventListener("toggle", draw);
  subscribe(["answer", "refusal"], draw);
  return element;
}

function styles() {
  const element = h("div");
  const draw = () => refill(element, styleSwitch(state, (style) => update({ style })));
  subscribe(["style"], draw);
  return draw();
}

export const folds = (text) =>
  h(
    "div",
    { id: "ask-folds", class: "folds", hidden: true },
    fold("experiment", t`Force, block or cover`, text, toolSwitch()),
    fold("model", t`Other models`, text, modelPicker()),
    fold("style", t`Overlay style`, text, styles()),
    liveFold("change", t`What the next layer gained and lost`, text, change),
    liveFold("probe", t`The answer after each layer`, text, probe),
    liveFold("words", t`Leave out a word`, text, words),
    liveFold("blank", t`With a blank photo`, text, blank),
  );
