// One line above Ask: how far a backbone's download is, or why the page opened on scenes.

import { isPending } from "../shell/downloads.js";
import { get } from "../shell/server.js";
import { modelNamed, site, state, subscribe } from "../shell/state.js";
import { fill, h, percent } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { open } from "./open.js";

export function notice(complain) {
  // The figure is outside the status, or a screen reader would read it out every second.
  const [sentence, meter] = [h("span", { role: "status" }), h("span", { class: "meter" })];
  const onclick = () => get("start").then(({ opening }) => open(opening), complain);
  const onward = h("button", { type: "button", class: "link", onclick }, t`Show a photo`);
  const element = h("p", { id: "ask-notice", class: "notice" }, sentence, meter, onward);
  let photoAnswered = false;

  function text(download) {
    if (download?.failure) return `${t`Scenes work without the download.`} ${t(download.failure)}`;
    if (download) return t`Downloading the image backbone for photos, once. Scenes work meanwhile.`;
    if (photoAnswered) return "";
    return site.opening.awaits ? t`The download is done: photos work now.` : t(site.opening.notice);
  }

  function draw() {
    photoAnswered ||= Boolean(state.answer) && modelNamed(state.answer.case.model)?.world === "photos";
    const download = state.downloads.find(({ failure }) => !failure) ?? state.downloads[0];
    const said = text(download);
    if (said !== sentence.textContent) fill(sentence, said);
    fill(meter, download?.share != null && [h("progress", { value: download.share, "aria-hidden": true }), percent(download.share)]);
    onward.hidden = !site.opening.awaits || isPending(site.opening.awaits) || photoAnswered;
    element.hidden = !said;
  }

  subscribe(["answer", "downloads"], draw);
  draw();
  return element;
}
