// The one row of controls under the pictures: the training, an experiment, Compare, Save and More.

import { bringIntoView } from "../shell/host.js";
import { state, subscribe, update } from "../shell/state.js";
import { h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { experimentBar } from "./experiment.js";
import { trainingPicker } from "./models.js";
import { saving } from "./saving.js";

/** A button that shows and hides `part`, which lies further down. */
function opener(id, text, part, toggle) {
  const button = h("button", { id, type: "button", class: "button", "aria-controls": part.id, "aria-expanded": false, onclick }, text);
  function onclick({ detail }) {
    if (detail > 1) return;
    toggle(part.hidden);
    button.ariaExpanded = !part.hidden;
    if (!part.hidden) bringIntoView(part);
  }
  return button;
}

function compareButton(pair) {
  let last = {}; // while it is closed
  const button = opener("ask-comparing", t`Compare`, pair, (wanted) => {
    last = state.beside ?? last;
    update({ beside: wanted ? last : null });
  });
  const match = () => (button.ariaExpanded = Boolean(state.beside));
  subscribe(["beside"], match);
  subscribe(["photo"], () => (last = { model: last.model }));
  match();
  return button;
}

function saveMenu() {
  const summary = h("summary", { class: "button" }, t`Save`);
  const menu = h("details", { id: "ask-save" }, summary, saving());
  document.addEventListener("pointerdown", ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("toggle", () => menu.open && bringIntoView(menu.lastChild));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });
  return menu;
}

export function toolbar({ forcing, pair, folds }) {
  const more = opener("ask-more", t`More`, folds, (wanted) => (folds.hidden = !wanted));
  const actions = h("div", { class: "row-of actions" }, experimentBar(forcing), compareButton(pair), saveMenu(), more);
  return h("div", { class: "tools" }, trainingPicker(), actions);
}
