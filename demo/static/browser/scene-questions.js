// The true answers on scenes, as san_core/scenes/ works them out. A chain is { colour, shape, moves, asks }.

import { contents } from "./files.js";
import { refusal } from "./messages.js";
import { nameOf } from "./scenes.js";
import { every } from "./words.js";

const ATTRIBUTES = ["colour", "shape"];

const stepOf = (move) => contents.rules.scenes.directions[move];
const how = (move) => (stepOf(move) ? `directly ${move}` : `with the same ${move} as`);
const startOf = ({ colour, shape }) => `${colour} ${shape || "object"}`.trim();
const typeOf = ({ moves, asks }) => moves.map((move) => (stepOf(move) ? "neighbour of" : `same ${move} as`)).reverse().join(" ").replace(/ \w+$/, "") || asks;

export const plainly = (chain) => `What ${chain.asks} is the ${chain.moves.reduce((it, move) => `object ${how(move)} the ${it}`, startOf(chain))}?`;

function readings(words) {
  const { readings: frames, openings, nouns } = contents.rules.scenes.wording;
  const framed = frames.map((frame) => frame.exec(words)?.groups).filter(Boolean);
  const opened = openings.map(([opening, link]) => [opening.exec(words), link]).filter(([found]) => found && [undefined, "colour", ...nouns].includes(found[1]));
  return [...framed, ...opened.map(([found, link]) => ({ asks: found[1] === "colour" ? "colour" : "shape", it: `the one ${link}${found[2]}` }))];
}

function described({ it, asks }) {
  const { moved, named } = contents.rules.scenes.wording;
  for (const [move, pattern] of Object.entries(moved)) {
    const rest = pattern.test(it) && described({ it: pattern.exec(it)[1], asks });
    if (rest) return { ...rest, moves: [...rest.moves, move] };
  }
  const found = named.exec(it);
  return found && { colour: found[1] ?? "", shape: found[2] ?? "", moves: [], asks };
}

export function parse(text) {
  const { maxCharacters, adverbs, rewrites } = contents.rules.scenes.wording;
  if (text.length > maxCharacters) throw refusal("The question is too long; keep it to {0} characters.", maxCharacters);
  const typed = (text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join(" ");
  const words = typed.replaceAll("color", "colour").replace(/^what ?s\b/, "what is").split(" ").filter((word) => !adverbs.includes(word)).join(" ");
  const plainer = rewrites.reduce((said, [pattern, replacement]) => said.replace(every(pattern), replacement), words);
  const chain = [words, plainer].flatMap(readings).map(described).find(Boolean);
  if (chain) return chain;
  throw refusal('The true answer is known only for the scenes\' own kinds of question; try one like "What shape is left of the red circle?"');
}

function reach({ objects }, start, move) {
  const [down, across] = stepOf(move) ?? [];
  return objects.filter((other) => (stepOf(move) ? other.row - start.row === down && other.col - start.col === across : other !== start && other[move] === start[move]));
}

function only(found, thing) {
  if (!found.length) throw refusal("This scene has no {0}; change the question or the scene.", { thing });
  if (found.length > 1) throw refusal("This scene has more than one {0}; change the question or the scene.", { thing });
  return found[0];
}

/** `{ answer, type, objects }`, with one object for each step. It throws where there is no single answer. */
export function solve(scene, text) {
  const chain = parse(text);
  const objects = [only(scene.objects.filter((object) => ATTRIBUTES.every((trait) => ["", object[trait]].includes(chain[trait]))), startOf(chain))];
  for (const move of chain.moves) objects.push(only(reach(scene, objects.at(-1), move), `object ${how(move)} the ${nameOf(objects.at(-1))}`));
  return { answer: objects.at(-1)[chain.asks], type: typeOf(chain), objects };
}

/** The walk under each name for its start that is unambiguous, and saves the model no look. */
function fairChains(scene, start, moves, asks) {
  if (moves.at(-1) === asks) return [];
  const secret = moves[0] ?? asks;
  const names = ATTRIBUTES.filter((trait) => trait !== secret && !reach(scene, start, trait).length).map((trait) => ({ [trait]: start[trait] }));
  if (stepOf(secret) && scene.objects.filter((other) => nameOf(other) === nameOf(start)).length === 1) names.push({ colour: start.colour, shape: start.shape });
  return names.map((name) => ({ colour: "", shape: "", ...name, moves, asks }));
}

/** Every question of so many steps that has one answer, of the kinds that the models trained on. */
export function questionsOn(scene, hops) {
  const { directions, types } = contents.rules.scenes;
  const further = ({ path, moves }) =>
    [...Object.keys(directions), ...ATTRIBUTES].flatMap((move) => {
      const ends = reach(scene, path.at(-1), move);
      return ends.length === 1 && !path.includes(ends[0]) ? [{ path: [...path, ...ends], moves: [...moves, move] }] : [];
    });
  let walks = scene.objects.map((first) => ({ path: [first], moves: [] }));
  for (let steps = 1; steps < hops; steps++) walks = walks.flatMap(further);
  const chains = walks.flatMap(({ path, moves }) => ATTRIBUTES.flatMap((asks) => fairChains(scene, path[0], moves, asks)));
  return chains.filter((chain) => types.includes(typeOf(chain))).map(plainly);
}
