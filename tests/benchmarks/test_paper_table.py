"""The table command, on a DAQUAR of eight scenes."""

import json
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from benchmarks import paper_table
from san_core.evaluation.wups import wordnet
from san_core.scenes import draw, random_scene


@pytest.fixture
def daquar(tmp_path):
    (tmp_path / "nyu_depth_images").mkdir()
    for n in range(8):
        draw(random_scene(n), 96).save(tmp_path / "nyu_depth_images" / f"image{n}.png")
    for name, photos, answer in (
        ("894.raw.train", range(5), "box"),
        ("37.raw.train", range(5), "box"),
        ("894.raw.test", range(5, 8), "carton"),
        ("37.raw.reduced.test", range(5, 7), "box"),
    ):
        lines = (f"what is this in the image{n} ?\n{answer}\n" for n in photos)
        (tmp_path / f"qa.{name}.txt").write_text("".join(lines))
    return tmp_path


@pytest.mark.skipif(wordnet() is None, reason="WordNet is not installed")
def test_it_scores_each_row_and_trains_none_twice(daquar, tiny_recipe, monkeypatch, capsys):
    recipe, out = daquar / "tiny.toml", daquar / "table.json"
    settings = asdict(tiny_recipe).items()
    recipe.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings))
    monkeypatch.setattr(paper_table, "variants", lambda *_: {"Blind": {"attention": "none"}})
    paper_table.main(daquar, out, str(recipe), str(recipe))

    # Every model has learned one answer, "box", which is 16/17 like "carton".
    everything, reduced, papers = (table["rows"] for table in json.loads(out.read_text())["tables"])
    assert [(r["accuracy"]["percent"], r["accuracy"]["questions"]) for r in reduced] == [
        (100, 2)
    ] * 4
    assert {(r["accuracy"]["percent"], r["wups"]["0.9"]["percent"]) for r in everything} == {
        (0, 94.12)
    }
    assert [row["baseline"] for row in everything] == [False] * 4 + [True]
    assert [row["paper"][0] for row in papers] == [28.9, 29.2, 29.3, 29.3]
    printed = capsys.readouterr().out
    assert "| SAN(2, LSTM) | 100.0 (34.2 to 100.0) |" in printed
    assert "| 46.2 / 51.2 / 85.1 | +0.0 (+0.0 to +0.0), noise |" in printed

    monkeypatch.setattr(paper_table, "train", None)
    paper_table.main(daquar, out, str(recipe), str(recipe))
    assert capsys.readouterr().out == printed


def test_each_variant_changes_one_thing():
    reference = paper_table.FOUR[paper_table.REFERENCE]
    for name, settings in paper_table.variants("vectors.txt", 224).items():
        changed = {key for key in settings if settings[key] != reference.get(key)}
        assert len(changed - {"image_size", "backbone_output"}) == 1, name


def test_a_difference_is_paired_and_counts_each_photo_once():
    def outcomes(marks):
        return [
            SimpleNamespace(right=mark == "1", example=SimpleNamespace(photo=at // 2))
            for at, mark in enumerate(marks)
        ]

    # By photo the gains are 2, 0, 0 and 0. Less their mean, their squares sum to 3.
    found = paper_table.paired_difference(outcomes("11101100"), outcomes("00011100"))
    assert found["percent"] == 25
    assert found["high"] == pytest.approx(25 + 196 * 3**0.5 / 8, abs=0.01)
