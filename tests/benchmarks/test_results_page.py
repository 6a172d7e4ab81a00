"""The published figures are those of the shipped files."""

import json
from dataclasses import asdict

import pytest

from benchmarks import results_page, tables
from benchmarks.results_page import MARKED, ROOT, TABLES, pages, refreshed
from benchmarks.tables import saved
from san_core.checkpoint import read_checkpoint
from san_core.errors import InputError
from san_core.training.recipe import load_recipe


@pytest.mark.parametrize("page", pages(), ids=lambda page: str(page.relative_to(ROOT)))
def test_the_docs_show_the_saved_figures(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "run python -m benchmarks.results_page"


def test_every_table_is_on_a_page():
    markers = {found[1] for page in pages() for found in MARKED.finditer(page.read_text("utf-8"))}
    assert TABLES.keys() <= markers


def test_stale_figures_are_rewritten_and_the_prose_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(results_page, "ROOT", tmp_path)
    monkeypatch.setattr(tables, "ROOT", tmp_path)
    monkeypatch.setattr(results_page, "TABLES", {"small": lambda: "| new |"})
    (tmp_path / "checkpoints").mkdir()
    report = {"by_type": {"yes/no": {"percent": 53.38, "questions": 2207}}, "widths": [56.0, 34.4]}
    (tmp_path / "checkpoints" / "my-model.json").write_text(json.dumps(report))
    page = (
        "Right: <!-- my-model: by_type, yes/no -->{}<!-- end -->%"
        " of <!-- my-model: by_type, yes/no, questions -->{}<!-- end -->.\n\n"
        "<!-- small -->\n\n| {} |\n\n<!-- end -->\n\n"
        "<!-- a remark -->\nWidth: <!-- my-model: widths, 1 -->{}<!-- end -->.\n"
    )
    files = [tmp_path / "README.md", tmp_path / "docs" / "teaching" / "plan.md"]
    files[1].parent.mkdir(parents=True)
    for file in files:
        file.write_text(page.format("1.0", "", "old", "9"))
    results_page.main()
    assert {file.read_text() for file in files} == {page.format("53.4", "2,207", "new", "34.4")}


@pytest.mark.parametrize(
    ("page", "advice"),
    [
        ("<!-- daquar -->\nProse to keep.\n<!-- faithfulness -->\n<!-- end -->", "Put <!-- end"),
        ("<!-- dakar -->\n<!-- end -->", "no table 'dakar'"),
        ("It gets <!-- daquar: acuracy --><!-- end -->.", "acuracy"),
        ("It gets\n<!-- daquar: accuracy --><!-- end -->.", "a word before"),
    ],
)
def test_a_mistyped_marker_is_refused(page, advice):
    with pytest.raises(InputError, match=advice):
        refreshed(page)


def test_daquar_is_its_recipe_and_beats_the_paper():
    assert read_checkpoint("daquar").recipe.items() <= asdict(load_recipe("daquar")).items()
    accuracy = saved("daquar", "accuracy")
    assert accuracy["questions"] == 5076 and accuracy["percent"] >= 33


def test_daquar_vgg_is_its_recipe_and_the_row_that_was_best_on_validation():
    assert read_checkpoint("daquar-vgg").recipe.items() <= asdict(load_recipe("daquar-vgg")).items()
    rows = saved("tables/daquar", "tables", "2", "rows")
    best = max(rows, key=lambda row: row["validation"]["percent"])
    assert best["accuracy"].items() <= saved("daquar-vgg", "accuracy").items()
