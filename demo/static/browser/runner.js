// The page's side of worker.js. A large backbone has a worker to itself, so that neither its seconds
// nor its running out of memory can hold up the examples.

import { t } from "../viewer/language.js";
import { addressOf, blobOf, cacheFor, contents, keptBlob, keptScript, keyOf, sizeOf } from "./files.js";
import { memory } from "./memory.js";
import { showing, tell } from "./progress.js";

const MOST_THREADS = 4;
const AT_WORK = "san-backbone-at-work";

const outOfMemory = () => t`This browser could not run the model, most likely for lack of memory: close other tabs, or use a computer. The examples need far less.`;
const loading = (stored, fetch) => showing(t`Loading the model…`, (advance) => fetch(stored, advance), sizeOf(stored));

class Runner {
  constructor(threads) {
    Object.assign(this, { threads, calls: new Map(), count: 0, recall: memory() });
  }

  /** After a fault the runtime's state is unknown, so the next call starts afresh. */
  fail(cause) {
    console.warn(cause);
    this.worker.terminate();
    for (const { reject } of this.calls.values()) reject(new Error(outOfMemory()));
    Object.assign(this, { worker: null, calls: new Map(), recall: memory() });
  }

  call(worker, work, given) {
    if (worker !== this.worker) return Promise.reject(new Error(outOfMemory()));
    return new Promise((resolve, reject) => {
      this.calls.set(++this.count, { resolve, reject });
      worker.postMessage({ id: this.count, work, ...given });
    });
  }

  hear({ id, value, fault }) {
    if (fault) return this.fail(fault);
    this.calls.get(id).resolve(value);
    this.calls.delete(id);
  }

  async start() {
    const { "script.js": script, "program.wasm": stored } = contents.runtime;
    const [program, own, runtime] = await Promise.all([loading(stored, keptBlob), ...[new URL("worker.js", import.meta.url).href, addressOf(script)].map(keptScript)]);
    const worker = (this.worker = new Worker(own, { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.worker && this.hear(data);
    worker.onerror = (event) => worker === this.worker && this.fail(event.message);
    await this.call(worker, "start", { script: runtime, program, threads: this.threads });
    return worker;
  }

  /** Resolves with the worker that holds the graph. `fetch()` gives its blob. */
  load(graph, fetch = () => loading(graph, blobOf)) {
    const name = keyOf(graph);
    return this.recall(name, async () => {
      const [worker, blob] = await Promise.all([this.recall("worker", () => this.start()), fetch()]);
      const given = { name, blob, weightsFrom: graph.parts[0][1], optimisation: graph.optimisation };
      await showing(t`Loading the model…`, () => this.call(worker, "load", given));
      return worker;
    });
  }

  async run(graph, inputs) {
    return this.call(await this.load(graph), "run", { name: keyOf(graph), inputs });
  }
}

export const runner = new Runner(1);
// Threads need shared memory, which a browser gives only to a page that its server has isolated.
const forBackbones = new Runner(globalThis.crossOriginIsolated ? Math.min(MOST_THREADS, navigator.hardwareConcurrency) : 1);

// A phone that runs out of memory reloads the page, with no event. A frame may be refused storage.
const noteWork = async (atWork) => (atWork ? sessionStorage.setItem(AT_WORK, 1) : sessionStorage.removeItem(AT_WORK));
addEventListener("pagehide", () => noteWork(false).catch(() => null));

export async function reportCrash() {
  if (sessionStorage.getItem(AT_WORK)) await noteWork(false).then(() => tell(outOfMemory()));
}

const newest = new Map();
let turn = Promise.resolve();

async function runLarge({ graph, large }, pixels) {
  const sentence = t`Loading the image backbone, ${Math.round(sizeOf(graph) / 1e6)} MB. Your photo stays on this device.`;
  const atWork = (value) => noteWork(true).catch(() => null).then(() => value);
  const fetch = () => showing(sentence, async (advance) => blobOf(graph, advance, await cacheFor(large)), sizeOf(graph)).then(atWork);
  await forBackbones.load(graph, fetch).then(atWork);
  return forBackbones.run(graph, { rgba: await pixels() });
}

/** `backbone` is what `backbone_json` in demo/export/models.py wrote. A run that is still waiting gives way to a later one of its `kind`. */
export async function runBackbone(backbone, pixels, kind) {
  if (!backbone.large) return runner.run(backbone.graph, { rgba: await pixels() });
  newest.set(kind, pixels);
  const run = turn.then(() => (newest.get(kind) === pixels ? runLarge(backbone, pixels) : Promise.reject(new Error("overtaken"))));
  turn = run.catch(() => null).then(() => noteWork(false)).catch(() => null);
  return showing(t`Looking at the photo…`, () => run);
}
