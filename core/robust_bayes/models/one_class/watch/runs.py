"""Readings in a row that are equal, or are gaps. A period's summary hides those that fill only part of it."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ....arrays import Floats, Ints, stretches

_Kind = Literal["stuck", "missing"]
_KINDS: tuple[_Kind, ...] = ("stuck", "missing")
FAR_LONGER = 3  # times the reference's longest
_SHORTEST_LIMIT = 5  # readings; so few can be chance, though the reference had none
_MOST_RUNS = 500  # of one variable; more would take long, and tell nothing new


class Run(NamedTuple):
    """From the row at `start` up to that at `stop`, in the order of time. Its `clarity` is over 1, and infinite
    if it goes on. It `is_whole` if the file has nothing else.
    """

    kind: _Kind
    start: int
    stop: int
    readings: int
    clarity: float
    is_whole: bool


def _runs_in(values: Floats) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The starts, stops and readings of the runs of equal values, which a gap does not end; then of those of gaps."""
    is_gap = np.isnan(values)
    known = values[~is_gap]
    rows = np.flatnonzero(np.append(~is_gap, True))
    firsts, lasts = stretches(known[1:] == known[:-1])
    yield rows[firsts], rows[lasts + 1], lasts + 1 - firsts
    starts, stops = stretches(is_gap)
    yield starts, stops, stops - starts


def longest_runs(values: Floats) -> list[int]:
    """At least 1, so that each grows with denser readings."""
    return [int(readings.max(initial=1)) for _, _, readings in _runs_in(values)]


def long_runs(values: Floats, longest: Floats) -> Iterator[Run]:
    """Those far longer than the reference's `longest`, of equal values and of gaps."""
    limits = np.maximum(FAR_LONGER * longest, _SHORTEST_LIMIT).tolist()
    for kind, (starts, stops, lengths), limit in zip(_KINDS, _runs_in(values), limits, strict=True):
        long = np.flatnonzero(lengths > limit)
        long = long[np.lexsort((lengths[long], stops[long] == len(values)))[-_MOST_RUNS:]]
        for start, stop, readings in np.column_stack((starts[long], stops[long], lengths[long])).tolist():
            goes_on = stop == len(values)
            is_whole = goes_on and (start == 0 or (kind == "stuck" and bool(np.isnan(values[:start]).all())))
            yield Run(kind, start, stop, readings, math.inf if goes_on else readings / limit, is_whole)
