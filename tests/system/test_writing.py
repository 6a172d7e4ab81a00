"""One rule for writing: nothing is replaced that the program could not make again."""

import shutil
from pathlib import Path

import pytest
import torch
from PIL import Image
from safetensors.torch import save_file

import san_core
from san_core import InputError
from san_core.system import writing

QUESTION = "what color is the circle"
TRAIN = "train q.csv --from tiny.safetensors --set epochs=1"
COMMANDS = {
    "out.csv": "predict tiny.safetensors q.csv --out out.csv",
    "maps.npz": "predict tiny.safetensors q.csv --out out.csv --maps maps.npz",
    "both.csv": "compare tiny.safetensors scenes q.csv --out both.csv",
    "curves.png": f"{TRAIN} --out m.safetensors --curves curves.png",
    **{
        f"figure.{ending}": f"ask a.png color --model tiny.safetensors --out figure.{ending}"
        for ending in ("png", "svg", "pdf", "html")
    },
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, tiny_file, scene_photo):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny_file, "tiny.safetensors")
    shutil.copy(scene_photo, "a.png")
    Path("q.csv").write_text(f"image,question,answer\na.png,{QUESTION},red\n")


def assert_kept_unless_forced(san, command, name):
    content, run = Path(name).read_bytes(), san(*command.split())
    assert run.status == 1 and "--force" in run.err.splitlines()[-1]
    assert Path(name).read_bytes() == content
    assert san(*command.split(), "--force").status == 0
    assert Path(name).read_bytes() != content


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_of_the_users_is_kept_and_so_is_a_correction(san, name):
    if name.endswith(".png"):
        Image.new("RGB", (8, 8), "red").save(name)
    else:
        Path(name).write_text("image,question,answer\nb.png,what is it?,mine\n")
    assert_kept_unless_forced(san, COMMANDS[name], name)
    Path(name).write_bytes(Path(name).read_bytes() + b"a note of mine")
    content = Path(name).read_bytes()
    assert san(*COMMANDS[name].split()).status == 1 and Path(name).read_bytes() == content


@pytest.mark.parametrize("name", COMMANDS)
def test_the_same_command_runs_twice_even_where_no_list_can_be_kept(san, name, monkeypatch):
    monkeypatch.setattr(writing, "user_state_path", lambda _: Path("q.csv"))
    assert [san(*COMMANDS[name].split()).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["out.csv", "figure.png"])
def test_an_earlier_result_gives_way_to_another_models(san, name):
    san(*COMMANDS[name].split())
    first = Path(name).read_bytes()
    assert san(*COMMANDS[name].replace("tiny.safetensors", "scenes").split()).status == 0
    assert Path(name).read_bytes() != first


def test_one_commands_table_is_not_anothers_to_replace(san):
    san(*COMMANDS["both.csv"].split())
    assert_kept_unless_forced(san, "predict scenes q.csv --out both.csv", "both.csv")


def test_the_functions_follow_the_same_rule():
    Path("labels.csv").write_text("mine")
    with pytest.raises(InputError, match="force=True"):
        san_core.predict("scenes", "q.csv", "labels.csv")
    with pytest.raises(InputError, match="force=True"):
        san_core.compare("scenes", "scenes", "q.csv", out="labels.csv")
    assert Path("labels.csv").read_text() == "mine"
    assert "prediction" in san_core.predict("scenes", "q.csv", "labels.csv", force=True).read_text()


@pytest.mark.parametrize("start", ["--from ", "--set backbone=scenes --set backbone_from="])
def test_a_model_that_the_run_reads_is_kept(san, start):
    command = f"train q.csv {start}./tiny.safetensors --set epochs=1 --set min_steps=0"
    assert_kept_unless_forced(san, f"{command} --out tiny.safetensors", "tiny.safetensors")


def test_training_keeps_other_weights_and_a_table_named_like_its_history(san):
    save_file({"weight": torch.ones(2)}, "other.safetensors")
    assert_kept_unless_forced(san, f"{TRAIN} --out other.safetensors", "other.safetensors")
    shutil.copy("q.csv", "m.history.csv")
    assert_kept_unless_forced(san, f"{TRAIN} --out m.safetensors", "m.history.csv")


def test_save_replaces_any_figure_but_no_photo(tiny_model):
    result = tiny_model.ask("a.png", QUESTION)
    result.figure("heat").savefig("figure.png")
    shutil.copy("figure.png", "chart.png")
    result.save("figure.png")
    assert Path("figure.png").read_bytes() == result.to_bytes("png")

    Image.new("RGB", (8, 8), "red").save("b.png")
    about_a_chart = tiny_model.ask("chart.png", QUESTION)
    for saved, name in (result, "a.png"), (result, "b.png"), (about_a_chart, "chart.png"):
        photo = Path(name).read_bytes()
        with pytest.raises(InputError, match="force=True"):
            saved.save(name)
        assert Path(name).read_bytes() == photo
    result.save("b.png", force=True)
    assert Path("b.png").read_bytes() == Path("figure.png").read_bytes()
