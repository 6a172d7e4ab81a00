"""Percentages with their 95% intervals."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Z = 1.96

Rate = dict[str, Any]
"""`percent`, `low`, `high` and the number of `questions`. A report may add a baseline's rate."""


def rate(scores: Iterable[float]) -> Rate:
    """Wilson's interval where each score is 0 or 1, and the normal one otherwise."""
    values = np.fromiter(scores, float)
    n, mean = len(values), float(values.mean())
    if np.isin(values, (0, 1)).all():
        shrink = 1 + Z**2 / n
        centre = (mean + Z**2 / (2 * n)) / shrink
        reach = Z * (mean * (1 - mean) / n + Z**2 / (4 * n**2)) ** 0.5 / shrink
    else:
        centre, reach = mean, Z * float(values.std()) / n**0.5
    figures = {"percent": mean, "low": centre - reach, "high": centre + reach}
    return {name: round(100 * value, 2) + 0.0 for name, value in figures.items()} | {"questions": n}
