"""From the paper's attention to a Transformer's: three models on one scene and question."""

from collections.abc import Mapping
from typing import Any

from demo import class_scene
from demo.case import Case
from demo.lesson.charts import rate_at, shipped_reports
from demo.site import Site

MODELS = ("scenes", "scenes-dot-product", "scenes-transformer")
QUESTIONS = ("What shape has the same colour as the cross?", class_scene.QUESTION.text)


def score(model: str) -> Mapping[str, Any] | None:
    return rate_at(shipped_reports().get(model, {}), ("by_hops", "2"))


def attempts(site: Site, question: str) -> list[dict[str, Any]]:
    """What each model does now, with its measured score on two-step questions."""

    def attempt(model: str) -> dict[str, Any]:
        case = Case(photo=class_scene.PHOTO, question=question, model=model)
        return site.view(case, site.ask(case)) | {"case": case.model_dump(), "score": score(model)}

    return [attempt(model) for model in MODELS]
