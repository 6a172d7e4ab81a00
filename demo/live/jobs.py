"""One visitor's training job, seen from the page's side of the subprocess."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Event, Thread
from typing import Any

from demo.live.choices import Choices

WORKER = (sys.executable, "-m", "demo.live.worker")
MODEL_FILE = "yours.safetensors"
TICK = 0.1


@dataclass(frozen=True)
class Limits:
    scenes: int = 600  # of full size; a run on answers alone adds small ones
    seconds: float = 180  # the time cap: of CPU time, or of waiting for one frame
    grace: float = 20  # to save the model so far, before the process is killed
    poll_timeout: float = 90  # a page this silent has gone; a hidden one may poll once a minute
    niceness: int = 3  # half the share of each who asks; much more would starve it
    waiting: int = 30
    kept: int = 60  # ended jobs, each with a model of under 1 MB


@dataclass(eq=False)
class Job:
    choices: Choices
    offer: Callable[[Path], dict[str, Any]]  # puts a checkpoint on the page, and describes it
    key: str = field(default_factory=secrets.token_urlsafe)  # known to its visitor alone
    state: str = "waiting"  # then running; at last finished, stopped, abandoned, capped or failed
    frames: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0.0
    last_poll: float = field(default_factory=time.monotonic)  # by the visitor's page
    stop: Event = field(default_factory=Event)
    checkpoint: bytes = b""
    model: dict[str, Any] | None = None  # what `offer` returned

    @property
    def ended(self) -> bool:
        return self.state not in ("waiting", "running")

    def cancellation(self, limits: Limits) -> str:
        """The state to end in, if the visitor has pressed Stop or gone away."""
        if self.stop.is_set():
            return "stopped"
        return "abandoned" if time.monotonic() - self.last_poll > limits.poll_timeout else ""

    def run(self, folder: Path, limits: Limits, worker: Sequence[str]) -> str:
        """Train in a subprocess that writes only inside `folder`. Returns how it ended."""
        settings = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "SAN_DEVICE": "cpu"}
        with subprocess.Popen(
            [*worker, folder, json.dumps(asdict(self.choices)), str(limits.scenes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for the server; the worker notices that it has gone
            cwd=Path(__file__).parents[2],
            env=os.environ | settings,
        ) as process:
            assert process.stdin and process.stdout
            if sys.platform != "win32":
                niceness = os.getpriority(os.PRIO_PROCESS, 0) + limits.niceness
                os.setpriority(os.PRIO_PROCESS, process.pid, niceness)
            reader = Thread(target=self._read, args=(process.stdout,), daemon=True)
            reader.start()
            ending = self._wait(process, limits)
            with suppress(OSError, subprocess.TimeoutExpired):  # it has ended already, or will not
                os.write(process.stdin.fileno(), b"\n")  # asks for the model so far
                process.wait(limits.grace if self.frames else 0)
            process.kill()
            reader.join()
        return ending

    def _read(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            self.frames.append(json.loads(line))

    def _wait(self, process: subprocess.Popen[bytes], limits: Limits) -> str:
        started = heard = time.monotonic()
        frames = 0
        while process.poll() is None:
            now = time.monotonic()
            if len(self.frames) > frames:
                frames, heard = len(self.frames), now
            self.seconds = now - started
            used = self.frames[-1].get("cpu", 0) if frames else 0
            if max(used, now - heard) > limits.seconds:
                return "capped"
            if reason := self.cancellation(limits):
                return reason
            self.stop.wait(TICK)
        return "failed" if process.returncode else "finished"
