import pytest
import torch

from san_core.checkpoint import read_checkpoint, shipped_models
from san_core.data.readers import read_data
from san_core.model.architecture import Architecture
from san_core.model.attention import AttentionLayer
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.model.questions import QuestionCNN
from san_core.training import fast_paths
from san_core.training.loop import train
from san_core.training.recipe import load_recipe


@pytest.mark.parametrize("photos_per_slice", [0, 2, 5])
def test_they_give_the_values_and_gradients_of_the_plain_code(monkeypatch, photos_per_slice):
    monkeypatch.setattr(fast_paths, "CACHE_FLOATS", photos_per_slice * 3 * 9 * 4)
    torch.manual_seed(0)
    plain = SAN(Architecture(7, 3, 10, 4, embedding=5, width=10, hidden=4)).double()
    fast = fast_paths.with_fast_paths(plain)
    assert list(map(id, fast.parameters())) == list(map(id, plain.parameters()))
    assert type(plain.layers[1]) is AttentionLayer
    assert type(fast.layers[1]) is fast_paths.SlicedAttentionLayer
    assert type(fast.question) is fast_paths.PackedQuestionCNN
    features, upstream = torch.randn(5, 9, 7).double(), torch.randn(5, 3, 4).double()
    tokens = torch.randint(1, 10, (5, 3, 6)) * (torch.arange(6) < torch.randint(1, 7, (5, 3, 1)))

    def run(network):
        trace = network(network.see(features), tokens)
        gradients = torch.autograd.grad(trace.logits, list(network.parameters()), upstream)
        return trace.word_states, [look.p for look in trace.looks], trace.logits, gradients

    torch.testing.assert_close(run(fast), run(plain))


def test_scores_stay_right_where_an_exponential_would_overflow():
    torch.manual_seed(0)
    plain, keys, u = AttentionLayer(6, 4), 500 * torch.randn(2, 9, 4).sign(), torch.randn(2, 3, 6)
    fast = fast_paths.SlicedAttentionLayer(plain)
    torch.testing.assert_close(fast.score(keys, u), plain.score(keys, u))


def test_what_training_hands_out_runs_the_plain_code(scene_table, tiny_recipe, tmp_path):
    handed = []
    out = train(
        read_data(scene_table),
        tiny_recipe.changed({"epochs": 1}),
        tmp_path / "m.safetensors",
        progress=False,
        watch=lambda progress: handed.append(progress.snapshot()),
    )
    for model in (handed[0], read_checkpoint(out)):
        assert type(model.network.layers[0]) is AttentionLayer
        assert type(model.network.question) is QuestionCNN


def test_an_edited_formula_is_the_one_that_trains(monkeypatch, scene_table, tiny_recipe, tmp_path):
    trained = []

    def with_relu(self, keys, u):
        trained.append(self.training)
        return self.w_p(torch.relu(keys[:, None] + self.w_qa(u)[:, :, None])).squeeze(-1)

    monkeypatch.setattr(AttentionLayer, "score", with_relu)
    recipe = tiny_recipe.changed({"epochs": 1})
    train(read_data(scene_table), recipe, tmp_path / "m.safetensors", progress=False)
    assert any(trained)


@pytest.mark.parametrize("name", shipped_models())
def test_the_unedited_formulas_get_the_fast_paths(name):
    recipe = load_recipe(name)
    torch.manual_seed(0)
    assert fast_paths.fast_paths_agree(build_network(recipe.architecture(10, 4)))
