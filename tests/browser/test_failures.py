import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

import san_core
from demo.class_scene import QUESTION, SCENE
from demo.site import Site
from san_core.scenes import draw
from san_core.system.resources import shipped

TAB = "#tab-failures"


def settled(page):
    """The cards, once all is answered and drawn."""
    page.wait_for_selector(
        f"{TAB} .gallery[aria-busy=false]:not(:has([aria-busy]))", state="attached"
    )
    return page.locator(f"{TAB} .case")


def press(page, selector):
    page.locator(f"{TAB} {selector}").click()
    return settled(page)


def count_on(page, kind):
    return int(page.locator(f'{TAB} .tile[data-kind="{kind}"] b').inner_text())


def peak_is_in_a_box(card, slack=1):
    """On screen: whether the last map's strongest region touches a dashed box."""
    last = card.locator(".panel").last
    a = last.locator(".mark.guess").bounding_box()
    return any(
        all(
            a[at] <= b[at] + b[size] + slack and b[at] <= a[at] + a[size] + slack
            for at, size in (("x", "width"), ("y", "height"))
        )
        for b in (box.bounding_box() for box in last.locator(".mark.truth").all())
    )


def test_the_gallery_is_full_and_a_case_opens_in_ask(visit):
    page = visit("Failures")
    cards = settled(page)
    assert cards.count() == 8
    for card in cards.all():
        expect(card.locator("figcaption")).to_have_text(["Photo", "Layer 1", "Layer 2"])
        expect(card).to_contain_text("taught where to look")
        noted = card.get_attribute("data-kind") in ("ambiguous", "wrong label")
        assert ("model-labelled" in card.inner_text()) == noted
    first = cards.first.bounding_box()
    assert first["y"] + first["height"] < 768

    assert all(map(peak_is_in_a_box, press(page, '.tile[data-kind="right region"]').all()))
    card = press(page, '.tile[data-kind="wrong region"]').first
    assert not peak_is_in_a_box(card, slack=-1)

    question, answer = (card.locator(part).inner_text() for part in ("h3", ".said b"))
    assert answer != card.locator(".label b").inner_text()
    strongest = card.locator("canvas").last.get_attribute("aria-label").partition("Attention")[2]
    card.get_by_role("button", name="Open in Ask").press("Enter")
    expect(page.locator("#ask-question")).to_have_value(question)
    expect(page.locator("#ask-answer .word")).to_have_text(answer)
    in_ask = page.locator('#ask-panels [data-panel="2"] canvas')
    assert strongest and strongest in in_ask.get_attribute("aria-label")


def test_scenes_and_the_answers_only_twin_fit_a_phone(visit):
    page = visit("Failures", viewport={"width": 375, "height": 700}, color_scheme="dark")
    settled(page)
    press(page, "[data-value=scenes]")
    taught = count_on(page, "wrong")
    press(page, "[data-value=scenes-one-layer]")
    assert count_on(page, "wrong") > taught
    cards = press(page, "[data-value=scenes-answers-only]")
    expect(cards.first).to_contain_text("answers only")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_data_set_is_paged_and_filtered(visit, serve, tiny_file, scene_table):
    site = Site(str(tiny_file), scene_table)
    model, examples = san_core.load(tiny_file), site.data.examples
    results = [(example, model.ask(example.photo, example.question)) for example in examples]
    wrong = [(example, result) for example, result in results if result.answer != example.answer]
    with serve(site) as url:
        page = visit("Failures", url=url)
        settled(page)
        assert count_on(page, "") == len(site.data.part("test"))
        page.get_by_label("Part of the data").select_option("all")
        settled(page)
        assert (count_on(page, ""), count_on(page, "wrong")) == (len(examples), len(wrong))

        first = press(page, ".tile[data-kind=wrong]").all_inner_texts()
        assert not set(first) & set(press(page, ".pager :text('Next')").all_inner_texts())
        expect(page.locator(f"{TAB} .pager")).to_contain_text(f"of {(len(wrong) + 7) // 8}")

        page.get_by_label("Question type").select_option("neighbour")
        quarters = [(int(4 * r.top[0][1]), e.question) for e, r in wrong if e.type == "neighbour"]
        left = [question for quarter, question in quarters if quarter == quarters[0][0]]
        bands = ("Up to 25%", "25 to 50%", "50 to 75%", "Over 75%")
        page.get_by_label("Confidence").select_option(label=bands[quarters[0][0]])
        cards = settled(page)
        assert count_on(page, "wrong") == len(left)
        assert set(cards.locator("h3").all_inner_texts()) <= set(left)

        question = cards.first.locator("h3").inner_text()
        cards.first.locator(".frame").last.click()
        expect(page.locator("#ask-question")).to_have_value(question)
        page.wait_for_selector("#tab-ask [aria-busy=false]")
        page.close()


def test_a_row_keeps_its_model_and_its_verdict_in_ask_and_back_is_one_press(visit, serve, tmp_path):
    draw(SCENE).save(tmp_path / "a.png")
    rows = "".join(f"a.png,{QUESTION.text},{answer},test\n" for answer in ("star", "moon"))
    (table := tmp_path / "scenes.csv").write_text(f"image,question,answer,split\n{rows}")
    with serve(Site("scenes-lstm", table)) as url:
        page = visit("Failures", url=url)
        cards = settled(page)
        expect(page.locator(f"{TAB} [aria-label=Model] [aria-pressed=true]")).to_have_text(
            "scenes-lstm"
        )
        for label, mark in ("moon", "✗"), ("star", "✓"):
            card = cards.filter(has=page.locator(".label", has_text=label))
            expect(card.locator(".verdict")).to_have_text(mark)
            card.get_by_role("button", name="Open in Ask").click()
            page.wait_for_url("**photo=data*")
            expect(page.locator("#ask-answer .verdict")).to_have_text(mark)
            page.go_back()
            expect(card).to_be_visible()
        page.close()


def test_a_source_opens_with_a_model_of_its_own_kind(visit, serve, tiny_file, hold):
    with serve(Site(str(tiny_file))) as url:
        page = visit(url=url)
        hold(page, "**/failures/cases", times=None)  # no answer is needed
        page.get_by_role("tab", name="Failures").click()
        chosen = page.locator(f"{TAB} [aria-label=Model] [aria-pressed=true]")
        expect(chosen).to_have_text("tiny")
        page.click(f"{TAB} [aria-label=Source] [data-value=photos]")
        expect(chosen).to_have_text("photos")
        page.close()


@pytest.fixture
def coco(monkeypatch):
    """Stands in for COCO's site, and sends one of our own photos for each of theirs."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if server.down:
                return self.send_error(503)
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write((shipped("assets") / "examples/dog.jpg").read_bytes())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.down = [], False
        monkeypatch.setenv("SAN_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_coco_photos_are_fetched_only_when_asked(visit, serve, refused, coco, empty_cache):
    refused["failures/fetch"] = "HTTP error 503"
    listed = json.loads((shipped("assets") / "coco_examples.json").read_bytes())
    with serve(Site()) as url:
        page = visit("Failures", url=url)
        settled(page)
        before, button = count_on(page, ""), page.get_by_role("button", name="Fetch 40 more photos")
        assert coco.asked == []

        coco.down = True
        button.click()
        expect(page.locator(f"{TAB} > .problem")).to_contain_text("HTTP error 503")
        coco.down = False
        button.click()
        total = before + sum(len(photo["questions"]) for photo in listed)
        expect(page.locator(f'{TAB} .tile[data-kind=""] b')).to_have_text(str(total))
        settled(page)
        assert coco.asked == [f"/{photo['folder']}/{photo['file']}" for photo in listed]
        expect(button).to_have_count(0)
        expect(page.locator(f"{TAB} > .problem")).to_be_hidden()
        page.close()
