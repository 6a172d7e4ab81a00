// Runs ONNX graphs with onnxruntime-web, away from the page's own thread. runner.js sends it the work.

const sessions = new Map();
let ort;
let queue = Promise.resolve(); // the runtime takes one call at a time

const WORK = {
  async start({ script, program, threads }) {
    ort = await import(script);
    Object.assign(ort.env.wasm, { wasmBinary: await program.arrayBuffer(), numThreads: threads });
    ort.env.logLevel = "error";
  },

  async load({ name, blob, weightsFrom, optimisation = "all" }) {
    const [graph, weights] = await Promise.all([blob.slice(0, weightsFrom), blob.slice(weightsFrom)].map((part) => part.arrayBuffer()));
    const externalData = [{ path: "weights", data: weights }];
    sessions.set(name, await ort.InferenceSession.create(graph, { externalData, graphOptimizationLevel: optimisation, logSeverityLevel: 3 }));
    weights.transfer?.(0); // frees it now: the runtime has its own copy
  },

  /** A tensor is `{ type, data, dims }`. Inputs that the graph has no use for are left out. */
  async run({ name, inputs }) {
    const session = sessions.get(name);
    const tensor = ({ type, data, dims = [data.length] }) => new ort.Tensor(type, data, dims);
    const outputs = await session.run(Object.fromEntries(session.inputNames.map((key) => [key, tensor(inputs[key])])));
    return Object.fromEntries(Object.entries(outputs).map(([key, { type, data, dims }]) => [key, { type, data, dims }]));
  },
};

addEventListener("message", ({ data: { id, work, ...given } }) => {
  queue = queue.then(() => WORK[work](given)).then((value) => postMessage({ id, value }), (error) => postMessage({ id, fault: String(error) }));
});
