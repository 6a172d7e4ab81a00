// Which language the page is in: the address's, or else the browser's.

import { h } from "../viewer/dom.js";
import { t, useCatalogue } from "../viewer/language.js";
import { embedded } from "./host.js";
import { addressWith, presentQuery } from "./query.js";
import { get, speak } from "./server.js";

const KEY = "san-language";

/** Another site's address is not ours to write in, so there the choice is kept by the browser tab. */
const chosen = async () => (embedded ? sessionStorage.getItem(KEY) : presentQuery().get("lang"));

export const language = { code: "en", offered: [] };

/** Fills `language`. Await it before any text is made. */
export async function chooseLanguage() {
  const asked = await chosen().catch(() => null);
  const wanted = [asked, ...navigator.languages].filter(Boolean).join();
  Object.assign(language, await get("language", { wanted }).catch(() => null));
  useCatalogue(language);
  speak(language.code);
  if (!embedded) document.documentElement.lang = language.code;
  document.getElementById("san").lang = language.code;

  addEventListener("popstate", ({ state }) => {
    if (embedded) return;
    // An export's link that is pasted into its own tab loads nothing. An earlier entry of the history may be from before the switch.
    if (!state && location.hash && ![null, asked].includes(presentQuery().get("lang"))) location.reload();
    else if (asked) writeInAddress(language.code);
  });
}

function writeInAddress(code) {
  const query = presentQuery();
  query.set("lang", code);
  history.replaceState(history.state, "", new URL(addressWith(query), location));
}

export async function switchTo(code) {
  if (!(await get("language", { wanted: code }).catch((error) => alert(error.message)))) return; // offline, a reload would lose the page
  if (embedded) sessionStorage.setItem(KEY, code);
  else writeInAddress(code);
  location.reload();
}

/** A button for each other language, in that language. */
export const languageButtons = () =>
  language.offered
    .filter(({ code }) => code !== language.code)
    .map(({ code, name }) => h("button", { type: "button", class: "button language", lang: code, onclick: () => switchTo(code) }, name));

/** Gradio draws the tabs' names, and draws them again when it likes. */
export function translateTabs(bar) {
  function translate() {
    for (const button of bar.querySelectorAll("button")) {
      const texts = document.createTreeWalker(button, NodeFilter.SHOW_TEXT);
      for (let node; (node = texts.nextNode()); ) {
        const name = node.data.trim();
        if (t(name) !== name) node.data = t(name);
      }
    }
  }
  new MutationObserver(translate).observe(bar, { childList: true, characterData: true, subtree: true });
  translate();
}
