// The tour: each card sets up Ask, asks for a prediction, and reveals.

import { openInAsk } from "../ask/open.js";
import { directionOf } from "../shell/clicker.js";
import { bringIntoView } from "../shell/host.js";
import { get, inLanguage, latest } from "../shell/server.js";
import { CASE, state, subscribe, update } from "../shell/state.js";
import { twoQueries } from "../shell/two-queries.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { verdict } from "../viewer/widgets.js";
import { choiceAt, choiceMarks, LETTERS } from "./letters.js";

function pointAt(control) {
  document.querySelector("#san .pointed")?.classList.remove("pointed");
  control?.classList.add("pointed");
}

export function mount(root) {
  const page = document.getElementById("san");
  const button = (label, kind, onclick) => h("button", { type: "button", class: `button ${kind}`, onclick }, label);
  const start = button(t`Take the tour`, "start", open);
  const [back, next] = [button(t`← Back`, "back", () => move(-1)), button("", "primary next", ({ detail }) => detail < 2 && move(1))];
  const [count, asking] = [h("span", { class: "soft count" }), h("div", { class: "asking" })];
  const telling = h("div", { class: "telling" });
  const dock = h(
    "section",
    { class: "dock", "aria-label": t`Tour`, tabindex: -1, hidden: true },
    h("div", { class: "heading" }, count, button(t`Close`, "close", close)),
    h("div", { class: "card-text", "aria-live": "polite" }, asking, telling),
    h("nav", {}, back, next),
  );
  fill(root, start, dock);
  const makeRoom = () => page.style.setProperty("--tour-height", `${dock.offsetHeight}px`);
  new ResizeObserver(makeRoom).observe(dock);

  // Each card is two slides: its question, then its reveal.
  let [cards, slide, settling] = [[], 0, false];
  const newest = latest();
  const complain = (error) => fill(telling, h("p", { class: "problem", role: "alert" }, error.message));

  async function open() {
    dock.hidden = false;
    update({ touring: true });
    dock.focus({ preventScroll: true });
    try {
      cards = await get("tour/cards");
      if (!dock.hidden) show(0);
    } catch (error) {
      complain(error);
    }
  }

  function close() {
    dock.hidden = true;
    update({ touring: false });
    newest(Promise.resolve(), () => (settling = false));
    release();
    start.focus({ preventScroll: true });
  }

  function hideFrom(layer) {
    if (layer) page.dataset.hiddenFrom = layer;
    else delete page.dataset.hiddenFrom;
    update({ hiddenFrom: layer });
  }

  /** Stops hiding, marking and pointing at anything. */
  function release() {
    hideFrom(0);
    pointAt(null);
    update({ marks: {} });
  }

  function move(by) {
    if (slide + by >= 2 * cards.length) close();
    else if (slide + by >= 0) show(slide + by);
  }

  const marksOf = ({ choices }) => ({ 0: choiceMarks(choices, page.querySelector('#ask-panels [data-panel="0"] .frame').getBoundingClientRect()) });
  const isAsking = () => state.marks[0] && !settling && state.tab === "ask";

  function drawChoices(card, guess, outcome) {
    const choice = ({ value, label }, at) =>
      h(
        "button",
        { type: "button", class: "button", "data-value": value, "data-true": value === outcome, "aria-pressed": value === guess, onclick: () => show(slide | 1, value) },
        h("b", {}, LETTERS[at]),
        t(label),
        outcome && [guess, outcome].includes(value) && verdict(value === outcome),
      );
    if (asking.contains(document.activeElement)) dock.focus({ preventScroll: true });
    fill(asking, h("h2", {}, t(card.predict)), h("div", { class: "choices", role: "group", "aria-label": t`Your prediction` }, card.choices.map(choice)));
  }

  function show(wanted, guess) {
    slide = wanted;
    const [number, revealed] = [(slide >> 1) + 1, slide % 2 === 1];
    const card = cards[number - 1];
    fill(count, h("b", {}, t(card.title)), " ", t`${number} of ${cards.length}`);
    fill(next, !revealed ? t`Reveal →` : number < cards.length ? t`Next →` : t`Finish`);
    back.ariaDisabled = slide === 0;
    drawChoices(card, guess);
    fill(telling, !revealed && h("p", { class: "soft" }, t`Predict first. The arrow keys, or a clicker, move on.`));
    // The last card's maps are hidden too, until this card's have been drawn.
    if (!revealed) hideFrom(1);
    dock.ariaBusy = settling = true;

    const done = ([told, reply, maps]) => {
      if (!reply) return failed({ message: state.refusal });
      dock.ariaBusy = settling = false;
      if (revealed) {
        hideFrom(card.stillHiddenFrom);
        drawChoices(card, guess, told.outcome);
        telling.innerHTML = told.explanation;
        if (maps) telling.prepend(maps);
      } else hideFrom(card.hiddenFrom);
      update({ marks: revealed ? {} : marksOf(card) });
      pointAt(page.querySelector(card.points));
      makeRoom(); // on a phone, the panel in question may lie under the card
      bringIntoView(page.querySelector(`#ask-panels [data-panel="${revealed ? card.hiddenFrom : 0}"] .frame`));
      if (!card.points.includes(".frame")) bringIntoView(page.querySelector(card.points));
    };
    const failed = (error) => {
      dock.ariaBusy = settling = false;
      release();
      complain(error);
    };
    newest(Promise.all([revealed && get("tour/reveal", inLanguage({ number })), openInAsk(card.case), revealed && card.twoQueries && twoQueries(card.case)]), done, failed);
  }

  // A visitor who asks something else in the middle of a card should see the result.
  subscribe(CASE, () => dock.hidden || settling || release());

  addEventListener("popstate", () => dock.hidden || close()); // Back leaves the card's case

  addEventListener("resize", () => isAsking() && update({ marks: marksOf(cards[slide >> 1]) }));

  page.addEventListener("pick", ({ detail: point }) => {
    const guess = isAsking() && choiceAt(state.marks[0], point);
    if (guess) show(slide | 1, guess);
  });

  // On the window, so that a tab with steps of its own hears a key first.
  addEventListener("keydown", (event) => {
    if (dock.hidden) return;
    if (event.key === "Escape" && !event.defaultPrevented) return close();
    const by = directionOf(event);
    if (!by || !cards.length) return;
    event.preventDefault();
    move(by);
  });
}
