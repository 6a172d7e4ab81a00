"""The canvas draws what Python draws, and says the same of it."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from san_core.drawing.outline import label_places, outline_of, summaries
from san_core.drawing.overlay import overlay
from san_core.drawing.scale import ALL_STYLES
from tests.browser.asking import ON_SCENES, choose, frame, settled
from tests.browser.canvas import decoded, pixels

COLOUR = (200, 120, 60)
SCALE = """
    const { Scale } = await import("./page/static/viewer/scale.js");
    const { canvasOf } = await import("./page/static/viewer/overlay.js");
    const { site } = await import("./page/static/shell/state.js");
"""


@pytest.fixture
def scene(visit):
    return settled(visit(query=ON_SCENES))


def random_map(random, grid, evenness=0.2):
    return random.dirichlet(np.full(grid**2, evenness)).reshape(grid, grid)


def test_every_style_is_the_same_picture(scene):
    paint = f"""async ([map, style, width, height]) => {{ {SCALE}
        const canvas = Object.assign(document.createElement("canvas"), {{ width, height }});
        const [pen, scale] = [canvas.getContext("2d"), new Scale(site.scale, style)];
        pen.fillStyle = "rgb{COLOUR}";
        pen.fillRect(0, 0, width, height);
        if (style === "outline") scale.outline(pen, canvasOf(canvas), [map], 2);
        else pen.drawImage(scale.overlay(map), 0, 0, width, height);
        return canvas.toDataURL();
    }}"""
    random = np.random.default_rng(0)
    for style in ALL_STYLES:
        for grid, size in [(14, (640, 200)), (4, (200, 640)), (7, (300, 300))]:
            weights = random_map(random, grid)
            drawn = decoded(scene.evaluate(paint, [weights.tolist(), style, *size]))
            python = overlay(Image.new("RGB", size, COLOUR), weights, style, layer=2)
            apart = np.abs(np.subtract(drawn, python, dtype=int))
            if style in ("outline", "cells"):  # a sharp edge may lie one pixel off
                assert np.median(apart) <= 1 and (apart > 128).mean() < 0.02, (style, grid)
                assert apart.mean() < 10, (style, grid)
            else:
                assert apart.mean() < 1 and np.percentile(apart, 99.5) < 10, (style, grid)


def test_the_lines_and_the_numbers_places_are_the_same(scene):
    describe = f"""async (pairs) => {{ {SCALE}
        const {{ outliner }} = new Scale(site.scale);
        return pairs.map(([first, second]) => {{
            const looks = [[1, outliner.of(first)], [2, outliner.of(second)]];
            const places = outliner.labelPlaces(looks.filter(([, outline]) => outline));
            return [[outliner.summary(first), outliner.summary(second, first)], places];
        }});
    }}"""
    random, pairs = np.random.default_rng(1), []
    for grid in (4, 7, 14):
        for evenness in (0.01, 0.1, 0.5, 50):
            one, other = (random_map(random, grid, evenness) for _ in range(2))
            pairs += [(one, other), (one, (one + other) / 2), (one, one**3 / (one**3).sum())]
    told = scene.evaluate(describe, [[each.tolist() for each in pair] for pair in pairs])
    for pair, (lines, places) in zip(pairs, told, strict=True):
        outlines = [outline_of(weights) for weights in pair]
        assert lines == summaries(outlines, parallel=False)
        assert {layer: tuple(at) for layer, at in places} == label_places(
            dict(enumerate(outlines, 1))
        )
    assert {"Moved", "Stayed", "Narrowed", "Faint:"} <= {
        lines[1].split()[0].strip(",") for lines, _ in told
    }


def arrow_is_drawn(page):
    """Only an arrow is white within the red circle's left side."""
    picture = np.asarray(pixels(frame(page, 0)).convert("L").resize((448, 448)))
    return picture[168, 280 - 32] > 240


def test_the_first_picture_has_both_looks_and_the_raw_cells_are_one_click_away(scene):
    first = scene.locator('#ask-panels [data-panel="0"]')
    expect(first.get_by_text("Both looks")).to_be_visible()
    expect(first.locator(".disc")).to_have_count(2)
    expect(scene.locator("#ask-legend")).to_contain_text("70% of the smoothed attention")
    assert arrow_is_drawn(scene)
    outlined = pixels(frame(scene, 2))

    scene.click("#ask-cells")
    expect(first.get_by_text("Photo", exact=True)).to_be_visible()
    expect(first.locator(".disc")).to_have_count(0)
    expect(scene.locator("#ask-legend .ramp")).to_be_visible()
    scene.click("#ask-cells")
    assert pixels(frame(scene, 2)) == outlined

    choose(scene, "#ask-model", "2 at once")
    assert not arrow_is_drawn(scene)
    expect(scene.locator("#ask-panels")).not_to_contain_text("Moved")
