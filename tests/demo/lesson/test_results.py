"""The charts hold what `san evaluate` and the paper's table wrote, and nothing else."""

import json

import pytest

from demo.lesson.charts import read_charts
from demo.prose import sections
from demo.tabs import results
from san_core.checkpoint import shipped_models


def rate(percent, **baselines):
    return {"percent": percent, "low": percent - 2, "high": percent + 2, "questions": 9} | baselines


def percents(chart):
    return {row.name: [one and one["percent"] for one in row.rates] for row in chart.rows}


def charts_of(folder, **reports):
    for name, report in reports.items():
        (folder / f"{name.replace('_', '-')}.json").write_text(json.dumps(report))
    return {chart.name: chart for chart in read_charts(folder)}


def test_the_charts_show_what_san_evaluate_printed(san, tiny_file, scene_table, tmp_path):
    options = ["--json", "--part", "all", "--no-baseline", "--faithfulness", "--sample", 4]
    report = json.loads(san("evaluate", tiny_file, scene_table, *options).out)
    found = charts_of(tmp_path, scenes=report)
    assert list(found) == ["scenes", "faithfulness"]
    assert found["scenes"].columns == ["1 hop", "2 hops", "3 hops"]
    assert found["scenes"].rows[0].rates == [report["by_hops"][hops] for hops in "123"]
    assert percents(found["scenes"].folded["Where they look"])["Always the centre"] == [
        report["pointing"][look]["centre"]["percent"] for look in ("entity", "answer", "both")
    ]
    drop = report["faithfulness"]["drop"]
    assert found["faithfulness"].rows[0].rates == [drop["attended"], drop["moved"], drop["random"]]


def test_models_stand_in_order_of_layers_above_their_baseline(tmp_path):
    blind = {"question_only": rate(30)}
    found = charts_of(
        tmp_path,
        photos={"layers": 2, "guided": True, "by_source": {"VQA": rate(50, **blind)}},
        photos_one_layer={"layers": 1, "guided": False, "by_source": {"COCO-QA": rate(40)}},
    )
    assert list(percents(found["photos"]).items()) == [
        ("photos-one-layer", [40, None]),
        ("photos", [None, 50]),
        ("Question only", [None, 30]),
    ]
    notes = [row.note for row in found["photos"].rows]
    assert notes == ["1 look, answers only", "2 looks, taught where to look", ""]


@pytest.mark.parametrize(("margin", "verdict"), [(3, "; beats both"), (1, "does not clearly")])
def test_a_map_is_called_faithful_only_beyond_the_interval(tmp_path, margin, verdict):
    covers = dict.fromkeys(["attended", "moved", "random"], rate(9))
    beyond = {"random": rate(20), "moved": rate(margin)}
    measured = {"cells": 2, "of": 16, "drop": covers, "changed": covers, "beyond": beyond}
    report = {"layers": 2, "guided": True, "faithfulness": measured | {"randomised": []}}
    assert verdict in charts_of(tmp_path, scenes=report)["faithfulness"].rows[0].note


@pytest.mark.parametrize(("change", "verdict"), [(-3, "needs layer 1"), (-1, "no sign")])
def test_a_score_needs_layer_1_only_beyond_the_interval(tmp_path, change, verdict):
    score = rate(60, uniform=rate(60 + change), change=rate(change))
    report = {"layers": 2, "guided": True, "first_look": {"neighbour_map": score}}
    chart = charts_of(tmp_path, photos=report, photos_twin=report)["first look"]
    assert list(percents(chart).values()) == [[60, 60 + change]]
    assert chart.rows[0].note.startswith(f"{change}.0 points: {verdict}")
    assert list(chart.folded) == ["The same for photos-twin"]


def test_a_models_score_on_the_rooms_stands_beside_its_own(tmp_path):
    (tmp_path / "rooms").mkdir()
    (tmp_path / "rooms/photos.json").write_text(json.dumps({"everyday": {"labelled": rate(70)}}))
    report = {"layers": 2, "guided": True, "practised_forcing": True, "presence": {"all": rate(85)}}
    chart = charts_of(tmp_path, photos=report)["everyday"]
    assert percents(chart) == {"photos": [70, 85]}
    assert chart.rows[0].note.endswith("practised forcing")


def test_the_papers_rows_come_first_and_the_variants_are_folded(tmp_path):
    def row(name, percent, paper=None, baseline=False):
        gain = rate(percent - 30) if percent != 30 else None
        scores = {"accuracy": rate(percent), "wups": {"0.9": rate(35), "0.0": rate(70)}}
        noise = {"difference": gain, "within_noise": abs(percent - 30) <= 2}
        return {"name": name, "paper": paper, "baseline": baseline} | scores | noise

    rows = [row("SAN", 30, [29.3, 34.9, 68.1]), row("Blind", 25, baseline=True), row("Bi", 31)]
    tables = [{"data": data, "reference": "SAN", "rows": rows} for data in ("ALL", "REDUCED")]
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/daquar.json").write_text(json.dumps({"tables": tables}))
    chart = charts_of(tmp_path)["daquar"]
    assert percents(chart) == {"SAN": [30, 35, 70], "Blind": [25, 35, 70]}
    assert chart.rows[0].paper == [29.3, 34.9, 68.1]
    assert (chart.rows[1].kind, chart.rows[1].note) == ("baseline", "-5.0 points, beyond noise")
    assert list(chart.folded) == ["One change to SAN", "REDUCED"]
    assert chart.folded["One change to SAN"].rows[1].note == "+1.0 points, within noise"


def test_every_shipped_model_is_charted():
    found = {chart.name: chart for chart in results.charts()}
    of_photos = ["pointing", "chain", "first look", "everyday", "photos"]
    assert list(found) == [*of_photos, "scenes", "daquar", "faithfulness"]
    assert set(found) <= set(sections("results"))
    charts = [*found.values(), *(more for one in found.values() for more in one.folded.values())]
    assert set(shipped_models()) <= {row.name for chart in charts for row in chart.rows}
    assert {"photos", "photos-answers-only", "scenes"} <= set(percents(found["faithfulness"]))
