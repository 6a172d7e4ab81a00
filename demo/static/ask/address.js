// The address holds what is on screen, so that reload, Back and a copied link all give it again.

import { boxesOf, experimentOf } from "../shell/boxes.js";
import { embedded, HOME } from "../shell/host.js";
import { addressWith, presentQuery, tellSpace } from "../shell/query.js";
import { get } from "../shell/server.js";
import { modelNamed, site, state, subscribe, update } from "../shell/state.js";
import { showTab, wentBeyond } from "../shell/tabs.js";
import { t } from "../viewer/language.js";
import { styleNames } from "../viewer/widgets.js";
import { modelFor } from "./models.js";
import { firstQuestion, open } from "./open.js";

const PARTS = ["photo", "question", "model", "experiment", "style", "beside", "question2", "model2", "tab"];
const TYPING_MS = 2000; // a question that changes again this soon is one step back, not two
const ANSWER_MS = 150;

/** Whoever has the key of a visitor's own photo or model could use it, so a link gets only this word. */
const hidden = (value) => /^(upload|yours)[:-]/.exec(value)?.[1];
const NOT_SHARED = {
  upload: t`Its photo was somebody's own, and never goes into a link.`,
  yours: t`Its model was somebody's own, and never goes into a link.`,
};

function described() {
  const { photo, question, model, boxes, style, beside, tab } = state;
  const parts = {
    ...{ photo, question, model },
    experiment: boxes.length ? JSON.stringify(boxes) : null,
    style: style === "outline" ? null : style,
    ...(beside && { beside: 1, question2: beside.question, model2: beside.model }),
    tab: tab === "ask" ? null : tab,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value != null));
}

function shareable(parts) {
  const query = new URLSearchParams(parts);
  for (const name of ["photo", "model", "model2"]) if (hidden(parts[name])) query.set(name, hidden(parts[name]));
  return query;
}

export const canBeLinked = () => ![state.photo, state.model, state.beside?.model].some(hidden);

export function link() {
  const lang = !embedded && presentQuery().get("lang");
  return new URL(addressWith(shareable({ ...described(), ...(lang && { lang }) })), HOME).href;
}

function boxesIn(text = "[]") {
  try {
    const written = JSON.parse(text);
    const boxes = Array.isArray(written) ? written : boxesOf(written);
    experimentOf(boxes, { layers: Infinity });
    return boxes;
  } catch {
    throw new Error(t`It was cut short: copy it again.`);
  }
}

/** The case that an address names, once the server has accepted it. Gaps are filled in. */
async function caseIn(parts) {
  if (!["photo", "question", "model", "experiment"].some((name) => name in parts)) return site.opening;
  for (const value of [parts.photo, parts.model]) if (Object.hasOwn(NOT_SHARED, value)) throw new Error(NOT_SHARED[value]);
  if (parts.model && !modelNamed(parts.model)) throw new Error(t`This page does not offer its model.`);
  const first = parts.model ? site.first[modelNamed(parts.model).world] : site.opening;
  const photo = parts.photo ?? first.photo;
  const model = parts.model || modelFor(photo);
  const question = parts.question ?? (photo === first.photo ? first.question : await firstQuestion(photo, model));
  // Only the photo is tried: a refused question is shown as refused, as it was before the reload.
  await get("ask/check", { photo });
  return { photo, question, model, boxes: boxesIn(parts.experiment) };
}

/** Shows what the address names, and from then on keeps the address up to date. */
export async function followAddress(complain) {
  let [written, typedAt, restoring] = [null, -Infinity, null];

  async function restore(popstate) {
    // The history entry has the keys that the address leaves out, and only this browser has it.
    const parts = (restoring = embedded ? {} : { ...(history.state?.san ?? Object.fromEntries(presentQuery())) });
    const isLink = !history.state?.san;
    const unopened = (error) => ({ ...site.opening, fault: isLink ? new Error(t`The link could not be opened. ${error.message}`) : error });
    const found = await caseIn(parts).catch(unopened);
    if (restoring !== parts) return;
    const beside = "beside" in parts ? { question: parts.question2, model: modelNamed(parts.model2)?.name } : null;
    open(found).then(() => found.fault && complain(found.fault));
    update({ style: Object.hasOwn(styleNames(), parts.style) ? parts.style : "outline", beside });
    const tab = () => (!popstate && wentBeyond("ask") ? state.tab : (parts.tab ?? "ask")); // a click while the page loads wins
    // Not awaited by the caller: Ask has to finish being filled before another tab can be shown.
    function restored() {
      if (restoring !== parts) return;
      [written, restoring] = [described(), null];
      // With its gaps filled in, so that Back gives this case whatever has been chosen since.
      if (!embedded && !found.fault && !site.opening.awaits && !site.opening.notice) history.replaceState({ san: written }, "");
    }
    setTimeout(() => showTab(tab()).catch(complain).then(restored));
  }

  function write() {
    const parts = described();
    const changed = restoring ? [] : PARTS.filter((name) => parts[name] !== written[name]);
    if (!changed.length) return;
    const typed = changed.every((name) => name.startsWith("question")) && document.activeElement.matches("textarea");
    const others = [...presentQuery()].filter(([name]) => !PARTS.includes(name));
    const query = new URLSearchParams([...shareable(parts), ...others]);
    history[typed && performance.now() - typedAt < TYPING_MS ? "replaceState" : "pushState"]({ san: parts }, "", addressWith(query));
    [written, typedAt] = [parts, typed ? performance.now() : -Infinity];
    tellSpace(query);
  }

  await restore();
  if (embedded) return;
  // All that one click changes is one step back. A new question waits for its answer, which writing would slow.
  subscribe(["photo", "model", "boxes", "style", "beside", "tab", "answer"], () => setTimeout(write));
  subscribe(["question"], () => setTimeout(write, ANSWER_MS));
  addEventListener("popstate", restore);
}
