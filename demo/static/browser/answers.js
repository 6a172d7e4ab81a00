// A case in, and the reply that the page draws out: see demo/site.py and demo/answer_json.py.

import { photoAt } from "./album.js";
import { contents } from "./files.js";
import { modelNamed } from "./model.js";
import { parse, plainly, solve } from "./scene-questions.js";
import { boxOf } from "./scenes.js";
import { inWords } from "./steering.js";
import { tokenize } from "./words.js";

export async function ask({ photo, question, model, experiment }) {
  photoAt(photo);
  return (await modelNamed(model)).ask(photo, question, experiment);
}

/** The `truth`, if it is known; on a scene, also the question in `plain` words, or why it is `unmarked`. */
export function knownOf({ questions, scene }, question) {
  const words = tokenize(question).join(" ");
  const known = { truth: questions.find((truth) => truth.words === words) ?? null, plain: question, unmarked: "" };
  if (!scene) return known;
  try {
    known.plain = plainly(parse(question));
    const { answer, type, objects } = solve(scene, question);
    known.truth ??= { question, answer, accepted: answer, type, absent: false, notes: [], steps: objects.map((object) => [boxOf(object)]) };
  } catch (error) {
    if (!known.truth) known.unmarked = error.message;
  }
  return known;
}

/** Null where no answer is known, or the question takes an absent thing for granted. */
export function isRight({ answer, model: { tables } }, truth) {
  if (truth?.absent && answer === contents.rules.notThere) return true;
  if (truth?.answer == null) return null;
  return (Object.hasOwn(tables.comparable, answer) ? tables.comparable[answer] : answer) === truth.accepted;
}

export function verdictOn(result) {
  const known = knownOf(photoAt(result.photo), result.question);
  const note = known.truth?.notes.findLast(({ answers }) => answers.includes(result.answer));
  const truth = known.truth && { ...known.truth, ...note };
  return { ...known, truth, right: isRight(result, truth), note: note?.text ?? "" };
}

export async function view(result) {
  const { model, photo, question, answer, top, unsure, choices, attention, experiment, words } = result;
  const [{ label, guided, training, titles, parallel }, { alt, credit }] = [model, photoAt(photo)];
  const reply = {
    ...{ question, answer, top, unsure, choices, attention, experiment, words, guided, training, titles, parallel, alt, credit },
    ...{ model: label, unknown_words: result.unknown, mostly_unknown: result.mostlyUnknown, steered: inWords(experiment) },
    ...verdictOn(result),
  };
  if (!Object.keys(experiment.force).length) return reply;
  // A forced look asks about another thing, so the known answer no longer holds.
  return { ...reply, right: null, note: "", unforced: (await model.ask(photo, question, { ...experiment, force: {} })).answer };
}

export const answer = (asked) => ask(asked).then(view);
