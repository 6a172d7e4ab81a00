"""Other ways to run the backbone: how long each takes, and how many answers stay the same."""

import time
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import cast

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from benchmarks.harness import Daquar, run
from san_core.backbones.transformer import Transformer
from san_core.checkpoint import read_checkpoint
from san_core.data.batching import by_photo, tokens_of
from san_core.data.readers import read_data
from san_core.inference.predictor import backbone_of
from san_core.photos.loading import read_photo

Runner = Callable[[Tensor], Tensor]
SHIPPED = "PyTorch, packed weights and idle units skipped (shipped)"


def onnx_runner(graph: Path) -> Runner:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    return lambda pixels: torch.from_numpy(session.run(None, {"pixels": pixels.numpy()})[0])


def runners(module: Transformer, pixels: Tensor) -> dict[str, Runner]:
    def unfused(pixels: Tensor) -> Tensor:
        with sdpa_kernel(SDPBackend.MATH):
            return module(pixels)

    packed = deepcopy(module)
    packed.pack()
    with TemporaryDirectory() as folder:
        graph, small = Path(folder) / "float.onnx", Path(folder) / "int8.onnx"
        torch.onnx.export(module, (pixels,), graph, input_names=["pixels"], dynamo=False)
        quantize_dynamic(graph, small, per_channel=True, reduce_range=True)
        return {
            SHIPPED: packed,
            "PyTorch, plain weights": module,
            "PyTorch, plain attention": unfused,
            "PyTorch, traced and frozen": torch.jit.freeze(torch.jit.trace(module, pixels)),
            "ONNX Runtime": onnx_runner(graph),
            "ONNX Runtime, int8": onnx_runner(small),
        }


@torch.no_grad()
def main(data: Daquar, model: str = "daquar", photos: int = 40) -> None:
    """Run each way on one thread, on the training photos that have the most questions."""
    torch.set_num_threads(1)
    checkpoint = read_checkpoint(model)
    backbone, network = backbone_of(checkpoint), checkpoint.network
    groups = sorted(by_photo(read_data(data).part("train")).values(), key=len)[-photos:]
    inputs = [backbone.pixels([read_photo(group[0].photo)]).contiguous() for group in groups]
    ways = runners(cast(Transformer, backbone.module), inputs[0])
    times: dict[str, list[float]] = {name: [] for name in ways}
    answers: dict[str, list[int]] = {name: [] for name in ways}
    for group, pixels in zip(groups, inputs, strict=True):
        tokens = tokens_of([group], checkpoint.vocabulary)
        for name, way in ways.items():
            start = time.process_time()
            features = way(pixels)[:, : backbone.spec.grid**2].half().float()
            times[name].append(time.process_time() - start)
            answers[name] += network(network.see(features), tokens).logits[0].argmax(-1).tolist()
    print(f"| Backbone | A photo | Same answer, of {len(answers[SHIPPED]):,} |\n|---|---|---|")
    for name in ways:
        same = fmean(a == b for a, b in zip(answers[name], answers[SHIPPED], strict=True))
        print(f"| {name} | {1000 * median(times[name]):.0f} ms | {same:.1%} |")


if __name__ == "__main__":
    run(main)
