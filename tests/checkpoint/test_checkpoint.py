import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import san_core
from san_core import InputError
from san_core.checkpoint import read_checkpoint, write_checkpoint
from san_core.inference.predictor import Model

QUESTION = "what color is the circle"


@pytest.fixture
def altered(tiny_file, tmp_path):
    """A copy of the tiny model with some of its description or weights changed."""

    def alter(changes=(), weights=(), version="1"):
        with safe_open(tiny_file, "pt") as file:
            described = json.loads(file.metadata()["san"])
        for key, value in dict(changes).items():
            described[key] = described[key] | value if isinstance(value, dict) else value
        path = tmp_path / "altered.safetensors"
        metadata = {"san_format": version, "san": json.dumps(described)}
        save_file(load_file(tiny_file) | dict(weights), path, metadata)
        return path

    return alter


@pytest.mark.parametrize(
    "variant",
    [
        {"question": "cnn", "positions": True},
        {"question": "lstm", "layers": 3},
        {"question": "bilstm", "attention": "parallel"},
        {"attention": "uniform"},
        {"attention": "none"},
    ],
    ids=str,
)
def test_a_checkpoint_copied_alone_gives_the_same_answers(
    random_checkpoint, scene_photo, tmp_path, variant
):
    notes = {"recipe": {"seed": 3}, "guided": True, "unsure_below": 0.25, "trained_on": "é.csv"}
    notes["unsure_below_for"] = {"red": 0.75}
    original = replace(random_checkpoint(**variant), **notes)
    write_checkpoint(original, tmp_path / "here" / "first.safetensors")
    copy = shutil.copy(tmp_path / "here" / "first.safetensors", tmp_path / "any name")
    shutil.rmtree(tmp_path / "here")

    loaded = san_core.load(copy)
    before, after = (m.ask(scene_photo, QUESTION) for m in (Model(original, "first"), loaded))
    assert after.top == before.top
    np.testing.assert_array_equal(after.attention, before.attention)
    assert {name: getattr(loaded.checkpoint, name) for name in notes} == notes


def test_a_loaded_model_outlives_its_file(tiny_file, tiny_model, scene_photo, tmp_path):
    path = shutil.copy(tiny_file, tmp_path / "copy.safetensors")
    model = san_core.load(path)
    path.write_bytes(bytes(path.stat().st_size))
    assert model.ask(scene_photo, QUESTION).top == tiny_model.ask(scene_photo, QUESTION).top


@pytest.mark.parametrize("kept", [0, 5, 200, -1000, -1])
def test_a_checkpoint_cut_short_is_named(tiny_file, tmp_path, kept):
    (tmp_path / "cut.safetensors").write_bytes(tiny_file.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"^cut\.safetensors is damaged, cut short"):
        san_core.load(tmp_path / "cut.safetensors")


def test_other_files_are_refused(tmp_path):
    (tmp_path / "model.pt").write_bytes(pickle.dumps({"weights": [1, 2]}))
    with pytest.raises(InputError, match=r"model\.pt is .* not a checkpoint"):
        san_core.load(tmp_path / "model.pt")
    save_file({"weight": torch.zeros(2)}, tmp_path / "other.safetensors")
    with pytest.raises(InputError, match="not a checkpoint that `san train` wrote"):
        san_core.load(tmp_path / "other.safetensors")


@pytest.mark.parametrize("name", ["fotos", "", ".", "x" * 5000, "nul\0"], ids=len)
def test_an_unknown_model_is_refused(name):
    with pytest.raises(InputError, match="There is no model"):
        san_core.load(name)


def test_a_newer_format_asks_for_an_update(altered):
    with pytest.raises(InputError, match="has format 3 and this version reads up to 2, so update"):
        read_checkpoint(altered({"architecture": {"new": 1}}, version="3"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"architecture": {"width": 10**12}}, "width must be from 5 to 4,096"),
        ({"architecture": {"layers": 10**9}}, "layers must be from 1 to 64"),
        ({"backbone": {"size": 24 * 10**6}}, "image size"),
        # Within every limit, but 33 GB if it were built.
        ({"architecture": {"words": 2_000_000, "embedding": 4096}}, "sizes that it claims"),
        ({"architecture": {"layers": 1}}, "sizes that it claims"),
        ({"answers": ["too", "few"]}, "sizes that it claims"),
        ({"answers": list(range(7))}, "sizes that it claims"),
        ({"backbone": {"mean": [float("nan")] * 3}}, "not numbers"),
        ({"backbone": {"output": 12}}, "damaged"),
        ({"unsure_below": 10**400}, "damaged"),
        ({"vocabulary": None}, "damaged"),
    ],
)
def test_false_claims_are_refused_before_anything_is_allocated(
    altered, monkeypatch, changes, message
):
    path, empty = altered(changes), torch.empty

    def only_imagined(*size, **options):
        assert empty(0, **options).is_meta, "memory was allocated"
        return empty(*size, **options)

    monkeypatch.setattr(torch, "empty", only_imagined)
    with pytest.raises(InputError, match=rf"^altered\.safetensors .*{message}") as refusal:
        read_checkpoint(path)
    assert not isinstance(refusal.value.__cause__, AssertionError)


def test_weights_that_are_not_numbers_are_refused(altered):
    with pytest.raises(InputError, match="weights are not numbers"):
        read_checkpoint(altered(weights={"w_u.bias": torch.full((7,), torch.nan)}))


def test_a_file_that_does_not_say_practised_forcing_only_if_it_could():
    alone, stack = map(read_checkpoint, ("scenes-one-layer", "scenes"))
    assert alone.recipe["forcing"] == stack.recipe["forcing"] > 0
    assert stack.practised_forcing and not alone.practised_forcing


def test_reading_one_does_not_import_torchs_compiler():
    code = "import sys, san_core; san_core.load('scenes'); print('torch._dynamo' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == "False\n"
