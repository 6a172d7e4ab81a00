// Taking a result away. Each button uses the case as it is now, which may be newer than the answer.

import { language } from "../shell/choose-language.js";
import { post, postForFile, save } from "../shell/server.js";
import { currentCase, modelNamed, site, state, subscribe } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { canBeLinked, link } from "./address.js";
import { secondCase } from "./compare.js";

const NO_LINK = t`Your own photo or model never goes into a link.`;
const SLIDES = [
  ["steps", t`Step by step, PDF`, "pdf", () => ({ layout: "steps" })],
  ["slide", t`One slide`, "png", () => ({ layout: "slide" })],
  ["pair", t`Two side by side`, "png", () => ({ beside: secondCase() })],
];
const FIGURES = ["png", "svg", "pdf"].map((format) => [format, format.toUpperCase(), format]);
const WEB_PAGE = ["html", t`Web page`, "html"];

function fileName(ending) {
  const stem = (state.question.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
  return `san-${[...stem].slice(0, 48).join("")}.${ending}`;
}

const figure = (kind) => postForFile("ask/figure", { ...currentCase(), style: state.style, language: language.code, ...kind });

async function saveFigure(kind) {
  const name = fileName(kind.format);
  save(await figure(kind), name);
}

async function saveNumbers() {
  const [asked, name] = [currentCase(), fileName("json")];
  const { answer, top, attention, unknown_words, unsure, guided } = await post("answer", asked);
  const { question, model, experiment } = asked;
  const numbers = { question, model: modelNamed(model).label, guided, experiment, answer, top, unsure, unknown_words, attention };
  save(new Blob([JSON.stringify(numbers)], { type: "application/json" }), name);
}

/** A page shared with a room over plain HTTP has no clipboard, so there the picture is saved. */
async function copyPicture() {
  const picture = figure({ format: "png" }).then((file) => new Blob([file], { type: "image/png" }));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
    return t`Picture copied.`;
  } catch {
    save(await picture, fileName("png"));
    return t`This browser may not copy here, so the picture was saved.`;
  }
}

export function saving() {
  const status = h("p", { class: "soft", role: "status" });
  const address = h("input", { id: "ask-address", class: "field", readonly: true, hidden: true, "aria-label": t`Link to this result` });

  function button(name, text, act) {
    async function onclick({ detail }) {
      if (detail > 1) return;
      fill(status, t`One moment…`);
      fill(status, await act().catch((error) => error.message));
    }
    return h("button", { type: "button", class: "button", "data-format": name, disabled: true, onclick }, text);
  }

  async function copyLink() {
    Object.assign(address, { value: link(), hidden: false }).select();
    return navigator.clipboard?.writeText(address.value).then(() => t`Link copied.`, () => null);
  }

  const linking = Object.assign(button("link", t`Copy link`, copyLink), { id: "ask-link" });
  const offered = ([, , format]) => site.formats.includes(format);
  const file = ([name, text, format, kind]) => button(name, text, () => saveFigure({ format, ...kind?.() }));
  const files = (kinds) => kinds.filter(offered).map(file);
  const rows = [
    [t`Slides`, files(SLIDES)],
    [t`Figure`, files(FIGURES)],
    [t`Other files`, [...files([WEB_PAGE]), button("json", t`Numbers`, saveNumbers)]],
    [t`Clipboard`, [button("copy", t`Copy picture`, copyPicture), linking]],
  ];
  const lacking = !FIGURES.every(offered) && h("p", { class: "soft" }, h("a", { href: "#train" }, t`PDF, SVG and web pages need the full program.`));
  subscribe(["answer", "style", "beside"], ({ answer }) => {
    for (const each of rows.flatMap(([, buttons]) => buttons)) each.disabled = !answer;
    linking.disabled ||= !canBeLinked();
    if (address.value === link()) return;
    fill(status, !canBeLinked() && NO_LINK);
    address.hidden = true;
  });
  const row = ([title, buttons]) => [h("span", { class: "soft" }, title), h("div", { class: "row-of", role: "group", "aria-label": title }, buttons)];
  return h("div", { class: "card menu" }, rows.map(row), lacking, status, address);
}
