"""One app and one Chromium for all the browser tests."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from demo.launch import launch
from demo.site import Site

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(site):
    app = launch(site, prevent_thread_lock=True, quiet=True)
    try:
        yield app.local_url
    finally:
        app.close(verbose=False)


@pytest.fixture(scope="session")
def serve():
    """`with serve(Site(data=...)) as url`, for a test that needs an app of its own."""
    return serving


@pytest.fixture(scope="session")
def site():
    return Site()


@pytest.fixture(scope="session")
def app_url(site):
    with serving(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, request):
    """`visit(tab, query, url, **context)` opens the page as a new visitor.

    The test fails on any error in the console, and on any request to another host.
    """
    contexts, faults = [], []

    def open_page(tab="Ask", query="", url=None, **context):
        url = url or request.getfixturevalue("app_url")
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | context)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)

        def on_request(sent):
            if not sent.url.startswith((url, "blob:", "data:")):
                faults.append(f"request to {sent.url}")

        def on_console(message):
            refusal = "status of 400" in message.text  # how the server answers unusable input
            if message.type == "error" and not refusal:
                faults.append(f"{message.text} at {message.location['url']}")

        page.on("request", on_request)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(url + query)
        # Not "visible": a link may have gone on to another tab.
        page.wait_for_selector("#tab-ask:not(:has(.loading))", state="attached")
        if tab != "Ask":
            page.locator("#san button[data-tab-id]", has_text=tab).first.dispatch_event("click")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit):
    return visit()
