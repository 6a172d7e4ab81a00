"""A report as a table for the terminal."""

from collections.abc import Iterator, Mapping

from san_core.drawing.description import training_label
from san_core.evaluation.rates import Rate
from san_core.evaluation.report import Report

POINTING = {"entity": "entity hit", "answer": "answer hit", "both": "both"}
COVERS = {"attended": "attended cells", "random": "random cells", "moved": "moved patch"}
SKILLS = {
    "neighbours": (
        "Neighbour questions",
        {
            "answer": "neighbour answer",
            "map": "neighbour map",
            "entity": "entity hit",
            "unrefined_map": "map with no first look",
        },
    ),
    "follows": ("Layer 1 forced elsewhere", {"map": "map follows", "answer": "answer follows"}),
    "presence": ('"Is there a ...?"', {"all": "half present, half absent"}),
    "wordings": (
        "Other wordings",
        {
            "choice": "a choice of two",
            "absent_right_or_unsure": "absent: right or unsure",
            "absent_right_and_sure": "absent: right and sure",
            "present_answered": "present: still answered",
            "denial_right_or_unsure": "denial: right or unsure",
            "denial_right_and_sure": "denial: right and sure",
        },
    ),
    "everyday": (
        "Layer 1 on an everyday thing",
        {"labelled": "pixels labelled by people", "model_labelled": "model-labelled boxes"},
    ),
}
FIRST_LOOK = {
    "neighbour_map": "neighbour map",
    "neighbour_answer": "neighbour answer",
    "two_object_map": "answer hit, two objects",
    "two_object_answer": "accuracy, two objects",
    "accuracy": "accuracy, all",
}
CAVEATS = {
    "unscored": "Rows with no answer, which are unscored: {:,}.",
    "trained_photos_left_out": "Photos left out of the score, as a model trained on them: {:,}.",
    "trained_photos_scored": "Photos that a model trained on, which flatters the score: {:,}.",
    "photos_also_in_training": "Photos in training rows too, which flatters the score: {:,}.",
    "mostly_unknown_words": "Questions of which the model can read too little: {:,}.",
}
NAME_WIDTH = 32
NO_WORDNET = "WUPS needs WordNet: install wordnet-base, or run `python -m nltk.downloader wordnet`."


def in_words(rate: Rate) -> str:
    return f"{rate['percent']:5.1f} ({rate['low']:.1f} to {rate['high']:.1f})"


def _table(title: str, rows: Mapping[str, Rate], baseline: str = "") -> Iterator[str]:
    if not rows:
        return
    beside = baseline.replace("_", " ") if any(baseline in rate for rate in rows.values()) else ""
    width = max(NAME_WIDTH, *(len(name) + 1 for name in rows))
    yield f"\n{title:<{width + 2}}{'questions':>9}  {'% (95% interval)':<24}{beside}".rstrip()
    for name, rate in rows.items():
        other = in_words(rate[baseline]) if beside else ""
        yield f"  {name:<{width}}{rate['questions']:>9,}  {in_words(rate):<24}{other}".rstrip()


def _faithfulness(found: Report) -> Iterator[str]:
    def named(rows: Mapping[str, Rate], before: str = "") -> dict[str, Rate]:
        return {before + COVERS[name]: rate for name, rate in rows.items()}

    yield f"\nFaithfulness, with {found['cells']} of {found['of']} cells painted grey"
    drops = named(found["drop"]) | named(found["beyond"], "attended less ")
    yield from _table("Drop in the answer's probability", drops)
    yield from _table("Answers that change", named(found["changed"]))
    layers = dict(enumerate(found["randomised"], start=1))
    peaks = {f"same peak, layer {n}": layer["same_peak"] for n, layer in layers.items()}
    yield from _table("With random attention weights", peaks)
    correlations = ", ".join(f"{layer['correlation']:.2f}" for layer in layers.values())
    yield f"  Absolute rank correlation with each trained map: {correlations}"


def _skills(report: Report) -> Iterator[str]:
    for key, (title, names) in SKILLS.items():
        rows = {names[name]: rate for name, rate in report.get(key, {}).items()}
        yield from _table(title, rows)
        if key == "follows" and rows and report["practised_forcing"]:
            yield "  The model practised being forced in training."
    if changes := report.get("first_look"):
        yield from _table(
            "With its own layer 1", {FIRST_LOOK[n]: r for n, r in changes.items()}, "uniform"
        )
        yield from _table(
            "Change with layer 1 uniform", {FIRST_LOOK[n]: r["change"] for n, r in changes.items()}
        )
    if report.get("scored_with_model_labels"):
        yield "\nSome of the data's boxes are model-labelled, and may be wrong."


def caveat_lines(counts: Report) -> list[str]:
    return [line.format(counts[name]) for name, line in CAVEATS.items() if name in counts]


def ceiling_lines(model: str, ceiling: Rate) -> Iterator[str]:
    if (best := ceiling["percent"]) < 100:
        yield (
            f"Right answers that {model} cannot say: {100 - best:.1f}%, so its ceiling is "
            f"{best:.1f}%."
        )


def report_text(report: Report) -> str:
    taught = training_label(report["guided"])
    rows = "every unseen row" if "trained_photos_left_out" in report else "every row"
    part = rows if report["part"] == "all" else f"the {report['part']} part"
    photos = f"{report['photos']:,} photo{'s' * (report['photos'] != 1)}"
    lines = [
        f"{report['model']} ({taught}) on {report['data']}, {part}: {photos}",
        *caveat_lines(report),
    ]
    accuracy = {"all": report["accuracy"]}
    accuracy |= report["by_source"] if len(report["by_source"]) > 1 else {}
    accuracy |= {f"hops: {name}": rate for name, rate in report["by_hops"].items()}
    lines += _table("Accuracy", accuracy, "question_only")
    lines += ceiling_lines(report["model"], report["ceiling"])
    lines += _table("Accuracy by type", report["by_type"], "question_only")
    lines += _table("Accuracy by confidence", report["by_confidence"])
    other = {"VQA-style accuracy": report.get("vqa_accuracy")}
    other |= {f"WUPS@{threshold}": rate for threshold, rate in report.get("wups", {}).items()}
    lines += _table("Other measures", {name: rate for name, rate in other.items() if rate})
    by_hops = {f", {hops} hops": rows for hops, rows in report.get("pointing_by_hops", {}).items()}
    for which, rows in (by_hops or {"": report.get("pointing", {})}).items():
        lines += _table(f"Pointing{which}", {POINTING[n]: r for n, r in rows.items()}, "centre")
    if widths := report.get("map_regions"):
        lines.append(
            f"\nRegions that each layer's median map covers: {', '.join(map(str, widths))}"
        )
    lines += _skills(report)
    if "faithfulness" in report:
        lines += _faithfulness(report["faithfulness"])
    if "wups" not in report:
        lines.append(f"\n{NO_WORDNET}")
    return "\n".join(lines)
