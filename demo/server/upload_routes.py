"""The routes that take a file. An upload that is cut off, or stalls, leaves nothing behind."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect

from demo.server.gradio_uploads import MAX_FILES, GradioUploads
from demo.server.uploads import MAX_UPLOAD_BYTES
from demo.site import TheSite

STALLED_SECONDS = 20  # an upload this silent has lost its connection


@contextmanager
def _with_timeout(request: Request) -> Iterator[Request]:
    try:
        yield Request(request.scope, lambda: asyncio.wait_for(request.receive(), STALLED_SECONDS))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The photo did not arrive whole: upload it again.") from None


async def upload_to_page(site: TheSite, name: str, request: Request) -> dict[str, str]:
    """Straight to disk, where it costs no memory while it waits for its turn."""
    with site.album.uploads.arriving(name) as arrival:
        with _with_timeout(request) as timed, arrival.open("wb") as file:
            async for chunk in timed.stream():
                file.write(chunk)
        return {"ref": f"upload:{await run_in_threadpool(site.album.uploads.keep, arrival)}"}


async def upload_to_gradio(uploads: GradioUploads, request: Request) -> Response:
    """Until the form is whole, Starlette holds its files where they have no name on disk."""
    seconds = sum(request.app.get_blocks().delete_cache)  # the longest that Gradio's sweep allows
    from_a_browser = "origin" in request.headers  # a program has no control to show the file in
    with _with_timeout(request) as timed:
        async with timed.form(max_files=MAX_FILES) as form:
            files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
            if any((file.size or 0) > MAX_UPLOAD_BYTES for file in files):
                raise HTTPException(413, f"A file may have up to {MAX_UPLOAD_BYTES // 10**6} MB.")

            def keep(file: UploadFile) -> Path:
                return uploads.keep(file.filename or "", file.file, seconds, from_a_browser)

            return JSONResponse([str(await run_in_threadpool(keep, file)) for file in files])


async def upload_progress(request: Request) -> Response:
    """Gradio's controls ask, and would wait in vain. Status 204 ends a stream of events."""
    return Response(status_code=204)
