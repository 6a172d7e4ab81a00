// Opens the exported page: this does what Gradio does for the served one, with no server behind it.

import { keepQueryInFragment } from "../shell/query.js";
import { useBackEnd } from "../shell/server.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { backEnd } from "./back-end.js";
import { fetchContents } from "./files.js";
import { progressLine } from "./progress.js";
import { reportCrash } from "./runner.js";

const page = document.getElementById("san");
const buttons = [...page.querySelectorAll("[role=tab]")];
const paneOf = (button) => document.getElementById(button.getAttribute("aria-controls"));
const load = (path) => import(new URL(path, new URL("../shell/", import.meta.url)));

function select(chosen) {
  for (const button of buttons) {
    button.ariaSelected = button.classList.toggle("selected", button === chosen);
    paneOf(button).hidden = button !== chosen;
  }
}

function stepAlong(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  event.stopPropagation(); // or a lesson would move on too
  const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
  next.focus();
  select(next);
}

function followTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const match = () => document.body.classList.toggle("dark", dark.matches);
  dark.addEventListener("change", match);
  match();
}

const aboutPython = () =>
  h(
    "div",
    { class: "tab-root" },
    h(
      "div",
      { class: "card lesson needs-python" },
      h("h2", {}, t`Training needs Python`),
      h("p", {}, t`This copy of SAN Explorer runs in your browser, and your photos stay on your device. Training, your own data, and slides as PDF need the full program.`),
      h("p", {}, t`Get its folder from whoever gave you this link, and install Python 3.11 or newer. Then, in that folder:`),
      h("pre", {}, h("code", {}, "python -m pip install -r requirements.txt\npython app.py")),
      h("p", {}, h("a", { href: "page/NOTICES.txt", target: "_blank" }, t`Licences`)),
    ),
  );

async function start() {
  followTheme();
  await fetchContents();
  useBackEnd(backEnd);
  keepQueryInFragment(); // a browser never sends that part, so no question reaches the file server
  const { attach } = await load("page.js");
  await attach({ name: "header" }, document.getElementById("san-header"), load);
  document.getElementById("san-opening").replaceWith(progressLine);
  page.querySelector(".tab-wrapper").hidden = false;
  for (const button of buttons) {
    const pane = paneOf(button);
    const scripted = !("needsPython" in pane.dataset);
    button.addEventListener("click", () => select(button));
    button.addEventListener("keydown", stepAlong);
    attach({ name: button.dataset.tabId, scripted }, scripted ? pane : fill(pane, aboutPython()), load);
  }
  select(buttons[0]);
  reportCrash().catch(() => null);
}

start().catch(() => document.dispatchEvent(new Event("san-lost")));
