"""The shapes that an effect may take. Each is a Gaussian prior on its cells: columns B, for a covariance B B'."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....scorecards import Axis, Grouped
from .scales import Scale

_PRICE_OF_A_CUT = 8  # in log-odds, so that only a real spike earns steps
_SMOOTHNESS = 0.865  # the Matérn kernel's rate, for each unit of normal score
_MOST_DIRECTIONS = 40  # of a curve
_PAIR_CATEGORIES = 12  # the commonest; the others share a cell of the pair
_PAIR_REACH = 2.2  # in normal scores; what lies beyond is one cell of the pair
_PAIR_CELLS_A_UNIT = 4
_PAIR_DIRECTIONS = (4, 9)  # of a smooth and of a rough side


class Basis(NamedTuple):
    columns: Floats
    price: float = 0


class PairSide(NamedTuple):
    """An attribute's coarser cells in a pair, with a smooth and a rough basis. Categories have one basis for both."""

    axis: Axis
    shares: Floats
    bases: tuple[Floats, Floats]

    @property
    def is_ordered(self) -> bool:
        return self.bases[0] is not self.bases[1]


def own_bases(scale: Scale) -> list[Basis]:
    """Nearly straight, smooth, rough, and rough with steps; or for categories, each on its own."""
    if not len(scale.values):
        return [Basis(_leading(np.eye(scale.axis.size), scale.shares, 1 - 1e-9, scale.axis.size))]
    shares = scale.shares[: len(scale.values)] / scale.shares[: len(scale.values)].sum()
    scores = _normal_scores(shares)
    straight = _unit(np.outer(scale.values, scale.values), shares)
    line = (straight + _unit(np.outer(scores, scores), shares)) / 2
    bend = _unit(_smooth(scores), shares)
    wiggle = _unit(_rough(scores), shares)
    kernels = [(0.9 * line + 0.1 * bend, 0), (0.3 * line + 0.7 * bend, 0), (wiggle, 0)]
    if len(scale.steps):
        steps = _unit(np.equal.outer(scale.steps, scale.steps).astype(float), shares)
        kernels.append(((wiggle + steps) / 2, _PRICE_OF_A_CUT * int(scale.steps.max())))
    if scale.shape == "straight":
        kernels = [(straight, 0)]
    return [Basis(_leading(kernel, scale.shares, 0.999, _MOST_DIRECTIONS), price) for kernel, price in kernels]


def pair_side(scale: Scale) -> PairSide:
    ordered = len(scale.values)
    if ordered:
        own_shares = scale.shares[:ordered] / scale.shares[:ordered].sum()
        scores = _normal_scores(own_shares)
        runs = np.unique(np.round(scores.clip(-_PAIR_REACH, _PAIR_REACH) * _PAIR_CELLS_A_UNIT), return_inverse=True)[1]
        groups = np.append(runs, [runs[-1] + 1] * (scale.axis.size - ordered)).astype(np.intp)
        shares = np.bincount(groups, scale.shares).astype(float)
        scores = np.bincount(runs, own_shares * scores) / np.bincount(runs, own_shares)
        smooth = _leading(_smooth(scores), shares, 0.99, _PAIR_DIRECTIONS[0])
        rough = _leading(_rough(scores), shares, 0.99, _PAIR_DIRECTIONS[1])
        return PairSide(_coarser(scale.axis, groups), shares, (smooth, rough))

    groups = np.arange(scale.axis.size)
    if scale.axis.size > _PAIR_CATEGORIES + 1:
        is_common = np.isin(groups, np.argsort(-scale.shares, kind="stable")[:_PAIR_CATEGORIES])
        groups = np.where(is_common, is_common.cumsum() - 1, _PAIR_CATEGORIES)
    shares = np.bincount(groups, scale.shares).astype(float)
    basis = _leading(np.eye(len(shares)), shares, 0.999, _PAIR_CATEGORIES)
    return PairSide(_coarser(scale.axis, groups), shares, (basis, basis))


def pair_bases(first: PairSide, second: PairSide) -> list[Basis]:
    """Products of centred columns, so that a pair holds nothing of either attribute's own effect."""
    kinds = 2 if first.is_ordered or second.is_ordered else 1
    return [Basis(np.kron(first.bases[kind], second.bases[kind]).astype(float)) for kind in range(kinds)]


def _coarser(axis: Axis, groups: Ints) -> Axis:
    if (groups == np.arange(axis.size)).all():
        return axis
    by_state = groups[axis.cells(np.arange(axis.attribute.size))]
    other = int(groups[axis.other]) if isinstance(axis, Grouped) and axis.other is not None else None
    return Grouped(axis.position, axis.attribute, tuple(by_state.tolist()), other)


def _normal_scores(shares: Floats) -> Floats:
    middles = (shares.cumsum() - shares / 2).clip(1e-9, 1 - 1e-9)
    return np.array(list(map(NormalDist().inv_cdf, middles.tolist())))


def _smooth(scores: Floats) -> Floats:
    distances = _SMOOTHNESS * np.abs(np.subtract.outer(scores, scores))
    return np.asarray((1 + distances) * np.exp(-distances))


def _rough(scores: Floats) -> Floats:
    return np.asarray(-np.abs(np.subtract.outer(scores, scores)))


def _unit(kernel: Floats, shares: Floats) -> Floats:
    """The kernel centred over the cases, with a mean variance of 1."""
    means = kernel @ shares
    centred = kernel - means - means[:, None] + shares @ means
    return np.asarray(centred / max(float(centred.diagonal() @ shares), 1e-12))


def _leading(kernel: Floats, shares: Floats, kept: float, most: int) -> Floats:
    """The directions that hold the `kept` share of the kernel's variance over the cases.

    Where there is one more share than the kernel has cells, that is of a gap that is a state, and it is near no value.
    """
    if (size := len(kernel)) < len(shares):
        kernel = np.pad(_unit(kernel, shares[:size] / shares[:size].sum()), (0, 1))
        kernel[size, size] = 1
    roots = np.sqrt(shares + 1e-4 / len(shares))
    variances, directions = np.linalg.eigh(_unit(kernel, shares) * np.outer(roots, roots))
    variances = variances[::-1].clip(0)
    count = min(most, int(np.searchsorted(variances.cumsum(), kept * variances.sum())) + 1)
    return np.asarray(directions[:, ::-1][:, :count] * np.sqrt(variances[:count]) / roots[:, None])
