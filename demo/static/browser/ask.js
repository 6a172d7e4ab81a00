// The routes of demo/tabs/ask.py.

import { photoAt } from "./album.js";
import { ask } from "./answers.js";
import { modelNamed } from "./model.js";
import { picture } from "./picture.js";
import { nameOf } from "./scenes.js";
import { suggestions } from "./suggestions.js";

async function phrases({ photo, model }) {
  const [{ scene }, { tables }] = [photoAt(photo), await modelNamed(model)];
  const here = scene ? [...new Set(scene.objects.flatMap((object) => [nameOf(object), object.shape]))] : (tables.here[photo] ?? []);
  return { ...tables.phrases[scene ? "scene" : "photo"], here };
}

async function words(asked) {
  const { model, photo, words: all, experiment, choices, answer } = await ask(asked);
  async function without(word, at) {
    const { logits } = await model.run(photo, all.filter((_, other) => other !== at), experiment);
    return [word, model.probabilities(logits.at(-1), choices)[model.answerIds.get(answer)]];
  }
  return Promise.all(all.map(without));
}

export const ASK = {
  "ask/check": ({ photo }) => void photoAt(photo),
  "ask/suggestions": suggestions,
  "ask/phrases": phrases,
  "ask/probe": (asked) => ask(asked).then((result) => result.model.probe(result)),
  "ask/words": words,
  // A grey cover changes nothing on a grey photo.
  "ask/blank": async ({ model, question, experiment }) => (await (await modelNamed(model)).ask("blank", question, { ...experiment, cover: [] })).top,
  "ask/figure": picture,
};
