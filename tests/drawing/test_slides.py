"""Slides that build up, and two results on one slide."""

import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import san_core
from san_core import InputError, Model
from san_core.drawing.figure import draw_figure
from tests.drawing.test_outline import on


@pytest.fixture
def result(tiny_model, scene_photo):
    asked = tiny_model.ask(scene_photo, "What color is the circle?")
    return replace(asked, attention=np.array([on(3, 3), on(3, 11)]), top=[("mauve", 0.9)])


def words_on(figure):
    return " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())


def assert_legible(figure, least):
    figure.draw_without_rendering()
    texts = [*figure.texts, *(axes.title for axes in figure.axes)]
    texts = [text for text in texts if text.get_text()]
    boxes = [text.get_window_extent() for text in texts]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    boxes += [axes.get_window_extent() for axes in figure.axes]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
    main = [text for text in texts if not re.match("Outline|Model", text.get_text())]
    assert min(text.get_fontsize() for text in main) >= least


def test_each_step_adds_one_thing_and_the_answer_comes_last(result):
    slides = result.steps("outline")
    parts = ("What color is the circle?", "Layer 1", "Layer 2", "mauve")
    shown = [[part in words_on(slide) for part in parts] for slide in slides]
    assert shown == np.tri(4, dtype=bool).tolist()
    assert all(result.describe()["training"] in words_on(slide) for slide in slides)
    assert len({slide.axes[0].get_position().bounds for slide in slides}) == 1
    pictures = [np.asarray(slide.axes[0].images[0].get_array()) for slide in slides]
    np.testing.assert_array_equal(pictures[0], result.photo)
    for picture, side in (pictures[1], 0), (pictures[2], 1):
        coloured = np.ptp(picture, axis=-1).any(axis=0)  # grey outside its outline
        assert coloured[: len(coloured) // 2].any() == (side == 0) != coloured[-300:].any()


def test_the_steps_are_a_pdf_s_pages_and_no_other_kind_of_file(result, tmp_path):
    result.save(tmp_path / "x.pdf", layout="steps")
    content = (tmp_path / "x.pdf").read_bytes()
    assert b"/Count 4" in content and content == result.to_bytes("pdf", layout="steps")
    for name in ("x.png", "x.html"):
        with pytest.raises(InputError, match=r"save them as \.pdf"):
            result.save(tmp_path / name, layout="steps")
    assert [file.name for file in tmp_path.glob("x.*")] == ["x.pdf"]


@pytest.mark.parametrize("style", ["outline", "heat"])
@pytest.mark.parametrize(("layers", "size"), [(1, (900, 100)), (2, (200, 900)), (3, (640, 480))])
def test_nothing_overlaps_or_is_too_small(random_checkpoint, result, style, layers, size):
    model = Model(random_checkpoint(layers=layers), "mine")
    other = model.ask(Image.new("RGB", size), "What color is the $circle$ to the left of the star?")
    other = replace(other, attention=np.array([on(3, 1 + 5 * at) for at in range(layers)]))
    steps = other.steps(style)
    assert len(steps) == layers + 2
    assert_legible(steps[-1], 16)
    assert_legible(san_core.side_by_side(result, other, style), 13 if layers > 2 else 18)


def test_side_by_side_has_the_first_on_the_left(result):
    second = replace(result, question="Is it round?", top=[("no", 0.6)], model="other")
    figure = san_core.side_by_side(result, second)
    assert tuple(figure.get_size_inches()) == (12, 6.75)
    left, right = (
        " ".join(t.get_text() for t in figure.texts if (t.get_position()[0] > 0.5) == side)
        for side in (False, True)
    )
    assert "mauve (90%" in left and result.model in left
    assert "Is it round?" in right and "no (60%" in right and "Model other" in right


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ({"right": True}, "✓"),
        ({"right": False, "truth": {"answer": "red"}}, "✗ should be “red”"),
        ({"right": None, "unforced": "red"}, "was “red”"),
        ({"right": None, "unforced": "mauve"}, "as without forcing"),
    ],
)
def test_a_verdict_is_drawn_where_one_is_known(result, known, said):
    assert said in words_on(draw_figure(result.photo, result.describe() | known, "heat", "slide"))
    assert said not in words_on(result.figure())
