"""NAME.history.csv: a row for each epoch of the run that wrote NAME.safetensors."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from san_core.data.tables import csv_file
from san_core.errors import InputError
from san_core.system.writing import write_atomically

COLUMNS = ("epoch", "loss", "validation_accuracy", "entity_hit", "answer_hit", "kept")

Epoch = Mapping[str, float]  # without the scores that the validation data cannot give


def history_path(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name.removesuffix('.safetensors')}.history.csv")


def is_history(path: Path) -> bool:
    header = csv_file([], COLUMNS)
    with path.open("rb") as file:
        return file.read(len(header)) == header


def write_history(checkpoint: Path, epochs: Sequence[Epoch], kept: int) -> None:
    marked = ({**epoch, "kept": int(epoch["epoch"] == kept)} for epoch in epochs)
    rows = [{name: f"{row[name]:.5g}" if name in row else "" for name in COLUMNS} for row in marked]
    write_atomically(history_path(checkpoint), csv_file(rows, COLUMNS))


def read_history(checkpoint: Path) -> list[dict[str, float]]:
    path = history_path(checkpoint)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [
                {name: float(row[name]) for name in COLUMNS if row[name]}
                for row in csv.DictReader(file)
            ]
    except OSError as error:
        raise InputError(f"There is no {path.name} beside the model: train it again.") from error
    except (ValueError, KeyError, csv.Error) as error:
        raise InputError(f"{path.name} is not as `san train` wrote it: train again.") from error
    return [row for row in rows if "epoch" in row]
