"""A Gaussian copula: numeric columns are imputed as normal scores, so a draw stays within what was observed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from ....arrays import ALL, Bools, Floats
from ..features import Features


@dataclass(frozen=True, eq=False)
class Copula:
    """`knots` are each numeric column's distinct values, with their normal scores. An `implied` column has no score:
    it is the commonest state's indicator, which is 1 less the others of its span. Without either, nothing changes."""

    knots: Mapping[int, tuple[Floats, Floats]] = field(default_factory=dict)
    implied: Mapping[int, slice] = field(default_factory=dict)

    def scores(self, values: Floats) -> Floats:
        scores = values.copy()
        for at, (distinct, normal) in self.knots.items():
            scores[:, at] = np.interp(values[:, at], distinct, normal)
        scores[np.isnan(values)] = np.nan
        return np.delete(scores, list(self.implied), axis=1)

    def values(self, scores: Floats, wanted: Bools | None = None) -> Floats:
        """Only the `wanted` cells are right, if any are named."""
        values = np.zeros((len(scores), scores.shape[1] + len(self.implied)))
        values[:, np.delete(np.arange(values.shape[1]), list(self.implied))] = scores
        for at, (distinct, normal) in self.knots.items():
            rows = ALL if wanted is None else wanted[:, at]
            values[rows, at] = np.interp(values[rows, at], normal, distinct)
        for at, span in self.implied.items():
            values[:, at] = 1 - values[:, span].sum(axis=1)
        return values

    def filled(self, values: Floats, scores: Floats) -> Floats:
        """The values, with their gaps taken from these scores."""
        is_gap = np.isnan(values)
        return np.where(is_gap, self.values(scores, is_gap), values)


def fit_copula(values: Floats, features: Features) -> Copula:
    knots = {}
    inverse = NormalDist().inv_cdf
    for at in features.numeric:
        distinct, counts = np.unique(values[~np.isnan(values[:, at]), at], return_counts=True)
        midranks = counts.cumsum() - (counts - 1) / 2
        if len(distinct):
            knots[at] = distinct, np.fromiter(map(inverse, (midranks / (counts.sum() + 1)).tolist()), float)
    spans = (span for span in features.nominal if span.stop - span.start > 1)
    return Copula(knots, {span.start + int(np.nansum(values[:, span], axis=0).argmax()): span for span in spans})
