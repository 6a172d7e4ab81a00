"""The tab "Train": start a run, follow it, stop it, and download its model."""

from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, NonNegativeInt

from demo.class_scene import PHOTO, QUESTION
from demo.live.choices import Choices
from demo.live.jobs import Job, Limits
from demo.live.trainer import Trainer
from demo.server.replies import page_router
from demo.site import TheSite
from san_core.checkpoint import read_checkpoint
from san_core.errors import InputError
from san_core.scenes import GRID

router = page_router()
trainer = Trainer(Limits())  # one for the process, as there is one CPU to spare at most


class JobRequest(BaseModel):
    key: str
    frames: NonNegativeInt = 0  # how many the page has already


@router.get("/watched")
def watched(site: TheSite) -> dict[str, Any]:
    """The scene and question whose maps the page shows during a run."""
    return {
        "photo": PHOTO,
        "alt": site.album.photo(PHOTO).alt,
        "grid": GRID,
        "question": QUESTION.text,
        "answer": QUESTION.answer,
        "steps": [found.box for found in QUESTION.objects],
        "cap": trainer.limits.seconds,
    }


@router.post("/start")
def start(
    site: TheSite,
    choices: Choices,
    key: Annotated[str | None, Query(min_length=22, max_length=100)] = None,
) -> dict[str, Any]:
    """With a random `key` of the page's own, a repeated request starts no second run."""
    job = Job(choices, offer=lambda file: site.catalogue.add_private(read_checkpoint(file)))
    job.key = key or job.key
    trainer.add(job)
    return progress(JobRequest(key=job.key))


@router.post("/progress")
def progress(request: JobRequest) -> dict[str, Any]:
    job = trainer.job(request.key)
    return {
        "key": job.key,
        "choices": job.choices,
        "ahead": trainer.ahead_of(job),
        "state": job.state,  # read before the rest, so that an ended run comes with all of it
        "stopping": job.stop.is_set(),
        "seconds": job.seconds,
        "frames": job.frames[request.frames :],
        "model": job.model,
        "file": f"{job.choices.name}.safetensors",
    }


@router.post("/stop")
def stop(request: JobRequest) -> None:
    trainer.job(request.key).stop.set()


@router.post("/download")
def download(request: JobRequest) -> Response:
    if not (checkpoint := trainer.job(request.key).checkpoint):
        raise InputError("That run has no model to download.")
    return Response(checkpoint, media_type="application/octet-stream")
