"""Logistic fits: by maximum likelihood, with Firth's penalty, or with a ridge. A design is parameters by cases."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones, pieces
from ...decisions import by_class, log_shares, probability
from ...newton import LogisticLoss, minimize
from ...variables import Weighed
from ..metrics.confidence_intervals import is_simple

_SEPARATED = 100  # a standard error, on columns of about unit size, that only separation gives
_MOST_FOR_NEWTON = 400  # parameters; beyond, the Hessian costs more than it saves
_CLOSE_ENOUGH = 1e-6  # for a model that only predicts


class Coefficients(NamedTuple):
    """`freedom` is that of Student's t, and is infinite where the fit's own covariance holds."""

    values: Floats
    variances: Floats
    freedom: float
    is_separated: bool


@dataclass(eq=False)
class _FirthLoss:
    """The log-loss less half the log-determinant of the information, which keeps every estimate finite."""

    plain: LogisticLoss

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        value, gradient = self.plain(point)
        design = self.plain.design
        information = self.curvature() + 1e-12 * np.eye(len(point))
        risks = probability(point @ design)
        weights = or_ones(self.plain.masses, len(risks)) * risks * (1 - risks)
        leverages = weights * (np.linalg.inv(information) @ design * design).sum(axis=0)
        return value - np.linalg.slogdet(information)[1] / 2, gradient - design @ (leverages * (0.5 - risks))

    def curvature(self) -> Floats:
        return self.plain.curvature()


def coefficients(design: Floats, outcomes: Bools, sample: Weighed, by_firth: bool, start: Floats) -> Coefficients:
    """With weights or groups the variances are the sandwich's, as in a survey."""
    plain = LogisticLoss(design, outcomes, sample.masses)
    point, converged = minimize(_FirthLoss(plain) if by_firth else plain, start)
    plain(point)
    covariance = np.linalg.inv(plain.curvature() + 1e-12 * np.eye(len(point)))
    is_separated = not (converged and 0 < covariance.diagonal().min() <= covariance.diagonal().max() < _SEPARATED**2)
    if is_simple(sample):
        return Coefficients(point, covariance.diagonal().astype(float), np.inf, is_separated)
    influences = covariance @ design * (outcomes - probability(point @ design))
    if sample.groups is None:
        units = sample.total
        squares = influences**2 @ or_ones(sample.squared_masses, len(sample))
    else:
        units = int(np.count_nonzero(np.bincount(sample.groups)))
        masses = or_ones(sample.masses, len(sample))
        squares = np.array([np.square(np.bincount(sample.groups, row * masses)).sum() for row in influences])
    return Coefficients(point, squares * units / max(units - 1, 1), max(units - len(design), 1), is_separated)


@dataclass(eq=False)
class _RidgeLoss:
    """The log-loss plus the coefficients' squares over twice the `strength`. The first row of the design is ones.

    Two classes have one set of coefficients, and more have one each.
    """

    design: Floats
    labels: Ints
    masses: Ints
    sets: int
    strength: float

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        slopes = point.reshape(self.sets, -1)
        logs = log_chances(slopes, self.design)
        self._chances = np.exp(logs[-self.sets :])
        errors = (self._chances - (self.labels == np.arange(len(logs))[-self.sets :, None])) * self.masses
        penalized = slopes * (np.arange(len(self.design)) > 0)
        value = (
            np.square(penalized).sum() / (2 * self.strength)
            - logs[self.labels, np.arange(len(self.labels))] @ self.masses
        )
        return float(value), (errors @ self.design.T + penalized / self.strength).ravel()

    def curvature(self) -> Floats:
        size = len(self.design)
        hessian = np.diag(np.tile(np.arange(size) > 0, self.sets) / self.strength + 1e-6)
        for rows in pieces(len(self.labels), 2**12):
            design = self.design[:, rows] * np.sqrt(self.masses[rows])
            scaled = (self._chances[:, None, rows] * design).reshape(self.sets * size, -1)
            hessian -= scaled @ scaled.T
            for at in range(self.sets):
                own = slice(at * size, (at + 1) * size)
                hessian[own, own] += scaled[own] @ design.T
        return hessian


def log_chances(slopes: Floats, design: Floats) -> Floats:
    """Classes by cases."""
    return log_shares(by_class(slopes @ design))


def ridge_slopes(design: Floats, labels: Ints, masses: Ints, strength: float) -> Floats:
    """`labels` count from 0, and all occur. `strength` is scikit-learn's C."""
    sets = 1 if labels.max() == 1 else int(labels.max()) + 1
    loss = _RidgeLoss(design, labels, masses, sets, strength)
    start = np.zeros(sets * len(design))
    if len(start) <= _MOST_FOR_NEWTON:
        return minimize(loss, start, tolerance=_CLOSE_ENOUGH).point.reshape(sets, -1)
    from scipy import optimize

    found = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, options={"maxiter": 1000, "ftol": 1e-7})
    return np.asarray(found.x).reshape(sets, -1)
