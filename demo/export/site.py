"""`app.py --export DIR`: DIR/index.html, and all else in DIR/page/."""

from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from demo import class_scene
from demo.export import replies
from demo.export.document import MARK, copy_static, index_html
from demo.export.files import Files, Stored
from demo.export.graphs import toy_graph
from demo.export.models import View, backbone_json, model_json
from demo.export.photos import photo_json
from demo.export.runtime import runtime_files
from demo.export.weights import exactly
from demo.lesson.tour import cards, case_of
from demo.site import Site
from demo.tabs.failures import SCENES
from san_core.errors import InputError
from san_core.inference.predictor import backbone_of
from san_core.language.catalogues import language_codes
from san_core.system.writing import contains, reserved, writing_to

INDEX, PAGE = "index.html", "page"
ISOLATING = {  # headers with which a file server lets the page use threads
    "cross-origin-embedder-policy": "require-corp",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "cross-origin",
}
NOTICES = Path(__file__).with_name("NOTICES.txt")


def export(folder: Path, model: str | None = None) -> None:
    """An earlier export gives way once the new one is whole. Other files in `folder` stay."""
    with writing_to(folder), reserved(folder / INDEX):
        _require_room(folder)
        site, runtime = _site(model), runtime_files()
        with TemporaryDirectory(dir=folder, prefix=".", suffix=".partial") as name:
            new = Path(name)
            files = Files(new / PAGE / "files")
            contents = files.add_json(_contents(site, runtime, files))
            copy_static(static := new / PAGE / "static")
            (new / PAGE / NOTICES.name).write_text(_notices(), "utf-8")
            (new / INDEX).write_text(index_html(site, static, files, contents), "utf-8")
            if (folder / PAGE).exists():
                (folder / PAGE).rename(new / "earlier")
            for part in (INDEX, PAGE):
                (new / part).replace(folder / part)


def _notices() -> str:
    beside = Path(__file__).parents[2] / "LICENSE"  # in a checkout; a wheel has it in its metadata
    licence = (
        beside.read_text("utf-8")
        if beside.is_file()
        else distribution("san-explorer").read_text("licenses/LICENSE")
    )
    return f"{NOTICES.read_text('utf-8')}\n\n{licence}"


def _require_room(folder: Path) -> None:
    index, page = folder / INDEX, folder / PAGE
    ours = index.is_file() and index.stat().st_size and contains(index, MARK)
    strangers = [] if ours else [path for path in (index, page) if path.exists()]
    strangers += (p for p in page.glob("*") if p.name not in ("files", "static", NOTICES.name))
    if strangers:
        raise InputError(
            f"{strangers[0]} is not an export's, and would be lost: name another folder."
        )


def _site(model: str | None) -> Site:
    """With the models that need no backbone but that of `photos`, or that of `model`."""
    site = Site(model)
    offered = site.catalogue.public
    wanted = {offered[name].checkpoint.backbone for name in ("photos", site.catalogue.default)}
    for name, entry in list(offered.items()):
        if entry.checkpoint.backbone in wanted:
            backbone_of(entry.checkpoint)  # here a download is waited for
        elif entry.world == "photos":
            del offered[name]
    site.album.leave_out_fetched()
    return site


def _contents(site: Site, runtime: dict[str, bytes], files: Files) -> dict[str, Any]:
    """The one file that lists all others: see static/browser/files.js."""
    examples = site.album.examples()
    sources = {"photos": [photo.ref for photo in examples], "scenes": SCENES}
    photos = [*examples, *map(site.album.photo, (class_scene.PHOTO, *SCENES))]
    views: list[View] = [(photo, ()) for photo in examples]
    covered = (case_of(site, card) for card in cards() if card.cover)
    views += ((site.album.photo(case.photo), case.experiment.cover) for case in covered)
    models: dict[str, dict[str, Any]] = {}
    backbones: dict[object, Stored] = {}
    for name, entry in tqdm(site.catalogue.public.items(), "Exporting", unit="model", disable=None):
        backbone = entry.model.backbone
        if backbone.token not in backbones:
            backbones[backbone.token] = files.add_json(backbone_json(backbone, views, files))
        worlds = sources if entry.family == "file" else [entry.world]
        models[name] = model_json(entry, examples, files) | {
            "backbone": backbones[backbone.token],
            "cases": files.add_json({w: replies.diagnoses(site, name, sources[w]) for w in worlds}),
        }
    return {
        "runtime": {name: files.add(data, name.split(".")[1]) for name, data in runtime.items()},
        "replies": replies.fixed_replies(site),
        "texts": {code: files.add_json(replies.texts(code)) for code in language_codes()},
        "rules": replies.rules(site),
        "photos": {photo.ref: photo_json(site, photo, files) for photo in photos},
        "models": models,
        # Fused steps would round its doubles to floats, and a half would no longer go up.
        "toy": {**files.add_graph(exactly(toy_graph())), "optimisation": "basic"},
    }
