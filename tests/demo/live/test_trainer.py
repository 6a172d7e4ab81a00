"""The queue, with a real subprocess that only pretends to train."""

import os
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from demo.live.choices import Choices
from demo.live.jobs import MODEL_FILE, Job, Limits
from demo.live.trainer import Trainer
from san_core.errors import InputError

PREAMBLE = f"""
import json, os, pathlib, sys, time
def frame(): print(json.dumps(dict(pid=os.getpid(), folder=sys.argv[1])), flush=True)
def save(): pathlib.Path(sys.argv[1], {MODEL_FILE!r}).write_text(sys.argv[2])
"""
OBEDIENT = "frame(); sys.stdin.readline(); save()"
UNHURRIED = Limits(seconds=600, grace=60, poll_timeout=600, niceness=0)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def queue():
    """`queue(script, count, **limits)` gives a trainer and that many jobs in it."""
    added = []

    def make(script=OBEDIENT, count=1, **limits):
        worker = (sys.executable, "-S", "-c", PREAMBLE + script)
        trainer = Trainer(replace(UNHURRIED, **limits), worker)
        jobs = [Job(Choices(1 + at % 3), lambda file: {"name": "mine"}) for at in range(count)]
        for job in jobs:
            trainer.add(job)
        added.extend(jobs)
        return trainer, *jobs

    yield make
    for job in added:
        job.stop.set()
    until(lambda: all(job.ended for job in added))


def test_a_finished_job_keeps_its_model_and_leaves_no_files(queue):
    _, job = queue("frame(); save()")
    until(lambda: job.ended)
    assert (job.state, job.model) == ("finished", {"name": "mine"})
    assert job.checkpoint == b'{"layers": 1, "question": "cnn", "guided": true}'
    assert not os.path.exists(job.frames[0]["folder"])  # noqa: PTH110


def test_jobs_run_one_at_a_time_in_order(queue):
    trainer, *jobs = queue(count=3)
    until(lambda: jobs[0].frames)
    assert [job.state for job in jobs] == ["running", "waiting", "waiting"]
    assert [trainer.ahead_of(job) for job in jobs] == [0, 1, 2]
    jobs[0].stop.set()
    until(lambda: jobs[1].frames)
    assert not psutil.pid_exists(jobs[0].frames[0]["pid"])
    assert [job.state for job in jobs] == ["stopped", "running", "waiting"]
    assert trainer.ahead_of(jobs[2]) == 1
    assert jobs[0].model and not jobs[1].model


def test_leaving_the_queue_moves_the_others_up(queue):
    trainer, first, second, third = queue(count=3)
    second.stop.set()
    assert trainer.ahead_of(third) == 1
    assert (first.state, second.state, second.frames) == ("running", "stopped", [])


def test_the_time_cap_keeps_the_model_so_far(queue):
    trainer, job = queue()
    until(lambda: job.frames)
    object.__setattr__(trainer.limits, "seconds", 0)
    until(lambda: job.ended)
    assert job.state == "capped" and job.checkpoint


def test_the_time_cap_counts_the_worker_s_own_time(queue):
    report = "print(json.dumps(dict(cpu={})), flush=True)"
    _, job = queue(f"{report.format(601)}; sys.stdin.readline(); save()")
    until(lambda: job.ended)
    assert job.state == "capped"

    trainer, job = queue("while True: frame(); time.sleep(0.01)", grace=0.1)
    until(lambda: job.seconds > 3 and job.frames)
    object.__setattr__(trainer.limits, "seconds", 3)
    until(lambda: job.seconds > 3.5 or job.ended)
    assert job.state == "running", "slow, but it is getting on"


def test_a_worker_that_ignores_stop_is_killed(queue):
    _, job = queue("frame(); time.sleep(600)", grace=0.1)
    until(lambda: job.frames)
    job.stop.set()
    until(lambda: job.ended)
    assert (job.state, job.model) == ("stopped", None)
    assert not psutil.pid_exists(job.frames[0]["pid"])


def test_stop_does_not_wait_for_a_run_that_has_not_begun_to_learn(queue):
    _, job = queue("time.sleep(600)", grace=600)
    job.stop.set()
    until(lambda: job.ended)
    assert job.state == "stopped"


def test_visitors_who_have_gone_hold_nobody_up(queue):
    trainer, running, gone, present = queue(count=3)
    for job in (gone, running, present):
        job.last_poll -= 599 if job is present else 601
    trainer.job(present.key)
    until(lambda: present.frames)
    assert [job.state for job in (running, gone, present)] == ["abandoned", "abandoned", "running"]
    assert not present.cancellation(replace(UNHURRIED, poll_timeout=300))


def test_the_queue_moves_on_after_a_crash(queue):
    _, crashed, after = queue("""assert '"layers": 2' in sys.argv[2]; save()""", count=2)
    until(lambda: after.ended)
    assert (crashed.state, crashed.model, after.state) == ("failed", None, "finished")


def test_a_full_queue_refuses_more(queue):
    trainer, *_ = queue(count=3, waiting=2)
    with pytest.raises(InputError, match="queue is full"):
        trainer.add(Job(Choices(), dict))


def test_only_the_newest_runs_are_kept(queue):
    trainer, *jobs = queue("save()", count=3, kept=2)
    until(lambda: jobs[2].ended)
    assert trainer.job(jobs[1].key) is jobs[1]
    with pytest.raises(InputError, match="train again"):
        trainer.job(jobs[0].key)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_training_gives_way_to_people_who_ask(queue):
    _, job = queue(niceness=3)
    until(lambda: job.frames)
    assert psutil.Process(job.frames[0]["pid"]).nice() == min(19, psutil.Process().nice() + 3)


def test_a_server_that_ends_leaves_no_worker_and_no_folder(tmp_path):
    writing = """
import itertools, pathlib, sys
print("{}", flush=True)
for number in itertools.count():
    pathlib.Path(sys.argv[1], str(number % 999)).touch()
"""
    server = """
import sys, time
from demo.live.choices import Choices
from demo.live.jobs import Job, Limits
from demo.live.trainer import Trainer
trainer = Trainer(Limits(grace=0.1), [sys.executable, "-c", sys.argv[1]])
jobs = [Job(Choices(), print) for _ in range(3)]
for job in jobs:
    trainer.add(job)
while not jobs[0].frames:
    time.sleep(0.01)
"""
    temporary = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", server, writing]
    ended = subprocess.run(command, env=temporary, capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert not list(tmp_path.glob("san-training-*"))
