"""No module needs itself, by way of others: in the library or among the page's scripts."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
VIEWER = ROOT / "san_core/viewer/static"
SCRIPT_IMPORT = re.compile(r"""(?:from |import\()["`](\.[^"`]+)["`]""")


def python_imports():
    """Each module's imports, with those inside functions and those made only for types."""
    graph = {}
    for file in (ROOT / "san_core").rglob("*.py"):
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        graph[name] = set()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                graph[name] |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
    return {
        name: {one if one in graph else one.rpartition(".")[0] for one in used}
        for name, used in graph.items()
    }


def script_imports():
    """By their addresses, such as "ask/index.js". `${name}` in one stands for every folder."""
    files = {f"{file.parent.name}/{file.name}": file for file in ROOT.glob("demo/static/*/*.js")}
    files |= {f"viewer/{file.name}": file for file in VIEWER.glob("*.js")}
    graph = {name: set() for name in files}
    for name, file in files.items():
        for path in SCRIPT_IMPORT.findall(file.read_text("utf-8")):
            address = path[3:] if path.startswith("../") else name.partition("/")[0] + path[1:]
            found = {other for other in files if Path(other).match(address.replace("${name}", "*"))}
            assert found, f"{name} imports {path}, which is not there"
            graph[name] |= found
    return graph


@pytest.mark.parametrize(
    ("read", "user", "used"),
    [
        (python_imports, "san_core.inference.result", "san_core.drawing.figure"),
        (script_imports, "ask/index.js", "shell/tabs.js"),
    ],
)
def test_imports_make_no_circle(read, user, used):
    graph = read()
    TopologicalSorter(graph).prepare()
    graph[used].add(user)
    with pytest.raises(CycleError):
        TopologicalSorter(graph).prepare()


def test_the_viewer_knows_nothing_of_the_page_or_of_a_server():
    graph = script_imports()
    used = set().union(*(graph[name] for name in graph if name.startswith("viewer/")))
    assert {name.partition("/")[0] for name in used} == {"viewer"}
    assert not [file for file in VIEWER.glob("*.js") if "fetch(" in file.read_text("utf-8")]
