"""Runs that are stopped, killed or short of room lose nothing, and end as an unbroken run does."""

import errno
import itertools
import multiprocessing
import os
import random
import shutil
import signal

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from san_core import InputError
from san_core.data.readers import read_data
from san_core.model.attention import AttentionLayer
from san_core.training.history import history_path, read_history
from san_core.training.loop import train
from tests.training import victim

EARLIER = b"the checkpoint of an earlier run"


@pytest.fixture(scope="module")
def data(scene_table):
    return read_data(scene_table)


@pytest.fixture(scope="module")
def recipe(tiny_recipe):
    return tiny_recipe.changed({"epochs": 3, "region_dropout": 0.2, "feature_dropout": 0.1})


@pytest.fixture
def out(tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/model.safetensors").write_bytes(EARLIER)
    return tmp_path / "models/model.safetensors"


def stop_in_the_last_epoch(data, recipe, out):
    def watch(progress):
        if progress.fraction > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(data, recipe, out, False, watch)


def first_fraction(data, recipe, out):
    fractions = []
    train(data, recipe, out, False, lambda progress: fractions.append(progress.fraction))
    return fractions[0]


def assert_as_unbroken(data, recipe, out):
    unbroken = train(data, recipe, out.parent.with_name("unbroken"), progress=False)
    torch.testing.assert_close(load_file(out), load_file(unbroken), rtol=0, atol=0)
    assert set(out.parent.iterdir()) == {out, history_path(out)}
    assert read_history(out) == read_history(unbroken)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"optimiser": "sgd", "question": "lstm"},
        {"optimiser": "muon", "hidden": 18, "forcing": 0.5, "firmness": 0.6},
        {"attention": "none"},
    ],
    ids=str,
)
def test_a_resumed_run_equals_an_unbroken_one(data, recipe, out, changes):
    recipe = recipe.changed(changes)
    stop_in_the_last_epoch(data, recipe, out)
    assert out.read_bytes() == EARLIER
    assert first_fraction(data, recipe, out) > 2 / 3
    assert_as_unbroken(data, recipe, out)


@pytest.mark.parametrize("changed", ["setting", "answer", "photo", "formula", "state"])
def test_another_run_does_not_go_on_from_this_one(
    scene_table, recipe, out, tmp_path, monkeypatch, changed
):
    table = shutil.copytree(scene_table.parent, tmp_path / "data") / scene_table.name
    stop_in_the_last_epoch(data := read_data(table), recipe, out)
    if changed == "setting":
        recipe = recipe.changed({"learning_rate": 0.01})
    elif changed == "answer":
        table.write_text(table.read_text().replace(",red,", ",blue,", 1))
    elif changed == "photo":
        photo = data.examples[0].photo
        Image.open(photo).rotate(90).save(photo)
    elif changed == "formula":
        score = AttentionLayer.score
        monkeypatch.setattr(AttentionLayer, "score", lambda *given: score(*given) / 2)
    else:
        state = out.with_name(f"{out.name}.resume")
        state.write_bytes(state.read_bytes()[:-9])
    assert first_fraction(read_data(table), recipe, out) < 1 / 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-9000] + bytes(4096) + content[4096 - 9000 :],
        lambda content: content.replace(b"loss", b"lost"),
        lambda content: content.replace(b"best/", b"best_", 1),
    ],
    ids=["zeros", "history", "a name"],
)
def test_a_damaged_state_is_made_again(data, recipe, out, damage):
    stop_in_the_last_epoch(data, recipe, out)
    state = out.with_name(f"{out.name}.resume")
    state.write_bytes(damage(state.read_bytes()))
    assert first_fraction(data, recipe, out) < 1 / 3
    assert_as_unbroken(data, recipe, out)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot fork")
def test_kills_at_random_moments_lose_nothing(data, recipe, out, empty_cache, monkeypatch):
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload([victim.__name__])
    rng = random.Random(0)
    moments = [("append", rng.randrange(60)) for _ in range(4)]  # while extracting features
    moments += [("train_epoch", rng.randrange(150)) for _ in range(2)]
    moments += [("write_atomically", line) for line in rng.sample(range(6, 14), 3)]  # the state
    moments += [("write_checkpoint", rng.randrange(10)), ("_best_model", 3)]
    left_behind = set()
    for moment in moments:
        arguments = (*moment, empty_cache, data, recipe, out)
        process = forks.Process(target=victim.train_until, args=arguments)
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL, moment
        assert out.read_bytes() == EARLIER, moment
        left_behind |= {file.suffix for file in out.parent.iterdir()}
    assert left_behind == {".safetensors", ".resume", ".partial", ".lock"}

    train(data, recipe, out, False, watch=lambda _: pytest.fail("Every epoch was done."))
    monkeypatch.setenv("SAN_CACHE", str(empty_cache.with_name("unharmed")))
    monkeypatch.setattr(victim.features, "CHUNK", 2)
    assert_as_unbroken(data, recipe, out)


def test_a_second_run_to_the_same_file_is_refused_and_harms_nothing(data, recipe, out):
    refusals = []

    def files():
        return {file: file.read_bytes() for file in out.parent.glob("model.*")}

    def start_another(progress):
        before = files()
        with pytest.raises(InputError, match=r"^Another run is writing .*model\.safetensors: "):
            train(data, recipe.changed({"seed": 1}), out, progress=False)
        assert files() == before
        refusals.append(len(before))

    train(data, recipe, out, False, start_another)
    assert set(refusals) == {1, 2}, "both before and after the first .resume file"
    assert_as_unbroken(data, recipe, out)


@pytest.mark.parametrize(
    ("writes", "place"),
    [(0, "features"), (1, r"\.resume"), (2, r"\.resume"), (4, r"model\.safetensors \(")],
)
def test_a_full_disk_gets_one_sentence_and_the_run_goes_on_later(
    data, recipe, out, empty_cache, monkeypatch, writes, place
):
    done = itertools.count()

    def until_full(descriptor):
        if next(done) >= writes:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", until_full)
        with pytest.raises(InputError, match=rf"^Cannot write .*{place}.*No space left on device"):
            train(data, recipe, out, progress=False)
    assert out.read_bytes() == EARLIER
    assert not list(out.parent.glob("*.partial"))
    train(data, recipe, out, progress=False)
    assert_as_unbroken(data, recipe, out)


@pytest.mark.parametrize(
    "allocate", [lambda size: torch.empty(size, dtype=torch.uint8), np.empty, bytearray]
)
def test_memory_running_out_gets_one_sentence_and_the_run_goes_on_later(
    data, recipe, out, allocate
):
    def in_the_last_epoch(progress):
        if progress.fraction > 0.8:
            allocate(2**59)

    with pytest.raises(InputError, match=r"^The computer is out of memory: .* lower batch_size"):
        train(data, recipe, out, False, in_the_last_epoch)
    assert out.read_bytes() == EARLIER
    assert first_fraction(data, recipe, out) > 2 / 3
    assert_as_unbroken(data, recipe, out)


@pytest.mark.parametrize("weight_decay", [0, 1e9])
def test_a_run_that_diverges_leaves_the_earlier_checkpoint(data, recipe, out, weight_decay):
    wild = recipe.changed({"learning_rate": 1e6, "weight_decay": weight_decay})
    with pytest.raises(InputError, match="lower the learning_rate"):
        train(data, wild, out, progress=False)
    assert out.read_bytes() == EARLIER
