"""The charts of the Results tab, from the reports that `san evaluate --json` printed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from san_core.drawing.description import training_label
from san_core.evaluation.rates import Rate

Reports = Mapping[str, Mapping[str, Any]]  # by model
Columns = Mapping[str, Sequence[str]]  # each heading's keys, from a report down to its rate

BASELINES = {"question_only": "Question only, no picture", "centre": "Always the centre"}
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


def read_reports(folder: Path) -> Reports:
    """By model, the fewest layers first."""
    found = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
    for file in folder.glob("rooms/*.json"):  # the same models, scored on DAQUAR
        found.get(file.stem, {})["rooms"] = json.loads(file.read_bytes())
    return {name: found[name] for name in sorted(found, key=lambda n: (found[n]["layers"], n))}


def read_charts(folder: Path) -> list[Chart]:
    """Every chart for which `folder` holds figures."""
    reports = read_reports(folder)
    photos, scenes, daquar = (
        {name: report for name, report in reports.items() if name.split("-")[0] == family}
        for family in ("photos", "scenes", "daquar")
    )
    accuracy = {f"{s}, exact match": ("by_source", s) for s in _groups(photos, "by_source")}
    hops = {f"{n} hop{'s' * (n != '1')}": ("by_hops", n) for n in _groups(scenes, "by_hops")}
    found = [
        _chart("pointing", photos, POINTING),
        _chart("chain", photos, CHAIN),
        _first_look(photos),
        _chart("everyday", photos, EVERYDAY),
        _chart(
            "photos",
            photos,
            accuracy | {"VQA-style accuracy": ("vqa_accuracy",)},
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


def _groups(reports: Reports, key: str) -> list[str]:
    return sorted({group for report in reports.values() for group in report.get(key, ())})


def rate_at(report: Mapping[str, Any], keys: Sequence[str]) -> Any:
    if report.get("layers") == 1 and keys[0] == "pointing" and keys[-1] != "answer":
        return None  # a lone layer is a last look only
    for key in keys:
        report = report.get(key) or {}
    return report or None


def _training(report: Mapping[str, Any]) -> str:
    looks = f"{report['layers']} look{'s' * (report['layers'] != 1)}"
    looks += " at once" * report.get("parallel", False)
    taught = training_label(report["guided"])
    return f"{looks}, {taught}" + ", practised forcing" * report.get("practised_forcing", False)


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
    shown = {title: chart for title, chart in (folded or {}).items() if chart.rows}
    return Chart(name, list(columns), [*rows, *_baselines(rows)], folded=shown)


def _baselines(rows: Sequence[Row]) -> Iterator[Row]:
    """A family's models share their test questions, so the first to carry a baseline gives it."""
    for key, name in BASELINES.items():
        carried = ([rate and rate.get(key) for rate in row.rates] for row in rows)
        if rates := next(filter(any, carried), None):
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
        verdict = "needs layer 1" if change["high"] < 0 else "no need of layer 1 was measured"
        note = f"{change['percent']:+.1f} points: {verdict}"
        return Row(FIRST_LOOK[name], [own, own["uniform"]], note=note)

    charts = {
        model: Chart(
            "first look",
            [f"{model}, with its own layer 1", "With layer 1 spread evenly"],
            [row(*score) for score in report["first_look"].items()],
            notes=[_training(report)],
        )
        for model, report in reports.items()
        if "first_look" in report
    }
    first = charts.pop(next(iter(charts), ""), Chart("", [], []))
    return replace(first, folded={f"The same for {model}": twin for model, twin in charts.items()})


def _daquar(shipped: Reports, table: Path) -> Chart:
    ours = _chart("daquar", shipped, DAQUAR)
    if not table.exists():
        return ours
    first, *others = json.loads(table.read_bytes())["tables"]
    rows = _table_rows(first)
    in_paper = [row for row in rows if row.paper or row.kind == "baseline"]
    changes = [row for row in rows if row not in in_paper or row.name == first["reference"]]
    folded = {f"One change to {first['reference']}": Chart("", list(DAQUAR), changes)}
    folded |= {other["data"]: Chart("", list(DAQUAR), _table_rows(other)) for other in others}
    if ours.rows:
        folded["The shipped model"] = ours
    return Chart("daquar", list(DAQUAR), in_paper, folded=folded)


def _table_rows(table: Mapping[str, Any]) -> list[Row]:
    def row(entry: Mapping[str, Any]) -> Row:
        note = "the reference"
        if difference := entry["difference"]:
            noise = "within noise" if entry["within_noise"] else "beyond noise"
            note = f"{difference['percent']:+.1f} points, {noise}"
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
        note = f"{_training(report)}; {found['cells']} of {found['of']} regions; {verdict}"
        drops.append(Row(model, [found["drop"][how] for how in COVERED.values()], note=note))
        changed = [found["changed"][how] for how in COVERED.values()]
        changes.append(Row(model, changed, note=_training(report)))
        for layer, same in enumerate(found["randomised"], start=1):
            note = f"{_training(report)}; rank correlation {same['correlation']:.2f}"
            randomised.append(Row(f"{model}, layer {layer}", [same["same_peak"]], note=note))
    same_peak = "The strongest region stays the same (low means that the map was learnt)"
    folded = {
        "How often the answer changes": Chart("", list(COVERED), changes),
        "With random attention weights": Chart("", [same_peak], randomised),
    }
    return Chart("faithfulness", list(COVERED), drops, unit=" points", folded=folded)
