"""The numbers behind each step of the diagram, all from one run."""

from itertools import product
from typing import Any

from demo.catalogue import Entry
from demo.lesson.encoders import encoding_json
from demo.lesson.strips import strips
from san_core.errors import InputError
from san_core.inference.predictor import Model
from san_core.inference.result import Result
from san_core.inspection.what_if import second_maps
from san_core.inspection.words import similar_words

SIMILAR_WORDS = 2
WHAT_IF_GRID = 4  # layer 1 is forced onto each cell of this grid in turn


def steps_json(entry: Entry, result: Result) -> dict[str, Any]:
    checkpoint, trace, v = entry.checkpoint, result.trace, result.regions.v[0]
    if not checkpoint.architecture.learned_layers:
        raise InputError("This baseline has no attention layer to walk through: pick another.")
    if checkpoint.architecture.attention not in ("stacked", "parallel"):
        raise InputError("This model scores regions by other equations than these: pick another.")
    first, grid = trace.looks[0], checkpoint.architecture.grid
    return {
        "sizes": {
            "backbone": checkpoint.backbone.name,
            "grid": grid,
            "regions": len(v),
            "channels": checkpoint.backbone.channels,
            "width": v.shape[-1],
            "hidden": result.regions.keys[0].shape[-1],
            "words": len(result.words),
            "embedding": trace.embeddings.shape[-1],
            "answers": trace.logits.shape[-1],
            "layers": len(trace.looks),
        },
        "parallel": result.parallel,
        "positions": checkpoint.architecture.positions,
        "regions": strips(v),
        "embeddings": strips(trace.embeddings[0, 0]),
        "neighbours": similar_words(checkpoint, result.words, SIMILAR_WORDS),
        "reading": encoding_json(entry, result.words),
        "attention": result.attention.tolist(),  # unrounded, so that tiny weights keep their order
        "scores": first.scores.view(grid, grid).tolist(),
        "seen": strips(first.seen[0, 0]),
        "queries": [strips(u[0, 0]) for u in trace.queries],
        "probes": entry.model.probe(result),
        "whatIfs": _what_ifs(entry.model, result),
    }


def _what_ifs(model: Model, result: Result) -> list[dict[str, Any]]:
    """Where layer 2 would look if layer 1 had looked at each part of the picture in turn."""
    if result.parallel or len(result.attention) < 2:
        return []
    spans = [(at / WHAT_IF_GRID, (at + 1) / WHAT_IF_GRID) for at in range(WHAT_IF_GRID)]
    boxes = [(x0, y0, x1, y1) for (y0, y1), (x0, x1) in product(spans, repeat=2)]
    maps = second_maps(model, result, boxes).double().round(decimals=6).tolist()
    return [{"box": box, "map": one} for box, one in zip(boxes, maps, strict=True)]
