// One line, over whichever tab is open, about what the browser is fetching or working on.

import { fill, h, percent } from "../viewer/dom.js";
import { t } from "../viewer/language.js";

export const progressLine = h("p", { id: "san-progress" });

const tasks = new Set();

/** The figure is outside the status, or a screen reader would read it out again and again. */
function draw() {
  const task = [...tasks].at(-1);
  if (!task) return fill(progressLine);
  if (progressLine.firstChild !== task.status) fill(progressLine, task.status, task.meter);
  const [done, all] = ["done", "all"].map((part) => [...tasks].reduce((sum, other) => sum + other[part], 0));
  fill(task.meter, task.all > 0 && [h("progress", { value: done / all, "aria-hidden": true }), percent(Math.floor((100 * done) / all) / 100)]);
}

/** Shows the sentence until `work(advance)` is over. With `all` bytes to fetch, `advance(done)` moves a bar. */
export async function showing(sentence, work, all = 0) {
  const task = { status: h("span", { role: "status" }, sentence), meter: h("span"), done: 0, all };
  tasks.add(task);
  draw();
  try {
    return await work((done) => draw((task.done = done)));
  } finally {
    tasks.delete(task);
    draw();
  }
}

/** Shows the sentence until it is closed. */
export function tell(sentence) {
  const close = h("button", { type: "button", class: "button" }, t`Close`);
  return showing([sentence, close], () => new Promise((closed) => close.addEventListener("click", closed)));
}
