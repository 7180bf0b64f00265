"""The multivariate normal model of data with gaps: EM, and data augmentation (Schafer 1997)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Random
from ..messages import tr
from ..progress import Progress, silent
from .conditionals import Gaps

_WEAKEST_RIDGE = 1e-8  # imaginary cases for each real one
_MOST_AUTOCORRELATION = 0.05  # between two kept draws


class Effort(NamedTuple):
    """EM stops at a change of `tolerance`, or after `steps`. A last change within `settled` is convergence."""

    tolerance: float
    steps: int
    settled: float
    spacing: tuple[int, int]


THOROUGH = Effort(1e-5, 500, 1e-5, (5, 60))
ENOUGH_TO_DETECT = Effort(1e-3, 50, 2e-2, (5, 10))


@dataclass(frozen=True, eq=False)
class Normal:
    mean: Floats
    covariance: Floats

    def fill(self, values: Floats) -> Floats:
        """The cases with each gap at its conditional mean, given that case's observed entries."""
        scale = np.sqrt(np.diag(self.covariance))
        precision = _inverse(self.covariance / np.outer(scale, scale))
        missing = np.isnan(values)
        deviations, _ = Gaps(missing).expect(np.where(missing, 0, (values - self.mean) / scale), precision)
        return np.where(missing, self.mean + deviations * scale, values)

    def draw(self, values: Floats, random: Random) -> Floats:
        """The cases with their gaps drawn, given their observed entries."""
        scale = np.sqrt(np.diag(self.covariance))
        root = np.linalg.cholesky(self.covariance / np.outer(scale, scale))
        free = random.standard_normal(values.shape) @ root.T * scale
        return np.where(np.isnan(values), free + self.fill(values - free), values)


@dataclass(frozen=True, eq=False)
class Fit:
    """The EM estimate. `rate` is its rate of convergence: the ratio of the last two changes."""

    normal: Normal
    converged: bool
    rate: float
    trace: Floats


@dataclass(frozen=True, eq=False)
class Chain:
    """Kept draws, each with the parameters that it was drawn from. `trace` has the means at every step."""

    completions: list[Floats]
    normals: list[Normal]
    trace: Floats
    spacing: int


class NormalModel:
    """Fits and samples the model on standardized columns, revisiting only the incomplete cases."""

    def __init__(self, values: Floats, effort: Effort = THOROUGH) -> None:
        self._effort = effort
        missing = np.isnan(values)
        self._values = values
        self._incomplete = missing.any(axis=1)
        self._cases, self._width = values.shape
        self.centre, self.scale = centre_and_scale(values)
        standard = np.where(missing, 0, (values - self.centre) / self.scale)
        complete = standard[~self._incomplete]
        self._sum = complete.sum(axis=0)
        self._squares = complete.T @ complete
        self._known = standard[self._incomplete]
        self._missing = missing[self._incomplete]
        self._gaps = Gaps(self._missing)
        self._ridge, self._prior_squares = _ridge_prior(values, missing)

    def _moments(self, filled: Floats) -> tuple[Floats, Floats]:
        """The mean, and the centred sums of squares with the prior's."""
        mean = (self._sum + filled.sum(axis=0)) / self._cases
        return mean, self._squares + filled.T @ filled - self._cases * np.outer(mean, mean) + self._prior_squares

    def _unstandardized(self, mean: Floats, covariance: Floats) -> Normal:
        symmetric = (covariance + covariance.T) / 2
        return Normal(self.centre + mean * self.scale, symmetric * np.outer(self.scale, self.scale))

    def fit(self, progress: Progress = silent) -> Fit:
        mean = np.zeros(self._width)
        covariance = np.eye(self._width)
        changes = [math.inf]
        trace = [mean]
        effort = self._effort
        while changes[-1] > effort.tolerance and len(trace) <= effort.steps:
            progress(tr("Fitting the normal model"), len(trace) / effort.steps)
            deviations = np.where(self._missing, 0, self._known - mean)
            expected, spread = self._gaps.expect(deviations, _inverse(covariance), with_spread=True)
            new_mean, squares = self._moments(mean + expected)
            new_covariance = (squares + spread) / (self._cases + self._ridge)
            changes.append(max(np.abs(new_mean - mean).max(), np.abs(new_covariance - covariance).max()))
            mean, covariance = new_mean, new_covariance
            trace.append(mean)
        converged = changes[-1] <= effort.settled
        rate = float(changes[-1] / changes[-2])
        return Fit(self._unstandardized(mean, covariance), converged, rate, self.centre + np.array(trace) * self.scale)

    def augment(self, start: Fit, draws: int, random: Random, progress: Progress = silent) -> Chain:
        """Alternate drawing the parameters (P-step) and the gaps (I-step), from the EM estimate."""
        # The chain forgets its past as fast as EM converges.
        steps = math.log(_MOST_AUTOCORRELATION) / math.log(min(max(start.rate, 1e-9), 0.999))
        spacing = int(np.clip(math.ceil(steps), *self._effort.spacing))
        mean = (start.normal.mean - self.centre) / self.scale
        root: Floats = np.linalg.cholesky(start.normal.covariance / np.outer(self.scale, self.scale)).astype(float)
        filled = self._draw_gaps(mean, root, random)
        completions = []
        normals = []
        trace = [mean]
        for step in range(1, draws * spacing + 1):
            progress(tr("Drawing imputations"), step / (draws * spacing))
            mean, root = self._draw_parameters(filled, random)
            filled = self._draw_gaps(mean, root, random)
            trace.append(mean)
            if step % spacing == 0:
                completed = self._values.copy()
                drawn = self.centre + filled * self.scale
                completed[self._incomplete] = np.where(self._missing, drawn, completed[self._incomplete])
                completions.append(completed)
                normals.append(self._unstandardized(mean, root @ root.T))
        return Chain(completions, normals, self.centre + np.array(trace) * self.scale, spacing)

    def _draw_gaps(self, mean: Floats, root: Floats, random: Random) -> Floats:
        """Draws gaps conditionally: an unconditional draw, plus the conditional mean of its error."""
        free = mean + random.standard_normal(self._known.shape) @ root.T
        inverse_root = np.linalg.inv(root)
        error = np.where(self._missing, 0, self._known - free)
        return free + self._gaps.expect(error, inverse_root.T @ inverse_root)[0]

    def _draw_parameters(self, filled: Floats, random: Random) -> tuple[Floats, Floats]:
        """A mean and a square root of a covariance from the normal-inverse-Wishart, by Bartlett's factors."""
        mean, squares = self._moments(filled)
        freedom = self._cases - 1 + self._ridge - np.arange(self._width)
        factor = np.tril(random.standard_normal((self._width, self._width)), -1)
        factor += np.diag(np.sqrt(random.chisquare(freedom)))
        root = np.linalg.cholesky(squares) @ np.linalg.inv(factor).T
        return mean + root @ random.standard_normal(self._width) / math.sqrt(self._cases), root


def _inverse(matrix: Floats) -> Floats:
    return np.linalg.inv(matrix).astype(float, copy=False)


def centre_and_scale(values: Floats) -> tuple[Floats, Floats]:
    """Each column's observed mean and standard deviation; 0 and 1 where it has none."""
    observed = np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)
    centre = np.nansum(values, axis=0) / observed
    deviation = np.sqrt(np.nansum((values - centre) ** 2, axis=0) / observed)
    return centre, np.where(deviation > 1e-12 * np.abs(centre), deviation, 1.0)


def _ridge_prior(values: Floats, missing: Bools) -> tuple[float, Floats]:
    """A ridge prior's cases and sums of squares: negligible, unless the data is too thin to fix the covariances."""
    ample = 2 * values.shape[1] + 2
    observed = (~missing).astype(float)
    ridge = _WEAKEST_RIDGE * len(values) + max(0.0, ample - float((observed.T @ observed).min()))
    squares = np.full(values.shape[1], ridge)
    for position, column in enumerate(values.T):
        counts = np.unique(column[~missing[:, position]], return_counts=True)[1]
        unusual = int(counts.sum() - counts.max(initial=0))
        if unusual == 0 and len(counts):
            squares[position] = _WEAKEST_RIDGE  # a constant column stays constant
        elif 0 < unusual < ample:
            # The few cases of a rare value could otherwise wander off together with its coefficients.
            squares[position] += counts.sum() / unusual
    return ridge, np.diag(squares)
