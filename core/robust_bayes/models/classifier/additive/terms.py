"""One effect while it is fitted: its posterior beside the others, from sums of residuals and information by cell.

Arrays have a row for each score. Two classes have one score, the log-odds of the second.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, narrow
from ....classifier_kinds import Trend
from ....scorecards import Effect
from .bases import Basis, PairSide
from .monotone import monotone
from .sample import Sample
from .scales import Scale

SIZES = np.array([0.01, 0.03, 0.06, 0.12, 0.25, 0.5, 1, 2, 4])  # the prior's standard deviations, in log-odds
_STALE = 0.2  # the change in a cell's information after which its directions are worked out anew


class Sums(NamedTuple):
    """All that some cases say of an effect: its log-likelihood is `target` · table − `information` · table² / 2."""

    information: Floats
    target: Floats


class Directions:
    """Directions in which both the prior and the information are diagonal, for all the bases side by side."""

    def __init__(self, bases: Sequence[Basis], information: Floats) -> None:
        columns = []
        precisions = []
        for basis in bases:
            centred = basis.columns - (information @ basis.columns / information.sum(axis=1, keepdims=True))[:, None]
            own_precisions, rotation = np.linalg.eigh(centred.mT * information[:, None] @ centred)
            columns.append(basis.columns @ rotation)
            precisions.append(own_precisions.clip(0))
        self.lengths = np.array([basis.columns.shape[1] for basis in bases])
        self.columns: Floats = np.concatenate(columns, axis=2)  # scores by cells by directions
        self.precisions: Floats = np.concatenate(precisions, axis=1)
        self.prices = np.array([basis.price for basis in bases]) + np.log(len(bases))

    def along(self, target: Floats) -> Floats:
        return np.asarray((target[:, None] @ self.columns)[:, 0])

    def evidence(self, signal: Floats, precisions: Floats) -> tuple[Floats, Floats]:
        """The log Bayes factors, sizes by scores by bases; and the variances, sizes by scores by directions."""
        shrinkage = 1 / (1 + SIZES[:, None, None] ** 2 * precisions)
        variances = SIZES[:, None, None] ** 2 * shrinkage
        parts = variances * signal**2 + np.log(shrinkage)
        return np.add.reduceat(parts, self.lengths.cumsum() - self.lengths, axis=2) / 2, variances


class Term:
    """`table` has a column for each cell, and a last of zeros for the cases that lack a value.

    `gain` is the log Bayes factor against no effect, and `size_chances` the posterior of the `SIZES`, as last weighed.
    With a `trend`, the effect acts on that one score alone.
    """

    def __init__(self, sides: Sequence[Scale] | Sequence[PairSide], bases: Sequence[Basis], scores: int) -> None:
        self.axes = tuple(side.axis for side in sides)
        self.shares = [side.shares for side in sides]
        self.size = Effect("", self.axes).size
        self.bases = bases
        self.table = np.zeros((scores, self.size + 1))
        self.is_open = np.ones(self.size, bool)
        self.trend: tuple[int, Trend] | None = None
        self.earlier: Sums | None = None
        self.gain = 0.0
        self._decomposed: Floats | None = None

    def read(self, sample: Sample) -> None:
        """Places the cases in their cells."""
        self.cells = narrow(
            np.minimum(Effect("", self.axes).cells(sample.states), self.size, dtype=np.intp), self.size + 1
        )
        sizes = np.bincount(self.cells, sample.weights, self.size + 1)[:-1]
        self.occupancy = sizes / max(sizes.sum(), 1e-300)
        self._decomposed = None

    def sums(self, values: Floats) -> Floats:
        """By cell, without those whose few cases must not show."""
        cells = self.cells.astype(np.intp)
        return np.where(self.is_open, [np.bincount(cells, row, self.size + 1)[:-1] for row in values], 0)

    def posterior(self, residuals: Floats, information: Floats, prior: Floats) -> Floats:
        """The mean table given the other effects, averaged over the bases and, by this `prior`, the sizes."""
        self.information = own = self.sums(information) + 1e-12
        # Information that is a little out of date changes the path of the fit, and not where it ends.
        if self._decomposed is None or (np.abs(own - self._decomposed) > _STALE * (self._decomposed + 1)).any():
            self._decomposed = own
            self.directions = Directions(self.bases, own + (self.earlier.information if self.earlier else 0))
        own = self._decomposed
        target = self.sums(residuals) + own * self.table[:, :-1]
        target -= own * (target.sum(axis=1, keepdims=True) / own.sum(axis=1, keepdims=True))  # the intercept's part
        self.totals = (
            Sums(own + self.earlier.information, target + self.earlier.target) if self.earlier else Sums(own, target)
        )

        directions = self.directions
        acts = self.acts_on[:, None]
        signal = directions.along(self.totals.target) * acts
        evidence, variances = directions.evidence(signal, directions.precisions * acts)
        self.gain, self.chances = averaged(evidence, prior, directions.prices)
        self.variances = (self.chances.repeat(directions.lengths, axis=1)[:, None] * variances).sum(axis=0) * acts
        return self._in_its_trend((directions.columns @ (self.variances * signal)[..., None])[..., 0])

    @cached_property
    def acts_on(self) -> Bools:
        scores = np.arange(len(self.table))
        return scores == self.trend[0] if self.trend else scores >= 0

    @property
    def size_chances(self) -> Floats:
        return np.asarray(self.chances.sum(axis=1))

    def cell_variances(self) -> Floats:
        """The posterior variance in each cell, and 0 for none."""
        return np.pad((self.directions.columns**2 @ self.variances[..., None])[..., 0], ((0, 0), (0, 1)))

    def _in_its_trend(self, table: Floats) -> Floats:
        if self.trend and self.trend[1] != "straight":
            score, trend = self.trend
            cells = slice(self.axes[0].value_cells)
            table[score, cells] = monotone(
                table[score, cells], self.totals.information[score, cells], trend == "rising"
            )
        return table


def averaged(evidence: Floats, prior: Floats, prices: Floats) -> tuple[float, Floats]:
    """The log Bayes factor over all sizes and bases, which the scores share; and their chances, sizes by bases."""
    logs = evidence.sum(axis=1) + np.log(prior)[:, None] - prices
    gain = float(np.logaddexp.reduce(logs.ravel()))
    return gain, np.exp(logs - gain)
