// The routes of demo/tabs/how.py, with the numbers of demo/lesson/.

import { photoAt } from "./album.js";
import { answer, ask, view } from "./answers.js";
import { outputOf } from "./features.js";
import { contents, jsonOf } from "./files.js";
import { needsPython, refusal } from "./messages.js";
import { entries, modelNamed } from "./model.js";
import { argmax, matrixOf, range, rowsOf, total } from "./numbers.js";
import { runner } from "./runner.js";
import { questionWords, Vocabulary } from "./words.js";

const TOY_FEATURES = 3;

const strip = (model, vector) => model.tables.shownPlaces.map((at) => vector[at]);

/** For each size of window, how many filters responded most to the one at each word. */
function wins(states, filters) {
  const winners = states[0].map((_, filter) => argmax(states.map((state) => state[filter])));
  return filters.map((count) => winners.splice(0, count)).map((some) => states.map((_, word) => some.filter((winner) => winner === word).length));
}

function reading(model, words, trace) {
  const { label, encoder, labels, vocabulary, tables } = model;
  const [states, unknown] = [matrixOf(trace.states), words.filter((word) => !vocabulary.has(word))];
  const found = { model: label, encoder, title: labels.encoder, words, unknown, query: matrixOf(trace.queries)[0], width: states[0].length };
  if (encoder === "cnn") return { ...found, wins: wins(states, tables.filters) };
  const forward = states.map((state) => state.slice(0, encoder === "bilstm" ? Math.ceil(state.length / 2) : Infinity));
  const moves = forward.map((state, at) => Math.hypot(...state.map((value, unit) => value - (forward[at - 1]?.[unit] ?? 0))));
  return { ...found, states: states.map((state) => strip(model, state)), moves };
}

function whatIfs({ model, photo, words, experiment: { cover } }) {
  const side = model.parallel || model.layers < 2 ? 0 : contents.rules.how.whatIfGrid;
  const boxes = range(0, side).flatMap((row) => range(0, side).map((column) => [column, row, column + 1, row + 1].map((edge) => edge / side)));
  return Promise.all(boxes.map(async (box) => ({ box, map: (await model.run(photo, words, { cover, force: { 1: [box] } })).attention[1] })));
}

async function steps(asked) {
  const result = await ask(asked);
  const { model, trace, words } = result;
  const { attention, channels, width, hidden, embedding, answers, positions } = model.tables.architecture;
  if (["uniform", "none"].includes(attention)) throw refusal("This baseline has no attention layer to walk through: pick another.");
  if (!trace.scores) throw refusal("This model scores regions by other equations than these: pick another.");
  const { backbone, grid, layers, vocabulary } = model;
  return {
    ...(await view(result)),
    sizes: { backbone, grid, regions: grid ** 2, channels, width, hidden, words: words.length, embedding, answers, layers },
    positions,
    regions: matrixOf(trace.v).map((vector) => strip(model, vector)),
    embeddings: matrixOf(trace.embeddings),
    neighbours: [...vocabulary.encode(words)].map((id) => model.tables.similar[id]),
    reading: reading(model, words, trace),
    scores: rowsOf(trace.scores.data, grid),
    seen: matrixOf(trace.seen)[0],
    queries: matrixOf(trace.queries),
    probes: model.probe(result),
    whatIfs: await whatIfs(result),
  };
}

/** Layer 2's map, given the query from before the first look. */
export const unrefinedMap = async ({ model, photo, words, experiment: { cover } }) => (await model.run(photo, words, { cover, skipped: 1 })).attention[1];

async function queries({ experiment: { cover, block, force } = {}, ...asked }) {
  const result = await ask({ ...asked, experiment: { cover, block: { 1: block?.[1] ?? [] }, force: { 1: force?.[1] ?? [] } } });
  const { guided, training, parallel, layers, tables } = result.model;
  if (parallel || layers < 2) throw refusal("This model has no second layer that could use the first: pick another.");
  return { guided, training, before: await unrefinedMap(result), after: result.attention[1], rates: tables.neighbourRates };
}

/** By the case's model, and by the model of the other kind that knows most of the words. */
async function readers({ model: name, question }) {
  const [own, words] = [await modelNamed(name), questionWords(question)];
  const isCnn = ({ encoder }) => encoder === "cnn";
  async function preference(other) {
    const { has } = new Vocabulary(await jsonOf(contents.models[other.name].vocabulary));
    return total(words.map(has)) + 0.5 * (other.family === own.family) - other.name.length / 1000;
  }
  const others = entries().filter((other) => isCnn(other) !== isCnn(own));
  const other = others[argmax(await Promise.all(others.map(preference)))];
  const models = other ? [own, await modelNamed(other.name)].sort((a, b) => isCnn(b) - isCnn(a)) : [own];
  return Promise.all(models.map(async (model) => reading(model, words, await model.run("blank", words, {}))));
}

async function attentions({ question = contents.rules.how.questions[0] }) {
  const { how, scenes } = contents.rules;
  async function attempt([model, score]) {
    const asked = { photo: scenes.inClass, question, model };
    return { ...(await answer(asked)), case: asked, score };
  }
  return { questions: how.questions, attempts: await Promise.all(Object.entries(how.scores).map(attempt)) };
}

async function selfAttention({ photo }) {
  photoAt(photo);
  const { grid, files } = await modelNamed("photos");
  return rowsOf((await outputOf(files.backbone, "self_attention", photo)).data, grid ** 2).map((map) => rowsOf(map, grid));
}

async function toy(rows) {
  if (!rows.flat().every((number) => number >= 0 && number <= 1)) throw refusal("Give every box a number from 0 to 1.");
  const looks = [];
  for (const [output, { data, dims }] of Object.entries(await runner.run(contents.toy, { rows: { type: "float64", data: Float64Array.from(rows.flat()) } }))) {
    const [layer, field] = output.split(" ");
    (looks[layer] ??= {})[field] = dims.length > 1 ? rowsOf(data, TOY_FEATURES) : [...data];
  }
  return { looks, ...contents.rules.how.toy };
}

export const HOW = {
  "how/steps": steps,
  "how/queries": queries,
  "how/readers": readers,
  "how/attentions": attentions,
  "how/self_attention": selfAttention,
  "how/toy": toy,
  "how/depth": () => Promise.reject(needsPython()),
};
