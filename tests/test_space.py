"""The Space's settings, and its upload against a mock of the hub."""

import re
import runpy
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock, create_autospec

import gradio as gr
import pytest
from huggingface_hub import HfApi, RepoUrl, metadata_load
from packaging.requirements import Requirement

from san_core import InputError
from san_core.backbones import siglip
from san_core.checkpoint import read_checkpoint
from scripts import upload_space

ROOT = Path(__file__).parents[1]


def test_the_front_matter_fits_spaces_and_the_requirements():
    settings = metadata_load(ROOT / "README.md")
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    ranges = {wanted.name: wanted.specifier for wanted in map(Requirement, lines)}
    assert (settings["sdk"], settings["python_version"]) == ("gradio", "3.12")
    assert settings["sdk_version"] in ranges["gradio"]
    assert all(version in ranges["torch"] for version in ("2.8.0", "2.11.0"))
    assert (ROOT / settings["app_file"]).is_file()
    assert len(settings["short_description"]) <= 60
    assert settings["preload_from_hub"] == [
        f"{siglip.REPOSITORY} model.safetensors {read_checkpoint('photos').backbone.revision}"
    ]


def test_spaces_is_installed_for_a_space_and_blocks_no_newer_python():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    [spaces] = [wanted for wanted in map(Requirement, lines) if wanted.name == "spaces"]
    assert spaces.marker.evaluate({"python_version": "3.12"})
    assert not spaces.marker.evaluate({"python_version": "3.15"})


def test_only_a_space_imports_spaces(monkeypatch):
    monkeypatch.setitem(sys.modules, "spaces", None)  # as if it were not installed
    bind_gpu_stub = runpy.run_path(str(ROOT / "demo/server/space.py"))["bind_gpu_stub"]
    with gr.Blocks(analytics_enabled=False) as page:
        bind_gpu_stub()
        assert not page.fns
        monkeypatch.setenv("SPACES_ZERO_GPU", "true")
        monkeypatch.setitem(sys.modules, "spaces", spaces := Mock())
        spaces.GPU.return_value = lambda function: on_a_gpu
        bind_gpu_stub()
    assert [bound.fn for bound in page.fns.values()] == [on_a_gpu]


def on_a_gpu():
    pass


def test_only_tracked_files_of_the_product_are_uploaded(tmp_path):
    product = {"README.md", "app.py", "demo/tabs/ask.py", "checkpoints/photos.safetensors"}
    tracked, private = product | {"tests/test_a.py"}, {"checkpoints/mine.safetensors", ".env"}
    for name in tracked | private:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["git", "add", *tracked], cwd=tmp_path, check=True)

    sent = {}

    def receive(folder_path, **_):
        files = (file for file in Path(folder_path).rglob("*") if file.is_file())
        sent.update({file.relative_to(folder_path).as_posix(): file.read_text() for file in files})

    hub = create_autospec(HfApi, instance=True)
    hub.create_repo.return_value = RepoUrl("https://huggingface.co/spaces/ada/san")
    hub.upload_folder.side_effect = receive

    assert upload_space.upload("san", hub, tmp_path) == "https://huggingface.co/spaces/ada/san"
    assert sent == {name: name for name in product}
    assert hub.create_repo.call_args.kwargs["space_hardware"] == "zero-a10g"
    assert hub.upload_folder.call_args.kwargs["repo_id"] == "ada/san"


def test_uploading_without_signing_in_says_how_to(monkeypatch):
    monkeypatch.setattr(upload_space, "get_token", lambda: None)
    monkeypatch.setattr(upload_space, "HfApi", create_autospec(HfApi))
    monkeypatch.setattr("sys.argv", ["upload_space", "ada/san"])
    with pytest.raises(SystemExit, match=re.escape("hf auth login")):
        upload_space.main()
    upload_space.HfApi.assert_not_called()


def test_a_failed_upload_ends_in_a_sentence(monkeypatch):
    hub = create_autospec(HfApi)
    hub.return_value.create_repo.side_effect = ConnectionError("no route to the hub")
    monkeypatch.setattr(upload_space, "HfApi", hub)
    monkeypatch.setattr(upload_space, "get_token", lambda: "signed in")
    monkeypatch.setattr(upload_space, "copy_space_files", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["upload_space", "ada/san"])
    with pytest.raises(SystemExit, match="failed: no route to the hub"):
        upload_space.main()


@pytest.fixture
def static_hub(monkeypatch):
    def export(folder, model):
        (folder / "index.html").write_text(f"with {model}")

    monkeypatch.setattr("demo.export.site.export", export)
    hub = create_autospec(HfApi, instance=True)
    hub.create_repo.return_value = RepoUrl("https://huggingface.co/spaces/ada/san")
    hub.repo_exists.return_value = False
    return hub


def test_a_static_space_gets_the_export_and_the_headers_for_threads(static_hub):
    sent = {}

    def receive(folder_path, **_):
        sent.update(metadata_load(Path(folder_path) / "README.md"))
        sent["page"] = (Path(folder_path) / "index.html").read_text()

    static_hub.upload_folder.side_effect = receive
    upload_space.upload_static("san", static_hub, "mine.safetensors")
    assert (sent["sdk"], sent["page"]) == ("static", "with mine.safetensors")
    assert sent["custom_headers"]["cross-origin-opener-policy"] == "same-origin"
    assert static_hub.create_repo.call_args.kwargs["space_sdk"] == "static"


@pytest.mark.parametrize(("is_export", "commits"), [(True, 5), (False, 1), (False, 2)])
def test_a_static_space_replaces_only_an_export_or_nothing(static_hub, is_export, commits):
    static_hub.repo_exists.return_value, static_hub.file_exists.return_value = True, is_export
    static_hub.list_repo_commits.return_value = [Mock()] * commits
    is_work = commits == 2
    with pytest.raises(InputError, match="would be lost") if is_work else nullcontext():
        upload_space.upload_static("ada/san", static_hub)
    assert static_hub.upload_folder.called != is_work


@pytest.mark.parametrize(("setting", "is_static"), [("STATIC=1", True), ("STATIC=0", False)])
def test_make_passes_static_on(setting, is_static):
    printed = subprocess.check_output(["make", "-n", "space", "NAME=ada/san", setting], cwd=ROOT)
    assert (b"upload_space ada/san --static" in printed) == is_static
