"""The cases that weights are fitted on, and each term's evidence about them, with each case left out of the counts."""

from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints, at_rows, sampled_rows
from ....limits import require_memory
from ....variables import Cases
from ..model import Classifier
from .priors import class_prior

USUAL_WEIGHT = 0.25
_MOST_CELLS = 2**24  # cases × rivals × terms
_MOST_CASES = 50_000
_FEWEST_CASES = 200


class Column(NamedTuple):
    """A term's evidence for each rival against the true class, rivals by cases, and what the worst case adds to it.

    The penalty draws its weight towards `centre`.
    """

    evidence: Floats
    doubt: Floats | None
    centre: float = USUAL_WEIGHT


class LeftOut:
    """The labelled cases, or a seeded sample of them if all their columns would be too large."""

    def __init__(self, classifier: Classifier, cases: Cases, columns: int, most_cases: int | None) -> None:
        self.class_count = size = len(classifier.classes)
        rows = np.flatnonzero(cases.labels < size)
        affordable = int(np.clip(_MOST_CELLS // (columns * (size - 1)), _FEWEST_CASES, most_cases or _MOST_CASES))
        self.rows = sampled_rows(rows, at_rows(cases.counts, rows), affordable)
        require_memory(32 * columns * (size - 1) * len(self.rows))
        self.truth = cases.labels[self.rows].astype(np.intp)
        self.rivals = (self.truth + np.arange(1, size)[:, None]) % size
        self.weights: Floats | float = 1.0 if cases.weights is None else cases.weights[self.rows]
        sizes = (
            classifier.precision * class_prior(classifier.priors, classifier.schema) + classifier.counts.classes[:-1]
        )
        self.prior_margins = np.log(sizes)[self.rivals] - np.log(_without_own(sizes[self.truth], self.weights))

    def column(self, ratios: Floats, cells: Ints) -> Column:
        """The column of a term, given its `ratios` and each case's cell."""
        in_doubt = (ratios[0, 0] / ratios[1, 0] < ratios[0, 1] / ratios[1, 1]).any()
        cells = np.minimum(cells, ratios.shape[2] - 1, dtype=np.intp) * self.class_count
        true_cells = cells + self.truth
        rival_cells = cells + self.rivals
        needed = slice(0 if in_doubt else 2, 3)
        rival = np.log(probabilities(ratios)).reshape(3, -1)[needed].take(rival_cells, axis=1)
        if isinstance(self.weights, float):  # then the logs are of the table, which is far smaller
            true = np.log(probabilities(_without_own(ratios, 1.0))).reshape(3, -1)[needed].take(true_cells, axis=1)
        else:
            own_ratios = ratios.reshape(2, 3, -1).take(true_cells, axis=2)
            true = np.log(probabilities(_without_own(own_ratios, self.weights)))[needed]
        evidence = rival[-1] - true[-1]
        return Column(evidence, rival[1] - true[0] - evidence if in_doubt else None)


def probabilities(ratios: Floats) -> Floats:
    """`ratios` has the numerators, and then the denominators, of the lower and upper bound and the best estimate."""
    found: Floats = ratios[0] / ratios[1]
    found[2] = found[2].clip(found[0], found[1])
    return found


def _without_own(counts: Floats, weights: Floats | float) -> Floats:
    """Subtracts the weights. A count that no case is in is never looked up, and need only stay positive."""
    return np.where(counts > weights, counts - weights, counts)
