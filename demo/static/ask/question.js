// The question: typed, or picked from suggestions that the model has just been marked on.

import { get, latest } from "../shell/server.js";
import { follow, state, subscribe, update } from "../shell/state.js";
import { questionField } from "../shell/typing.js";
import { fill, h } from "../viewer/dom.js";
import { english, meaningOf, t } from "../viewer/language.js";
import { verdict } from "../viewer/widgets.js";

/** `retry` is for Enter on an unchanged question, after a refusal that may have passed. */
export function questionBox(retry) {
  const attributes = { id: "ask-question", "aria-label": t`Question`, placeholder: t`Ask about the picture` };
  const field = questionField(attributes, (question) => (question === state.question ? state.refusal && retry() : update({ question })));
  subscribe(["question", "photo"], ({ question }) => field.show(question));
  return field.show(state.question);
}

function chip({ question, plain, right, absent }) {
  const onclick = () => update({ question });
  return h(
    "button",
    { type: "button", class: `chip ${absent ? "absent" : ""}`, "data-question": question, onclick },
    verdict(right),
    h("span", {}, english(question, meaningOf(plain))),
    absent && h("small", {}, t`not there`),
  );
}

export function suggestions() {
  const element = h("div", { id: "ask-suggestions", role: "group", "aria-label": t`Suggested questions` });
  const newest = latest();
  const press = () => {
    for (const button of element.children) button.setAttribute("aria-pressed", button.dataset.question === state.question);
  };
  const show = (listed) => {
    fill(element, listed.map(chip)).inert = false;
    press();
  };
  // A refusal is already on screen as the answer's.
  follow("ask", ["photo", "model"], ({ photo, model }) => {
    element.inert = true;
    newest(get("ask/suggestions", { photo, model }), show, () => show([]));
  });
  subscribe(["question"], press);
  return element;
}
