// Which tab is on screen, and going to another. It knows no tab by name.

import { t } from "../viewer/language.js";
import { bringIntoView } from "./host.js";
import { state, subscribe, update } from "./state.js";

const arrivals = new Map();
const buttonOf = (name) => document.querySelector(`#san button[data-tab-id="${CSS.escape(name)}"]`);

/** Safari has this built in only from 17.4. */
function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

function arrivalOf(name) {
  if (!arrivals.has(name)) arrivals.set(name, deferred());
  return arrivals.get(name);
}

/** For page.js, whenever a tab comes on screen. `ready()` resolves once the tab has been filled. */
export function enterTab(name, ready) {
  update({ tab: name });
  arrivalOf(name).resolve(ready());
}

/** Whether the visitor has been to any tab but this one. */
export const wentBeyond = (name) => [...arrivals.keys()].some((other) => other !== name);

/** Resolves once the tab is on screen and has been filled. */
export async function showTab(name) {
  if (state.tab !== name) {
    const button = buttonOf(name);
    if (!button) throw new Error(t`This page has no such tab.`);
    const { promise, resolve } = deferred();
    const stop = subscribe(["tab"], resolve);
    button.click();
    await promise;
    stop();
  }
  await arrivalOf(name).promise;
}

// A link such as (#results) in any prose opens that tab, and (#how/depth) a fold in it.
// Gradio's <base> would have it load the page afresh.
document.getElementById("san").addEventListener("click", (event) => {
  const [name, part] = event.target.closest("a[href^='#']")?.hash.slice(1).split("/") ?? [];
  if (!name || event.defaultPrevented || !buttonOf(name)) return;
  event.preventDefault();
  showTab(name).then(() => {
    const fold = document.querySelector(`#tab-${name} details[data-part="${part}"]`);
    if (!fold) return bringIntoView(document.querySelector("#san header"));
    Object.assign(fold, { open: true }).querySelector("summary").focus({ preventScroll: true });
    fold.scrollIntoView();
  });
});
