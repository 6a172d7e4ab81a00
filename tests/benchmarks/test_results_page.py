"""The published figures are those of the shipped files."""

import json
from dataclasses import asdict

from benchmarks.results_page import PAGE, ROOT, current_page
from san_core.checkpoint import read_checkpoint
from san_core.training.recipe import load_recipe


def test_the_docs_show_the_saved_figures():
    assert PAGE.read_text("utf-8") == current_page(), "run python -m benchmarks.results_page"


def test_daquar_is_its_recipe_and_the_tables_row_and_reaches_the_paper():
    assert read_checkpoint("daquar").recipe.items() <= asdict(load_recipe("daquar")).items()
    report = json.loads((ROOT / "checkpoints" / "daquar.json").read_bytes())
    table = json.loads((ROOT / "checkpoints" / "tables" / "daquar.json").read_bytes())["tables"][0]
    [row] = (row for row in table["rows"] if row["name"] == "SAN(2, LSTM)")
    assert row["accuracy"].items() <= report["accuracy"].items()
    assert row["accuracy"]["questions"] == 5076
    assert row["accuracy"]["percent"] >= 29.3
