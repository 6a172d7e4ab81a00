"""Imports run one way: from the page to the core, and down through the core's levels."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENTRY_POINTS = ["__main__", "__init__", "cli", "component", "api"]
# Each part imports only those after it. docs/code-map.md has them in the same order.
PARTS = """training evaluation supervision inspection inference viewer drawing checkpoint backbones
    scenes model data photos language words system""".split()
DEPTH = {name: depth for depth, name in enumerate([*ENTRY_POINTS, *PARTS, "errors"])}
NETWORKS = ("san_core.model.", "san_core.backbones.")
WEIGHTS = {"network", "module", "backbone_weights"}  # of a Model, a Backbone and a Checkpoint


def imported(node):
    """The dotted names that a module imports when it runs, inside functions too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def imports_of(package):
    files = sorted((ROOT / package).rglob("*.py"))
    return [
        (file.relative_to(ROOT / package), name.split("."))
        for file in files
        for name in imported(ast.parse(file.read_bytes()))
    ]


def test_the_core_knows_nothing_of_the_page_and_neither_of_what_uses_them():
    outer = {"app", "benchmarks", "scripts", "tests"}
    page = {"demo", "gradio", "gradio_client", "fastapi", "starlette", "spaces"}
    found = {
        (str(file), name[0]) for file, name in imports_of("san_core") if name[0] in outer | page
    }
    assert found == {("component.py", "gradio")}
    assert [found for found in imports_of("demo") if found[1][0] in outer] == []


def test_no_part_of_the_core_imports_one_above_it():
    pairs = {
        (Path(file.parts[0]).stem, name[1])
        for file, name in imports_of("san_core")
        if name[0] == "san_core"
    }
    assert ("cli", "training") in pairs
    assert {(user, used) for user, used in pairs if DEPTH[used] < DEPTH[user]} == set()


def test_the_top_of_the_core_holds_the_entry_points_and_the_parts_alone():
    assert {file.stem for file in ROOT.glob("san_core/*.py")} == {*ENTRY_POINTS, "errors"}
    assert {file.parent.name for file in ROOT.glob("san_core/*/__init__.py")} == set(PARTS)
    code_map = (ROOT / "docs/code-map.md").read_text("utf-8").partition("### `san_core`")[2]
    assert re.findall(r"^\| `(\w+)/`", code_map.partition("\n### ")[0], re.MULTILINE) == PARTS


def reaches_into_a_network(source):
    """What a module imports of the networks' code, and its attributes that lead to weights."""
    tree = ast.parse(source)
    found = {name for name in imported(tree) if f"{name}.".startswith(NETWORKS)}
    found |= {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)} & WEIGHTS
    return found


def test_views_read_results_and_never_a_network():
    no_views = ("live/worker", "export/graphs", "export/models")  # they train one, or export it
    files = set((ROOT / "demo").rglob("*.py")) - {ROOT / f"demo/{name}.py" for name in no_views}
    assert ROOT / "demo/lesson/steps.py" in files
    found = {file: reaches_into_a_network(file.read_bytes()) for file in files}
    assert {file: names for file, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "grid = site.catalogue.model(name).network.architecture.grid",
        "copy = deepcopy(model.backbone.module)",
        "def toy():\n    from san_core.model.attention import AttentionLayer",
        "from san_core import model",
    ],
)
def test_each_way_into_a_network_is_noticed(source):
    assert reaches_into_a_network(source)


def test_help_does_not_wait_for_torch():
    command = [sys.executable, "-X", "importtime", "-m", "san_core", "--help"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "evaluate" in run.stdout
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "spacy", "matplotlib"}
