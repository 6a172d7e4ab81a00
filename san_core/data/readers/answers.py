"""A cell of answers: one as it is written, or several people's as programs print a list of them."""

import ast
import json
import re
from contextlib import suppress

from san_core.errors import InputError
from san_core.words.text import normalise_answer, typed_answer

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
NUMBER = r"-?\d++(?:\.\d*+)?"
MISSING = ("nan", "None", "null")
ITEM = re.compile(rf"[\s,]*+(?:np\.\w+\()?({QUOTED}|{NUMBER}|{'|'.join(MISSING)})\)?")
LIST = re.compile(rf"(?:{ITEM.pattern})++[\s,]*+")
RECORDS = re.compile(r"""[\[(]?\s*\{\s*['"]\w+['"]\s*:""")
KEYS = [re.compile(rf"""['"]{key}['"]\s*:\s*({QUOTED}|[-\w.]+)""") for key in ("answer", "text")]
POINT_COLOUR_OR_BOX = (2, 3, 4)  # numbers, as in [2, 2], [255, 0, 0] and [0, 0, 10, 10]


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return "" if item in MISSING else item
    if "\\" in item:
        with suppress(ValueError):
            return json.loads(item)
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(item)
    return item[1:-1]


def _bare(cell: str) -> list[str]:
    items = (item.strip() for item in cell[1:-1].split("," if "," in cell else None))
    return [item for item in items if item not in MISSING]


def as_several(cell: str) -> str:
    """Where [2, 3] is known to be two people's, as under `answers`: with quotes that say so."""
    if cell[:1] + cell[-1:] != "[]" or re.search("""['"{[]""", cell[1:]):
        return cell
    items = _bare(cell)
    listed = "," in cell or all(re.fullmatch(NUMBER, item) for item in items)
    return str(items) if listed else cell


def _listed(cell: str) -> list[str]:
    if RECORDS.match(cell):  # as VQA and VizWiz give theirs
        if not (found := next(filter(None, (key.findall(cell) for key in KEYS)), None)):
            raise InputError("its answer is a record without the key answer: give the text alone")
        return [_unquoted(item) for item in found]
    brackets, inside = cell[:1] + cell[-1:], cell[1:-1].strip()
    if brackets not in ("[]", "()"):
        return [cell]
    if re.search("['\"]", inside) and LIST.fullmatch(inside):
        return [_unquoted(item) for item in ITEM.findall(inside.rstrip(", \r\n"))]
    # With no quotes, only a repeat tells people's answers from one such as [10, 20].
    bare = _bare(cell)
    vector = len(bare) in POINT_COLOUR_OR_BOX and all(re.fullmatch(NUMBER, item) for item in bare)
    repeats = brackets == "[]" and len(set(bare)) < len(bare) and not vector and "[" not in inside
    return bare if repeats or not inside else [cell]


def answers_in(cell: str) -> list[str]:
    """Each in its one spelling."""
    return [typed_answer(normalise_answer(answer)) for answer in _listed(cell) if answer.strip()]
