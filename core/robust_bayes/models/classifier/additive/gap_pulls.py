"""How far the training gaps can pull an effect.

Filling a gap with z adds that case's residual r to the sums at z. One Newton step then moves the effect in cell k by
the sum over the gaps of r (C[k, z] − its mean over z), where C is the effect's posterior covariance. With the residuals
and C fixed, each gap has a z that pulls hardest, so the extremes over all fillings are sums of extremes.
"""

from math import prod

import numpy as np

from ....arrays import Floats, Ints
from ....variables import FEWEST_NAMED
from .sample import Sample
from .terms import Term


def gap_pulls(term: Term, sample: Sample, residuals: Floats, table: Floats) -> Floats:
    """The most that each score can fall, the most that it can rise, and the spread: three of scores by cells."""
    pulls = np.zeros((3, *table.shape))
    rows, places = _gaps(term, sample)
    if not len(rows):
        return pulls
    size = prod([axis.size + 1 for axis in term.axes])
    # The residuals of a few cases would tell their outcomes, so these count as if they could be anything.
    has_no_gap = np.ones(len(sample), np.uint8)
    has_no_gap[rows] = 0
    are_told = sample.people_in(has_no_gap, 1)[0] >= FEWEST_NAMED
    for score in np.flatnonzero(term.acts_on).tolist():
        above = below = np.bincount(places, sample.weights[rows], size)
        if are_told:
            above, below = (np.bincount(places, (sign * residuals[score, rows]).clip(0), size) for sign in (1, -1))
        fall, rise, spread = _reach(term, covariance(term, score, table[score]))
        pulls[:, score] = fall @ above + rise @ below, rise @ above + fall @ below, spread @ (above + below)
    return np.asarray(pulls.clip(0) * (1 if len(table) == 1 else 1 - 1 / len(table)))


def covariance(term: Term, score: int, table: Floats) -> Floats:
    """The effect's posterior covariance over its cells, under a prior of its fitted size."""
    directions = term.directions
    weights = term.totals.information[score] / term.totals.information[score].sum()
    size = weights @ (table - weights @ table) ** 2 + 1e-12
    variances = term.chances.sum(axis=0).repeat(directions.lengths) / (1 / size + directions.precisions[score])
    centred = directions.columns[score] - weights @ directions.columns[score]
    return np.asarray(centred * variances @ centred.T)


def _gaps(term: Term, sample: Sample) -> tuple[Ints, Ints]:
    """The rows with a gap in doubt, and each one's place in the table with a last cell on each side for a gap."""
    rows = np.flatnonzero(term.cells == term.size)
    sides = []
    is_in_doubt = np.ones(len(rows), bool)
    for axis in term.axes:
        states = sample.states[axis.position][rows]
        sides.append(np.minimum(axis.cells(states), axis.size, dtype=np.intp))
        is_in_doubt &= (sides[-1] < axis.size) | (axis.attribute.gaps == "unknown")
    places = np.ravel_multi_index(tuple(sides), [axis.size + 1 for axis in term.axes])
    return rows[is_in_doubt], np.asarray(places)[is_in_doubt]


def _reach(term: Term, covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """By cell and by place of a gap: how far below and above its mean C can lie, and its standard deviation."""
    least = most = mean = covariances.reshape(term.size, *(axis.size for axis in term.axes))
    square = mean**2
    for side, shares in enumerate(term.shares, 1):
        least = np.concatenate([least, least.min(side, keepdims=True)], side)
        most = np.concatenate([most, most.max(side, keepdims=True)], side)
        mean = np.concatenate([mean, np.average(mean, side, shares, keepdims=True)], side)
        square = np.concatenate([square, np.average(square, side, shares, keepdims=True)], side)
    spread = np.sqrt((square - mean**2).clip(0))
    return (mean - least).reshape(term.size, -1), (most - mean).reshape(term.size, -1), spread.reshape(term.size, -1)
