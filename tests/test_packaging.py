"""The wheel holds the whole product, and the requirements match what the code imports."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLACES_IN_WHEEL = {
    "san_core": "",
    "demo": "",
    "assets": "san_core/",
    "checkpoints": "san_core/",
}
USED_UNSEEN = {"ruff", "mypy", "uv", "ipykernel", "setuptools"}  # run, not imported
DETECTOR = "san_core/supervision/labelling/detector.py"  # needs the extra `label`
PARTS_OF = {"gradio-client": "gradio"}  # released together, and pinned by the whole


def declared(file):
    return set(re.findall(r"^[\w-]+", (ROOT / file).read_text(), re.MULTILINE))


def imported(*patterns, but=""):
    """The distributions that these files import, less the project's own modules."""
    modules = set()
    for file in {file for pattern in patterns for file in ROOT.glob(pattern)} - {ROOT / but}:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.split(".")[0])
    own = {"app", "san_core", "demo", "scripts", "benchmarks", "tests"}
    owners = packages_distributions()
    names = (owners.get(m, [m])[0] for m in modules - own - sys.stdlib_module_names)
    return {PARTS_OF.get(name, name) for name in (n.lower().replace("_", "-") for n in names)}


def test_requirements_are_exactly_what_the_product_imports():
    product = imported("app.py", "san_core/**/*.py", "demo/**/*.py", but=DETECTOR)
    assert declared("requirements.txt") == product


def test_the_extra_for_labelling_is_exactly_what_the_detector_adds():
    assert declared("requirements-label.txt") == imported(DETECTOR) - declared("requirements.txt")


def test_dev_requirements_are_exactly_what_tests_and_scripts_add():
    added = imported("tests/**/*.py", "scripts/*.py", "benchmarks/*.py") - declared(
        "requirements.txt"
    )
    assert declared("requirements-dev.txt") == added | USED_UNSEEN


def test_the_wheel_holds_code_assets_checkpoints_and_commands(tmp_path):
    source, expected = tmp_path / "source", set()
    leftovers = shutil.ignore_patterns("__pycache__", ".*", "*.resume", "*.partial")
    for folder, place in PLACES_IN_WHEEL.items():
        shutil.copytree(ROOT / folder, source / folder, ignore=leftovers)
        files = (file for file in (source / folder).rglob("*") if file.is_file())
        expected |= {place + file.relative_to(source).as_posix() for file in files}
    for file in ("pyproject.toml", "README.md", "LICENSE", *ROOT.glob("requirements*.txt")):
        shutil.copy(ROOT / file, source)
    (source / "checkpoints/half-trained.resume").touch()

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True)

    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
        commands = wheel.read(next(n for n in wheel.namelist() if n.endswith("entry_points.txt")))
        metadata = wheel.read(next(n for n in wheel.namelist() if n.endswith("/METADATA")))
    assert held == expected
    assert re.search(rb'(?m)^Requires-Dist: transformers.*extra == "label"', metadata)
    assert "san_core/checkpoints/photos.safetensors" in held
    assert re.findall(rb"(?m)^(\S+) = ", commands) == [b"san", b"san-app"]
