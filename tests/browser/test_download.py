"""The first start, while the image backbone downloads."""

import re

from playwright.sync_api import expect

from demo.site import Site
from san_core.system.resources import shipped
from tests.browser.asking import answer, choose, settled, upload


def test_the_page_works_during_the_download_and_goes_on_after_it(visit, serve, refused, slow_hub):
    refused["answer"] = "still downloading"
    with serve(Site()) as url:
        page, other, early = (settled(visit(url=url)) for _ in range(3))
        line = page.locator("#ask-notice")
        expect(answer(page)).to_have_text("star")
        slow_hub.share = 0.4
        expect(line).to_contain_text("40%")
        choose(page, "#ask-world", "Photos")
        expect(page.locator("#ask-answer")).to_contain_text("still downloading")
        upload(early, "mine.jpg", (shipped("assets") / "examples/kitten.jpg").read_bytes())
        expect(early.locator("#ask-answer")).to_contain_text("still downloading")

        slow_hub.outcomes.put(ConnectionError("cut"))
        expect(line).to_contain_text("could not be downloaded")
        slow_hub.share = 0.6
        expect(line).to_contain_text("60%")
        slow_hub.outcomes.put(None)
        expect(page.locator("#ask-answer .verdict.right")).to_be_visible()
        expect(page.locator("#ask-suggestions .verdict.right").first).to_be_visible()
        expect(line).to_be_hidden()
        expect(early.locator("#ask-question")).to_have_value(re.compile("the (cat|kitten)"))
        early.close()

        expect(other.locator("#ask-notice")).to_contain_text("photos work now")
        expect(answer(other)).to_have_text("star")  # nobody is taken away from a scene
        other.get_by_role("button", name="Show a photo").click()
        expect(answer(other)).to_have_text(answer(page).inner_text())
        page.close()
        other.close()
