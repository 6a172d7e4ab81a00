"""A picture a few rows at a time, since each step of a conversion copies what it is given."""

from collections.abc import Iterator

from PIL import Image

ROWS = 32


def strips(image: Image.Image) -> Iterator[tuple[int, Image.Image]]:
    """Each with the number of its first row."""
    for top in range(0, image.height, ROWS):
        yield top, image.crop((0, top, image.width, min(top + ROWS, image.height)))
