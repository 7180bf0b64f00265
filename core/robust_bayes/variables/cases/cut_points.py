"""Where to cut a continuous variable. Values come with weights: the cases that hold each."""

import heapq
import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints, at_rows, quantiles, tally

_MDL_CELLS = 2**22
_FINE_CELLS = 64
_TINY = 1e-300  # in place of a count of 0, whose log would be infinite


@lru_cache(maxsize=1024)
def equal_width(least: float, most: float, bins: int) -> tuple[float, ...]:
    # Rounding puts the cut between 0.7 and 0.9 at 0.8, and not a hair below it.
    cuts = (float(f"{least / bins * (bins - step) + most / bins * step:.14g}") for step in range(1, bins))
    return _merged([cut if abs(cut) > 1e-14 * (most / 2 - least / 2) else 0.0 for cut in cuts], most)


def equal_frequency(values: Floats, weights: Ints, bins: int) -> tuple[float, ...]:
    """The quantiles of the cases, interpolated as `numpy.quantile` does."""
    return _merged(quantiles(values, weights, np.arange(1, bins), bins).tolist(), values.max())


def fine_grid(values: Floats, weights: Ints, more: tuple[float, ...]) -> tuple[float, ...]:
    """The cells behind a smooth effect: cuts at 63 quantiles, each of which is one of the values, and `more`."""
    order = np.argsort(values)
    reached = np.cumsum(weights[order], dtype=float)
    ranks = np.floor(max(reached[-1] - 1, 0) * np.arange(1, _FINE_CELLS) / _FINE_CELLS)
    lower_quantiles = values[order[np.searchsorted(reached, ranks + 1e-9, side="right").clip(max=len(order) - 1)]]
    cuts = np.sort([*lower_quantiles.tolist(), *more])
    values_below = np.searchsorted(values[order], cuts, side="right")
    return _merged(cuts[np.diff(values_below, append=len(values)) > 0].tolist(), values.max())  # no cell is empty


def mdl_splits(counts: Ints, most_bins: int) -> list[int]:
    """MDL for a table of cells by classes: the first cell of each bin after the first."""
    used = np.flatnonzero(counts.any(axis=1))
    running = np.pad(counts[used].T.cumsum(axis=1), ((0, 0), (1, 0))).astype(float)
    return [int(used[split]) for split in sorted(_splits(running, most_bins - 1))]


def _merged(cuts: list[float], most: float) -> tuple[float, ...]:
    """Merges tied cut points, and drops any that would leave the last bin empty."""
    pairs = pairwise([*cuts, most])
    return tuple(cut for cut, after in pairs if cut < min(after, most) and not math.isclose(cut, after, rel_tol=1e-14))


def mdl(
    values: Floats,
    text_of_case: Ints,
    classes: Ints,
    class_count: int,
    most_bins: float = math.inf,
    row_counts: Ints | None = None,
) -> tuple[float, ...]:
    """Fayyad and Irani's cuts: split at the least class entropy for as long as a split pays for itself.

    `values` has one item for each text, NaN for a gap. A class of `class_count` or more is missing.
    The splits that gain most come first, until there are `most_bins`.
    """
    if classes.max(initial=0) >= class_count:
        known = classes < class_count
        text_of_case = text_of_case[known]
        classes = classes[known]
        row_counts = at_rows(row_counts, known)
    used = (tally(text_of_case, len(values), row_counts) > 0) & ~np.isnan(values)
    levels, level_of_used = np.unique(values[used], return_inverse=True)
    if len(levels) < 2:
        return ()
    # With very many values and classes, neighbouring values are pooled to bound the memory.
    pool = max(1, len(levels) * class_count // _MDL_CELLS)
    groups = (len(levels) - 1) // pool + 1
    cell_of_text = np.full(len(values), groups * class_count, np.int32)  # the gaps, after all the groups
    cell_of_text[used] = level_of_used // pool * class_count
    counts = tally(cell_of_text[text_of_case] + classes, (groups + 1) * class_count, row_counts)
    running = np.zeros((class_count, groups + 1))
    np.cumsum(counts.reshape(-1, class_count)[:-1].T, axis=1, out=running[:, 1:])
    pairs = [(levels[split * pool - 1], levels[split * pool]) for split in sorted(_splits(running, most_bins - 1))]
    return tuple(float(middle if (middle := low / 2 + high / 2) < high else low) for low, high in pairs)


def _splits(running: Floats, most: float) -> list[int]:
    """The accepted splits, best first. `running` has each class's cumulative counts."""
    splits: list[int] = []
    waiting: list[tuple[float, int, int, int]] = []
    spans = [(0, running.shape[1] - 1)]
    while len(splits) < most:
        for start, stop in spans:
            if best := _best_split(running[:, start : stop + 1] - running[:, start, None]):
                heapq.heappush(waiting, (-best[1], start, start + best[0], stop))
        if not waiting:
            break
        _, start, split, stop = heapq.heappop(waiting)
        splits.append(split)
        spans = [(start, split), (split, stop)]
    return splits


def _best_split(running: Floats) -> tuple[int, float] | None:
    """The best split's position and gain in bits, if MDL accepts it."""
    if running.shape[1] < 3:
        return None
    total = running[:, -1:]
    left = running[:, 1:-1]
    right = total - left
    left_bits = _bits(left)
    right_bits = _bits(right)
    best = int(np.argmin(np.round(left_bits + right_bits, 9)))
    sides = ((total[:, 0], _bits(total)[0]), (left[:, best], left_bits[best]), (right[:, best], right_bits[best]))
    whole, first, second = (np.count_nonzero(counts) * bits / counts.sum() for counts, bits in sides)
    description = math.log2(3 ** int(np.count_nonzero(total)) - 2) - (whole - first - second)
    gain = sides[0][1] - left_bits[best] - right_bits[best]
    return (best + 1, gain) if gain > math.log2(max(total.sum() - 1, 1)) + description else None


def _bits(counts: Floats) -> Floats:
    """Cases times class entropy, for each column of class counts."""
    cases = counts.sum(axis=0)
    bits: Floats = cases * np.log2(np.maximum(cases, _TINY)) - (counts * np.log2(np.maximum(counts, _TINY))).sum(axis=0)
    return bits
