"""Where to cut a continuous variable. Values come with weights: the cases that hold each."""

import math
from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints

_MDL_CELLS = 2**22


@lru_cache(maxsize=1024)
def equal_width(least: float, most: float, bins: int) -> tuple[float, ...]:
    # Rounding puts the cut between 0.7 and 0.9 at 0.8, and not a hair below it.
    cuts = (float(f"{least / bins * (bins - step) + most / bins * step:.14g}") for step in range(1, bins))
    return _merged([cut if abs(cut) > 1e-14 * (most / 2 - least / 2) else 0.0 for cut in cuts], most)


def equal_frequency(values: Floats, weights: Ints, bins: int) -> tuple[float, ...]:
    """The quantiles of the cases, interpolated as `numpy.quantile` does."""
    order = np.argsort(values)
    values, reached = values[order], np.cumsum(weights[order], dtype=np.int64)
    rank, remainder = np.divmod((reached[-1] - 1) * np.arange(1, bins), bins)
    below = values[np.searchsorted(reached, rank, side="right")]
    above = values[np.searchsorted(reached, np.minimum(rank + 1, reached[-1] - 1), side="right")]
    share = remainder / bins
    return _merged(np.where(below == above, below, below * (1 - share) + above * share).tolist(), values[-1])


def _merged(cuts: list[float], most: float) -> tuple[float, ...]:
    """Tied cut points are one, and none leaves the last bin empty."""
    following = [*cuts[1:], most]
    return tuple(
        cut
        for cut, after in zip(cuts, following, strict=False)
        if cut < min(after, most) and not math.isclose(cut, after, rel_tol=1e-14)
    )


def mdl(values: Floats, text_of_case: Ints, classes: Ints, class_count: int) -> tuple[float, ...]:
    """Fayyad and Irani's cuts: split at the least class entropy for as long as a split pays for itself.

    `values` has one item for each text, NaN for a gap. A class of `class_count` or more is missing.
    """
    levels, level_of_text = np.unique(values, return_inverse=True, equal_nan=True)
    usable = (classes < class_count) & ~np.isnan(values)[text_of_case]
    # With very many values and classes, neighbouring values are pooled to bound the memory.
    pool = max(1, len(levels) * class_count // _MDL_CELLS)
    level = level_of_text[text_of_case[usable]]
    present = np.flatnonzero(np.bincount(level, minlength=len(levels)))
    if len(present) < 2:
        return ()
    group = np.searchsorted(present, np.arange(len(levels)))[level] // pool
    groups = (len(present) - 1) // pool + 1
    counts = np.bincount(classes[usable].astype(np.int64) * groups + group, minlength=class_count * groups)
    running = np.zeros((class_count, groups + 1))
    np.cumsum(counts.reshape(class_count, groups), axis=1, out=running[:, 1:])
    splits, spans = [], [(0, groups)]
    while spans:
        start, stop = spans.pop()
        if (split := _best_split(running[:, start : stop + 1] - running[:, start, None])) is not None:
            splits.append(start + split)
            spans += [(start, start + split), (start + split, stop)]
    ordered = levels[present]
    pairs = [(ordered[split * pool - 1], ordered[split * pool]) for split in sorted(splits)]
    return tuple(float(middle if (middle := low / 2 + high / 2) < high else low) for low, high in pairs)


def _best_split(running: Floats) -> int | None:
    if running.shape[1] < 3:
        return None
    total, left = running[:, -1:], running[:, 1:-1]
    right = total - left
    left_bits, right_bits = _bits(left), _bits(right)
    best = int(np.argmin(np.round(left_bits + right_bits, 9)))
    sides = ((total[:, 0], _bits(total)[0]), (left[:, best], left_bits[best]), (right[:, best], right_bits[best]))
    whole, first, second = (np.count_nonzero(counts) * bits / counts.sum() for counts, bits in sides)
    description = math.log2(3 ** int(np.count_nonzero(total)) - 2) - (whole - first - second)
    gain = sides[0][1] - left_bits[best] - right_bits[best]
    return best + 1 if gain > math.log2(total.sum() - 1) + description else None


def _bits(counts: Floats) -> Floats:
    """Cases times class entropy, for each column of class counts."""
    cases = counts.sum(axis=0)
    bits: Floats = cases * np.log2(cases) - (counts * np.log2(np.maximum(counts, 1))).sum(axis=0)
    return bits
