// Small sums on what a graph has returned.

export const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const argmax = (values) => values.reduce((best, value, at) => (value > values[best] ? at : best), 0);

export const slicesOf = (values, length) => range(0, values.length / length).map((row) => values.slice(row * length, (row + 1) * length));

/** A flat array as plain rows of that length. */
export const rowsOf = (values, length) => slicesOf(values, length).map((row) => [...row]);

/** A tensor as rows along its last axis. */
export const matrixOf = ({ data, dims }) => rowsOf(data, dims.at(-1));

export function softmax(scores) {
  const most = scores[argmax(scores)];
  const weights = scores.map((score) => Math.exp(score - most));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}
