"""Ask keeps up with a visitor who types early, goes back, or works with a finger."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from san_core.system.resources import shipped
from tests.browser.asking import (
    ON_SCENES,
    THINGS,
    WEIGHTS,
    answer,
    ask,
    choose,
    drag,
    frame,
    move_to,
    png,
    saved,
    settled,
    unfold,
    upload,
)
from tests.browser.canvas import pixels
from tests.browser.test_small_screens import PHONE

KITTEN = (shipped("assets") / "examples/kitten.jpg").read_bytes()


def test_an_upload_opens_on_its_own_thing_unless_the_visitor_has_typed(page, hold):
    upload(settled(page), "mine.jpg", KITTEN)
    expect(page.locator("#ask-question")).to_have_value(re.compile("the (cat|kitten)"))
    expect(settled(page).locator('[data-panel="0"] .disc')).to_have_count(2)

    held = hold(page, "**/page/upload*")
    with page.expect_request("**/page/upload*"):
        upload(page, "blue.png", png(Image.new("RGB", (300, 200), (0, 0, 220))))
    page.fill("#ask-question", "What colour is it?")
    held[0].continue_()
    expect(answer(page)).to_have_text("blue")
    expect(page.locator("#ask-question")).to_have_value("What colour is it?")


def test_back_restores_a_model_that_the_link_left_out(visit):
    page = settled(visit(query="?photo=scene:1"))
    page.wait_for_function("history.state?.san")
    choose(page, "#ask-training", "Answers only")
    page.wait_for_url("**answers-only*")
    page.go_back()
    expect(page.locator("#ask-training code")).to_have_text("scenes")


def test_both_cards_follow_a_refusal_and_another_photo(visit, refused):
    refused["answer"] = "empty"
    page = settled(visit(query=ON_SCENES))
    first, second = (unfold(page, "compare").locator(f".{side}") for side in ("first", "second"))
    field = second.get_by_label("Second question")
    field.fill("What colour is the heart?")
    expect(second.locator(".word")).to_have_text("pink")
    ask(page, " ")
    expect(first).to_contain_text("empty")
    expect(first.locator(".word")).to_have_count(0)
    expect(second.locator(".word")).to_have_text("pink")

    field.focus()
    page.locator('[data-ref="scene:2"]').dispatch_event("click")
    expect(first.locator(".word")).to_have_count(1)
    expect(field).to_have_value(page.input_value("#ask-question"))
    expect(second.locator(".word")).to_have_text(answer(page).inner_text())


def test_a_saved_figure_and_the_blank_photo_keep_the_verdict_and_the_forcing(visit):
    page = settled(visit(query=ON_SCENES))
    assert "✓".encode() in saved(page, "svg")
    unforced = unfold(page, "blank").locator(".card").last.locator(".bars").inner_text()
    drag(page, 1, THINGS["blue moon"].box)
    assert "was “star”".encode() in saved(page, "svg")
    expect(page.locator("#ask-blank .card").last.locator(".bars")).not_to_have_text(
        unforced, use_inner_text=True
    )


def test_the_slides_are_on_the_save_menu(visit):
    page = settled(visit(query=ON_SCENES))
    assert b"/Count 4" in saved(page, "steps")
    assert Image.open(io.BytesIO(saved(page, "pair"))).size == (1920, 1080)
    page.keyboard.press("Escape")
    expect(page.locator("#ask-save .menu")).to_be_hidden()
    expect(page.locator("#ask-save summary")).to_be_focused()


def test_the_tag_goes_with_the_pointer_even_from_a_map_that_was_away(visit):
    page = settled(visit(query="?model=scenes-three-layers"))
    move_to(page, 1, 0.5, 0.5)
    expect(page.locator(f"{WEIGHTS}:visible")).to_have_count(3)
    for model, panels in ("2 layers", 3), ("3 layers", 4):
        page.locator("#ask-traits button", has_text=model).first.dispatch_event("click")
        expect(page.locator("#ask-panels .panel")).to_have_count(panels)
        page.mouse.move(0, 0)
    expect(page.locator("#ask-panels .cursor:visible")).to_have_count(0)


def test_a_panorama_s_lines_leave_the_photo_in_sight(page):
    wide = Image.open(io.BytesIO(KITTEN)).resize((1800, 200))
    upload(settled(page), "wide.png", png(wide))
    page.wait_for_url("**upload*")
    drag(settled(page), 1, (0.4, 0.1, 0.6, 0.9))
    picture = np.asarray(pixels(frame(page, 1)))
    column = picture[:, picture.shape[1] // 2]
    assert 0 < (column == (46, 196, 255)).all(axis=1).mean() < 0.1


def test_on_a_phone_a_tap_places_a_box_and_results_come_into_view(visit, refused):
    refused["upload"] = "not a photo"
    page = settled(visit(query=ON_SCENES, **PHONE))
    side, moon = frame(page, 1).bounding_box()["width"], THINGS["blue moon"]
    frame(page, 1).tap(
        position={"x": (moon.col + 0.5) * side / 4, "y": (moon.row + 0.5) * side / 4}
    )
    page.get_by_role("button", name="Force it here").tap()
    expect(answer(page)).to_have_text("square")
    page.locator("#ask-introduction").tap(position={"x": 3, "y": 3})
    expect(page.locator("#ask-panels .cursor:visible")).to_have_count(0)

    for control in ("#ask-undo", '[data-ref="scene:2"]', "#ask-suggestions .chip"):
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.locator(control).first.tap()
        for part in (answer(settled(page)), frame(page, 1), frame(page, 2)):
            expect(part).to_be_in_viewport(ratio=0.99)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    upload(page, "report.jpg", b"%PDF-1.7")
    expect(page.locator("#ask-trouble")).to_be_in_viewport(ratio=0.99)
