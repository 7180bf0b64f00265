"""95% confidence intervals. The sample is the distinct cases, at their effective number, or else their groups."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints, or_ones, pieces, total, total_of_squares
from ...phrases import p_text, with_interval
from ...variables import Weighed

Interval = tuple[float, float]

Z = 1.959963984540054
_MOST_DRAWS = 1000
_FEWEST_DRAWS = 200
_MOST_DRAWN_CASES = 2 * 10**7
_PIECE_CELLS = 2**15


def wilson(share: float, cases: float) -> Interval:
    """Wilson's score interval for a proportion."""
    pull = Z**2 / cases
    reach = Z * math.sqrt(share * (1 - share) / cases + pull / (4 * cases))
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return (max(low, 0.0) if share else 0.0), (min(high, 1.0) if share < 1 else 1.0)


def around(value: float, error: float, least: float = -math.inf, most: float = math.inf) -> Interval | None:
    return None if math.isnan(error) else (max(value - Z * error, least), min(value + Z * error, most))


class Difference(NamedTuple):
    value: float
    interval: Interval | None
    p: float | None

    @classmethod
    def of(cls, value: float, error: float) -> "Difference":
        if math.isnan(error):
            return cls(value, None, None)
        return cls(
            value, around(value, error), math.erfc(abs(value) / error / math.sqrt(2)) if error else float(not value)
        )

    @classmethod
    def of_mean(cls, differences: Floats, sample: Weighed) -> "Difference":
        """From each case's own."""
        mean = total(differences, sample.masses) / sample.mass
        return cls.of(mean, _error_of_mean(differences, sample) if sample.total > 1 else math.nan)

    @property
    def sign(self) -> int:
        """1 or −1 if the interval lies on that side of 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)

    def cells(self, form: str) -> tuple[str, str]:
        """For a table: the value with its interval, and p."""
        return with_interval(self.value, self.interval, form), "–" if self.p is None else p_text(self.p)


def _error_of_mean(values: Floats, sample: Weighed) -> float:
    if sample.groups is not None:
        return float(bootstrap_errors(sample, lambda draws: draws @ values / draws.sum(axis=1)))
    squares = total_of_squares(values - total(values, sample.masses) / sample.mass, sample.squared_masses)
    return math.sqrt(squares * sample.total / (sample.total - 1)) / sample.mass


def share_interval(share: float, cases: float, error: float | None = None, group_size: float = 1) -> Interval | None:
    """Wilson's interval; for grouped cases, at the effective sample size that `error` implies."""
    if error is None:
        return wilson(share, cases)
    if math.isnan(error):
        return None
    effective = share * (1 - share) / error**2 if error > 1e-12 and 0 < share < 1 else max(cases / group_size, 1)
    return wilson(share, min(effective, cases))


def loss_interval(mean: float, losses: Floats, sample: Weighed) -> Interval | None:
    """A log-normal interval, as losses are skewed and never negative."""
    if sample.total < 2 or mean <= 0:
        return None
    logs = around(math.log(mean), _error_of_mean(losses, sample) / mean, most=700)
    return (math.exp(logs[0]), math.exp(logs[1])) if logs else None


def units_of(sample: Weighed) -> Ints:
    """Each row's independent unit, numbered from 0: its group, or else itself."""
    return np.arange(len(sample)) if sample.groups is None else np.unique(sample.groups, return_inverse=True)[1]


def group_size(sample: Weighed) -> float:
    return 1 if sample.groups is None else sample.total / np.count_nonzero(np.bincount(sample.groups))


def bootstrap_errors(sample: Weighed, statistic: Callable[[Ints], Any], cost: int = 1) -> Floats:
    """Standard errors, from a seeded bootstrap of the groups; NaN where there is none.

    `statistic` takes the rows' masses, draws by rows, in `cost` passes over them. It gives a result for each draw,
    which is NaN where it is undefined.
    """
    assert sample.groups is not None
    members = units_of(sample)
    counts = or_ones(sample.masses, len(sample))
    count = int(members.max()) + 1
    random = np.random.default_rng(0)
    draws = min(max(_MOST_DRAWN_CASES // (cost * len(members)), _FEWEST_DRAWS), _MOST_DRAWS)
    replicates = []
    for piece in pieces(draws, max(_PIECE_CELLS // len(members), 1)):
        drawn = random.integers(count, size=(piece.stop - piece.start, count))
        times = np.array([np.bincount(groups, minlength=count) for groups in drawn])
        with np.errstate(divide="ignore", invalid="ignore"):
            replicates.append(statistic(times.take(members, axis=1) * counts))
    errors = np.ma.filled(np.ma.masked_invalid(np.concatenate(replicates)[..., None]).std(axis=0), np.nan)[..., 0]
    return np.asarray(errors * small_sample_factor(count))


def is_simple(sample: Weighed) -> bool:
    """Whether the cases are independent and count alike, so that a fit's own covariance holds."""
    return sample.groups is None and sample.weights is None


def sandwich(covariance: Floats, scores: Floats, sample: Weighed) -> Floats:
    """The robust covariance of a fit to weighted or grouped cases. `scores` are parameters by rows, for one case."""
    if sample.groups is None:
        by_case = covariance @ scores
        return np.asarray(by_case * or_ones(sample.squared_masses, len(sample)) @ by_case.T)
    scores = scores * or_ones(sample.masses, len(sample))
    by_group = covariance @ np.array([np.bincount(sample.groups, row) for row in scores])
    return np.asarray(by_group @ by_group.T * small_sample_factor(round(sample.total / group_size(sample))) ** 2)


def small_sample_factor(groups: int) -> float:
    """Inflates a standard error from few groups: Bessel's factor, times Student's t over Z."""
    from scipy.special import stdtrit

    if groups < 2:
        return math.nan
    return math.sqrt(groups / (groups - 1)) * float(stdtrit(groups - 1, 0.975)) / Z
