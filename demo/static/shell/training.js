// The visitor's own training run. It is followed whichever tab is open, and again after a reload.

import { pause, randomKey } from "./connection.js";
import { post } from "./server.js";
import { addModel, state, update } from "./state.js";

const POLL_MS = 400;
const STORED = ["san-run", "san-run-before"];

let recalled;

export const isLive = (run) => ["starting", "waiting", "running"].includes(run?.state);

/** The last run that gave a model. */
export const ownRun = () => (state.run?.model ? state.run : state.runBefore);

// A frame may be refused storage. A key is stored before the server hears of it, in case its reply is lost.
async function remember() {
  [state.run, state.runBefore].forEach((run, at) => sessionStorage.setItem(STORED[at], run?.key ?? ""));
}

const storedKey = async (name) => sessionStorage.getItem(name);

/** The run, or null if the server does not hold it. */
const recall = (key) => (key ? post("train/progress", { key }).catch(() => null) : null);

/** See `progress` in tabs/train.py. */
function hear(news) {
  const { frames, stopping } = state.run;
  if (news.model) addModel(news.model);
  update({ run: { ...news, frames: [...frames, ...news.frames], stopping: stopping || news.stopping } });
}

/** `first` is a request whose reply is awaited before the first poll. */
async function followRun(first) {
  try {
    if (first) hear(await first);
    while (isLive(state.run)) {
      await pause(POLL_MS);
      hear(await post("train/progress", { key: state.run.key, frames: state.run.frames.length }));
    }
  } catch (error) {
    update({ run: { ...state.run, state: "refused", refusal: error.message } });
  }
}

export function startRun(choices) {
  const run = { key: randomKey(), state: "starting", choices: { ...choices }, frames: [] };
  update({ run, runBefore: ownRun() });
  remember().catch(() => null);
  followRun(post("train/start", choices, { key: run.key }));
}

export function stopRun() {
  update({ run: { ...state.run, stopping: true } });
  post("train/stop", { key: state.run.key }).catch(() => null); // the next poll gets the same refusal
}

async function restore() {
  const keys = await Promise.all(STORED.map((name) => storedKey(name).catch(() => null)));
  const [run, runBefore] = await Promise.all(keys.map(recall));
  update(run ? { run, runBefore } : { run: runBefore });
  if (ownRun()) addModel(ownRun().model);
  remember().catch(() => null);
  followRun();
  return keys.some(Boolean) && !state.run;
}

/** Resolves once a run or model from before a reload is back, or with true if it is gone. Every tab that shows one waits for it. */
export const recallRuns = () => (recalled ??= restore());
