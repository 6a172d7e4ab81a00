"""What `--export` replaces, publishes and refuses."""

import re
import subprocess
from unittest.mock import Mock

import pytest

from demo.export import runtime, site
from demo.export.document import MARK
from demo.export.files import javascript_pattern
from demo.launch import serve
from demo.photos.album import Album
from san_core import InputError


@pytest.fixture
def quick(monkeypatch):
    """An export with no models, which is written in the usual way."""
    monkeypatch.setattr(site, "_site", Mock())
    monkeypatch.setattr(site, "runtime_files", dict)
    monkeypatch.setattr(site, "index_html", lambda *_: MARK.decode())
    monkeypatch.setattr(site, "_contents", contents := Mock(return_value={"first": 1}))
    return contents


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_new_export_replaces_the_last_and_keeps_other_files(quick, tmp_path):
    site.export(tmp_path)
    (tmp_path / "CNAME").write_text("mine")
    quick.return_value = {"second": 2}
    site.export(tmp_path)
    assert [file.read_text() for file in tmp_path.glob("page/files/*")] == ['{"second":2}']
    assert sorted(path.name for path in tmp_path.iterdir()) == ["CNAME", "index.html", "page"]


def test_a_failed_export_leaves_the_last_one_whole(quick, tmp_path):
    site.export(tmp_path)
    before, quick.side_effect = files_in(tmp_path), OSError(28, "No space left on device")
    with pytest.raises(InputError, match="No space left"):
        site.export(tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("name", ["index.html", "page", "page/about.html"])
@pytest.mark.parametrize("earlier", [False, True])
def test_someone_s_own_file_is_never_replaced(quick, tmp_path, name, earlier):
    if earlier and name != "page":
        site.export(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(InputError, match="would be lost"):
        site.export(tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("given", [{"data": "mine.csv"}, {"password": "blue heron"}], ids=str)
def test_what_an_export_cannot_honour_is_refused(quick, tmp_path, given):
    with pytest.raises(InputError, match="leave out"):
        serve(export=tmp_path, **given)
    assert not files_in(tmp_path)


def test_fetched_coco_photos_are_not_published(empty_cache, scene_photo):
    album = Album()
    fetched = next(p for ref, p in album._examples.items() if ref.startswith("coco:")).source
    fetched.parent.mkdir(parents=True)
    fetched.write_bytes(scene_photo.read_bytes())
    assert fetched in [photo.source for photo in album.examples()]
    assert fetched not in [photo.source for photo in site._site(None).album.examples()]


def test_a_runtime_that_is_not_the_pinned_one_is_refused(empty_cache, monkeypatch):
    def npm(command, cwd, **_):
        (empty_cache / cwd / f"{runtime.PACKAGE}-{runtime.VERSION}.tgz").write_text("another")

    monkeypatch.setattr(subprocess, "run", npm)
    with pytest.raises(InputError, match="did not fetch"):
        runtime.runtime_files()
    assert not files_in(empty_cache)


def test_without_npm_it_says_what_to_install(empty_cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"install Node\.js"):
        runtime.runtime_files()


def test_a_pattern_is_rewritten_where_javascript_differs():
    pattern = re.compile(r"(?P<it>\w)[\w\-]\U0001F600\!\s")
    expected = r"(?<it>[\p{L}\p{N}_])[\p{L}\p{N}_\u{2d}]\u{0001F600}\u{21}\s"
    assert javascript_pattern(pattern) == expected
