// A card's reveal, from what the model does now: see demo/lesson/tour.py.

import { h, percent } from "../viewer/dom.js";
import { gloss } from "../viewer/language.js";
import { peak } from "../viewer/panel.js";
import { photoAt } from "./album.js";
import { ask, isRight, knownOf } from "./answers.js";
import { contents, jsonOf } from "./files.js";
import { unrefinedMap } from "./how.js";

const OTHER = "other";

/** The smallest of the places at the map's strongest region. */
function placeOf(map, places) {
  const [{ x, y }, margin] = [peak(map), 0.5 / map.length];
  const holds = ([x0, y0, x1, y1]) => x0 - margin <= x && x <= x1 + margin && y0 - margin <= y && y <= y1 + margin;
  const hits = Object.entries(places).flatMap(([name, boxes]) => boxes.filter(holds).map(([x0, y0, x1, y1]) => [(x1 - x0) * (y1 - y0), name]));
  return hits.sort(([a], [b]) => a - b)[0]?.[1] ?? OTHER;
}

async function observe(asked, { fact, places }) {
  const [result, untouched] = await Promise.all([ask(asked), ask({ ...asked, experiment: {} })]);
  const [{ truth }, [[answer, confidence]]] = [knownOf(photoAt(asked.photo), asked.question), result.top];
  const verdict = (of) => ({ true: "right", false: "wrong", null: "unknown" })[isRight(of, truth)];
  const yes = (holds) => (holds ? "yes" : "no");
  return {
    answer,
    confidence: percent(confidence),
    knows: yes(isRight(result, truth) && confidence >= contents.rules.tour.sure),
    verdict: truth?.absent ? "absent" : verdict(result),
    notices: yes(answer === contents.rules.notThere),
    before: verdict(untouched),
    practised: yes(result.model.tables.practised),
    change: answer === untouched.answer ? "same" : "changed",
    ...Object.fromEntries(result.attention.map((map, at) => [`layer ${at + 1}`, placeOf(map, places)])),
    unrefined: fact === "unrefined" && placeOf(await unrefinedMap(result), places),
  };
}

async function reveal({ number, lang }) {
  const [card, { case: asked, choices }] = [contents.rules.tour.cards, contents.replies["tour/cards"]].map((cards) => cards[number - 1]);
  const [facts, { explanations, surprise }] = await Promise.all([observe(asked, card), jsonOf(contents.texts[lang])]);
  const holds = ([name, claim]) => (facts[name] === claim.replace(/^not /, "")) !== claim.startsWith("not ");
  const slots = { ...facts, meaning: gloss(facts.answer) ?? facts.answer };
  const explanation = explanations[number - 1].replace(/\{(\w+)\}/g, (_, name) => h("span", {}, slots[name]).innerHTML);
  return {
    outcome: choices.some(({ value }) => value === facts[card.fact]) ? facts[card.fact] : OTHER,
    explanation: Object.entries(card.claims).every(holds) ? explanation : surprise,
  };
}

export const TOUR = { "tour/reveal": reveal };
