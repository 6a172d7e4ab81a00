// The page's side of worker.js. A large backbone has a worker to itself, so that neither its seconds
// nor its running out of memory can hold up the examples.

import { t } from "../viewer/language.js";
import { addressOf, bytesOf, cacheFor, contents, keptBytes, sizeOf } from "./files.js";
import { memory } from "./memory.js";
import { showing, tell } from "./progress.js";

const MOST_THREADS = 4;
const AT_WORK = "san-backbone-at-work";

const outOfMemory = () => t`This browser could not run the model, most likely for lack of memory: close other tabs, or use a computer. The examples need far less.`;
const lost = () => t`A download broke off: check the connection, then ask again. What is already loaded still works.`;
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

  call(worker, work, given, transfer = []) {
    if (worker !== this.worker) return Promise.reject(new Error(outOfMemory()));
    return new Promise((resolve, reject) => {
      this.calls.set(++this.count, { work, resolve, reject });
      worker.postMessage({ id: this.count, work, ...given }, transfer);
    });
  }

  hear({ id, value, fault }) {
    const { work, resolve } = this.calls.get(id);
    if (fault) return this.fail(work === "start" ? lost() : outOfMemory(), fault);
    this.calls.delete(id);
    resolve(value);
  }

  async start() {
    const { "script.js": script, "program.wasm": stored } = contents.runtime;
    const program = await loading(stored, keptBytes);
    const worker = (this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.worker && this.hear(data);
    worker.onerror = (event) => worker === this.worker && this.fail(event.message ? outOfMemory() : lost(), event.message);
    await this.call(worker, "start", { script: addressOf(script), program, threads: this.threads });
    return worker;
  }

  /** Resolves with the worker that holds the graph. `fetch()` gives its bytes. */
  load(graph, fetch = () => loading(graph, bytesOf)) {
    const name = addressOf(graph);
    return this.recall(name, async () => {
      const [worker, bytes] = await Promise.all([this.recall("worker", () => this.start()), fetch()]);
      await this.call(worker, "load", { name, bytes }, [bytes.buffer]);
      return worker;
    }).catch((error) => Promise.reject(error instanceof RangeError ? new Error(outOfMemory()) : error));
  }

  async run(graph, inputs) {
    return this.call(await this.load(graph), "run", { name: addressOf(graph), inputs });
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
  const fetch = () => showing(sentence, async (advance) => bytesOf(graph, advance, await cacheFor(large)), sizeOf(graph));
  noteWork(true).catch(() => null);
  return showing(t`Looking at the photo…`, async () => {
    await forBackbones.load(graph, fetch);
    return forBackbones.run(graph, { rgba });
  }).finally(() => noteWork(false).catch(() => null));
}
