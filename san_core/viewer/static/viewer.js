// One result, whole: question, answer, maps, legend and styles. It draws the JSON that it is given
// and calls no server. The page arranges the same parts among its own controls: see ask/index.js.

import { amongChoices, said, unknownWords } from "./answer.js";
import { fill, h } from "./dom.js";
import { english, meaningOf, t, useCatalogue } from "./language.js";
import { Maps, panelsOf } from "./maps.js";
import { Scale } from "./scale.js";
import { bars, styleSwitch } from "./widgets.js";

export class Viewer {
  /** Takes over `host` with a shadow tree, so that its styles and those around it never mix. */
  constructor(host, { css, scale }) {
    this.scale = new Scale(scale);
    this.maps = new Maps({ scale: this.scale });
    this.heading = h("div", { class: "heading", role: "status" });
    this.styles = h("div");
    this.model = h("p", { class: "model soft" });
    const tools = h("div", { class: "tools" }, this.styles, this.model, this.maps.key);
    this.result = h("div", { class: "result", hidden: true }, this.heading, this.maps.element, tools);
    this.waiting = h("p", { class: "waiting soft" }, t`The answer and its attention maps will appear here.`);
    this.root = h("div", { id: "san" }, this.waiting, this.result); // the id that the style sheets expect
    host.attachShadow({ mode: "open" }).append(h("style", {}, css), this.root);
  }

  /** Draws the JSON of `viewer_json`, or nothing. A style that the reader chose stays chosen. */
  async show(result) {
    this.wanted = result;
    if (result) {
      useCatalogue(result.catalogue);
      this.scale.style = this.chosen ?? result.style;
      await this.maps.show(panelsOf(result, result.photo, this.scale));
      if (this.wanted !== result) return;
      this.describe(result);
    } else this.maps.clear();
    this.result.hidden = !result;
    this.waiting.hidden = Boolean(result);
  }

  describe(result) {
    const restyle = (style) => this.scale.restyle((this.chosen = style), this.root);
    const asked = h("div", {}, h("p", { class: "question", dir: "auto" }, english(result.question, meaningOf(result.question))), said(result), amongChoices(result), unknownWords(result));
    fill(this.heading, asked, bars(result.top));
    fill(this.styles, result.attention.length > 0 && styleSwitch(this.scale, restyle));
    fill(this.model, t`Model ${result.model}`);
  }
}
