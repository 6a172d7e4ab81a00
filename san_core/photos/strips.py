"""A picture a few rows at a time, since each step of a conversion copies what it is given."""

from collections.abc import Iterator

from PIL import Image

ROWS = 32


def strips(image: Image.Image, rows: int = ROWS) -> Iterator[tuple[int, Image.Image]]:
    """Each with the number of its first row."""
    for top in range(0, image.height, rows):
        yield top, image.crop((0, top, image.width, min(top + rows, image.height)))
