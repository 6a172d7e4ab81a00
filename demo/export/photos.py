"""The photos and scenes that an export holds, with all that is known of them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from demo.error_analysis.notes import notes_on
from demo.export.files import Files
from demo.photos.photo import Photo
from demo.photos.truth import Truth, comparable
from demo.site import Site
from demo.suggestions import suggested
from san_core.words.text import tokenize

THUMBNAIL, LARGEST = 128, 1024


def photo_json(site: Site, photo: Photo, files: Files) -> dict[str, Any]:
    thumbnail, kind = site.thumbnails.file(photo, THUMBNAIL)
    # An example's own file, since a cover is painted on it before the backbone reads it.
    source = photo.source
    is_file = isinstance(source, Path)
    content = source.read_bytes() if is_file else site.thumbnails.file(photo, LARGEST)[0]  # type: ignore[union-attr]
    return {
        "file": files.add(content, kind),
        "thumbnail": files.add(thumbnail, kind),
        "type": f"image/{kind}",
        "alt": photo.alt,
        "credit": photo.credit,
        "scene": photo.scene and photo.scene.to_dict(),
        "questions": [_truth_json(photo, truth) for truth in photo.questions],
        "suggested": [truth.question for truth in suggested(photo, None)],
    }


def _truth_json(photo: Photo, truth: Truth) -> dict[str, Any]:
    def label(answer: str | None) -> dict[str, str | None]:
        return {"answer": answer, "accepted": answer and comparable(answer)}

    notes = [
        {"answers": note.answers, "text": note.text, **label(note.label or truth.answer)}
        for note in notes_on(photo.ref, truth.question)
    ]
    words = " ".join(tokenize(truth.question))
    return asdict(truth) | label(truth.answer) | {"words": words, "notes": notes}
