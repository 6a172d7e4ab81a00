// A result's answer in words.

import { h, percent } from "./dom.js";
import { english, gloss, t } from "./language.js";
import { verdict, warning } from "./widgets.js";

const longestWord = (text) => Math.max(...text.split(" ").map((word) => word.length));

/** The answer in large type, with its probability and any verdict. */
export const said = ({ answer, top, right, truth, unsure, unforced }) =>
  h(
    "div",
    { class: "said" },
    h("p", { class: "headline" }, h("strong", { class: "word", lang: "en", style: `--letters: ${longestWord(answer)}` }, answer), verdict(right)),
    h(
      "p",
      { class: "row-of soft sureness" },
      gloss(answer) && h("b", { class: "meaning" }, gloss(answer)),
      percent(top[0][1]),
      unsure && warning(t`unsure`, t`Answers this improbable were usually wrong in validation, or the model cannot read a part of the question that matters`),
      right === false && h("span", { class: "truth" }, t`should be “${english(truth.answer)}”`),
      unforced != null && h("span", { class: "unforced" }, unforced === answer ? t`as without forcing` : t`was “${english(unforced)}”`),
    ),
  );

/** Where the model chose only among the answers that the question names, as in "a cat or a dog?". */
export const amongChoices = ({ choices }) => choices.length > 0 && h("span", { class: "soft among-choices" }, t`Picked among the question’s own choices.`);

export function unknownWords({ unknown_words: words, mostly_unknown: mostly }) {
  return words.length > 0 && h("span", { class: "unknown-words" }, t`Words it does not know: ${words.join(", ")}.`, mostly && [" ", t`It can read too little of this question for its answer to mean much.`]);
}
