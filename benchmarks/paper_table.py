"""Train and score the paper's table on DAQUAR, with baselines and one change at a time.

The same command resumes: finished models are kept in the cache, and a stopped one goes on.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.harness import Daquar, run
from benchmarks.tables import daquar_table
from san_core.checkpoint import SUFFIX, read_checkpoint
from san_core.data.example import Example
from san_core.data.readers import read_data
from san_core.errors import InputError
from san_core.evaluation.outcomes import Outcome, features_for, predict
from san_core.evaluation.printing import NO_WORDNET
from san_core.evaluation.rates import Rate, mean_rate, rate
from san_core.evaluation.wups import wordnet, wups_rates
from san_core.system.resources import cache_folder, shipped
from san_core.system.writing import require_writable, write_atomically
from san_core.training.loop import train
from san_core.training.recipe import Recipe, load_recipe
from san_core.training.resume import run_fingerprint

Settings = Mapping[str, Any]
Table = dict[str, Any]

REFERENCE = "SAN(2, CNN)"
FOUR: Mapping[str, Settings] = {
    "SAN(1, LSTM)": {"layers": 1, "question": "lstm"},
    "SAN(1, CNN)": {"layers": 1, "question": "cnn"},
    "SAN(2, LSTM)": {"layers": 2, "question": "lstm"},
    "SAN(2, CNN)": {"layers": 2, "question": "cnn"},
}
FOUR_AT_THE_PAPERS_WIDTHS = {
    name: {**settings, "width": 500 if settings["question"] == "lstm" else 640}
    for name, settings in FOUR.items()
}
PAPER = {  # accuracy, WUPS@0.9 and WUPS@0.0 of the four, from Yang et al. (2016)
    "official": [(28.9, 34.7, 68.5), (29.2, 35.1, 67.8), (29.3, 34.9, 68.1), (29.3, 35.1, 68.6)],
    "reduced": [(45.2, 49.6, 84.0), (45.2, 49.6, 83.7), (46.2, 51.2, 85.1), (45.5, 50.2, 83.6)],
}


def variants(vectors: str, resnet_size: int) -> dict[str, Settings]:
    """Each is the reference model with one thing changed."""
    resnet = {"backbone": "resnet18", "image_size": resnet_size, "backbone_output": ""}
    changes: dict[str, Settings] = {
        "Question only": {"attention": "none"},
        "Uniform attention": {"attention": "uniform"},
        "Three layers": {"layers": 3},
        "Parallel glimpses": {"attention": "parallel"},
        "Bi-LSTM": {"question": "bilstm"},
        "Pretrained word vectors": {"word_vectors": vectors},
        f"ResNet-18 at {resnet_size} px": resnet,
    }
    return {name: {**FOUR[REFERENCE], **change} for name, change in changes.items()}


def trained(folder: Path, name: str, recipe: Recipe) -> Path:
    data = read_data(folder, recipe.split)
    print(f"{data.name}: {name}", file=sys.stderr)
    path = cache_folder() / "paper-table" / f"{run_fingerprint(data, recipe)}{SUFFIX}"
    return path if path.is_file() else train(data, recipe, path)


def outcomes_of(model: Path, examples: Sequence[Example]) -> list[Outcome]:
    checkpoint = read_checkpoint(model)
    return predict(checkpoint, examples, features_for(checkpoint, examples))


def paired_difference(outcomes: Sequence[Outcome], reference: Sequence[Outcome]) -> Rate:
    gains = [a.right - b.right for a, b in zip(outcomes, reference, strict=True)]
    return mean_rate(gains, [outcome.example.photo for outcome in outcomes])


def table(folder: Path, recipe: Recipe, rows: Mapping[str, Settings], suffix: str = "") -> Table:
    data = read_data(folder, recipe.split).with_validation(recipe.validation)
    models = {name: trained(folder, name, recipe.changed(rows[name])) for name in rows}
    found = {name: outcomes_of(models[name], data.part("test")) for name in rows}
    paper = dict(zip(FOUR, PAPER[recipe.split], strict=True))

    def row(name: str) -> dict[str, Any]:
        gain = None if name == REFERENCE else paired_difference(found[name], found[REFERENCE])
        return {
            "name": name,
            "baseline": rows[name].get("attention") in ("none", "uniform"),
            "accuracy": rate(outcome.right for outcome in found[name]),
            "wups": wups_rates(found[name]),
            "paper": paper.get(name),
            "difference": gain,
            "within_noise": gain and gain["low"] <= 0 <= gain["high"],
        } | (validation(name) if data.part("val") else {})

    def validation(name: str) -> dict[str, Rate]:
        return {"validation": rate(o.right for o in outcomes_of(models[name], data.part("val")))}

    return {"data": data.name + suffix, "reference": REFERENCE, "rows": [*map(row, rows)]}


def main(
    data: Daquar,
    out: Path = shipped("checkpoints") / "tables" / "daquar.json",  # noqa: B008
    recipe: str = "daquar-plain",
    papers_recipe: str = "daquar-vgg",
    vectors: Annotated[str, typer.Option(help="A spaCy model or a GloVe file.")] = "en_core_web_lg",
    resnet_size: int = 224,
) -> None:
    """Train what is missing, print the tables, and save them for the Results tab."""
    if wordnet() is None:
        raise InputError(NO_WORDNET)
    require_writable(out)
    base = load_recipe(recipe)
    reduced = table(data, base.changed({"split": "reduced"}), FOUR)
    rows = {**FOUR, **variants(vectors, resnet_size)}
    tables = [table(data, base.changed({"split": "official"}), rows), reduced]
    tables.append(table(data, load_recipe(papers_recipe), FOUR_AT_THE_PAPERS_WIDTHS, " on VGG-16"))
    write_atomically(out, json.dumps({"tables": tables}, indent=1).encode())
    print(*map(daquar_table, tables), sep="\n\n")
    print(f"\nThe first two use {base.backbone}; the paper's backbone is VGG-19 at 448 px.")
    print("Intervals are 95%. A difference is noise where its paired interval includes 0.")


if __name__ == "__main__":
    run(main)
