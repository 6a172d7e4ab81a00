// The part of the page's address that holds its state.

let inFragment = false;

export const keepQueryInFragment = () => (inFragment = true);

export const presentQuery = () => new URLSearchParams((inFragment && location.hash.slice(1)) || location.search);

/** Relative to the page. */
export const addressWith = (query) => (inFragment ? `${location.pathname}#${query}` : `?${query}`);
