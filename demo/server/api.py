"""The one public endpoint: `/ask (image, question, model)` returns the JSON of `san ask`."""

from typing import Any

import gradio as gr

from demo.refusals import showing_refusals
from demo.site import Site
from san_core.errors import InputError

AT_ONCE = 32  # most only wait in a queue, and a question about a known photo must get past them


def bind_ask(site: Site) -> None:
    """Call inside the Blocks."""
    catalogue = site.catalogue

    def ask(image: str | None, question: str | None, model: str | None) -> dict[str, Any]:
        """Answer a question about a photo, with each layer's attention."""
        with showing_refusals():
            if not image:
                raise InputError("Give a photo to ask about.")
            photo = site.gradio_uploads.withdraw(image)
            return catalogue.model(model or catalogue.default).ask(photo, question or "").to_dict()

    # A File, since an Image would turn and convert the photo by its own rules before our loader.
    inputs = [
        gr.File(label="image", visible=False),
        gr.Textbox(label="question", visible=False),
        gr.Textbox(catalogue.default, label="model", visible=False),
    ]
    gr.Button(visible=False).click(
        ask, inputs, gr.JSON(visible=False), api_name="ask", concurrency_limit=AT_ONCE
    )
