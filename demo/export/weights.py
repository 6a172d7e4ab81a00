"""Smaller ways to store a graph's weights. Its arithmetic stays in full precision."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data

BLOCK = 32  # weights that share one scale
LEAST_FOR_INT8 = 200_000  # weights in a tensor; smaller ones would save little
LEAST_APART, ALIGNMENT = 1024, 64  # bytes

Smaller = tuple[dict[str, np.ndarray], list[onnx.NodeProto]]
"""What is kept in place of a tensor, and the steps that make the tensor of it."""


class GraphFile(NamedTuple):
    graph: bytes
    weights: bytes


def _to_float(half: str, name: str) -> onnx.NodeProto:
    return helper.make_node("Cast", [half], [name], to=TensorProto.FLOAT)


def _as_halves(name: str, weights: np.ndarray) -> Smaller | None:
    """Only where nothing is lost, as for a checkpoint's weights."""
    if not np.array_equal(halves := weights.astype(np.float16), weights):
        return None
    return {f"{name}.half": halves}, [_to_float(f"{name}.half", name)]


def _as_int8(name: str, weights: np.ndarray) -> Smaller | None:
    """The runtime undoes this for one tensor at a time, on every run, which saves its memory."""
    if weights.size < LEAST_FOR_INT8 or weights.size % BLOCK:
        return _as_halves(name, weights)
    blocks = weights.reshape(-1, BLOCK)
    halves = np.maximum(abs(blocks).max(axis=1) / 127, 1e-7).astype(np.float16)
    whole = (blocks / halves[:, None]).round().clip(-127, 127).astype(np.int8)
    int8, half, shape, scale, flat = (
        f"{name}.{part}" for part in ("int8", "half", "shape", "scale", "flat")
    )
    return {int8: whole, half: halves, shape: np.array(weights.shape)}, [
        _to_float(half, scale),
        helper.make_node("DequantizeLinear", [int8, scale], [flat], axis=0),
        helper.make_node("Reshape", [flat, shape], [name]),
    ]


def _apart(model: onnx.ModelProto) -> GraphFile:
    """The runtime copies a graph twice as it loads it, but weights that lie apart only once."""
    weights = bytearray()
    for tensor in model.graph.initializer:
        if len(tensor.raw_data) >= LEAST_APART:
            weights += bytes(-len(weights) % ALIGNMENT)
            set_external_data(tensor, "weights", len(weights), len(tensor.raw_data))
            weights += tensor.raw_data
            tensor.ClearField("raw_data")
    return GraphFile(model.SerializeToString(), bytes(weights))


def _stored(
    model: onnx.ModelProto, store: Callable[[str, np.ndarray], Smaller | None]
) -> GraphFile:
    graph, steps = model.graph, []
    for tensor in list(graph.initializer):
        is_float = tensor.data_type == TensorProto.FLOAT
        if is_float and (stored := store(tensor.name, numpy_helper.to_array(tensor))):
            graph.initializer.remove(tensor)
            graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in stored[0].items())
            steps += stored[1]
    steps += graph.node
    del graph.node[:]
    graph.node.extend(steps)
    return _apart(model)


def exactly(model: onnx.ModelProto) -> GraphFile:
    return _stored(model, _as_halves)


def in_int8(model: onnx.ModelProto) -> GraphFile:
    return _stored(model, _as_int8)
