"""A few cut points that are round numbers, for a score that is printed."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints, or_ones
from ...phrases import roundest

_MOST_BINS = 4
_LEAST_SHARE = 0.05
_FEWEST_CASES = 10
_LEAST_GAIN = 3  # in log-likelihood
_REACH = 0.02  # the share of the cases by which rounding may move a cut


def round_cuts(numbers: Floats, classes: Ints, class_count: int, masses: Ints | None) -> tuple[float, ...]:
    """Splits where the classes' log-likelihood gains most, and then moves each cut to a round number nearby."""
    masses = or_ones(masses, len(numbers))
    known = ~np.isnan(numbers) & (classes < class_count) & (masses > 0)
    levels, places = np.unique(numbers[known], return_inverse=True)
    running = np.zeros((class_count, len(levels) + 1))
    for label in range(class_count):
        running[label, 1:] = np.bincount(places, masses[known] * (classes[known] == label), len(levels)).cumsum()
    below = running.sum(axis=0)
    fewest = max(_LEAST_SHARE * below[-1], _FEWEST_CASES) - 1e-9
    ends = [0, len(levels)]
    while len(ends) <= _MOST_BINS and len(levels) > 1:
        gain, split = max(_best_split(running, start, stop, fewest) for start, stop in pairwise(ends))
        if gain <= _LEAST_GAIN:
            break
        ends = sorted([*ends, split])
    cuts = []
    for at in range(1, len(ends) - 1):
        here = below[ends[at]]
        reach = _REACH * below[-1]
        least = max(here - reach, below[ends[at - 1]] + fewest)
        most = min(here + reach, below[ends[at + 1]] - fewest)
        first = np.searchsorted(below, least)
        last = np.searchsorted(below, most, side="right") - 1
        near = levels[ends[at] - 1]
        cuts.append(roundest(float(levels[min(first, ends[at]) - 1]), float(levels[max(last, ends[at])]), float(near)))
        ends[at] = int(np.searchsorted(levels, cuts[-1], side="right"))
    return tuple(cuts)


def _best_split(running: Floats, start: int, stop: int, fewest: float) -> tuple[float, int]:
    left = running[:, start + 1 : stop] - running[:, [start]]
    whole = running[:, [stop]] - running[:, [start]]
    gains = _log_likelihood(left) + _log_likelihood(whole - left) - _log_likelihood(whole)
    gains[np.minimum(left.sum(axis=0), (whole - left).sum(axis=0)) < fewest] = 0
    return (float(gains.max()), start + 1 + int(gains.round(9).argmax())) if len(gains) else (0, start)


def _log_likelihood(counts: Floats) -> Floats:
    counts = np.maximum(counts, 1e-300)
    return np.asarray((counts * np.log(counts / counts.sum(axis=0))).sum(axis=0))
