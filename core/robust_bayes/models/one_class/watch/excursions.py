"""A series that leaves its limits and stays out: how clearly, and since when."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, stretches
from .periods import FEWEST_PERIODS

SUSTAINED = 3  # periods
_FALSE_ALARMS = 0.02  # for a run like the reference; in simulations the rate is two or three times this
_LEAST_SHIFT = 1  # in standard deviations of a period; less matters to nobody
_CORRELATIONS = (0.1, 0.9)


class Excursion(NamedTuple):
    """From the period at `start` up to that at `stop`. Its `clarity` is over 1; `shift` is its mean departure."""

    start: int
    stop: int
    shift: float
    clarity: float


class Limits(NamedTuple):
    """A series in the reference: its `correlation` is that of one period with the next."""

    centre: float
    deviation: float
    correlation: float
    periods: int

    @classmethod
    def of(cls, series: Floats) -> "Limits | None":
        known = series[~np.isnan(series)]
        if len(known) < FEWEST_PERIODS or not (squares := float(np.square(known - known.mean()).sum())) > 1e-20:
            return None
        seen = float((known[1:] - known.mean()) @ (known[:-1] - known.mean())) / squares
        correlation = float(
            np.clip(seen + (1 + 4 * seen) / len(known), *_CORRELATIONS)
        )  # a short series understates it
        variance = squares / len(known) / (1 - _variance_of_mean(len(known), correlation))
        return cls(float(known.mean()), math.sqrt(variance), correlation, len(known))

    def reach(self, window: int, tests: float) -> float:
        """How far the mean of so many periods may stray, when so many are tried."""
        squared = self.correlation**2
        freedom = max(self.periods * (1 - squared) / (1 + squared) - 1, 3)
        normal = NormalDist().inv_cdf(_FALSE_ALARMS / 2 / tests)
        student = math.sqrt(freedom * math.expm1(normal**2 * (freedom - 1.5) / (freedom - 1) ** 2))  # Wallace's bound
        variance = _variance_of_mean(window, self.correlation) + _variance_of_mean(self.periods, self.correlation)
        return self.deviation * max(student * math.sqrt(variance), _LEAST_SHIFT)


def _variance_of_mean(periods: int, correlation: float) -> float:
    """Of a first-order autoregression with a variance of 1."""
    edges = 2 * correlation * (1 - correlation**periods) / (periods * (1 - correlation) ** 2)
    return ((1 + correlation) / (1 - correlation) - edges) / periods


def excursion_in(series: Floats, limits: Limits, others: int, is_upward: bool = False) -> Excursion | None:
    """The clearest, allowing for the number of `others` that are watched, and for every place that it could lie in."""
    places = np.flatnonzero(~np.isnan(series))
    if not len(places):
        return None
    raw = series[places] - limits.centre
    is_long = len(raw) >= SUSTAINED
    steady = _without_spikes(raw) if is_long else raw
    sums = np.cumsum(np.append(0, steady))
    clarity = shift = 0.0
    middle = 0
    for window in (2**power for power in range(is_long, len(raw).bit_length())):
        means = (sums[window:] - sums[:-window]) / window
        at = int(means.argmax() if is_upward else np.abs(means).argmax())
        own = (means[at] if is_upward else abs(means[at])) / limits.reach(window, others * len(raw))
        if own > clarity:
            clarity, shift, middle = float(own), float(means[at]), at + window // 2
    if clarity <= 1:
        return None
    sign = math.copysign(1, shift)
    first, stop = _extent(sign * steady - min(abs(shift) / 2, 2 * limits.deviation), middle)
    peak = first + int((sign * steady[first:stop]).argmax())
    start = _onset(sign * raw[: min(max(peak + 1, first + FEWEST_PERIODS), stop)], first + SUSTAINED)
    shift = math.copysign(steady[start:stop].mean(), sign)  # of all that is dated, and not only its clearest part
    return Excursion(int(places[start]), int(places[stop - 1]) + 1, shift, clarity)


def _without_spikes(series: Floats) -> Floats:
    """The running median of three. At each end, that of the three there."""
    medians = np.median([series[:-2], series[1:-1], series[2:]], axis=0)
    return np.asarray(np.pad(medians, 1, mode="edge"))


def _extent(excess: Floats, inside: int) -> tuple[int, int]:
    """The stretch around a place that has the greatest sum, as a CUSUM finds it."""
    sums = np.cumsum(np.append(0, excess))
    return int(sums[: inside + 1].argmin()), inside + 1 + int(sums[inside + 1 :].argmax())


def _onset(series: Floats, latest: int) -> int:
    """Where the step or the ramp starts that fits best. A drift began well before it crossed a limit."""
    lengths = np.arange(len(series), 0, -1.0)
    sums = np.cumsum(series[::-1])
    steps = sums[::-1] / np.sqrt(lengths)
    ramps = np.cumsum(sums)[::-1] / np.sqrt(lengths * (lengths + 1) * (2 * lengths + 1) / 6)
    return int(np.maximum(steps, ramps)[:latest].argmax())


def unusual_run(holds: Bools, in_reference: Bools) -> Excursion | None:
    """The longest run of periods in some state, if it lasts or still goes on, and the reference had nothing like it."""
    starts, stops = stretches(holds)
    earlier = np.subtract(*stretches(in_reference)[::-1]).max(initial=0)
    lengths = (stops - starts) * ((stops - starts >= SUSTAINED) | (stops == len(holds)))
    if lengths.max(initial=0) <= 2 * earlier + (earlier > 0):
        return None
    at = lengths.argmax()
    return Excursion(int(starts[at]), int(stops[at]), 0, math.inf)
