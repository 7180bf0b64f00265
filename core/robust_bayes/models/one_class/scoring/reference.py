"""The targets as a calibrated detector keeps them, to compare a new case's score with theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints, distinct_rows

_MANY_TARGETS = 5000


@dataclass(frozen=True, eq=False)
class Reference:
    """`completions` has one data set for each member. `order` is the seeded shuffle that samples are taken in."""

    values: Floats
    completions: Sequence[Floats]
    groups: Ints | None
    order: Ints

    @cached_property
    def related_rows(self) -> Ints:
        """Labels that related targets share: one row for identical values, and one for subjects."""
        copies = distinct_rows(np.where(np.isnan(self.values), np.inf, self.values) + 0.0)[1]  # -0 is 0
        return np.array([copies] if self.groups is None else [copies, self.groups], np.int32)

    @property
    def independent(self) -> int:
        """The number of subjects, or without groups, of targets."""
        return len(self.values if self.groups is None else np.unique(self.groups))

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @cached_property
    def folds(self) -> Ints:
        """Each target's fold, to spare refitting an SVM for each. A subject, or a set of copies, stays together."""
        _, first, units = np.unique(self.related_rows[-1][self.order], return_index=True, return_inverse=True)
        folds = np.empty(len(self.order), np.intp)
        folds[self.order] = np.argsort(np.argsort(first))[units] % (10 if len(folds) <= _MANY_TARGETS else 2)
        return folds
