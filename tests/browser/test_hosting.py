"""The page wherever it is opened, in Chromium and in Firefox."""

import pytest
from playwright.sync_api import expect

from demo.server.sign_in import class_password
from demo.site import Site
from demo.tabs import SCRIPTED, TABS
from tests.browser import hosts

pytestmark = pytest.mark.usefixtures("each_browser")

DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 720}
SIZES = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
CARD = {"light": "rgb(255, 255, 255)", "dark": "rgb(26, 29, 38)"}

# Every style of the other site's own elements, but for those that follow from the content's size.
STYLES = """() => [...document.querySelectorAll("body, body > header *")].map((each) => {
  const style = getComputedStyle(each);
  const names = [...style, "--ink"].filter((name) => !/(block-size|^height|origin)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
})"""

SHIPPED_TABS = [name for name in TABS if name in SCRIPTED]  # not a reader's own


@pytest.fixture(scope="module")
def scenes():
    return Site("scenes")


@pytest.fixture(scope="module")
def app(serve, scenes):
    with serve(scenes) as url:
        yield url


def answers(page):
    expect(page.locator("#ask-answer .word")).to_be_visible()
    expect(page.locator("#tab-ask [aria-busy=false]").first).to_be_attached()


def every_tab(page):
    """Goes to each tab, and yields its name once it is filled."""
    answers(page)
    for name in SHIPPED_TABS:
        page.locator(f"#san button[role=tab][data-tab-id={name}]").dispatch_event("click")
        expect(page.locator(f"#tab-{name} > :not(.loading):visible").first).to_be_visible()
        expect(page.locator(f"#tab-{name} .problem:visible")).to_have_count(0)
        yield name


def tour_stays_in_sight(outer, page):
    # Playwright's mouse does not reach into another site's frame in Firefox.
    page.get_by_role("button", name="Take the tour").dispatch_event("click")
    expect(page.locator(".dock[aria-busy=false] h2")).to_be_visible()
    for top in (0, 300):
        outer.evaluate("top => scrollTo(0, top)", top)
        outer.evaluate("() => new Promise(requestAnimationFrame)")
        expect(page.locator(".dock")).to_be_in_viewport(ratio=0.99)


def test_every_tab_fills(browse, app):
    page = browse(app)
    assert list(every_tab(page)) == SHIPPED_TABS
    assert page.locator("#san").get_attribute("data-host") is None


@pytest.fixture
def framed(browse, app, viewport):
    with hosts.other_site(hosts.RESIZED_FRAME.format(app=app)) as url:
        outer = browse(url, also=[app], viewport=viewport)
        yield outer, outer.locator("iframe").element_handle().content_frame()


def height_in_a_frame_of(outer, page, pixels):
    hold = "(frame, height) => frame.style.minHeight = frame.style.maxHeight = `${height}px`"
    outer.locator("iframe").evaluate(hold, pixels)
    page.wait_for_function("height => innerHeight === height", arg=pixels)
    return page.locator(".tab-root:visible").evaluate("tab => tab.offsetHeight")


@SIZES
def test_a_resized_frame_fits_every_tab(framed):
    outer, page = framed
    fits = """() => {
      const spare = innerHeight - document.querySelector("#san").getBoundingClientRect().bottom;
      return 0 <= spare && spare < 200;
    }"""
    # The frame follows the content, so it settles only if the content does not follow the frame.
    for name in every_tab(page):
        page.wait_for_function(fits)
        if name in ("ask", "results"):  # the others may still be growing by themselves
            assert height_in_a_frame_of(outer, page, 900) == height_in_a_frame_of(outer, page, 9000)
            outer.locator("iframe").evaluate("it => it.style.minHeight = it.style.maxHeight = ''")


@SIZES
def test_the_tour_in_a_resized_frame(framed):
    outer, page = framed
    answers(page)
    tour_stays_in_sight(outer, page)


@pytest.mark.parametrize(("viewport", "theme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_embedded_in_another_site(browse, app, viewport, theme):
    with hosts.other_site(hosts.EMBEDDING.format(app=app, theme=theme)) as url:
        page = browse(url, also=[app], viewport=viewport)
    assert list(every_tab(page)) == SHIPPED_TABS
    tour_stays_in_sight(page, page)
    expect(page.locator(".dock")).to_have_css("background-color", CARD[theme])

    styled = page.evaluate(STYLES)
    page.locator("link[data-san-sheet]").evaluate_all("all => all.forEach((it) => it.remove())")
    assert page.evaluate(STYLES) == styled


@pytest.mark.parametrize("strip", [True, False], ids=["stripped", "kept"])
@pytest.mark.parametrize("root", ["/class/san", "{origin}/class/san"], ids=["path", "address"])
def test_behind_a_proxy(browse, serve, scenes, monkeypatch, root, strip):
    with hosts.proxy("/class/san", strip) as proxy:
        origin = f"http://127.0.0.1:{proxy.server_port}"
        monkeypatch.setenv("GRADIO_ROOT_PATH", root.format(origin=origin))
        with serve(scenes) as proxy.app:
            for ending in ("/", "?model=scenes"):
                page = browse(f"{origin}/class/san", ending)
                answers(page)
                expect(page.locator("#san")).to_have_css("font-size", "17px")
                assert page.locator("#san").get_attribute("data-host") is None
                page.close()


@pytest.mark.parametrize(
    ("name", "settings"),
    [("", class_password("sesame")), ("ada", {"auth": ("ada", "sesame")})],
    ids=["class", "gradio"],
)
def test_signing_in(browse, serve, scenes, refused, name, settings):
    refused["/login"] = "Incorrect"
    with serve(scenes, **settings) as url:
        page = browse(url)

        def sign_in(password):
            expect(page.locator("input:visible")).to_have_count(2 if name else 1)
            if name:
                page.get_by_label("username").fill(name)
            page.get_by_label("password").fill(password)
            page.get_by_role("button", name="Login").click()

        sign_in("barley")
        expect(page.get_by_text("Incorrect credentials")).to_be_visible()
        sign_in("sesame")
        answers(page)
        page.close()
