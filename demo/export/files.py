"""The export's data files. Each is named by its content, so that a browser may keep it for ever."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, TypedDict

from demo.export.weights import GraphFile
from san_core.system.messages import with_ids

PART_BYTES = 16_000_000  # a dropped download loses one part, and hosts limit a file's size

_PIECE = re.compile(r"\\U[0-9a-fA-F]{8}|\\.|\(\?P<|\(\?u\)|.", re.DOTALL)
_WORD = r"\p{L}\p{N}_"


class Stored(TypedDict):
    """What static/browser/files.js fetches."""

    parts: list[tuple[str, int]]  # each one's name in page/files/, and its bytes


def javascript_pattern(pattern: re.Pattern[str]) -> str:
    """The source of a RegExp with the flag `u` that matches the same."""
    pieces, in_class = [], False
    for piece in _PIECE.findall(pattern.pattern):
        in_class = piece == "[" or (in_class and piece != "]")
        if piece == r"\w":
            piece = _WORD if in_class else f"[{_WORD}]"
        elif piece.startswith(r"\U"):
            piece = rf"\u{{{piece[2:]}}}"
        elif piece.startswith("\\") and not (piece[1].isascii() and piece[1].isalnum()):
            piece = rf"\u{{{ord(piece[1]):x}}}"
        pieces.append({"(?P<": "(?<", "(?u)": ""}.get(piece, piece))
    return "".join(pieces)


def json_bytes(content: Any) -> bytes:
    """Messages keep their ids, and a pattern becomes {"$pattern": source}."""

    def pattern(found: re.Pattern[str]) -> dict[str, str]:
        return {"$pattern": javascript_pattern(found)}

    compact = {"separators": (",", ":"), "ensure_ascii": False}
    return json.dumps(with_ids(content), default=pattern, **compact).encode()  # type: ignore[arg-type]


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True)

    def add(self, content: bytes, ending: str) -> Stored:
        parts = [content[at : at + PART_BYTES] for at in range(0, len(content), PART_BYTES)]
        return {"parts": [(self._write(part, ending), len(part)) for part in parts]}

    def add_graph(self, file: GraphFile) -> Stored:
        """The first part is the graph, and the others are its weights."""
        graph = self._write(file.graph, "onnx"), len(file.graph)
        return {"parts": [graph, *self.add(file.weights, "bin")["parts"]]}

    def add_json(self, content: Any) -> Stored:
        return self.add(json_bytes(content), "json")

    def _write(self, content: bytes, ending: str) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:20]}.{ending}"
        (self.folder / name).write_bytes(content)
        return name
