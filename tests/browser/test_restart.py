"""A page that is open while the server restarts says what is gone, and how to go on."""

import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from demo.live.jobs import MODEL_FILE, Limits
from demo.live.trainer import Trainer
from demo.server.sign_in import class_password
from demo.site import Site
from demo.tabs import train

pytestmark = pytest.mark.usefixtures("restarts")

WORKER = f"""
import json, shutil, sys
frame = dict(fraction=1, length=1, loss=1, accuracy=1, attention=[], answer="red", probability=1)
print(json.dumps(frame), flush=True)
shutil.copy(sys.argv[1], sys.argv[2] + "/{MODEL_FILE}")
"""


def test_a_trained_model_and_a_data_set_are_not_shown_as_if_they_were_still_there(
    visit, serve, refused, monkeypatch, tiny_file, scene_table
):
    refused["train/progress"] = "no longer holds"
    copying = (sys.executable, "-S", "-c", WORKER, str(tiny_file))
    monkeypatch.setattr(train, "trainer", Trainer(Limits(), copying))
    with serve(Site(str(tiny_file), scene_table)) as url:
        page = visit("Failures", url=url)
        expect(page.locator("#tab-failures .case").first).to_be_visible()
        page.get_by_role("tab", name="Train").click()
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#tab-train .uses")).to_be_visible()
    monkeypatch.setattr(train, "trainer", Trainer(Limits(), copying))
    with serve(Site("scenes"), server_port=urlsplit(url).port):
        page.get_by_role("button", name="Download").click()
        expect(page.locator("#san-standing")).to_contain_text("trained models are gone")
        page.get_by_role("button", name="Reload the page").click()
        expect(page.locator("#tab-train .problem")).to_contain_text("no longer holds that run")
        expect(page.locator("#tab-train .uses")).to_be_hidden()
        page.get_by_role("tab", name="Failures").click()
        expect(page.locator("#tab-failures [aria-label=Source] button")).to_have_count(2)
        expect(page.locator("#san-standing")).to_be_empty()
        page.close()


def test_with_a_password_it_asks_to_sign_in_and_goes_on_in_the_same_tab(browse, serve):
    def sign_in():
        page.get_by_label("password").fill("sesame")
        page.keyboard.press("Enter")

    with serve(Site("scenes"), **class_password("sesame")) as url:
        page = browse(url)
        sign_in()
        expect(page.locator("#ask-answer .word")).to_be_visible()
    with serve(Site("scenes"), server_port=urlsplit(url).port, **class_password("sesame")):
        page.get_by_role("tab", name="Train").click()  # whose scripts are yet to be fetched
        expect(page.locator("#san-standing")).to_contain_text("You are signed out")
        expect(page.locator("#san .problem:visible")).to_have_count(0)
        page.get_by_role("button", name="Sign in again").click()
        sign_in()
        expect(page.locator("#tab-train .go")).to_be_visible()
        page.close()
