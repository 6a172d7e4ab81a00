"""Intervals against published values and sums done on paper."""

import numpy as np
import pytest

from san_core.evaluation.rates import mean_rate, rate


@pytest.mark.parametrize(  # the examples of Newcombe (1998), Statistics in Medicine 17, 857-872
    ("right", "asked", "low", "high"),
    [(81, 263, 25.53, 36.62), (15, 148, 6.24, 16.05), (0, 20, 0, 16.11), (1, 29, 0.61, 17.18)],
)
def test_right_or_wrong_gets_wilsons_interval(right, asked, low, high):
    found = rate([True] * right + [False] * (asked - right))
    percent = round(100 * right / asked, 2)
    assert found == {"percent": percent, "low": low, "high": high, "questions": asked}


def test_part_marks_get_the_normal_interval():
    # Each is 0.1 from the mean, so the standard error is 0.1 / sqrt(4).
    assert rate([0.4, 0.6, 0.4, 0.6]) == {"percent": 50, "low": 40.2, "high": 59.8, "questions": 4}


def test_a_rate_stays_within_0_and_100_but_a_difference_may_be_negative():
    assert rate([0, 0, 0, 0.4])["low"] == 0
    assert rate([1, 1, 1, 0.6])["high"] == 100
    assert mean_rate([-0.4, -0.6, -0.4, -0.6])["low"] == -59.8


def test_repeating_a_photos_question_does_not_narrow_the_interval():
    once = mean_rate([1, 0, 0, 1])
    repeated = mean_rate([1, 0, 0, 1] * 25, list("abcd") * 25)
    assert once == {"percent": 50, "low": 1, "high": 99, "questions": 4}
    assert repeated == once | {"questions": 100}


def test_the_interval_holds_the_truth_95_times_in_100():
    draws = np.random.default_rng(0).random((1000, 200)) < 0.3
    held = [found["low"] <= 30 <= found["high"] for found in map(rate, draws)]
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)
