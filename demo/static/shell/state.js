// What the visitor is looking at now. Every tab reads it, and any may change it.

import { experimentOf, NO_BOXES } from "./boxes.js";
import { site } from "./site.js";

export { site };

export const state = {
  photo: site.opening.photo, // a reference: see photos/album.py
  question: site.opening.question,
  model: site.opening.model,
  boxes: NO_BOXES, // the experiment: see boxes.js
  tool: "force", // what a drag on a layer does
  beside: null, // while a second result is shown, its own { question, model }, where they differ
  answer: null, // the reply that Ask is showing
  refusal: "", // or the sentence that it shows in its place
  models: site.models,
  downloads: site.downloads, // the backbones that are yet to arrive: see downloads.js
  run: null, // the visitor's training run: see training.js
  runBefore: null, // the last one before it that gave a model
  style: "outline",
  tab: "ask",
  marks: {}, // further marks on Ask's panels, by panel: 0 is the photo
  touring: false, // whether the tour is open
  hiddenFrom: 0, // the first layer that the tour keeps back, if any
};

export const CASE = ["photo", "question", "model", "boxes"];
export const modelNamed = (name) => state.models.find((model) => model.name === name);

/** What the server is asked: see case.py. */
export function currentCase(model = state.model) {
  return { photo: state.photo, question: state.question, model, experiment: experimentOf(state.boxes, modelNamed(model)) };
}

const listeners = new Set();

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  announce(changed);
}

/** Tells the listeners of these keys, whether or not their values have changed. */
export function announce(changed) {
  for (const { keys, listener } of [...listeners]) {
    if (keys.some((key) => changed.includes(key))) listener(state);
  }
}

export function subscribe(keys, listener) {
  const entry = { keys, listener };
  listeners.add(entry);
  return () => listeners.delete(entry);
}

/** Runs `listener` now and after each change, but waits while `tab` is out of sight. */
export function follow(tab, keys, listener) {
  let stale = true;
  const run = () => {
    if (!stale || state.tab !== tab) return;
    stale = false;
    listener(state);
  };
  subscribe(keys, () => {
    stale = true;
    run();
  });
  subscribe(["tab"], run);
  run();
}

/** Offers the visitor's own model in every tab, in place of their last one. */
export function addModel(model) {
  const replaced = modelNamed(state.model).family === "yours";
  update({
    models: [...site.models, model],
    ...(replaced && { model: model.name }),
  });
}
