"""The training subprocess, on a few scenes. tests/browser/test_train.py makes a whole run."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import product
from threading import Event

import numpy as np
import pytest
import torch

import san_core
from demo.class_scene import QUESTION, SCENE
from demo.live.choices import Choices
from demo.live.jobs import MODEL_FILE, WORKER
from demo.live.worker import make_scenes, recipe_for, run
from san_core.data.dataset import DataSet
from san_core.scenes import draw
from san_core.training.batches import Collator
from san_core.training.loop import train


@pytest.fixture
def worker(tmp_path):
    choices = json.dumps({"layers": 3, "question": "lstm", "guided": False})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*WORKER, tmp_path, choices, "100"], bufsize=0, **pipes) as process:
        yield process
        process.kill()


@pytest.mark.parametrize(
    ("layers", "question", "guided"), [*product((1, 3), ("cnn", "lstm"), (True, False))]
)
def test_the_recipe_follows_the_choices(layers, question, guided):
    recipe = recipe_for(Choices(layers, question, guided))
    assert (recipe.layers, recipe.question, recipe.guidance > 0) == (layers, question, guided)
    assert guided or (recipe.forcing, recipe.firmness) == (0, 1)


def test_answers_only_trains_the_same_weights_without_the_boxes(tmp_path):
    data = make_scenes(tmp_path, 10, guided=False)
    boxless = DataSet(data.name, [replace(example, steps=()) for example in data.examples])
    recipe = recipe_for(Choices(guided=False)).changed({"epochs": 2, "min_steps": 0})
    files = (
        train(each, recipe, tmp_path / f"{at}.safetensors", progress=False)
        for at, each in enumerate((data, boxless))
    )
    torch.testing.assert_close(*(san_core.load(file).network.state_dict() for file in files))


def test_a_frame_says_how_many_questions_the_whole_run_trains_on(tmp_path, capsys, monkeypatch):
    trained, collate = [], Collator.__call__

    def counting(self, groups):
        trained.extend(example for group in groups for example in group)
        return collate(self, groups)

    monkeypatch.setattr(Collator, "__call__", counting)
    run(tmp_path, Choices(guided=False), 5, Event())
    frames = map(json.loads, capsys.readouterr().out.splitlines())
    assert {frame["length"] for frame in frames} == {len(trained)}


def test_stop_leaves_the_model_that_the_last_frame_shows(worker, tmp_path):
    first = json.loads(worker.stdout.readline())
    worker.stdin.write(b"\n")
    last = json.loads(worker.stdout.readlines()[-1])
    assert worker.wait() == 0
    assert first["fraction"] < last["fraction"] < 1

    model = san_core.load(tmp_path / MODEL_FILE)
    assert (model.layers, model.network.architecture.question, model.guided) == (3, "lstm", False)
    result = model.ask(draw(SCENE), QUESTION.text)
    assert result.answer == last["answer"]
    np.testing.assert_allclose(result.attention, last["attention"], atol=1e-4)


def test_the_worker_does_not_outlive_the_server(worker, tmp_path):
    assert worker.stdout.readline()
    worker.stdin.close()
    assert worker.wait(60) == 1
    assert worker.stderr.read() == b""
    assert not list(tmp_path.rglob("*.bmp"))


@pytest.mark.parametrize("started", [False, True])
def test_it_is_quiet_when_a_closing_server_takes_its_folder_and_pipes(worker, tmp_path, started):
    assert not started or worker.stdout.readline()
    shutil.rmtree(tmp_path)
    worker.stdout.close()
    with suppress(subprocess.TimeoutExpired):
        worker.wait(2)  # time to stumble, before it can know why
    worker.stdin.close()
    assert (worker.wait(60), worker.stderr.read()) == (1, b"")


def test_spacy_is_loaded_before_a_thread_blocks_on_stdin(tmp_path):
    code = """
import os, sys
from demo.live import worker
worker.Thread = lambda **_: os._exit(0 if "spacy" in sys.modules else 3)
worker.main()
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path, "{}", "1"]).returncode == 0
