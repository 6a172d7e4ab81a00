// A second model or question beside the first, on the same photo.

import { latest, post } from "../shell/server.js";
import { currentCase, modelNamed, state, subscribe, update } from "../shell/state.js";
import { questionField } from "../shell/typing.js";
import { amongChoices, said, unknownWords } from "../viewer/answer.js";
import { fill, h, refill } from "../viewer/dom.js";
import { english, meaningOf, t } from "../viewer/language.js";
import { asideNote } from "./experiment.js";
import { sideMaps } from "./maps.js";
import { modelName, modelSwitches, rivalOf } from "./models.js";

function side(name, group, ...heading) {
  const [result, maps] = [h("div", { class: "result", role: "status" }), sideMaps(group)];
  const element = h("div", { class: `card ${name}` }, heading, result, maps.element);
  async function show(asked, reply, refusal) {
    fill(result, reply ? [said(reply), amongChoices(reply), unknownWords(reply), asideNote(asked.model)] : h("p", { class: "refusal" }, refusal));
    await maps.show(asked, reply);
  }
  return { element, show };
}

/** Returns a view for a fold. `state.beside` holds what the visitor has changed on the second side. */
export function comparison() {
  const [group, newest] = [new Set(), latest()];
  const [question, model] = [h("p", { class: "asked" }), h("p")];
  const switches = h("div", { class: "row-of" });
  const choose = (changes) => state.beside && update({ beside: { ...state.beside, ...changes } });
  const field = questionField({ "aria-label": t`Second question` }, (text) => choose({ question: text }));
  const [left, right] = [side("first", group, question, model), side("second", group, field, switches)];
  const element = h("div", { class: "pair" }, left.element, right.element);

  subscribe(["photo"], () => state.beside?.question != null && choose({ question: null }));

  return async (reply) => {
    const chosen = state.beside ?? {};
    const suits = modelNamed(chosen.model)?.world === modelNamed(state.model).world;
    const name = suits ? chosen.model : rivalOf(state.model);
    const asked = { ...currentCase(name), question: chosen.question ?? state.question };
    fill(question, english(reply.question, meaningOf(reply.plain)));
    fill(model, modelName(reply.case.model));
    if (document.activeElement !== field) field.show(asked.question);
    refill(switches, modelName(name), modelSwitches(name, (picked) => choose({ model: picked })));
    const second = newest(post("answer", asked), (other) => right.show(asked, other), (error) => right.show(asked, null, error.message));
    await Promise.all([left.show(reply.case, reply), second]);
    return element;
  };
}
