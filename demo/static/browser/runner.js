// The page's side of worker.js. A large backbone has a worker to itself, so that neither its seconds
// nor its running out of memory can hold up the examples.

import { t } from "../viewer/language.js";
import { addressOf, blobOf, brokeOff, cacheFor, contents, keptBlob, keyOf, sizeOf } from "./files.js";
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
  fail(sentence, cause) {
    console.warn(cause);
    this.worker.terminate();
    for (const { reject } of this.calls.values()) reject(new Error(sentence));
    Object.assign(this, { worker: null, calls: new Map(), recall: memory() });
  }

  call(worker, work, given) {
    if (worker !== this.worker) return Promise.reject(new Error(outOfMemory()));
    return new Promise((resolve, reject) => {
      this.calls.set(++this.count, { work, resolve, reject });
      worker.postMessage({ id: this.count, work, ...given });
    });
  }

  hear({ id, value, fault }) {
    const { work, resolve } = this.calls.get(id);
    if (fault) return this.fail(work === "start" ? brokeOff() : outOfMemory(), fault);
    this.calls.delete(id);
    resolve(value);
  }

  async start() {
    const { "script.js": script, "program.wasm": stored } = contents.runtime;
    const program = await loading(stored, keptBlob);
    const worker = (this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.worker && this.hear(data);
    worker.onerror = (event) => worker === this.worker && this.fail(event.message ? outOfMemory() : brokeOff(), event.message);
    await this.call(worker, "start", { script: addressOf(script), program, threads: this.threads });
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

/** `backbone` is what `backbone_json` in demo/export/models.py wrote. */
export async function runBackbone({ graph, large }, rgba) {
  if (!large) return runner.run(graph, { rgba });
  const sentence = t`Loading the image backbone, ${Math.round(sizeOf(graph) / 1e6)} MB. Your photo stays on this device.`;
  const fetch = () => showing(sentence, async (advance) => blobOf(graph, advance, await cacheFor(large)), sizeOf(graph));
  noteWork(true).catch(() => null);
  return showing(t`Looking at the photo…`, async () => {
    await forBackbones.load(graph, fetch);
    return forBackbones.run(graph, { rgba });
  }).finally(() => noteWork(false).catch(() => null));
}
