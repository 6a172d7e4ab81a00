// Text in the reader's language. san_core/language/catalogues.py explains the catalogues.

import { h } from "./dom.js";

const SLOT = /\{(\d)([!*]?)\}/g;
const LONGEST = 700;
let catalogue;

export function useCatalogue({ page = {}, sentences = {}, words = {}, things = {}, colours = {} } = {}) {
  const escaped = (text) => text.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  const keys = Object.keys(sentences).filter((key) => key.match(SLOT)).sort((a, b) => b.length - a.length);
  catalogue = {
    known: new Map(Object.entries({ ...sentences, ...page })),
    words: new Map(Object.entries(words)),
    things: new Map(Object.entries(things)),
    colours: new Map(Object.entries(colours)),
    patterns: keys.map((key) => [new RegExp(`^${escaped(key).replace(SLOT, "(.+?)")}$`), sentences[key]]),
  };
}
useCatalogue();

const joined = (parts, between = "") => (parts.every(Boolean) ? parts.join(between) : null);

function thing(name) {
  const { things, colours } = catalogue;
  if (name.includes(", ")) return joined(name.split(", ").map(thing), ", ");
  if (things.has(name) || name.startsWith("object ")) return things.get(name) ?? matched(name);
  const [colour, ...rest] = name.split(" ");
  return joined([colours.get(colour), things.get(rest.join(" "))]);
}

/** Of an answer, or of a thing's name. Null if there is none. */
export const gloss = (name) => catalogue.words.get(name) ?? thing(name);

/** The pieces of a translation, with `part(number, mark)` in each slot. */
const filled = (translation, part) =>
  translation.split(SLOT).flatMap((piece, at, all) => (at % 3 === 1 ? [part(piece, all[at + 1])] : at % 3 || !piece ? [] : [piece]));

/** Null where the catalogue lacks it. */
export function translated(text) {
  if (catalogue.known.has(text) || text.length > LONGEST) return catalogue.known.get(text) ?? null;
  const sentences = text.split(/(?<=[.?]) (?=[A-Z“\d])/);
  return (sentences.length > 1 && joined(sentences.map(translated))) || matched(text);
}

function matched(text) {
  for (const [pattern, translation] of catalogue.patterns) {
    const parts = pattern.exec(text)?.slice(1);
    const part = (at, how) => (how && /[A-Za-z]/.test(parts[at]) ? (how === "*" ? thing : translated)(parts[at]) : parts[at]);
    const whole = parts && joined(filled(translation, part));
    if (whole) return whole;
  }
  return null;
}

/**
 * As a tag, for the page's own text: its parts stay as they are, and may be elements. As a function,
 * for finished text, such as the server's.
 */
export function t(text, ...parts) {
  if (!Array.isArray(text)) return text && (translated(text) ?? text);
  const key = text.reduce((before, piece, at) => `${before}{${at - 1}}${piece}`);
  const pieces = filled(catalogue.known.get(key) ?? key, (at) => parts[at]);
  return parts.some((part) => typeof part === "object") ? pieces : pieces.join("");
}

/** A thing's name in the reader's language. */
export const named = (name) => thing(name) ?? catalogue.colours.get(name) ?? name;

/** What a model reads or writes stays English, with its meaning beside it. */
export const english = (text, meaning = gloss(text)) => [h("span", { lang: "en" }, text), meaning && h("span", { class: "gloss" }, meaning)];
