"""No request waits for a backbone's download. browser/test_download.py has the page's side."""

import re
import time

import pytest

from demo import downloads
from demo.case import Case
from demo.downloads import StillDownloading
from demo.opening import FIRST
from demo.site import Site
from demo.tabs import ask
from san_core.language.catalogues import load_language


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def test_scenes_work_and_photos_are_refused_until_one_download_has_served_them_all(slow_hub):
    site = Site()
    opening = site.opening()
    assert (opening.model, opening.awaits, opening.notice) == ("scenes", slow_hub.backbone, "")
    assert site.ask(Case(model="scenes", **FIRST["scenes"])).answer == "star"
    for model in ("photos", "photos-answers-only"):
        with pytest.raises(StillDownloading, match="still downloading") as refusal:
            site.ask(Case(model=model, **FIRST["photos"]))
    assert not re.search("download|tried", load_language("zh")(refusal.value.message))
    assert {one["right"] for one in ask.suggestions(site, "example:trio", "photos")} == {None}
    slow_hub.share = 0.25
    pending = site.catalogue.downloads.pending
    assert pending() == [{"backbone": slow_hub.backbone, "share": 0.25, "failure": ""}]

    slow_hub.outcomes.put(None)
    until(lambda: not pending())
    assert (site.opening().model, site.opening().awaits) == ("photos", "")
    assert site.catalogue.model("photos-answers-only").layers == 2
    assert slow_hub.attempts == 1


def test_a_failure_is_told_until_bytes_arrive_again(slow_hub):
    site = Site()
    site.opening()
    slow_hub.outcomes.put(ConnectionError("cut"))
    pending = site.catalogue.downloads.pending
    until(lambda: pending() and slow_hub.attempts == 2)
    with pytest.raises(StillDownloading, match=r"could not be downloaded.*tried again") as refusal:
        site.catalogue.model("photos")
    assert not re.search("download|tried", load_language("zh")(refusal.value.message))
    assert pending()[0]["failure"] == str(refusal.value)
    slow_hub.share = 0.5
    assert pending()[0]["failure"] == ""


def test_a_class_does_not_hurry_the_next_attempt(slow_hub, monkeypatch):
    monkeypatch.setattr(downloads, "RETRY_SECONDS", 1000)
    site = Site()
    slow_hub.outcomes.put(ConnectionError("cut"))
    site.opening()
    until(lambda: site.catalogue.downloads.pending()[0]["failure"])
    for _ in range(30):
        assert site.opening().model == "scenes"
        time.sleep(0.001)
    assert slow_hub.attempts == 1


def test_weights_that_are_here_start_no_download(monkeypatch):
    monkeypatch.delattr(downloads, "Thread")
    site = Site()
    assert (site.opening().model, site.catalogue.downloads.pending()) == ("photos", [])
