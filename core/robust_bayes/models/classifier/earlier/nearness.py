"""Release 1.2's terms, in which a training case counts towards a value as far as it is near it."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....scorecards import Axis, Counts, Grouped, Missing
from ..model import Classifier
from ..naive_bayes.estimator import NO_EVIDENCE
from ..naive_bayes.priors import class_prior, conditional_prior


class Side(NamedTuple):
    """What a term reads of one attribute. Cells at `places` x and y have the nearness exp(−(x − y)² / 2).

    Without places, a cell is near only to itself.
    """

    axis: Axis
    places: tuple[float, ...] = ()

    @property
    def nearness(self) -> Floats:
        return np.asarray(np.exp(-(np.subtract.outer(self.places, self.places) ** 2) / 2))

    def spread(self, tables: Floats, along: int) -> Floats:
        """Sums three tables' counts by their nearness to each cell, along a dimension whose last entry is the gaps.

        In the first a gap has the least nearness that it could have, in the second the greatest, and in the third none.
        """
        tables = tables.swapaxes(along, -1)
        values = tables[..., :-1]
        gaps = tables[..., -1:]
        sums = values.copy()
        least = float(self.axis.size == 1)
        if self.places:
            sums = values @ (nearness := self.nearness)
            least = nearness.min(axis=1)
        sums[0] += least * gaps[0]
        sums[1] += gaps[1]
        return sums.swapaxes(along, -1)


def table_of(axis: Axis, counts: Counts) -> Floats:
    """An attribute's counts by the cells of an axis, with a last row and column for gaps."""
    by_state = counts.attributes[axis.position]
    table = np.zeros((axis.size + 1, len(counts.classes)))
    np.add.at(table, axis.cells(np.arange(len(by_state))), by_state)
    return table


def ratios_of(sides: Sequence[Side], table: Floats | Ints, classifier: Classifier) -> Floats:
    """The numerators, and then the denominators, of a term's lower bound, upper bound and best estimate.

    Each has a column for each class, a row for each cell, and a last row for the cases that give no evidence.
    """
    table = _without_random_gaps(sides, table.astype(float))
    width = table.shape[-1]
    flat = table.reshape(-1, table.shape[-1])
    sums = np.array([table] * 3)
    for along, side in enumerate(sides, 1):
        sums = side.spread(sums, along)
    least, most, observed = sums.reshape(3, -1, width)
    alpha = classifier.precision * class_prior(classifier.priors, classifier.schema)
    prior = alpha * _prior_shares(sides, classifier)
    everyone = flat.sum(axis=0)
    complete = table[(slice(-1),) * len(sides)].reshape(-1, width).sum(axis=0)
    ratios = np.full((2, 3, len(least) + 1, width - 1), NO_EVIDENCE)
    (lower, upper, best), (for_lower, for_upper, for_best) = ratios[:, :, :-1]
    lower[:] = prior + least[:, :-1]
    for_lower[:] = alpha + everyone[:-1] + (everyone[-1] - least[:, -1:])
    upper[:] = prior + most[:, :-1] + most[:, -1:]
    for_upper[:] = alpha + everyone[:-1] + most[:, -1:]
    best[:] = prior + observed[:, :-1]
    for_best[:] = alpha + complete[:-1]
    return ratios


def _without_random_gaps(sides: Sequence[Side], table: Floats) -> Floats:
    """Drops the cases that lack an attribute which is missing at random, and if all are, those without a class."""
    at_random = [side.axis.attribute.gaps == "random" and not isinstance(side.axis, Missing) for side in sides]
    for along in np.flatnonzero(at_random).tolist():
        table.swapaxes(0, along)[-1] = 0
    if all(at_random):
        table[..., -1] = 0
    return table


def _prior_shares(sides: Sequence[Side], classifier: Classifier) -> Floats:
    """How near each cell the prior lies. It is spread evenly, unless the user gave a table for these states."""
    axis = sides[0].axis
    if (
        len(sides) == 1
        and not isinstance(axis, Missing | Grouped)
        and axis.attribute.name in classifier.priors.conditionals
    ):
        return conditional_prior(classifier.priors, classifier.schema, axis.attribute)
    shares = (
        side.nearness.mean(axis=1) if side.places else np.full(side.axis.size, 1 / side.axis.size) for side in sides
    )
    return np.asarray(reduce(np.outer, shares)).reshape(-1, 1)
