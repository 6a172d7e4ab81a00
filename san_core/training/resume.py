"""The state of a run after each epoch, in a file of its own, so that a killed run can go on."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Size, Tensor
from torch.optim import Optimizer

from san_core.checkpoint.formulas import fingerprint, same_formulas
from san_core.checkpoint.integrity import checksum
from san_core.data.dataset import DataSet
from san_core.model.network import SAN
from san_core.supervision.teacher_labels import labels_file
from san_core.system.writing import write_atomically
from san_core.training.recipe import Recipe


def run_fingerprint(data: DataSet, recipe: Recipe, photos: bytes = b"") -> str:
    """Differs between any two runs that would learn differently. `photos` hashes the pixels."""
    digest = hashlib.sha256(json.dumps(asdict(recipe)).encode() + photos)
    for e in data.examples:
        record = (e.photo.name, e.question, e.answer, e.answers, e.split, e.steps)
        digest.update(repr(record).encode())
    if recipe.everyday_questions:
        digest.update(repr([notes.found for notes in data.notes.values()]).encode())
    if recipe.generate and recipe.teacher_labels:
        digest.update(labels_file(recipe.teacher_labels).read_bytes())
    return digest.hexdigest()[:24]


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, Size]:
    return {name: weight.shape for name, weight in weights.items()}


@dataclass
class RunState:
    path: Path
    fingerprint: str
    epochs_done: int = 0
    best_score: float = -1.0
    best_epoch: int = 0
    best: dict[str, Tensor] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)

    def write(self, network: SAN, optimiser: Optimizer) -> None:
        groups = {"now": network.state_dict(), "best": self.best}
        groups |= {str(at): state for at, state in optimiser.state_dict()["state"].items()}
        tensors = {
            f"{group}/{name}": tensor.cpu().contiguous()
            for group, members in groups.items()
            for name, tensor in members.items()
            if tensor is not None
        }
        # `save` makes two copies, and aborts the process if it cannot. torch raises an error.
        torch.empty(2 * sum(tensor.nbytes for tensor in tensors.values()), dtype=torch.uint8)
        place = [self.epochs_done, self.best_score, self.best_epoch, self.history]
        run = json.dumps([self.fingerprint, fingerprint(network.architecture), *place])
        write_atomically(self.path, save(tensors, {"run": run, "checksum": checksum(run, tensors)}))

    def restore(self, network: SAN, optimiser: Optimizer) -> bool:
        """Whether the file held this same run, undamaged."""
        try:
            with safe_open(self.path, framework="pt") as file:
                metadata = file.metadata() or {}
                tensors = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError):
            return False
        if metadata.get("checksum") != checksum(metadata.get("run", ""), tensors):
            return False
        run, formulas, *place = json.loads(metadata["run"])
        if run != self.fingerprint or not same_formulas(network.architecture, formulas):
            return False
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups[group][name] = tensor
        if _shapes(groups["now"]) != _shapes(network.state_dict()):  # from another version
            return False
        self.epochs_done, self.best_score, self.best_epoch, self.history = place
        self.best = groups.pop("best")
        network.load_state_dict(groups.pop("now"))
        moments = {int(at): state for at, state in groups.items()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        return True
