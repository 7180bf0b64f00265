"""What a scorecard knows of its training cases. It counts no value by outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .effects import Axis, Effect


class Unweighted(NamedTuple):
    """The real numbers behind weighted counts: cases by class, those censored early, and each attribute's gaps."""

    classes: Ints
    lost: int
    gaps: Ints


@dataclass(frozen=True, eq=False)
class Census:
    """`classes` has the weighted cases of each class, and last those without one.

    `by_state` has, for each attribute, the weighted cases with a class in each state, and last in the gaps.
    """

    classes: Ints
    real: Unweighted
    incomplete_cases: int
    by_state: Sequence[Floats]

    @property
    def cases(self) -> int:
        return int(self.real.classes.sum()) + self.real.lost

    @property
    def missing_classes(self) -> int:
        return int(self.real.classes[-1])

    @property
    def missing_by_attribute(self) -> list[int]:
        return list(self.real.gaps.tolist())

    @property
    def missing_entries(self) -> int:
        return self.missing_classes + sum(self.missing_by_attribute)

    def in_cells(self, axis: Axis) -> Floats:
        by_state = self.by_state[axis.position]
        return np.bincount(axis.cells(np.arange(len(by_state))), by_state, axis.size)[: axis.size].astype(float)

    def shares_of(self, effect: Effect) -> Floats:
        """Each cell's share of the cases, taking a pair's attributes as independent."""
        everyone = max(float(self.classes[:-1].sum()), 1e-100)
        return np.asarray(reduce(np.outer, (self.in_cells(axis) / everyone for axis in effect.axes)).ravel())
