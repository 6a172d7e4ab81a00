// Four regions and three named features. The student types the numbers; Python runs the layers.

import { latest, post } from "../shell/server.js";
import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { bar } from "./marks.js";
import { lesson, number, symbol } from "./text.js";

const FEATURES = [t`round`, t`red`, t`blue`];
const REGIONS = ["A", "B", "C", "D"];
const MOST = 0.5; // a weight or a feature above this is worth a mention
const BOXES = [[0, 1, 0], [0, 0, 1], [0, 0, 0]];
// Each is the four regions, then the query.
const PRESETS = {
  [t`A red ball`]: [[1, 1, 0], ...BOXES, [1, 0, 0]],
  [t`Paint the ball blue`]: [[1, 0, 1], ...BOXES, [1, 0, 0]],
  [t`Look for blue`]: [[1, 1, 0], ...BOXES, [0, 0, 1]],
  [t`Take the ball away`]: [[0, 0, 0], ...BOXES, [1, 0, 0]],
};

const total = (values) => values.reduce((sum, value) => sum + value);
const head = (name, attributes) => h("th", { scope: "col", ...attributes }, name);
const figures = (vector) => vector.map((value) => h("td", {}, number(value)));
const tuple = (vector, digits) => `(${vector.map((value) => number(value, digits)).join(", ")})`;

/** A thing that looks as its numbers say. */
const thing = ([round, red, blue]) =>
  h("i", { class: "thing", style: `--round: ${round}; --red: ${red}; --blue: ${blue}`, "aria-hidden": true });

function layerTable(look, layer, w_p) {
  const regions = REGIONS.map((name, at) =>
    h(
      "tr",
      { class: look.p[at] > MOST && "most" },
      h("th", { scope: "row" }, name, thing(look.regions[at])),
      figures([...look.h[at], look.scores[at]]),
      h("td", { class: "weight" }, bar(look.p[at]), number(look.p[at])),
    ),
  );
  const vector = (name, values, more) => h("tr", { class: more }, h("th", { scope: "row" }, name), figures(values));
  return h(
    "table",
    { "data-layer": layer },
    h("caption", {}, h("b", {}, t`Layer ${layer}`), t` has `, symbol("W"), h("sub", {}, "P"), ` = ${tuple(w_p, 0)}`),
    h("tr", {}, head([t`match`, " ", symbol("h")]), [...FEATURES, t`score`, t`weight`].map((name) => head(name))),
    regions,
    vector([t`query`, " ", symbol("u", layer - 1)], look.query, "first-vector"),
    vector(["+ ", t`seen`, " ", symbol("ṽ")], look.seen),
    vector(["= ", symbol("u", layer)], look.refined, "refined"),
    Math.abs(total(look.p) - 1) > 0.001 &&
      h("tr", {}, h("td", { class: "soft rounded", colspan: 6 }, t`The weights sum to ${number(total(look.p))}, because each was rounded.`)),
  );
}

/** The arithmetic of the region that a layer chose, as a student would write it. */
function working(look, layer, { gain, bias, w_p }) {
  const at = look.p.indexOf(Math.max(...look.p));
  const signed = (value, digits) => (value < 0 ? `(${number(value, digits)})` : number(value, digits));
  const exp = (score) => `exp(${number(score)})`;
  const lines = [
    ...FEATURES.map((name, j) => `${name}: tanh(${gain} × (${number(look.regions[at][j])} + ${number(look.query[j])}) − ${-bias}) = ${number(look.h[at][j])}`),
    `${t`score`}: ${look.h[at].map((value, j) => `${signed(w_p[layer - 1][j], 0)} × ${signed(value)}`).join(" + ")} = ${number(look.scores[at])}`,
    `${t`weight`}: ${exp(look.scores[at])} / (${look.scores.map(exp).join(" + ")}) = ${number(look.p[at])}`,
    `${t`seen`}: ${look.p.map((p, i) => `${number(p)} ${REGIONS[i]}`).join(" + ")} = ${tuple(look.seen)}`,
  ];
  return h("div", {}, h("b", {}, t`Layer ${layer}, region ${REGIONS[at]}`), lines.map((line) => h("p", {}, line)));
}

/** What happened, in one sentence. */
function story([first, second]) {
  const target = ({ p }) => (Math.max(...p) > MOST ? t`looks at ${REGIONS[p.indexOf(Math.max(...p))]}` : t`finds no clear match`);
  const sought = (query) => FEATURES.filter((_, at) => query[at] > MOST).join(t` and `) || t`nothing much`;
  const [before, after] = [first, second].map((look) => h("b", {}, `“${sought(look.query)}”`));
  return t`Layer 1 has the query ${before} and ${target(first)}. It adds what it saw, so layer 2 has ${after} and ${target(second)}.`;
}

export function toy() {
  const [layers, worked] = [h("div", { class: "layers" }), h("div", { class: "worked" })];
  const problem = h("p", { class: "problem", role: "alert" });
  const told = h("p", { class: "story", "aria-live": "polite" });
  const things = REGIONS.map(() => h("span"));
  const inputs = [...REGIONS.map((name) => t`Region ${name}`), t`Query`].map((name) =>
    FEATURES.map((feature) =>
      h("input", { class: "field", type: "number", min: 0, max: 1, step: 0.1, "aria-label": `${name}, ${feature}`, oninput: run }),
    ),
  );
  const row = (name, at) => h("tr", {}, h("th", { scope: "row" }, name), inputs[at].map((input) => h("td", {}, input)));
  const table = h(
    "table",
    { class: "given" },
    h("caption", {}, h("b", {}, t`Your numbers`), t`, from 0 to 1`),
    h("tr", {}, head([t`region`, " ", symbol("v")]), FEATURES.map((name) => head(name))),
    REGIONS.map((name, at) => row([name, things[at]], at)),
    row([t`query`, " ", symbol("u", 0)], REGIONS.length),
  );
  const presets = Object.entries(PRESETS).map(([name, rows]) =>
    h("button", { type: "button", class: "chip", onclick: () => set(rows) }, name),
  );

  const newest = latest();
  function run() {
    const rows = inputs.map((fields) => fields.map((input) => input.valueAsNumber));
    Object.values(PRESETS).forEach((preset, at) => (presets[at].ariaPressed = String(preset) === String(rows)));
    const refused = (error) => {
      fill(problem, error.message);
      fill(told);
      layers.classList.add("stale");
    };
    newest(post("how/toy", rows), draw, refused);
  }

  function draw(reply) {
    // A third decimal place is rounded in its field too, or the rest would not follow from what is shown.
    const rows = [...reply.looks[0].regions, reply.looks[0].query];
    inputs.forEach((fields, at) => fields.forEach((input, j) => input.valueAsNumber === rows[at][j] || (input.value = rows[at][j])));
    fill(problem);
    fill(told, story(reply.looks));
    layers.classList.remove("stale");
    things.forEach((slot, at) => fill(slot, thing(rows[at])));
    fill(layers, reply.looks.map((look, at) => layerTable(look, at + 1, reply.w_p[at])));
    fill(worked, reply.looks.map((look, at) => working(look, at + 1, reply)));
  }

  function set(rows) {
    inputs.forEach((fields, at) => fields.forEach((input, j) => (input.value = rows[at][j])));
    run();
  }

  set(Object.values(PRESETS)[0]);
  return h(
    "div",
    { class: "toy stack" },
    lesson(["toy"]),
    h("div", { class: "row-of" }, presets),
    h("div", { class: "card sheet" }, table, layers),
    problem,
    told,
    h("div", { class: "weights" }, lesson(["toy weights"])),
    h("details", {}, h("summary", {}, t`Show the working`), worked),
  );
}
