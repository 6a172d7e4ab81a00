// The lesson's prose and equations, with this run's sizes written in.

import { get, inLanguage } from "../shell/server.js";
import { h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";

let sections;

/** Await it before the first `lesson`. */
export const fetchLesson = async () => (sections = await get("how/text", inLanguage()));

/** The named sections of how.md as one element. Each {name} becomes that entry of `sizes`. */
export function lesson(names, sizes = {}) {
  const html = names.filter(Boolean).map((name) => sections[name]).join("");
  const element = h("div", { class: "lesson" });
  element.innerHTML = html.replace(/\{(\w+)\}/g, '<b data-size="$1"></b>');
  for (const list of element.querySelectorAll("ul")) list.dataset.title = t`Shapes`;
  for (const slot of element.querySelectorAll("[data-size]")) {
    slot.textContent = sizes[slot.dataset.size].toLocaleString("en");
  }
  return element;
}

/** symbol("u", 1) is u with a raised 1. */
export const symbol = (letter, raised) =>
  h("span", { class: "symbol" }, h("var", {}, letter), raised != null && h("sup", {}, raised));

/** With a true minus sign, and never "−0.00". */
export const number = (value, digits = 2) =>
  (Number(value.toFixed(digits)) || 0).toFixed(digits).replace("-", "−");
