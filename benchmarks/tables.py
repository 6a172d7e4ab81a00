"""The docs' tables, as Markdown, from the reports saved in checkpoints/."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from demo.lesson.attentions import MODELS as ATTENTION_MODELS
from demo.lesson.charts import CHAIN, EVERYDAY, FIRST_LOOK, POINTING, rate_at
from san_core.errors import InputError

ROOT = Path(__file__).parents[1]

FAITHFULNESS_MODELS = ("photos", "photos-answers-only", "scenes")
PHOTO_MODELS = ("photos", "photos-answers-only", "photos-one-layer")
SOURCES = {source: ("by_source", source) for source in ("VQA", "COCO-QA")}
HEADLINE_PHOTO_MEASURES = {
    "Layer 1 on the named object": ("pointing", "entity"),
    "Last layer on the answer": ("pointing", "answer"),
    "“What is left of the cup?”: last layer on that neighbour": ("neighbours", "map"),
    "Layer 1 forced elsewhere: layer 2 follows": ("follows", "map"),
    **{f"Right on {source}": keys for source, keys in SOURCES.items()},
}
WORDINGS = {
    "A choice of two things is right": ("wordings", "choice"),
    "An absent thing gets “not there”, and it is sure": ("wordings", "absent_right_and_sure"),
    "The same, or it is unsure": ("wordings", "absent_right_or_unsure"),
    "A present thing is still answered": ("wordings", "present_answered"),
    "A denial is right, and it is sure": ("wordings", "denial_right_and_sure"),
    "Right, or unsure": ("wordings", "denial_right_or_unsure"),
}
OUTSIDE = {
    "all": "All the questions",
    "name": "Names",
    "colour": "Colours",
    "relation": "Relations",
    "action": "Actions",
    "count": "Counts",
    "choice": "Choices",
    "shown_as_sure": "Shown as sure",
    "right_when_sure": "Right, of those",
    "class": "“What is this?” gives the class, or a word of its name",
}
HOPS = {"1": "One hop", "2": "Two hops", "3": "Three hops"}
HEADLINE_SCENE_MODELS = {
    "scenes-one-layer": "One layer",
    "scenes": "Two layers",
    "scenes-answers-only": "Two layers, answers only",
    "scenes-three-layers": "Three layers",
}
SCENE_MODELS = (
    "scenes-one-layer",
    "scenes-parallel",
    "scenes-answers-only",
    "scenes",
    "scenes-lstm",
    "scenes-three-layers",
)

Figures = Mapping[str, Any]


def saved(name: str, *keys: str) -> Any:
    """What checkpoints/NAME.json holds under these keys."""
    try:
        found = json.loads((ROOT / "checkpoints" / f"{name}.json").read_bytes())
        for key in keys:
            found = found[int(key) if isinstance(found, list) else key]
    except (FileNotFoundError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"There is no checkpoints/{name}.json with {list(keys)}.") from error
    return found


def number(figure: Any) -> str:
    """A rate as its percentage, a count with commas, and any other figure as it was saved."""
    if isinstance(figure, Mapping):
        return f"{figure['percent']:.1f}"
    return f"{figure:,}"


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _cell(rate: Figures, sign: str = "") -> str:
    percent, low, high = (f"{rate[key]:{sign}.1f}" for key in ("percent", "low", "high"))
    return f"{percent} ({low} to {high})"


def daquar_table(table: Figures) -> str:
    validated = "validation" in table["rows"][0]

    def row(found: Figures) -> list[str]:
        gain = found["difference"]
        return [
            found["name"],
            *([number(found["validation"])] if validated else ()),
            *map(_cell, (found["accuracy"], *found["wups"].values())),
            " / ".join(map(str, found["paper"] or ())),
            _cell(gain, "+") + ", noise" * found["within_noise"] if gain else "",
        ]

    versus = f"Accuracy less that of {table['reference']}"
    scores = [*["Validation"] * validated, "Accuracy", "WUPS@0.9", "WUPS@0.0"]
    headings = [table["data"], *scores, "Paper", versus]
    return _markdown(headings, map(row, table["rows"]))


def _faithfulness_column(report: Figures) -> dict[str, str]:
    found = report["faithfulness"]
    drop, layers = found["drop"], found["randomised"]
    beats = all(gain["low"] > 0 for gain in found["beyond"].values())
    return {
        "Taught where to look": "yes" if report["guided"] else "no",
        "Questions": f"{drop['attended']['questions']} ({report['part']})",
        "Cells covered": f"{found['cells']} of {found['of']}",
        "Drop, attended cells": _cell(drop["attended"]),
        "Drop, random cells": _cell(drop["random"]),
        "Drop, moved patch": _cell(drop["moved"]),
        "Beats both controls": "yes" if beats else "no",
        "Answers changed by attended cells, %": _cell(found["changed"]["attended"]),
        "Random weights: same peak by layer, %": ", ".join(
            f"{layer['same_peak']['percent']:.1f}" for layer in layers
        ),
        "Random weights: correlation by layer": ", ".join(
            f"{layer['correlation']:.2f}" for layer in layers
        ),
    }


def faithfulness_table() -> str:
    reports = {model: saved(model) for model in FAITHFULNESS_MODELS}
    columns = {m: _faithfulness_column(r) for m, r in reports.items() if "faithfulness" in r}
    names = next(iter(columns.values()), {})
    rows = ([name, *(column[name] for column in columns.values())] for name in names)
    return _markdown(["", *(f"`{model}`" for model in columns)], rows)


def _by_hops(model: str, *keys: str) -> list[str]:
    return [number(saved(model, "by_hops", hops, *keys)) for hops in HOPS]


def scenes_headline_table() -> str:
    rows = ([title, *_by_hops(model)] for model, title in HEADLINE_SCENE_MODELS.items())
    return _markdown(["Right on test [scenes](docs/scenes.md), %", *HOPS.values()], rows)


def scenes_accuracy_table() -> str:
    counts = _by_hops("scenes", "questions")
    headings = [f"{title} ({n})" for title, n in zip(HOPS.values(), counts, strict=True)]
    rows = [[f"`{model}`", *_by_hops(model)] for model in SCENE_MODELS]
    baseline = ["Question only, no picture", *_by_hops("scenes", "question_only")]
    return _markdown(["Right, %", *headings], [*rows, baseline])


def scenes_attentions_table() -> str:
    models = {f"`{name}`": name for name in ATTENTION_MODELS}
    rows = (
        [
            title,
            *(_cell(saved(model, "by_hops", hops)) for hops in HOPS),
            _cell(saved(model, "pointing_by_hops", "2", "both")),
        ]
        for title, model in models.items()
    )
    return _markdown(["Test scenes, %", *HOPS.values(), "Two hops: both looks right"], rows)


def scenes_pointing_table() -> str:
    rows = (
        [f"`{model}`"]
        + [number(saved(model, "pointing_by_hops", "2", look)) for look in ("entity", "answer")]
        for model in ("scenes", "scenes-parallel", "scenes-answers-only")
    )
    return _markdown(["Two hops, %", "Layer 1 on the named object", "Layer 2 on the answer"], rows)


def _photo_rates(keys: Sequence[str]) -> list[Figures | None]:
    """One measure, for each photo model that has it. `rooms` leads to its score on DAQUAR."""
    folder, keys = ("rooms/", keys[1:]) if keys[0] == "rooms" else ("", keys)
    return [rate_at(saved(folder + model), keys) for model in PHOTO_MODELS]


def photos_table(measures: Mapping[str, Sequence[str]], baseline: str = "", key: str = "") -> str:
    """`key` leads from a rate to the score of its `baseline`."""

    def row(name: str, rates: Sequence[Any]) -> list[str]:
        cells = [*rates, rates[0][key]] if key else rates
        return [name, number(rates[0]["questions"]), *(_cell(c) if c else "" for c in cells)]

    headings = ["%", "Count", *(f"`{model}`" for model in PHOTO_MODELS), *[baseline] * bool(key)]
    return _markdown(headings, (row(name, _photo_rates(keys)) for name, keys in measures.items()))


def photos_headline_table() -> str:
    rows = (
        [name, *(number(rate) if rate else "" for rate in _photo_rates(keys))]
        for name, keys in HEADLINE_PHOTO_MEASURES.items()
    )
    models = (f"`{model}`" for model in PHOTO_MODELS)
    return _markdown(["On test [photos](docs/model-card.md), %", *models], rows)


def first_look_table(model: str) -> str:
    def row(name: str, own: Figures) -> list[str]:
        change = own["change"]
        scores = number(own["questions"]), number(own), number(own["uniform"]), _cell(change, "+")
        return [FIRST_LOOK[name], *scores, "**yes**" if change["high"] < 0 else "no sign"]

    headings = [f"`{model}`, %", "Count", "Own layer 1", "Uniform", "Change", "Needs layer 1"]
    return _markdown(headings, (row(*score) for score in saved(model, "first_look").items()))


def outside_table(columns: Mapping[str, Figures]) -> str:
    def row(key: str) -> list[str]:
        rates = [column.get(key) for column in columns.values()]
        count = next((number(rate["questions"]) for rate in rates if rate), "")
        return [OUTSIDE[key], count, *(_cell(rate) if rate else "" for rate in rates)]

    return _markdown(["Outside COCO, %", "Count", *columns], map(row, OUTSIDE))


def question_kinds_table(rows: Sequence[Figures]) -> str:
    def cells(row: Figures) -> list[str]:
        name = f"`{row['kind']}`" if row["kind"] else "People's own, from VQA and COCO-QA"
        shown = (row.get(key, "") for key in ("question", "answer", "layer_1", "layer_2"))
        return [name, *shown, f"{row['percent']:.1f}"]

    header = ["Kind", "One wording", "Answer", "Layer 1 on", "Layer 2 on", "Share, %"]
    return _markdown(header, map(cells, rows))


TABLES: Mapping[str, Callable[[], str]] = {
    "daquar": lambda: "\n\n".join(map(daquar_table, saved("tables/daquar", "tables")[:2])),
    "daquar_vgg": lambda: daquar_table(saved("tables/daquar", "tables", "2")),
    "faithfulness": faithfulness_table,
    "outside": lambda: outside_table(saved("tables/outside")),
    "scenes_attentions": scenes_attentions_table,
    "first_look": lambda: "\n\n".join(map(first_look_table, PHOTO_MODELS[:2])),
    "photos_accuracy": lambda: photos_table(SOURCES, "Question only", "question_only"),
    "photos_chain": lambda: photos_table(CHAIN),
    "photos_everyday": lambda: photos_table(EVERYDAY),
    "photos_headline": photos_headline_table,
    "photos_pointing": lambda: photos_table(POINTING, "Always the centre", "centre"),
    "photos_wordings": lambda: photos_table(WORDINGS),
    "question_kinds": lambda: question_kinds_table(saved("tables/question_kinds")),
    "scenes_accuracy": scenes_accuracy_table,
    "scenes_headline": scenes_headline_table,
    "scenes_pointing": scenes_pointing_table,
}
