// Fills the header, and fills each tab with its own module the first time that it is shown.
//
// No module awaits at its top level: WebKit runs the second of two importers before such a module is
// ready (its bug 242740). What modules need as they load, the language and the site, is awaited here.

import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { chooseLanguage, languageButtons, translateTabs } from "./choose-language.js";
import { fitHost } from "./host.js";
import { fetchInto } from "./server.js";
import { fetchSite } from "./site.js";
import { standing } from "./standing.js";

const roots = new Map();
const mounted = new Map();
let load; // in place of import(): see modules.js

fitHost(document.getElementById("san"));
const translated = chooseLanguage();
const described = translated.then(fetchSite); // slow until the first model is loaded, so the header does not wait for it
const sheets = [...document.querySelectorAll("link[data-san-sheet]")].map((link) => fetchInto(link, link.dataset.sanSheet));
const drawable = Promise.allSettled([translated, ...sheets]);

function rootOf(name) {
  if (!roots.has(name)) {
    const waiting = h("p", { class: "loading", role: "status" }, t`Loading…`);
    roots.set(name, h("div", { id: `tab-${name}`, class: "tab-root" }, waiting));
  }
  return roots.get(name);
}

function mount(name, root) {
  const run = async () => {
    const part = await load(`../${name}/index.js`);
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
  const icon = h("img", { alt: "" });
  fetchInto(icon, "static/shell/icon.svg");
  mount("tour", tour);
  translateTabs(document.querySelector("#san > .tabs > .tab-wrapper"));
  return h("header", {}, h("h1", {}, icon, "SAN Explorer"), languageButtons(), tour, standing());
}

/** A tab that is not `scripted` is made of Gradio's controls, and is only watched for being shown. */
export async function attach({ name, scripted }, element, loader) {
  load = (path) => described.then(() => loader(path));
  await drawable;
  if (name === "header") return element.replaceChildren(header());
  const root = scripted ? rootOf(name) : element;
  if (scripted) element.replaceChildren(root);
  const ready = () => scripted && mount(name, root);
  new ResizeObserver(async () => {
    const { enterTab } = await load("tabs.js").catch(ready);
    if (root.offsetWidth) enterTab(name, ready);
  }).observe(root);
}
