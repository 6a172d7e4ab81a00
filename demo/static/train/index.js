// "Train": choose a model, watch it learn, then use it or take it away.

import { openInAsk } from "../ask/open.js";
import { download, get, prose } from "../shell/server.js";
import { site, state, subscribe } from "../shell/state.js";
import { showTab } from "../shell/tabs.js";
import { isLive, ownRun, recallRuns, startRun, stopRun } from "../shell/training.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";
import { inWords } from "./status.js";
import { Watch } from "./watch.js";

const DOUBLE_CLICK_MS = 700; // Start and Stop are one button, and a second click would undo the first
const SWITCHES = [
  ["layers", t`Layers`, [[1, "1"], [2, "2"], [3, "3"]]],
  ["question", t`Question model`, [["cnn", "CNN"], ["lstm", "LSTM"]]],
  ["guided", t`Guidance`, site.trainings.map(({ guided, label }) => [guided, t(label)])],
];

export async function mount(root) {
  const [watched, text, gone] = await Promise.all([get("train/watched"), prose("train"), recallRuns()]);
  const problem = h("p", { class: "problem", role: "alert" }, gone && t("The server no longer holds that run: train again."));
  const complain = (error) => fill(problem, error.message);
  const watch = new Watch(watched, complain);
  const choices = { layers: 2, question: "cnn", guided: true, ...state.run?.choices };
  let pressed = null; // a timer, for as long as another click would be part of the same one

  const button = (label, action) => h("button", { class: "button", onclick: () => action().catch(complain) }, label);
  const go = h("button", { class: "button primary go", onclick: press });
  const status = h("p", { class: "status" });
  const announced = h("p", { class: "announced", role: "status" });
  const bar = h("progress", { max: 1, "aria-label": t`Training` });
  const uses = h(
    "div",
    { class: "row-of uses" },
    button(t`Use it in Ask`, () => openInAsk({ photo: watched.photo, question: watched.question, model: ownRun().model.name })),
    button(t`Compare it`, () => showTab("why")),
    button(t`Download`, () => download("train/download", { key: ownRun().key }, ownRun().file)),
  );
  const choose = (name) => (value) => {
    choices[name] = value;
    draw();
  };
  const switches = h(
    "fieldset",
    {},
    SWITCHES.map(([name, label, options]) =>
      h("div", { class: "row-of" }, h("span", { class: "soft" }, label), switcher(label, options, choices[name], choose(name))),
    ),
  );

  function draw() {
    const ran = state.run && SWITCHES.every(([name]) => state.run.choices[name] === choices[name]);
    const run = ran ? state.run : { state: "new", choices, frames: [] };
    const [live, own] = [isLive(run), ownRun()];
    const sentence = inWords(run, watched.cap, own);
    // A screen reader hears each new stage, not every second of it.
    const stage = `${run.state} ${run.ahead} ${run.stopping}`;
    if (announced.dataset.stage !== stage) fill(announced, sentence).dataset.stage = stage;
    fill(status, sentence);
    fill(go, live ? t`Stop` : t`Start`);
    go.ariaDisabled = Boolean(pressed || run.state === "starting" || (live && run.stopping));
    switches.disabled = live;
    bar.hidden = !live;
    bar.value = run.frames.at(-1)?.fraction ?? 0;
    uses.hidden = live || !own;
    watch.show(run, ran ? state.runBefore : own, !live);
  }

  function press() {
    if (go.ariaDisabled === "true") return;
    pressed = setTimeout(() => {
      pressed = null;
      draw();
    }, DOUBLE_CLICK_MS);
    fill(problem);
    if (isLive(state.run)) stopRun();
    else startRun(choices);
  }

  const notes = Object.entries(text).map(([title, html]) =>
    h("div", {}, h("h3", {}, t(title)), Object.assign(h("div", { class: "lesson" }), { innerHTML: html })),
  );
  fill(
    root,
    h("div", { class: "card controls" }, switches, go, h("div", { class: "standing" }, status, bar, uses), announced),
    problem,
    watch.element,
    h("div", { class: "notes" }, notes),
  );
  subscribe(["run"], draw);
  draw();
}
