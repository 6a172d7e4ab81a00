"""Downloads, against a local server that holds tiny copies of the official archives."""

import errno
import io
import json
import os
import socket
import tarfile
import threading
import zipfile
from email.utils import parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from filelock import FileLock
from PIL import Image

from demo.photos.album import Album
from san_core.data.download import download
from san_core.errors import InputError
from san_core.system.resources import shipped

DAQUAR = "/mateusz14visual-turing/"
TAR = DAQUAR + "nyu_depth_images.tar"
COCOQA = "/~mren/imageqa/data/cocoqa/cocoqa-2015-05-17.zip"
VQA = "/cvmlp/vqa/mscoco/vqa/"
TEXTS = [
    "qa.894.raw.train.txt",
    "qa.894.raw.test.txt",
    "qa.37.raw.train.txt",
    "qa.37.raw.reduced.test.txt",
]
NYU = ["nyu_depth_images/image1.png", "nyu_depth_images/image2.png"]
TRAIN = "train2014/COCO_train2014_000000000009.jpg"
VAL = "val2014/COCO_val2014_000000000042.jpg"
ANNOTATIONS = [
    f"annotations/{kind}_{part}2014.json"
    for kind in ("instances", "captions")
    for part in ("train", "val")
]
QA = [
    f"{part}/{kind}.txt"
    for part in ("train", "test")
    for kind in ("questions", "answers", "img_ids", "types")
]
VQA_V1 = {
    "Questions_Train_mscoco.zip": "OpenEnded_mscoco_train2014_questions.json",
    "Questions_Val_mscoco.zip": "OpenEnded_mscoco_val2014_questions.json",
    "Annotations_Train_mscoco.zip": "mscoco_train2014_annotations.json",
    "Annotations_Val_mscoco.zip": "mscoco_val2014_annotations.json",
}
COCO_PHOTOS = json.loads((shipped("assets") / "coco_examples.json").read_bytes())
OWN_PHOTOS = json.loads((shipped("assets") / "examples/examples.json").read_bytes())


def content(name):
    return f"the bytes of {name}\n".encode() * 40


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, content(name))
    return buffer.getvalue()


def tarred(*names):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.size = len(content(name))
            archive.addfile(entry, io.BytesIO(content(name)))
    return buffer.getvalue()


def official_files():
    return {
        TAR: tarred(*NYU),
        **{DAQUAR + name: content(name) for name in TEXTS},
        COCOQA: zipped(*QA),
        "/zips/train2014.zip": zipped(TRAIN),
        "/zips/val2014.zip": zipped(VAL),
        "/annotations/annotations_trainval2014.zip": zipped(
            *ANNOTATIONS, "annotations/person_keypoints_val2014.json"
        ),
        **{VQA + v + name: zipped(v + file) for name, file in VQA_V1.items() for v in ("", "v2_")},
        **{f"/{p['folder']}/{p['file']}": content(p["file"]) for p in COCO_PHOTOS},
    }


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != ".download.lock"
    }


def laid_out(names, under=""):
    return {under + name: content(name) for name in names}


DAQUAR_LAYOUT = laid_out(NYU + TEXTS)
COCO_LAYOUT = laid_out([TRAIN, VAL, *ANNOTATIONS])


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, wanted = self.server, self.headers["Range"]
        server.requests.append((self.path, wanted))
        if self.path not in server.files:
            return self.send_error(404)
        body = server.files[self.path]
        start = int(wanted[len("bytes=") : -1]) if wanted and server.ranges else 0
        server.if_ranges.append(condition := self.headers["If-Range"])
        if server.conditions and condition not in (None, *server.version.values()):
            start = 0
        since, changed = self.headers["If-Unmodified-Since"], server.version.get("Last-Modified")
        if since and changed and parsedate_to_datetime(changed) > parsedate_to_datetime(since):
            return self.send_error(412)
        if start >= len(body):
            self.send_response(416)
            self.send_header("Content-Range", f"bytes */{len(body)}")
            return self.end_headers()
        self.send_response(206 if start else 200)
        for header in server.version.items():
            self.send_header(*header)
        if start:
            start -= server.overlap
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Type", server.content_type)
        body = body[start:]
        if server.chunked:
            self.send_header("Transfer-Encoding", "chunked")
            body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        else:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.cut_once.pop(self.path, None)])

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Always on, so that no test can reach the real addresses."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.cut_once = official_files(), [], {}
        server.ranges, server.chunked, server.content_type = True, False, "application/octet-stream"
        server.version, server.if_ranges, server.conditions, server.overlap = {}, [], True, 0
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("SAN_MIRROR", server.address)
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("daquar", DAQUAR_LAYOUT),
        ("cocoqa", COCO_LAYOUT | laid_out(QA, "cocoqa/")),
        ("vqa-v1", COCO_LAYOUT | laid_out(VQA_V1.values(), "vqa/")),
        ("vqa", COCO_LAYOUT | laid_out([f"v2_{file}" for file in VQA_V1.values()], "vqa/")),
        ("examples", laid_out(photo["file"] for photo in COCO_PHOTOS)),
    ],
)
def test_each_set_lands_in_its_layout_and_is_fetched_once(server, tmp_path, name, layout):
    folder = tmp_path / "new" / "data"
    assert download(name, folder) == folder
    assert files_in(folder) == layout
    server.requests.clear()
    download(name, folder)
    assert server.requests == []


def test_coco_sets_share_their_photos(server, tmp_path):
    download("vqa", tmp_path)
    server.requests.clear()
    download("cocoqa", tmp_path)
    assert server.requests == [(COCOQA, None)]


def test_only_what_is_missing_is_replaced(tmp_path):
    download("cocoqa", tmp_path)
    (tmp_path / ANNOTATIONS[0]).unlink()
    (tmp_path / ANNOTATIONS[1]).write_text("edited")
    download("cocoqa", tmp_path)
    assert (tmp_path / ANNOTATIONS[0]).read_bytes() == content(ANNOTATIONS[0])
    assert (tmp_path / ANNOTATIONS[1]).read_text() == "edited"


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_resumes(server, tmp_path, ranges, chunked):
    server.ranges, server.chunked, server.cut_once = ranges, chunked, {TAR: 700}
    with pytest.raises(InputError, match="was cut"):
        download("daquar", tmp_path)
    [(name, kept)] = files_in(tmp_path).items()
    assert name == "nyu_depth_images.tar.partial"
    download("daquar", tmp_path)
    assert server.requests[1] == (TAR, f"bytes={len(kept)}-")
    assert files_in(tmp_path) == DAQUAR_LAYOUT


TEXT, NEW_TEXT = DAQUAR + TEXTS[-1], content("a later version of this file, which is longer")
MONDAY, FRIDAY = "Mon, 06 Jan 2020 09:00:00 GMT", "Fri, 10 Jan 2020 09:00:00 GMT"
VERSIONS = [  # the server's headers before and after a change, and what If-Range must say
    ({"ETag": '"1"', "Last-Modified": MONDAY}, {"ETag": '"2"', "Last-Modified": MONDAY}, '"1"'),
    ({"Last-Modified": MONDAY}, {"Last-Modified": FRIDAY}, MONDAY),
    (
        {"ETag": 'W/"1"', "Last-Modified": MONDAY},
        {"ETag": 'W/"2"', "Last-Modified": FRIDAY},
        MONDAY,
    ),
]


def cut_short(server, folder, version):
    server.version, server.cut_once = version, {TEXT: 700}
    with pytest.raises(InputError, match="was cut"):
        download("daquar", folder)
    server.requests, server.if_ranges = [], []


@pytest.mark.parametrize(("version", "_", "sent"), VERSIONS)
def test_a_resumed_download_says_which_version_it_has(server, tmp_path, version, _, sent):
    cut_short(server, tmp_path, version)
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT
    assert (server.requests, server.if_ranges) == ([(TEXT, "bytes=700-")], [sent])


@pytest.mark.parametrize("conditions", [True, False], ids=["If-Range followed", "ignored"])
@pytest.mark.parametrize(("version", "later", "_"), VERSIONS)
def test_a_file_that_has_changed_starts_again(server, tmp_path, version, later, _, conditions):
    cut_short(server, tmp_path, version)
    server.files[TEXT], server.conditions = NEW_TEXT, conditions
    server.version = later
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT | {TEXTS[-1]: NEW_TEXT}


def test_and_then_resumes_as_the_new_version(server, tmp_path):
    cut_short(server, tmp_path, {"ETag": '"1"'})
    server.files[TEXT] = NEW_TEXT
    cut_short(server, tmp_path, {"ETag": '"2"'})
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT | {TEXTS[-1]: NEW_TEXT}
    assert (server.requests, server.if_ranges) == ([(TEXT, "bytes=700-")], ['"2"'])


@pytest.mark.parametrize(
    ("changed", "text"), [(MONDAY, content(TEXTS[-1])), (FRIDAY, NEW_TEXT)], ids=["same", "changed"]
)
def test_a_partial_file_of_unknown_version_goes_by_its_date(server, tmp_path, changed, text):
    cut_short(server, tmp_path, {})
    wednesday = parsedate_to_datetime("Wed, 08 Jan 2020 09:00:00 GMT").timestamp()
    os.utime(tmp_path / f"{TEXTS[-1]}.partial", (wednesday, wednesday))
    server.files[TEXT], server.version = text, {"Last-Modified": changed}
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT | {TEXTS[-1]: text}
    assert server.requests == [(TEXT, "bytes=700-")] + [(TEXT, None)] * (changed == FRIDAY)


def test_a_reply_that_starts_at_another_byte_is_not_appended(server, tmp_path):
    cut_short(server, tmp_path, {})
    server.overlap = 100
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT


@pytest.mark.parametrize(("extra", "requests"), [(b"", 1), (b"longer than the real file", 2)])
def test_a_partial_file_with_nothing_left_to_fetch(server, tmp_path, extra, requests):
    (tmp_path / f"{TEXTS[0]}.partial").write_bytes(content(TEXTS[0]) + extra)
    download("daquar", tmp_path)
    assert files_in(tmp_path) == DAQUAR_LAYOUT
    assert [path for path, _ in server.requests].count(DAQUAR + TEXTS[0]) == requests


def test_a_run_killed_while_unpacking_leaves_nothing_behind(server, tmp_path):
    (tmp_path / "downloaded-nyu_depth_images.tar").write_bytes(server.files.pop(TAR))
    stale = tmp_path / ".downloaded-nyu_depth_images.tar.unpacking" / "nyu_depth_images"
    stale.mkdir(parents=True)
    (stale / "half.png").write_bytes(b"ha")
    download("daquar", tmp_path)
    assert files_in(tmp_path) == DAQUAR_LAYOUT


@pytest.mark.parametrize(
    ("name", "path", "body"),
    [
        ("cocoqa", COCOQA, b"not a zip"),
        ("cocoqa", COCOQA, zipped(*QA).replace(b"bytes of test/types", b"BYTES of test/types")),
        ("cocoqa", COCOQA, zipped("train/questions.txt")),
        ("daquar", TAR, tarred(*NYU)[:3000]),
        ("daquar", TAR, tarred(*NYU)[:4000]),
        ("daquar", TAR, tarred(*NYU, "../../outside.txt")),
    ],
    ids=["no zip", "bad checksum", "incomplete", "cut header", "cut entry", "escaping tar"],
)
def test_a_bad_archive_is_removed_so_that_a_retry_works(server, tmp_path, name, path, body):
    server.files[path] = body
    with pytest.raises(InputError, match=f"{Path(path).name} was damaged"):
        download(name, tmp_path / "data")
    assert files_in(tmp_path) == {}
    server.files = official_files()
    assert files_in(download(name, tmp_path / "data"))


def test_the_user_s_archive_is_unpacked_and_kept(server, tmp_path):
    (tmp_path / "nyu_depth_images.tar").write_bytes(mine := server.files.pop(TAR))
    assert files_in(download("daquar", tmp_path)) == DAQUAR_LAYOUT | {"nyu_depth_images.tar": mine}


def test_the_user_s_wrong_archive_is_kept_too(tmp_path):
    (tmp_path / "nyu_depth_images.tar").write_bytes(mine := tarred("notes.txt"))
    with pytest.raises(InputError, match="move it away"):
        download("daquar", tmp_path)
    assert files_in(tmp_path) == {"nyu_depth_images.tar": mine}


def test_a_zip_cannot_write_outside_the_folder(server, tmp_path):
    server.files[COCOQA] = zipped(*QA, "../../../outside.txt")
    download("cocoqa", tmp_path / "data")
    assert not list(tmp_path.rglob("outside.txt"))


def test_a_full_disk_keeps_the_archive_for_the_next_try(server, tmp_path, monkeypatch):
    extract = zipfile.ZipFile.extract

    def fill_up(archive, name, folder):
        extract(archive, name, folder)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "extract", fill_up)
        with pytest.raises(InputError, match="No space left on device"):
            download("cocoqa", tmp_path)
    assert list(files_in(tmp_path)) == ["cocoqa/downloaded-cocoqa-2015-05-17.zip"]
    del server.files[COCOQA]
    assert files_in(download("cocoqa", tmp_path)) == COCO_LAYOUT | laid_out(QA, "cocoqa/")


def test_a_full_disk_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    class Full(io.BytesIO):
        def write(self, chunk):
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"Cannot write.*No space"):
        patch.setattr(Path, "open", lambda *args: Full())
        download("daquar", tmp_path)


def test_a_folder_that_is_a_file(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="Cannot write to"):
        download("daquar", tmp_path / "notes")
    assert files_in(tmp_path) == {"notes": b"mine"}


def test_two_downloads_do_not_share_a_folder_at_once(tmp_path):
    with FileLock(tmp_path / ".download.lock"), pytest.raises(InputError, match="Another download"):
        download("daquar", tmp_path)


def test_an_unknown_name_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r"'clevr'.*daquar, cocoqa, vqa, vqa-v1, examples"):
        download("clevr", tmp_path)


def test_an_http_error_names_the_address(server, tmp_path):
    del server.files[TAR]
    with pytest.raises(InputError, match=f"{TAR} answered with HTTP error 404"):
        download("daquar", tmp_path)
    assert files_in(tmp_path) == {}


def test_a_sign_in_page_is_not_saved_as_a_photo(server, tmp_path):
    server.content_type = "text/html; charset=utf-8"
    with pytest.raises(InputError, match="web page"):
        download("examples", tmp_path)
    assert files_in(tmp_path) == {}


def test_the_mirror_argument_wins_and_may_be_unreachable(server, tmp_path):
    with socket.socket() as deaf:  # holds a port, but never listens
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Cannot reach"):
            download("daquar", tmp_path, mirror=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert server.requests == []


def test_a_mirror_may_have_a_path(server, tmp_path):
    server.files = {f"/copy{path}": body for path, body in server.files.items()}
    download("daquar", tmp_path, mirror=f"{server.address}/copy/")
    assert files_in(tmp_path) == DAQUAR_LAYOUT


def test_a_mirror_must_be_a_web_address(tmp_path):
    with pytest.raises(InputError, match="not a web address"):
        download("daquar", tmp_path, mirror=str(tmp_path))


@pytest.mark.parametrize("progress", [True, False])
def test_progress_can_be_turned_off(tmp_path, capsys, progress):
    download("daquar", tmp_path, progress=progress)
    out, err = capsys.readouterr()
    assert not out
    assert "5/5" in err if progress else not err


def test_examples_live_in_the_cache(san, empty_cache, tmp_path, monkeypatch):
    """The command needs no folder, and the page finds what it fetched."""
    monkeypatch.chdir(tmp_path)
    refs = {f"coco:{photo['name']}": photo["file"] for photo in COCO_PHOTOS}
    album = Album()
    assert not refs.keys() & {photo.ref for photo in album.examples()}
    assert san("download", "examples").status == 0
    assert files_in(tmp_path) == laid_out(refs.values(), f"{empty_cache.name}/examples/")
    for ref, file in refs.items():
        assert album.photo(ref).source.read_bytes() == content(file)


def test_coco_examples_are_test_photos_under_their_official_names():
    for photo in COCO_PHOTOS:
        assert photo["id"] % 10 == 0
        assert photo["file"] == f"COCO_{photo['folder']}_{photo['id']:012d}.jpg"


def test_shipped_photos_open_and_are_credited():
    folder = shipped("assets") / "examples"
    assert {path.name for path in folder.glob("*.jpg")} == {photo["file"] for photo in OWN_PHOTOS}
    credits = (folder / "CREDITS.md").read_text(encoding="utf-8")
    for photo in OWN_PHOTOS:
        assert f"`{photo['file']}`" in credits
        with Image.open(folder / photo["file"]) as image:
            image.load()


def test_example_records_are_consistent():
    photos = OWN_PHOTOS + COCO_PHOTOS
    assert len({photo["name"] for photo in photos}) == len(photos)
    for photo in photos:
        assert any(question["absent"] for question in photo["questions"])
        for question in photo["questions"]:
            assert question["answer"] in ("no", None) if question["absent"] else question["answer"]
            for x0, y0, x1, y1 in (box for step in question["steps"] for box in step):
                assert 0 <= x0 < x1 <= 1 and 0 <= y0 < y1 <= 1
