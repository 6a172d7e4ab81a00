import csv
import json
import shutil
from dataclasses import asdict

import pytest
from PIL import Image

import san_core

QUESTION = "What color is the zeppelin?"


@pytest.fixture
def ask(san, scene_photo, tiny_file):
    def run(*options, photo=scene_photo, question=QUESTION, model=tiny_file):
        return san("ask", photo, question, "--model", model, *options)

    return run


@pytest.fixture
def train(san, tiny_recipe, scene_table):
    def run(out, *options, data=scene_table):
        settings = [f"--set={name}={value}" for name, value in asdict(tiny_recipe).items()]
        return san("train", data, "--out", out, *settings, *options)

    return run


def assert_refused(run, *words):
    assert (run.status, run.out) == (1, "")
    assert run.err.count("\n") == 1
    assert all(word in run.err for word in words), run.err


def test_ask_prints_the_answers_and_the_unknown_words(ask, tiny_model, scene_photo):
    result, lines = tiny_model.ask(scene_photo, QUESTION), ask().out.splitlines()
    assert lines[0] == f"{result.answer} (unsure)"  # since it does not know the subject
    assert [line.split() for line in lines[1:6]] == [[f"{p:.1%}", a] for a, p in result.top]
    assert lines[6].endswith("does not know: zeppelin")


def test_ask_prints_nothing_but_json_on_request(ask, tiny_model, scene_photo, tmp_path):
    result = tiny_model.ask(scene_photo, QUESTION)
    assert json.loads(ask("--json", "--out", tmp_path / "figure.svg").out) == {
        "answer": result.answer,
        "top": [list(pair) for pair in result.top],
        "attention": result.attention.tolist(),
        "unknown_words": ["zeppelin"],
        "unsure": True,
        "guided": False,
    }


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("new/a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_ask_saves_the_figure_by_its_ending(ask, tmp_path, name, start):
    assert ask("--out", tmp_path / name, "--style", "heat").status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_ask_never_saves_over_the_photo(ask, scene_photo, tmp_path):
    photo = shutil.copy(scene_photo, tmp_path / "mine.png")
    assert_refused(ask("--out", photo, photo=photo), "the photo itself")
    assert photo.read_bytes() == scene_photo.read_bytes()


def test_ask_refuses_unusable_input_in_one_line(ask, tiny_file, scene_photo, tmp_path):
    Image.open(scene_photo).save(tmp_path / "cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:1500])
    (tmp_path / "paper.jpg").write_bytes(b"%PDF-1.7")
    (tmp_path / "cut.safetensors").write_bytes(tiny_file.read_bytes()[:-9])
    assert_refused(ask(photo=tmp_path / "cut.jpg"), "cut.jpg", "cut short")
    assert_refused(ask(photo=tmp_path / "paper.jpg"), "paper.jpg", "not a photo")
    assert_refused(ask(photo=tmp_path / "none.jpg"), "none.jpg", "No such file")
    assert_refused(ask(photo=tmp_path), "Cannot read the photo")
    assert_refused(ask(model=tmp_path / "cut.safetensors"), "cut.safetensors", "cut short")
    assert_refused(ask(model="fotos"), "no model fotos")
    assert_refused(ask(question="   "), "empty", "60 words")
    assert_refused(ask(question="what " * 300), "too long", "60 words")
    assert_refused(ask(question="这是什么？"), "reads English")
    assert_refused(ask("--out", tmp_path / "figure.docx"), ".png, .svg or .pdf")
    assert_refused(ask("--out", tmp_path / "a.png", "--style", "neon"), "spotlight")
    assert_refused(ask("--out", tmp_path / "cut.jpg/a.png"), "Cannot write")
    assert_refused(ask("--out", tmp_path / ("x" * 300 + ".png")), "Cannot write")


def test_scenes_then_train_then_evaluate(san, train, tmp_path):
    data, out = tmp_path / "world", tmp_path / "new/mine.safetensors"
    assert san("scenes", data, "--count", 4, "--seed", 1).status == 0
    run = train(out, "--set", "layers=3", data=data)
    assert (run.status, run.out) == (0, "")
    assert "Epoch 2/2" in run.err

    model = san_core.load(out)
    with (data / "questions.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    right = [model.ask(data / r["image"], r["question"]).answer == r["answer"] for r in rows]
    report = json.loads(san("evaluate", out, data, "--json", "--no-baseline").out)
    assert (report["model"], report["part"], report["layers"]) == ("mine", "test", 3)
    assert report["accuracy"]["questions"] == len(rows)
    assert report["accuracy"]["percent"] == pytest.approx(100 * sum(right) / len(rows), abs=0.06)


def test_evaluate_says_when_it_scores_training_rows(san, train, scene_table, tmp_path):
    table = shutil.copytree(scene_table.parent, tmp_path / "data") / "mine.csv"
    table.write_text(scene_table.read_text().replace(",split,", ",notes,"))
    train(tmp_path / "model", data=table)
    told = san("evaluate", tmp_path / "model", table, "--part", "all").out
    assert "trained on, which flatters the score: 11" in told
    held_out = san("evaluate", tmp_path / "model", table, "--part", "val", "--json")
    assert "trained_photos" not in held_out.out
    assert json.loads(held_out.out)["photos"] == 1
    assert "question_only" in json.loads(held_out.out)["accuracy"]


def test_train_lists_bad_rows_before_any_work(train, tmp_path, empty_cache):
    (tmp_path / "mine.csv").write_text("image,question,answer\na.jpg,what?,cat\n\nb.jpg,what?,\n")
    run = train(tmp_path / "model", data=tmp_path / "mine.csv")
    assert run.status == 1
    assert "row 2: there is no photo a.jpg" in run.err
    assert "row 4: it has no answer" in run.err
    assert list(tmp_path.iterdir()) == [tmp_path / "mine.csv"]


def test_train_refuses_before_any_work(train, scene_table, tmp_path, empty_cache):
    (tmp_path / "thesis.txt").write_text("years of work")
    assert_refused(train(tmp_path / "thesis.txt"), "would be lost")
    assert_refused(train(tmp_path), "is a folder")
    assert_refused(train(tmp_path / "thesis.txt/model"), "Cannot write")
    assert_refused(train(tmp_path / "model", data=tmp_path / "none"), "no file or folder")
    assert_refused(train(tmp_path / "model", "--recipe", "papper"), "no recipe papper", "paper")
    assert_refused(train(tmp_path / "model", "--set", "epoch=3"), "did you mean epochs")
    assert_refused(train(tmp_path / "model", "--set", "word_vectors=none.txt"), "none.txt")
    assert list(tmp_path.iterdir()) == [tmp_path / "thesis.txt"]
    assert (tmp_path / "thesis.txt").read_text() == "years of work"


def test_train_says_when_the_backbone_is_out_of_reach(train, tmp_path, monkeypatch):
    monkeypatch.setenv("SAN_BACKBONES", str(tmp_path))
    assert_refused(train(tmp_path / "model", "--set", "backbone=dinov2-small"), "is missing")


def test_the_other_commands_refuse_in_one_line(san, tiny_file, scene_table, tmp_path):
    assert_refused(san("evaluate", tiny_file, scene_table, "--part", "dev"), "train, val, test")
    assert_refused(san("evaluate", tiny_file, tmp_path), "name a data set's folder")
    assert_refused(san("scenes", tmp_path, "--count", 0), "from 1 to")
    assert_refused(san("download", "daquar"), "san download daquar FOLDER")
    assert_refused(san("download", "imagenet", tmp_path), "daquar")
