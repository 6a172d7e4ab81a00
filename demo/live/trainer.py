"""The queue of training jobs, of which one runs at a time."""

import atexit
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread

from demo.live.jobs import MODEL_FILE, TICK, WORKER, Job, Limits
from san_core.errors import InputError

log = logging.getLogger(__name__)


class Trainer:
    def __init__(self, limits: Limits, worker: Sequence[str] = WORKER) -> None:
        self.limits, self.worker = limits, worker
        self._lock = Lock()
        self._jobs: dict[str, Job] = {}  # oldest first
        self._queue: list[Job] = []  # the first is running

    def add(self, job: Job) -> None:
        """A key that is here already is the same request again, and adds nothing."""
        with self._lock:
            if job.key in self._jobs:
                return
            self._prune()
            if len(self._queue) > self.limits.waiting:
                raise InputError("The queue is full: try again in a few minutes.")
            self._jobs[job.key] = job
            self._queue.append(job)
            if len(self._queue) == 1:
                self._run_next()

    def job(self, key: str) -> Job:
        """Asking for a job shows that its visitor is still there."""
        if not (job := self._jobs.get(key)):
            raise InputError("The server no longer holds that run: train again.")
        job.last_poll = time.monotonic()
        return job

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            self._prune()
            return self._queue.index(job) if job in self._queue else 0

    def close(self) -> None:
        """Stop every job, and wait until no worker is left."""
        while self._queue:
            with self._lock:
                for job in self._queue:
                    job.stop.set()
            time.sleep(TICK)

    def _prune(self) -> None:
        """Drop those who no longer wait, and forget the oldest of the jobs that have ended."""
        for job in self._queue[1:]:
            if reason := job.cancellation(self.limits):
                job.state = reason
                self._queue.remove(job)
        ended = [job for job in self._jobs.values() if job.ended]
        ended.sort(key=lambda job: bool(job.checkpoint))  # those with no model go first
        for job in ended[: -self.limits.kept]:
            del self._jobs[job.key]

    def _run_next(self) -> None:
        self._queue[0].state = "running"
        Thread(target=self._run, args=(self._queue[0],), daemon=True).start()

    def _run(self, job: Job) -> None:
        try:
            with TemporaryDirectory(prefix="san-training-") as folder:
                atexit.register(self.close)  # runs before the folder's own, earlier, clean-up
                ending = job.run(Path(folder), self.limits, self.worker)
                if (file := Path(folder, MODEL_FILE)).exists():
                    job.checkpoint, job.model = file.read_bytes(), job.offer(file)
        except Exception:  # whatever befell this job, the queue must move on
            log.exception("A training run failed.")
            ending = "failed"
        with self._lock:
            job.state = ending
            self._prune()
            self._queue.pop(0)
            if self._queue:
                self._run_next()
