// The network as a row of steps to click, and beneath it the chosen step in full.

import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import * as pictures from "./pictures.js";
import { STEPS } from "./steps.js";
import { lesson } from "./text.js";

// Wires that pass over or under the row. diagram.css gives each its ends.
const WIRES = { keys: t`keys`, values: t`values`, again: t`keys and values`, skip: t`the query is carried on` };

export function diagram() {
  let [chosen, run] = [0, null];
  const thumbnails = STEPS.map(() => h("span", { class: "thumbnail", "aria-hidden": true }));
  const nodes = STEPS.map(({ name, title }, at) =>
    h(
      "button",
      { type: "button", role: "tab", id: `step-${name}`, "aria-controls": "how-stage", onclick: () => choose(at) },
      thumbnails[at],
      h("span", {}, h("small", {}, at + 1), title),
    ),
  );
  const wires = Object.entries(WIRES).map(([name, label]) =>
    h("span", { class: `wire ${name}`, "aria-hidden": true }, h("span", {}, label)),
  );
  const layer = h("span", { class: "layer-one", "data-title": t`Layer ${1}`, "aria-hidden": true });
  const row = h("div", { class: "diagram", role: "tablist", "aria-label": t`Steps of the network` }, layer, wires, nodes);
  const scroller = h("div", { class: "diagram-scroll" }, row);

  const [picture, title, words] = [h("div", { class: "picture" }), h("h2"), h("div")];
  const move = (by) => h("button", { type: "button", class: "button", onclick: () => choose(chosen + by) });
  const [back, next] = [fill(move(-1), t`← Back`), fill(move(1), t`Next →`)];
  next.classList.add("primary");
  const text = h("div", { class: "text" }, h("div", { class: "row-of" }, title, back, next), words);
  const stage = h("section", { class: "card stage", id: "how-stage", role: "tabpanel" }, picture, text);

  function choose(at) {
    chosen = (at + STEPS.length) % STEPS.length;
    const { name, sections = () => [name] } = STEPS[chosen];
    nodes.forEach((node, place) => Object.assign(node, { ariaSelected: place === chosen, tabIndex: place === chosen ? 0 : -1 }));
    scroller.scrollLeft = nodes[chosen].offsetLeft - (scroller.clientWidth - nodes[chosen].offsetWidth) / 2;
    stage.setAttribute("aria-labelledby", `step-${name}`);
    fill(title, STEPS[chosen].title);
    if (!run) return;
    stage.dataset.step = name;
    fill(picture, pictures[name](run));
    fill(words, lesson(sections(run), run.sizes));
  }

  const element = h("div", { class: "walk" }, scroller, stage);
  row.addEventListener("keydown", (event) => {
    const to = { Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choose(to);
    nodes[chosen].focus();
  });
  choose(0);

  return {
    element,
    show(newRun) {
      run = newRun;
      row.classList.toggle("parallel", run.parallel);
      row.classList.toggle("one-look", run.attention.length < 2);
      STEPS.forEach((step, at) => fill(thumbnails[at], step.thumbnail(run)));
      choose(chosen);
    },
  };
}
