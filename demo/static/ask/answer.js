// The answer, its runners-up, and what a reader should know before trusting it.

import { fill, h, percent } from "../shell/dom.js";
import { subscribe } from "../shell/state.js";
import { bars, verdict } from "../shell/widgets.js";

const UNSURE = "In validation, answers this improbable were usually wrong";

/** The answer in large type, with its probability and any verdict. */
export const said = ({ answer, top, right, truth, unsure }) =>
  h(
    "div",
    { class: "said" },
    h("p", { class: "headline" }, h("strong", { class: "word", style: `--letters: ${answer.length}` }, answer), verdict(right)),
    h(
      "p",
      { class: "row-of soft" },
      percent(top[0][1]),
      unsure && h("span", { class: "badge warn", title: UNSURE }, "unsure"),
      right === false && h("span", { class: "truth" }, `should be “${truth.answer}”`),
    ),
  );

export function answerCard() {
  const spoken = h("div", { role: "status" });
  const rest = h("div", { "aria-label": "The five most probable answers", role: "group" });
  const card = h("div", { id: "ask-answer", class: "card" }, spoken, rest);
  subscribe(["answer", "refusal"], ({ answer, refusal }) => {
    card.classList.toggle("refused", !answer);
    fill(spoken, answer ? said(answer) : h("p", { class: "refusal" }, refusal));
    fill(rest, answer && bars(answer.top));
  });
  return card;
}

export function unknownWords({ unknown_words: words }) {
  return words.length > 0 && h("span", { class: "unknown" }, `Words it does not know: ${words.join(", ")}.`);
}

function absence({ truth, attention }) {
  if (!truth?.absent || !attention.length) return null;
  const total = attention.at(-1).flat().reduce((sum, weight) => sum + weight);
  return h("span", { class: "absence" }, `That is not in the picture, yet the map still sums to ${percent(total)}.`);
}

export function notes() {
  const element = h("p", { id: "ask-notes", role: "status" });
  subscribe(["answer"], ({ answer }) => fill(element, answer && [unknownWords(answer), absence(answer)]));
  return element;
}
