// A page of cases, as demo/tabs/failures.py lays it out. The export sorted them into kinds, and those shown are answered again.

import { ask } from "./answers.js";
import { contents, jsonOf } from "./files.js";
import { range } from "./numbers.js";

/** The first of each group, then the second of each, and so on. */
const interleave = (groups) => range(0, Math.max(0, ...groups.map(({ length }) => length))).flatMap((turn) => groups.map((group) => group[turn])).filter(Boolean);

/** Each photo once before any photo twice. Each kind starts at another photo, or one would fill the first page. */
function spreadOverPhotos(cases, start) {
  const groups = [...new Set(cases.map(({ photo }) => photo))].map((photo) => cases.filter((one) => one.photo === photo));
  return interleave(groups.map((_, at) => groups[(at + start) % groups.length]));
}

async function cases({ model, source, kind, type, page: wanted, confidence: [low, high] = [0, 1] }) {
  const { kinds, perPage } = contents.rules.failures;
  const all = (await jsonOf(contents.models[model].cases))[source];
  const passing = all.filter((one) => ["", one.type].includes(type) && low < one.confidence && one.confidence <= high);
  const ofKind = (name) => passing.filter((one) => one.kind === name);
  const isWanted = (name) => (kind === "wrong" ? name !== "right" : ["", name].includes(kind));
  const chosen = interleave(kinds.map((name, at) => (isWanted(name) ? spreadOverPhotos(ofKind(name), 2 * at) : [])));
  const pages = Math.max(1, Math.ceil(chosen.length / perPage));
  const page = Math.min(wanted, pages);
  const answered = (one) => ask({ ...one, model }).then(({ top: [[answer, confidence]] }) => ({ ...one, answer, confidence }));
  return {
    cases: await Promise.all(chosen.slice((page - 1) * perPage, page * perPage).map(answered)),
    counts: Object.fromEntries(kinds.map((name) => [name, ofKind(name).length])),
    types: [...new Set(all.map((one) => one.type))].filter(Boolean).sort(),
    ...{ page, pages, done: all.length, total: all.length, leftOut: 0, trainedOn: 0 },
  };
}

export const FAILURES = { "failures/cases": cases };
