"""What a Hugging Face Space on ZeroGPU asks of the page. Elsewhere it has no effect."""

import os

import gradio as gr


def _never_called() -> None:
    """ZeroGPU refuses to start without such a function. The models run on the CPU."""


def bind_gpu_stub() -> None:
    """Call inside the page's Blocks."""
    if "SPACES_ZERO_GPU" in os.environ:
        import spaces  # only here, since it does not install on every Python

        # There, torch claims a GPU everywhere but has one only under `spaces.GPU`.
        os.environ.setdefault("SAN_DEVICE", "cpu")
        gr.Button(visible=False).click(
            spaces.GPU(duration=1)(_never_called), api_visibility="private"
        )
