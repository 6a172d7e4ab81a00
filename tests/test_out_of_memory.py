"""Wherever memory runs out, one sentence says what would help there."""

import errno
import subprocess
import sys

import pytest
import torch

import san_core
from san_core import InputError
from san_core.errors import if_out_of_memory

TRAIN = "train {data} --from {model} --out new.safetensors"
BACKBONE, ANSWERING = "backbones.backbone.Backbone.__call__", "backbones.features.Features.of"

SAVING_WITH_LITTLE_ROOM = """
import pathlib, resource, sys, torch
from san_core.errors import if_out_of_memory
from san_core.training.resume import RunState

network = torch.nn.Linear(5000, 5000)  # 100 MB
optimiser = torch.optim.SGD(network.parameters())
used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
with if_out_of_memory("use less"):
    RunState(pathlib.Path(sys.argv[1]), "run").write(network, optimiser)
"""


def too_much(*arguments, **options):
    torch.empty(2**59, dtype=torch.uint8)


@pytest.mark.parametrize(
    ("command", "place", "advice"),
    [
        (TRAIN, "data.readers.read_table", "a part of the data"),
        (TRAIN, BACKBONE, "image_size"),
        (TRAIN, "training.run.grown", "width, hidden or layers"),
        (TRAIN, "training.resume.save", "batch_size or width"),
        ("predict {model} {data} --out new.csv", ANSWERING, "fewer rows"),
        ("evaluate {model} {data} --no-baseline", ANSWERING, "fewer rows"),
        ("compare {model} {model} {data}", ANSWERING, "fewer rows"),
        ("ask {photo} what --model {model}", BACKBONE, "smaller input"),
    ],
)
def test_each_stage_has_its_advice(
    san,
    tiny_file,
    scene_table,
    scene_photo,
    tmp_path,
    empty_cache,
    monkeypatch,
    command,
    place,
    advice,
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(f"san_core.{place}", too_much)
    names = {"data": scene_table, "model": tiny_file, "photo": scene_photo}
    run = san(*(word.format(**names) for word in command.split()))
    last = run.err.splitlines()[-1]
    assert run.status == 1 and last.startswith("The computer is out of memory: ") and advice in last
    assert not list(tmp_path.glob("new.*"))


@pytest.mark.skipif(sys.platform != "linux", reason="It limits memory as Linux does")
def test_a_state_too_large_to_save_is_an_error_and_no_crash(tmp_path):
    command = [sys.executable, "-c", SAVING_WITH_LITTLE_ROOM, tmp_path / "state"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stderr.endswith("InputError: The computer is out of memory: use less.\n")


def test_the_functions_say_the_same(tiny_file, scene_table, monkeypatch):
    monkeypatch.setattr(f"san_core.{ANSWERING}", too_much)
    with pytest.raises(InputError, match="out of memory"):
        san_core.evaluate(tiny_file, scene_table, baseline=False, progress=False)


@pytest.mark.parametrize(
    ("error", "whose"),
    [
        (RuntimeError("data. DefaultCPUAllocator: not enough memory: you tried"), "computer"),
        (OSError(errno.ENOMEM, "as from a memory map"), "computer"),
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."), "GPU"),
        (RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)"), "GPU"),
    ],
)
def test_other_systems_and_devices(error, whose):
    sentence = rf"^The {whose} is out of memory: use less\.$"
    with pytest.raises(InputError, match=sentence), if_out_of_memory("use less"):
        raise error


@pytest.mark.parametrize("error", [RuntimeError("shapes differ"), OSError(errno.EIO, "broken")])
def test_other_errors_are_not_blamed_on_memory(error):
    with pytest.raises(type(error)), if_out_of_memory("use less"):
        raise error
