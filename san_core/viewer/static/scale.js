// The one scale of every map, in the style now chosen. Its numbers come from drawing/scale.py.

import { Outliner } from "./outline.js";
import { drawArrow, drawOutlines, paint } from "./overlay.js";

/** Where a region's weight lies on the scale, from 0 to 1. */
export const levelOf = (weight, regions) => Math.log1p(weight * regions) / Math.log1p(regions);

export class Scale {
  /** The first argument is the JSON of `scale_json`. */
  constructor({ styles, ticks, layers, outline }, style) {
    Object.assign(this, { styles, ticks, layers, style, outliner: new Outliner(outline) });
  }

  /** Layers count from 1. */
  colourOf(layer) {
    return this.layers[(layer - 1) % this.layers.length];
  }

  /** 256 RGBA entries, from none of the attention to all of it. */
  get colours() {
    return this.styles[this.style] ?? this.styles.heat;
  }

  /** A map as a see-through canvas, to lay over its photo. */
  overlay(map, colours = this.colours) {
    const levels = map.map((row) => row.map((weight) => levelOf(weight, map.length ** 2)));
    return paint(levels, colours, this.style !== "cells");
  }

  /** For a map with no outline: the layer's colour, as opaque as the level is high. */
  faintColours(layer) {
    const channels = this.colourOf(layer).match(/\w\w/g).map((digits) => parseInt(digits, 16));
    return Array.from({ length: 256 }, (_, level) => [...channels, level]).flat();
  }

  /**
   * Outlines `maps`, the first of which is layer `first`'s, on the canvas `photo`. With
   * `arrows`, it shows where the look moved. Returns [layer, outline] for each map that has one.
   */
  outline(pen, photo, maps, first, arrows) {
    const { outliner } = this;
    const outlines = maps.map((map) => outliner.of(map));
    const drawn = outlines.map((outline, at) => [first + at, outline]).filter(([, outline]) => outline);
    drawOutlines(pen, photo, drawn.map(([layer, outline]) => ({ loops: outliner.loops(outline), colour: this.colourOf(layer) })), maps.length === 1);
    if (maps.length === 1 && !drawn.length) pen.drawImage(this.overlay(maps[0], this.faintColours(first)), 0, 0, pen.canvas.width, pen.canvas.height);
    outlines.forEach((after, at) => {
      const before = arrows && outlines[at - 1];
      if (before && after && outliner.moved(before, after)) drawArrow(pen, outliner.centre(before), outliner.centre(after));
    });
    return drawn;
  }

  /** Changes the style, and draws each panel and legend under `root` again. */
  restyle(style, root) {
    this.style = style;
    for (const element of root.querySelectorAll(".panel, .legend")) element.redraw?.();
  }
}
