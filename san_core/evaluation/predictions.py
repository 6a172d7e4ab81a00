"""The files of `san predict`."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from san_core.checkpoint import Checkpoint
from san_core.data.example import Example
from san_core.data.readers.columns import free_name
from san_core.data.tables import cells_of, csv_file
from san_core.evaluation.outcomes import features_for, predict

ADDED = ("prediction", "probability", "unknown_words")


def _making_room(cells: dict[str, str]) -> dict[str, str]:
    """An earlier run's columns stay, as `earlier_prediction`, then `earlier_prediction_2`."""
    moved = {name: free_name(f"earlier_{name}", cells) for name in ADDED}
    return {moved.get(name, name): cell for name, cell in cells.items()}


def predicted(
    model: Checkpoint,
    examples: Sequence[Example],
    table: Path | None,
    out: Path,
    with_maps: bool,
    progress: bool,
) -> tuple[bytes, bytes]:
    """The CSV, and the .npz of its rows' maps. `table` is where the examples came from, if any."""
    features = features_for(model, examples, progress)
    outcomes = predict(model, examples, features, progress=progress, keep_maps=with_maps)
    rows = [
        _making_room(cells)
        | {
            "prediction": outcome.answer,
            "probability": f"{outcome.confidence:.4f}",
            "unknown_words": " ".join(model.vocabulary.unknown_in(outcome.example.question)),
        }
        for cells, outcome in zip(cells_of(examples, table, out), outcomes, strict=True)
    ]
    maps, sizes = io.BytesIO(), model.architecture
    if with_maps:
        attention = np.array([outcome.maps for outcome in outcomes], np.float32)
        np.savez(maps, attention=attention.reshape(len(rows), sizes.looks, sizes.grid, sizes.grid))
    return csv_file(rows), maps.getvalue()
