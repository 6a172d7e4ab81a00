// "Why two layers": edit a scene, ask about it, and see the models attempt it side by side.

import { legend } from "../shell/panel.js";
import { get, latest, post, prose } from "../shell/server.js";
import { follow, state } from "../shell/state.js";
import { recallRuns } from "../shell/training.js";
import { twoQueries } from "../shell/two-queries.js";
import { questionField } from "../shell/typing.js";
import { fill, h } from "../viewer/dom.js";
import { english, meaningOf, named, t } from "../viewer/language.js";
import { Attempts } from "./attempts.js";
import { Editor, refOf } from "./editor.js";
import { measuredTable, stepsInWords } from "./table.js";

const lesson = (html, name = "") => Object.assign(h("div", { class: `lesson ${name}` }), { innerHTML: html });

function truthOf({ answer, steps, note, attempts }) {
  const unknown = attempts[0].unknown_words;
  const step = ({ name }, at) => h("li", {}, h("span", { class: "step" }, at + 1), named(name));
  return [
    meaningOf(attempts[0].plain) && h("span", { class: "meant" }, meaningOf(attempts[0].plain)),
    answer && [
      h("span", { class: "soft" }, t`True steps`),
      h("ol", {}, steps.map(step)),
      h("span", {}, h("span", { class: "soft" }, t`Right answer`), " ", h("b", {}, english(answer))),
    ],
    h("p", { class: "notice" }, t(note) || null, unknown.length > 0 && [" ", t`The models never saw: ${unknown.join(", ")}.`]),
  ];
}

function onPhoto(asked, text) {
  const maps = h("div");
  twoQueries(asked).then((both) => fill(maps, both), (error) => fill(maps, h("p", { class: "soft" }, error.message)));
  return h("div", { class: "card on-photo" }, lesson(text["On a photo"]), maps);
}

export async function mount(root) {
  const [opening, text] = await Promise.all([get("why/opening"), prose("why"), recallRuns()]);
  const [comparing, picking, attempts] = [latest(), latest(), new Attempts()];
  const truth = h("div", { class: "truth-line", "aria-live": "polite" });
  const problem = h("p", { class: "problem", role: "alert" });
  const complain = (error) => fill(problem, error.message);
  const editor = new Editor(opening, compare, complain);
  const question = questionField({ "aria-label": t`Your question about the scene` }, compare).show(opening.question);
  const outcome = h("div", { class: "outcome" }, problem, truth, attempts.element);
  let hops = 2;

  const pickers = [1, 2, 3].map((wanted) =>
    h("button", { class: "chip", onclick: () => pick(wanted, refOf(editor.objects)) }, stepsInWords(wanted)),
  );

  function markSteps(steps) {
    editor.mark(steps);
    pickers.forEach((button, at) => (button.ariaPressed = at + 1 === steps.length));
    hops = Math.min(steps.length || hops, pickers.length);
  }

  function compare() {
    editor.mark([]);
    outcome.ariaBusy = true;
    const asked = { photo: refOf(editor.objects), question: question.value };
    const [{ objects }, own] = [editor, state.models.find((model) => model.family === "yours")?.name];
    const show = (reply) => {
      fill(problem);
      fill(truth, truthOf(reply));
      markSteps(reply.steps);
      attempts.element.inert = false;
      const present = () => objects === editor.objects && asked.question === question.value;
      return attempts.show(reply.attempts, { ...asked, objects }).then(() => present() && (outcome.ariaBusy = false), complain);
    };
    const refuse = (error) => {
      complain(error);
      fill(truth);
      markSteps([]);
      attempts.element.inert = true; // and dimmed: these answers are to an earlier question
    };
    return comparing(post("why/compare", { ...asked, own }), show, refuse);
  }

  function pick(wanted, photo) {
    const before = { objects: editor.objects, question: question.value };
    const use = (picked) => {
      if (editor.objects !== before.objects || question.value !== before.question) return;
      if (!photo) editor.load(picked.scene.objects);
      question.show(picked.question);
      return compare();
    };
    return picking(post("why/pick", { hops: wanted, photo, question: question.value }), use, complain);
  }

  function startAgain() {
    editor.load(opening.scene.objects);
    question.show(opening.question);
    compare();
  }

  const again = h("button", { class: "button", onclick: startAgain }, t`Opening scene`);
  const newScene = h("button", { class: "button primary", onclick: () => pick(hops, "") }, t`New scene`);
  fill(
    root,
    h(
      "div",
      { class: "contest" },
      h(
        "div",
        { class: "asking" },
        question,
        h("div", { class: "row-of", role: "group", "aria-label": t`Pick a question` }, h("span", { class: "soft" }, t`or pick`), pickers),
      ),
      h(
        "div",
        { class: "editor" },
        editor.board,
        editor.palette,
        h("div", { class: "row-of" }, newScene, again, editor.remove),
        lesson(text.Editing, "hint"),
        legend(opening.grid),
      ),
      outcome,
    ),
    h(
      "div",
      { class: "evidence" },
      h("div", { class: "card measured" }, lesson(text.Table), opening.table.length > 0 && measuredTable(opening.table), lesson(text.Method, "hint")),
      lesson(text.Caveats, "caveats"),
    ),
    onPhoto(opening.onPhoto, text),
  );
  editor.load(opening.scene.objects);
  follow("why", ["models"], compare);
}
