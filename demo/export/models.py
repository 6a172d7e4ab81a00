"""A model for the browser: its graphs, and the tables that go with them."""

from typing import Any

from demo import class_scene
from demo.catalogue import Entry
from demo.export.files import Files
from demo.export.graphs import backbone_graph, network_graphs
from demo.export.weights import exactly, in_int8
from demo.lesson.steps import SIMILAR_WORDS
from demo.lesson.strips import shown_places
from demo.photos.generated import scene_photo
from demo.photos.photo import Photo
from demo.photos.truth import comparable
from demo.phrases import phrases_json, reads_other_scripts
from demo.suggestions import suggestions_json
from demo.tabs.ask import BLANK
from demo.tabs.how import neighbour_rates
from san_core.backbones.backbone import Backbone
from san_core.backbones.transformer import Transformer
from san_core.checkpoint import Checkpoint
from san_core.inference.experiment import Boxes, Experiment
from san_core.inference.predictor import features_of
from san_core.inspection.self_attention import self_attention
from san_core.inspection.words import encode_question, similar_words
from san_core.photos.loading import read_photo
from san_core.words.choices import choices_json

WORDS_AT_ONCE = 256

View = tuple[Photo, Boxes]  # with what covers it


def backbone_json(backbone: Backbone, views: list[View], files: Files) -> dict[str, Any]:
    """With what it makes of `views`, so that they need not wait for its download."""
    if backbone.spec.stored:  # that of scenes is tiny
        return {"graph": files.add_graph(exactly(backbone_graph(backbone))), "seen": []}

    def seen(photo: Photo, cover: Boxes) -> dict[str, Any]:
        picture = Experiment.checked(cover, None, None).covered(read_photo(photo.source))
        found = {"features": features_of(backbone, picture if cover else photo.source).numpy()}
        if isinstance(backbone.module, Transformer) and not cover:
            found["self_attention"] = self_attention(backbone, picture)
        stored = {name: files.add(numbers.tobytes(), "bin") for name, numbers in found.items()}
        return {"view": (photo.ref, cover), **stored}

    return {
        "graph": files.add_graph(in_int8(backbone_graph(backbone))),
        "large": backbone.spec.name,
        "seen": [seen(*view) for view in (*views, (Photo("blank", BLANK, ""), ()))],
    }


def model_json(entry: Entry, examples: list[Photo], files: Files) -> dict[str, Any]:
    checkpoint = entry.model.checkpoint
    graphs = network_graphs(checkpoint.network)
    return {
        **{name: files.add_graph(exactly(graph)) for name, graph in graphs.items()},
        "vocabulary": files.add_json(_vocabulary(checkpoint)),
        "tables": files.add_json(_tables(entry, examples)),
    }


def _vocabulary(checkpoint: Checkpoint) -> dict[str, Any]:
    vocabulary = checkpoint.vocabulary
    return {
        "words": vocabulary.words,
        "characters": vocabulary.characters,
        "otherScripts": reads_other_scripts(checkpoint),
    }


def _tables(entry: Entry, examples: list[Photo]) -> dict[str, Any]:
    checkpoint, sizes = entry.checkpoint, entry.checkpoint.architecture
    words = checkpoint.vocabulary.words
    batches = (words[at : at + WORDS_AT_ONCE] for at in range(0, len(words), WORDS_AT_ONCE))
    plain = {"photo": Photo("", BLANK, ""), "scene": scene_photo(class_scene.PHOTO)}
    return {
        "answers": checkpoint.answers,
        "comparable": {a: comparable(a) for a in checkpoint.answers if comparable(a) != a},
        "unsure": [
            checkpoint.unsure_below_for.get(a, checkpoint.unsure_below) for a in checkpoint.answers
        ],
        "choices": choices_json(checkpoint.answer_ids) if checkpoint.picks_choices else None,
        "suggestions": suggestions_json(checkpoint),
        "phrases": {kind: phrases_json(photo, checkpoint) for kind, photo in plain.items()},
        "here": {photo.ref: phrases_json(photo, checkpoint)["here"] for photo in examples},
        "architecture": sizes,
        "practised": bool(checkpoint.recipe.get("forcing")),
        "similar": [
            near for some in batches for near in similar_words(checkpoint, some, SIMILAR_WORDS)
        ],
        "filters": encode_question(checkpoint, words[-1:]).filters,
        "shownPlaces": shown_places(sizes.width),
        "neighbourRates": neighbour_rates(entry.name),
    }
