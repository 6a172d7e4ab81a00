"""A cache that a class shares, or that lies on a read-only disk."""

import errno
import io
import os
import shutil

import pytest
from PIL import Image

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


@pytest.fixture
def seal(empty_cache, monkeypatch):
    """Makes the cache refuse every change. Permissions stop neither root nor an owner's touch."""

    def guard(module, name, writes=lambda *_, **__: True):
        def guarded(path, *arguments, **options):
            if str(path).startswith(str(empty_cache)) and writes(*arguments, **options):
                raise OSError(errno.EROFS, "Read-only file system")
            return real(path, *arguments, **options)

        real = getattr(module, name)
        monkeypatch.setattr(module, name, guarded)

    def sealed():
        for name in ("mkdir", "utime", "truncate", "unlink", "replace"):
            guard(os, name)
        guard(os, "open", lambda flags, *_, **__: flags & WRITING)
        guard(io, "open", lambda mode="r", *_, **__: set(mode) & set("wax+"))

    return sealed


def test_a_complete_one_serves_training_and_scoring(san, seal, tiny_file, scene_table, tmp_path):
    train = ("train", scene_table, "--from", tiny_file, "--set", "epochs=1", "--out")
    evaluate = ("evaluate", tiny_file, scene_table, "--json")
    assert san(*train, tmp_path / "first").status == 0
    report = san(*evaluate).out
    seal()
    assert san(*train, tmp_path / "second").status == 0
    assert "question_only" in report and san(*evaluate).out == report


@pytest.mark.parametrize(
    ("filled", "options", "said"),
    [
        (True, ["--no-baseline"], "lacks 1 of the photos"),
        (False, ["--no-baseline"], "lacks 1 of the photos"),
        (True, [], "add --no-baseline"),
    ],
)
def test_an_incomplete_one_gets_one_sentence(
    san, seal, tiny_file, scene_table, tmp_path, filled, options, said
):
    data = shutil.copytree(scene_table.parent, tmp_path / "data")
    if filled:
        assert san("evaluate", tiny_file, data, "--no-baseline").status == 0
    Image.new("RGB", (960, 960), "red").save(data / "images/scene_0_00002.png")  # the test photo
    seal()
    run = san("evaluate", tiny_file, data, *options)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert all(part in run.err for part in (said, "Read-only file system", "SAN_CACHE"))
