"""Create or update a Hugging Face Space from this checkout: `make space NAME=you/san-explorer`.

With `STATIC=1` it is the page that needs no server, and `MODEL=FILE` is as `--model` there.
"""

import argparse
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, SpaceCardData, SpaceHardware, get_token

from san_core.errors import InputError

ROOT = Path(__file__).parents[1]
FOLDERS = ("demo", "san_core", "assets", "checkpoints", "docs")
FILES = ("README.md", "README.zh.md", "LICENSE", "requirements.txt", "packages.txt", "app.py")


def copy_space_files(folder: Path, checkout: Path = ROOT) -> None:
    """Only what git tracks, so that nobody publishes their own photos or models by accident."""
    listing = subprocess.check_output(["git", "ls-files", "-z", *FILES, *FOLDERS], cwd=checkout)
    for name in listing.decode().split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(checkout / name, folder / name)


def upload(name: str, hub: HfApi, checkout: Path = ROOT) -> str:
    """Returns the Space's address. A Space that exists keeps its hardware and visibility."""
    with TemporaryDirectory() as folder:
        copy_space_files(Path(folder), checkout)
        space = hub.create_repo(
            name,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=SpaceHardware.ZERO_A10G,
            exist_ok=True,
        )
        hub.upload_folder(
            repo_id=space.repo_id,
            repo_type="space",
            folder_path=folder,
            delete_patterns=[f"{ours}/*" for ours in FOLDERS],
            commit_message="Upload SAN Explorer",
        )
    return space.url


def upload_static(name: str, hub: HfApi, model: str | None = None) -> str:
    """Returns the Space's address. Only an earlier export, or an empty Space, is replaced."""
    from demo.export.site import ISOLATING, NOTICES, PAGE, export  # slow to import

    name = name if "/" in name else hub.get_full_repo_name(name)
    if hub.repo_exists(name, repo_type="space"):
        is_export = hub.file_exists(name, f"{PAGE}/{NOTICES.name}", repo_type="space")
        if not is_export and len(hub.list_repo_commits(name, repo_type="space")) > 1:
            raise InputError(f"{name} holds other work, which would be lost: choose another NAME.")
    with TemporaryDirectory() as folder:
        export(Path(folder), model)
        card = SpaceCardData(title="SAN Explorer", sdk="static", custom_headers=ISOLATING)
        (Path(folder) / "README.md").write_text(f"---\n{card.to_yaml()}\n---\n", "utf-8")
        space = hub.create_repo(name, repo_type="space", space_sdk="static", exist_ok=True)
        hub.upload_folder(
            repo_id=space.repo_id,
            repo_type="space",
            folder_path=folder,
            delete_patterns=[f"{PAGE}/*"],
            commit_message="Upload SAN Explorer",
        )
    return space.url


def main() -> None:
    parser = argparse.ArgumentParser(prog="make space", description=__doc__)
    parser.add_argument("name", metavar="NAME=you/san-explorer")
    parser.add_argument("--static", action="store_true", help="STATIC=1")
    parser.add_argument("--model", help="MODEL=FILE")
    given = parser.parse_args()
    if given.model and not given.static:
        sys.exit("MODEL needs STATIC=1. For a Space with a server, add the file to checkpoints/.")
    if not get_token():
        sys.exit("Sign in to Hugging Face first: run .venv/bin/hf auth login, or set HF_TOKEN.")
    try:
        send = partial(upload_static, model=given.model) if given.static else upload
        print(f"Uploaded. The Space is building at {send(given.name, HfApi())}")
    except InputError as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError:
        sys.exit("Only files that git tracks are uploaded: run this in a clone of the repository.")
    except Exception as error:  # what a dead connection raises depends on the hub's HTTP library
        sys.exit(f"The upload to Hugging Face failed: {error}")


if __name__ == "__main__":
    main()
