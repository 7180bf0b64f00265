"""Newton's method for a convex loss, and the logistic losses that RoC minimizes with it."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from .arrays import Bools, Floats, Ints, or_ones, pieces
from .messages import tr
from .progress import Progress, silent

MAX_STEPS = 100
_MAX_HALVINGS = 70
_BLOCK_PIVOTS = 12
_LEAST_CURVATURE = 1e-9  # so that a flat direction still has a step
_SUFFICIENT_FALL = 1e-4  # Armijo's share of the fall that a step promises


class Loss(Protocol):
    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""

    def curvature(self) -> Floats:
        """The Hessian where the loss was last taken."""


class Minimum(NamedTuple):
    point: Floats
    converged: bool


def minimize(
    loss: Loss,
    start: Floats,
    *,
    floor: Floats | None = None,
    tolerance: float = 1e-10,
    keep_curvature_below: float = 0,
    progress: Progress = silent,
) -> Minimum:
    """Steps until one promises less than `tolerance`. No parameter goes below its `floor`.

    A costly Hessian is used again after a step that gained under `keep_curvature_below`, as a share of the loss.
    """
    floor = np.full(len(start), -np.inf) if floor is None else floor
    point = start
    value, gradient = loss(point)
    hessian = loss.curvature()
    for step in range(MAX_STEPS):
        progress(tr("Fitting"), step / (step + 4))
        direction = _bounded_step(hessian, gradient, floor - point)
        if abs(gradient @ direction) < tolerance * max(value / 100, 1):
            return Minimum(np.maximum(point + direction, floor), True)
        for length in 0.5 ** np.arange(_MAX_HALVINGS):
            trial = np.maximum(point + length * direction, floor)
            trial_value, trial_gradient = loss(trial)
            if trial_value <= value + _SUFFICIENT_FALL * gradient @ (trial - point):
                break
        else:
            break
        if value - trial_value >= keep_curvature_below * trial_value:
            hessian = loss.curvature()
        point, value, gradient = trial, trial_value, trial_gradient
    return Minimum(point, False)


def _bounded_step(hessian: Floats, gradient: Floats, least: Floats) -> Floats:
    """The minimum of the loss's quadratic model among the steps of at least `least`, by block pivoting."""
    hessian = hessian + _LEAST_CURVATURE * np.diag(1 + 1e-3 * hessian.diagonal())
    free = (least < 0) | (gradient < 0)
    for attempt in range(_BLOCK_PIVOTS + 10 * len(least)):
        step = np.where(free, 0, least)
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], (gradient + hessian @ step)[free])
        wrong = np.flatnonzero(np.where(free, step < least, gradient + hessian @ step < -1e-9))
        if not len(wrong):
            break
        free[wrong if attempt < _BLOCK_PIVOTS else wrong[-1]] ^= True  # one at a time is slow, but cannot cycle
    return np.maximum(step, least)


def one_blas_thread() -> Any:
    """On small products, threads that wait for a busy core cost many times the work."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


@dataclass(eq=False)
class LogisticLoss:
    """The log-loss of log-odds `point @ design + offsets`. `design` has a row for each parameter."""

    design: Floats
    outcomes: Bools | Floats
    masses: Ints | None = None
    offsets: Floats | None = None

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        value = 0.0
        gradient = np.zeros(len(point))
        self._hessian = np.zeros((len(point), len(point)))
        for rows in pieces(len(self.outcomes)):
            design = self.design[:, rows]
            masses = or_ones(self.masses, len(self.outcomes))[rows]
            log_odds = point @ design + (0 if self.offsets is None else self.offsets[rows])
            lesser_odds = np.exp(-np.abs(log_odds))
            lesser_risks = lesser_odds / (1 + lesser_odds)
            risks = np.abs((log_odds > 0) - lesser_risks)
            value += (masses * (np.log1p(lesser_odds) + np.maximum(log_odds, 0) - self.outcomes[rows] * log_odds)).sum()
            gradient += design @ (masses * (risks - self.outcomes[rows]))
            self._hessian += design * (masses * lesser_risks * (1 - lesser_risks)) @ design.T
        return value, gradient

    def curvature(self) -> Floats:
        return self._hessian


@dataclass(eq=False)
class RescalingLoss:
    """The log-loss of intercepts + slope × `scores`, which are classes by cases. The slope is the last parameter.

    `stiffness` draws each parameter towards leaving the scores as they are.
    """

    scores: Floats
    truth: Ints
    masses: Ints
    stiffness: Floats

    @property
    def unchanged(self) -> Floats:
        return np.append(np.zeros(len(self.scores)), 1.0)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        own = self.truth, np.arange(len(self.truth))
        moved = point[-1] * self.scores + point[:-1, None]
        moved -= moved.max(axis=0)
        odds = np.exp(moved)
        totals = odds.sum(axis=0)
        self._chances = odds / totals
        self._spread = self.scores - (self._chances * self.scores).sum(axis=0)
        by_class = self._chances @ self.masses - np.bincount(self.truth, self.masses, len(self.scores))
        gradient = np.append(by_class, -self._spread[own] @ self.masses)
        change = point - self.unchanged
        value = (np.log(totals) - moved[own]) @ self.masses + self.stiffness @ change**2 / 2
        return float(value), gradient + self.stiffness * change

    def curvature(self) -> Floats:
        expected = self._chances * self.masses
        hessian = np.zeros((len(self.stiffness), len(self.stiffness)))
        hessian[:-1, :-1] = np.diag(expected.sum(axis=1)) - expected @ self._chances.T
        hessian[-1, :-1] = hessian[:-1, -1] = (expected * self._spread).sum(axis=1)
        hessian[-1, -1] = (expected * self._spread**2).sum()
        return hessian + np.diag(self.stiffness)
