"""Rewrite the tables of docs/results.md from the figures saved in checkpoints/."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "results.md"
TESTED = ("photos", "photos-answers-only", "scenes")

Figures = Mapping[str, Any]


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _cell(rate: Figures, sign: str = "") -> str:
    percent, low, high = (f"{rate[key]:{sign}.1f}" for key in ("percent", "low", "high"))
    return f"{percent} ({low} to {high})"


def daquar_table(table: Figures) -> str:
    def row(found: Figures) -> list[str]:
        gain = found["difference"]
        return [
            found["name"],
            *map(_cell, (found["accuracy"], *found["wups"].values())),
            " / ".join(map(str, found["paper"] or ())),
            _cell(gain, "+") + ", noise" * found["within_noise"] if gain else "",
        ]

    versus = f"Accuracy less that of {table['reference']}"
    headings = [table["data"], "Accuracy", "WUPS@0.9", "WUPS@0.0", "Paper", versus]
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


def faithfulness_table(reports: Mapping[str, Figures]) -> str:
    columns = {m: _faithfulness_column(r) for m, r in reports.items() if "faithfulness" in r}
    names = next(iter(columns.values()), {})
    rows = ([name, *(column[name] for column in columns.values())] for name in names)
    return _markdown(["", *(f"`{model}`" for model in columns)], rows)


def current_page() -> str:
    """Each table stands between <!-- NAME --> and <!-- end -->."""
    files = (ROOT / "checkpoints").glob("*.json")
    reports = {file.stem: json.loads(file.read_bytes()) for file in files}
    paper = json.loads((ROOT / "checkpoints" / "tables" / "daquar.json").read_bytes())
    tables = {
        "daquar": "\n\n".join(map(daquar_table, paper["tables"])),
        "faithfulness": faithfulness_table({m: reports.get(m, {}) for m in TESTED}),
    }
    return re.sub(
        r"(?s)<!-- (\w+) -->.*?<!-- end -->",
        lambda match: f"<!-- {match[1]} -->\n\n{tables[match[1]]}\n\n<!-- end -->",
        PAGE.read_text("utf-8"),
    )


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
