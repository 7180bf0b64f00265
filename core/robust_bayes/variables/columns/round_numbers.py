"""What may be said of a study's cases in a document that is given away."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...phrases import roundest
from .variable import Variable

FEWEST_NAMED = 5  # cases; what is said of fewer could tell of one of them
_STEPS_IN_A_RANGE = 10
_SHARE_OF_A_BIN = 0.01  # by which a cut point that no cases are at hand for may be moved


def are_few(cases: Floats | Ints) -> Bools:
    """Where there are some cases, and too few to speak of. Weighted cases may be a hair under a whole number."""
    return np.asarray((cases > 0) & (cases < FEWEST_NAMED - 1e-6))


def round_step(longest: float) -> float:
    """The greatest of 1, 2 and 5 times a power of ten that is no more than this."""
    power = 10.0 ** math.floor(math.log10(longest))
    return max(each * power for each in (1, 2, 5) if each == 1 or each * power <= longest)


def round_range(extent: Sequence[float]) -> tuple[float, ...]:
    """A range widened to round numbers, since each of its ends is one case's value."""
    if not extent:
        return ()
    least, most = np.clip(extent, -1e300, 1e300).tolist()
    step = round_step(max((most - least) or abs(most), 1e-290) / _STEPS_IN_A_RANGE)
    ends = math.floor(least / step + 1e-9) * step, math.ceil(most / step - 1e-9) * step
    return tuple(float(f"{end:.12g}") for end in ends)


def without_lone_extremes(variable: Variable, numbers: Floats, cases: Ints) -> Variable:
    """The range reaches one width at most beyond that in which each end has five cases.

    However it was rounded, an end far from all others would tell of its case. `cases` go with the distinct `numbers`.
    """
    is_held = ~np.isnan(numbers) & (cases > 0)
    numbers = numbers[is_held]
    cases = cases[is_held]

    def fifth_least(values: Floats) -> float:
        least = np.argpartition(values, min(FEWEST_NAMED, len(values)) - 1)[:FEWEST_NAMED]
        least = least[np.argsort(values[least])]
        return float(values[least].take(np.searchsorted(cases[least].cumsum(), FEWEST_NAMED), mode="clip"))

    if not len(numbers):
        return variable
    low = fifth_least(numbers)
    high = -fifth_least(-numbers)
    if (width := high - low) <= 0:
        return variable
    return replace(variable, extent=(max(variable.extent[0], low - width), min(variable.extent[1], high + width)))


def with_round_numbers(variable: Variable) -> Variable:
    """The variable with a range and cut points that are no case's values. Bins of equal width stay as they are."""
    cuts = variable.shown_cuts or variable.cut_points
    if cuts and not variable.shown_cuts and variable.binning in ("equal-frequency", "adaptive", "smooth"):
        cuts = rounded_up(cuts)
    return replace(variable, cut_points=cuts, shown_cuts=(), extent=round_range(variable.extent))


def rounded_up(cuts: Sequence[float]) -> tuple[float, ...]:
    """Cut points, each raised to a rounder number by at most a hundredth of the bin above it."""
    if not cuts:
        return ()
    widths = [after - cut for cut, after in pairwise(cuts)]
    widths.append(widths[-1] if widths else abs(cuts[0]))
    return tuple(roundest(cut, cut + _SHARE_OF_A_BIN * width, cut) for cut, width in zip(cuts, widths, strict=True))
