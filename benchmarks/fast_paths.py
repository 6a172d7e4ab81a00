"""What each of training's fast paths saves, at the sizes of `photos`."""

from collections.abc import Callable

import torch
from torch import Tensor

from benchmarks.harness import run, seconds
from san_core.model.attention import AttentionLayer
from san_core.model.questions import QuestionCNN
from san_core.training.fast_paths import PackedQuestionCNN, SlicedAttentionLayer

PHOTOS, QUESTIONS, REGIONS, WORDS = 37, 27, 98, 18  # of one batch, with its padding
REPEATS = 3


def _milliseconds(part: Callable[..., Tensor | tuple[Tensor, Tensor]], *inputs: Tensor) -> float:
    def forward_and_back() -> None:
        output = part(*inputs)
        (output if isinstance(output, Tensor) else output[-1]).sum().backward()

    return 1000 * min(seconds(forward_and_back) for _ in range(REPEATS))


def main() -> None:
    """Time the plain code and the fast path on one thread, forward and back."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    layer, cnn = AttentionLayer(512, 320), QuestionCNN(96, 256)
    keys, u = torch.randn(PHOTOS, REGIONS, 320), torch.randn(PHOTOS, QUESTIONS, 512)
    real = torch.arange(WORDS) < torch.randint(3, 10, (PHOTOS * QUESTIONS, 1))
    x = torch.randn(*real.shape, 96) * real[..., None]
    pairs: dict[str, tuple[Callable, Callable, tuple[Tensor, Tensor]]] = {
        "Scores": (layer.score, SlicedAttentionLayer(layer).score, (keys.requires_grad_(), u)),
        "Question CNN": (cnn, PackedQuestionCNN(cnn), (x.requires_grad_(), real)),
    }
    for name, (plain, fast, inputs) in pairs.items():
        before, after = (_milliseconds(part, *inputs) for part in (plain, fast))
        print(f"{name}: {before:.0f} ms plain, {after:.0f} ms fast: {before / after:.1f} times")


if __name__ == "__main__":
    run(main)
