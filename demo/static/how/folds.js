// The side lessons under the diagram. Those that need the server wait until they are opened.

import { loadPhoto } from "../shell/panel.js";
import { latest, post } from "../shell/server.js";
import { currentCase, follow } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { inEnglish, t } from "../viewer/language.js";
import { readingPicture } from "./reading.js";
import { lesson } from "./text.js";
import { selfAttention, threeAttentions } from "./transformer.js";

const DEPTHS = [t`Early: edges and colours`, t`Middle: parts`, t`Late: objects`];

/** A part of a fold. While that is open, `draw()` fills it again whenever one of `keys` changes. */
function livePart(name, keys, draw) {
  const [element, newest] = [h("div", { class: name, "data-waiting": t`Running the backbone…` }), latest()];
  let stale = true;
  element.refresh = () => {
    if (!element.closest("details")?.open || !stale) return;
    stale = false;
    element.ariaBusy = true;
    const show = (content) => (fill(element, content).ariaBusy = false);
    newest(draw(), show, (error) => {
      stale = true;
      show(h("p", { class: "problem" }, error.message));
    });
  };
  follow("how", keys, () => {
    stale = true;
    element.refresh();
  });
  return element;
}

function fold(name, title, ...content) {
  const element = h("details", { class: "fold", "data-part": name }, h("summary", {}, title), h("div", { class: "stack" }, content));
  element.addEventListener("toggle", () => element.querySelectorAll("[data-waiting]").forEach((part) => part.refresh()));
  return element;
}

/** For the case that is open in Ask. */
function caseFold(name, title, keys, draw) {
  const drawn = (asked = currentCase()) => post(`how/${name}`, asked).then((reply) => draw(reply, asked));
  return fold(name, title, lesson([name]), livePart(name, keys, drawn));
}

async function depthPictures(depths, { photo }) {
  const { src, naturalWidth, naturalHeight } = await loadPhoto(photo);
  const figure = (title, detail, image) =>
    h(
      "figure",
      { style: `--ratio: ${naturalWidth / naturalHeight}` },
      h("figcaption", {}, h("b", {}, title), h("span", { class: "soft" }, detail)),
      h("img", image),
    );
  return [
    figure(t`Pixels`, t`the input`, { src, alt: t`The picture` }),
    depths.map(({ name, picture }, at) =>
      figure(DEPTHS[at], t(name), { src: picture, class: "cells", alt: t`The features of ${t(name)}, as colours` }),
    ),
    lesson(["depth method", inEnglish(depths[0].name).startsWith("block") && "depth in blocks"]),
  ];
}

export function folds() {
  return [
    caseFold("depth", t`Why features from deep in the backbone?`, ["photo", "model"], depthPictures),
    caseFold("readers", t`Two ways to read a question: CNN and LSTM`, ["question", "model"], (found) => found.map(readingPicture)),
    fold(
      "transformer",
      t`From this attention to a Transformer’s`,
      h("div", { class: "beside names" }, lesson(["transformer"]), lesson(["names"])),
      livePart("three-attentions", [], threeAttentions),
      h("div", { class: "beside" }, livePart("self-attention", ["photo", "models"], selfAttention), lesson(["self-attention"])),
    ),
  ];
}
