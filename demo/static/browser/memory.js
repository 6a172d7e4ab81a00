// Remembering what slow work gave.

/** Makes `recall(key, make)`, which keeps the `most` newest promises. One that fails is forgotten, so that it is tried again. */
export function memory(most = Infinity) {
  const kept = new Map();
  return (key, make) => {
    const promise = kept.get(key) ?? make();
    kept.delete(key);
    kept.set(key, promise);
    if (kept.size > most) kept.delete(kept.keys().next().value);
    promise.catch(() => kept.get(key) === promise && kept.delete(key));
    return promise;
  };
}
