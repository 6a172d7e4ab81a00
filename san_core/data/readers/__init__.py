"""One reader per format. `read_data` picks by what it finds."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from san_core.data.dataset import DataSet
from san_core.data.readers.coco import is_coco, read_coco
from san_core.data.readers.daquar import is_daquar, read_daquar
from san_core.data.readers.files import reading
from san_core.data.readers.folders import tables_in
from san_core.data.readers.table import read_table
from san_core.errors import InputError, if_out_of_memory

Split = Literal["official", "by-id", "reduced"]


def table_of(path: Path) -> Path | None:
    """The file that holds this data, or the folder if it has one for each split.

    None for a public set in its own layout.
    """
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path, it never raises on an odd name
        return path
    if is_daquar(path) or is_coco(path):
        return None
    with reading(path, "a data set"):
        tables = tables_in(path)
    return path if any(tables.values()) else next(iter(tables), None)


@if_out_of_memory("close other programs, or use a part of the data")
def read_data(
    path: str | os.PathLike[str], split: str = "official", answered: bool = True
) -> DataSet:
    """Read a table of any format, or a folder with tables, DAQUAR or the COCO sets.

    `split` is "official", "by-id" (COCO only) or "reduced" (DAQUAR only: DAQUAR-REDUCED).
    Data that it does not apply to keeps its own split. Unless `answered`, rows need no answer.
    """
    path = Path(path)
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path, it never raises on an odd name
        raise InputError(f"There is no file or folder {path}.")
    if table := table_of(path):
        return read_table(table, answered)
    if any((path / f"{part}2017").is_dir() for part in ("train", "val")) and not any(
        path.glob("*2014/")
    ):
        raise InputError(
            f"{path} has COCO's train2017 or val2017, but VQA and COCO-QA are about train2014 "
            "and val2014: fetch those with `san download`."
        )
    if is_daquar(path):
        return read_daquar(path, reduced=split == "reduced")
    if is_coco(path):
        return read_coco(path, by_id=split == "by-id")
    raise InputError(
        f"{path} holds no DAQUAR, VQA or COCO-QA files and no questions.csv or metadata.csv: "
        "name a data set's folder, or the file with your questions."
    )


def cut_of(recipe: Mapping[str, Any]) -> tuple[str, float]:
    """The split and the share held out, by which a checkpoint's recipe cut its data."""
    return recipe.get("split", "official"), recipe.get("validation", 0.1)


def read_cut(path: str | os.PathLike[str], split: str, held_out: float) -> tuple[DataSet, str]:
    """The data with its validation part, and the part to score unless another is asked for."""
    whole = read_data(path, split)
    return whole.with_validation(held_out), whole.default_part()
