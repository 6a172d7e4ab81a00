"""An exported graph computes what its module does, or the export is refused."""

import numpy as np
import onnxruntime
import pytest
import torch

import san_core
from demo.export.graphs import backbone_graph, network_graphs
from demo.export.weights import exactly, in_int8
from san_core import InputError
from san_core.backbones.backbone import Backbone, backbone_spec
from san_core.backbones.registry import FAMILIES
from san_core.model.registry import LAYERS
from san_core.model.steering import Steering
from san_core.photos.loading import read_photo


class Nearest(san_core.AttentionLayer):
    """That of docs/project.md."""

    def score(self, keys, u):
        return -torch.cdist(self.w_qa(u), keys)


class Fickle(san_core.AttentionLayer):
    def score(self, keys, u):
        return super().score(keys, u) * float(keys.sum() * 30)


class Exotic(san_core.AttentionLayer):
    def score(self, keys, u):
        return torch.special.erfinv(super().score(keys, u).tanh())


class Wide:
    size, stride, channels = 64, 16, 300

    def __new__(cls):
        return torch.nn.Conv2d(3, cls.channels, cls.stride, cls.stride)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    for layer in (Nearest, Fickle, Exotic):
        monkeypatch.setitem(LAYERS, layer.__name__.lower(), layer)


@pytest.fixture
def run(tmp_path):
    def run_file(file, **inputs):
        (tmp_path / "graph").write_bytes(file.graph)
        (tmp_path / "weights").write_bytes(file.weights)
        session = onnxruntime.InferenceSession(tmp_path / "graph")
        outputs = session.run(None, {one.name: inputs[one.name] for one in session.get_inputs()})
        return dict(zip((one.name for one in session.get_outputs()), outputs, strict=True))

    return run_file


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"layers": 3, "question": "lstm"},
        {"question": "bilstm"},
        *({"attention": name} for name in ("parallel", "uniform", "none", "nearest")),
        {"attention": "transformer", "hidden": 8},
    ],
    ids=str,
)
@pytest.mark.parametrize("words", [[2], [3, 1, 2, 2, 3, 4, 1]], ids=len)
def test_every_kind_of_network_answers_the_same(random_checkpoint, run, changes, words):
    network = random_checkpoint(**changes).network
    sizes = network.architecture
    features = torch.randn(1, 16, sizes.channels, generator=torch.Generator().manual_seed(5)).half()
    blocked, forced = torch.zeros(2, max(1, sizes.looks), 16)
    blocked[0, 3:9], forced[1:2, :4] = 1, 0.25
    with torch.no_grad():
        steering = Steering({0: blocked[0] > 0}, dict(enumerate(forced[1:2], start=1)))
        trace = network(network.see(features.float()), torch.tensor([[words]]), steering)

    graphs = {name: exactly(graph) for name, graph in network_graphs(network).items()}
    found = run(
        graphs["ask"],
        **run(graphs["see"], features=features.flatten().numpy()),
        tokens=np.array(words, np.int32),
        blocked=blocked.flatten().numpy(),
        forced=forced.flatten().numpy(),
        kept=np.ones(len(blocked), np.float32),
    )
    assert np.allclose(found["logits"][-1], trace.logits[0, 0], atol=1e-4)
    maps = [look.p[0, 0].numpy() for look in trace.looks]
    assert np.allclose(found.get("attention", []), maps, atol=1e-5)


@pytest.mark.parametrize(
    ("attention", "cause"),
    [("fickle", "computes something else"), ("exotic", "ONNX lacks.*erfinv")],
)
def test_a_layer_that_cannot_be_exported_is_refused(random_checkpoint, capfd, attention, cause):
    with pytest.raises(InputError, match=cause):
        network_graphs(random_checkpoint(attention=attention).network)
    assert capfd.readouterr().out == ""


def test_a_backbone_of_one_s_own_resizes_as_python_does_and_shrinks(monkeypatch, run, scene_photo):
    monkeypatch.setitem(FAMILIES, "wide", FAMILIES["scenes"])  # so that it is removed again
    del FAMILIES["wide"]
    san_core.register_backbone("wide")(Wide)
    backbone, photo = Backbone(backbone_spec("wide")), read_photo(scene_photo).resize((301, 97))
    file = in_int8(backbone_graph(backbone))
    found = run(file, rgba=np.asarray(photo.convert("RGBA"))[None])["features"]
    assert np.abs(found - backbone.regions([photo]).flatten().numpy()).max() < 0.03
    assert len(file.weights) < 1.1 * backbone.module.weight.numel()
