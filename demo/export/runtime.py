"""onnxruntime-web, which runs the graphs. It comes from its npm package, once."""

import hashlib
import shutil
import subprocess
import tarfile
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from san_core.errors import InputError
from san_core.system.resources import cache_folder

PACKAGE, VERSION = "onnxruntime-web", "1.31.1"
SHA512 = "5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw=="
MEMBERS = {  # as .js, since many file servers do not know .mjs
    "script.js": "package/dist/ort.wasm.bundle.min.mjs",
    "program.wasm": "package/dist/ort-wasm-simd-threaded.wasm",
}


def runtime_files() -> dict[str, bytes]:
    """The contents of MEMBERS."""
    archive = cache_folder() / f"{PACKAGE}-{VERSION}.tgz"
    if not _is_intact(archive):
        _fetch(archive)
    with tarfile.open(archive) as package:
        return {name: package.extractfile(path).read() for name, path in MEMBERS.items()}  # type: ignore[union-attr]


def _is_intact(archive: Path) -> bool:
    digest = hashlib.sha512(archive.read_bytes() if archive.is_file() else b"").digest()
    return b64encode(digest).decode() == SHA512


def _fetch(archive: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise InputError(f"An export fetches {PACKAGE} with npm: install Node.js, which has it.")
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent) as folder:
        command = [npm, "pack", f"{PACKAGE}@{VERSION}", "--ignore-scripts", "--loglevel=error"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False)
        if not _is_intact(fetched := Path(folder) / archive.name):
            raise InputError(f"npm did not fetch {PACKAGE} {VERSION} whole: check the connection.")
        fetched.replace(archive)
