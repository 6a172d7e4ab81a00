// From the paper's attention to a Transformer's, one change at a time. Each step is a real model.

import { openInAsk } from "../ask/open.js";
import { figure } from "../shell/figures.js";
import { loadPhoto, Panel, scale } from "../shell/panel.js";
import { get, latest } from "../shell/server.js";
import { modelNamed, site, state } from "../shell/state.js";
import { said } from "../viewer/answer.js";
import { fill, h, refill } from "../viewer/dom.js";
import { english, meaningOf, t } from "../viewer/language.js";
import { colourBar } from "../viewer/legend.js";
import { Maps, panelsOf } from "../viewer/maps.js";
import { switcher } from "../viewer/widgets.js";
import { lesson } from "./text.js";

const SECTIONS = ["additive", "dot product", "cross-attention"];
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

async function attemptCard(attempt, at) {
  const maps = new Maps({ scale, load: loadPhoto, withPhoto: false });
  await maps.show(panelsOf(attempt, attempt.case.photo, scale));
  const share = attempt.score && h("b", {}, figure(attempt.score.percent), "%");
  const score = share && h("p", { class: "score" }, t`Right on ${share} of two-step test questions.`);
  const open = h("button", { type: "button", class: "link", onclick: () => openInAsk(attempt.case) }, t`Open in Ask`);
  const result = h("div", { class: "stack" }, maps.element, h("div", { class: "row-of" }, said(attempt), open), score);
  return h("article", { class: "card" }, lesson([SECTIONS[at]]), result, lesson([`${SECTIONS[at]} result`]));
}

/** The three models on the class's scene. */
export async function threeAttentions() {
  const [choice, cards, newest] = [h("div"), h("div", { class: "attentions" }), latest()];
  async function draw(query) {
    const { questions, attempts } = await get("how/attentions", query);
    const drawn = await Promise.all(attempts.map(attemptCard));
    return () => {
      const options = questions.map((text) => [text, english(text, meaningOf(text))]);
      refill(choice, switcher(t`Question`, options, attempts[0].question, choose));
      fill(cards, drawn);
    };
  }
  const choose = (question) => newest(draw({ question }), (show) => show(), (error) => fill(cards, h("p", { class: "problem" }, error.message)));
  (await draw({}))();
  return [choice, cards];
}

/** The photo that is open in Ask, with the backbone's map from whichever region is pointed at. */
export async function selfAttention() {
  const photo = modelNamed(state.model).world === "photos" ? state.photo : site.first.photos.photo;
  const [maps, panel] = [await get("how/self_attention", { photo }), new Panel()];
  const grid = maps[0].length;
  let at = [];

  function lookFrom(...wanted) {
    const [row, column] = wanted.map((place) => Math.min(grid - 1, Math.max(0, Math.floor(place))));
    if (row === at[0] && column === at[1]) return null;
    const map = maps[row * grid + column];
    const box = [column, row, column + 1, row + 1].map((edge) => edge / grid);
    at = [row, column];
    return panel.show({ photo, map, picture: scale.overlay(map, scale.styles.heat), marks: [{ box, kind: "guess" }], alt: t`Row ${row + 1}, column ${column + 1}` });
  }

  for (const type of ["pointerdown", "pointermove"]) {
    panel.frame.addEventListener(type, (event) => lookFrom(grid * panel.pointOf(event).y, grid * panel.pointOf(event).x));
  }
  panel.frame.addEventListener("keydown", (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    event.stopPropagation(); // or the lesson would move on too
    lookFrom(...at.map((place, axis) => place + STEPS[event.key][axis]));
  });
  Object.assign(panel.frame, { tabIndex: 0, role: "application", ariaLabel: t`Point at a region, or use the arrow keys.` });
  await lookFrom(grid / 2, grid / 2);
  return [panel.element, h("div", { class: "legend" }, h("span", {}, t`Share of attention`), colourBar(scale.styles.heat, scale.ticks[grid]))];
}
