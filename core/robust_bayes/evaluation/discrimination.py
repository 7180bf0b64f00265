"""The area under the ROC curve and its standard error. With more than two classes it is each class's against the
rest, weighted by prevalence."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints, at_rows, pieces, total, total_of_squares
from .confidence import Interval, around, bootstrap_errors, group_size, wilson
from .estimates import Estimates
from .measures import rate


def area_under_curve(positives: Floats, negatives: Floats) -> float | None:
    """The chance that a positive case scores above a negative one. A tie counts half."""
    positives, negatives = np.sort(positives), np.sort(negatives)
    pairs = sum(_below(negatives, positives[rows]).sum() for rows in pieces(len(positives)))
    return rate(pairs, len(positives) * len(negatives))


def _below(ordered: Floats, scores: Floats) -> Floats:
    """How many of `ordered` lie below each score. Scores in order are found several times as quickly."""
    return np.add(np.searchsorted(ordered, scores, "left"), np.searchsorted(ordered, scores, "right")) / 2


def _judged(estimates: Estimates, only: int | None = None) -> dict[int, float]:
    """The classes that have a curve, with their weights."""
    sizes = estimates.class_sizes
    wanted = [only] if only is not None else [1] if estimates.class_count == 2 else range(estimates.class_count)
    judged = [which for which in wanted if 0 < sizes[which] < sizes.sum()]
    return {which: sizes[which] / sizes[judged].sum() for which in judged}


def auc_of(estimates: Estimates, only: int | None = None) -> float | None:
    """Here and below, the estimates are of known classes. `only` takes one class against the rest."""
    areas, judged = [], _judged(estimates, only)
    if judged and estimates.counts is not None:
        return min(_resampled_auc(estimates, judged)(estimates.counts), 1.0)
    for which, weight in judged.items():
        is_own, ranks = estimates.truth == which, estimates.ranks(which)
        areas.append(weight * (area_under_curve(ranks.compress(is_own), ranks.compress(~is_own)) or 0))
    return min(float(sum(areas)), 1.0) if areas else None


def auc_interval(auc: float | None, estimates: Estimates, only: int | None = None) -> Interval | None:
    error = _error([estimates], only)
    if auc is None or error != 0 or auc not in (0, 1):
        return None if auc is None else around(auc, error, 0, 1)
    # A perfect ranking has no spread to go by. It is at least as sure as that many separate pairs, all right.
    own = estimates.class_sizes[list(_judged(estimates, only))].max()
    return wilson(auc, max(min(own, estimates.total - own) / group_size(estimates), 1))


def difference_interval(difference: float, first: Estimates, second: Estimates) -> Interval | None:
    """Of two models' AUCs on the same cases."""
    return around(difference, _error([first, second]), -1, 1)


def _error(models: Sequence[Estimates], only: int | None = None) -> float:
    """Of one model's AUC, or of the first's less the second's. NaN without two cases on each side of some curve."""
    first, *second = models
    judged, sizes = _judged(first, only), first.class_sizes
    if not any(1 < sizes[which] < first.total - 1 for which in judged):
        return math.nan
    if first.groups is not None:
        own, *other = (_resampled_auc(each, judged) for each in models)
        drawn = bootstrap_errors(first, lambda each: own(each) - sum(it(each) for it in other), len(judged))
        return float(drawn) if drawn > 1e-12 else 0 * float(drawn)
    influences = _influences(first, judged)
    for each in second:
        influences -= _influences(each, judged)
    return math.sqrt(total_of_squares(influences, first.counts))


def _influences(estimates: Estimates, judged: dict[int, float]) -> Floats:
    """Each case's pull on the AUC. For one curve their squares sum to DeLong's variance, S10 / m + S01 / n."""
    influences, areas = np.zeros(len(estimates), np.float32), np.zeros(estimates.class_count)
    for which, weight in judged.items():
        is_own = estimates.truth == which
        placements = _placements(estimates.ranks(which), is_own, estimates.counts)
        for side in (is_own, ~is_own):
            size = total(side, estimates.counts)
            weighed = placements if estimates.counts is None else placements * estimates.counts
            areas[which] = weighed.sum(dtype=float, where=side) / size
            scale = weight / math.sqrt(size * max(size - 1, 1))
            for rows in pieces(len(side)):
                influences[rows] += side[rows] * (placements[rows] - np.float32(areas[which])) * scale
    if len(judged) > 1:  # the prevalences are estimates too
        influences += (areas - sum(areas[which] * judged[which] for which in judged))[estimates.truth] / estimates.total
    return np.asarray(influences)


def _placements(ranks: Floats, is_own: Bools, counts: Ints | None) -> Floats:
    """The share of negatives below each positive case, and of positives above each negative. Overwrites `ranks`."""
    negatives, positives = (_share_below(ranks[side], at_rows(counts, side)) for side in (~is_own, is_own))
    for rows in pieces(len(ranks)):
        order = rows.start + np.argsort(ranks[rows])
        own, others = order[is_own[order]], order[~is_own[order]]
        ranks[own], ranks[others] = negatives(ranks[own]), 1 - positives(ranks[others])
    return ranks


def _share_below(ranks: Floats, counts: Ints | None) -> Callable[[Floats], Floats]:
    """What share of these cases lies below each of some scores. It may sort `ranks`, to spare a copy."""
    if counts is None:
        ranks.sort()
        return lambda scores: _below(ranks, scores) / len(ranks)
    order = np.argsort(ranks)
    ordered, reached = ranks[order], np.append(0, counts[order].cumsum()) / (2 * counts.sum())
    return lambda scores: np.add(*(reached[np.searchsorted(ordered, scores, side)] for side in ("left", "right")))


def _resampled_auc(estimates: Estimates, judged: dict[int, float]) -> Callable[[Ints], float]:
    """The AUC as a function of how often each case is drawn."""
    curves = []
    for which in judged:
        distinct, levels = np.unique(estimates.ranks(which), return_inverse=True)
        curves.append((2 * levels + (estimates.truth == which), 2 * len(distinct)))

    def auc(weights: Ints) -> float:
        total = cases = np.float64(0)
        for cells, size in curves:
            negatives, positives = np.bincount(cells, weights, size).reshape(-1, 2).T
            total += (positives * (negatives.cumsum() - negatives / 2)).sum() / negatives.sum()
            cases += positives.sum()
        return float(total / cases)

    return auc
