"""The PyTorch modules as ONNX graphs, which are all that a browser knows of the networks."""

import io
import sys
import warnings
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from torch import Tensor, nn

from demo.lesson.strips import shown_entries
from san_core.backbones.backbone import Backbone, normalised
from san_core.backbones.siglip import ImageSide
from san_core.backbones.transformer import Transformer
from san_core.errors import InputError
from san_core.inspection import toy
from san_core.inspection.self_attention import BLOCK, among_regions
from san_core.model.attention import Steer
from san_core.model.network import SAN, Regions
from san_core.model.steering import Steering

OPSET = 18  # the first whose Resize smooths as Pillow's does
ANY_LENGTH = ("tokens", "named")  # every other input has one shape

Tensors = Mapping[str, Tensor]


class _Call(nn.Module):
    """A function of named tensors, as the exporter wants it. `owners` hold its weights."""

    def __init__(
        self, function: Callable[..., Tensors], names: list[str], *owners: nn.Module
    ) -> None:
        super().__init__()
        self.function, self.names, self.owners = function, names, nn.ModuleList(owners)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(**dict(zip(self.names, inputs, strict=True))).values())


def _transposed(graph: Any, matrices: Any) -> Any:
    """`.mT`, which the exporter lacks."""
    *batch, rows, columns = range(matrices.type().dim())
    return graph.op("Transpose", matrices, perm_i=[*batch, columns, rows])


def _unfolded(graph: Any, x: Any, *settings: Any) -> Any:
    """`.unfold`, which the exporter has only for an axis of fixed length."""
    axis, size, step = (int(setting.node().t("value")) for setting in settings)

    def numbers(*values: int) -> list[Any]:
        return [graph.op("Constant", value_t=torch.tensor([value])) for value in values]

    ends = (*range(1 - size, 0), sys.maxsize)
    entries = [graph.op("Slice", x, *numbers(at, end, axis, step)) for at, end in enumerate(ends)]
    return graph.op("Concat", *(graph.op("Unsqueeze", e, *numbers(-1)) for e in entries), axis_i=-1)


torch.onnx.register_custom_op_symbolic("aten::mT", _transposed, OPSET)
torch.onnx.register_custom_op_symbolic("aten::unfold", _unfolded, OPSET)


@torch.no_grad()
def _traced(
    function: Callable[..., Tensors], inputs: Tensors, *owners: nn.Module
) -> onnx.ModelProto:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of fixed shapes, and of this exporter's age
        torch.onnx.export(
            _Call(function, list(inputs), *owners).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(function(**inputs)),
            dynamic_axes={name: [0] for name in ANY_LENGTH if name in inputs},
            opset_version=OPSET,
            operator_export_type=torch.onnx.OperatorExportTypes.ONNX_FALLTHROUGH,
            dynamo=False,  # the newer exporter cannot follow a packed LSTM
        )
    model = onnx.load_from_string(file.getvalue())
    if lacking := sorted({node.op_type for node in model.graph.node if node.domain}):
        raise InputError(f"This model has a step that ONNX lacks: replace {', '.join(lacking)}.")
    for order in (a for node in model.graph.node for a in node.attribute if a.name == "perm"):
        order.ints[:] = [axis % len(order.ints) for axis in order.ints]  # `movedim` leaves -1s
    return model


class _SteeringByTensors(Steering):
    """A graph has no `if`, so every layer takes every experiment, and zeros change nothing."""

    def __init__(self, blocked: Tensor, forced: Tensor, kept: Tensor) -> None:
        super().__init__()
        self.tensors = blocked > 0, forced, kept

    def of(self, layer: int) -> Steer:
        blocked, forced, kept = (tensor[layer] for tensor in self.tensors)

        def steer(scores: Tensor, own: Tensor) -> Tensor:
            block = Steering(blocked={0: blocked}).of(0)
            p = torch.where(blocked.any(), block(scores, own), own)  # type: ignore[misc]
            return kept * torch.where(forced.sum() > 0, forced, p)

        return steer


def network_graphs(network: SAN) -> dict[str, onnx.ModelProto]:
    """`see` runs once for a photo, and `ask` for each question."""
    sizes = network.architecture
    layers, regions = max(1, sizes.looks), sizes.grid**2

    def see(features: Tensor) -> Tensors:
        v, keys = network.see(features.float().view(1, regions, -1))
        return {"v": v, **{f"keys{k}": one for k, one in enumerate(keys)}}

    def ask(
        tokens: Tensor, blocked: Tensor, forced: Tensor, kept: Tensor, named: Tensor, **seen: Tensor
    ) -> Tensors:
        v, *keys = seen.values()
        steering = _SteeringByTensors(blocked.view(layers, -1), forced.view(layers, -1), kept)
        trace = network(Regions(v, tuple(keys)), tokens.long().view(1, 1, -1), steering)
        v_q, looks = trace.queries[0], trace.looks
        probes = [network.answer(v_q, looks[:count]) for count in range(len(looks))]
        found = {
            "logits": torch.cat([*probes, trace.logits])[:, 0],  # before each look, and after all
            "states": trace.word_states[0, 0],
            "embeddings": shown_entries(trace.embeddings[0, 0]),
            "queries": shown_entries(torch.cat(trace.queries)[:, 0]),
        }
        if looks:
            found["attention"] = torch.cat([look.p[0] for look in looks])
        if sizes.attention in ("stacked", "parallel"):  # those that How it works explains
            found |= {"scores": looks[0].scores[0], "seen": shown_entries(looks[0].seen[0])}
        if sizes.word_channels and sizes.attention != "parallel":
            found["names"] = network.w_u(v[:, named.long()])  # as `things_in` names regions
        return found

    def sample(seed: int) -> tuple[Tensors, Tensors]:
        chance = torch.Generator().manual_seed(seed)
        features = torch.randn(regions * sizes.channels, generator=chance).half()
        tokens = torch.randint(1, sizes.words, (3 + seed,), generator=chance, dtype=torch.int32)
        blocked, forced = torch.zeros(2, layers * regions)
        blocked[: regions // 2], forced[-2:] = seed, seed * (layers > 1) / 2
        steering = {"blocked": blocked, "forced": forced, "kept": torch.ones(layers)}
        named = torch.zeros(1 + seed, dtype=torch.int32)
        question = {"tokens": tokens, **steering, "named": named, **see(features)}
        return {"features": features}, question

    (photo, question), (other_photo, other_question) = sample(0), sample(1)
    graphs = {"see": _traced(see, photo, network), "ask": _traced(ask, question, network)}
    _require_same(graphs["see"], see, other_photo)
    _require_same(graphs["ask"], ask, other_question)
    return graphs


@torch.no_grad()
def _require_same(
    graph: onnx.ModelProto, function: Callable[..., Tensors], inputs: Tensors
) -> None:
    """A trace records one path through the code, which may not be the path of other inputs."""
    fed = {entry.name: inputs[entry.name].numpy() for entry in graph.graph.input}
    with np.errstate(all="ignore"):
        outputs = ReferenceEvaluator(graph).run(None, fed)
    for theirs, ours in zip(outputs, function(**inputs).values(), strict=True):
        if not np.allclose(theirs, ours, rtol=1e-2, atol=1e-2):
            raise InputError(
                "This model computes something else once it is exported: in its attention, use "
                "tensor operations in place of `if`, `.item()` and random numbers."
            )


def backbone_graph(backbone: Backbone) -> onnx.ModelProto:
    """From a canvas's RGBA bytes (height, width, 4), of any size, to the regions' features."""
    spec, module = backbone.spec, deepcopy(backbone.module)  # a copy has no packed weights
    entering: list[Tensor] = []
    if isinstance(module, Transformer):
        module.blocks[BLOCK - 1].register_forward_pre_hook(lambda _, given: entering.extend(given))

    def features(square: Tensor) -> Tensors:
        rgb = square.permute(0, 2, 3, 1)[..., :3]
        pixels = normalised(rgb, spec.mean, spec.std)
        rows = module.regions(pixels) if isinstance(module, ImageSide) else module(pixels)
        rows = rows.flatten(2).transpose(1, 2) if rows.ndim == 4 else rows
        found = {"features": rows.half().flatten()}
        if isinstance(module, Transformer):
            found["self_attention"] = among_regions(module, entering.pop(), spec.grid)
        return found

    shape = (1, 4, spec.size, spec.size)
    model = _traced(features, {"square": torch.zeros(shape, dtype=torch.uint8)}, module)
    graph, nodes = model.graph, list(model.graph.node)
    graph.initializer.append(numpy_helper.from_array(np.array(shape), "square_shape"))
    any_size = helper.make_tensor_value_info("rgba", TensorProto.UINT8, (1, "height", "width", 4))
    graph.input[0].CopyFrom(any_size)
    as_pillow = {"mode": "cubic", "cubic_coeff_a": -0.5, "antialias": 1, "exclude_outside": 1}
    del graph.node[:]
    graph.node.extend(
        [
            helper.make_node("Transpose", ["rgba"], ["planes"], perm=(0, 3, 1, 2)),
            helper.make_node("Resize", ["planes", "", "", "square_shape"], ["square"], **as_pillow),  # type: ignore[arg-type]
            *nodes,
        ]
    )
    return model


def toy_graph() -> onnx.ModelProto:
    """Its outputs are named "LAYER FIELD", after the fields of `ToyLook`."""

    def working(rows: Tensor) -> Tensors:
        looks = enumerate(toy.working(rows.view(len(toy.REGIONS) + 1, -1)))
        return {f"{k} {name}": step for k, look in looks for name, step in look.items()}

    rows = torch.zeros((len(toy.REGIONS) + 1) * len(toy.DIMENSIONS), dtype=torch.float64)
    return _traced(working, {"rows": rows}, *toy.LAYERS)
