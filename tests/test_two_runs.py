"""Two commands at once, with one output."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from filelock import FileLock

from san_core import InputError, api
from san_core.data.readers import read_data
from san_core.supervision.labelling import label
from san_core.training import baseline

COMMANDS = {
    "train": ["train", "data.csv", "--out", "same.safetensors"],
    "label": ["label", "data.csv", "--out", "same.csv"],
    "label's list": ["label", "data.csv", "--out", "{}.csv", "--things", "same.json"],
    "label's sheet": ["label", "data.csv", "--out", "{}.csv", "--sheet", "same.png"],
    "predict": ["predict", "scenes", "data.csv", "--out", "same.csv"],
    "predict's maps": ["predict", "scenes", "data.csv", "--out", "{}.csv", "--maps", "same.npz"],
    "compare": ["compare", "scenes", "scenes", "data.csv", "--out", "same.csv"],
}


def while_reading(monkeypatch, act):
    """The command gets as far as its data, does this, and is refused."""

    def read(*arguments, **options):
        monkeypatch.undo()
        act()
        raise InputError("Enough.")

    for module, name in (api, "read_data"), (api, "read_cut"), (label, "read_data"):
        monkeypatch.setattr(module, name, read)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_second_is_refused_before_it_reads_its_data(san, tmp_path, monkeypatch, name):
    def run(own):
        return san(*(word.format(own) for word in COMMANDS[name]))

    monkeypatch.chdir(tmp_path)
    seconds = []
    with monkeypatch.context() as patch:
        while_reading(patch, lambda: seconds.extend([run("second"), run("third")]))
        assert run("first").err == "Enough.\n"
    refusal = (
        f"Another run is writing {COMMANDS[name][-1]}: wait for it to end, or name another file.\n"
    )
    assert [(second.status, second.err) for second in seconds] == [(1, refusal)] * 2
    assert "no file or folder data.csv" in run("later").err
    assert os.name == "nt" or not list(tmp_path.iterdir())


def test_so_is_one_in_another_process(san, tmp_path, monkeypatch):
    arguments, seconds = ["train", "data.csv", "--out", str(tmp_path / "same.safetensors")], []
    command = [sys.executable, "-m", "san_core", *arguments]
    with monkeypatch.context() as patch:
        while_reading(patch, lambda: seconds.append(subprocess.run(command, capture_output=True)))
        san(*arguments)
    [line] = seconds[0].stderr.splitlines()
    assert line.startswith(b"Another run is writing")


def test_two_evaluations_share_one_baseline(scene_table, empty_cache, monkeypatch):
    data, train, trained, second_is_here = read_data(scene_table), baseline.train, [], Event()
    others = []

    def lock(path):
        if others:
            second_is_here.set()
        return FileLock(path)

    def train_beside_another(*arguments):
        trained.append(arguments)
        if not others:
            others.append(None)
            others[0] = pool.submit(baseline.question_only, data, 0.1, False)
            others[0].add_done_callback(lambda _: second_is_here.set())
            second_is_here.wait()
        train(*arguments)

    monkeypatch.setattr(baseline, "FileLock", lock, raising=False)
    monkeypatch.setattr(baseline, "train", train_beside_another)
    with ThreadPoolExecutor(1) as pool:
        first = baseline.question_only(data, 0.1, False)
    assert others[0].result().answers == first.answers
    assert len(trained) == 1
