// The keys that a presentation clicker sends.

const DIRECTIONS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

/** 1 for onwards, -1 for back, and 0 for any other key, or one that is meant for a control. */
export function directionOf(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return 0;
  const editing = event.key?.startsWith("Arrow") && event.target.matches("input, textarea, select, .scrolls");
  return (!editing && DIRECTIONS[event.key]) || 0;
}
