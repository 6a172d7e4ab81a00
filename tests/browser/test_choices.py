"""Wherever an answer was picked among the question's own choices, the page says so."""

from dataclasses import replace
from urllib.parse import urlencode

from playwright.sync_api import expect

from demo.class_scene import PHOTO
from demo.site import Site
from san_core.checkpoint import write_checkpoint
from tests.browser.asking import ask, settled, unfold

QUESTION = "Is the circle red or blue?"


def test_ask_how_it_works_and_the_viewer_say_so(visit, browse, serve, random_checkpoint, tmp_path):
    write_checkpoint(replace(random_checkpoint(), picks_choices=True), tmp_path / "picks")
    site = Site(str(tmp_path / "picks"))
    with serve(site) as url:
        page = settled(visit(query="?" + urlencode({"question": QUESTION}), url=url))
        expect(page.locator("#ask-notes")).to_contain_text("own choices")
        expect(page.locator("#ask-answer .bars li")).to_have_count(2)
        pair = unfold(page, "compare")
        expect(pair.locator(".second .word")).to_be_visible()
        expect(pair.locator(".among-choices")).to_have_count(1)
        expect(pair.locator(".first")).to_contain_text("own choices")
        page.locator("#san button[data-tab-id=how]").first.dispatch_event("click")
        page.click("#step-answer")
        expect(page.locator("#tab-how .among-choices")).to_be_visible()
        page.locator("#san button[data-tab-id=ask]").first.dispatch_event("click")
        ask(page, "What color is the circle?")
        expect(page.locator("#ask-answer .bars li")).to_have_count(5)
        expect(page.locator("#ask-notes .among-choices")).to_have_count(0)
        page.close()
    result = site.catalogue.model("picks").ask(site.album.photo(PHOTO).source, QUESTION)
    result.save(tmp_path / "a.html", language="zh")
    saved = browse((tmp_path / "a.html").as_uri(), offline=True)
    expect(saved.locator(".among-choices")).to_have_text("只在问题给出的选项中挑选。")
