"""One app and one Chromium for all the browser tests, and one Firefox for some."""

import re
import shutil
from contextlib import contextmanager, suppress
from itertools import chain
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.file_server import serving_files
from demo.export.site import export
from demo.launch import launch
from demo.opening import FIRST, Opening
from demo.site import Site
from tests.browser import webkit

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(site, **settings):
    app = launch(site, prevent_thread_lock=True, quiet=True, **settings)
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
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def firefox(playwright):
    """An ordinary Firefox, driven over WebDriver BiDi. It cannot emulate touch or a dark theme."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not installed: put firefox-esr or firefox on the PATH.")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture(scope="module")
def safari(tmp_path_factory):
    if not webkit.DRIVER:
        pytest.skip("WebKit is not installed: put WebKitWebDriver and Xvfb on the PATH.")
    with webkit.started(tmp_path_factory.mktemp("home")) as browser:
        browser.set_window_size(1366, 950)
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def each_browser(request):
    """A test that asks for this runs twice: `browse`, `visit` and `page` use each in turn."""
    return request.getfixturevalue("firefox" if request.param == "firefox" else "browser")


@pytest.fixture
def refused():
    """The 400s that a test brings about: `refused["answer"] = "empty|English"`.

    A key is a route under /page, and its value a pattern for the server's sentence.
    """
    return {}


@pytest.fixture
def bad_wifi():
    """A test that asks for this may lose requests, of which a browser complains in its console."""


@pytest.fixture
def restarts(bad_wifi):
    """A test that asks for this may restart the server, which then turns the page away."""


@pytest.fixture(autouse=True)  # so that it ends after the pages have closed
def hold():
    """`hold(page, pattern, times)` leaves requests unanswered, and returns their growing list.

    Each is let go in the end. Playwright keeps a task for it until then, and if the collector
    ends that task on the app's thread, Playwright's connection breaks for all later tests.
    """
    lists = []

    def hold_requests(page, pattern, times=1):
        held = []
        lists.append(held)
        page.route(pattern, lambda route: held.append(route), times=times)
        return held

    yield hold_requests
    for route in chain(*lists):
        with suppress(Error):  # the test has let it go itself
            route.fallback()


@pytest.fixture
def browse(request, refused):
    """`browse(url, query, **context)` opens an address as a new visitor.

    The test fails on any error in the console, on any request that is not under `url` or `also`,
    and on any refusal that it has not put in `refused`.
    """
    both = "each_browser" in request.fixturenames
    browser = request.getfixturevalue("each_browser" if both else "browser")
    contexts, faults = [], []
    excused = "status of 400"  # see on_response
    if "bad_wifi" in request.fixturenames:
        excused += "|net::ERR_|status of 50[23]|CORS request did not succeed"
    if "restarts" in request.fixturenames:
        excused += "|status of 40[19]"

    def open_page(url, query="", also=(), **context):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | context)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)

        def on_request(sent):
            if not sent.url.startswith((url, *also, "blob:", "data:")):
                faults.append(f"request to {sent.url}")

        def on_response(reply):
            if reply.status != 400:
                return
            route = urlsplit(reply.url).path.removeprefix("/page/")
            if route not in refused:
                faults.append(f"{route} answered 400")
            with suppress(Error):  # the page may be gone before the body is read
                if not re.search(refused.get(route, "$^"), sentence := reply.text()):
                    faults.append(f"{route} refused: {sentence}")

        def on_console(message):
            if message.type == "error" and not re.search(excused, message.text):
                faults.append(f"{message.text} at {message.location['url']}")

        page.on("request", on_request)
        page.on("response", on_response)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(url + query)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(browse, request):
    """`visit(tab, query, url, **context)` opens the page, as `browse` does, and goes to a tab."""

    def open_tab(tab="Ask", query="", url=None, **context):
        page = browse(url or request.getfixturevalue("app_url"), query, **context)
        # Not "visible": a link may have gone on to another tab.
        page.wait_for_selector("#tab-ask:not(:has(.loading))", state="attached")
        if tab != "Ask":
            page.locator("#san button[data-tab-id]", has_text=tab).first.dispatch_event("click")
        return page

    return open_tab


@pytest.fixture
def page(visit):
    return visit()


@pytest.fixture(scope="session")
def export_folder(tmp_path_factory, tiny_file):
    """A web site's top folder, with an export in `course/week 3/` that offers `tiny` too."""
    folder = tmp_path_factory.mktemp("web")
    with pytest.MonkeyPatch.context() as patch:  # so that one export serves all tests
        patch.setattr(Site, "opening", lambda _: Opening("photos", **FIRST["photos"]))
        export(folder / "course" / "week 3", str(tiny_file))
    return folder


@pytest.fixture
def file_server(export_folder):
    """`file_server.page` is the export's address."""
    with serving_files(export_folder) as server:
        server.page = f"{server.url}course/week%203/"
        yield server
