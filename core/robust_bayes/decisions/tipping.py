"""The tipping point: how biased the gaps must be to overturn a case's likeliest class."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..messages import numeral, tr
from .posterior import max_of_others
from .rules import MARGIN

_GREATEST_BIAS = 1e9
_HALVINGS = 32


def beats_every_rival(classes: Ints, least: Floats, most: Floats) -> Bools:
    """Whether L_j l_j > U_h u_h for every other class h, with each case's j from `classes`."""
    cells = classes, np.arange(len(classes))
    beats: Bools = least[cells] > max_of_others(most)[cells] + MARGIN
    return beats


def largest_bias(stands_at: Callable[[Floats], Bools], cases: int) -> Floats:
    """Bisects for the largest gap bias at which each case stands, or 1. Intervals nest as the bias grows."""
    low, high = np.zeros(cases), np.full(cases, math.log(_GREATEST_BIAS))
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        stands = stands_at(np.exp(middle))
        low, high = np.where(stands, middle, low), np.where(stands, high, middle)
    return np.exp(low)


def tipping_text(point: float) -> str:
    """Formats a tipping point, rounded down to be conservative."""
    if point == math.inf:
        return tr("never")
    scale = 100 if point < 1.1 else 10 if point < 10 else 1
    return numeral(math.floor(point * scale + 1e-6) / scale, ",.10g")


def strength_text(point: float) -> str:
    if point == math.inf:
        return tr("this stands however the training gaps are filled")
    if (factor := tipping_text(point)) == "1":
        return tr("this is too close to call, even if the values are missing by chance")
    return tr("this stands unless the missing values are over {factor} times as biased as chance", factor=factor)
