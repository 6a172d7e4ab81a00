"""With --data, the page tells the same story as `san evaluate`."""

import csv

import pytest

import san_core
from demo.case import Case
from demo.site import Site
from demo.tabs import ask, failures


@pytest.fixture
def unsplit(scene_table, tmp_path):
    with scene_table.open() as file:
        rows = [
            [scene_table.parent / row["image"], row["question"], row["answer"], row["hops"]]
            for row in csv.DictReader(file)
        ]
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["image", "question", "answer", "hops"], *rows])
    return tmp_path / "mine.csv"


def test_the_parts_and_counts_are_those_of_san_evaluate(tiny_file, unsplit):
    site = Site(str(tiny_file), unsplit)
    told = failures.opening(site)["data"]
    assert (told["model"], told["part"], told["parts"]) == ("tiny", "all", ["train", "val", "all"])
    for part in told["parts"]:
        request = failures.CasesRequest(model="tiny", source="data", part=part)
        while (page := failures.cases(site, request))["done"] < page["total"]:
            pass
        scored = san_core.evaluate(tiny_file, unsplit, part, baseline=False)["accuracy"]
        assert sum(page["counts"].values()) == scored["questions"]
        assert page["counts"]["right"] == round(scored["percent"] * scored["questions"] / 100)
        assert page["types"] == []


def test_scenes_are_answered_by_a_model_of_scenes_and_photos_with_hops_are_not(unsplit):
    site = Site(data=unsplit)
    assert site.opening().model == "scenes" and ask.gallery(site)["scenes"][1]["ref"] == "data:0"
    unsplit.write_text(unsplit.read_text().replace("?", " near the dog?"))
    assert Site(data=unsplit).catalogue.default == "photos"


def test_a_planted_wrong_label_has_the_same_verdict_in_ask_and_says_why():
    site, case = (
        Site(),
        Case(photo="example:cows", question="what animals are these", model="photos"),
    )
    told = site.view(case, site.ask(case))
    assert (told["answer"], told["right"], told["truth"]["answer"]) == ("cows", False, "horses")
    assert "planted" in told["note"]
