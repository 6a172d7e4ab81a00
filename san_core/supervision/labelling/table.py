"""The CSV that `san label` writes: the data's own cells, then the boxes and where they are from."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from san_core.data.example import Box, Example, Steps
from san_core.data.found_things import MARK
from san_core.data.readers.table import BOXES, NOT_FOUND
from san_core.data.tables import cells_of, csv_file
from san_core.photos.loading import photo_size

GIVEN = "given"  # the origin of boxes that came with the data


def _pixels(boxes: Sequence[Box], size: tuple[int, int]) -> str:
    scaled = ([round(edge * size[at % 2], 2) for at, edge in enumerate(box)] for box in boxes)
    seen = (box for box in scaled if box[0] < box[2] and box[1] < box[3] and max(box) > 1)
    return "|".join(" ".join(f"{edge:g}" for edge in box) for box in seen)


def labelled_table(
    examples: Sequence[Example], steps: Sequence[Steps], table: Path | None, out: Path
) -> bytes:
    """`steps` are the examples' own, completed. `table` is the CSV that they came from, if any."""
    size = cache(photo_size)
    numbers = range(1, max(2, *map(len, steps)) + 1)
    rows = []
    for example, new, cells in zip(examples, steps, cells_of(examples, table, out), strict=True):
        typed = {int(m[1]): cells.pop(m[0]) for m in map(BOXES.fullmatch, list(cells)) if m}
        marks = {number: cells.pop(f"origin_{number}", "") for number in numbers}
        for number in numbers:
            boxes = new[number - 1] if number <= len(new) else ()
            cells[f"boxes_{number}"] = typed.get(number) or _pixels(boxes, size(example.photo))
            if any(example.steps[number - 1 : number]):
                marks[number] = marks[number] or GIVEN
            else:
                marks[number] = MARK if boxes else NOT_FOUND * (number == len(new))
        rows.append(cells | {f"origin_{number}": marks[number] for number in numbers})
    return csv_file(rows)
