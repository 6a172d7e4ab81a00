"""The files that a run writes, and what it may write them over."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from san_core.checkpoint import SUFFIX, find_checkpoint
from san_core.system.writing import require_replaceable
from san_core.training.history import history_path, is_history
from san_core.training.recipe import Recipe


def require_outputs(out: Path, recipe: Recipe, force: bool) -> None:
    """Before training: it replaces only an earlier run's files, and no model that it reads."""
    models = [find_checkpoint(name) for name in (recipe.start_from, recipe.backbone_from) if name]
    require_replaceable(out, _is_checkpoint, models, force)
    require_replaceable(history_path(out), is_history, force=force)


def _is_checkpoint(path: Path) -> bool:
    try:
        with safe_open(path, framework="pt") as file:
            return "san_format" in (file.metadata() or {})
    except SafetensorError:
        return path.suffix == SUFFIX  # one that is past reading
