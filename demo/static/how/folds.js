// The side lessons under the diagram. Those that need the server wait until they are opened.

import { loadPhoto } from "../shell/panel.js";
import { latest, post } from "../shell/server.js";
import { currentCase, follow } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { inEnglish, t } from "../viewer/language.js";
import { readingPicture } from "./reading.js";
import { lesson } from "./text.js";

const DEPTHS = [t`Early: edges and colours`, t`Middle: parts`, t`Late: objects`];

const fold = (name, title, ...content) =>
  h("details", { class: "fold", "data-part": name }, h("summary", {}, title), content);

/** A fold whose picture is drawn again, while it is open, whenever one of `keys` changes. */
function liveFold(name, title, keys, draw) {
  const [picture, newest] = [h("div", { class: name, "data-waiting": t`Running the backbone…` }), latest()];
  const element = fold(name, title, h("div", { class: "stack" }, lesson([name]), picture));
  let stale = true;
  function refresh() {
    if (!element.open || !stale) return;
    stale = false;
    picture.ariaBusy = true;
    const show = (content) => (fill(picture, content).ariaBusy = false);
    const asked = currentCase();
    const drawn = post(`how/${name}`, asked).then((reply) => draw(reply, asked));
    newest(drawn, show, (error) => show(h("p", { class: "problem" }, error.message)));
  }
  element.addEventListener("toggle", refresh);
  follow("how", keys, () => {
    stale = true;
    refresh();
  });
  return element;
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
    liveFold("depth", t`Why features from deep in the backbone?`, ["photo", "model"], depthPictures),
    liveFold("readers", t`Two ways to read a question: CNN and LSTM`, ["question", "model"], (found) => found.map(readingPicture)),
    fold("names", t`Query, key and value, and the Transformer`, h("div", { class: "beside names" }, lesson(["names"]), lesson(["transformer"]))),
  ];
}
