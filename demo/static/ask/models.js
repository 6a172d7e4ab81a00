// Choosing a model by its traits. Each switch offers what exists given the switches before it.

import { modelNamed, state, subscribe, update } from "../shell/state.js";
import { h, refill } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";

// A trait's name is also its key in a model's `labels`.
const TRAITS = [
  {
    name: "family",
    title: t`Model`,
    value: (model) => (model.family === "file" ? model.name : model.family),
    order: (model) => -["daquar", "scenes", "photos"].indexOf(model.family),
    optional: true,
  },
  {
    name: "backbone",
    title: t`Backbone`,
    value: (model) => model.backbone,
    order: (model) => model.name.length,
    optional: true,
  },
  {
    name: "guided",
    title: t`Training`,
    value: (model) => String(model.guided),
    order: (model) => -model.guided,
  },
  {
    name: "layers",
    title: t`Layers`,
    value: (model) => `${model.layers}${model.parallel ? "-parallel" : ""}`,
    order: (model) => model.layers + 100 * model.parallel,
  },
  {
    name: "encoder",
    title: t`Question encoder`,
    value: (model) => model.encoder,
    order: (model) => model.encoder.length,
    optional: true,
  },
  {
    name: "attention",
    title: t`Attention`,
    value: (model) => model.labels.attention,
    order: (model) => model.name.length,
    optional: true,
  },
];

const inWorld = (world) => state.models.filter((model) => model.world === world);

/** Of `models`, the one that shares most with `like`; among equals, the plainest name. */
function nearest(models, like) {
  const distance = (model) =>
    TRAITS.reduce((sum, { value }) => 2 * sum + (value(model) !== value(like)), 0) + model.name.length / 1000;
  return models.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** The model that is most worth comparing with this one: its twin, if it has one. */
export function rivalOf(name) {
  const model = modelNamed(name);
  const others = inWorld(model.world).filter((other) => other !== model);
  return (nearest(others, { ...model, guided: !model.guided }) ?? model).name;
}

/** The present model if it belongs to `world`, or else that world's usual one. */
export function modelIn(world) {
  const present = modelNamed(state.model);
  if (present?.world === world) return present.name;
  return (modelNamed(world) ?? inWorld(world)[0] ?? present).name;
}

/** A visitor's own model, or the one given with --model, stays on for any photo of their own. */
export function modelFor(photo) {
  const kind = photo.split(":")[0];
  const own = ["file", "yours"].includes(modelNamed(state.model)?.family);
  if (kind === "data" || (kind === "upload" && own)) return state.model;
  return modelIn(kind === "scene" || kind === "objects" ? "scenes" : "photos");
}

/** As Python and the docs call it. */
export const modelName = (name) => h("span", { class: "soft model-name" }, t`Model ${h("code", {}, modelNamed(name).label)}`);

const label = ({ labels }, trait) => (["family", "backbone"].includes(trait) ? h("code", {}, labels[trait]) : t(labels[trait]));

export function modelSwitches(name, choose) {
  const model = modelNamed(name);
  let offered = inWorld(model.world);
  return TRAITS.map(({ name: trait, title, value, order, optional }) => {
    const among = offered.toSorted((a, b) => order(a) - order(b));
    const options = [...new Map(among.map((other) => [value(other), label(other, trait)]))];
    const having = (wanted) => among.filter((other) => value(other) === wanted);
    offered = having(value(model));
    if (optional && options.length < 2) return null;
    const element = switcher(title, options, value(model), (wanted) => choose(nearest(having(wanted), model).name));
    element.dataset.trait = trait;
    return element;
  });
}

function picker(id, contents) {
  const element = h("div", { id, class: "row-of" });
  const draw = () => refill(element, contents(modelSwitches(state.model, (model) => update({ model })).filter(Boolean)));
  subscribe(["model", "models"], draw);
  draw();
  return element;
}

const isTraining = ({ dataset }) => dataset.trait === "guided";

/** Taught or answers only: the one switch that is always in sight. */
export const trainingPicker = () => picker("ask-training", (switches) => [switches.filter(isTraining), modelName(state.model)]);

export const modelPicker = () => picker("ask-traits", (switches) => switches.filter((each) => !isTraining(each)));
