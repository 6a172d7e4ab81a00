"""The figures of `san evaluate`. docs/results.md describes them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from san_core.checkpoint import Checkpoint
from san_core.data.boxes import points_at
from san_core.data.example import Example
from san_core.evaluation.outcomes import Outcome
from san_core.evaluation.rates import Rate, rate
from san_core.words.text import typed_answer

CENTRE = (0.5, 0.5)
VQA_CREDIT = (0.0, 0.3, 0.6, 0.9, 1.0)  # by how many of the ten people gave the answer

Report = dict[str, Any]


def vqa_accuracy(outcome: Outcome) -> float:
    """VQA's credit, but on answers as `normalise_answer` spells them: not the official score."""
    return VQA_CREDIT[min(outcome.example.answers.count(outcome.answer), 4)]


def ceiling(model: Checkpoint, outcomes: Sequence[Outcome]) -> Rate:
    """The best accuracy that the model could reach: it says only the answers that it has."""
    sayable = {*model.answers, *map(typed_answer, model.answers)}
    return rate(outcome.right or outcome.example.answer in sayable for outcome in outcomes)


def _groups(outcomes: Sequence[Outcome], name: Callable[[Example], str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for at, outcome in enumerate(outcomes):
        groups[name(outcome.example)].append(at)
    return {group: groups[group] for group in sorted(groups) if group}


def _pointing(outcomes: Sequence[Outcome]) -> dict[str, Rate]:
    def rates(hits: list[list[bool]]) -> list[Rate]:
        return [rate(h[0] for h in hits), rate(h[1] for h in hits), rate(map(all, hits))]

    model = rates([[bool(o.hit(at)) for at in (0, -1)] for o in outcomes])
    centre = rates(
        [[points_at(CENTRE, o.example.steps[at], o.grid) for at in (0, -1)] for o in outcomes]
    )
    names = ("entity", "answer", "both")
    return {name: m | {"centre": c} for name, m, c in zip(names, model, centre, strict=True)}


def summarise(
    model: Checkpoint, outcomes: Sequence[Outcome], question_only: Sequence[Outcome] = ()
) -> Report:
    """`question_only` is the baseline's outcomes on the same questions, in the same order."""

    def accuracy(places: Sequence[int]) -> Rate:
        found = rate(outcomes[at].right for at in places)
        if question_only:
            found["question_only"] = rate(question_only[at].right for at in places)
        return found

    def hops(example: Example) -> str:
        return str(example.hops or "")

    sources = _groups(outcomes, lambda e: e.source)
    types = _groups(outcomes, lambda e: e.type and f"{e.source} " * (len(sources) > 1) + e.type)
    report: Report = {
        "guided": model.guided,
        "practised_forcing": model.practised_forcing,
        "taught_with_model_labels": model.model_labelled,
        "scored_with_model_labels": any(outcome.example.model_labelled for outcome in outcomes),
        "layers": model.architecture.looks,
        **({"parallel": True} if model.architecture.attention == "parallel" else {}),
        "photos": len({outcome.example.photo for outcome in outcomes}),
        "accuracy": accuracy(range(len(outcomes))),
        "ceiling": ceiling(model, outcomes),
    }
    for key, groups in (("source", sources), ("type", types), ("hops", _groups(outcomes, hops))):
        report[f"by_{key}"] = {name: accuracy(places) for name, places in groups.items()}
    if polled := [o for o in outcomes if len(o.example.answers) == 10]:
        report["vqa_accuracy"] = rate(map(vqa_accuracy, polled))
    report["by_confidence"] = {
        name: rate(o.right for o in some)
        for name, unsure in (("sure", False), ("unsure", True))
        if (some := [o for o in outcomes if o.unsure == unsure])
    }
    if pairs := [o for o in outcomes if o.example.two_objects and o.peaks]:
        report["pointing"] = _pointing(pairs)
        report["pointing_by_hops"] = {
            name: _pointing([pairs[at] for at in places])
            for name, places in _groups(pairs, hops).items()
        }
        widths = zip(*(o.widths for o in pairs), strict=True)
        report["map_regions"] = [round(median(layer), 1) for layer in widths]
    return report
