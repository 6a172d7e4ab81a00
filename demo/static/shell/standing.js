// One line, over whichever tab is open, while the page waits for the network or in a queue, or needs a reload.

import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { watchConnection } from "./connection.js";

function wayOn(ended) {
  const [sentence, label] =
    ended === "restarted"
      ? [t`The server has restarted, so your uploaded photos and trained models are gone.`, t`Reload the page`]
      : [t`You are signed out. After a restart of the server, your uploaded photos and trained models are gone too.`, t`Sign in again`];
  return [sentence, " ", h("button", { type: "button", class: "button primary", onclick: () => location.reload() }, label)];
}

export function standing() {
  const element = h("p", { id: "san-standing", role: "status" });
  watchConnection(({ lost, place, ended }) => {
    if (ended) return element.querySelector("button") ?? fill(element, wayOn(ended));
    const queued = place ? t`The server is busy: you are number ${place} in the queue.` : "";
    const sentence = lost ? t`Reconnecting… The page will carry on by itself.` : queued;
    if (sentence !== element.textContent) fill(element, sentence || null);
  });
  return element;
}
