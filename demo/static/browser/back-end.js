// The back end of the exported page: every route of the server, answered in the browser. See shell/server.js.

import { keep, photoAddress, photoFile } from "./album.js";
import { answer } from "./answers.js";
import { ASK } from "./ask.js";
import { FAILURES } from "./failures.js";
import { contents, jsonOf } from "./files.js";
import { HOW } from "./how.js";
import { needsPython } from "./messages.js";
import { TOUR } from "./tour.js";
import { WHY } from "./why.js";

const PAGE = new URL("../../", import.meta.url);

const textsIn = (lang) => jsonOf(contents.texts[lang]);

async function language({ wanted }) {
  const codes = wanted.split(",").map((tag) => tag.toLowerCase().split("-")[0]);
  return (await textsIn(codes.find((code) => Object.hasOwn(contents.texts, code)) ?? "en")).language;
}

const ROUTES = {
  answer,
  language,
  photo: photoFile,
  prose: async ({ name, lang }) => (await textsIn(lang)).prose[name],
  "how/text": async ({ lang }) => (await textsIn(lang)).how,
  ...{ ...ASK, ...HOW, ...WHY, ...TOUR, ...FAILURES },
};

export const backEnd = {
  async call(route, { query, body }) {
    if (Object.hasOwn(contents.replies, route)) return structuredClone(contents.replies[route]);
    if (!Object.hasOwn(ROUTES, route)) throw needsPython();
    return ROUTES[route](body ?? query);
  },
  address: (route, query) => (route === "photo" ? photoAddress(query) : new URL(route, PAGE).href),
  upload: keep,
};
