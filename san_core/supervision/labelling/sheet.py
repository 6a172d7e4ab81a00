"""A contact sheet: some of the detector's boxes on their photos, to be checked by eye."""

import io
import random
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from san_core.photos.loading import read_photo
from san_core.supervision.labelling.finding import Finding

COLUMNS, ROWS = 8, 6
TILE, CAPTION, TITLE = 220, 22, 32  # pixels
LONGEST_NAME = 22


def _tile(photo: Path, finding: Finding, font: ImageFont.FreeTypeFont) -> Image.Image:
    picture = read_photo(photo)
    picture.thumbnail((TILE - 4, TILE - 4))
    box = [edge * picture.size[at % 2] for at, edge in enumerate(finding.thing.box)]
    pen = ImageDraw.Draw(picture)
    pen.rectangle(box, outline="black", width=4)
    pen.rectangle(box, outline="yellow", width=2)
    tile = Image.new("RGB", (TILE, TILE + CAPTION), "white")
    tile.paste(picture, (2, CAPTION))
    caption = f"{finding.thing.kind[:LONGEST_NAME]} {finding.score:.2f}"
    ImageDraw.Draw(tile).text((2, 3), caption, "black", font)
    return tile


def sheet_file(found: Sequence[tuple[Path, Finding]]) -> bytes:
    """The boxes are drawn by lot, so the share that is right here estimates the share in all."""
    some = random.Random(0).sample(found, min(len(found), COLUMNS * ROWS))
    rows = -(-len(some) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * TILE, TITLE + rows * (TILE + CAPTION)), "white")
    font = ImageFont.load_default(15)
    assert isinstance(font, ImageFont.FreeTypeFont)
    title = f"{len(some)} of {len(found):,} model-labelled boxes, with the detector's scores"
    ImageDraw.Draw(sheet).text((2, 6), title, "black", font)
    for at, (photo, finding) in enumerate(some):
        row, column = divmod(at, COLUMNS)
        sheet.paste(_tile(photo, finding, font), (column * TILE, TITLE + row * (TILE + CAPTION)))
    content, notes = io.BytesIO(), PngInfo()
    notes.add_text("Title", title)
    sheet.save(content, "PNG", pnginfo=notes)
    return content.getvalue()
