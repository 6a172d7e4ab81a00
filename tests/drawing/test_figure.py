import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from san_core import InputError, Model
from san_core.drawing.captions import footnote
from san_core.drawing.figure import figure_file
from san_core.language.catalogues import load_language

QUESTION = "What color is the circle?"


@pytest.fixture
def result(tiny_model, scene_photo):
    return tiny_model.ask(scene_photo, QUESTION)


def words_on(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


def panels(figure):
    return {
        axes.get_title(): axes.images[0].get_array() for axes in figure.axes if axes.get_title()
    }


@pytest.mark.parametrize("size", [(640, 200), (200, 640)])
def test_it_shows_the_photo_then_each_layer_s_own_map(tiny_model, size):
    maps = np.zeros((2, 4, 4))
    maps[0, 0, 3] = maps[1, 3, 0] = 1
    photo = Image.new("RGB", size, (200, 30, 30))
    figure = replace(tiny_model.ask(photo, QUESTION), attention=maps).figure()
    shown = panels(figure)
    assert list(shown) == ["Photo", "Layer 1", "Layer 2"]
    assert np.array_equal(shown["Photo"], photo)
    assert shown["Layer 1"][5, -5, 0] == shown["Layer 2"][-5, 5, 0] == 200
    assert shown["Layer 1"][-5, 5, 0] == shown["Layer 2"][5, -5, 0] < 80
    figure.draw_without_rendering()
    box = figure.axes[1].get_window_extent()
    assert box.width / box.height == pytest.approx(size[0] / size[1], rel=0.01)


def test_it_says_when_the_model_picked_among_choices(tiny_model, scene_photo):
    picking = Model(replace(tiny_model.checkpoint, picks_choices=True), "picks")
    picked, free = (m.ask(scene_photo, "Is the circle red or blue?") for m in (picking, tiny_model))
    assert "own choices" in words_on(picked.figure())
    assert "own choices" not in words_on(free.figure())
    assert "只在问题给出的选项中挑选。" in footnote(picked.describe(), load_language("zh"))


def test_it_says_what_a_reader_must_know(result, tiny_model, scene_photo):
    plain = words_on(result.figure())
    assert QUESTION in plain and result.answer in plain and "answers only" in plain
    assert "share of the attention" in plain and "taught" not in plain and "Experiment" not in plain
    box = [(0, 0, 0.5, 0.5)]
    steered = tiny_model.ask(scene_photo, "the zeppelin", cover=box, force={1: box}, block={2: box})
    marked = words_on(replace(steered, guided=True, unsure=True).figure())
    for label in ("taught where to look", "unsure", "Unknown words: zeppelin", "pixels covered"):
        assert label in marked
    assert "Layer 1 (forced)" in marked and "Layer 2 (blocked)" in marked


@pytest.mark.parametrize(
    ("changes", "titles"),
    [
        ({"attention": "none"}, []),
        ({"attention": "parallel"}, ["Glimpse 1", "Glimpse 2"]),
        ({"layers": 5}, [f"Layer {number}" for number in range(1, 6)]),
    ],
)
def test_every_kind_of_model_has_a_figure(random_checkpoint, scene_photo, changes, titles):
    figure = Model(random_checkpoint(**changes), "odd").ask(scene_photo, QUESTION).figure()
    assert list(panels(figure)) == ["Photo", *titles]


def test_each_format_is_what_its_name_says(result, tmp_path):
    for name in ("a.PNG", "a.svg", "a.pdf"):
        result.save(tmp_path / name)
    assert Image.open(tmp_path / "a.PNG").format == "PNG"
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        result.save(tmp_path / "a.docx")
    assert not (tmp_path / "a.docx").exists()


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_question_stays_text_and_stays_on_the_page(result):
    question = "is the $\\frac{a$ --> <script>x</script> \x07 猫 " + "circle " * 50
    figure = replace(result, question=question).figure()
    svg = ElementTree.fromstring(figure_file(figure, "svg"))
    assert not [element for element in svg.iter() if element.tag.endswith("script")]
    picture = np.asarray(Image.open(io.BytesIO(figure_file(figure, "png"))).convert("L"))
    assert picture[:, [0, -1]].min() == picture[[0, -1]].min() == 255


def test_figures_drawn_at_once_do_not_mix(result):
    results = [replace(result, question=f"question {number}") for number in range(3)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda each: each._repr_png_(), results))
    assert together == [each._repr_png_() for each in results] and len(set(together)) == 3
