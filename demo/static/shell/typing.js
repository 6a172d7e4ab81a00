// The field for a question. It grows to show all of its text.

import { h } from "../viewer/dom.js";
import { debounce } from "./debounce.js";

/**
 * It calls `settled` with its text after each pause, and at once on Enter, but never while an input
 * method is still composing. Set its text with `field.show(text)`.
 */
export function questionField(attributes, settled) {
  let composing = false;
  const typing = debounce(() => composing || settled(field.value));
  const field = h("textarea", { class: "field question", rows: 1, autocomplete: "off", enterkeyhint: "go", ...attributes });

  function fit() {
    field.style.height = "auto";
    if (field.scrollHeight) field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
  }

  field.addEventListener("input", () => {
    if (field.value.includes("\n")) field.value = field.value.replace(/\s*\n\s*/g, " "); // pasted
    typing.later();
    fit();
  });
  field.addEventListener("change", () => typing.pending() && typing.now());
  field.addEventListener("compositionstart", () => (composing = true));
  field.addEventListener("compositionend", () => {
    composing = false;
    typing.later();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    typing.now();
  });
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(field);

  field.typing = typing.pending;
  field.show = (text) => {
    typing.cancel();
    if (field.value !== text) {
      field.value = text;
      fit();
    }
    return field;
  };
  return field;
}
