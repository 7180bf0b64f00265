"""Two small tests. scipy.stats has them, but loading it takes a second and 50 MiB."""

import numpy as np

from ..arrays import Ints

_DEVIATIONS = 40  # further from the mean, a probability is too small for a float
_LEAST_REACH = 400
_TIE = 1e-7


def fisher_p(table: Ints) -> float:
    """Two-sided, for a two by two table: the chance of any table that is no likelier."""
    seen = int(table[0, 0])
    row = int(table[0].sum())
    column = int(table[:, 0].sum())
    whole = int(table.sum())
    mean = row * column // whole
    reach = _LEAST_REACH + int(_DEVIATIONS * mean**0.5)
    counts = np.arange(max(row + column - whole, mean - reach, 0), min(row, column, mean + reach) + 1, dtype=float)
    if not counts[0] <= seen <= counts[-1]:
        return 0.0
    below = counts[:-1]
    ratios = (row - below) * (column - below) / ((below + 1) * (whole - row - column + below + 1))
    logs = np.concatenate([[0], np.log(ratios).cumsum()])
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= logs[seen - int(counts[0])] + _TIE].sum() / chances.sum())


def chi_square_p(statistic: float, freedom: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(freedom, statistic))
