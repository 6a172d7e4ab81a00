"""A result as HTML that needs no network: a notebook's cell, or a whole file."""

import html
import json
from string import Template

from PIL import Image

from san_core.drawing.captions import heading
from san_core.drawing.description import Description
from san_core.drawing.figure import draw_figure, still_picture
from san_core.language.catalogues import load_language
from san_core.viewer import VIEWER
from san_core.viewer.bundle import bundle
from san_core.viewer.payload import data_url, viewer_json


def cell_html(
    photo: Image.Image, description: Description, style: str, language: str = "en"
) -> str:
    """It shows the figure as a still picture, which the viewer replaces wherever scripts run.

    That picture is in English, so that it needs no font.
    """
    return _template("cell.html").substitute(
        result=html.escape(json.dumps(viewer_json(photo, description, style, language))),
        still=data_url(still_picture(draw_figure(photo, description, style)), "jpeg"),
        heading=html.escape(heading(description, load_language(language))),
        script=bundle("in-document.js"),
    )


def file_html(
    photo: Image.Image, description: Description, style: str, language: str = "en"
) -> str:
    return _template("file.html").substitute(
        heading=html.escape(heading(description, load_language(language))),
        cell=cell_html(photo, description, style, language),
        language=language,
    )


def _template(name: str) -> Template:
    return Template((VIEWER / name).read_text("utf-8"))
