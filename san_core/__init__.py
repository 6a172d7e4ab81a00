"""Stacked Attention Networks that show where they look.

model = san_core.load("photos")
model.ask("park.jpg", "What is the man holding?").figure()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from san_core.errors import BackboneUnavailable, InputError

if TYPE_CHECKING:
    from san_core.api import compare, curves, evaluate, predict, train
    from san_core.backbones.registry import register_backbone
    from san_core.checkpoint import shipped_models
    from san_core.component import AttentionViewer as AttentionViewer
    from san_core.inference.experiment import WHOLE_PHOTO
    from san_core.inference.predictor import Model, load
    from san_core.inference.result import Result, side_by_side
    from san_core.model.attention import AttentionLayer
    from san_core.model.registry import register_attention

# Without AttentionViewer, so that `import *` does not wait for Gradio.
__all__ = [
    "WHOLE_PHOTO",
    "AttentionLayer",
    "BackboneUnavailable",
    "InputError",
    "Model",
    "Result",
    "compare",
    "curves",
    "evaluate",
    "load",
    "predict",
    "register_attention",
    "register_backbone",
    "shipped_models",
    "side_by_side",
    "train",
]

_MODULES = {
    "WHOLE_PHOTO": "inference.experiment",
    "AttentionViewer": "component",
    "Model": "inference.predictor",
    "Result": "inference.result",
    "side_by_side": "inference.result",
    "load": "inference.predictor",
    "shipped_models": "checkpoint",
    "AttentionLayer": "model.attention",
    "register_attention": "model.registry",
    "register_backbone": "backbones.registry",
    **dict.fromkeys(("compare", "curves", "evaluate", "predict", "train"), "api"),
}


def __dir__() -> list[str]:
    return sorted({*__all__, *_MODULES})


def __getattr__(name: str) -> Any:
    """Import on first use, so that `san --help` and `san scenes` do not wait for torch."""
    if name not in _MODULES:
        raise AttributeError(f"module 'san_core' has no attribute {name!r}")
    return getattr(import_module(f"san_core.{_MODULES[name]}"), name)
