// The viewer's row of maps, for a case that the server has answered or refused.

import { loadPhoto, scale } from "../shell/panel.js";
import { modelNamed, state, subscribe, update } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { Maps, panelsOf } from "../viewer/maps.js";
import { makeEditable } from "./dragging.js";

/** Without a reply the maps' places stay, empty, so that the page does not jump. */
function contents({ photo, model }, reply, marks) {
  if (reply) return panelsOf(reply, photo, scale, marks);
  return [t`Photo`, ...modelNamed(model).titles.map((title) => t(title))].map((title) => ({ photo, title }));
}

/** Maps without the photo, to stand beside others in the same `group`. */
export function sideMaps(group) {
  const maps = new Maps({ scale, load: loadPhoto, group, withPhoto: false });
  return { element: maps.element, show: (asked, reply) => maps.show(contents(asked, reply)).catch(() => maps.clear()) };
}

/** To the numbers as they are, with no smoothing, and back. */
function cellsToggle() {
  let drawn = "outline";
  const onclick = () => update({ style: state.style === "cells" ? drawn : "cells" });
  const button = h("button", { id: "ask-cells", type: "button", class: "link", onclick }, t`Raw cells`);
  subscribe(["style"], ({ style }) => {
    if (style !== "cells") drawn = style;
    fill(button, style === "cells" ? t`Smooth again` : t`Raw cells`);
  });
  return button;
}

/** Ask's own row: it starts with the photo, takes drags and shows `state.marks`. */
export function mainMaps() {
  const maps = new Maps({ scale, load: loadPhoto, prepare: makeEditable });
  maps.element.id = "ask-panels";
  let shown;
  function show(asked, reply) {
    shown = [asked, reply];
    const [first, ...layers] = contents(asked, reply, state.marks);
    if (state.hiddenFrom) first.looks = []; // the tour's choices are drawn there
    return maps.show([first, ...layers]).catch(() => maps.clear());
  }
  subscribe(["marks", "hiddenFrom"], () => shown && show(...shown));
  return { element: maps.element, key: h("div", { id: "ask-legend" }, maps.key, cellsToggle()), show };
}
