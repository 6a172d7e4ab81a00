"""The tab "Failures": a model's errors by kind, beside its successes."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import zip_longest
from threading import Condition, Lock
from typing import Annotated, Any, Literal

from cachetools import LRUCache, cached
from pydantic import BaseModel, Field

from demo.error_analysis.diagnosis import KINDS, Diagnosis
from demo.error_analysis.evaluation import LazyEvaluation, evaluate_data, evaluate_examples
from demo.photos.album import Album
from demo.server.replies import page_router
from demo.site import Site, TheSite
from san_core.data.dataset import DataSet
from san_core.data.download import download, examples_folder, examples_missing
from san_core.data.example import PARTS
from san_core.data.steps import boxes_by_layer
from san_core.errors import InputError
from san_core.evaluation.seen import PARTS_WITH_SEEN, seen_by
from san_core.inference.predictor import Model

router = page_router()

PER_PAGE = 8
UNSEEN = "unseen"  # as a part: every photo that the model did not train on
SCENES = tuple(f"scene:{seed}" for seed in range(1, 17))

_fetching = Lock()


class CasesRequest(BaseModel):
    """A page of one model's cases. An empty filter lets everything through."""

    model: str
    source: Literal["photos", "scenes", "data"]
    part: str = ""  # of the data set
    kind: str = ""  # one of KINDS, or "wrong" for all but "right"
    type: str = ""
    confidence: tuple[float, float] = (0, 1)  # above the first, up to the second
    page: Annotated[int, Field(ge=1)] = 1


@router.get("/opening")
def opening(site: TheSite) -> dict[str, Any]:
    return {"data": site.data and _about(site, site.data), "missing": examples_missing()}


def _about(site: Site, data: DataSet) -> dict[str, Any]:
    entry = site.catalogue.entry(site.catalogue.default)
    parts = [part for part in (*PARTS, "all") if data.part(part)]
    if site.part == "all" and seen_by(entry.checkpoint, data):
        parts.append(UNSEEN)
    return {
        "name": data.name,
        "world": entry.world,
        "model": entry.name,
        "part": UNSEEN if UNSEEN in parts else site.part,
        "parts": parts,
    }


@router.post("/cases")
def cases(site: TheSite, request: CasesRequest) -> dict[str, Any]:
    """What is known so far. While `done` is short of `total`, asking again gets more."""
    evaluation = _evaluation(site, request)
    evaluation.advance()
    done, known, (low, high) = evaluation.done, list(evaluation.cases), request.confidence
    passing = [
        case
        for case in known
        if request.type in ("", case.outcome.example.type) and low < case.outcome.confidence <= high
    ]
    counts = Counter(case.kind for case in passing)
    kinds = KINDS[:-1] if request.kind == "wrong" else [k for k in KINDS if request.kind in ("", k)]
    chosen = _interleave([_spread_over_photos(passing, kind) for kind in kinds])
    pages = max(1, -(-len(chosen) // PER_PAGE))
    page = min(request.page, pages)
    shown = chosen[(page - 1) * PER_PAGE : page * PER_PAGE]
    return {
        "cases": [
            card_json(site, case, site.catalogue.model(request.model).layers) for case in shown
        ],
        "page": page,
        "pages": pages,
        "counts": {kind: counts[kind] for kind in KINDS},
        "types": sorted({case.outcome.example.type for case in known} - {""}),
        "done": done,
        "total": evaluation.total,
        "leftOut": len(evaluation.errors),
        "trainedOn": len(evaluation.trained_on),
        "trainedOnShown": request.part in PARTS_WITH_SEEN,
        "why": next(iter(evaluation.errors), ""),
    }


@router.post("/fetch")
def fetch() -> None:
    """As `san download examples`. A repeated request waits for the first, and finds it all done."""
    with _fetching:
        download("examples", examples_folder(), progress=False)


@cached(LRUCache(16), key=lambda model, _album, refs: (model, refs), condition=Condition())
def _on_examples(model: Model, album: Album, refs: tuple[str, ...]) -> LazyEvaluation[Any]:
    return evaluate_examples(model, album, refs)


@cached(LRUCache(8), key=lambda model, _album, _data, *part: (model, part), condition=Condition())
def _on_data(
    model: Model, album: Album, data: DataSet, part: str, keep: bool
) -> LazyEvaluation[Any]:
    return evaluate_data(model, album, data, part, keep)


def _evaluation(site: Site, request: CasesRequest) -> LazyEvaluation[Any]:
    model, album, data = site.catalogue.model(request.model), site.album, site.data
    if request.source != "data":
        refs = SCENES if request.source == "scenes" else tuple(p.ref for p in album.examples())
        return _on_examples(model, album, refs)
    if not data:
        raise InputError("The page has no data set: start it with --data.")
    part = "all" if request.part == UNSEEN else request.part or site.part
    keep = request.part in PARTS_WITH_SEEN
    return _on_data(model, album, data, part, keep)


def _interleave(groups: Sequence[Sequence[Diagnosis]]) -> list[Diagnosis]:
    """The first of each group, then the second of each, and so on."""
    return [case for turn in zip_longest(*groups) for case in turn if case]


def _spread_over_photos(cases: Sequence[Diagnosis], kind: str) -> list[Diagnosis]:
    """The cases of one kind: each photo once before any photo twice."""
    by_photo = defaultdict(list)
    for case in cases:
        if case.kind == kind:
            by_photo[case.photo].append(case)
    photos = deque(by_photo.values())
    photos.rotate(-2 * KINDS.index(kind))  # or one photo would fill the first page
    return _interleave(photos)


def card_json(site: Site, case: Diagnosis, layers: int) -> dict[str, Any]:
    """All but the maps, which the page gets from /answer, as Ask does."""
    example = case.outcome.example
    return {
        "photo": site.album.ref_of_row(example) if case.photo.startswith("data:") else case.photo,
        "question": example.question,
        "plain": site.album.photo(case.photo).plainly(example.question),
        "label": case.label,
        "answer": case.outcome.answer,
        "confidence": case.outcome.confidence,
        "boxes": boxes_by_layer(example.steps, layers),
        "kind": case.kind,
        "line": case.line,
        "noted": case.noted,
    }
