// Ask: whatever changes the case (photo, question, model, experiment) goes through the shared
// state. This file asks the server about each new case and hands the reply to the views.

import { fill, h } from "../shell/dom.js";
import { loadPhoto } from "../shell/panel.js";
import { get, latest, post, prose } from "../shell/server.js";
import { CASE, currentCase, follow, NO_EXPERIMENT, site, state, update } from "../shell/state.js";
import { showTab } from "../shell/tabs.js";
import { answerCard, notes } from "./answer.js";
import { experimentTools } from "./experiment.js";
import { folds } from "./folds.js";
import { gallery } from "./gallery.js";
import { Maps } from "./maps.js";
import { modelFor, modelPicker } from "./models.js";
import { questionBox, suggestions } from "./question.js";
import { linked, saving } from "./saving.js";

const newest = latest();
const waiting = [];
const maps = new Maps({ id: "ask-panels", editable: true });
const stage = h("div", { class: "stage", "aria-busy": true });
const trouble = h("p", { id: "ask-trouble", class: "problem", role: "alert" });

/** For a failure that leaves the present result as it is, such as a broken upload. */
const complain = (error) => fill(trouble, error.message);

async function fetchReply(asked) {
  const [reply, { alt, credit }] = await Promise.all([
    post("answer", asked),
    get("about", { ref: asked.photo }),
    loadPhoto(asked.photo).catch(() => {}), // so that the answer never arrives before its photo
  ]);
  return { ...reply, alt, credit, case: asked };
}

async function present(asked, reply, refusal) {
  await maps.show(asked, reply).catch(() => maps.clear());
  if (CASE.some((key) => asked[key] !== state[key])) return;
  update({ answer: reply, refusal });
  stage.setAttribute("aria-busy", false);
  for (const resolve of waiting.splice(0)) resolve(reply);
}

function ask() {
  const asked = currentCase();
  fill(trouble);
  stage.setAttribute("aria-busy", true);
  newest(
    fetchReply(asked),
    (reply) => present(asked, reply, ""),
    (error) => present(asked, null, error.message),
  );
}

const drawn = () => new Promise((resolve) => waiting.push(resolve));

/** Resolves with the reply once it is drawn, or with null if the server refuses the case. */
export function open({ photo, question, model = modelFor(photo), experiment }) {
  const done = drawn();
  update({ photo, question, model, experiment: { ...NO_EXPERIMENT, ...experiment } });
  return done;
}

/** A link that leads nowhere opens the usual example, and says why. */
async function openLink(query) {
  try {
    if (!(await open(await linked(query)))) throw new Error(state.refusal);
  } catch (error) {
    await open(site.opening);
    complain({ message: `The link could not be opened. ${error.message}` });
  }
}

export async function mount(root) {
  const text = await prose("ask");
  fill(
    stage,
    h("div", { class: "asking" }, questionBox(), suggestions(), answerCard()),
    notes(),
    maps.element,
    h("div", { class: "tools" }, experimentTools(), maps.key),
  );
  fill(
    root,
    h("p", { id: "ask-notice", class: "notice", role: "status" }, site.opening.notice),
    gallery(root, open, complain),
    trouble,
    stage,
    h("div", { class: "tools" }, modelPicker(), saving(complain)),
    folds(text),
  );

  const query = new URLSearchParams(location.search);
  const opened = CASE.some((key) => query.has(key)) ? openLink(query) : open(site.opening);
  follow("ask", CASE, ask);
  // Not awaited by `showTab` before another tab is shown: that tab may be the link's own.
  opened.then(() => query.has("tab") && showTab(query.get("tab")).catch(complain));
}
