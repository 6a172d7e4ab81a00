"""The viewer as a Gradio component. This is the only part of `san_core` that imports Gradio."""

import json
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import gradio as gr

from san_core.drawing.scale import colour_table
from san_core.errors import InputError
from san_core.inference.result import Result
from san_core.viewer.bundle import bundle
from san_core.viewer.payload import viewer_json

Payload = dict[str, Any]

# Gradio would write a stub beside this file, in the installed package, that hides it from mypy.
with patch("gradio.component_meta.create_or_modify_pyi", create=True):

    class AttentionViewer(gr.HTML):
        """An output that draws a `Result`: its answer and maps, with hover and the styles.

        photo = gr.Image(type="filepath", image_mode=None)  # the file as it is, unconverted
        gr.Interface(model.ask, [photo, gr.Textbox()], AttentionViewer()).launch()
        """

        def __init__(
            self,
            value: Result | Callable[..., Result | None] | None = None,
            *,
            style: str = "spotlight",
            **settings: Any,
        ) -> None:
            """`style` is the one that it opens in. `settings`, such as `label`, go to `gr.HTML`."""
            colour_table(style)  # refuses a wrong style now, not at the first question
            self.style = style
            if settings.get("label"):  # gr.HTML would hide it
                settings = {"show_label": True, "container": True} | settings
            super().__init__(
                value,
                html_template="<div></div>",
                js_on_load=bundle("in-gradio.js"),
                apply_default_css=False,
                **settings,
            )

        def postprocess(self, value: Any) -> Any:
            if isinstance(value, Result):
                return viewer_json(value.photo, value.describe(), self.style)
            if value is None or (isinstance(value, dict) and "photo" in value):
                return value  # what it sent before, back from the browser or a cached example
            raise InputError(
                f"An AttentionViewer shows what `model.ask` returns, not a {type(value).__name__}."
            )

        def read_from_flag(self, payload: str) -> Payload | None:
            return json.loads(payload) if payload else None

        def api_info(self) -> Payload:
            return {"type": "object", "description": "the answer, the maps and the photo"}

        def example_payload(self) -> None:
            return None

        def example_value(self) -> None:
            return None
