"""Fixtures for every test: tiny models that need no download, and a cache of their own."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Queue
from types import SimpleNamespace

import pytest

# Before torch is imported, and inherited by subprocesses. Tiny networks only lose by more threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")

WORDS = "what 's is the a color shape of left red green blue circle square man holding".split()
ANSWERS = ("red", "green", "blue", "circle", "square", "2", "yes")


@pytest.fixture(scope="session", autouse=True)
def _own_cache_and_cpu(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("SAN_DEVICE", "cpu")
        yield


@pytest.fixture(scope="session", autouse=True)
def _shipped_backbones():
    """The page does not wait for a download, so on a new machine the tests fetch them first."""
    if not any(name.startswith("demo.") for name in sys.modules):  # no test of the page was picked
        return
    from san_core import BackboneUnavailable
    from san_core.checkpoint import read_checkpoint, shipped_models
    from san_core.inference.predictor import backbone_of, needs_download

    for name in shipped_models():
        if needs_download(checkpoint := read_checkpoint(name, to_run=False)):
            with suppress(BackboneUnavailable):  # only the tests that need it should fail
                backbone_of(checkpoint)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache that no other test has filled."""
    monkeypatch.setenv("SAN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def random_checkpoint():
    """Makes an untrained Checkpoint on the scene backbone. Keywords change its Architecture."""
    import torch

    from san_core.backbones.backbone import backbone_spec
    from san_core.backbones.scene_backbone import SceneBackbone
    from san_core.checkpoint import Checkpoint
    from san_core.model.architecture import Architecture
    from san_core.model.controls import build_network
    from san_core.words.text import Vocabulary

    def make(seed=0, **changes):
        spec, vocabulary = backbone_spec("scenes"), Vocabulary(WORDS)
        sizes = {"embedding": 8, "width": 15, "hidden": 6, "classifier": 12} | changes
        shape = Architecture(spec.channels, spec.grid, len(vocabulary), len(ANSWERS), **sizes)
        torch.manual_seed(seed)
        network, backbone = build_network(shape).eval(), SceneBackbone()
        for module in (network.requires_grad_(False), backbone.requires_grad_(False)):
            for weight in module.parameters():
                # Larger than usual, so that maps are far from flat; and exact in half precision.
                weight.copy_((weight * (3 if weight.ndim > 1 else 1)).half())
        return Checkpoint(network, vocabulary, ANSWERS, spec, backbone.state_dict())

    return make


@pytest.fixture(scope="session")
def tiny_file(random_checkpoint, tmp_path_factory):
    """The path of an untrained two-layer model, named "tiny"."""
    from san_core.checkpoint import write_checkpoint

    path = tmp_path_factory.mktemp("models") / "tiny.safetensors"
    write_checkpoint(random_checkpoint(), path)
    return path


@pytest.fixture
def tiny_model(tiny_file):
    import san_core

    return san_core.load(tiny_file)


@pytest.fixture(scope="session")
def tiny_recipe(tiny_file):
    """Trains in under a second, on the backbone of `tiny_file`."""
    from san_core.training.recipe import Recipe

    sizes = {"embedding": 8, "width": 20, "hidden": 8, "classifier": 12}
    return Recipe(backbone="scenes", backbone_from=str(tiny_file), epochs=2, min_steps=0, **sizes)


@pytest.fixture(scope="session")
def scene_table(tmp_path_factory):
    """The questions.csv of twelve scenes, with splits and boxes. Do not change its folder."""
    from san_core.scenes import write_scenes

    return write_scenes(tmp_path_factory.mktemp("scenes"), 12, 0)


@pytest.fixture(scope="session")
def scene_photo(tmp_path_factory):
    from san_core.scenes import draw, random_scene

    path = tmp_path_factory.mktemp("photo") / "scene.png"
    draw(random_scene(0), 192).save(path)
    return path


@pytest.fixture
def san(monkeypatch, capsys):
    """Runs the command in this process: `san("ask", ...)` has `.status`, `.out` and `.err`.

    An exception that a user would see as a traceback fails the test.
    """
    from san_core.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["san", *map(str, arguments)])
        capsys.readouterr()
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
        out, err = capsys.readouterr()
        if isinstance(status, str):  # as the interpreter treats sys.exit("text")
            status, err = 1, f"{err}{status}\n"
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def slow_hub(monkeypatch):
    """The backbone of `photos` seems absent, and its download does as the test says.

    Each attempt waits for `slow_hub.outcomes.put(...)`: an error to fail with, or None to succeed.
    """
    from safetensors.torch import load_file

    from demo import downloads
    from san_core.backbones.registry import FAMILIES
    from san_core.checkpoint import read_checkpoint

    name = read_checkpoint("photos").backbone.name
    real = FAMILIES[name].source
    hub = SimpleNamespace(backbone=name, outcomes=Queue(), share=None, attempts=0)
    folder = os.environ.get("SAN_BACKBONES")

    def weights():
        hub.attempts += 1
        error, hub.share = hub.outcomes.get(), None
        if error:
            raise error
        return load_file(Path(folder, name, "model.safetensors")) if folder else real.download()

    slow = replace(real, download=weights, cached=lambda: False, progress=lambda: hub.share)
    monkeypatch.setitem(FAMILIES, name, replace(FAMILIES[name], source=slow))
    monkeypatch.delenv("SAN_BACKBONES", raising=False)
    monkeypatch.setattr(downloads, "RETRY_SECONDS", 0)
    yield hub
    hub.outcomes.put(ConnectionError("the test is over"))
