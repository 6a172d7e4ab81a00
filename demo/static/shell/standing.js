// One line, over whichever tab is open, while the page waits for the network or in a queue.

import { fill, h } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { watchConnection } from "./connection.js";

export function standing() {
  const element = h("p", { id: "san-standing", role: "status" });
  watchConnection(({ lost, place }) => {
    const queued = place ? t`The server is busy: you are number ${place} in the queue.` : "";
    const sentence = lost ? t`Reconnecting… The page will carry on by itself.` : queued;
    if (sentence !== element.textContent) fill(element, sentence || null);
  });
  return element;
}
