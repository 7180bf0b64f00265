"""Cases over time, summed up by period. Rows that follow each other are alike, so levels go by period."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, Ints
from ....phrases import number_text
from ....variables import Cases, Timeline, Variable
from .runs import longest_runs

FEWEST_PERIODS = 10
FULL_SHARE = 0.6  # of a period's usual values; fewer say little of its mean, as nights are not like days
_FEWEST_ROWS = 5  # in a period, for it to have a spread
_PERIODS_WANTED = 40  # where there is no calendar to go by
_MOST_PERIODS = 20_000
_LENGTHS_IN_DAYS = (1, 1 / 24, 1 / 144, 1 / 1440, 7, 30)  # the likeliest to suit come first
_ON_THE_EDGE = 1e-7  # of a period, which a time in days can miss by rounding


class Periods(NamedTuple):
    """The `numbers` of those that hold a case, and their `rows`. The other arrays are periods by variables.

    `jitter` is the root mean square of the differences between one value and the next.
    """

    numbers: Ints
    rows: Ints
    known: Ints
    means: Floats
    jitter: Floats

    def only(self, chosen: Bools) -> "Periods":
        return Periods(
            self.numbers[chosen], self.rows[chosen], self.known[chosen], self.means[chosen], self.jitter[chosen]
        )


class Readings:
    """Cases in the order of time. Those at one time keep their rows' order, and those without one are left out."""

    def __init__(self, times: Floats, attributes: Sequence[Variable], cases: Cases) -> None:
        self._order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
        self._columns = [cases.columns[attribute.name] for attribute in watched_attributes(attributes)]
        self.times = times[self._order]

    def columns(self) -> Iterator[Floats]:
        return (coded.numbers.take(coded.codes.take(self._order)) for coded in self._columns)


class Watch(NamedTuple):
    """What a detector remembers of time. Without a `column` it goes by rows; without a `reference` it has no limits.

    `longest_runs` has each variable's most equal values in a row, and its most gaps.
    """

    column: str | None
    is_dated: bool
    day_first: bool | None
    length: float
    reference: Periods | None
    longest_runs: Ints | None

    def start_of(self, period: int) -> str | int:
        return self.moment(period * self.length, self.length < 1)

    def moment(self, time: float, has_clock: bool) -> str | int:
        """As ISO, as a number, or as a row."""
        if not self.is_dated:
            return number_text(float(f"{time:.12g}")) if self.column else max(int(time), 1)
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(86400 * time))
        return moment.isoformat(timespec="minutes") if has_clock else moment.date().isoformat()


def watched_attributes(attributes: Sequence[Variable]) -> list[Variable]:
    return [attribute for attribute in attributes if attribute.is_continuous]


def watch_of(timeline: Timeline, rows: Ints, attributes: Sequence[Variable], cases: Cases) -> Watch:
    """From the targets, which are these `rows` of the timeline."""
    readings = Readings(timeline.times[rows], attributes, cases)
    length = _length_for(readings.times, timeline.is_dated)
    reference = periods_of(readings, length) if length and watched_attributes(attributes) else None
    longest = None
    if reference and np.median(reference.rows) >= _FEWEST_ROWS:  # smaller periods hide no run
        longest = np.array([longest_runs(values) for values in readings.columns()])
    name = timeline.column.name if timeline.column else None
    return Watch(name, timeline.is_dated, timeline.day_first, length, reference, longest)


def _length_for(times: Floats, is_dated: bool) -> float:
    """A period's length, or 0 if there would be too few."""
    if not len(times) or not 1e-12 < (span := float(np.ptp(times))) < 1e15:
        return 0
    power = 10.0 ** math.floor(math.log10(span / _PERIODS_WANTED))
    round_ones = sorted(
        (power * step for step in (1, 2, 5, 10, 20, 50)), key=lambda each: abs(math.log(each * _PERIODS_WANTED / span))
    )
    sizes = {
        each: np.unique(_numbers(times, each), return_counts=True)[1]
        for each in (_LENGTHS_IN_DAYS if is_dated else round_ones)
    }
    enough = [length for length, rows in sizes.items() if FEWEST_PERIODS <= len(rows) <= _MOST_PERIODS]
    return next((length for length in enough if np.median(sizes[length]) >= _FEWEST_ROWS), next(iter(enough), 0))


def _numbers(times: Floats, length: float) -> Ints:
    return np.asarray(np.floor((times / length).clip(-1e18, 1e18) + _ON_THE_EDGE), np.int64)


def periods_of(readings: Readings, length: float) -> Periods:
    numbers = _numbers(readings.times, length)
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1] - 1))
    columns = []
    for values in readings.columns():
        steps = np.diff(values, prepend=np.nan)
        steps[starts] = np.nan
        known, means = _means(values, starts)
        pairs, squares = _means(np.square(steps, out=steps), starts)
        columns.append((known, means, np.where(pairs >= _FEWEST_ROWS - 2, np.sqrt(squares), np.nan)))
    known, means, jitter = (np.column_stack(each) for each in zip(*columns, strict=True))
    return Periods(numbers[starts], np.diff(starts, append=len(numbers)), known, means, jitter)


def _means(values: Floats, starts: Ints) -> tuple[Ints, Floats]:
    """Each run's number of known values, and their mean. The `values` are spoilt."""
    is_gap = np.isnan(values)
    values[is_gap] = 0
    known = np.add.reduceat(~is_gap, starts, dtype=np.int64)
    return known, np.add.reduceat(values, starts) / np.where(known, known, np.nan)
