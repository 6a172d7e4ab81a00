// Where a run stands, in a sentence.

import { isLive } from "../shell/training.js";
import { percent } from "../viewer/dom.js";
import { t } from "../viewer/language.js";

/** `cap` is the time cap in seconds. `own` is the run whose model is on offer, if any. */
export function inWords(run, cap, own) {
  if (run.stopping && isLive(run)) return t`Stopping…`;
  const [last, seconds] = [run.frames.at(-1), t`${Math.round(run.seconds)} s`];
  const kept = run.model ? t`Your model had ${percent(last.fraction)} of its training.` : own ? "" : t`There is no model yet.`;
  const stage = {
    new: t`About a minute, or longer while the server is busy.`,
    starting: t`Starting…`,
    waiting: t`You are number ${run.ahead} in the queue. Runs take about a minute each, and yours starts by itself.`,
    running: last ? t`Training: ${percent(last.fraction)} done after ${seconds}.` : t`Drawing the training scenes: ${seconds}.`,
    finished: t`Trained in ${seconds}.`,
    stopped: t`Stopped. ${kept}`,
    abandoned: t`Stopped, because the server lost touch with this page. ${kept}`,
    capped: t`Stopped at the time cap of ${cap} seconds. ${kept}`,
    failed: t`The run broke down on the server: try again.`,
    refused: run.refusal,
  }[run.state];
  if (isLive(run) || !own || own === run) return stage;
  return t`${stage.trim()} The buttons are for your last model (${t(own.model.labels.summary)}).`;
}
