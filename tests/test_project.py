"""docs/project.md, run as it is written, in an empty folder."""

import csv
import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import san_core
from san_core.backbones.registry import FAMILIES
from san_core.model.registry import LAYERS

PAGE = (Path(__file__).parents[1] / "docs/project.md").read_text("utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(code)
    yield tmp_path
    LAYERS.pop("nearest", None)
    FAMILIES.pop("colours", None)
    sys.modules.pop("nearest", None)


def test_the_whole_project_runs(folder, san, capsys):
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines():
        ran = san(*shlex.split(line)[1:])
        assert ran.status == 0, (line, ran.err)
    assert "second less first" in ran.out and "neighbour" in ran.out
    assert Image.open("tuned.png").width > 900
    with Path("answers.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert np.mean([row["prediction"] == row["answer"] for row in rows]) > 0.7
    assert np.load("maps.npz")["attention"].shape == (len(rows), 2, 4, 4)

    del LAYERS["nearest"]
    assert (
        "'nearest', which is not registered" in san("evaluate", "nearest.safetensors", "data").err
    )
    runpy.run_path("report.py")
    printed = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in printed[:3]] == ["scenes", "again", "nearest"]
    assert Path("curves.png").exists()


def test_the_backbone_trains_and_its_checkpoint_needs_it(folder, san, scene_table, scene_photo):
    options = ["--set", "backbone=colours", "--set", "min_steps=0", "--out", "c.safetensors"]
    assert san("--plugin", "colours.py", "train", scene_table, *options).status == 0
    assert san_core.load("c.safetensors").ask(scene_photo, "what colour").attention.shape == (
        2,
        4,
        4,
    )
    del FAMILIES["colours"]
    with pytest.raises(san_core.InputError, match=r"no backbone 'colours'.*--plugin"):
        san_core.load("c.safetensors")
