// A second model or question beside the first, on the same photo.

import { latest, post } from "../shell/server.js";
import { CASE, currentCase, follow, modelNamed, state, subscribe, update } from "../shell/state.js";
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

/** The second side's case: the present one, with what `state.beside` changes. At first, that is the model. */
export function secondCase() {
  const { model, question } = state.beside ?? {};
  const suits = modelNamed(model)?.world === modelNamed(state.model).world;
  return { ...currentCase(suits ? model : rivalOf(state.model)), question: question ?? state.question };
}

/** Shown just while `state.beside` is set, so that the address can hold it. */
export function comparison() {
  const [group, newest] = [new Set(), latest()];
  const [question, model] = [h("p", { class: "asked" }), h("p")];
  const switches = h("div", { class: "row-of" });
  const choose = (changes) => state.beside && update({ beside: { ...state.beside, ...changes } });
  const field = questionField({ "aria-label": t`Second question` }, (text) => choose({ question: text }));
  const [left, right] = [side("first", group, question, model), side("second", group, field, switches)];
  const element = h("section", { id: "ask-compare", class: "pair", "aria-label": t`A second model or question` }, left.element, right.element);

  function drawFirst() {
    const { answer, refusal } = state;
    fill(question, answer ? english(answer.question, meaningOf(answer.plain)) : state.question);
    fill(model, modelName(answer?.case.model ?? state.model));
    left.show(answer?.case ?? currentCase(), answer, refusal);
  }

  function drawSecond() {
    const asked = secondCase();
    if (!field.typing()) field.show(asked.question);
    refill(switches, modelName(asked.model), modelSwitches(asked.model, (picked) => choose({ model: picked })));
    right.element.ariaBusy = true;
    const show = (reply, refusal) => right.show(asked, reply, refusal).then(() => (right.element.ariaBusy = false));
    newest(post("answer", asked), show, (error) => show(null, error.message));
  }

  subscribe(["photo"], () => state.beside?.question != null && choose({ question: null }));
  subscribe(["answer", "refusal", "beside"], () => state.beside && drawFirst());
  follow("ask", [...CASE, "beside"], () => element.toggleAttribute("hidden", !state.beside) || drawSecond());
  return element;
}
