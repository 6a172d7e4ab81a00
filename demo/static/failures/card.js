// One case: the question, both answers, the photo with each map, and a line on what went wrong.

import { openInAsk } from "../ask/open.js";
import { Panel } from "../shell/panel.js";
import { post } from "../shell/server.js";
import { fill, h, percent } from "../viewer/dom.js";
import { english, meaningOf, t } from "../viewer/language.js";
import { peak } from "../viewer/panel.js";
import { guidedBadge, verdict } from "../viewer/widgets.js";
import { KINDS } from "./kinds.js";

const PHOTO_SIZE = 480;

function peakMark(map) {
  const { row, column } = peak(map);
  return { kind: "guess", box: [column, row, column + 1, row + 1].map((edge) => edge / map.length) };
}

async function drawMaps(element, { photo, question, boxes }, model) {
  const group = new Set();
  const panels = Array.from({ length: model.layers + 1 }, () => new Panel({ group, size: PHOTO_SIZE, title: "\u00a0" }));
  fill(element, panels.map((panel) => panel.element));
  const { attention, titles } = await post("answer", { photo, question, model: model.name });
  const layer = (map, at) => {
    const marks = [...boxes[at].map((box) => ({ box })), peakMark(map)];
    return { map, layer: at + 1, marks, title: t(titles[at]), alt: t(titles[at]) };
  };
  const shown = [{ title: t`Photo`, alt: t`The photo for: ${question}` }, ...attention.map(layer)];
  await Promise.all(panels.map((panel, at) => panel.show({ photo, ...shown[at] })));
}

export function card(found, model) {
  const { photo, question, plain, label, answer, confidence, kind, line, noted } = found;
  const maps = h("div", { class: "maps", style: `--panels: ${model.layers + 1}` });
  const open = () => openInAsk({ photo, question, model: model.name });
  const element = h(
    "article",
    { class: "case card", "data-kind": kind, "aria-busy": true },
    h(
      "div",
      { class: "asked" },
      h("h3", {}, english(question, meaningOf(plain))),
      h("span", { class: "kind badge" }, KINDS[kind].name),
    ),
    h(
      "p",
      { class: "answers" },
      h("span", { class: "said" }, h("span", { class: "soft" }, t`Model`), " ", h("b", {}, english(answer)), " ", verdict(label ? kind === "right" : null), " ", h("small", {}, percent(confidence))),
      h("span", { class: "label" }, h("span", { class: "soft" }, noted ? t`Label` : t`Right answer`), " ", label ? h("b", {}, english(label)) : t`none`),
      guidedBadge(model),
    ),
    maps,
    h(
      "div",
      { class: "finding" },
      h("p", { class: "line" }, t(line), " ", noted && h("span", { class: "badge warn" }, t`model-labelled`)),
      h("button", { class: "open", "aria-label": t`Open in Ask: ${question}`, onclick: open }, t`Open in Ask`),
    ),
  );
  maps.addEventListener("pick", open);
  drawMaps(maps, found, model)
    .catch((error) => fill(maps, h("p", { class: "problem" }, error.message)))
    .finally(() => element.removeAttribute("aria-busy"));
  return element;
}
