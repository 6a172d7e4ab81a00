// A line chart of one figure over a run, with the run before it for comparison.

import { fill, h, svg } from "../viewer/dom.js";
import { t } from "../viewer/language.js";

export class Curve {
  /** `top(values)` is where the axis ends, and `write(value)` puts a figure into words. */
  constructor({ name, title, top, write }) {
    Object.assign(this, { name, title, top, write });
    this.value = h("b");
    this.axis = h("div", { class: "axis", "aria-hidden": true });
    this.end = h("span");
    this.plot = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" });
    this.element = h(
      "figure",
      { class: "curve card", "data-curve": name },
      h("figcaption", {}, h("span", {}, title), this.value),
      this.axis,
      this.plot,
      h("div", { class: "ends", "aria-hidden": true }, h("span", {}, t`start`), this.end),
    );
  }

  show(frames, earlier, now) {
    const valueOf = (frame) => frame[this.name];
    const top = this.top([...frames, ...earlier].map(valueOf));
    // Runs differ in length, so they share an axis of questions. By their fractions, the slower learner could look the quicker.
    const longest = Math.max(frames[0]?.length ?? 0, earlier[0]?.length ?? 0);
    const point = (frame) => `${(frame.fraction * frame.length) / longest},${1 - valueOf(frame) / top}`;
    const line = (kind, some) => svg("polyline", { class: kind, points: some.map(point).join(" ") });
    fill(this.axis, [top, top / 2, 0].map((tick) => h("span", {}, this.write(tick))));
    fill(this.end, longest ? t`after ${(Math.round(longest / 1000) * 1000).toLocaleString("en")} questions` : t`end of training`);
    fill(this.value, now && this.write(valueOf(now)));
    fill(
      this.plot,
      svg("path", { class: "rules", d: "M0 0H1 M0 .5H1 M0 1H1" }),
      line("earlier", earlier),
      line("this-run", frames),
      now && svg("path", { class: "now", d: `M${point(now)}h0` }),
    );
    const [first, last] = [frames[0], frames.at(-1)].map((frame) => frame && this.write(valueOf(frame)));
    this.plot.setAttribute("aria-label", `${this.title}: ${first ? t`from ${first} to ${last}` : t`nothing yet`}`);
  }
}
