// Asking an exported model. The network is in its graphs: this only feeds them, and ranks what they return.

import { choicesIn } from "./choices.js";
import { outputOf } from "./features.js";
import { contents, jsonOf } from "./files.js";
import { memory } from "./memory.js";
import { refusal } from "./messages.js";
import { matrixOf, rowsOf, slicesOf, softmax } from "./numbers.js";
import { runner } from "./runner.js";
import { checked, steeringOf } from "./steering.js";
import { Vocabulary } from "./words.js";

const [models, seen] = [memory(), memory(16)];

/** As `Entry.describe` in demo/catalogue.py. */
export const entries = () => contents.replies.start.models;

export function modelNamed(name) {
  const entry = entries().find((one) => one.name === name);
  if (!entry) return Promise.reject(refusal("There is no such model: choose one of {0}.", entries().map((one) => one.name).join(", ")));
  const files = contents.models[name];
  return models(name, async () => new Model(entry, files, ...(await Promise.all([files.vocabulary, files.tables].map(jsonOf)))));
}

class Model {
  /** See `model_json` in demo/export/models.py. */
  constructor(entry, files, vocabulary, tables) {
    Object.assign(this, entry, { files, tables, answers: tables.answers, vocabulary: new Vocabulary(vocabulary) });
    this.answerIds = new Map(this.answers.map((answer, id) => [answer, id]));
  }

  /** The regions' vectors `v`, and each layer's keys. */
  see(photo, cover) {
    const { backbone, see } = this.files;
    return seen(JSON.stringify([this.name, photo, cover]), async () => runner.run(see, { features: await outputOf(backbone, "features", photo, cover) }));
  }

  /** The outputs of `ask` in demo/export/graphs.py. The regions that are `named` go through the classifier alone. */
  async run(photo, words, experiment, named = [0]) {
    const steering = steeringOf(experiment, { ...this, firmness: this.tables.architecture.firmness });
    const [regions] = await Promise.all([this.see(photo, experiment.cover ?? []), runner.load(this.files.ask)]);
    const ids = { tokens: { type: "int32", data: this.vocabulary.encode(words) }, named: { type: "int32", data: Int32Array.from(named) } };
    const outputs = await runner.run(this.files.ask, { ...regions, ...steering, ...ids });
    const maps = outputs.attention ? matrixOf(outputs.attention) : [];
    return { ...outputs, v: regions.v, logits: slicesOf(outputs.logits.data, this.answers.length), attention: maps.map((map) => rowsOf(map, this.grid)) };
  }

  /** Over the answers that the question offers, if it offers any. */
  probabilities(logits, choices) {
    return softmax(choices.length ? logits.map((logit, id) => (choices.includes(this.answers[id]) ? logit : -Infinity)) : logits);
  }

  ranking(probabilities, choices) {
    const [best, count] = [[], Math.min(contents.rules.top, choices.length || Infinity)];
    for (let id = 0; id < probabilities.length; id++) {
      if (probabilities[id] <= probabilities[best[count - 1]]) continue;
      best.splice(best.findLastIndex((other) => probabilities[other] >= probabilities[id]) + 1, 0, id);
      best.splice(count);
    }
    return best.map((id) => [this.answers[id], probabilities[id]]);
  }

  /** As `Model.ask` in Python. */
  async ask(photo, question, changes, named) {
    const [reading, experiment] = [this.vocabulary.read(question), checked(changes)];
    const trace = await this.run(photo, reading.words, experiment, named);
    const choices = this.tables.choices ? choicesIn(reading.words, this.tables.choices) : [];
    const probabilities = this.probabilities(trace.logits.at(-1), choices);
    const top = this.ranking(probabilities, choices);
    const [[answer, probability]] = top;
    const unsure = reading.guess || probability < this.tables.unsure[this.answerIds.get(answer)];
    return { ...reading, model: this, photo, question, experiment, trace, attention: trace.attention, choices, probabilities, top, answer, unsure };
  }

  /** The best answers from the question alone, then after each layer. */
  probe({ trace, choices }) {
    return trace.logits.map((logits) => this.ranking(this.probabilities(logits, choices), choices));
  }
}
