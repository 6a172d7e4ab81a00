// Ask: whatever changes the case (photo, question, model, boxes) goes through the shared state.
// This file asks the server about each new case and hands the reply to the views.

import { followDownloads } from "../shell/downloads.js";
import { bringIntoView } from "../shell/host.js";
import { reading } from "../shell/network.js";
import { loadPhoto } from "../shell/panel.js";
import { get, latest, post, prose } from "../shell/server.js";
import { CASE, currentCase, follow, state, update } from "../shell/state.js";
import { recallRuns } from "../shell/training.js";
import { fill, h } from "../viewer/dom.js";
import { followAddress } from "./address.js";
import { answerCard, notes } from "./answer.js";
import { comparison } from "./compare.js";
import { folds } from "./folds.js";
import { gallery } from "./gallery.js";
import { chosenNote, introduction } from "./introduction.js";
import { mainMaps } from "./maps.js";
import { notice } from "./notice.js";
import { announceDrawn } from "./open.js";
import { phrases } from "./phrases.js";
import { questionBox, suggestions } from "./question.js";
import { toolbar } from "./toolbar.js";

const PHONE = matchMedia("(width <= 700px)");
const SLOW_MS = 1200;

const newest = latest();
const maps = mainMaps();
const stage = h("div", { class: "stage", "aria-busy": true });
const trouble = h("p", { id: "ask-trouble", class: "problem", role: "alert" });
let slow; // a timer

/** For a failure that leaves the present result as it is, such as a broken upload. */
const complain = (error) => bringIntoView(fill(trouble, error.message));

/** On a phone, the control that was just used may lie a screen away from its result. */
function showResult() {
  const isTyping = document.activeElement.matches("textarea");
  if (!PHONE.matches || isTyping || state.tab !== "ask" || state.touring) return;
  const parts = [[...maps.element.querySelectorAll(".frame")].at(-1), document.getElementById("ask-question")];
  parts.filter(Boolean).forEach(bringIntoView);
}

/** With the photo, so that the answer is never drawn before it. */
function fetchReply(asked) {
  const photo = loadPhoto(asked.photo).catch(() => {});
  return reading(post("answer", asked), (reply) => photo.then(() => ({ ...reply, case: asked })));
}

/** While its answer waits for a queue or a download, the last photo's would mislead. */
function showPhotoAlone(asked) {
  maps.show(asked, null);
  update({ answer: null, refusal: "" });
}

function ask() {
  const [asked, before] = [currentCase(), { ...state }];
  async function present(reply, refusal) {
    clearTimeout(slow);
    await maps.show(asked, reply);
    if (CASE.some((key) => before[key] !== state[key])) return;
    update({ answer: reply, refusal });
    stage.setAttribute("aria-busy", false);
    if (before.answer || before.refusal) showResult();
    announceDrawn(reply);
  }
  fill(trouble);
  stage.setAttribute("aria-busy", true);
  clearTimeout(slow);
  if (asked.photo !== state.answer?.case.photo) slow = setTimeout(showPhotoAlone, SLOW_MS, asked);
  newest(fetchReply(asked), (reply) => present(reply, ""), (error) => present(null, error.message));
}

export async function mount(root) {
  followDownloads();
  const restored = recallRuns().then(() => followAddress(complain)); // the address may name that model
  const [text, chosen] = await Promise.all([prose("ask"), get("ask/chosen"), restored]);
  const [pair, closerLooks] = [comparison(), folds(text)];
  fill(
    stage,
    h("div", { class: "asking" }, questionBox(ask), suggestions(), phrases(), answerCard()),
    notes(),
    maps.element,
    toolbar({ forcing: chosen.forcing, pair, folds: closerLooks }),
    h("div", { class: "small-print" }, chosenNote(chosen.accuracy), maps.key),
  );
  fill(
    root,
    introduction(text),
    notice(complain),
    gallery(root, complain),
    trouble,
    stage,
    pair,
    closerLooks,
  );
  follow("ask", CASE, ask);
}
