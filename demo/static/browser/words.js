// Questions to words, as san_core/words/text.py and instructions.py read them, and from their tables.

import { contents } from "./files.js";
import { refusal } from "./messages.js";

const HAS_A_LETTER = /[\p{L}\p{N}]/u;
const OTHER_SCRIPT = /(?!\p{Script=Latin})\p{L}/u;
const LINE_END = /[\n\v\f\r\x85\u2028\u2029]/;

export const every = (pattern) => new RegExp(pattern, "gu");
const chunksOf = (text) => text.split(/\s+/).filter(Boolean);
const tidyLines = (text) => text.split(LINE_END).map((line) => chunksOf(line).join(" ")).filter(Boolean).join("\n");

function isInstruction(text) {
  const { word, words: allowed, cue } = contents.rules.text.instructions;
  const words = text.match(every(word)) ?? [];
  const asks = ["is", "or"].includes(words[0]) || ["do you", "can the"].includes(words.slice(0, 2).join(" "));
  return !asks && words.every((one) => allowed.includes(one)) && cue.test(text);
}

function trimmed(sentence) {
  const { opening, joined, unfinished } = contents.rules.text.instructions;
  if (isInstruction(sentence)) return "";
  const opened = opening.exec(sentence);
  if (opened && isInstruction(opened[1])) sentence = ` ${sentence.slice(opened[0].length)}`;
  for (const { index, 0: joint } of sentence.matchAll(every(joined))) {
    const question = sentence.slice(0, index);
    if (isInstruction(sentence.slice(index + joint.length)) && !unfinished.test(question)) return question;
  }
  return sentence;
}

function withoutInstructions(text) {
  const { labels, cue, sentenceEnds, word } = contents.rules.text.instructions;
  let asked = tidyLines(text).replace(every(labels), " ");
  if (cue.test(asked)) asked = asked.split(sentenceEnds).map(trimmed).join("");
  return word.test(asked) ? asked : text;
}

function splitAtInfixes(text) {
  const pieces = [];
  let start = 0;
  for (const { index, 0: infix } of text.matchAll(every(contents.rules.text.infix))) {
    if (!index) continue;
    pieces.push(text.slice(start, index), infix);
    start = index + infix.length;
  }
  return [...pieces, text.slice(start)];
}

/** By spaCy's rules: marks are peeled from both ends until a special case, or nothing to peel, is left. */
function tokensOf(chunk) {
  const { prefix, suffix, url, specials } = contents.rules.text;
  if (Object.hasOwn(specials, chunk)) return specials[chunk];
  const before = prefix.exec(chunk)?.[0] ?? "";
  const after = suffix.exec(chunk.slice(before.length))?.[0] ?? "";
  const without = (start, end) => [start, ...tokensOf(chunk.slice(start.length, chunk.length - end.length)), end];
  if (before && Object.hasOwn(specials, chunk.slice(before.length))) return without(before, "");
  if (after && Object.hasOwn(specials, chunk.slice(0, -after.length))) return without("", after);
  if (before || after) return without(before, after);
  return url.test(chunk) ? [chunk] : splitAtInfixes(chunk);
}

export function tokenize(text) {
  const { marks, imageMarker } = contents.rules.text;
  const plain = Array.from(text, (letter) => marks[letter] ?? letter).join("").normalize("NFKC").toLowerCase();
  const words = (chunk) => tokensOf(chunk).filter(Boolean).map((token, at) => (at && token === "s" ? "'s" : token));
  return chunksOf(withoutInstructions(plain.replace(every(imageMarker), " "))).flatMap(words).filter((word) => HAS_A_LETTER.test(word));
}

export function questionWords(question) {
  const { maxWords, maxCharacters } = contents.rules.text;
  const text = tidyLines(question);
  const words = [...text].length <= maxCharacters && tokenize(text);
  if (!words || words.length > maxWords) throw refusal("The question is too long: the limit is {0} words and {1} characters.", maxWords, maxCharacters);
  if (!words.length) throw refusal("The question is empty: type 1 to {0} words.", maxWords);
  return words;
}

export class Vocabulary {
  constructor({ words, characters, otherScripts }) {
    Object.assign(this, { characters, otherScripts, ids: new Map(words.map((word, id) => [word, id])) });
  }

  has = (word) => this.ids.has(word);

  /** A question with no words is one unknown word. */
  encode = (words) => Int32Array.from(words.length ? words : [""], (word) => this.ids.get(word) ?? 1);

  /** The question's `words`, those that are `unknown`, and whether that makes any answer a `guess`. */
  read(question) {
    const typed = questionWords(question);
    if (!this.otherScripts && typed.some((word) => !this.has(word) && OTHER_SCRIPT.test(word))) {
      throw refusal("The model was not asked this question: it reads English only.");
    }
    const { han, functionWords } = contents.rules.text;
    const words = this.characters ? typed.flatMap((word) => word.split(han)).filter((piece) => HAS_A_LETTER.test(piece)) : typed;
    const unknown = words.filter((word) => !this.has(word));
    if (unknown.length === words.length) throw refusal("The model knows none of these words: it reads English, so ask in plain English.");
    const mostlyUnknown = this.isForeign(words, unknown) || 2 * unknown.length >= Math.max(3, words.length);
    return { words, unknown: [...new Set(unknown)], mostlyUnknown, guess: mostlyUnknown || unknown.some((word) => !functionWords[0].includes(word)) };
  }

  isForeign(words, unknown) {
    const { english, functionWords } = contents.rules.text;
    if (!this.has("what") || this.characters || words.length <= 2) return false;
    const [own, ...others] = functionWords.map((small) => words.filter((word) => small.includes(word)).length);
    return (unknown.length > 0 && !words.some((word) => english.includes(word))) || (!words.includes("what") && Math.max(...others) > Math.max(own, 1));
  }
}
