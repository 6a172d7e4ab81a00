"""Attention layers by name. A recipe or a checkpoint holds only the name, never the code."""

from collections.abc import Callable
from typing import TypeVar

from san_core.errors import InputError
from san_core.model.attention import AttentionLayer

CONTROLS = ("parallel", "uniform", "none")  # other networks than a stack
LAYERS: dict[str, type[AttentionLayer]] = {"stacked": AttentionLayer}

Layer = TypeVar("Layer", bound=type[AttentionLayer])


def register_attention(name: str) -> Callable[[Layer], Layer]:
    """Decorates a subclass of AttentionLayer, which a recipe then chooses as `attention = name`."""
    if not isinstance(name, str) or name in ("stacked", *CONTROLS):
        raise InputError("Give the attention a name of its own, as in register_attention('mine').")

    def register(layer: Layer) -> Layer:
        LAYERS[name] = layer
        return layer

    return register
