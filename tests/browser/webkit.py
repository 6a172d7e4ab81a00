"""WebKit, the engine of Safari and of every browser on an iPhone.

Playwright drives only a WebKit of its own, so Debian's is driven over WebDriver.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 90
DRIVER = shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


@contextmanager
def _screen():
    """The name of a screen that nobody sees: this WebKit has no headless mode."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class WebKit(WebKitGTK):
    def until(self, holds):
        return WebDriverWait(self, PATIENCE_SECONDS, 0.1).until(lambda _: holds())

    def texts(self, selector):
        """Of the elements that match and are shown."""
        return self.execute_script(
            """return [...document.querySelectorAll(arguments[0])]
                .filter((each) => each.getClientRects().length).map((each) => each.textContent)""",
            selector,
        )

    def one(self, selector):
        return self.until(lambda: self.find_element(By.CSS_SELECTOR, selector))

    def press(self, selector):
        """Also where a narrow window has folded it into a menu."""
        self.execute_script("arguments[0].click()", self.one(selector))

    def shows(self, selector):
        """Waits for it, and fails as soon as the page reports a problem instead."""
        self.until(lambda: self.texts(f"{selector}, #san .problem"))
        assert self.texts("#san .problem") == []


@contextmanager
def started(home):
    with _screen() as screen:
        # Compositing would imitate a graphics card, at several times the cost.
        settings = {"DISPLAY": screen, "HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = WebKitGTKService(DRIVER, env=os.environ | settings | {"GDK_BACKEND": "x11"})
        with WebKit(WebKitGTKOptions(), service) as browser:
            yield browser
