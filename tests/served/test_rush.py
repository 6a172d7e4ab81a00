"""Slow work takes turns, and a known photo needs none. benchmarks/rush.py has times and memory."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event, get_ident

import pytest
from PIL import Image
from pydantic import ValidationError

from demo.case import Changes
from demo.server import queues, request_limits
from tests.served.calls import QUESTION, answer_to, eventually, join, to_api, to_page

CASE = {"question": QUESTION, "model": "tiny"}


def test_a_queue_admits_its_workers_in_order_and_goes_on_after_a_failure():
    queue, release, began = queues.WorkQueue(2), [Event() for _ in range(4)], []

    def work(number):
        queues.ticket.set(str(number))
        with queue.turn():
            began.append(number)
            assert release[number].wait(60)
            return 1 / number

    with ThreadPoolExecutor(4) as pool:
        for number in range(4):
            pool.submit(work, number)
            eventually(lambda number=number: len(began) + len(queue.waiting()) > number)
        assert (began, queue.waiting()) == ([0, 1], ["2", "3"])
        release[0].set()
        eventually(lambda: len(began) == 3)
        assert (began, queue.waiting()) == ([0, 1, 2], ["3"])
        for one in release:
            one.set()


def test_a_queue_does_everyone_s_work_on_its_own_few_threads():
    queue = queues.WorkQueue(2)
    with ThreadPoolExecutor(8) as pool:
        callers, workers = zip(
            *pool.map(lambda _: (get_ident(), queue.run(get_ident)), range(40)), strict=True
        )
    assert len(set(workers)) <= 2 and not set(workers) & set(callers)
    with pytest.raises(ZeroDivisionError):
        queue.run(lambda: 1 / 0)


@pytest.mark.parametrize("limit", ["LARGE_PIXELS", "LARGE_BYTES"])
def test_large_photos_wait_for_each_other_and_nobody_waits_for_them(
    visitor, scene_photo, tmp_path, monkeypatch, limit
):
    monkeypatch.setattr(queues, limit, 1_000_000)
    Image.new("RGB", (1100, 1000)).save(large := tmp_path / "large.bmp")
    crowd = 45  # more than the threads that the server would have by default

    def upload(number):
        ticket = {"San-Ticket": f"t{number}"}
        return visitor.post("page/upload?name=a.bmp", content=large.read_bytes(), headers=ticket)

    with ThreadPoolExecutor(crowd) as pool, queues.LARGE_PHOTOS.turn():
        waiting = [pool.submit(upload, number) for number in range(crowd)]
        eventually(lambda: len(queues.LARGE_PHOTOS.waiting()) == crowd)
        first, *_, last = queues.LARGE_PHOTOS.waiting()
        places = visitor.get("page/waiting", params={"tickets": f"{first},{last},unknown"})
        assert places.json() == {first: 1, last: crowd}
        case = CASE | {"photo": to_page(visitor, scene_photo)}
        assert visitor.post("page/answer", json=case).is_success
    assert all(reply.result().is_success for reply in waiting)
    assert visitor.get("page/waiting", params={"tickets": first}).json() == {}


def test_a_known_photo_passes_those_that_wait_in_ask(visitor, scene_photo, tmp_path):
    known, joined = to_api(visitor, scene_photo), []
    assert answer_to(visitor, join(visitor, known))
    with ExitStack() as full:
        for queue in queues.QUEUES:
            for _ in range(queue.workers):
                full.enter_context(queue.turn())
        for number in range(16):
            Image.new("RGB", (9, 9), (number, 3, 7)).save(new := tmp_path / "new.png")
            joined.append(join(visitor, to_api(visitor, new)))
            eventually(lambda: len(queues.PHOTOS.waiting()) == len(joined))
        assert answer_to(visitor, join(visitor, known))
    assert all(answer_to(visitor, one) for one in joined)


@pytest.mark.parametrize("route", ["page/answer", "page/ask/figure", "gradio_api/call/ask"])
def test_too_many_boxes_are_refused_before_they_are_parsed(visitor, route):
    never_closed = b'{"experiment": {"cover": [' + b"[0,0,1,1]," * 200_000
    headers = {"Content-Type": "application/json"}
    assert visitor.post(route, content=never_closed, headers=headers).status_code == 413
    within = never_closed[: request_limits.MAX_JSON_BYTES]
    assert visitor.post(route, content=within, headers=headers).status_code in (400, 422)


def test_only_the_first_of_many_faulty_boxes_is_looked_at():
    with pytest.raises(ValidationError) as refusal:
        Changes(cover=[["a"] * 100] * 100)
    assert refusal.value.error_count() == 1
