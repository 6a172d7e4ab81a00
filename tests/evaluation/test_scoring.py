"""`san evaluate`, from the command line."""

import csv
import json
from functools import partial

import pytest

from san_core.checkpoint import write_checkpoint
from san_core.training.recipe import Recipe


@pytest.fixture
def own_table(scene_photo, tiny_model, tmp_path):
    """Three rows with no split, of which the model gets the first two right."""
    questions = ["what color", "what shape is left of the circle", "what is red"]
    answers = [tiny_model.ask(scene_photo, question).answer for question in questions[:2]]
    rows = zip([scene_photo] * 3, questions, [*answers, "zeppelin"], strict=True)
    with (tmp_path / "own.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("image", "question", "answer"), *rows])
    return tmp_path / "own.csv"


def test_the_test_part_is_scored_beside_the_baselines(san, tiny_file, tiny_model, scene_table):
    with scene_table.open() as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    right = sum(
        tiny_model.ask(scene_table.parent / row["image"], row["question"]).answer == row["answer"]
        for row in rows
    )
    command = ("evaluate", tiny_file, scene_table, "--faithfulness", "--sample", 3)
    report = json.loads(san(*command, "--json").out)
    assert (report["model"], report["part"]) == ("tiny", "test")
    assert report["accuracy"]["percent"] == round(100 * right / len(rows), 2)
    assert report["accuracy"]["question_only"]["questions"] == len(rows)
    assert report["pointing"]["both"]["centre"]["questions"] == sum(r["hops"] > "1" for r in rows)
    assert len(report["faithfulness"]["randomised"]) == 2

    text, drop = san(*command).out, report["faithfulness"]["drop"]["attended"]
    assert f"{drop['percent']:.1f} ({drop['low']:.1f} to {drop['high']:.1f})" in text
    assert all(heading in text for heading in ("question only", "Pointing, 2 hops", "centre"))


def test_a_table_with_no_split_is_scored_whole_and_with_no_baseline(san, tiny_file, own_table):
    report = json.loads(san("evaluate", tiny_file, own_table, "--json").out)
    assert (report["part"], report["accuracy"]["percent"]) == ("all", 66.67)
    assert "question_only" not in report["accuracy"]


@pytest.mark.parametrize(
    ("part", "message"), [("test", "has no test rows"), ("tset", "must be train, val, test or all")]
)
def test_a_part_that_is_not_there_gets_one_sentence(san, tiny_file, own_table, part, message):
    run = san("evaluate", tiny_file, own_table, "--part", part, "--no-baseline")
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err


def test_a_model_with_no_maps_has_no_faithfulness(san, random_checkpoint, own_table, tmp_path):
    path = tmp_path / "uniform.safetensors"
    write_checkpoint(random_checkpoint(attention="uniform"), path)
    run = san("evaluate", path, own_table, "--faithfulness")
    assert run.status == 1
    assert "leave out --faithfulness" in run.err


@pytest.mark.parametrize("start", [0, -5000])
def test_a_damaged_baseline_is_trained_again(
    san, tiny_file, scene_table, empty_cache, monkeypatch, start
):
    monkeypatch.setattr("san_core.training.baseline.Recipe", partial(Recipe, min_steps=0))
    command = ("evaluate", tiny_file, scene_table, "--json")
    report, [baseline] = san(*command).out, empty_cache.glob("baselines/*.safetensors")
    content = bytearray(baseline.read_bytes())
    content[start : start + 4096] = bytes(4096)
    baseline.write_bytes(content)
    again = san(*command)
    assert again.out == report and "First the question-only baseline" in again.err
