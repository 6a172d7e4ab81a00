// The routes of demo/tabs/why.py.

import { photoAt } from "./album.js";
import { answer, knownOf } from "./answers.js";
import { contents } from "./files.js";
import { message, refusal } from "./messages.js";
import { entries } from "./model.js";
import { range } from "./numbers.js";
import { questionsOn, solve } from "./scene-questions.js";
import { boxOf, nameOf, randomScene, shuffled } from "./scenes.js";

/** Drawn at random, with no regard to which models get it right. */
function pick({ hops, photo, question }) {
  const scene = photo ? photoAt(photo).scene : randomScene();
  const texts = shuffled(questionsOn(scene, hops));
  if (texts.length) return { scene, question: texts.find((text) => text !== question) ?? question };
  if (photo) throw refusal("This scene has no {0}-step question: add an object or press New scene.", hops);
  return pick({ hops, photo, question });
}

async function compare({ photo, question }) {
  const { compared, scenes } = contents.rules;
  const { unmarked } = knownOf(photoAt(photo), question);
  const { answer: right = null, type, objects = [] } = unmarked ? {} : solve(photoAt(photo).scene, question);
  const steps = objects.map((object) => ({ name: nameOf(object), box: boxOf(object) }));
  const marksAt = (step) => (steps.length ? [{ box: steps[step].box, label: String(step + 1) }] : []);
  async function attempt({ name, labels, layers }) {
    // The last layer has the answer's box, as `boxes_by_layer` has it.
    const marks = range(1, layers + 1).map((layer) => marksAt(Math.min(layer < layers ? layer : Infinity, steps.length) - 1));
    return { ...(await answer({ photo, question, model: name })), model: name, title: labels.stack, marks };
  }
  const note = type && !scenes.types.includes(type) ? message("No model here was trained on this kind of question.") : unmarked;
  const models = compared.flatMap((name) => entries().filter((entry) => entry.name === name));
  return { answer: right, steps, note, attempts: await Promise.all(models.map(attempt)) };
}

export const WHY = { "why/pick": pick, "why/compare": compare };
