"""The outline's rule, on maps whose outlines can be worked out on paper."""

import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Annotation, Text
from PIL import Image, ImageColor

from san_core import InputError, Model
from san_core.drawing.outline import LAYER_COLOURS, SIDE, label_places, outline_of, summaries
from san_core.drawing.overlay import overlay

FLAT = np.full((14, 14), 1 / 196)


def on(rows, columns, share=1.0):
    weights = np.zeros((14, 14))
    weights[rows, columns] = 1
    return share * weights / weights.sum() + (1 - share) * FLAT


def lines(*maps, parallel=False):
    return summaries([outline_of(weights) for weights in maps], parallel)


def test_one_region_gets_the_circle_that_holds_70_percent_of_its_blur():
    found = outline_of(on(6, 6))
    variance = 0.05**2 + (1 / 14) ** 2 / 12
    assert found.area == pytest.approx(-2 * np.pi * variance * np.log(0.3), rel=0.05)
    assert found.held == pytest.approx(0.7, abs=0.01)
    assert found.centre == pytest.approx((6.5 / 14, 6.5 / 14), abs=1 / SIDE)


@pytest.mark.parametrize("grid", [1, 4, 7, 14, 32])
def test_a_flat_or_nearly_flat_map_has_no_outline(grid):
    weights = np.random.default_rng(0).uniform(0.8, 1.2, (grid, grid))
    assert lines(weights / weights.sum()) == ["Faint: no clear focus"]
    picture = np.asarray(overlay(Image.new("RGB", (99, 60), "red"), weights, "outline"))
    assert np.ptp(picture, axis=(0, 1)).max() < 50  # a wash of the layer's colour, and no line


def test_a_weak_look_is_drawn_faint_and_claims_no_focus():
    assert outline_of(on(3, 3, share=0.6)).area < 0.1  # what is near an even share stays outside
    weak = on(3, 3, share=0.25)
    assert outline_of(weak) is None
    assert lines(on(9, 9), weak)[1] == "Faint: no clear focus"
    blue = np.asarray(overlay(Image.new("RGB", (140, 140)), weak, "outline"))[..., 2]
    assert blue[35, 35] > 4 * blue[100, 100] > 0


def test_no_word_for_a_move_is_used_that_the_outlines_do_not_bear_out():
    left, overlapping = on(slice(4, 10), slice(2, 8)), on(slice(4, 10), slice(4, 10))
    assert lines(left, overlapping)[1].startswith("Partly moved,")
    assert lines(on(7, 7), 0.55 * on(7, 1) + 0.45 * on(7, 12))[1].startswith("Moved,")
    assert lines(on(2, 2), on(10, 11))[1].startswith("Moved,")


def test_a_line_keeps_to_a_long_photo_s_short_side():
    for size in (2000, 200), (200, 2000):
        picture = np.asarray(overlay(Image.new("RGB", size), on(7, 7), "outline"))
        across = picture[:, 1071] if size[0] > size[1] else picture[1071]
        assert 0 < (across == ImageColor.getrgb(LAYER_COLOURS[0])).all(axis=1).mean() < 0.1


def test_the_line_under_a_layer_says_whether_it_moved():
    body, hand = on(slice(2, 12), slice(6, 12)), on(5, 8)
    assert lines(body, on(7, 1))[1].startswith("Moved left, focused on 2%")
    assert lines(hand, on(12, 8))[1].startswith("Moved down")
    changes = [lines(*pair)[1].split(",")[0] for pair in [(body, hand), (hand, body), (body, body)]]
    assert changes == ["Narrowed", "Widened", "Stayed"]
    assert lines(on(slice(0, 14), slice(0, 7)))[0].startswith("Spread over 3")
    assert lines(hand, on(12, 8), parallel=True)[1] == lines(FLAT, on(12, 8))[1]


def test_the_numbers_go_to_the_far_sides_of_two_looks():
    places = label_places({1: outline_of(on(7, 7)), 2: outline_of(on(5, 7))})
    assert places[2][1] < 5 / 14 and places[1][1] > 8 / 14


def test_the_photo_keeps_its_colour_inside_and_the_line_has_its_layer_s_on_a_dark_edge():
    row = np.asarray(overlay(Image.new("RGB", (560, 280), (0, 160, 0)), on(7, 3), "outline", 2))[
        150
    ]
    red, green, blue = row[140]
    assert green > 150 and max(red, blue) < 40
    assert np.ptp(row[500]) == 0 and row[500, 0] > 60
    line = np.flatnonzero((row == ImageColor.getrgb(LAYER_COLOURS[1])).all(axis=1))
    assert line.min() < 140 < line.max() and row[line.max() + 3].max() < 30


def test_raw_cells_are_not_smoothed():
    picture = overlay(Image.new("RGB", (280, 140)), on(2, 3), "cells")
    assert sorted(count for count, _ in picture.getcolors()) == [200, 280 * 140 - 200]


@pytest.fixture
def result(tiny_model, scene_photo):
    return tiny_model.ask(scene_photo, "What color is the circle?")


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_text() and text.get_visible()]


def test_the_figure_numbers_both_looks_and_has_an_arrow_only_if_the_look_moved(result):
    for second, arrows in (on(3, 11), 1), (on(3, 3), 0), (FLAT, 0):
        figure = replace(result, attention=np.array([on(3, 3), second])).figure("outline")
        first = figure.axes[0]
        assert first.get_title() == "Both looks"
        assert sum(isinstance(text, Annotation) for text in first.texts) == arrows
        numbers = {text.get_text() for text in first.texts} - {""}
        assert numbers == ({"1"} if second is FLAT else {"1", "2"})
        assert "70%" in " ".join(text.get_text() for text in texts(figure))


@pytest.mark.parametrize("style", ["outline", "heat"])
@pytest.mark.parametrize(
    ("layers", "size"), [(1, (900, 100)), (2, (200, 900)), (2, (640, 480)), (5, (400, 400))]
)
def test_all_of_a_slide_is_on_it_and_no_words_overlap(random_checkpoint, style, layers, size):
    model = Model(random_checkpoint(layers=layers), "mine")
    result = model.ask(Image.new("RGB", size), "WHAT COLOR IS THE CIRCLE " * 2 * layers)
    maps = np.array([on(3, 1 + 11 * (at % 2)) for at in range(layers)])
    figure = replace(result, attention=maps).figure(style, layout="slide")
    figure.draw_without_rendering()
    words = figure.texts + [axes.title for axes in figure.axes if axes.get_title()]
    words += [text for axes in figure.axes for text in axes.texts if len(text.get_text()) > 1]
    boxes = [text.get_window_extent() for text in words]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


def test_san_ask_saves_a_slide_of_1920_by_1080(san, result, tiny_file, scene_photo, tmp_path):
    options = ["--model", tiny_file, "--style", "outline", "--layout", "slide"]
    assert (
        san("ask", scene_photo, result.question, *options, "--out", tmp_path / "a.png").status == 0
    )
    content = result.to_bytes("png", "outline", "slide")
    assert (tmp_path / "a.png").read_bytes() == content
    assert Image.open(io.BytesIO(content)).size == (1920, 1080)
    assert result.to_bytes("pdf", layout="slide").startswith(b"%PDF")
    for name in ("b.svg", "b.html"):
        with pytest.raises(InputError, match="slide or steps, not 'poster'"):
            result.save(tmp_path / name, layout="poster")
