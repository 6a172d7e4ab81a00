// The choices on the picture: each one's boxes, and letters that never lie on each other.

export const LETTERS = "ABC";
const SIDE = 24; // of a letter, in pixels
const APART = SIDE + 2;

const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
const holds = ([x0, y0, x1, y1], x, y) => x0 <= x && x <= x1 && y0 <= y && y <= y1;
const steps = (length) => Array.from({ length: Math.ceil(length / APART) }, (_, at) => at * APART);

/** Where a box's letter could have its centre, in pixels: its corners, then anywhere, the nearest first. */
function spots(box, { width, height }) {
  const [x0, y0, x1, y1] = box.map((share, at) => share * (at % 2 ? height : width));
  const distance = ([x, y]) => Math.hypot(x - x0, y - y0);
  const anywhere = steps(width).flatMap((x) => steps(height).map((y) => [x + SIDE / 2, y + SIDE / 2]));
  const inside = (at, length) => Math.min(length - SIDE / 2, Math.max(SIDE / 2, at));
  return [[x0, y0], [x1, y0], [x0, y1], [x1, y1], ...anywhere.sort((a, b) => distance(a) - distance(b))].map(([x, y]) => [inside(x, width), inside(y, height)]);
}

/** Marks for a picture of this `size`. Small boxes choose first, as they have the least room. */
export function choiceMarks(choices, size) {
  const boxes = choices.flatMap(({ value, boxes }, at) => boxes.map((box) => ({ box, value, letter: LETTERS[at], kind: "choice" })));
  boxes.sort((a, b) => area(a.box) - area(b.box));
  const taken = [];
  const isFree = ([x, y]) => taken.every(([a, b]) => Math.max(Math.abs(x - a), Math.abs(y - b)) >= APART);
  const letters = boxes.flatMap(({ box, value, letter }) => {
    const spot = spots(box, size).find(isFree);
    if (!spot) return [];
    taken.push(spot);
    const square = [-SIDE / 2, SIDE / 2].flatMap((by) => [(spot[0] + by) / size.width, (spot[1] + by) / size.height]);
    return { box: square, value, label: letter, kind: "letter" };
  });
  return [...letters, ...boxes];
}

/** The choice at a point: that of a letter, or else of the smallest box. */
export const choiceAt = (marks, { x, y }) => marks.find(({ box }) => holds(box, x, y))?.value;
