"""The charts of the Results tab, from the reports that `san evaluate --json` printed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from san_core.drawing.description import training_label
from san_core.evaluation.rates import Rate
from san_core.system.messages import Message, joined
from san_core.system.resources import shipped

Reports = Mapping[str, Mapping[str, Any]]  # by model
Columns = Mapping[str, Sequence[str]]  # each heading's keys, from a report down to its rate

BASELINES = {"question_only": "Question only", "centre": "Always the centre"}
POINTING = {
    "First look on the named object": ("pointing", "entity"),
    "Last look on the answer": ("pointing", "answer"),
    "Both": ("pointing", "both"),
}
CHAIN = {
    "Last look on the neighbour": ("neighbours", "map"),
    "The same, with no first look": ("neighbours", "unrefined_map"),
    "Neighbour named": ("neighbours", "answer"),
    "Layer 1 forced: the look follows": ("follows", "map"),
    "Layer 1 forced: the answer follows": ("follows", "answer"),
}
EVERYDAY = {
    "First look on the thing, in DAQUAR's rooms": ("rooms", "everyday", "labelled"),
    "“Is there a …?”, half present and half absent": ("presence", "all"),
}
FIRST_LOOK = {
    "neighbour_map": "Neighbour questions: last look",
    "neighbour_answer": "Neighbour questions: answer",
    "two_object_map": "People's two-object questions: last look",
    "two_object_answer": "People's two-object questions: answer",
    "accuracy": "All of people's questions: answer",
}
COVERED = {
    "Most attended regions covered": "attended",
    "The same patch, moved": "moved",
    "As many random regions": "random",
}
DAQUAR = {"Accuracy": ("accuracy",), "WUPS@0.9": ("wups", "0.9"), "WUPS@0.0": ("wups", "0.0")}


@dataclass(frozen=True)
class Row:
    name: str
    rates: Sequence[Rate | None]
    kind: str = "model"  # or "baseline"
    note: str = ""
    paper: Sequence[float] | None = None


@dataclass(frozen=True)
class Chart:
    name: str  # of its section in results.md
    columns: Sequence[str]
    rows: Sequence[Row]
    unit: str = "%"
    folded: Mapping[str, "Chart"] = field(default_factory=dict)
    notes: Sequence[str] = ()  # under the columns' headings
    title: str = ""  # of a folded one


def read_reports(folder: Path) -> Reports:
    """By model, the fewest layers first."""
    found = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
    for file in folder.glob("rooms/*.json"):  # the same models, scored on DAQUAR
        found.get(file.stem, {})["rooms"] = json.loads(file.read_bytes())
    return {name: found[name] for name in sorted(found, key=lambda n: (found[n]["layers"], n))}


@cache
def shipped_reports() -> Reports:
    return read_reports(shipped("checkpoints"))


def read_charts(folder: Path) -> list[Chart]:
    """Every chart for which `folder` holds figures."""
    reports = read_reports(folder)
    photos, scenes, daquar = (
        {name: report for name, report in reports.items() if name.split("-")[0] == family}
        for family in ("photos", "scenes", "daquar")
    )
    accuracy = {source: ("by_source", source) for source in _groups(photos, "by_source")}
    hops = {_hops(n): ("by_hops", n) for n in _groups(scenes, "by_hops")}
    found = [
        _chart("pointing", photos, POINTING),
        _chart("chain", photos, CHAIN),
        _first_look(photos),
        _chart("everyday", photos, EVERYDAY),
        _chart(
            "photos",
            photos,
            {**accuracy, "VQA-style accuracy": ("vqa_accuracy",)},
            folded={"By type of question": _by_type(photos)},
        ),
        _chart(
            "scenes",
            scenes,
            hops,
            folded={
                "By type of question": _by_type(scenes),
                "Where they look": _chart("", scenes, POINTING),
            },
        ),
        _daquar(daquar, folder / "tables" / "daquar.json"),
        _faithfulness(reports),
    ]
    return [chart for chart in found if chart.rows]


def _hops(count: str) -> str:
    return Message("{0} hop", count) if count == "1" else Message("{0} hops", count)


def _folds(charts: Mapping[str, Chart]) -> dict[str, Chart]:
    return {title: replace(chart, title=title) for title, chart in charts.items() if chart.rows}


def _groups(reports: Reports, key: str) -> list[str]:
    return sorted({group for report in reports.values() for group in report.get(key, ())})


def rate_at(report: Mapping[str, Any], keys: Sequence[str]) -> Any:
    if report.get("layers") == 1 and keys[0] == "pointing" and keys[-1] != "answer":
        return None  # a lone layer is a last look only
    for key in keys:
        report = report.get(key) or {}
    return report or None


def _training(report: Mapping[str, Any]) -> str:
    count = report["layers"]
    looks = Message("{0} look", count) if count == 1 else Message("{0} looks", count)
    if report.get("parallel"):
        looks = Message("{0} looks at once", count)
    practised = "practised forcing" * report.get("practised_forcing", False)
    return joined(", ", looks, training_label(report["guided"]), practised)


def _chart(
    name: str, reports: Reports, columns: Columns, folded: Mapping[str, Chart] | None = None
) -> Chart:
    """A row for each model that has any of these figures, then the baselines they carry."""
    columns = {h: k for h, k in columns.items() if any(rate_at(r, k) for r in reports.values())}
    rows = [
        Row(model, [rate_at(report, keys) for keys in columns.values()], note=_training(report))
        for model, report in reports.items()
    ]
    rows = [row for row in rows if any(row.rates)]
    return Chart(name, list(columns), [*rows, *_baselines(rows)], folded=_folds(folded or {}))


def _baselines(rows: Sequence[Row]) -> Iterator[Row]:
    """A family's models share their test questions, so any that has a column gives its baseline."""
    columns = list(zip(*(row.rates for row in rows), strict=True))
    for key, name in BASELINES.items():
        rates = [next((r[key] for r in column if r and key in r), None) for column in columns]
        if any(rates):
            yield Row(name, rates, "baseline")


def _by_type(reports: Reports) -> Chart:
    """Turned on its side, as there are more types than fit across a page."""
    types = _groups(reports, "by_type")
    wide = _chart("", reports, {kind: ("by_type", kind) for kind in types})
    rows = [Row(kind, [row.rates[at] for row in wide.rows]) for at, kind in enumerate(types)]
    return Chart("", [row.name for row in wide.rows], rows, notes=[row.note for row in wide.rows])


def _first_look(reports: Reports) -> Chart:
    """The first model's scores with and without its first look, and any twin's in a fold."""

    def row(name: str, own: Rate) -> Row:
        change = own["change"]
        verdict = "needs layer 1" if change["high"] < 0 else "no sign that it needs layer 1"
        note = Message("{0} points: {1}", f"{change['percent']:+.1f}", Message(verdict))
        return Row(FIRST_LOOK[name], [own, own["uniform"]], note=note)

    charts = {
        model: Chart(
            "first look",
            ["Own layer 1", "Uniform"],
            [row(*score) for score in report["first_look"].items()],
            notes=[Message("{0} ({1})", model, _training(report)), "With layer 1 spread evenly"],
        )
        for model, report in reports.items()
        if "first_look" in report
    }
    first = charts.pop(next(iter(charts), ""), Chart("", [], []))
    return replace(
        first,
        folded=_folds({Message("The same for {0}", model): twin for model, twin in charts.items()}),
    )


def _daquar(shipped: Reports, table: Path) -> Chart:
    ours = _chart("daquar", shipped, DAQUAR)
    if not table.exists():
        return ours
    first, *others = json.loads(table.read_bytes())["tables"]
    rows = _table_rows(first)
    in_paper = [row for row in rows if row.paper or row.kind == "baseline"]
    changes = [row for row in rows if row not in in_paper or row.name == first["reference"]]
    folded: dict[str, Chart] = {
        Message("One change to {0}", first["reference"]): Chart("", list(DAQUAR), changes)
    }
    folded |= {other["data"]: Chart("", list(DAQUAR), _table_rows(other)) for other in others}
    if ours.rows:
        folded["The shipped model"] = ours
    return Chart("daquar", list(DAQUAR), in_paper, folded=_folds(folded))


def _table_rows(table: Mapping[str, Any]) -> list[Row]:
    def row(entry: Mapping[str, Any]) -> Row:
        note = "the reference"
        if difference := entry["difference"]:
            noise = "within noise" if entry["within_noise"] else "beyond noise"
            note = Message("{0} points, {1}", f"{difference['percent']:+.1f}", Message(noise))
        kind = "baseline" if entry["baseline"] else "model"
        rates = [rate_at(entry, keys) for keys in DAQUAR.values()]
        return Row(entry["name"], rates, kind, note, entry["paper"])

    return [row(entry) for entry in table["rows"]]


def _faithfulness(reports: Reports) -> Chart:
    drops, changes, randomised = [], [], []
    for model, report in reports.items():
        if not (found := report.get("faithfulness")):
            continue
        beats = all(difference["low"] > 0 for difference in found["beyond"].values())
        verdict = "beats both controls" if beats else "does not clearly beat both controls"
        covered = Message("{0} of {1} regions", found["cells"], found["of"])
        note = joined("; ", _training(report), covered, verdict)
        drops.append(Row(model, [found["drop"][how] for how in COVERED.values()], note=note))
        changed = [found["changed"][how] for how in COVERED.values()]
        changes.append(Row(model, changed, note=_training(report)))
        for layer, same in enumerate(found["randomised"], start=1):
            correlation = Message("rank correlation {0}", f"{same['correlation']:.2f}")
            note = joined("; ", _training(report), correlation)
            randomised.append(
                Row(Message("{0}, layer {1}", model, layer), [same["same_peak"]], note=note)
            )
    same_peak = "The strongest region stays the same (low means that the map was learnt)"
    folded = {
        "How often the answer changes": Chart("", list(COVERED), changes),
        "With random attention weights": Chart("", [same_peak], randomised),
    }
    return Chart("faithfulness", list(COVERED), drops, unit=" points", folded=_folds(folded))
