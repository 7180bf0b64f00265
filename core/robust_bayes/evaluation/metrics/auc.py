"""The area under the ROC curve and its standard error. With more than two classes it is each class's against the
rest, weighted by prevalence.

In a cross-validation only cases of the same fold are compared. Across folds the ranking would also reflect each
fold's training prevalence, which runs against its held-out classes (Parker and others, 2007).
"""

import hashlib
import math
from collections.abc import Callable, Sequence

import numpy as np

from ...answers import Pairing
from ...arrays import Bools, Floats, Ints, at_rows, or_ones, pieces, total, total_of_squares
from .confidence_intervals import (
    Difference,
    Interval,
    around,
    bootstrap_errors,
    group_size,
    small_sample_factor,
    units_of,
    wilson,
)
from .confusion import rate
from .estimates import Estimates

_BUCKETS = 1000


def area_under_curve(positives: Floats, negatives: Floats) -> float | None:
    """The chance that a positive case scores above a negative one. A tie counts half."""
    positives = np.sort(positives)
    negatives = np.sort(negatives)
    pairs = sum(_below(negatives, positives[rows]).sum() for rows in pieces(len(positives)))
    return rate(pairs, len(positives) * len(negatives))


def _below(ordered: Floats, scores: Floats) -> Floats:
    """How many of `ordered` lie below each score. Scores in order are found several times as quickly."""
    return np.add(np.searchsorted(ordered, scores, "left"), np.searchsorted(ordered, scores, "right")) / 2


def _judged(estimates: Estimates, only: int | None = None) -> dict[int, float]:
    """The classes that have a curve, with their weights."""
    sizes = estimates.class_sizes
    wanted = [only] if only is not None else [1] if estimates.class_count == 2 else range(estimates.class_count)
    judged = [label for label in wanted if estimates.pairs[:, label].any()]
    return {label: sizes[label] / sizes[judged].sum() for label in judged}


def auc_of(estimates: Estimates, only: int | None = None) -> float | None:
    """The AUC; `only` takes one class against the rest. Here and below, the estimates are of known classes."""
    areas = []
    judged = _judged(estimates, only)
    if judged and estimates.masses is not None:
        return min(float(_resampled_auc(estimates, judged)(estimates.masses[None])[0]), 1.0)
    for label, weight in judged.items():
        is_positive = estimates.truth == label
        ranks = estimates.ranks(label)
        pairs = estimates.pairs[:, label]
        for fold in np.flatnonzero(pairs):
            scores = ranks[estimates.fold_rows[fold]]
            sides = is_positive[estimates.fold_rows[fold]]
            area = area_under_curve(scores.compress(sides), scores.compress(~sides)) or 0
            areas.append(weight * pairs[fold] / pairs.sum() * area)
    return min(round(math.fsum(areas), 15), 1.0) if areas else None


def auc_interval(auc: float | None, estimates: Estimates, only: int | None = None) -> Interval | None:
    error = _error([estimates], only)
    if auc is None or error != 0 or round(auc, 12) not in (0, 1):
        return None if auc is None else around(auc, error, 0, 1)
    # A perfect ranking has no spread to go by. It is at least as sure as that many separate pairs, all right.
    fewer = max(min(_compared_cases(estimates, label)) for label in _judged(estimates, only))
    return wilson(round(auc), max(fewer * estimates.effective_total / estimates.total / group_size(estimates), 1))


def _compared_cases(estimates: Estimates, label: int) -> tuple[float, float]:
    """The cases of a class, and the other cases, in the folds that hold both."""
    sizes = estimates.fold_cases[estimates.pairs[:, label] > 0].sum(axis=0)
    return sizes[label], sizes.sum() - sizes[label]


def _has_spread(estimates: Estimates, judged: dict[int, float]) -> bool:
    """Whether some curve has two cases a side."""
    return any(min(_compared_cases(estimates, label)) > 1 for label in judged)


def difference_interval(difference: float, first: Estimates, second: Estimates) -> Interval | None:
    """The interval for a paired difference of AUCs."""
    return around(difference, _error([first, second]), -1, 1)


def paired_test(first: Estimates, second: Estimates) -> Difference:
    """DeLong's, of the first's AUC less the second's."""
    return Difference.of((auc_of(first) or 0) - (auc_of(second) or 0), _error([first, second]))


def pairing_of(estimates: Estimates) -> Pairing | None:
    """Exact up to `_BUCKETS` cases or groups. Beyond, a bucket counts as one, which adds about 2% of noise."""
    if "pairing" not in estimates.cached_intervals:
        estimates.cached_intervals["pairing"] = _pairing(estimates.known)
    found: Pairing | None = estimates.cached_intervals["pairing"]
    return found


def _pairing(known: Estimates) -> Pairing | None:
    judged = _judged(known)
    if not _has_spread(known, judged):
        return None
    units = units_of(known)
    masses = or_ones(known.masses, len(known))
    scale = np.sqrt(or_ones(known.squared_masses, len(known))) if known.groups is None else masses
    factor = 1 if known.groups is None else small_sample_factor(int(units.max()) + 1)
    sums = np.bincount(units % _BUCKETS, _influences(known, judged) * scale) * factor
    parts = known.truth.astype(np.int32), units.astype(np.int64), masses.astype(np.float32)
    key = hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:16]
    return None if np.isnan(factor) else Pairing(key, [float(f"{each:.4g}") for each in sums.tolist()])


def paired_interval(difference: float, first: Pairing | None, second: Pairing | None) -> Interval | None:
    """None unless both runs were tried on the same cases."""
    if not (first and second and first.cases == second.cases and len(first.influences) == len(second.influences)):
        return None
    return around(difference, float(np.linalg.norm(np.subtract(first.influences, second.influences))), -1, 1)


def _error(models: Sequence[Estimates], only: int | None = None) -> float:
    """The standard error of one AUC, or of a difference. NaN unless some curve has two cases a side."""
    first, *second = models
    judged = _judged(first, only)
    if not _has_spread(first, judged):
        return math.nan
    if first.groups is not None:
        auc, *rivals = (_resampled_auc(model, judged) for model in models)
        spread = bootstrap_errors(first, lambda draws: auc(draws) - sum(rival(draws) for rival in rivals), len(judged))
        return 0.0 if spread <= 1e-12 else float(spread)
    influences = _influences(first, judged)
    for model in second:
        influences -= _influences(model, judged)
    error = math.sqrt(total_of_squares(influences, first.squared_masses))
    return 0.0 if error <= 1e-12 else error


def _influences(estimates: Estimates, judged: dict[int, float]) -> Floats:
    """Each case's influence on the AUC.

    For one curve their squares sum to DeLong's variance, S10 / m + S01 / n, of each fold times its squared share of
    the pairs. A side of a single case has no spread of its own, so there the fold's distance from the others counts.
    """
    influences = np.zeros(len(estimates), np.float32)
    areas = np.zeros(estimates.class_count)
    for label, weight in judged.items():
        is_positive = estimates.truth == label
        ranks = estimates.ranks(label)
        shares = estimates.pairs[:, label] / estimates.pairs[:, label].sum()
        folds = [(estimates.fold_rows[fold], shares[fold]) for fold in np.flatnonzero(shares)]
        placed = [_placements(ranks[rows], is_positive[rows], at_rows(estimates.masses, rows)) for rows, _ in folds]
        areas[label] = sum(share * area for (_, share), (_, area) in zip(folds, placed, strict=True))
        for (rows, share), (placements, area) in zip(folds, placed, strict=True):
            sides = is_positive[rows], ~is_positive[rows]
            sizes = [total(side, at_rows(estimates.counts, rows)) for side in sides]
            for side, size in zip(sides, sizes, strict=True):
                centre = area
                divisor = size * (size - 1)
                if size == 1:
                    centre = areas[label]
                    divisor = sizes.count(1) * (1 - share) or 1
                divisor *= (total(side, at_rows(estimates.masses, rows)) / size) ** 2  # the mean weight
                np.subtract(placements, centre, out=placements, where=side, casting="same_kind")
                np.multiply(placements, weight * share / math.sqrt(divisor), out=placements, where=side)
            influences[rows] += placements
    if len(judged) > 1:  # the prevalences are estimates too
        influences += (areas - sum(areas[label] * judged[label] for label in judged))[estimates.truth] / estimates.mass
    return np.asarray(influences)


def _placements(ranks: Floats, is_positive: Bools, counts: Ints | None) -> tuple[Floats, float]:
    """The share of negatives below each positive case, and of positives above each negative; and the AUC.

    Overwrites `ranks`.
    """
    negatives_below = _share_below(ranks[~is_positive], at_rows(counts, ~is_positive))
    positives_below = _share_below(ranks[is_positive], at_rows(counts, is_positive))
    for rows in pieces(len(ranks)):
        order = rows.start + np.argsort(ranks[rows])
        positives = order[is_positive[order]]
        negatives = order[~is_positive[order]]
        ranks[positives], ranks[negatives] = negatives_below(ranks[positives]), 1 - positives_below(ranks[negatives])
    weighted = ranks if counts is None else ranks * counts
    return ranks, weighted.sum(dtype=float, where=is_positive) / total(is_positive, counts)


def _share_below(ranks: Floats, counts: Ints | None) -> Callable[[Floats], Floats]:
    """Returns the mid-rank distribution function of these cases. It may sort `ranks`, to spare a copy."""
    if counts is None:
        ranks.sort()
        return lambda scores: _below(ranks, scores) / len(ranks)
    order = np.argsort(ranks)
    ordered = ranks[order]
    reached = np.append(0, counts[order].cumsum()) / (2 * counts.sum())
    return lambda scores: np.add(*(reached[np.searchsorted(ordered, scores, side)] for side in ("left", "right")))


def _resampled_auc(estimates: Estimates, judged: dict[int, float]) -> Callable[[Ints], Floats]:
    """The AUC of each draw, as a function of the rows' masses in the draws."""
    fold_sizes = estimates.fold_sizes.sum(axis=1)
    curves = [_fold_wins(estimates, label) for label in judged]

    def auc(draws: Ints) -> Floats:
        total, cases = np.zeros((2, len(draws)))
        for curve in curves:
            non_events, events, wins = curve(draws)
            # A fold that is drawn twice has four times the pairs, and must count twice.
            scale = fold_sizes / np.maximum(events + non_events, 1e-100)
            pairs = (events * non_events * scale).sum(axis=1)
            counted = np.where(pairs > 0, events.sum(axis=1), 0)
            total += counted * (wins * scale).sum(axis=1) / np.where(pairs > 0, pairs, 1)
            cases += counted
        return np.asarray(total / cases)

    return auc


def _fold_wins(estimates: Estimates, label: int) -> Callable[[Ints], tuple[Floats, Floats, Floats]]:
    """A function that gives the other cases, the class's cases and their wins over the others, draws by folds."""
    distinct, keys = np.unique(estimates.ranks(label), return_inverse=True)
    if estimates.folds is not None:
        keys += estimates.folds.astype(np.intp) * len(distinct)
    order = np.argsort(keys)
    edges = np.arange(len(estimates.fold_sizes) + 1) * len(distinct)
    own = order[estimates.truth[order] == label]
    others = order[estimates.truth[order] != label]
    own_edges = np.searchsorted(keys[own], edges)
    other_edges = np.searchsorted(keys[others], edges)
    below = np.searchsorted(keys[others], keys[own])
    up_to = np.searchsorted(keys[others], keys[own], "right")

    def running(values: Floats | Ints) -> Floats:
        return np.hstack([np.zeros((len(values), 1)), values.cumsum(axis=1)])

    def by_fold(draws: Ints) -> tuple[Floats, Floats, Floats]:
        masses = draws.take(own, axis=1)
        reached = running(draws.take(others, axis=1))
        beaten = (reached.take(below, axis=1) + reached.take(up_to, axis=1)) / 2
        events, wins = (np.diff(running(values)[:, own_edges]) for values in (masses, masses * beaten))
        earlier = reached[:, other_edges]
        return np.diff(earlier), events, wins - events * earlier[:, :-1]  # less those over earlier folds

    return by_fold
