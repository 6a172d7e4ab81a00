// Asking without English: a question is put together from phrases, and its English goes to the model.

import { language, switchTo } from "../shell/choose-language.js";
import { bringIntoView } from "../shell/host.js";
import { get, latest } from "../shell/server.js";
import { follow, state, subscribe, update } from "../shell/state.js";
import { fill, h } from "../viewer/dom.js";
import { named, t } from "../viewer/language.js";

const BEFORE_A_VOWEL = /\ba (?=[aeiou])(?!u[^aeiou][aeiou]|eu)/; // by its sound: "a uniform", "an umbrella"
const option = (value, text) => h("option", { value }, text);

export function phrases() {
  if (language.code === "en") return null;
  const [things, frames] = [t`A thing`, t`What to ask about it`].map((label) => h("select", { class: "field", "aria-label": label, onchange }));
  const newest = latest();
  let offered = { frames: [], here: [], things: [] };

  function onchange() {
    frames.value ||= offered.frames[0];
    things.value ||= [...offered.here, ...offered.things][0];
    update({ question: frames.value.replace("{0}", things.value).replace(BEFORE_A_VOWEL, "an ") });
    bringIntoView(document.getElementById("ask-question")); // on a phone, it lies far above
  }

  /** The menus show the present question if it is one of theirs, so that any other choice is a change. */
  function match() {
    const question = state.question.replace(/\ban /, "a ");
    const thingIn = (frame) => new RegExp(`^${frame.replace("?", "\\?").replace("{0}", "(.+)")}$`).exec(question)?.[1];
    const frame = offered.frames.find((each) => offered.things.includes(thingIn(each)));
    [frames.value, things.value] = frame ? [frame, thingIn(frame)] : ["", ""];
  }

  function show(found) {
    offered = found;
    const { compare } = new Intl.Collator(language.code);
    const listed = (names) => names.map((name) => [name, `${named(name)} ${name}`]).sort((a, b) => compare(a[1], b[1])).map((pair) => option(...pair));
    const group = (label, names) => names.length > 0 && h("optgroup", { label }, listed(names));
    fill(things, option("", t`A thing`), group(t`For this picture`, found.here), group(t`All that the model knows`, found.things));
    fill(frames, option("", t`What to ask about it`), found.frames.map((frame) => option(frame, t({ id: frame, values: ["……"] }))));
    for (const menu of [things, frames]) menu.options[0].disabled = true;
    match();
  }

  // A refusal is already on screen as the answer's.
  follow("ask", ["photo", "model"], ({ photo, model }) => newest(get("ask/phrases", { photo, model }), show, () => {}));
  subscribe(["question"], match);
  return h("div", { id: "ask-phrases", class: "row-of" }, h("span", { class: "soft" }, t`Put a question together`), things, frames);
}

/** For a question typed in a language that the page has: a button that leads to its phrases. */
export function wayToPhrases(question) {
  const typedIn = language.offered.find(({ script }) => script && new RegExp(`\\p{Script=${script}}`, "u").test(question));
  if (!typedIn) return null;
  const here = typedIn.code === language.code;
  const onclick = () => (here ? document.querySelector("#ask-phrases select").focus() : switchTo(typedIn.code));
  return h("button", { type: "button", class: "button", lang: typedIn.code, onclick }, typedIn.invitation);
}
