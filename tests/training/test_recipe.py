import re
from pathlib import Path

import numpy as np
import pytest

from san_core import InputError
from san_core.training.recipe import SETTINGS, Recipe, load_recipe, shipped_recipes


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_shipped_recipe_loads_and_changes_something(name):
    assert load_recipe(name) != Recipe()


def test_the_recipe_paper_has_the_papers_settings():
    paper = load_recipe("paper")
    spec = paper.backbone_spec()
    assert (spec.name, spec.size, spec.grid, spec.channels) == ("vgg19", 448, 14, 512)
    assert (paper.embedding, paper.width, paper.hidden, paper.layers) == (500, 640, 512, 2)
    assert (paper.optimiser, paper.momentum, paper.batch_size) == ("sgd", 0.9, 100)
    assert (paper.dropout, paper.clip, paper.guidance) == (0.5, 0.1, 0)


def test_assignments_override_a_file_which_overrides_its_base(written):
    written('base = "paper"\nlayers = 1\nseed = 5', "near.toml")
    mine = written('\ufeffbase = "near.toml"\r\nlayers = 3\r\nepochs = 2\r\ndropout = 0\r\n')
    recipe = load_recipe(mine, ["epochs=7", " learning-rate = 1e-2", "positions=True"])
    changes = {"seed": 5, "layers": 3, "dropout": 0, "epochs": 7, "learning_rate": 0.01}
    assert recipe == load_recipe("paper").changed(changes | {"positions": True})


def test_a_value_is_read_as_its_settings_kind():
    recipe = load_recipe(None, ["backbone_output=12", r"word_vectors=C:\a=b.txt"])
    assert (recipe.backbone_output, recipe.word_vectors) == ("12", r"C:\a=b.txt")


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("layers", "as KEY=VALUE"),
        ("layer=2", "did you mean layers"),
        ("zzz=2", "choose from split"),
        ("layers=two", "layers must be a whole number, not 'two'"),
        ("layers=0", "layers must be from 1 to 64"),
        ("epochs=0", "epochs must be more than 0"),
        ("learning_rate=0,01", "learning_rate must be a number"),
        ("learning_rate=nan", "learning_rate must be more than 0 and at most .*, not nan"),
        ("seed=-1", "seed must be from 0"),
        ("dropout=1", "from 0 to below 1"),
        ("validation=10", "from 0 to below 1"),
        ("positions=maybe", "true or false"),
        ("question=gru", "one of cnn, lstm, bilstm"),
        ("optimiser=adam", "one of adamw, muon, sgd"),
        ("firmness=0", "above 0 and at most 1"),
        ("backbone=vgg", "no backbone 'vgg'"),
        ("image_size=200", "multiple of 14"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(assignment, message):
    with pytest.raises(InputError, match=message):
        load_recipe(None, [assignment])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("layers: 2", r"mine\.toml is not valid TOML.*line 1"),
        ("layers = true", "layers must be a whole number"),
        ("[training]\nlayers = 2", "no setting 'training'"),
        ('base = "mine.toml"', "its own base"),
        ('base = "nothing"', "no recipe nothing"),
    ],
)
def test_a_wrong_file_is_refused(written, text, message):
    with pytest.raises(InputError, match=message):
        load_recipe(written(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("layers = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("layers = " + "{a = " * 5000 + "1" + "}" * 5000, "nested too deeply"),
        ("layers" + ".a" * 5000 + " = 1", "nested too deeply"),
        ("[base" + ".a" * 5000 + "]", "nested too deeply"),
        ("layers = " + "[" * 200 + "]" * 200, "layers must be a whole number"),
        ("base = " + "[" * 200 + "]" * 200, "base must be text"),
    ],
    ids=["lists", "tables", "key", "heading", "fewer lists", "base"],
)
def test_a_deeply_nested_file_gets_a_short_sentence(written, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        load_recipe(written(text))
    assert len(str(refusal.value)) < 100


def test_a_number_that_could_not_be_saved_is_refused_at_once():
    with pytest.raises(InputError, match="learning_rate must be a number"):
        Recipe(learning_rate=np.float32(0.001))


def test_a_value_or_a_comment_may_have_any_number_of_dots(written):
    dots = "a." * 200
    recipe = load_recipe(written(f'# {dots}\nword_vectors = "{dots}txt"  # {dots}'))
    assert recipe.word_vectors == f"{dots}txt"


@pytest.mark.parametrize(
    ("files", "message"), [(3, r"^0\.toml is its own base"), (1500, r"^0\.toml has over 100 bases")]
)
def test_a_circle_of_bases_is_refused_however_long(written, files, message):
    paths = [written(f'base = "{(at + 1) % files}.toml"', f"{at}.toml") for at in range(files)]
    with pytest.raises(InputError, match=message):
        load_recipe(paths[0])


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")
    section = manual.partition("\n## Settings")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| `(.*?)` \|", section, re.MULTILINE))
    assert listed.keys() == SETTINGS.keys()
    assignments = [f"{name}={value.strip(chr(34))}" for name, value in listed.items()]
    assert load_recipe(None, assignments) == Recipe()
