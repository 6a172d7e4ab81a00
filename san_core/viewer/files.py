"""A result as the content of a file, of any kind that can be saved."""

from PIL import Image

from san_core.drawing.description import Description
from san_core.drawing.figure import draw_figure, draw_steps, figure_file, pdf_file
from san_core.viewer.document import file_html


def result_file(
    photo: Image.Image, result: Description, ending: str, style: str, layout: str, language: str
) -> bytes:
    kind = ending.lower().removeprefix(".")
    if layout == "steps" and kind == "pdf":
        return pdf_file(draw_steps(photo, result, style, language))
    if kind in ("html", "htm") and layout in ("figure", "slide"):
        return file_html(photo, result, style, language).encode()
    return figure_file(draw_figure(photo, result, style, layout, language), ending)
