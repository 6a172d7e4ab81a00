"""Reading a data set's files, with one sentence for whatever is wrong with them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from san_core.errors import InputError


@contextmanager
def reading(path: Path, layout: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or not in the layout of {layout}: download it again."
        ) from error


def read_lines(path: Path) -> list[str]:
    """The lines that hold anything."""
    return [line.strip() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def require_photos(photos: Iterable[Path]) -> None:
    if missing := [photo for photo in dict.fromkeys(photos) if not photo.is_file()]:
        raise InputError(
            f"{len(missing):,} of the data set's photos are missing, such as {missing[0]}: "
            "finish the download."
        )
