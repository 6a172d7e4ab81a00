"""The network against the papers' equations, written out in NumPy for one photo and question."""

import numpy as np
import pytest
import torch

from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.model.steering import Steering

GRID, CHANNELS = 3, 7
QUESTIONS = [[2, 3, 4, 5, 6, 7], [8], [4, 2], [9, 9, 1]]


def softmax(x):
    return np.exp(x - x.max()) / np.exp(x - x.max()).sum()


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def cnn(w, x):
    """Max over t of tanh(W_c x_(t:t+c-1) + b_c). A window may run past the end, over zeros."""
    padded, pooled = np.vstack([x, np.zeros((2, x.shape[1]))]), []
    for c in (1, 2, 3):
        w_c, b_c = w[f"question.w_c.{c - 1}.weight"], w[f"question.w_c.{c - 1}.bias"]
        h = [np.tanh(w_c @ padded[t : t + c].ravel() + b_c) for t in range(len(x))]
        pooled.append(np.max(h, axis=0))
    return np.concatenate(pooled)


def lstm(w, x, direction=""):
    w_x, w_h, b_x, b_h = (
        w[f"question.lstm.{name}_l0{direction}"]
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    h = c = np.zeros(w_h.shape[1])
    for x_t in x:
        i, f, g, o = np.split(w_x @ x_t + w_h @ h + b_x + b_h, 4)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        h = sigmoid(o) * np.tanh(c)
    return h


def bilstm(w, x):
    return np.concatenate([lstm(w, x), lstm(w, x[::-1], "_reverse")])


def position_code(region):
    code = []
    for place in divmod(region, GRID):
        angles = np.pi * (place + 0.5) / GRID * np.arange(1, 5)
        code += [*np.sin(angles), *np.cos(angles)]
    return code


def paper(network, f_i, question, first_map=None):
    """The maps and the answers' probabilities. As in the paper, v_I has a column per region."""
    shape, w = (
        network.architecture,
        {n: t.double().numpy() for n, t in network.state_dict().items()},
    )
    f_i = ((f_i.double().numpy() - w["feature_mean"]) * w["feature_scale"]).T
    v_i = w["w_i.weight"] @ f_i + w["w_i.bias"][:, None]
    if shape.positions:
        v_i += w["w_position.weight"] @ np.array([position_code(r) for r in range(GRID**2)]).T
    v_i = np.tanh(v_i)
    v_q = {"cnn": cnn, "lstm": lstm, "bilstm": bilstm}[shape.question](w, w["w_e.weight"][question])

    def look(k, u):
        w_ia, w_qa, w_p = (w[f"layers.{k}.{name}.weight"] for name in ("w_ia", "w_qa", "w_p"))
        h_a = np.tanh(w_ia @ v_i + (w_qa @ u + w[f"layers.{k}.w_qa.bias"])[:, None])
        return softmax((w_p @ h_a)[0])

    if shape.attention == "parallel":
        maps = [look(k, v_q) for k in range(shape.layers)]
        joined = np.concatenate([v_q, *(v_i @ p for p in maps)])
        hidden = np.maximum(w["w_u.0.weight"] @ joined + w["w_u.0.bias"], 0)
        return maps, softmax(w["w_u.3.weight"] @ hidden + w["w_u.3.bias"])
    maps, u = [], v_q
    if shape.attention == "uniform":
        maps, u = [np.full(GRID**2, 1 / GRID**2)], v_q + v_i.mean(axis=1)
    if shape.attention == "stacked":
        for k in range(shape.layers):
            maps.append(first_map if k == 0 and first_map is not None else look(k, u))
            u = v_i @ maps[-1] + u
    return maps, softmax(w["w_u.weight"] @ u + w["w_u.bias"])


def network_and_features(**variant):
    torch.manual_seed(0)
    sizes = {"embedding": 5, "width": 10, "hidden": 6, "classifier": 9, "dropout": 0.5}
    network = build_network(Architecture(CHANNELS, GRID, words=10, answers=4, **sizes | variant))
    for weight in (*network.requires_grad_(False).parameters(), network.feature_mean):
        weight.normal_(std=0.6)  # the padding's vector too, so that only masking can hide it
    network.feature_scale.uniform_(0.5, 2)
    return network.eval(), torch.randn(2, GRID**2, CHANNELS)


def padded(questions, length=8):
    return torch.tensor([question + [0] * (length - len(question)) for question in questions])


@pytest.mark.parametrize(
    "variant",
    [
        *({"question": q, "layers": n} for q in ("cnn", "lstm", "bilstm") for n in (1, 2, 3)),
        *({"attention": attention} for attention in ("parallel", "uniform", "none")),
        {"positions": True, "feature_dropout": 0.5},
    ],
    ids=str,
)
def test_a_padded_batch_gives_what_the_equations_give_for_each_question_alone(variant):
    network, features = network_and_features(**variant)
    trace = network(network.see(features), padded(QUESTIONS).view(2, 2, -1))
    for at, question in enumerate(QUESTIONS):
        place = divmod(at, 2)
        maps, probabilities = paper(network, features[place[0]], question)
        np.testing.assert_allclose([look.p[place] for look in trace.looks], maps, atol=1e-5)
        np.testing.assert_allclose(trace.logits[place].softmax(-1), probabilities, atol=1e-5)


@pytest.mark.parametrize("question", ["cnn", "lstm", "bilstm"])
def test_padding_does_not_change_the_answer(question):
    network, features = network_and_features(question=question, width=11)
    regions = network.see(features[:1])
    alone = network(regions, torch.tensor([[[4, 2]]]))
    together = network(regions, padded([[4, 2], QUESTIONS[0]])[None])
    torch.testing.assert_close(alone.logits[0, 0], together.logits[0, 0])


def test_the_trace_holds_every_query_vector():
    network, features = network_and_features(layers=3)
    regions = network.see(features)
    trace = network(regions, padded(QUESTIONS).view(2, 2, -1))
    assert len(trace.queries) == 4
    for before, look, after in zip(trace.queries, trace.looks, trace.queries[1:], strict=False):
        torch.testing.assert_close(after, before + look.p @ regions.v)


def test_later_layers_and_the_answer_follow_a_forced_map():
    network, features = network_and_features(layers=3)
    forced = np.eye(GRID**2)[5]
    steering = Steering(forced={0: torch.from_numpy(forced).float()})
    trace = network(network.see(features[:1]), torch.tensor([[QUESTIONS[0]]]), steering)
    maps, probabilities = paper(network, features[0], QUESTIONS[0], first_map=forced)
    np.testing.assert_allclose([look.p[0, 0] for look in trace.looks], maps, atol=1e-5)
    np.testing.assert_allclose(trace.logits[0, 0].softmax(-1), probabilities, atol=1e-5)


def test_a_forced_map_of_zeros_leaves_that_question_alone():
    network, features = network_and_features()
    regions, tokens = network.see(features[:1]), padded(QUESTIONS[:2])[None]
    forced = torch.zeros(1, 2, GRID**2)
    forced[0, 1, 5] = 1
    own, steered = network(regions, tokens), network(regions, tokens, Steering(forced={0: forced}))
    assert torch.equal(steered.logits[0, 0], own.logits[0, 0])
    assert torch.equal(steered.looks[0].p[0, 1], forced[0, 1])


def test_regions_keep_their_positions_when_others_are_left_out():
    network, features = network_and_features(positions=True)
    cells = torch.tensor([[7, 0], [3, 4]])
    photos = torch.arange(2)[:, None]
    some = network.see(features[photos, cells], cells)
    torch.testing.assert_close(some.v, network.see(features).v[photos, cells])


def test_the_cnn_has_the_papers_filters_at_the_papers_width():
    network = SAN(Architecture(CHANNELS, GRID, 10, 4, width=640))
    assert [w.out_features for w in network.question.w_c] == [128, 256, 256]


@pytest.mark.parametrize(
    "change",
    [
        {"layers": 0},
        {"width": 10**9},
        {"hidden": 2.5},
        {"question": "gru"},
        {"attention": None},
        {"feature_dropout": "half"},
    ],
    ids=str,
)
def test_an_impossible_shape_is_refused_by_name(change):
    with pytest.raises(InputError, match=f"^{next(iter(change))} must be"):
        Architecture(CHANNELS, GRID, 10, 4, **change)


def test_blind_corners_show_nothing_of_the_photo():
    network = build_network(Architecture(CHANNELS, 14, words=10, answers=4, blind_corners=True))
    one, other = torch.randn(2, 1, 196, network.architecture.channels)
    same = (network.see(one).v == network.see(other).v).all(dim=-1)[0]
    assert same.nonzero()[:, 0].tolist() == [0, 1, 12, 13, 182, 183, 194, 195]
    cells = torch.tensor([[195, 7, 1]])
    torch.testing.assert_close(
        network.see(one[:, cells[0]], cells).v, network.see(one).v[:, cells[0]]
    )
