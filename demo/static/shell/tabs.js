// Fills each of Gradio's tabs with its own module the first time that it is shown.

import { fill, h } from "./dom.js";
import { url } from "./server.js";

const roots = new Map();
const mounted = new Map();

// Imported late: it waits for the first model, and the header need not.
const shared = () => import("./state.js");

function rootOf(name) {
  if (!roots.has(name)) {
    const slow = name === "ask" && h("span", {}, "The first start downloads the image backbone, 88 MB.");
    const waiting = h("p", { class: "loading", role: "status" }, "Loading…", slow);
    roots.set(name, h("div", { id: `tab-${name}`, class: "tab-root" }, waiting));
  }
  return roots.get(name);
}

function mount(name, root) {
  const run = async () => {
    const part = await import(`../${name}/index.js`);
    root.replaceChildren();
    await part.mount(root);
  };
  const failed = (error) => {
    fill(root, h("p", { class: "problem", role: "alert" }, error.message));
    throw error;
  };
  if (!mounted.has(name)) mounted.set(name, run().catch(failed));
  return mounted.get(name);
}

function header() {
  const tour = h("div", { id: "tab-tour" });
  const name = h("h1", {}, h("img", { src: url("static/shell/icon.svg"), alt: "" }), "SAN Explorer");
  mount("tour", tour);
  return h("header", {}, name, tour);
}

export function attach(name, element) {
  if (name === "header") return element.replaceChildren(header());
  const root = rootOf(name);
  element.replaceChildren(root);
  new ResizeObserver(async () => {
    const { update } = await shared().catch(() => mount(name, root));
    if (!root.offsetWidth) return;
    update({ tab: name });
    mount(name, root);
  }).observe(root);
}

/** Resolves once the tab is on screen and its `mount` has finished. */
export async function showTab(name) {
  const { state, subscribe } = await shared();
  if (state.tab !== name) {
    const button = document.querySelector(`#san button[data-tab-id="${CSS.escape(name)}"]`);
    if (!button) throw new Error("This page has no such tab.");
    const { promise, resolve } = Promise.withResolvers();
    const stop = subscribe(["tab"], resolve);
    button.click();
    await promise;
    stop();
  }
  await mount(name, rootOf(name));
}

/** Shows { photo, question, model?, experiment? } in Ask. Resolves with the drawn reply, or null. */
export async function openInAsk(shown) {
  await showTab("ask");
  scrollTo({ top: 0 });
  return (await import("../ask/index.js")).open(shown);
}
