"""Reload, Back and a copied link all give what was on screen."""

import json
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from demo.class_scene import QUESTION
from demo.opening import FIRST
from tests.browser.asking import (
    ON_SCENES,
    THINGS,
    answer,
    ask,
    choose,
    drag,
    frame,
    png,
    settled,
    unfold,
    upload,
)
from tests.browser.canvas import pixels


def query_of(address):
    return f"?{urlsplit(address).query}"


def copied_link(page):
    page.click("#ask-link")
    return page.input_value("#ask-address")


def on_screen(page):
    expect(settled(page).locator("#ask-compare .word")).to_have_count(2)
    words = page.locator(".word, .model-name, #tab-ask figcaption, .summary").all_inner_texts()
    fields = [field.input_value() for field in page.locator("#tab-ask textarea").all()]
    return words, fields, [pixels(each) for each in page.locator("#tab-ask .frame").all()]


def test_a_link_and_a_reload_give_both_sides_the_boxes_and_the_style(visit):
    page = settled(visit(query=f"{ON_SCENES}&__theme=dark"))
    choose(page, "#ask-model", "3 layers")
    ask(page, "What colour is left of the red circle? & #1")
    drag(page, 1, THINGS["blue moon"].box)
    choose(page, "#ask-style", "Heat map")
    second = unfold(page, "compare").locator(".second")
    choose(page, "#ask-compare .second", "Taught where to look")
    second.get_by_label("Second question").fill("What shape is left of the heart?")
    expect(second.locator(".word")).to_have_text("square")
    unfold(page, "save")
    shown, link = on_screen(page), copied_link(page)
    assert on_screen(visit(query=query_of(link))) == shown
    assert parse_qs(urlsplit(page.url).query) == parse_qs(urlsplit(link).query) | {
        "__theme": ["dark"]
    }
    page.reload()
    assert on_screen(page) == shown


def test_back_and_forward_go_through_questions_boxes_and_tabs(visit):
    page = settled(visit(query=ON_SCENES))
    drag(page, 1, THINGS["blue moon"].box)
    page.click("#ask-undo")
    ask(page, "What colour is the heart?")
    page.get_by_role("tab", name="Results").click()
    page.wait_for_url("**tab=results*")
    page.reload()
    expect(page.locator("#tab-results")).to_be_visible()
    for said in ("pink", "star", "square", "star"):
        page.go_back()
        expect(answer(page)).to_have_text(said)
        expect(answer(page)).to_be_visible()
    expect(page.locator("#ask-question")).to_have_value(QUESTION.text)
    page.go_forward()
    expect(answer(page)).to_have_text("square")


def test_a_link_copied_at_once_has_the_question_as_typed(visit, hold):
    page = settled(visit(query=ON_SCENES))
    unfold(page, "save")
    hold(page, "**/page/answer", times=None)  # the answer never comes
    page.fill("#ask-question", "What colour is the moon?")
    assert parse_qs(urlsplit(copied_link(page)).query)["question"] == ["What colour is the moon?"]


def test_an_upload_survives_a_reload_and_stays_out_of_the_address(visit):
    page = settled(visit(query="?style=spotlight"))
    upload(page, "mine.png", png(Image.new("RGB", (300, 200), (0, 0, 220))))
    key = page.locator('[data-ref^="upload:"]').get_attribute("data-ref").partition(":")[2]
    ask(page, "What colour is it?")
    page.reload()
    assert pixels(frame(settled(page), 0)).getpixel((9, 9)) == pytest.approx((0, 0, 220), abs=3)
    expect(page.locator("#ask-question")).to_have_value("What colour is it?")
    expect(page.locator('[data-ref^="upload:"]')).to_have_attribute("aria-pressed", "true")
    assert key not in page.url
    expect(visit(query=query_of(page.url)).locator("#ask-trouble")).to_contain_text("never goes")


def test_a_link_that_names_an_experiment_as_python_does_still_opens(visit):
    experiment = json.dumps({"cover": [], "block": {}, "force": {1: [THINGS["blue moon"].box]}})
    page = visit(query=f"{ON_SCENES}&{urlencode({'experiment': experiment})}")
    expect(answer(page)).to_have_text("square")


def test_a_broken_link_says_so_and_opens_the_usual_example(visit, refused):
    refused["ask/suggestions"] = refused["ask/check"] = "no such photo"
    for query, cause in [
        ({"experiment": '{"force":{"1":[[0,'}, "cut short"),
        ({"photo": "example:gone"}, "no such photo"),
        ({"photo": "example:gone", "question": "What is it?"}, "no such photo"),
    ]:
        page = settled(visit(query=f"?{urlencode(query)}"))
        expect(page.locator("#ask-trouble")).to_contain_text(cause)
        expect(page.locator("#ask-question")).to_have_value(FIRST["photos"]["question"])
