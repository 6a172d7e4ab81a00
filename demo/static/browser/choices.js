// The answers that a question itself offers, as san_core/words/choices.py finds them, and from its tables.

import { range } from "./numbers.js";

export function choicesIn(words, { options, articles, asksFor, longest, furthest }) {
  const entry = (table, name) => (Object.hasOwn(table, name) ? table[name] : null);

  function option(start, end) {
    const found = entry(options, words.slice(start, end).join(" "));
    return found && { answer: found[0], kind: found[1], start };
  }

  const endingAt = (end) => range(Math.max(0, end - longest), end).map((start) => option(start, end)).find(Boolean);
  const startingAt = (start) => range(start, Math.min(start + longest, words.length)).map((last) => option(start, last + 1)).findLast(Boolean);

  function pairAround(at) {
    const later = range(at + 1, Math.min(at + 1 + furthest, words.length)).map(startingAt).filter(Boolean);
    const shared = at > 0 && words.includes(words[at - 1], at + 1);
    for (const left of (shared ? [at, at - 1] : [at]).map(endingAt)) {
      const right = later.find(({ kind }) => kind === left?.kind);
      if (right && right.answer !== left.answer) return [left, right];
    }
    const left = endingAt(at);
    return later.length && left && left.kind !== "number" ? [left, later[0]] : [];
  }

  /** As in "a cat, a dog or a bird". */
  function listedBefore({ start }, kind) {
    const earlier = endingAt(start - articles.includes(words[start - 1]));
    if (earlier?.kind !== kind || (kind === "noun" && !articles.includes(words[Math.max(0, earlier.start - 1)]))) return [];
    return [earlier, ...listedBefore(earlier, kind)];
  }

  function canAnswer({ kind, start }) {
    const wanted = entry(asksFor, words.slice(0, 2).join(" "));
    const definite = ["the", "this", "that"].includes(words[start - 1]);
    return wanted ? kind === wanted : !words.includes("any") && !(definite && ["what", "where", "how", "why"].includes(words[0]));
  }

  const pairs = words.map((word, at) => (word === "or" ? pairAround(at) : [])).filter(({ length }) => length);
  const found = pairs.flatMap(([left, right]) => [left, right, ...listedBefore(left, right.kind)]).sort((a, b) => a.start - b.start);
  const offered = [...new Set(found.map(({ answer }) => answer))];
  return offered.length > 1 && found.every(canAnswer) ? offered : [];
}
