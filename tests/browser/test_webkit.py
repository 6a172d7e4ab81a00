"""The main things that a visitor does, in Safari's engine."""

import re

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

import san_core
from demo.class_scene import QUESTION, SCENE
from demo.server.sign_in import class_password
from demo.site import Site
from demo.tabs import SCRIPTED, STATIC, TABS
from san_core.drawing.overlay import overlay
from san_core.scenes import draw
from san_core.viewer import VIEWER
from tests.browser import hosts
from tests.browser.asking import THINGS
from tests.browser.canvas import decoded

ANSWER = "#tab-ask [aria-busy=false] #ask-answer .word"
# What older versions of Safari lack. The WebKit of these tests may be newer.
TOO_NEW = {
    "*.js": [
        r"^(export )?((const|let) [^=\n]+= )?await ",  # at a module's top level, before 27
        r"Promise\.(withResolvers|try)|\.groupBy\(|\.checkVisibility\(|AbortSignal\.any",
    ],
    "*.css": [
        r"^ +(?!from |to )[a-z][^;\n]*\{$",  # a nested rule with no &, before 17.2
        r"(?<!\*/)\n +user-select",  # without its prefix
    ],
}


@pytest.fixture(scope="module")
def scenes():
    return Site("scenes")


@pytest.fixture(scope="module")
def app(serve, scenes):
    with serve(scenes) as url:
        yield url


@pytest.fixture(scope="module")
def model():
    return san_core.load("scenes")


def answers(safari, word=QUESTION.answer):
    safari.shows(ANSWER)
    safari.until(lambda: safari.texts(ANSWER) == [word])


def assert_drawn(safari, canvas, result, style):
    shown = decoded(safari.execute_script("return arguments[0].toDataURL()", canvas))
    python = overlay(result.photo.resize(shown.size), result.attention[-1], style)
    assert np.abs(np.subtract(shown, python, dtype=int)).mean() < 3


@pytest.mark.parametrize("kind", TOO_NEW)
def test_nothing_needs_a_new_safari(kind):
    files = [*STATIC.rglob(kind), *VIEWER.glob(kind)]
    too_new = re.compile("|".join(TOO_NEW[kind]), re.MULTILINE)
    found = [
        (file.name, hit[0]) for file in files for hit in too_new.finditer(file.read_text("utf-8"))
    ]
    assert len(files) > 15 and found == []


def test_ask_draws_and_follows_typing_dragging_and_an_upload(safari, app, model, scene_photo):
    safari.get(f"{app}?style=spotlight")
    answers(safari)
    last_map = safari.one('#ask-panels [data-panel="2"] canvas')
    assert_drawn(safari, last_map, model.ask(draw(SCENE), QUESTION.text), "spotlight")

    field, question = safari.one("#ask-question"), "What shape is right of the green square?"
    field.clear()
    field.send_keys(question, Keys.ENTER)
    safari.until(lambda: safari.texts(ANSWER) == ["moon"])

    frame, box = safari.one('#ask-panels [data-panel="1"] .frame'), THINGS["blue star"].box
    x0, y0, x1, y1 = (round((edge - 0.5) * frame.size["width"]) for edge in box)
    mouse = ActionChains(safari).move_to_element_with_offset(frame, x0, y0).click_and_hold()
    mouse.move_to_element_with_offset(frame, x1, y1).release().perform()
    answers(safari, "circle")
    safari.refresh()
    answers(safari, "circle")

    safari.one("#ask-file").send_keys(str(scene_photo))
    safari.until(lambda: "photo=upload" in safari.current_url)
    safari.shows(ANSWER)


def test_every_tab_and_the_tour_fit_a_phone_in_chinese(safari, app):
    phone = f'<iframe src="{app}?lang=zh" width="390" height="720"></iframe>'
    with hosts.other_site(phone) as url:  # the window itself cannot be so narrow
        safari.get(url)
    safari.switch_to.frame(safari.one("iframe"))
    answers(safari)
    assert safari.texts("#ask-upload") == ["上传照片…"]
    for name in (name for name in TABS if name in SCRIPTED):
        safari.press(f"#san button[data-tab-id={name}]")
        safari.shows(f"#tab-{name} :is(canvas, [data-chart], .go)")
        safari.until(lambda: not safari.texts("#tab-failures .case[aria-busy]"))
        assert safari.execute_script("return document.documentElement.scrollWidth") <= 390
    safari.press("#tab-tour button")
    safari.shows(".dock[aria-busy=false] h2")


def test_embedded_in_another_site(safari, app):
    with hosts.other_site(hosts.EMBEDDING.format(app=app, theme="light")) as url:
        safari.get(url)
    answers(safari)


def test_signing_in(safari, serve, scenes):
    with serve(scenes, **class_password("sesame")) as url:
        safari.get(url)
        safari.one("input[type=password]").send_keys("sesame", Keys.ENTER)
        answers(safari)
        safari.get("about:blank")


def test_a_saved_page_draws_itself(safari, model, tmp_path):
    result = model.ask(draw(SCENE), QUESTION.text)
    result.save(file := tmp_path / "saved.html", "heat")
    safari.get(file.as_uri())
    drawn = """return document.querySelector("[data-san-result]").shadowRoot
        ?.querySelector('[data-panel="2"] canvas[width]')"""
    assert_drawn(safari, safari.until(lambda: safari.execute_script(drawn)), result, "heat")
