// Where a layer looked, as one area. drawing/outline.py explains the rule, and gives its numbers.

import { t } from "./language.js";

const upTo = (count) => [...Array(count).keys()];
const whole = (part) => `${Math.round(100 * part)}%`;

const bell = (width, side) => upTo(side).map((from) => Float64Array.from(upTo(side), (to) => Math.exp(-0.5 * ((from - to) / (width * side)) ** 2)));

// These run for every point of every map while someone types, so they are plain loops.

function total(values) {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum;
}

function addTo(sums, values, weight) {
  if (weight) for (let at = 0; at < sums.length; at++) sums[at] += weight * values[at];
}

/** Spreads each entry of a square along its row, then its column: `mix[from]` has the weights. The result is one flat list. */
function mixed(square, mix) {
  const side = mix[0].length;
  const [row, result] = [new Float64Array(side), new Float64Array(side ** 2)];
  square.forEach((values, from) => {
    if (!total(values)) return;
    row.fill(0);
    for (let x = 0; x < values.length; x++) addTo(row, mix[x], values[x]);
    for (let y = 0; y < side; y++) addTo(result.subarray(y * side, (y + 1) * side), row, mix[from][y]);
  });
  return result;
}

/** Of the attention in an outline, the share at the points that pass the test. */
function share({ inside, held }, test) {
  let sum = 0;
  for (let at = 0; at < inside.length; at++) if (inside[at] && test(at)) sum += inside[at];
  return sum / (held * inside.length);
}

const overlap = (one, other) => share(one, (at) => other.inside[at]);

export class Outliner {
  constructor(rule) {
    Object.assign(this, { rule, known: new WeakMap(), spreads: [], near: bell(rule.blur, rule.side), far: bell(2 * rule.blur, rule.side) });
  }

  /** { density, edge, inside, area, held }, or null for a map that is too flat to have an outline. */
  of(map) {
    if (!this.known.has(map)) this.known.set(map, this.measure(map));
    return this.known.get(map);
  }

  /** For each of `grid` regions in a row, its weight at each point. A flat map stays flat up to its border. */
  spreadOf(grid) {
    const { side } = this.rule;
    const regions = upTo(grid).map(() => new Float64Array(side));
    this.near.forEach((weights, point) => {
      const sum = total(weights);
      weights.forEach((weight, at) => (regions[Math.floor(((at + 0.5) * grid) / side)][point] += weight / sum));
    });
    return regions;
  }

  measure(map) {
    const { side, holds, least, faint } = this.rule;
    const points = side ** 2;
    const smooth = mixed(map, (this.spreads[map.length] ??= this.spreadOf(map.length)));
    const [density, inside] = [new Float64Array(points), new Float64Array(points)];
    addTo(density, smooth, points / total(smooth));
    let [left, count] = [holds * points, 0];
    for (let at = 0; at < points; at++) if (density[at] >= least) smooth[count++] = density[at];
    const edge = Math.max(least, (smooth.subarray(0, count).sort().findLast((value) => (left -= value) <= 0) ?? 0) - 1e-6);
    count = 0;
    for (let at = 0; at < points; at++) {
      if (density[at] < edge) continue;
      inside[at] = density[at];
      count++;
    }
    const held = total(inside) / points;
    return held >= faint ? { density, edge, inside, held, area: count / points } : null;
  }

  /** The point inside that has the most outlined attention around it, in fractions of the photo. */
  centre(outline) {
    const { side } = this.rule;
    if (outline.peak == null) {
      const { inside } = outline;
      const around = mixed(upTo(side).map((row) => inside.subarray(row * side, (row + 1) * side)), this.far);
      let most = 0;
      for (let at = 0; at < around.length; at++) if (inside[at]) most = Math.max(most, around[at]);
      outline.peak = around.findIndex((value, at) => inside[at] && value > (1 - 1e-4) * most);
    }
    return this.pointAt(outline.peak);
  }

  /** [layer, point] for each [layer, outline]: over the highest look, under the next, and so on. */
  labelPlaces(looks) {
    const falling = looks.map(([layer, outline]) => [this.centre(outline)[1], layer, outline]).sort(([a], [b]) => a - b);
    return falling.map(([, layer, { peak, inside }], rank) => {
      const step = rank % 2 ? this.rule.side : -this.rule.side;
      let at = peak;
      while (inside[at] && at + step in inside) at += step;
      return [layer, this.pointAt(at)];
    });
  }

  pointAt(at) {
    const { side } = this.rule;
    return [at % side, Math.floor(at / side)].map((index) => (index + 0.5) / side);
  }

  moved(before, after) {
    return Math.max(overlap(before, after), overlap(after, before)) < 0.5;
  }

  direction(before, after) {
    const { side, mostly } = this.rule;
    const from = this.centre(before);
    const step = this.centre(after).map((end, axis) => Math.round(side * (end - from[axis])));
    const axis = +(Math.abs(step[1]) > Math.abs(step[0]));
    const further = share(after, (at) => (this.pointAt(at)[axis] - from[axis]) * step[axis] > 0);
    const slanting = Math.abs(step[1 - axis]) > 0.75 * Math.abs(step[axis]);
    return further >= mostly && !slanting ? [["left", "right"], ["up", "down"]][axis][+(step[axis] > 0)] : "";
  }

  movement(before, after) {
    if (this.moved(before, after)) return `moved ${this.direction(before, after)}`.trim();
    const [within, around] = [overlap(after, before), overlap(before, after)].map((part) => part >= this.rule.mostly);
    const growth = Math.log2(after.area / before.area);
    if (within && around && Math.abs(growth) < 1) return "stayed";
    if (within && growth < 0) return "narrowed";
    return around && growth > 0 ? "widened" : "partly moved";
  }

  /** One line: whether the look moved from the map before it, if there is one, and how focused it is. */
  summary(map, mapBefore) {
    const [now, before] = [this.of(map), mapBefore && this.of(mapBefore)];
    const size = now && whole(Math.max(0.01, now.area));
    let line = t`faint: no clear focus`;
    if (now) line = now.area <= this.rule.focused ? t`focused on ${size} of the photo` : t`spread over ${size} of the photo`;
    if (now && before) line = t`${t(this.movement(before, now))}, ${line}`;
    return line[0].toUpperCase() + line.slice(1);
  }

  /** The line as closed loops of points, in fractions of the photo, by marching squares. */
  loops(outline) {
    return (outline.loops ??= this.traced(outline));
  }

  traced({ density, edge }) {
    const { side } = this.rule;
    const at = (x, y) => (x < 0 || y < 0 || x >= side || y >= side ? 0 : density[y * side + x]);
    const value = (corner) => at(...corner);
    const crossing = (out, within) => {
      const part = (edge - value(out)) / (value(within) - value(out));
      return { key: (out[0] + within[0]) * 4 * side + out[1] + within[1], point: out.map((from, axis) => (from + part * (within[axis] - from) + 0.5) / side) };
    };
    const next = new Map();
    for (let y = -1; y < side; y++) {
      for (let x = -1, right = 0; x < side; x++) {
        const left = right;
        right = (at(x + 1, y) >= edge) + (at(x + 1, y + 1) >= edge);
        if ((left + right) % 4 === 0) continue; // most squares lie wholly on one side
        const corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        const within = corners.map((corner) => value(corner) >= edge);
        for (let from = 0; from < 4; from++) {
          if (within[from] || !within[(from + 1) % 4]) continue;
          let to = from + 1;
          while (within[to % 4]) to++;
          next.set(crossing(corners[from], corners[(from + 1) % 4]).key, crossing(corners[to % 4], corners[(to + 3) % 4]));
        }
      }
    }
    const loops = [];
    for (let key of next.keys()) {
      loops.push([]);
      for (let step; (step = next.get(key)); key = step.key) {
        next.delete(key);
        loops.at(-1).push(step.point);
      }
    }
    return loops;
  }
}
