"""Two models on the same questions. Pairing them gives a far narrower interval than two scores."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from san_core.checkpoint import Checkpoint
from san_core.data.dataset import DataSet
from san_core.data.tables import csv_file, path_from
from san_core.evaluation.outcomes import Outcome, features_for, predict
from san_core.evaluation.printing import caveat_lines, ceiling_lines, in_words
from san_core.evaluation.rates import Rate, Z, mean_rate, rate
from san_core.evaluation.report import Report, ceiling

COLUMNS = ("image", "question", "answer", "type", "first", "second", "right")
PRINTED = 10  # of the rows where they disagree

Pair = tuple[Outcome, Outcome]


def _paired(pairs: Sequence[Pair]) -> dict[str, Rate]:
    """The questions about one photo count as one draw."""
    gains, photos = (b.right - a.right for a, b in pairs), [a.example.photo for a, _ in pairs]
    return {
        "first": rate(a.right for a, _ in pairs),
        "second": rate(b.right for _, b in pairs),
        "difference": _with_doubt(mean_rate(gains, photos), len(set(photos))),
    }


def _with_doubt(gain: Rate, photos: int) -> Rate:
    """As if half a photo more had gone each way, or a few alike photos would leave no interval."""
    mean = gain["percent"]
    reach = math.hypot(gain["high"] - mean, Z * math.hypot(100, mean) / photos)
    return gain | {
        "low": round(max(-100, mean - reach), 2),
        "high": round(min(100, mean + reach), 2),
    }


def _row(first: Outcome, second: Outcome) -> dict[str, str]:
    asked = first.example
    right = "first" if first.right else "second" if second.right else "neither"
    cells = (asked.question, asked.answer, asked.type, first.answer, second.answer, right)
    return dict(zip(COLUMNS, (str(asked.photo), *cells), strict=True))


def compare(
    models: Sequence[tuple[str, Checkpoint]], data: DataSet, part: str, progress: bool
) -> Report:
    """The difference is the second's accuracy less the first's."""
    examples = data.to_score(part)
    first, second = (
        predict(model, examples, features_for(model, examples, progress), progress=progress)
        for _, model in models
    )
    pairs, by_type = list(zip(first, second, strict=True)), defaultdict(list)
    for pair in pairs:
        by_type[pair[0].example.type].append(pair)
    return {
        "models": [name for name, _ in models],
        "data": data.name,
        "part": part,
        **data.caveats(part),
        **_paired(pairs),
        "ceilings": [ceiling(models[0][1], first), ceiling(models[1][1], second)],
        "by_type": {kind: _paired(by_type[kind]) for kind in sorted(by_type) if kind},
        "disagreements": [_row(a, b) for a, b in pairs if a.answer != b.answer],
    }


def disagreements_csv(report: Report, out: Path) -> bytes:
    rows = [row | {"image": path_from(out, Path(row["image"]))} for row in report["disagreements"]]
    return csv_file(rows, COLUMNS)


def comparison_text(report: Report) -> Iterator[str]:
    (first, second), rows = report["models"], report["disagreements"]
    yield f"{first} and {second} on {report['data']} ({report['part']}), in % with 95% intervals\n"
    groups = [("all", report), *report["by_type"].items()]
    width = max(len(name) for name, _ in groups) + 2
    yield f"{'':{width}}{'questions':>9}  {'first':24}{'second':24}second less first"
    for name, group in groups:
        gain = group["difference"]
        scores = "".join(f"{in_words(group[which]):24}" for which in ("first", "second"))
        noise = ", within noise" * (gain["low"] <= 0 <= gain["high"])
        yield f"{name:{width}}{gain['questions']:9,}  {scores}{in_words(gain)}{noise}"
    yield from caveat_lines(report)
    for name, best in zip(report["models"], report["ceilings"], strict=True):
        yield from ceiling_lines(name, best)
    yield f"\nThey disagree on {len(rows):,}. To list all, add --out FILE.csv."
    for row in rows[:PRINTED]:
        answers = f"{row['first']} / {row['second']} (true: {row['answer']})"
        yield f"  {Path(row['image']).name}  {' '.join(row['question'].split())}  {answers}"
