// Experiments: what a dragged box does, taking it back, and one example to try.

import { NO_BOXES, setAside } from "../shell/boxes.js";
import { modelNamed, state, subscribe, update } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";
import { open } from "./open.js";

const TOOLS = [
  ["force", t`Force it to look`],
  ["block", t`Block it`],
  ["cover", t`Cover pixels`],
];
const HINTS = {
  force: t`Drag on a layer to force it to look there`,
  block: t`Drag on a layer to block it`,
  cover: t`Drag on a layer to cover pixels`,
};
const FINGER = matchMedia("(pointer: coarse)");

/** The first picture is no layer's, so a drag on it always covers. */
export const toolFor = (layer) => (layer ? state.tool : "cover");

export const addBox = (layer, box, tool = toolFor(layer)) => update({ boxes: [...state.boxes, [tool, layer, box]] });

export const undo = () => state.boxes.length > 0 && update({ boxes: state.boxes.slice(0, -1) });

/** A sentence on the boxes that this model cannot use, if there are any. */
export function asideNote(name) {
  const layers = [...new Set(setAside(state.boxes, modelNamed(name)).map(([, layer]) => layer))].sort();
  const listed = layers.join(t` or `);
  return layers.length > 0 && h("span", { class: "aside" }, t`This model has no layer ${listed}, so it runs without what you drew there.`);
}

export function toolSwitch() {
  const tools = switcher(t`What a drag does`, TOOLS, state.tool, (tool) => update({ tool }));
  return h("div", { class: "row-of" }, h("span", { class: "soft" }, t`Drag on a layer to`), Object.assign(tools, { id: "ask-tool" }));
}

/** A hint, or Undo once there is a box. `example` is FORCING, of opening.py. */
export function experimentBar({ photo, question, box, onto }) {
  const button = (id, text, onclick) => h("button", { id, type: "button", class: "button", onclick }, text);
  const ready = () => state.photo === photo && state.question === question && state.model === "photos";
  // The second click of a double-click would skip the picture from before the forcing.
  const trial = button("ask-try", "", ({ detail }) => detail < 2 && (ready() ? addBox(1, box, "force") : open({ photo, question, model: "photos" })));
  const [back, clear] = [button("ask-undo", t`Undo`, undo), button("ask-clear", t`Undo all`, () => update({ boxes: NO_BOXES }))];
  const hint = h("span", { class: "soft" });

  function draw() {
    const { boxes, tool, model } = state;
    const hadFocus = [trial, back, clear].includes(document.activeElement);
    trial.hidden = boxes.length > 0 || modelNamed(model).family !== "photos";
    fill(trial, ready() ? t`Force layer 1 onto ${t(onto)}` : t`Try an experiment`).classList.toggle("primary", ready());
    [back.hidden, clear.hidden] = [boxes.length < 1, boxes.length < 2];
    fill(hint, FINGER.matches ? t`Tap a layer to experiment` : HINTS[tool]);
    if (hadFocus) (back.hidden ? trial : back).focus({ preventScroll: true });
  }
  subscribe(["boxes", "tool", "model", "photo", "question"], draw);
  draw();
  return h("div", { id: "ask-trying", class: "row-of" }, hint, trial, back, clear);
}
