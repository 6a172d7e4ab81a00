"""What docs/code-map.md points to is there, and works. browser/test_code_map.py has the page's."""

import re
import shutil
import subprocess
import sys

from tests.code_map import ROOT, extended_copy

DOCS = ROOT / "docs"
USE_BOTH = """
import random
from pathlib import Path
from PIL import Image
from san_core.backbones.backbone import Backbone
from san_core.data.dataset import PhotoNotes
from san_core.inspection.depth import feature_pictures
from san_core.supervision.maker import Mix, QuestionMaker
from san_core.training.recipe import load_recipe

Image.new("RGB", (50, 50), "white").save(photo := Path("white.png"))
spec = load_recipe(None, ["backbone=mean-colour"]).backbone_spec()
print(tuple(Backbone(spec)([Image.open(photo)]).shape))
print([shown.name for shown in feature_pictures(Backbone(spec), Image.open(photo))])
things = {"bus": ((0, 0, 0.8, 0.8),), "dog": ((0.8, 0.8, 1, 1),)}
maker, rng = QuestionMaker({photo: PhotoNotes("train", things)}, [], ""), random.Random(0)
made = [one for _ in range(30) for one in maker.make(photo, Mix(8), rng)]
print({one.answer for one in made if one.kind == "sizes.largest"})
"""


def test_each_equation_s_code_is_in_the_file_named():
    text = (DOCS / "code-map.md").read_text("utf-8")
    rows = re.findall(r"\]\((\.\./san_core/\S+\.py)\) \| (`.+`) \|$", text, re.MULTILINE)
    assert len(rows) >= 19
    for name, cell in rows:
        for code in re.findall(r"`([^`]+)`", cell):
            assert code in (DOCS / name).read_text("utf-8"), name


def test_the_new_backbone_and_the_new_kind_of_question_work_as_written(tmp_path):
    extended_copy("san_core", tmp_path)
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    command = [sys.executable, "-c", USE_BOTH]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["(1, 196, 3)", "['last layer']", "{'bus'}"]
