"""Tied words, on a made-up backbone whose regions are their things' own text vectors."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn
from torch.nn import functional as F

import san_core
from san_core.backbones.backbone import Backbone, backbone_spec
from san_core.backbones.family import Family
from san_core.backbones.features import extract_features
from san_core.backbones.registry import FAMILIES
from san_core.backbones.sources import Source
from san_core.checkpoint import read_checkpoint
from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Example
from san_core.errors import InputError
from san_core.supervision import backbone_labels
from san_core.training import tied
from san_core.training.distributed import ProcessGroup
from san_core.training.fine_tuning import recipe_of_run
from san_core.training.loop import train, train_epoch
from san_core.training.recipe import Recipe
from san_core.training.run import prepare_run

N, GRID = 96, 6
TAUGHT = ("cat", "dog", "cup", "car", "horse", "bowl")
THINGS = (
    "blankness",
    *TAUGHT,
    "rabbit",
    "violin",
    "lamp",
    "zorp",
)  # by their pixels' value
LEFT, RIGHT = (0, 1 / 3, 1 / 3, 2 / 3), (2 / 3, 1 / 3, 1, 2 / 3)


def vectors(texts, progress=False):
    seeds = (torch.Generator().manual_seed(zlib.crc32(text.encode())) for text in texts)
    drawn = torch.stack([torch.zeros(N), *(torch.randn(N, generator=seed) for seed in seeds)])[1:]
    return 0.4 * F.normalize(drawn - drawn.mean(dim=1, keepdim=True))


class KnowsWords(nn.Module):
    def forward(self, pixels):
        numbers = (255 * pixels[:, 0]).round().long().flatten(1) % len(THINGS)
        regions = F.pad(vectors(THINGS), (0, 2))[numbers]
        return torch.cat([regions, regions[:, [2 * GRID]]], dim=1)  # it names the left thing


@pytest.fixture(autouse=True)
def _made_up_words(monkeypatch):
    plain = {"mean": (0, 0, 0), "std": (1, 1, 1), "word_channels": N}
    family = Family(Source("made up"), lambda *_: KnowsWords(), GRID, 1, N + 2, **plain)
    monkeypatch.setitem(FAMILIES, "words", family)
    monkeypatch.delenv("SAN_BACKBONES", raising=False)
    for module in (tied, backbone_labels):
        monkeypatch.setattr(module, "text_vectors", vectors)


def photo(folder, left, right):
    pixels = np.zeros((GRID, GRID, 3), np.uint8)
    pixels[2:4, :2], pixels[2:4, 4:] = THINGS.index(left), THINGS.index(right)
    Image.fromarray(pixels).save(folder / f"{left}-{right}.png")
    return folder / f"{left}-{right}.png"


@pytest.fixture
def data(tmp_path):
    pairs = [(left, right) for left in TAUGHT for right in TAUGHT if left != right]
    notes = {
        photo(tmp_path, a, b): PhotoNotes("train", {a: (LEFT,), b: (RIGHT,)}) for a, b in pairs
    }
    examples = [
        Example(file, f"what is right of the {a}", b, steps=((LEFT,), (RIGHT,)))
        for file, (a, b) in zip(notes, pairs, strict=True)
    ]
    return DataSet("pairs", examples, notes)


def recipe(**settings):
    sizes = {"embedding": N + 16, "width": N + 40, "hidden": N, "positions": True}
    steps = {"validation": 0.0, "min_steps": 0, "dropout": 0.0, "learning_rate": 0.004}
    words = {"backbone": "words", "tied_words": True, "answer_list": True, "firmness": 0.75}
    return Recipe(**sizes | steps | words | settings)


def test_the_plain_network_computes_what_the_tied_one_does(data):
    network = prepare_run(data, recipe(), ProcessGroup(), progress=False).network.eval()
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.1 * torch.randn_like(weight)
    features, tokens = 0.04 * torch.randn(2, GRID**2, N + 2), torch.randint(1, 40, (2, 3, 5))
    tokens[0, 1, 2:] = 0
    ours, plain = (one(one.see(features), tokens) for one in (network, tied.untied(network)))
    torch.testing.assert_close(plain.looks[1].p, ours.looks[1].p, atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(plain.logits, ours.logits, atol=2e-3, rtol=1e-3)


def test_before_any_training_layer_1_finds_the_named_thing(data, tmp_path):
    model = san_core.Model(
        prepare_run(data, recipe(), ProcessGroup(), progress=False).snapshot(), "start"
    )
    for name, columns in (("rabbit", slice(2)), ("violin", slice(4, 6))):
        result = model.ask(photo(tmp_path, "rabbit", "violin"), f"what is right of the {name}")
        assert result.attention[0, 2:4, columns].sum() > 0.75


def test_a_word_and_an_answer_that_training_never_saw_still_work(data, tmp_path):
    model = san_core.load(train(data, recipe(epochs=15), tmp_path / "m.safetensors", False))
    file, question = photo(tmp_path, "rabbit", "violin"), "what is right of the rabbit"
    result = model.ask(file, question, force={2: [RIGHT]})  # six kinds are too few to learn a side
    assert (result.answer, result.unknown_words) == ("violin", [])
    assert result.attention[0, 2:4, :2].sum() > 0.75


def test_in_bfloat16_a_run_has_nearly_the_same_loss(data, monkeypatch):
    monkeypatch.setattr("san_core.training.run.bfloat16_is_quick", lambda: True)
    exact, rounded = (
        train_epoch(
            prepare_run(
                data, recipe(optimiser="muon", bfloat16=on), ProcessGroup(), progress=False
            ),
            0,
        )
        for on in (False, True)
    )
    assert rounded != exact and rounded == pytest.approx(exact, rel=0.01)


def test_fine_tuning_gives_new_words_their_vectors_and_holds_the_word_channels(data, tmp_path):
    start = train(data, recipe(epochs=15), tmp_path / "start.safetensors", False)
    rows = DataSet("mine", [Example(photo(tmp_path, "zorp", "cat"), "what is the zorp", "zorp")])

    def tuned(name, **settings):
        changes = {"start_from": str(start)} | settings
        return san_core.load(train(rows, recipe_of_run(None, changes), tmp_path / name, False))

    untaught = tuned("a.safetensors", learning_rate=1e-9, epochs=1)
    result = untaught.ask(photo(tmp_path, "zorp", "dog"), "what is right of the zorp")
    assert result.answer == "dog" and result.attention[0, 2:4, :2].sum() > 0.9
    answers = untaught.checkpoint.network.w_u.weight[:, :N]
    expected = F.normalize(vectors(["zorp"]))[0] * answers.norm(dim=1).median()
    torch.testing.assert_close(
        answers[untaught.answers.index("zorp")], expected, rtol=0.1, atol=0.01
    )

    old, new = read_checkpoint(start).network, tuned("b.safetensors").checkpoint.network
    assert new.architecture.word_channels == N
    assert torch.equal(new.w_i.weight[:N], old.w_i.weight[:N])
    assert not torch.equal(new.w_i.weight[N:], old.w_i.weight[N:])


def test_a_choice_is_picked_among_the_named_answers_by_their_scores(data, tmp_path):
    settings = {"generate": True, "wording_questions": 4, "backbone_questions": 2, "epochs": 2}
    model = san_core.load(train(data, recipe(**settings), tmp_path / "m.safetensors", False))
    result = model.ask(photo(tmp_path, "rabbit", "cup"), "Is this a lamp or a bunny?")
    assert (result.choices, result.answer) == (["lamp", "rabbit"], "rabbit")
    named = [model.answers.index(answer) for answer in result.choices]
    expected = result.trace.logits[0, 0, named].softmax(dim=0)
    assert result.probabilities[named] == pytest.approx(expected.numpy())
    assert [answer for answer, _ in result.top] == ["rabbit", "lamp"]
    plain = san_core.Model(
        replace(read_checkpoint(tmp_path / "m.safetensors"), picks_choices=False), ""
    )
    assert plain.ask(result.photo, result.question).choices == []


def test_with_an_lstm_the_answers_are_still_tied(data, tmp_path):
    model = san_core.load(train(data, recipe(question="lstm"), tmp_path / "m.safetensors", False))
    rows = model.network.w_u.weight[:, :N]
    assert F.cosine_similarity(rows, vectors(model.answers)).min() > 0.99
    assert model.architecture.question == "lstm"


def test_the_backbone_names_a_photo_and_boxes_what_people_did_not(tmp_path):
    file = photo(tmp_path, "rabbit", "lamp")
    data = DataSet("one", [], {file: PhotoNotes("train", {})})
    features = extract_features(Backbone(backbone_spec("words")), [file], progress=False)
    notes = backbone_labels.with_backbone_labels(data, features, progress=False).notes[file]
    assert set(notes.names[""]) == {"rabbit"}
    assert notes.found["rabbit"][0] == pytest.approx(LEFT)
    assert notes.found["lamp"][0] == pytest.approx(RIGHT)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"backbone": "resnet18"}, "knows no words"),
        ({"attention": "parallel"}, "needs the attention stacked"),
        ({"hidden": N - 1}, "hidden of at least 96"),
        ({"width": N}, "width must be at least"),
    ],
)
def test_a_network_that_cannot_be_tied_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        recipe(**change)
