"""Wrong passwords are slowed, and the class still gets in. No test here waits for a penalty."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from demo.server import throttle
from demo.server.sign_in import class_password


@pytest.mark.parametrize("settings", [class_password("sesame"), {"auth": ("ada", "sesame")}])
def test_only_a_few_of_many_wrong_passwords_are_checked(start, monkeypatch, settings):
    monkeypatch.setattr(throttle, "PENALTY_SECONDS", 600)
    visitor = start(**settings)

    def status(password, route="login", **headers):
        form = {"username": "ada", "password": password}
        return visitor.post(route, data=form, headers=headers).status_code

    assert {status("sesame") for _ in range(30)} == {200}  # these use up nothing
    assert {status("barley") for _ in range(throttle.SLOTS)} == {400}
    monkeypatch.setattr(throttle, "PATIENCE_SECONDS", 0.001)
    claims = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(50))
    assert Counter(status("barley", **claim) for claim in claims) == {429: 50}
    assert status("barley", "login/") == status("sesame") == 429  # a guesser learns nothing
    assert visitor.get("page/start").status_code == 200  # whoever is in stays in


@pytest.mark.parametrize("address", ["the guesser's", "another"])
def test_a_class_gets_in_ahead_of_a_thousand_guesses(monkeypatch, address):
    monkeypatch.setattr(throttle, "PENALTY_SECONDS", 0)
    limit, checked = throttle.Throttle(), []

    async def sign_in(source, right):
        with suppress(PermissionError):
            async with limit.attempt(source):
                checked.append(right)
                if not right:
                    raise PermissionError

    async def together():
        guesses = [sign_in("the guesser's", False) for _ in range(1000)]
        await asyncio.gather(*guesses, *(sign_in(address, True) for _ in range(30)))

    with ThreadPoolExecutor(1) as apart:  # Playwright may have this thread's event loop
        apart.submit(asyncio.run, together()).result()
    assert len(checked) == 1030
    assert sum(checked[: throttle.SLOTS + 2 * 30]) == 30
