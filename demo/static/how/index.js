// How it works: the current photo and question, followed through the network.

import { loadPhoto } from "../shell/panel.js";
import { latest, post } from "../shell/server.js";
import { CASE, currentCase, follow, modelNamed, state, update } from "../shell/state.js";
import { showTab } from "../shell/tabs.js";
import { questionField } from "../shell/typing.js";
import { fill, h } from "../viewer/dom.js";
import { meaningOf, t } from "../viewer/language.js";
import { guidedBadge } from "../viewer/widgets.js";
import { diagram } from "./diagram.js";
import { folds } from "./folds.js";
import { followKeys, goTo } from "./keys.js";
import { fetchLesson } from "./text.js";

/** The diagram has the paper's equations. The shipped models with others are in the last side lesson. */
const hasOtherEquations = ({ family, labels }) => family === "scenes" && labels.attention !== "Additive";
const walked = () => (hasOtherEquations(modelNamed(state.model)) ? "scenes" : state.model);

/** The question and the model, which may be changed here as well as in Ask. */
function caseBar(badges) {
  const question = questionField({ "aria-label": t`Question` }, (text) => update({ question: text }));
  const onchange = () => update({ model: model.value });
  const model = h("select", { class: "field", "aria-label": t`Model`, onchange });
  follow("how", ["question", "model", "models"], () => {
    if (!question.typing()) question.show(state.question);
    const offered = state.models.filter((one) => one.world === modelNamed(state.model).world && !hasOtherEquations(one));
    fill(model, offered.map(({ name, label }) => h("option", { value: name, lang: "en", selected: name === walked() }, label)));
  });
  const change = h("button", { type: "button", class: "button", onclick: () => showTab("ask") }, t`Change the picture`);
  return h("div", { class: "row-of case" }, question, model, badges, change);
}

/** A link such as (#depth) in the lesson opens that fold, and (#query) that step. */
function followLink(event) {
  const name = event.target.closest("a[href^='#']")?.hash.slice(1);
  const target = name && event.currentTarget.querySelector(`#step-${name}, details[data-part=${name}]`);
  if (!target) return;
  event.preventDefault();
  goTo(target);
}

export async function mount(root) {
  await fetchLesson();
  const [walk, newest] = [diagram(), latest()];
  const [badges, problem] = [h("span", { class: "row-of" }), h("p", { class: "problem", role: "alert" })];
  const meant = h("p", { class: "meant" });
  fill(root, caseBar(badges), meant, problem, walk.element, folds());
  root.addEventListener("click", followLink);
  followKeys(root);

  function settle(message) {
    fill(problem, message);
    fill(meant);
    walk.element.classList.toggle("stale", Boolean(message));
  }

  follow("how", [...CASE, "style"], () => {
    const asked = currentCase(walked());
    const show = ([reply]) => {
      settle(null);
      fill(meant, meaningOf(reply.plain) && t`The question means: ${meaningOf(reply.plain)}`);
      fill(badges, guidedBadge(reply), reply.steered && h("span", { class: "badge warn" }, t(reply.steered)));
      walk.show({ ...asked, ...reply, case: asked });
    };
    newest(Promise.all([post("how/steps", asked), loadPhoto(asked.photo)]), show, (error) => settle(error.message));
  });
}
