"""What a visitor does in Ask."""

import io
import json

from demo.class_scene import SCENE
from tests.browser.canvas import lit_things

THINGS = {thing.name: thing for thing in SCENE.objects}
ON_SCENES = "?model=scenes"
WEIGHTS = "#ask-panels .cursor span"


def settled(page):
    page.wait_for_selector("#tab-ask [aria-busy=false]")
    return page


def frame(page, number, within="#ask-panels"):
    return page.locator(f'{within} [data-panel="{number}"] .frame')


def lit_thing(page, layer, within="#ask-panels"):
    return " and ".join(lit_things(frame(page, layer, within)))


def move_to(page, number, x, y):
    frame(page, number).scroll_into_view_if_needed()
    box = frame(page, number).bounding_box()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])


def drag(page, number, box):
    move_to(page, number, *box[2:])  # from the bottom right, as some people do
    page.mouse.down()
    move_to(page, number, *box[:2])
    page.mouse.up()
    settled(page)


def answer(page):
    return page.locator("#ask-answer .word")


def ask(page, question):
    page.fill("#ask-question", question)
    page.press("#ask-question", "Enter")
    settled(page)


def choose(page, within, label):
    if page.locator(f"{within}:is(details)").count():
        unfold(page, within.removeprefix("#ask-"))
    page.locator(within).get_by_role("button", name=label, exact=True).click()
    settled(page)


def unfold(page, name):
    fold = page.locator(f"#ask-{name}")
    if name != "save":
        opener = page.locator("#ask-comparing" if name == "compare" else "#ask-more")
        if opener.get_attribute("aria-expanded") == "false":
            opener.click()
    if name != "compare" and fold.get_attribute("open") is None:
        fold.locator("summary").click()
    return fold


def png(photo):
    file = io.BytesIO()
    photo.save(file, "png")
    return file.getvalue()


def upload(page, name, content):
    page.set_input_files("#ask-file", {"name": name, "mimeType": "image/png", "buffer": content})


def saved(page, kind):
    with page.expect_download() as arrival:
        unfold(page, "save").locator(f"[data-format={kind}]").click()
    ending = {"slide": "png", "pair": "png", "steps": "pdf"}.get(kind, kind)
    assert arrival.value.suggested_filename == f"san-what-shape-is-left-of-the-red-circle.{ending}"
    return arrival.value.path().read_bytes()


def reply_of(page):
    return json.loads(saved(page, "json"))
