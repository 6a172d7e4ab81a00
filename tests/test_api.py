"""Fine-tuning, histories, predictions and comparisons."""

import csv
import json
import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

import san_core
from san_core import InputError
from san_core.checkpoint import read_checkpoint, write_checkpoint
from san_core.data.readers import read_data
from san_core.model.attention import AttentionLayer
from san_core.model.dot_product import DotProduct
from san_core.model.registry import LAYERS
from san_core.training import loop
from san_core.training.history import read_history


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def table(tmp_path, scene_photo):
    shutil.copy(scene_photo, tmp_path / "a.png")

    def write(*rows, header="image,question,answer"):
        (tmp_path / "mine.csv").write_text("\n".join([header, *rows]), "utf-8")
        return tmp_path / "mine.csv"

    return write


def test_fine_tuning_starts_as_the_model_was_and_keeps_its_words_answers_and_marks(
    table, tmp_path, scene_photo
):
    data, before = table("a.png,what is the zeppelin?,airship"), san_core.load("scenes")
    out = san_core.train(data, tmp_path / "a.safetensors", start_from="scenes", learning_rate=1e-9)
    after = san_core.load(out)
    assert after.answers == (*before.answers, "airship") and after.guided
    assert after.checkpoint.vocabulary.words == (*before.checkpoint.vocabulary.words, "zeppelin")
    old, new = (model.ask(scene_photo, "what colour is the zeppelin") for model in (before, after))
    np.testing.assert_allclose(new.attention, old.attention, atol=1e-5)
    assert (new.answer, new.unknown_words) == (old.answer, [])

    san_core.train(data, out, start_from=out, learning_rate=0.01, epochs=30, force=True)
    assert san_core.load(out).ask(scene_photo, "what is the zeppelin?").answer == "airship"


def test_fine_tuning_cannot_change_the_sizes(san, table, tmp_path):
    ran = san(
        "train",
        table("a.png,what?,x"),
        "--from",
        "scenes",
        "--set",
        "layers=3",
        "--out",
        tmp_path / "a",
    )
    assert "scenes needs layers = 2" in ran.err and ran.status == 1


def test_the_history_has_every_epoch_even_of_a_run_that_was_killed(
    scene_table, tiny_recipe, tmp_path
):
    data, recipe = read_data(scene_table), replace(tiny_recipe, epochs=3)
    whole = loop.train(data, recipe, tmp_path / "whole.safetensors", progress=False)

    def kill(progress):
        if progress.fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loop.train(data, recipe, tmp_path / "cut.safetensors", False, kill)
    cut = loop.train(data, recipe, tmp_path / "cut.safetensors", progress=False)
    history = read_history(whole)
    assert history == read_history(cut) and (tmp_path / "cut.history.csv").exists()
    assert [row["epoch"] for row in history] == [1, 2, 3] and history[-1]["loss"] < history[0][
        "loss"
    ]
    [kept] = [row for row in history if row["kept"]]
    scored = san_core.evaluate(whole, scene_table, "val", baseline=False)["accuracy"]["percent"]
    assert kept["validation_accuracy"] == pytest.approx(scored, abs=0.01)
    line = san_core.curves(whole).axes[0].lines[0]
    assert list(line.get_ydata()) == [row["loss"] for row in history]
    with pytest.raises(InputError, match=r"no scenes\.history\.csv"):
        san_core.curves("scenes")


def test_predictions_need_no_answers_stay_text_and_are_what_ask_gives(
    san, table, tiny_file, tiny_model, tmp_path
):
    questions = ["what color is the circle", "=what is the zeppelin"]
    data = table(*(f"007,a.png,{question}" for question in questions), header="id,image,question")
    out, maps = tmp_path / "out/p.csv", tmp_path / "m.npz"
    assert san("predict", tiny_file, data, "--out", out, "--maps", maps).status == 0
    rows = rows_of(out)
    assert (rows[1]["question"], rows[1]["id"], rows[1]["image"]) == (
        "'=what is the zeppelin",
        "007",
        "../a.png",
    )
    asked = tiny_model.ask(tmp_path / "a.png", questions[0])
    assert rows[0]["prediction"] == asked.answer and "zeppelin" in rows[1]["unknown_words"]
    assert float(rows[0]["probability"]) == pytest.approx(asked.top[0][1], abs=1e-3)
    np.testing.assert_allclose(np.load(maps)["attention"][0], asked.attention, atol=1e-4)
    assert "input itself" in san("predict", tiny_file, data, "--out", data).err
    assert "end in .csv" in san("predict", tiny_file, data, "--out", tiny_file).err


def test_a_comparison_is_the_paired_difference_of_what_each_model_answers(
    san, scene_table, tmp_path
):
    names, out = ("scenes-one-layer", "scenes"), tmp_path / "d.csv"
    report = json.loads(
        san("compare", *names, scene_table, "--part", "all", "--json", "--out", out).out
    )
    one, two = (
        rows_of(san_core.predict(name, scene_table, tmp_path / f"{name}.csv")) for name in names
    )
    right = np.array(
        [[row["prediction"] == row["answer"] for row in rows] for rows in (one, two)], int
    )
    gains, photos = right[1] - right[0], np.array([row["image"] for row in one])
    reach = (
        196
        * np.linalg.norm([(gains - gains.mean())[photos == p].sum() for p in set(photos)])
        / len(gains)
    )
    assert report["difference"]["percent"] == pytest.approx(100 * gains.mean(), abs=0.01)
    reach = np.hypot(reach, 196 * np.hypot(1, gains.mean()) / len(set(photos)))
    assert report["difference"]["high"] == pytest.approx(100 * gains.mean() + reach, abs=0.01)
    assert report["by_type"]["neighbour"]["difference"]["low"] > 0
    one_photo = san_core.compare(*names, scene_table, "test")["by_type"].values()
    assert all(g["difference"]["low"] < 0 < g["difference"]["high"] for g in one_photo)
    differing = [
        a["question"] for a, b in zip(one, two, strict=True) if a["prediction"] != b["prediction"]
    ]
    assert [row["question"] for row in rows_of(out)] == differing
    assert (
        san_core.compare("scenes", "scenes", scene_table, out=out)["disagreements"]
        == rows_of(out)
        == []
    )


def test_a_run_says_what_it_leaves_out_and_a_score_what_flatters_it(
    san, table, tiny_file, tmp_path
):
    rows = [f"a.png,what?,answer {number},train" for number in range(12)]
    data = table(
        *rows,
        "a.png,what?,answer 1,test",
        "a.png,what?,,test",
        header="image,question,answer,split",
    )
    settings = [f"--set={one}" for one in ("max_answers=10", "min_steps=0", "epochs=1")]
    told = san("train", data, "--out", tmp_path / "a.safetensors", *settings).err
    assert all(words in told for words in ("max_answers = 10: 2", "unscored: 1", "--from photos"))
    report = san_core.evaluate(tiny_file, data, baseline=False)
    assert (
        report["unscored"],
        report["photos_also_in_training"],
        report["accuracy"]["questions"],
    ) == (1, 1, 1)
    assert "flatters the score: 1" in san("evaluate", tiny_file, data, "--no-baseline").out


def test_chinese_questions_are_read_by_character_but_not_by_an_older_model(
    table, tiny_recipe, tmp_path, scene_photo
):
    data = table("a.png,圆形是什么颜色？,红色", "a.png,有几个circle？,1")
    model = san_core.load(
        san_core.train(
            data, tmp_path / "a.safetensors", **asdict(tiny_recipe) | {"start_from": None}
        )
    )
    result = model.ask(scene_photo, "circle是什么颜色")
    assert (result.words, result.unknown_words) == (["circle", *"是什么颜色"], [])
    assert san_core.load("scenes").ask(scene_photo, "what is the 圆形").words[-1] == "圆形"


@pytest.mark.parametrize("question", ["Quel animal est sur la table ?", "what xyzzy plugh frobs"])
def test_an_english_model_warns_of_a_question_that_it_can_hardly_read(question, scene_photo):
    model = san_core.load("photos")
    with pytest.warns(UserWarning, match="too little of this question"):
        assert model.ask(scene_photo, question).mostly_unknown
    assert not model.ask(scene_photo, "What colour is the xyzzy?").mostly_unknown


def test_a_checkpoint_from_before_an_edit_to_the_formula_runs_only_on_purpose(
    random_checkpoint, tmp_path, monkeypatch, recwarn
):
    old, new = tmp_path / "old.safetensors", tmp_path / "new.safetensors"
    write_checkpoint(random_checkpoint(), old)
    for name in (old, *san_core.shipped_models()):
        read_checkpoint(name)
    score = AttentionLayer.score
    monkeypatch.setattr(AttentionLayer, "score", lambda *given: score(*given) / 2)
    write_checkpoint(random_checkpoint(), new)
    read_checkpoint(new)
    assert not recwarn.list
    for name in (old, "scenes"):  # the second records no formulas
        with pytest.raises(InputError, match=r"other formulas.* set SAN_ALLOW_EDITS=1"):
            read_checkpoint(name)
    monkeypatch.setenv("SAN_ALLOW_EDITS", "1")
    for name in (old, "scenes"):
        with pytest.warns(UserWarning, match="other formulas"):
            read_checkpoint(name)


def test_a_class_with_heads_and_tensors_of_its_own_is_saved_opened_and_tuned(
    table, tiny_recipe, tmp_path, scene_photo, monkeypatch, recwarn
):
    class Heads(AttentionLayer):
        def __init__(self, width, hidden):
            super().__init__(width, hidden)
            self.plain, self.heat = torch.tensor(2.0), torch.nn.Parameter(torch.tensor(1.0))
            self.register_buffer("turn", torch.randn(hidden))

        def score(self, keys, u):
            products = (keys * self.turn)[:, None] * self.w_qa(u)[:, :, None]
            return products.unflatten(-1, (16, -1)).sum(-1).amax(-1) * self.heat / self.plain

    monkeypatch.setitem(LAYERS, "heads", Heads)
    data, recipe = table("a.png,what?,x"), replace(tiny_recipe, attention="heads", hidden=32)
    out = loop.train(read_data(data), recipe, tmp_path / "a.safetensors", progress=False)
    out = san_core.train(data, tmp_path / "b.safetensors", start_from=out, epochs=1)
    assert san_core.load(out).ask(scene_photo, "what?").answer == "x" and not recwarn.list


def test_dot_product_attention_is_torch_s_own():
    torch.manual_seed(0)
    layer, v, u = DotProduct(6, 4), torch.randn(2, 5, 6), torch.randn(2, 3, 6)
    wanted = torch.nn.functional.scaled_dot_product_attention(layer.w_qa(u), layer.w_ia(v), v)
    torch.testing.assert_close(layer(v, layer.w_ia(v), u).seen, wanted)
