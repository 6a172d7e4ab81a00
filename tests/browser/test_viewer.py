"""The viewer outside the page: in a saved file, in a notebook's cell and in a Gradio app."""

from contextlib import contextmanager
from dataclasses import replace

import gradio as gr
import numpy as np
import pytest
from playwright.sync_api import expect

import san_core
from demo.class_scene import QUESTION, SCENE
from san_core import AttentionViewer, Model
from san_core.drawing.overlay import overlay
from san_core.scenes import draw
from tests.browser.canvas import expect_lit, pixels

MARKUP = (
    """</script></title>"'><img src=x onerror=alert(1)> <!-- ${alert(2)} {{3}} &amp; $cell 猫"""
)


@pytest.fixture(scope="module")
def model():
    return san_core.load("scenes")


@pytest.fixture
def result(model):
    return model.ask(draw(SCENE), QUESTION.text)


@pytest.fixture
def opened(browse, tmp_path):
    """Opens a result's saved file, or some HTML, with no network."""

    def open_file(shown, style="spotlight", **context):
        path = tmp_path / "shown.html"
        if isinstance(shown, str):
            path.write_text(f'<!doctype html><meta charset="utf-8">{shown}', "utf-8")
        else:
            shown.save(path, style)
        return browse(path.as_uri(), offline=True, **context)

    return open_file


@contextmanager
def running(app):
    theme = gr.themes.Base(font="sans-serif", font_mono="monospace")  # asks no other host for fonts
    app.launch(prevent_thread_lock=True, quiet=True, ssr_mode=False, theme=theme)
    try:
        yield app.local_url
    finally:
        app.close(verbose=False)


def frame(within, number):
    return within.locator(f'[data-panel="{number}"] .frame')


def assert_drawn(within, result, style):
    expect(within.locator(".question")).to_have_text(result.question)
    expect(within.locator(".word")).to_have_text(result.answer)
    expect(within.locator(".panel")).to_have_count(1 + len(result.attention))
    for layer, weights in enumerate(result.attention, 1):
        canvas = pixels(frame(within, layer))
        python = overlay(result.photo.resize(canvas.size), weights, style)
        assert np.abs(np.subtract(canvas, python, dtype=int)).mean() < 1.5


def test_a_saved_file_draws_the_maps_with_hover_and_styles(opened, result):
    page = opened(result)
    assert_drawn(page, result, "spotlight")
    expect_lit(frame(page, 1), "red circle")
    expect_lit(frame(page, 2), "blue star")
    expect(page.locator(".badge")).to_have_text(["taught where to look"] * 2)
    expect(page.locator("img")).to_be_hidden()

    side = frame(page, 0).bounding_box()["width"]
    frame(page, 0).hover(position={"x": side * 5 / 8, "y": side * 3 / 8})
    shown = [float(text.strip("<%")) for text in page.locator(".cursor span").all_inner_texts()]
    assert shown == pytest.approx(100 * result.attention[:, 1, 2], abs=0.51)

    spotlight = page.locator(".ramp").get_attribute("style")
    page.get_by_role("button", name="Heat map").click()
    assert_drawn(page, result, "heat")
    assert page.locator(".ramp").get_attribute("style") != spotlight
    assert_drawn(opened(result, "heat"), result, "heat")


def test_a_saved_file_says_what_a_reader_must_know(opened, model):
    box = [(0, 0, 0.5, 0.5)]
    result = model.ask(draw(SCENE), "the zeppelin", cover=box, force={1: box}, block={2: box})
    page = opened(replace(result, unsure=True, guided=False))
    expect(page.locator(".badge.warn")).to_have_text(["unsure", "covered", "forced", "blocked"])
    expect(page.locator(".mark")).to_have_class(["mark force", "mark block"])
    for words in ("does not know: zeppelin", "answers only", "Model scenes"):
        expect(page.locator("#san")).to_contain_text(words)


@pytest.mark.parametrize(
    "changes", [{"attention": "none"}, {"attention": "parallel"}, {"layers": 5}]
)
def test_every_kind_of_model_fits_a_phone(opened, random_checkpoint, changes):
    result = Model(random_checkpoint(**changes), "odd" * 40).ask(draw(SCENE), "red " * 50)
    page = opened(result, viewport={"width": 340, "height": 700})
    assert_drawn(page, result, "spotlight")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.filterwarnings("ignore:Glyph")
def test_users_text_stays_text(opened, result):
    marked = replace(
        result, question=MARKUP, model=MARKUP, top=[(MARKUP, 1)], unknown_words=[MARKUP]
    )
    page = opened(marked)
    assert_drawn(page, marked, "spotlight")
    assert page.title().startswith(MARKUP)
    assert page.locator("img").get_attribute("alt").startswith(MARKUP)
    assert page.locator("script, img").count() == 2


def test_cells_of_a_notebook_keep_apart_and_need_no_script(opened, result, model):
    other = model.ask(draw(SCENE), "What colour is the heart?")
    cells = "".join(f"<section>{each._repr_html_()}</section>" for each in (result, other, result))
    page = opened(f"<style>canvas, p {{ display: none }}</style>{cells}")
    sections = page.locator("section").all()
    sections[1].get_by_role("button", name="Heat map").click()
    for section, *drawn in zip(
        sections, (result, other, result), ("spotlight", "heat", "spotlight"), strict=True
    ):
        assert_drawn(section, *drawn)
        expect(frame(section, 1).locator("canvas")).to_be_visible()

    still = opened(cells, java_script_enabled=False).get_by_role("img", name=other.question)
    assert still.bounding_box()["width"] > 1000


def test_a_model_and_the_component_make_an_app(browse, model, scene_photo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Gradio keeps flags and cached examples in the working folder
    draw(SCENE).save("class.png")
    app = gr.Interface(
        model.ask,
        [gr.Image(type="filepath", image_mode=None), gr.Textbox()],
        AttentionViewer(),
        examples=[["class.png", QUESTION.text]],
        cache_examples=True,  # as on a Space
        analytics_enabled=False,
    )
    with running(app) as url:
        page = browse(url)
        page.get_by_text(QUESTION.text).last.click()
        assert_drawn(page, model.ask("class.png", QUESTION.text), "spotlight")
        page.get_by_role("button", name="Heat map").click()

        page.get_by_role("button", name="Clear").click()
        expect(page.locator(".word")).to_be_hidden()
        page.set_input_files("input[type=file]", scene_photo)
        page.wait_for_selector("img[src*='scene.png']")
        page.get_by_label("question").fill(question := f"what colour is the star {MARKUP}")
        page.get_by_role("button", name="Submit").click()
        assert_drawn(page, model.ask(scene_photo, question), "heat")
        page.close()


def test_the_component_takes_a_first_value_and_updates(browse, model, result):
    other = model.ask(draw(SCENE), "What colour is the heart?")
    with gr.Blocks(analytics_enabled=False) as app:
        viewer = AttentionViewer(result, style="heat")
        gr.Button("Hide").click(lambda: AttentionViewer(visible=False), None, viewer)
        gr.Button("Other").click(lambda: gr.update(value=other, visible=True), None, viewer)
    with running(app) as url:
        page = browse(url)
        assert_drawn(page, result, "heat")
        page.get_by_role("button", name="Hide").click()
        expect(page.locator(".word")).to_be_hidden()
        page.get_by_role("button", name="Other").click()
        assert_drawn(page, other, "heat")
        page.close()
