// The answer, its runners-up, and what a reader should know before trusting it.

import { subscribe } from "../shell/state.js";
import { amongChoices, said, unknownWords } from "../viewer/answer.js";
import { fill, h, percent } from "../viewer/dom.js";
import { meaningOf, t } from "../viewer/language.js";
import { bars } from "../viewer/widgets.js";
import { asideNote } from "./experiment.js";
import { wayToPhrases } from "./phrases.js";

export function answerCard() {
  const spoken = h("div", { role: "status" });
  const rest = h("div", { "aria-label": t`The most probable answers`, role: "group" });
  const card = h("div", { id: "ask-answer", class: "card" }, spoken, rest);
  card.dataset.hidden = t`Answer: ?`; // for the tour
  subscribe(["answer", "refusal", "question"], ({ answer, refusal, question }) => {
    card.classList.toggle("refused", !answer);
    fill(spoken, answer ? said(answer) : [h("p", { class: "refusal" }, refusal), wayToPhrases(question)]);
    fill(rest, answer && bars(answer.top));
  });
  return card;
}

function meaning({ plain }) {
  return meaningOf(plain) && h("span", { class: "meant" }, t`The question means: ${meaningOf(plain)}`);
}

function absence({ truth, attention }) {
  if (!truth?.absent || !attention.length) return null;
  const total = attention.at(-1).flat().reduce((sum, weight) => sum + weight);
  return h("span", { class: "absence" }, t`That is not in the picture, yet the map still sums to ${percent(total)}.`);
}

export function notes() {
  const element = h("p", { id: "ask-notes", role: "status" });
  subscribe(["answer"], ({ answer }) => fill(element, answer && [meaning(answer), amongChoices(answer), unknownWords(answer), absence(answer), h("span", { class: "soft" }, t(answer.unmarked || answer.note)), asideNote(answer.case.model)]));
  return element;
}
