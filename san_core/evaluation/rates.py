"""Percentages with their 95% intervals."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

Z = 1.96

Rate = dict[str, Any]
"""`percent`, `low`, `high` and the number of `questions`. A report may add a baseline's rate."""


def _rate(mean: float, centre: float, reach: float, questions: int) -> Rate:
    figures = {"percent": mean, "low": centre - reach, "high": centre + reach}
    rounded = {name: round(100 * value, 2) + 0.0 for name, value in figures.items()}
    return rounded | {"questions": questions}


def mean_rate(scores: Iterable[float], groups: Sequence[Hashable] = ()) -> Rate:
    """The normal interval. Scores of one group, such as one photo's, count as a single draw."""
    values = np.fromiter(scores, float)
    n, mean = len(values), float(values.mean())
    errors = values - mean
    if groups:
        numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
        errors = np.bincount([numbers[group] for group in groups], errors)
    return _rate(mean, mean, Z * float(np.linalg.norm(errors)) / n, n)


def rate(scores: Iterable[float]) -> Rate:
    """Of scores from 0 to 1: Wilson's interval where each is 0 or 1, else the normal one."""
    values = np.fromiter(scores, float)
    if not np.isin(values, (0, 1)).all():
        found = mean_rate(values)
        return found | {"low": max(0.0, found["low"]), "high": min(100.0, found["high"])}
    n, mean = len(values), float(values.mean())
    shrink = 1 + Z**2 / n
    reach = Z * (mean * (1 - mean) / n + Z**2 / (4 * n**2)) ** 0.5 / shrink
    return _rate(mean, (mean + Z**2 / (2 * n)) / shrink, reach, n)
