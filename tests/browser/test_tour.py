"""The tour, in Chromium."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from demo.lesson.tour import cards


def settled(page, button):
    expect(page.locator(".dock[aria-busy=false] .next")).to_contain_text(button)


def test_a_clicker_goes_through_every_card_and_nothing_shows_before_its_reveal(visit):
    page = visit(viewport={"width": 1280, "height": 720})
    page.get_by_role("button", name="Take the tour").click()
    answer, last_map = page.locator("#ask-answer .word"), page.locator("#ask-panels canvas").last
    for card in cards():
        settled(page, "Reveal")
        expect(page.locator(".dock h2")).to_have_text(card.predict)
        expect(page.locator("#ask-question")).to_have_value(card.question)
        expect(page.locator(".pointed")).to_be_in_viewport(ratio=1)
        expect(answer).to_be_hidden()
        expect(last_map).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.locator(".dock [data-true]")).to_have_count(1)
        expect(page.locator(".dock .two-queries .outlined")).to_have_count(
            2 * (card.fact == "unrefined")
        )
        for part in (answer, last_map):  # the second card asks about the first card's layer 2
            expect(part).to_be_visible(visible=card is not cards()[0])
        page.keyboard.press("ArrowRight")
    expect(page.locator(".dock")).to_be_hidden()
    expect(page.locator(".pointed")).to_have_count(0)


def test_a_guess_on_the_picture_is_marked_and_can_be_taken_back(page):
    page.get_by_role("button", name="Take the tour").click()
    settled(page, "Reveal")
    star = page.locator(".mark.letter", has_text="A").bounding_box()
    page.mouse.click(star["x"] + star["width"] / 2, star["y"] + star["height"] / 2)
    expect(page.locator(".dock [aria-pressed=true] .wrong")).to_be_visible()
    expect(page.locator(".dock [data-true]")).to_contain_text("red circle")
    expect(page.locator(".dock .telling")).to_contain_text("query")
    page.keyboard.press("PageUp")
    expect(page.locator("#ask-answer .word")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#ask-answer .word")).to_be_visible()
    expect(page.locator(".mark.choice")).to_have_count(0)


def test_a_visitor_who_wanders_off_sees_their_answer_and_can_go_on(page):
    page.get_by_role("button", name="Take the tour").click()
    settled(page, "Reveal")
    page.fill("#ask-question", "What colour is the heart?")
    page.keyboard.press("ArrowRight")  # moves the caret, not the tour
    expect(page.locator("#ask-answer .word:visible")).to_have_text("pink")
    settled(page, "Reveal")
    page.keyboard.press("PageDown")
    expect(page.locator(".dock [data-true]")).to_contain_text("red circle")
    expect(page.locator("#ask-question")).to_have_value(cards()[0].question)


@pytest.mark.parametrize("box", [[0, 0, 1, 1], [0.98, 0.98, 1, 1]], ids=["whole", "speck"])
def test_letters_stay_apart_and_can_be_picked_even_for_equal_boxes(visit, box):
    def with_that_box(route):
        first, *_ = listed = route.fetch().json()
        for choice in first["choices"]:
            choice["boxes"] = [box, box]
        route.fulfill(json=listed)

    page = visit(query="?model=scenes")
    page.route("**/tour/cards", with_that_box)
    page.get_by_role("button", name="Take the tour").click()
    settled(page, "Reveal")
    letters = page.locator("#ask-panels .mark span")
    for width in (1366, 390):
        page.set_viewport_size({"width": width, "height": 768})
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(letters).to_have_count(6)
        for a, b in combinations([letter.bounding_box() for letter in letters.all()], 2):
            assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]
            assert a["width"] > 16
    letters.get_by_text("C").first.click(force=True)
    expect(page.locator(".dock [aria-pressed=true] b")).to_have_text("C")
