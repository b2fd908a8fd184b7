"""How finely a column's numbers are written."""

import numpy as np

from sqlobod.profiling.variables import Floats

MOST_DECIMALS = 8
UNIT_ROWS = 2000  # enough to see the last decimal in use
NEARLY_ALL = 0.95  # a few wrong numbers may have more decimals
SHORT_NOISE = 2e-7  # the relative error of a 4-byte float


def unit_of(numbers: Floats) -> float:
    """The largest power of ten that nearly all are multiples of; 0 if they are not rounded."""
    numbers = numbers[np.isfinite(numbers) & (numbers != 0)]
    numbers = numbers[:: max(1, len(numbers) // UNIT_ROWS)]
    for decimals in range(-3, MOST_DECIMALS + 1):
        scaled = numbers * 10.0**decimals
        is_whole = np.abs(scaled - np.round(scaled)) <= np.minimum(
            SHORT_NOISE * np.abs(scaled), 0.05
        )
        if is_whole.sum() >= NEARLY_ALL * len(numbers):
            return float(f"1e{-decimals}")
    return 0.0
