"""How large a table may be. Parquet and .xlsx are packed, so their own size says little."""

from pathlib import Path

from san_core.errors import InputError

MAX_BYTES = 500_000_000  # of a text file, or of what a packed one unpacks to
MAX_ROWS = 2_000_000  # of a packed file
MAX_CELLS = 50_000_000
MAX_GROWTH = 100  # times a packed file's size


def require_within(
    path: Path, *, rows: int = 0, cells: int = 0, unpacked: int = 0, most: int = MAX_BYTES
) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise InputError(
            f"{path.name} is over the limit of {MAX_ROWS:,} rows and {MAX_CELLS:,} cells: save "
            "fewer rows or columns in it."
        )
    if unpacked > most:
        raise InputError(
            f"{path.name} unpacks to more than its limit of {most // 10**6:,} MB: save fewer rows "
            "or columns in it."
        )


def text_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB: save fewer rows in it."
        )
    return path.read_bytes()
