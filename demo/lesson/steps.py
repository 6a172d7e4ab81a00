"""The numbers behind each step of the diagram, all from one run."""

from typing import Any

import torch
from torch.nn import functional as F

from demo.catalogue import Entry
from demo.lesson.readers import reading
from demo.lesson.strips import strips
from san_core.checkpoint import Checkpoint
from san_core.data.text import UNKNOWN_ID
from san_core.errors import InputError
from san_core.model.network import Steering
from san_core.result import Result

NEIGHBOURS = 2


@torch.no_grad()
def walk(entry: Entry, result: Result) -> dict[str, Any]:
    checkpoint, trace, v = entry.checkpoint, result.trace, result.regions.v[0]
    if not checkpoint.network.layers:
        raise InputError("This baseline has no attention layer to walk through: pick another.")
    first, grid = trace.looks[0], checkpoint.network.shape.grid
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
        "positions": checkpoint.network.shape.positions,
        "regions": strips(v),
        "embeddings": strips(trace.embeddings[0, 0]),
        "neighbours": [_neighbours(checkpoint, word) for word in result.words],
        "reading": reading(entry, result.words, trace),
        "scores": first.scores.view(grid, grid).tolist(),
        "seen": strips(first.seen[0, 0]),
        "queries": [strips(u[0, 0]) for u in trace.queries],
        "probes": entry.model.probe(result),
        "unrefined": _unrefined(checkpoint, result),
    }


def _neighbours(checkpoint: Checkpoint, word: str) -> list[str]:
    """The words whose vectors point most nearly the same way."""
    vocabulary, table = checkpoint.vocabulary, checkpoint.network.w_e.weight
    if word not in vocabulary:
        return []
    order = F.cosine_similarity(table, table[vocabulary.ids[word]]).argsort(descending=True)
    near = [vocabulary.words[at] for at in order[order > UNKNOWN_ID][: NEIGHBOURS + 1]]
    return [other for other in near if other != word][:NEIGHBOURS]


def _unrefined(checkpoint: Checkpoint, result: Result) -> list[list[float]] | None:
    """Where layer 2 would look if layer 1 had added nothing to the query."""
    if result.parallel or len(result.attention) < 2:
        return None
    grid = checkpoint.network.shape.grid
    tokens = torch.from_numpy(checkpoint.vocabulary.encode([result.words]))[None]
    blind = Steering(forced={0: torch.zeros(grid**2)})
    return checkpoint.network(result.regions, tokens, blind).looks[1].p.view(grid, grid).tolist()
