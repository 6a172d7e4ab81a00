// Text in the reader's language. san_core/language/catalogues.py explains the catalogues.

import { h } from "./dom.js";

const SLOT = /\{(\d)\}/g;
let catalogue;

export function useCatalogue({ page = {}, sentences = {}, questions = {}, words = {}, things = {}, colours = {} } = {}) {
  const frames = Object.entries(questions).sort(([a], [b]) => b.length - a.length);
  catalogue = {
    messages: new Map(Object.entries({ ...questions, ...sentences, ...page })),
    frames: frames.map(([frame, translation]) => [...frame.split("{0}"), translation]),
    words: new Map(Object.entries(words)),
    things: new Map(Object.entries(things)),
    colours: new Map(Object.entries(colours)),
  };
}
useCatalogue();

/** Of a question or a description that is one of the frames, filled with a known thing. */
function framed(text) {
  for (const [before, after, translation] of catalogue.frames) {
    const name = text.startsWith(before) && text.endsWith(after) && thing(text.slice(before.length, text.length - after.length));
    if (name) return translation.replace("{0}", name);
  }
  return null;
}

function thing(name) {
  const { things, colours } = catalogue;
  if (things.has(name) || name.startsWith("object ")) return things.get(name) ?? framed(name);
  const [colour, ...rest] = name.split(" ");
  const parts = [colours.get(colour), things.get(rest.join(" "))];
  return parts.every(Boolean) ? parts.join("") : null;
}

/** Of an answer, or of a thing's name. Null if there is none. */
export const gloss = (name) => catalogue.words.get(name) ?? thing(name);

/** Of a question, which may have been typed. Null if the catalogue cannot tell. */
export const meaningOf = (question) => catalogue.messages.get(question) ?? framed(question);

/** A thing's name in the reader's language. */
export const named = (name) => thing(name) ?? catalogue.colours.get(name) ?? name;

/** The pieces of a text, with its values in the slots. */
const filled = (text, values) => text.split(SLOT).flatMap((piece, at) => (at % 2 ? [values[piece]] : piece ? [piece] : []));

/** The server sends a message as `{ id, values }`, or as its id alone. A value may be a message too, or `{ thing }`. */
function rendered(message, translate, name) {
  if (message.thing != null) return name(message.thing);
  const { id = message, values = [] } = message;
  const texts = values.map((value) => (typeof value === "string" ? value : rendered(value, translate, name)));
  return texts.length ? filled(translate(id), texts).join("") : translate(id);
}

const lookedUp = (id) => catalogue.messages.get(id) ?? id;

export const inEnglish = (message) => rendered(message, String, String);

/** Null where the catalogue lacks it. */
export const translated = (message) => (catalogue.messages.has(message.id ?? message) ? t(message) : null);

/** As a tag, for the page's own text: its parts stay as they are, and may be elements. As a function, for a message. */
export function t(text, ...parts) {
  if (!Array.isArray(text)) return text && rendered(text, lookedUp, named);
  const pieces = filled(lookedUp(text.reduce((before, piece, at) => `${before}{${at - 1}}${piece}`)), parts);
  return parts.some((part) => typeof part === "object") ? pieces : pieces.join("");
}

/** What a model reads or writes stays English, with its meaning beside it. */
export const english = (text, meaning = gloss(text)) => [h("span", { lang: "en" }, text), meaning && h("span", { class: "gloss" }, meaning)];
