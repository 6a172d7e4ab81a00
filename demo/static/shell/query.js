// The part of the page's address that holds its state.

let inFragment = false;

export const keepQueryInFragment = () => (inFragment = true);

export const presentQuery = () => new URLSearchParams((inFragment && location.hash.slice(1)) || location.search);

/** Relative to the page. */
export const addressWith = (query) => (inFragment ? `${location.pathname}#${query}` : `?${query}`);

/** A Space's own page shows its frame's query in the address bar, when it is told. An export tells nobody. */
export function tellSpace(query) {
  if (!inFragment && location.hostname.endsWith(".hf.space") && parent !== window) parent.postMessage({ queryString: `${query}` }, "https://huggingface.co");
}
