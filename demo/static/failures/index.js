// "Failures": one model's cases from the example photos, the scenes or a data set, a page at a time.

import { bringIntoView } from "../shell/host.js";
import { legend } from "../shell/panel.js";
import { get, latest, post, prose } from "../shell/server.js";
import { follow, modelNamed, state } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";
import { card } from "./card.js";
import { kindTiles } from "./kinds.js";

const POLL_MS = 300;
const CONFIDENCES = [
  ["0,1", t`Any confidence`],
  ["0.75,1", t`Over 75%`],
  ["0.5,0.75", t`50 to 75%`],
  ["0.25,0.5", t`25 to 50%`],
  ["0,0.25", t`Up to 25%`],
];
const PARTS = { train: t`Training part`, val: t`Validation part`, test: t`Test part`, all: t`All parts`, unseen: t`Unseen photos` };

const lesson = (html) => Object.assign(h("div", { class: "lesson" }), { innerHTML: html });
const options = (pairs, chosen) => pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
const menu = (label, pairs, chosen, choose) =>
  h("select", { class: "field", "aria-label": label, onchange: (event) => choose(event.target.value) }, options(pairs, chosen));

function fetchButton(missing, fetched, complain) {
  const text = missing === 1 ? t`Fetch 1 more photo from COCO` : t`Fetch ${missing} more photos from COCO`;
  const button = h("button", { class: "button", title: t`The server downloads them from cocodataset.org, once.` }, text);
  button.addEventListener("click", async () => {
    fill(button, t`Fetching…`).disabled = true;
    try {
      await post("failures/fetch");
      button.remove();
      fetched();
    } catch (error) {
      fill(button, text).disabled = false;
      complain(error);
    }
  });
  return button;
}

export async function mount(root) {
  const [{ data, missing }, text] = await Promise.all([get("failures/opening"), prose("failures")]);
  const wanted = { source: data ? "data" : modelNamed(state.model).world, part: data?.part, kind: "", type: "", page: 1 };
  const asking = latest();
  let [cards, timer] = [new Map(), null];

  const problem = h("p", { class: "problem", role: "alert" });
  const notice = h("p", { class: "notice" });
  const progress = h("p", { class: "progress soft", role: "status" });
  const gallery = h("div", { class: "gallery" });
  const [models, key] = [h("div"), h("div")];
  const complain = (error) => fill(problem, error.message);
  const change = (changes) => load(Object.assign(wanted, { page: 1 }, changes));
  const tiles = kindTiles((kind) => change({ kind }));
  const types = menu(t`Question type`, [], "", (type) => change({ type }));
  const parts = data && menu(t`Part of the data`, data.parts.map((part) => [part, PARTS[part]]), data.part, (part) => change({ part }));
  const more = h("div", {}, missing > 0 && fetchButton(missing, () => change({}), complain));

  const turnTo = (page) => change({ page }).then(() => bringIntoView(tiles.element));
  const back = h("button", { class: "button", onclick: () => turnTo(wanted.page - 1) }, t`Previous`);
  const next = h("button", { class: "button", onclick: () => turnTo(wanted.page + 1) }, t`Next`);
  const goTo = (event) => turnTo(Math.min(pageNumber.max, Math.max(1, Math.round(event.target.value))));
  const pageNumber = h("input", { class: "field", type: "number", min: 1, "aria-label": t`Page`, onchange: goTo });
  const pageCount = h("span");
  const pager = h("nav", { class: "row-of pager", "aria-label": t`Pages`, hidden: true }, back, t`Page`, pageNumber, pageCount, next);

  /** A card that is already on screen stays as it is, while more of a data set is answered. */
  function showCards(cases, model) {
    const old = cards;
    cards = new Map(
      cases.map((found, at) => {
        const id = JSON.stringify([at, found, model.name]);
        return [id, old.get(id) ?? card(found, model)];
      }),
    );
    for (const [id, element] of old) if (!cards.has(id)) element.remove();
    [...cards.values()].forEach((element, at) => element.isConnected || gallery.insertBefore(element, gallery.children[at]));
  }

  function show(reply) {
    const { cases, done, total, page, pages, leftOut, trainedOn } = reply;
    const model = modelNamed(wanted.model);
    showCards(cases, model);
    tiles.show(reply.counts, wanted.kind);
    fill(key, model.layers > 0 && legend(model.grid));
    fill(problem);
    const seen = reply.trainedOnShown
      ? t`The model trained on ${trainedOn} of these photos, which flatters it.`
      : t`The model trained on ${trainedOn} of the photos, so they are left out.`;
    const notices = [trainedOn > 0 && seen, leftOut > 0 && t`${leftOut} of the photos had to be left out. ${t(reply.why)}`];
    fill(notice, notices.filter(Boolean).join(" ") || false);
    const named = ["", ...new Set([...reply.types, wanted.type].filter(Boolean))];
    types.hidden = named.length < 2;
    if (named.join() !== [...types.options].map(({ value }) => value).join()) {
      fill(types, options(named.map((type) => [type, t(type) || t`Any question`]), wanted.type));
    }
    if (wanted.page !== page || document.activeElement !== pageNumber) pageNumber.value = page;
    [wanted.page, pageNumber.max] = [page, pages];
    [pager.hidden, back.disabled, next.disabled] = [pages === 1, page === 1, page === pages];
    fill(pageCount, t`of ${pages}`);
    if (done < total) {
      fill(progress, h("progress", { value: done, max: total }), t`Answering: ${done} of ${total} photos`);
      timer = setTimeout(() => state.tab === "failures" && load(), POLL_MS);
    } else {
      fill(progress, !cases.length && t`No case passes these filters.`);
      gallery.ariaBusy = false;
    }
  }

  function load() {
    clearTimeout(timer);
    gallery.ariaBusy = true;
    return asking(post("failures/cases", wanted), show, (error) => {
      showCards([]);
      fill(progress);
      complain(error);
    });
  }

  /** Offers the models that were made for the source's kind of picture, and any from --model. */
  function offerModels() {
    const world = wanted.source === "data" ? data.world : wanted.source;
    const offered = state.models.filter((model) => model.world === world || model.family === "file");
    const choices = offered.length ? offered : state.models;
    const suited = wanted.source === "data" ? data.model : modelNamed(state.model).world === world && state.model;
    const names = choices.map(({ name }) => name);
    wanted.model = [wanted.model, suited, world, ...names].find((name) => names.includes(name));
    fill(models, switcher(t`Model`, choices.map((model) => [model.name, h("code", {}, model.label)]), wanted.model, (model) => change({ model })));
    more.hidden = wanted.source !== "photos";
    if (parts) parts.hidden = wanted.source !== "data";
  }

  function chooseSource(source) {
    Object.assign(wanted, { source, model: null });
    offerModels();
    change({ kind: "", type: "" });
  }

  const sources = [["photos", t`Photos`], ["scenes", t`Scenes`], ...(data ? [["data", data.name]] : [])];
  fill(
    root,
    h(
      "div",
      { class: "row-of choices" },
      switcher(t`Source`, sources, wanted.source, chooseSource),
      models,
      h(
        "div",
        { class: "row-of filters" },
        parts,
        types,
        menu(t`Confidence`, CONFIDENCES, "", (range) => change({ confidence: range.split(",").map(Number) })),
      ),
    ),
    tiles.element,
    h(
      "div",
      { class: "row-of key" },
      key,
      h("span", { class: "soft" }, h("i", { class: "swatch truth" }), t`where to look`),
      h("span", { class: "soft" }, h("i", { class: "swatch guess" }), t`strongest region`),
      progress,
      more,
    ),
    problem,
    notice,
    gallery,
    pager,
    h("div", { class: "reading" }, lesson(text.Kinds), lesson(text.Caveats)),
  );
  fill(progress, h("progress"), t`Answering…`);
  follow("failures", ["tab", "models"], () => {
    offerModels();
    load();
  });
}
