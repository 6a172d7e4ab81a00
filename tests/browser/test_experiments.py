"""Boxes are never lost or hidden, whatever else the visitor changes."""

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ON_SCENES, THINGS, answer, choose, drag, frame, settled, unfold


@pytest.fixture
def scene(visit):
    return settled(visit(query=ON_SCENES))


def warnings(within):
    return within.locator(".panel .badge.warn")


def test_two_clicks_force_layer_1_on_a_photo_and_the_answer_follows(page):
    settled(page).click('[data-ref="example:tourist"]')
    expect(answer(page)).to_have_text("phone")
    page.get_by_role("button", name="Try an experiment").dblclick()
    expect(answer(page)).to_have_text("dog")
    page.get_by_role("button", name="Force layer 1 onto the dog").click()
    expect(answer(page)).to_have_text("bird")
    expect(page.locator("#ask-answer")).to_contain_text("was “dog”")
    expect(page.locator("#ask-answer .verdict")).to_have_count(0)
    expect(page.locator("#ask-panels .summary").last).to_contain_text("Moved left")


def test_undo_takes_the_last_box_after_a_change_of_model_and_a_reload(scene):
    drag(scene, 2, THINGS["pink heart"].box)
    drag(scene, 0, (0.01, 0.6, 0.2, 0.9))
    drag(scene, 1, THINGS["blue moon"].box)
    choose(scene, "#ask-model", "3 layers")
    scene.reload()
    for left in (["covered", "forced"], ["forced"], []):
        settled(scene).click("#ask-undo")
        expect(warnings(scene)).to_have_text(left)
        expect(frame(scene, 2).locator(".mark")).to_have_count(int(bool(left)))


def test_a_box_waits_while_the_model_lacks_its_layer_and_both_sides_say_so(scene):
    drag(scene, 2, THINGS["pink heart"].box)
    choose(scene, "#ask-model", "1 layer")
    expect(scene.locator("#ask-notes")).to_contain_text("no layer 2")
    choose(scene, "#ask-model", "2 layers")
    expect(answer(scene)).to_have_text("heart")
    expect(scene.locator("#ask-notes .aside")).to_have_count(0)

    second = unfold(scene, "compare").locator(".second")
    expect(warnings(second)).to_have_text("forced")
    for label in ("Taught where to look", "1 layer"):
        choose(scene, "#ask-compare .second", label)
    expect(second).to_contain_text("no layer 2")


def test_every_closer_look_says_that_a_layer_is_forced(scene):
    drag(scene, 1, THINGS["blue moon"].box)
    expect(warnings(unfold(scene, "change"))).to_have_text(["forced"] * 2)
    for name in ("probe", "words"):
        expect(unfold(scene, name).locator(".steered")).to_contain_text("layer 1 forced")


def test_nothing_moves_when_the_keyboard_enters_or_leaves_a_picture(scene):
    fold = scene.locator("#ask-save > summary")
    top = "element => element.getBoundingClientRect().top + scrollY"
    before = fold.evaluate(top)
    frame(scene, 0).focus()
    scene.keyboard.press("Tab")
    expect(frame(scene, 1).locator(".keys")).to_be_visible()
    assert fold.evaluate(top) == before
    scene.get_by_role("button", name="Answers only").click()
    expect(scene.locator("#ask-training code")).to_have_text("scenes-answers-only")


def test_the_picture_is_copied_or_else_saved(visit):
    page = settled(visit(query=ON_SCENES, permissions=["clipboard-read", "clipboard-write"]))
    button = unfold(page, "save").get_by_role("button", name="Copy picture")
    button.click()
    expect(page.locator("#ask-save")).to_contain_text("Picture copied")
    copied = """async () => {
        const [item] = await navigator.clipboard.read();
        return (await createImageBitmap(await item.getType("image/png"))).width;
    }"""
    assert page.evaluate(copied) > 1000
    page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    with page.expect_download():
        button.click()
