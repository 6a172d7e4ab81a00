"""The report's figures and its text, from outcomes written by hand."""

from dataclasses import replace
from statistics import fmean

import pytest

from san_core.evaluation.printing import NO_WORDNET, report_text
from san_core.evaluation.report import summarise, vqa_accuracy

TOP_LEFT, BOTTOM_RIGHT, MIDDLE = (0, 0, 0.2, 0.2), (0.8, 0.8, 1, 1), (0.45, 0.45, 0.55, 0.55)


@pytest.fixture(scope="module")
def model(random_checkpoint):
    return replace(random_checkpoint(), unsure_below=0.5)


def percents(rates, *within):
    return {name: (rate[within[0]] if within else rate)["percent"] for name, rate in rates.items()}


@pytest.mark.parametrize("agreeing", range(11))
def test_vqa_accuracy_is_the_mean_over_leaving_one_person_out(outcome, agreeing):
    people = ("cat",) * agreeing + ("dog",) * (10 - agreeing)
    expected = fmean(min(1, (people[:n] + people[n + 1 :]).count("cat") / 3) for n in range(10))
    assert vqa_accuracy(outcome("cat", answers=people)) == pytest.approx(expected)


def test_vqa_accuracy_counts_only_questions_with_ten_answers(model, outcome):
    polled = outcome("cat", "dog", answers=("cat",) * 2 + ("dog",) * 8)
    found = summarise(model, [polled, outcome(answers=("cat",)), outcome()])["vqa_accuracy"]
    assert (found["percent"], found["questions"]) == (60, 1)
    assert "vqa_accuracy" not in summarise(model, [outcome()])


def test_accuracy_by_group_stands_beside_the_baseline_on_the_same_questions(model, outcome):
    outcomes = [
        outcome("cat", source="A", type="colour", hops=1, photo="1.png"),
        outcome("dog", source="A", type="number", hops=2, photo="1.png", confidence=0.2),
        outcome("cat", source="B", type="colour", hops=2, photo="2.png", confidence=0.49),
        outcome("cat", source="B", photo="2.png", confidence=0.5),
    ]
    blind = [outcome(given) for given in ("dog", "cat", "dog", "dog")]
    report = summarise(model, outcomes, blind)
    assert (report["photos"], report["layers"], report["guided"]) == (2, 2, False)
    assert report["accuracy"]["percent"] == 75
    assert report["accuracy"]["question_only"]["percent"] == 25
    assert percents(report["by_source"]) == {"A": 50, "B": 100}
    assert percents(report["by_source"], "question_only") == {"A": 50, "B": 0}
    assert percents(report["by_type"]) == {"A colour": 100, "A number": 0, "B colour": 100}
    assert percents(report["by_hops"]) == {"1": 100, "2": 50}
    assert percents(report["by_confidence"]) == {"sure": 100, "unsure": 50}
    assert "pointing" not in report


def test_pointing_uses_the_first_and_last_layers_on_two_object_questions(model, outcome):
    corners, central = ((TOP_LEFT,), (BOTTOM_RIGHT,)), ((MIDDLE,), (BOTTOM_RIGHT, TOP_LEFT))
    outcomes = [
        outcome(steps=corners, peaks=(0, 15), widths=(1, 9)),  # both
        outcome(steps=corners, peaks=(15, 0), widths=(2, 8)),  # neither: the wrong way round
        outcome(steps=corners, peaks=(0, 3), widths=(4, 7)),  # the entity
        outcome(steps=central, peaks=(5, 3), widths=(9, 1)),  # the entity, by the margin alone
        outcome(steps=((TOP_LEFT,), (TOP_LEFT,)), peaks=(0, 0)),  # one object: not counted
        outcome(steps=((), (TOP_LEFT,)), peaks=(0, 0)),  # nothing named: not counted
    ]
    report = summarise(model, outcomes)
    assert percents(report["pointing"]) == {"entity": 75, "answer": 25, "both": 25}
    assert percents(report["pointing"], "centre") == {"entity": 25, "answer": 0, "both": 0}
    assert report["pointing"]["both"]["questions"] == 4
    assert report["map_regions"] == [3, 7.5]


def test_the_text_aligns_each_figure_with_its_interval_and_baseline(model, outcome):
    kind = "a type of question with a long name"
    outcomes = [outcome(type=kind), outcome("dog", type="short")] * 2
    report = summarise(replace(model, guided=True), outcomes, [outcome("dog")] * 4)
    lines = report_text({"model": "m", "data": "d.csv", "part": "val"} | report).splitlines()
    assert lines[0] == "m (taught where to look) on d.csv, the val part: 1 photo"
    assert " ".join(lines[3].split()) == "all 4 50.0 (15.0 to 85.0) 0.0 (0.0 to 49.0)"
    long, short = (line for line in lines if line.startswith((f"  {kind}", "  short")))
    assert long.index("(") == short.index("(")
    assert lines[-1] == NO_WORDNET
