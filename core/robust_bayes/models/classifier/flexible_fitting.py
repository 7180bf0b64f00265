"""Fits the flexible classifier: the attributes first, and then the steps and the pairs that gain enough."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...limits import MAX_PAIR_CELLS, MAX_PAIR_COUNTS
from ...newton import one_blas_thread
from ...options import ClassifierOptions
from ...progress import Progress
from ...scorecards import Axis, CaseStates, Counts, Effect, Grouped
from ...variables import MOST_ADAPTIVE_BINS, Cases, mdl_splits
from .flexible import Flexible, Term
from .model import Classifier
from .naive_bayes.estimator import effects_of
from .naive_bayes.left_out import Column, LeftOut, has_gaps
from .naive_bayes.weight_fit import best_weights
from .naive_bayes.weight_loss import USUAL_WEIGHT, WEIGHT_STIFFNESS, covariance
from .naive_bayes.weighted import companions_of
from .nearness import Side, cells_of, normal_scores, pair_table

WIDTHS = (0.1, 0.4, 1.4)  # of an attribute's three smooth terms, in normal scores
_PAIR_WIDTH, _PAIR_GRID = 0.5, 0.25  # a pair's width, and the spacing of its coarser cells
_GAIN_A_CUT = 3
_GAIN_A_PAIR = 4
_MOST_UNSEEN = 0.2  # the share of the cases that may be in classes without a complete case of a pair
_STRONGEST = 16
_PAIRS_A_ROUND = 4
_MOST_CELLS, _ROOM_FOR_PAIRS = 2**23, 24  # cases × rivals × columns; and columns


class _Candidate(NamedTuple):
    """A term with its columns, and the `attributes` that it reads, numbered as the effects are."""

    term: Term
    attributes: tuple[int, ...]
    columns: list[Column]


class _Search:
    """The terms chosen so far, with their fitted weights."""

    def __init__(
        self, classifier: Classifier, cases: Cases, left_out: LeftOut, caution: float, progress: Progress
    ) -> None:
        self._classifier = classifier
        self._left_out = left_out
        self._caution = caution
        self._progress = progress
        states = CaseStates(classifier.schema, cases, left_out.rows)
        self._states = [states[at].astype(np.int16) for at in range(len(classifier.attributes))]
        self.chosen: list[_Candidate] = []
        self._own_columns: dict[int, list[Floats]] = defaultdict(list)
        self.point = np.zeros(0)
        self.converged = True

    def __getitem__(self, attribute: int) -> np.ndarray:
        return self._states[attribute]

    def candidate(self, term: Term, attributes: tuple[int, ...], centre: float = 0, signed: bool = False) -> _Candidate:
        """Its columns at the best estimates. The worst case is worked out only if it is chosen."""
        self._progress("Trying the effects", 0)
        cells = Effect("", term.axes).cells(self)
        return _Candidate(
            term, attributes, self._left_out.columns(term.ratios(self._classifier), cells, centre, False, signed)
        )

    def add_doubt(self, candidate: _Candidate) -> None:
        term, _, columns = candidate
        if self._caution and has_gaps(ratios := term.ratios(self._classifier)):
            cells = Effect("", term.axes).cells(self)
            columns[:] = self._left_out.columns(ratios, cells, columns[0].centre, True, len(columns) == 2)

    def add(self, candidates: Sequence[_Candidate]) -> None:
        """Adds these terms, and fits all the weights again."""
        known = sum(len(candidate.columns) for candidate in self.chosen)
        for candidate in candidates:
            if len(candidate.attributes) == 1:
                self._own_columns[candidate.attributes[0]].append(candidate.columns[0].evidence.astype(np.float32))
            self.add_doubt(candidate)
        self.chosen += candidates
        columns = [column for candidate in self.chosen for column in candidate.columns]
        start = np.insert(self.point, known, np.zeros(len(columns) - known)) if known else None
        loss, self.point, self.converged = best_weights(self._left_out, columns, self._caution, self._progress, start)
        self._chances: Floats = loss.chances_at(self.point).astype(np.float32)

    @property
    def weights(self) -> list[float]:
        """A signed term's weight is that of its first column less that of its second."""
        ends = np.cumsum([len(candidate.columns) for candidate in self.chosen])
        return [float(part[0] - part[1:].sum()) for part in np.split(self.point, ends)[:-1]]

    def gain(self, candidate: _Candidate) -> float:
        """By how much a Newton step in the new weight, and in its attributes' weights, would lower the loss."""
        evidence = candidate.columns[0].evidence.astype(np.float32)
        weights: Floats = np.full(evidence.shape[1], self._left_out.weights, np.float32)
        downhill = -float(((self._chances * evidence) @ weights).sum())
        if downhill <= 0:
            return 0
        slopes = np.array([evidence, *(column for at in candidate.attributes for column in self._own_columns[at])])
        hessian = covariance(slopes, self._chances, weights) + WEIGHT_STIFFNESS * np.eye(len(slopes))
        return float(downhill**2 * np.linalg.inv(hessian)[0, 0] / 2) / self._left_out.design_effect

    def strongest(self, most: int) -> list[int]:
        """The attributes with the largest mean evidence."""
        evidence: dict[int, Floats] = {}
        for (_, (attribute, *_), columns), weight in zip(self.chosen, self.weights, strict=True):
            evidence[attribute] = evidence.get(attribute, 0) + weight * columns[0].evidence
        return sorted(sorted(evidence, key=lambda at: -np.abs(evidence[at]).mean().round(9))[:most])


def fit_flexible(classifier: Classifier, cases: Cases, options: ClassifierOptions, progress: Progress) -> Flexible:
    """`cases` are those that the classifier has counted."""
    counts = classifier.counts
    companions = companions_of(classifier, options)
    axes = [effect.axes[0] for effect in effects_of(classifier.schema, counts, companions)[0]]
    columns = sum(len(WIDTHS) + 1 if axis.is_smooth else 1 + (axis.size == 2) for axis in axes) + _ROOM_FOR_PAIRS
    left_out = LeftOut(classifier, cases, columns, _MOST_CELLS)
    search = _Search(classifier, cases, left_out, options.caution, progress)
    search.add([term for at, axis in enumerate(axes) for term in _own_terms(search, at, axis, counts)])
    first_count = len(search.chosen)
    with one_blas_thread():
        steps = [step for at, axis in enumerate(axes) if axis.is_smooth for step in _steps(search, at, axis, counts)]
    if steps:
        search.add(steps)
    if options.pairs:
        _add_pairs(
            search,
            {at: _pair_side(axes[at], counts) for at in search.strongest(_STRONGEST)},
            cases,
            len(classifier.classes),
            options.pairs,
        )
    kept = [
        (each.term, weight)
        for at, (each, weight) in enumerate(zip(search.chosen, search.weights, strict=True))
        if weight or at < first_count
    ]
    terms, weights = zip(*kept, strict=True)
    intercepts = tuple(search.point[-len(classifier.classes) :].tolist())
    return Flexible(weights, intercepts, companions, options.caution, len(left_out.rows), search.converged, terms)


def flexible_columns(
    classifier: Classifier, cases: Cases, options: ClassifierOptions, most_cases: int, progress: Progress
) -> tuple[LeftOut, list[tuple[int, Column]]]:
    """The columns of the attributes' own terms, each with its attribute's position."""
    counts = classifier.counts
    axes = [effect.axes[0] for effect in effects_of(classifier.schema, counts, companions_of(classifier, options))[0]]
    left_out = LeftOut(classifier, cases, (len(WIDTHS) + 1) * len(axes), _MOST_CELLS, most_cases)
    search = _Search(classifier, cases, left_out, options.caution, progress)
    columns = []
    for at, axis in enumerate(axes):
        for candidate in _own_terms(search, at, axis, counts):
            search.add_doubt(candidate)
            columns += [(axis.position, column) for column in candidate.columns]
    return left_out, columns


def _own_terms(search: _Search, at: int, axis: Axis, counts: Counts) -> Iterator[_Candidate]:
    """Only a term that cannot bend may have a negative weight. Others would feed on each case being left out."""
    if not axis.is_smooth:
        yield search.candidate(Term((Side(axis),)), (at,), USUAL_WEIGHT, signed=axis.size == 2)
        return
    scores = normal_scores(axis, counts)
    for width in WIDTHS:
        term = Term((Side(axis, tuple((scores / width).tolist())),))
        yield search.candidate(term, (at,), USUAL_WEIGHT / len(WIDTHS), signed=width == WIDTHS[-1])


def _steps(search: _Search, at: int, axis: Axis, counts: Counts) -> Iterator[_Candidate]:
    """Yields the attribute's MDL bins as a term, if they add enough to its curve. They catch spikes."""
    attribute = axis.attribute
    if splits := mdl_splits(counts.attributes[axis.position][: attribute.gap, :-1], MOST_ADAPTIVE_BINS):
        groups = np.searchsorted([*splits, attribute.gap], np.arange(attribute.size), side="right")
        candidate = search.candidate(Term((Side(Grouped(axis.position, attribute, tuple(groups.tolist()))),)), (at,))
        if search.gain(candidate) > _GAIN_A_CUT * len(splits):
            yield candidate


def _pair_side(axis: Axis, counts: Counts) -> Side:
    if not axis.is_smooth:
        return Side(axis)
    groups = np.unique(np.round(normal_scores(axis, counts) / _PAIR_GRID), return_inverse=True)[1]
    return Side.smooth(Grouped(axis.position, axis.attribute, tuple(groups.tolist())), counts, _PAIR_WIDTH)


def _is_seen_in_most_classes(table: Ints) -> bool:
    """Against a class that never has both values, any pair would gain, only by telling that they are there."""
    sizes = table[..., :-1].sum(axis=(0, 1))
    complete = table[:-1, :-1, :-1].sum(axis=(0, 1))
    return bool(sizes[complete == 0].sum() <= _MOST_UNSEEN * sizes.sum())


def _add_pairs(search: _Search, sides: dict[int, Side], cases: Cases, class_count: int, most: int) -> None:
    cells = {at: cells_of(side.axis, cases) for at, side in sides.items()}
    waiting = []
    with one_blas_thread():
        for first, second in combinations(sides, 2):
            axes = sides[first].axis, sides[second].axis
            size = axes[0].size * axes[1].size
            if axes[0].position != axes[1].position and size <= min(MAX_PAIR_CELLS, MAX_PAIR_COUNTS / class_count):
                table = pair_table(axes, (cells[first], cells[second]), cases, class_count)
                if _is_seen_in_most_classes(table):
                    waiting.append(search.candidate(Term((sides[first], sides[second]), table), (first, second)))
    for chosen in range(0, most, _PAIRS_A_ROUND):
        with one_blas_thread():
            gains = np.array([search.gain(candidate) for candidate in waiting])
        best = [
            at
            for at in np.argsort(-gains, kind="stable")[: min(_PAIRS_A_ROUND, most - chosen)]
            if gains[at] > _GAIN_A_PAIR
        ]
        if not best:
            return
        search.add([waiting[at] for at in best])
        waiting = [candidate for at, candidate in enumerate(waiting) if at not in best]
