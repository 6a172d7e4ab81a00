"""The page carries on by itself when requests are lost, hang or wait in a queue."""

import re
from collections import Counter
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from demo.server import queues

pytestmark = pytest.mark.usefixtures("bad_wifi")

ANSWERED = "#tab-ask .stage[aria-busy=false]"
CONTENT = {
    "Results": "#tab-results [data-chart]",
    "Why two": "#tab-why article",
    "How it works": "#tab-how canvas",
    "Train": "#tab-train .go",
    "Failures": "#tab-failures canvas",
}


def go_to(page, tab):
    page.locator("#san button[data-tab-id]", has_text=tab).first.dispatch_event("click")


def expect_a_whole_ask(page):
    expect(page.locator(ANSWERED)).to_be_visible()
    expect(page.locator("#ask-suggestions .chip").first).to_be_visible()
    page.wait_for_function("document.querySelector('#ask-gallery img')?.naturalWidth")
    expect(page.locator("#san-standing")).to_be_empty()
    expect(page.locator("#san .problem:visible")).to_have_count(0)


@pytest.mark.parametrize("tab", CONTENT)
def test_a_tab_first_opened_offline_fills_once_the_network_is_back(page, tab):
    expect_a_whole_ask(page)
    page.context.set_offline(True)
    go_to(page, tab)
    expect(page.locator("#san-standing")).to_contain_text("Reconnecting")
    page.context.set_offline(False)
    expect(page.locator(CONTENT[tab]).first).to_be_visible()
    expect(page).to_have_url(re.compile("tab="))  # so it shares the page's one state
    go_to(page, "Ask")
    expect_a_whole_ask(page)


def test_a_photo_picked_offline_gets_its_answer_and_suggestions(page):
    expect_a_whole_ask(page)
    before = page.locator("#ask-suggestions").inner_text()
    page.context.set_offline(True)
    page.locator("#ask-gallery button").nth(2).click()
    page.locator("#ask-question").fill("What is this")
    expect(page.locator("#san-standing")).to_contain_text("Reconnecting")
    page.locator("#ask-question").fill("What color is it?")
    expect(page).to_have_url(re.compile("color"))
    with page.expect_response("**/page/answer") as answered:
        page.context.set_offline(False)
    assert answered.value.request.post_data_json["question"] == "What color is it?"
    expect_a_whole_ask(page)
    assert page.locator("#ask-suggestions").inner_text() != before


@pytest.mark.parametrize("lost", ["/page/", "/state.js", "/connection.js"])
def test_the_page_opens_though_each_request_is_lost_once(page, lost):
    seen = Counter()

    def lose_the_first(route):
        address = route.request.url.partition("?")[0]
        seen[address] += 1
        return route.abort() if seen[address] == 1 else route.continue_()

    page.route(re.compile(re.escape(lost)), lose_the_first)
    page.reload()
    expect_a_whole_ask(page)
    assert max(seen.values()) > 1
    expect(page.locator("#san header")).to_have_css("height", "48px")
    go_to(page, "Train")
    page.get_by_role("tab", name="Ask").click()
    page.locator("#ask-suggestions .chip").last.click()
    expect(page.locator("#ask-suggestions .chip").last).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("stuck", ["ask/index.js", "shell/state.js", "modules.js", "*.css*"])
def test_the_page_opens_though_a_script_or_style_hangs(page, stuck, hold):
    held = hold(page, f"**/page/**/{stuck}")
    page.reload(wait_until="commit")
    expect_a_whole_ask(page)
    assert held
    expect(page.locator("#san header")).to_have_css("height", "48px")
    go_to(page, "Train")
    expect(page).to_have_url(re.compile("tab=train"))  # so there is still one state


def test_a_first_answer_that_is_slow_loads_no_script_twice(page, hold):
    scripts = []
    hold(page, "**/page/start*", times=None)
    page.on("request", lambda sent: sent.resource_type == "script" and scripts.append(sent.url))
    page.reload()
    for _ in range(9):  # a second each: longer than an import is given
        page.wait_for_event("response", lambda reply: "/waiting" in reply.url)
    expect(page.locator("#san header")).to_be_visible()
    page.unroute("**/page/start*")
    expect_a_whole_ask(page)
    assert scripts and not [one for one in scripts if one.startswith("blob:")]


def test_the_language_is_switched_once_the_network_is_back(page):
    expect_a_whole_ask(page)
    page.context.set_offline(True)
    page.get_by_role("button", name="中文").click()
    expect(page.locator("#san-standing")).to_contain_text("Reconnecting")
    page.context.set_offline(False)
    expect(page.locator("#san")).to_have_attribute("lang", "zh")


@pytest.mark.parametrize("hangs", [True, False])
def test_a_request_that_hangs_or_meets_a_proxy_s_error_is_sent_again(page, hangs, hold):
    expect_a_whole_ask(page)
    if hangs:
        hold(page, "**/page/answer")
    else:
        page.route("**/page/answer", lambda route: route.fulfill(status=502), times=1)
    with page.expect_response(lambda reply: reply.url.endswith("/answer") and reply.ok):
        page.locator("#ask-question").fill("What color is the cup?")
    expect_a_whole_ask(page)


def test_an_upload_that_is_always_cut_is_given_up(page, scene_photo):
    page.route("**/page/upload*", lambda route: route.abort())
    page.locator("#ask-file").set_input_files(scene_photo)
    expect(page.locator("#ask-trouble")).to_contain_text("kept breaking")


def test_whoever_waits_sees_the_queue_and_keeps_their_place(page, scene_photo):
    expect_a_whole_ask(page)
    uploads = []
    page.on("request", lambda sent: "/upload" in sent.url and uploads.append(sent))
    with ExitStack() as others:
        for _ in range(queues.PHOTOS.workers):
            others.enter_context(queues.PHOTOS.turn())
        page.locator("#ask-file").set_input_files(scene_photo)
        expect(page.locator("#san-standing")).to_contain_text("number 1 in the queue")
        for _ in range(8):  # longer than a silent request is given
            page.wait_for_event("response", lambda reply: "/waiting" in reply.url)
    expect(page).to_have_url(re.compile("photo=upload"))
    expect_a_whole_ask(page)
    assert len(uploads) == 1
