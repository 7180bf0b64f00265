"""Conditional means and covariances of many cases' gaps at once."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats, Ints, pieces

_SIZE_GROUPS = (2, 4, 6, 9, 12)  # cases with up to so many gaps are padded to one size
_BATCH_CELLS = 2**21


class _Batch:
    """Cases with about as many gaps. Each pattern of gaps has one small matrix, along the last axis.

    Spare places point past the real columns, where the precision matrix is extended by an identity.
    """

    def __init__(self, rows: Ints, missing: Bools, size: int, width: int) -> None:
        real = missing.shape[1]
        columns = np.argsort(~missing, axis=1, kind="stable")[:, :size]
        columns = np.where(np.take_along_axis(missing, columns, axis=1), columns, real + np.arange(size))
        patterns, which, self.cases_of_pattern = np.unique(columns, axis=0, return_inverse=True, return_counts=True)
        self.pattern_of_case = which.ravel()
        self.gap_cells = np.ascontiguousarray(rows * width + columns.T)
        self.block_cells = np.ascontiguousarray(patterns.T[:, None] * width + patterns.T[None])


class Gaps:
    def __init__(self, missing: Bools) -> None:
        self._real = missing.shape[1]
        self._width = self._real + min(self._real, _SIZE_GROUPS[-1])
        self._batches = list(self._batched(missing))

    def _batched(self, missing: Bools) -> Iterator[_Batch]:
        per_case = missing.sum(axis=1)
        group = np.where(per_case > _SIZE_GROUPS[-1], per_case, np.searchsorted(_SIZE_GROUPS, per_case))
        for number in np.unique(group[per_case > 0]):
            rows = np.flatnonzero((group == number) & (per_case > 0))
            size = int(per_case[rows].max())
            for piece in pieces(len(rows), max(_BATCH_CELLS // size**2, 1)):
                yield _Batch(rows[piece], missing[rows[piece]], size, self._width)

    def expect(self, deviations: Floats, precision: Floats, with_spread: bool = False) -> tuple[Floats, Floats]:
        """Deviations that are 0 at the gaps get their conditional means, -inv(P_mm) P_mo x_o.

        Also returns the sum of the conditional covariances inv(P_mm), if asked for.
        """
        real = self._real
        width = self._width
        extended = np.eye(width)
        extended[:real, :real] = precision
        pull = deviations @ extended[:real]
        shift = np.zeros(len(deviations) * width)
        spread = np.zeros(width**2)
        for batch in self._batches:
            inverses = _inverted(extended.take(batch.block_cells))
            of_cases = inverses.take(batch.pattern_of_case, axis=2)
            shift[batch.gap_cells] = np.einsum("ijc,jc->ic", of_cases, pull.take(batch.gap_cells))
            if with_spread:
                spread += np.bincount(batch.block_cells.ravel(), (inverses * batch.cases_of_pattern).ravel(), width**2)
        return deviations - shift.reshape(-1, width)[:, :real], spread.reshape(width, width)[:real, :real]


def _inverted(blocks: Floats) -> Floats:
    """Inverts positive definite matrices stacked along the last axis. Small ones are eliminated together, which
    is quicker than a LAPACK call each."""
    if len(blocks) > _SIZE_GROUPS[-1]:
        return np.linalg.inv(blocks.T).T.astype(float, copy=False)
    for step in range(len(blocks)):
        pivot = 1 / blocks[step, step]
        column = blocks[:, step].copy()
        blocks[:, step] = 0
        row = blocks[step] * pivot
        row[step] = pivot
        blocks -= column[:, None] * row
        blocks[step] = row
    return blocks
