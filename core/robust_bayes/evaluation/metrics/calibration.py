"""Calibration: whether estimated probabilities match observed frequencies."""

from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, narrow, or_ones, product, quantiles, tally, total, total_of_squares
from ...cautions import Caution
from ...decisions import probability
from ...messages import Later, tr
from ...newton import LogisticLoss, minimize
from ...phrases import chance_text, percent, with_interval
from ...reports import Line
from ...variables import Weighed
from .confidence_intervals import (
    Interval,
    around,
    bootstrap_errors,
    group_size,
    is_simple,
    sandwich,
    share_interval,
    wilson,
)

_MOST_BINS = 10
_FEWEST_BINS = 2
_CASES_A_BIN = 25
_LEAST_ERROR = 0.05  # a ratio nearer to 1 than this is no fault, however sure it is
_RIGHT_LEVEL = (0.8, 1.25)  # an interval inside these ends shows that little is amiss
_RIGHT_SLOPE = (0.7, 1.4)


class RiskLevel(NamedTuple):
    """The mean estimated risk of a class, against the share of the cases that have it.

    `observed_interval` is the range of that share for these risks.
    `in_the_large` is what must be added to every log-odds to make the two agree. With one class only it is None.
    """

    expected: float
    observed: float
    observed_interval: Interval | None
    in_the_large: float | None
    in_the_large_interval: Interval | None

    @property
    def values(self) -> dict[str, float | None]:
        return {"observed_over_expected": self.observed / self.expected, "calibration_in_the_large": self.in_the_large}

    @property
    def intervals(self) -> dict[str, Interval | None]:
        ends = self.observed_interval
        return {
            "observed_over_expected": (ends[0] / self.expected, ends[1] / self.expected) if ends else None,
            "calibration_in_the_large": self.in_the_large_interval,
        }

    @property
    def _ratios(self) -> tuple[float, float, float]:
        """Judged on the rarer side: 90% where 80% had it is as wrong as 10% where 20% had it."""
        rarer = max(min(self.expected, 1 - self.expected), 1e-12)
        shares = (self.observed, *(self.observed_interval or (0, 1)))
        ratio, low, high = (1 + (share - self.expected) / rarer for share in shares)
        return ratio, low, high

    @property
    def state(self) -> Literal["good", "doubtful", "bad"]:
        ratio, low, high = self._ratios
        if _side_of_one(ratio, (low, high)):
            return "bad"
        return "good" if _RIGHT_LEVEL[0] <= low and high <= _RIGHT_LEVEL[1] else "doubtful"

    def in_a_sentence(self, outcome: str) -> str:
        ratio, low, high = self._ratios
        least_shift, greatest_shift = self.in_the_large_interval or (0, 0)
        seems_off = low > 1 or high < 1 or least_shift > 0 or greatest_shift < 0
        if self.state == "good":
            sentence = Later("Its chances of {outcome} are at about the right level: {figures}.")
        elif self.state == "bad" and ratio > 1:
            sentence = Later("Its chances of {outcome} are too low: {figures}.")
        elif self.state == "bad":
            sentence = Later("Its chances of {outcome} are too high: {figures}.")
        elif seems_off and ratio > 1:
            sentence = Later("Its chances of {outcome} seem too low: {figures}.")
        elif seems_off:
            sentence = Later("Its chances of {outcome} seem too high: {figures}.")
        else:
            sentence = Later(
                "These cases cannot tell whether its chances of {outcome} are at the right level: {figures}."
            )
        shares = {"expected": chance_text(self.expected), "observed": percent(self.observed, 0)}
        return sentence(outcome=outcome, figures=tr("{expected} on average, against {observed} observed", **shares))


def _side_of_one(ratio: float, interval: Interval) -> int:
    """1 if the ratio is clearly above 1, −1 if it is clearly below, and otherwise 0."""
    if abs(ratio - 1) < _LEAST_ERROR:
        return 0
    return int(interval[0] > 1) - int(interval[1] < 1)


def risk_level_of(log_odds: Floats, is_positive: Bools | Floats, sample: Weighed) -> RiskLevel:
    """`is_positive` may hold pseudo-values."""
    cases = sample.mass
    events = total(is_positive, sample.masses)
    observed = events / cases
    expected = max(total(probability(log_odds), sample.masses) / cases, 1e-15)
    if round(observed, 12) in (0, 1):
        observed = round(observed)
        return RiskLevel(expected, observed, wilson(observed, sample.effective_total / group_size(sample)), None, None)
    # Observed and expected rise and fall together between samples, so the error comes from the residuals.
    residuals = is_positive - observed / expected * probability(log_odds)
    squares = total_of_squares(residuals, sample.squared_masses)
    if sample.groups is not None:
        squares = sandwich(np.eye(1), residuals[None], sample).item()
    # One surprise is added, or a few cases that all came out as predicted would look certain.
    effective_cases = observed * (1 - observed) * cases**2 / (squares + 1)
    shares = expected, observed, None if np.isnan(squares) else wilson(observed, effective_cases)
    loss = LogisticLoss(np.broadcast_to(1.0, (1, len(log_odds))), is_positive, sample.masses, log_odds)
    shift = minimize(loss, np.zeros(1)).point.item()
    variance = 1 / max(loss.curvature().item(), 1e-12)
    if not is_simple(sample):
        residuals = is_positive - probability(log_odds + shift)
        variance = sandwich(np.array([[variance]]), residuals[None], sample).item()
    return RiskLevel(*shares, shift, around(shift, variance**0.5))


class Calibration(NamedTuple):
    """The curve has a point for each bin of about equal numbers. Where no fit exists, its figures are None."""

    estimated: list[float]
    observed: list[float]
    observed_intervals: list[Interval | None]
    intercept: float | None = None
    slope: float | None = None
    intercept_interval: Interval | None = None
    slope_interval: Interval | None = None

    @property
    def line(self) -> Line:
        points = zip(self.observed, self.observed_intervals, strict=True)
        bars = np.abs([np.subtract(interval or (share, share), share) for share, interval in points]).T.tolist()
        return Line("", self.estimated, self.observed, y_error=bars)

    @property
    def cautions(self) -> list[Caution]:
        """On a slope that is clearly off."""
        slope = self.slope or 1
        interval = self.slope_interval or (1, 1)
        if not _side_of_one(slope, interval):
            return []
        return [Caution("too cautious" if slope > 1 else "too extreme", {"slope": float(slope)})]

    def slope_in_a_sentence(self) -> str:
        if self.slope is None:
            return tr("No calibration slope can be fitted, as the outcomes' estimates do not overlap.")
        low, high = self.slope_interval or (-np.inf, np.inf)
        side = _side_of_one(self.slope, (low, high))
        slope = with_interval(self.slope, self.slope_interval, ".2f")
        figure = tr("the calibration slope is {slope}, where 1 is ideal", slope=slope)
        if side > 0:
            return tr("The probabilities are too cautious: {reason}.", reason=figure)
        if side < 0:
            return tr("The probabilities are too extreme: {reason}.", reason=figure)
        if _RIGHT_SLOPE[0] <= low and high <= _RIGHT_SLOPE[1]:
            return tr("The probabilities have about the right spread: {reason}.", reason=figure)
        return tr(
            "These cases cannot tell whether the probabilities are too extreme or too cautious: {reason}.",
            reason=figure,
        )


def _curve(log_odds: Floats, is_positive: Bools, sample: Weighed) -> Calibration:
    shares = probability(log_odds)
    wanted = int(np.clip(sample.effective_total // _CASES_A_BIN, _FEWEST_BINS, _MOST_BINS))
    edges = quantiles(shares, or_ones(sample.masses, len(shares)), np.arange(1, wanted), wanted)
    bins = narrow(np.searchsorted(edges, shares), wanted)
    is_used = tally(bins, wanted) > 0

    def sums(values: Ints | None) -> Floats:
        return tally(bins, wanted, values)[is_used]

    def means(values: Floats | Bools, weights: Ints | None) -> Floats:
        return sums(product(values, weights)) / sums(weights)

    estimated = means(shares, sample.masses).tolist()
    observed = means(is_positive, sample.masses).tolist()
    sizes = (sums(sample.masses) ** 2 / sums(sample.squared_masses)).tolist()
    errors: list[float | None] = [None] * len(sizes)
    if sample.groups is not None:
        errors = bootstrap_errors(sample, lambda draws: [means(is_positive, draw) for draw in draws]).tolist()
    intervals = [share_interval(*point, group_size(sample)) for point in zip(observed, sizes, errors, strict=True)]
    return Calibration(estimated, observed, intervals)


def calibration_of(log_odds: Floats, is_positive: Bools, sample: Weighed) -> Calibration:
    curve = _curve(log_odds, is_positive, sample)
    if _lie_below(log_odds, is_positive) or _lie_below(log_odds, ~is_positive):
        return curve  # the slope would be infinite
    point, standard_errors = _logistic_fit(log_odds, is_positive, sample)
    (intercept, slope) = point.tolist()
    (intercept_se, slope_se) = standard_errors.tolist()
    return Calibration(*curve[:3], intercept, slope, around(intercept, intercept_se), around(slope, slope_se))


def _lie_below(log_odds: Floats, chosen: Bools) -> bool:
    """Whether the chosen cases have none of the others beneath them."""
    return bool(log_odds[chosen].max() <= log_odds[~chosen].min() + 1e-9)


def _logistic_fit(log_odds: Floats, is_positive: Bools, sample: Weighed) -> tuple[Floats, Floats]:
    """a and b of p(class) = 1 / (1 + exp(−a − b × log-odds)), and their standard errors."""
    design = np.stack(np.broadcast_arrays(1.0, log_odds))
    loss = LogisticLoss(design, is_positive, sample.masses)
    point = minimize(loss, min(np.zeros(2), np.array([0.0, 1.0]), key=lambda start: loss(start)[0])).point
    covariance = np.asarray(np.linalg.pinv(loss.curvature()), float)
    if not is_simple(sample):
        covariance = sandwich(covariance, design * (is_positive - probability(point @ design)), sample)
    return point, np.sqrt(np.abs(covariance.diagonal()))
