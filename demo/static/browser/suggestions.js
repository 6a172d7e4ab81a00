// The questions that Ask suggests, as demo/suggestions.py and san_core/inspection/things.py choose them.

import { Outliner } from "../viewer/outline.js";
import { photoAt } from "./album.js";
import { knownOf, verdictOn } from "./answers.js";
import { contents } from "./files.js";
import { memory } from "./memory.js";
import { modelNamed } from "./model.js";
import { argmax, range, slicesOf, total } from "./numbers.js";
import { questionsOn } from "./scene-questions.js";

const recent = memory(24);

/** What the model finds in the photo, the heaviest first. */
async function thingsIn(model, photo) {
  const { names: all, common, unaskable, minor, present, leastSubject } = model.tables.suggestions;
  const whole = await model.ask(photo, "What is this?", {}, range(0, model.grid ** 2));
  const likely = (name, { probabilities } = whole) => probabilities[model.answerIds.get(name)];
  const subject = all[argmax(all.map((name) => likely(name)))];
  const names = all.filter((name) => common.includes(name) || (name === subject && likely(name) >= leastSubject));
  const votes = slicesOf(whole.trace.names.data, model.answers.length).map((logits) => argmax(names.map((name) => logits[model.answerIds.get(name)])));
  const found = names.map((name, at) => {
    const regions = votes.map((vote) => Number(vote === at));
    return { name, regions, weight: likely(name) + total(regions) / regions.length };
  });
  found.sort((a, b) => b.weight - a.weight);
  const likeliest = found.filter(({ name, weight }) => weight >= minor * found[0].weight && !unaskable.includes(name));
  const there = await Promise.all(likeliest.map(async ({ name }) => name === subject || likely("yes", await model.ask(photo, `Is there a ${name}?`)) >= present));
  return likeliest.filter((_, at) => there[at]);
}

const familyOf = (model, name) => model.tables.suggestions.families[model.answerIds.get(name)];

/** How well it shows the two steps. */
function clearness({ model, attention, answer, top }, thing, way, outliner) {
  const [first, last] = [attention[0], attention.at(-1)].map((map) => outliner.of(map));
  const steps = first && last && outliner.moved(first, last) && ["", outliner.direction(first, last)].includes(way);
  const onIt = total(attention[0].flat().map((weight, at) => thing.regions[at] * (weight - 1 / thing.regions.length)));
  const another = ![familyOf(model, thing.name), ...model.tables.suggestions.notNouns].includes(familyOf(model, answer));
  return 2 * (first?.held ?? 0) + 2 * onIt + 0.4 * Boolean(steps) + another * (1 + top[0][1]) + 4 * Math.min(thing.weight, 0.6);
}

async function aboutItsThings(model, photo) {
  const { frames, most, clear } = model.tables.suggestions;
  const [things, outliner] = [(await thingsIn(model, photo)).slice(0, most.things), new Outliner(contents.replies.start.scale.outline)];
  async function attempt(thing, [frame, way]) {
    const result = await model.ask(photo, frame.replace("{0}", thing.name));
    return { ...result, score: clearness(result, thing, way, outliner) };
  }
  const tried = await Promise.all(things.flatMap((thing) => frames[familyOf(model, thing.name)].map((frame) => attempt(thing, frame))));
  const byAnswer = new Map();
  for (const { score, unsure, answer, question } of tried.sort((a, b) => b.score - a.score)) {
    if (!byAnswer.size || (score >= clear && !unsure && !byAnswer.has(answer))) byAnswer.set(answer, question);
  }
  return [...[...byAnswer.values()].slice(0, most.twoSteps), ...things.slice(0, 1).map(({ name }) => `What colour is the ${name}?`)];
}

async function questionsFor(ref, model) {
  const { suggested, scene } = photoAt(ref);
  if (suggested) return suggested;
  // Twins get the same questions about an upload, so that they can be compared on them.
  const chooser = model.family === "photos" ? await modelNamed("photos") : model;
  const about = () => recent(`${chooser.name} ${ref}`, () => aboutItsThings(chooser, ref));
  const found = scene ? [1, 2, 3].flatMap((hops) => questionsOn(scene, hops).slice(0, 1)) : chooser.tables.suggestions ? await about() : [];
  return scene && found.length ? found : [...found, ...contents.rules.forAnyPhoto];
}

export async function suggestions({ photo, model: name }) {
  const model = await modelNamed(name);
  async function marked(question) {
    const { truth, plain } = knownOf(photoAt(photo), question);
    const right = truth && (await model.ask(photo, question).then((result) => verdictOn(result).right, () => null));
    return { question, plain, right, absent: truth?.absent ?? false };
  }
  return Promise.all((await questionsFor(photo, model)).map(marked));
}
