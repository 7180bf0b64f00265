"""The loss that the weights w and the intercepts b minimize. With caution λ it is

(1 − λ) × log-loss at the best estimate + λ × worst-case log-loss + 2 Σ (w_i − centre_i)² + Σ b_c² / 2

Each case sees the counts less its own weight. The worst case gives the true class its lower conditionals and each rival
its upper ones, so that an attribute pays for its gaps.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ....arrays import Floats, pieces
from .left_out import Column, LeftOut

_SAFE_MARGIN = 600.0  # whose exponential, summed over any number of classes, is still a float
_PIECE_CELLS = 2**15  # which stay in the processor's cache
WEIGHT_STIFFNESS = 4.0  # the second derivative of its penalty
_INTERCEPT_STIFFNESS = 1.0


class WeightLoss:
    """A function of the weights followed by the intercepts. Arrays are rivals by cases."""

    def __init__(self, cases: LeftOut, columns: Sequence[Column], caution: float, stride: int = 1) -> None:
        """With a `stride`, only every so many cases count."""
        self.terms = len(columns)
        self._classes = cases.class_count
        rows = slice(None, None, stride)
        self._truth = cases.truth[rows]
        self._rivals = cases.rivals[:, rows]
        self._weights = cases.weights if isinstance(cases.weights, float) else cases.weights[rows]
        self._prior_margins = cases.prior_margins[:, rows]
        self.centre = np.array([column.centre for column in columns] + [0] * self._classes, float)
        self._stiffness = np.repeat([WEIGHT_STIFFNESS, _INTERCEPT_STIFFNESS], [self.terms, self._classes])
        doubts = {at: column.doubt for at, column in enumerate(columns) if column.doubt is not None and caution}
        self._gappy = np.array(list(doubts), np.intp)
        self._shares = [1 - caution, caution] if doubts else [1.0]
        self._evidence = np.array([column.evidence[:, rows].ravel() for column in columns])
        self._doubts = np.array([doubt[:, rows].ravel() for doubt in doubts.values()]).reshape(-1, self._rivals.size)
        self._chances: list[Floats] = []

    @property
    def cells(self) -> int:
        return len(self.centre) * self._rivals.size

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""
        weights = point[: self.terms]
        intercepts = point[self.terms :]
        offset = point - self.centre
        loss = self._stiffness @ offset**2 / 2
        gradient = self._stiffness * offset
        best = self._prior_margins + intercepts.take(self._rivals) - intercepts.take(self._truth)
        best += (weights @ self._evidence).reshape(best.shape)
        views = [best, best + (weights[self._gappy] @ self._doubts).reshape(best.shape)] if len(self._gappy) else [best]
        self._chances = []
        blended = np.zeros(best.shape)
        for share, margins in zip(self._shares, views, strict=True):
            losses, chances = _log_loss(margins)
            loss += share * (losses * self._weights).sum()
            weighed = share * self._weights * chances
            blended += weighed
            self._chances.append(chances)
        gradient[: self.terms] += self._evidence @ blended.ravel()
        gradient[self._gappy] += self._doubts @ weighed.ravel()
        gradient[self.terms :] += np.bincount(self._rivals.ravel(), blended.ravel(), self._classes)
        gradient[self.terms :] -= np.bincount(self._truth, blended.sum(axis=0), self._classes)
        return float(loss), gradient

    def chances_at(self, point: Floats) -> Floats:
        """Each rival's probability, at the best estimates."""
        self(point)
        return self._chances[0]

    def curvature(self) -> Floats:
        """The Hessian where the loss was last taken: the covariance of the evidence under each case's chances."""
        hessian: Floats = np.diag(self._stiffness)
        weights: Floats = np.full(len(self._truth), self._weights, np.float32)
        for share, slopes, chances in zip(self._shares, self._slopes, self._chances, strict=True):
            for rows in pieces(chances.shape[1], max(_PIECE_CELLS // slopes[..., 0].size, 256)):
                hessian += share * covariance(slopes[..., rows], chances[:, rows].astype(np.float32), weights[rows])
        return hessian

    @cached_property
    def _slopes(self) -> list[Floats]:
        """The margins' derivatives by parameter. They only steer the search, so single precision will do."""
        classes = np.arange(self._classes)[:, None, None]
        of_intercepts = (self._rivals == classes).astype(np.float32) - (self._truth == classes)
        of_weights = self._evidence.reshape(-1, *self._rivals.shape)
        best: Floats = np.concatenate([of_weights, of_intercepts], dtype=np.float32)
        if not len(self._gappy):
            return [best]
        worst = best.copy()
        worst[self._gappy] += self._doubts.reshape(-1, *self._rivals.shape)
        return [best, worst]


def _log_loss(margins: Floats) -> tuple[Floats, Floats]:
    """Each case's loss, and each rival's chance. The true class has a margin of 0."""
    if margins.max() < _SAFE_MARGIN:  # the usual case, in half the time
        chances = np.exp(margins)
        total = chances.sum(axis=0) + 1
        return np.log(total), np.divide(chances, total, out=chances)
    top = margins.max(axis=0, initial=0)
    chances = np.exp(margins - top)
    total = chances.sum(axis=0) + np.exp(-top)
    return top + np.log(total), chances / total


def covariance(slopes: Floats, chances: Floats, weights: Floats) -> Floats:
    """The slopes' covariance, summed over weighted cases. The true class has the remaining chance, and no slope."""
    if len(chances) == 1:  # the same, in half the time
        return np.asarray(slopes[:, 0] * (weights * chances * (1 - chances)) @ slopes[:, 0].T)
    means = (slopes * chances).sum(axis=1)
    flat = slopes.reshape(len(slopes), -1)
    return np.asarray(flat * (weights * chances).ravel() @ flat.T - means * weights @ means.T)
