"""A variable's residual: its mean in a period, less what the other variables' means predict.

One sensor's drift shows there. A season moves them all, and shows along their common direction.
"""

import numpy as np

from ....arrays import Bools, Floats, distinct_rows
from ....imputation.normal import ENOUGH_TO_DETECT, Normal, NormalModel, centre_and_scale

_BLOCKS = 5
_FAR = 2  # standard deviations of a period
_NEARLY_ALL = 0.75
_SET_FREE = 1e6  # a variance so large that a direction no longer counts
_LEAST_NOISE = 1e-4  # a variable that follows from others still has a residual


class Residuals:
    """Along each of the `directions`: the variables' own, and last any common one."""

    def __init__(self, reference: Floats) -> None:
        self.centre, self.scale = centre_and_scale(reference)
        self._reference = (reference - self.centre) / self.scale
        self._whole = _fitted(self._reference)
        self._blocks = np.array_split(np.arange(len(reference)), _BLOCKS)
        self._without = [_fitted(np.delete(self._reference, block, axis=0)) for block in self._blocks]
        width = reference.shape[1]
        variances, axes = np.linalg.eigh(self._whole.covariance)
        has_common = width > 2 and float(variances[-1]) > 1 + 0.2 * (width - 1)  # as with correlations of 0.2
        self.directions = np.vstack([np.eye(width), *[axes[:, -1] * np.sign(axes[:, -1].sum() or 1)] * has_common])

    def in_reference(self, freed: list[int]) -> Floats:
        """Each stretch by a fit without it, since new periods were not fitted either."""
        parts = zip(self._without, self._blocks, strict=True)
        return np.vstack([self._along(normal, self._reference[block], freed) for normal, block in parts])

    def of(self, means: Floats, freed: list[int]) -> Floats:
        """Periods by directions. The `freed` directions are known to have changed, so they predict nothing."""
        return self._along(self._whole, (means - self.centre) / self.scale, freed)

    def side_of_all(self, means: Floats) -> int:
        """1 or -1 if nearly every variable here lies far out along the common direction, and otherwise 0."""
        if len(self.directions) == means.shape[1]:
            return 0
        standard = (means - self.centre) / self.scale * np.sign(self.directions[-1])
        levels = np.nansum(standard, axis=0) / np.count_nonzero(~np.isnan(standard), axis=0).clip(1)
        return int(np.mean(levels > _FAR) >= _NEARLY_ALL) - int(np.mean(levels < -_FAR) >= _NEARLY_ALL)

    def size(self, variable: int, freed: list[int]) -> float:
        """What a residual of 1 is, in the variable's own unit."""
        return float(
            self.scale[variable] / np.sqrt(np.linalg.inv(self._covariance(self._whole, freed))[variable, variable])
        )

    def _covariance(self, normal: Normal, freed: list[int]) -> Floats:
        free = self.directions[freed]
        return np.asarray(normal.covariance + _SET_FREE * free.T @ free + _LEAST_NOISE * np.eye(len(normal.mean)))

    def _along(self, normal: Normal, means: Floats, freed: list[int]) -> Floats:
        covariance = self._covariance(normal, freed)
        is_known: Bools = ~np.isnan(means)
        found = np.full((len(means), len(self.directions)), np.nan)
        first, which = distinct_rows(np.packbits(is_known, axis=1))
        for pattern, rows in zip(
            is_known[first], np.split(np.argsort(which), np.bincount(which).cumsum()), strict=False
        ):
            directions = self.directions[:, pattern]
            weights = np.linalg.solve(covariance[np.ix_(pattern, pattern)], directions.T)
            variances = (directions.T * weights).sum(axis=0)
            deviations = means[np.ix_(rows, pattern)] - normal.mean[pattern]
            found[rows] = deviations @ weights / np.sqrt(np.where(variances > 0, variances, np.nan))
        return found


def _fitted(means: Floats) -> Normal:
    """Shrunk towards independence, as a few periods would fit many variables too well."""
    normal = NormalModel(means, ENOUGH_TO_DETECT).fit().normal
    share = 0.2 * min(means.shape[1] / len(means), 1) ** 2
    return Normal(normal.mean, (1 - share) * normal.covariance + share * np.eye(means.shape[1]))
