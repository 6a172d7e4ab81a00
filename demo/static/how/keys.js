// Going through the tab with a clicker: each step and each side lesson in turn, a screen at a time.

import { directionOf } from "../shell/clicker.js";
import { bringIntoView, bringRowsIntoView, inSight } from "../shell/host.js";
import { state } from "../shell/state.js";

const PADDING = 20; // pixels at a part's edge that hold nothing to read
const SCREEN = 0.8; // of what is in sight, so that the eye finds its place again

/** Shows a step, given its button, or opens a fold. */
export function goTo(stop) {
  const summary = stop.querySelector("summary");
  if (summary) stop.open = true;
  else stop.click();
  (summary ?? stop).focus({ preventScroll: true });
  bringIntoView(summary ? stop : stop.closest(".diagram-scroll"));
}

export function followKeys(root) {
  const stops = [...root.querySelectorAll(".diagram [role=tab], details[data-part]")];
  let hiddenBefore = null;

  /** False once that end of the part is in sight, or if the page did not move at the last press. */
  function scrollThrough(part, by) {
    const [{ top, bottom, covered }, box] = [inSight(), part.getBoundingClientRect()];
    const hidden = by > 0 ? box.bottom - bottom + covered : top - box.top;
    if (hidden <= PADDING || by * hidden === hiddenBefore) return false;
    hiddenBefore = by * hidden;
    const distance = Math.min(hidden, SCREEN * (bottom - covered - top));
    const row = by > 0 ? bottom + distance : top - distance;
    bringRowsIntoView(row, row);
    return true;
  }

  // On the whole page, since a clicker cannot click on the diagram first.
  document.addEventListener("keydown", (event) => {
    const by = state.tab === "how" && directionOf(event);
    if (!by) return;
    const fold = event.target.closest("#tab-how details[data-part][open]");
    if (scrollThrough(fold ?? root.querySelector(".walk"), by)) return event.preventDefault();
    hiddenBefore = null;
    const to = stops.indexOf(fold ?? root.querySelector(".diagram [aria-selected=true]")) + by;
    if (state.touring && !stops[to]) return; // past either end, the tour goes on
    event.preventDefault();
    goTo(stops.at(to % stops.length));
  });
}
