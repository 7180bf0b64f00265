"""Accuracy, coverage and the measures of each class, with undecided cases accounted for."""

from dataclasses import dataclass, fields

import numpy as np

from ...arrays import Floats, Ints, at_rows, pieces, tally


def rate(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _sum(counts: Ints) -> float:
    summed: float = counts.sum().item()
    return summed


@dataclass(frozen=True)
class ClassMeasures:
    """One class against the rest, among decided cases. The `worst` forms count undecided cases as wrong."""

    name: str
    cases: int
    coverage: float | None
    sensitivity: float | None
    specificity: float | None
    positive_predictive_value: float | None
    negative_predictive_value: float | None
    worst_sensitivity: float | None
    worst_specificity: float | None


CLASS_MEASURES = tuple(each.name for each in fields(ClassMeasures)[2:])


@dataclass(frozen=True, eq=False)
class Score:
    """`confusion` counts the cases by true class and decision.

    After the classes come a row for cases without a class, a row for classes never seen in
    training, and a column for the undecided. Weighted cases give fractions, and others whole numbers.
    """

    classes: tuple[str, ...]
    confusion: Ints
    candidates: int | None = None
    truth_among_candidates: int = 0
    without_predictors: int = 0  # the cases of which the model knew nothing
    decided_without_limit: float | None = None  # under a gap bias: the cases that are decided without it too

    @property
    def is_weighted(self) -> bool:
        return self.confusion.dtype.kind == "f"

    @property
    def cases(self) -> float:
        return _sum(self.confusion)

    @property
    def decided(self) -> float:
        return _sum(self.confusion[:, :-1])

    @property
    def labelled(self) -> float:
        return _sum(self.confusion[:-2]) + _sum(self.confusion[-1])

    @property
    def decided_labelled(self) -> float:
        return _sum(self.confusion[:-2, :-1]) + _sum(self.confusion[-1, :-1])

    @property
    def correct(self) -> float:
        return _sum(self.confusion[:-2].diagonal())

    @property
    def accuracy(self) -> float | None:
        return rate(self.correct, self.decided_labelled)

    @property
    def coverage(self) -> float | None:
        return rate(self.decided, self.decided + _sum(self.confusion[:, -1]))

    @property
    def coverage_without_limit(self) -> float | None:
        return None if self.decided_without_limit is None else rate(self.decided_without_limit, self.cases)

    @property
    def set_accuracy(self) -> float | None:
        return None if self.candidates is None else rate(self.truth_among_candidates, self.labelled)

    @property
    def mean_set_size(self) -> float | None:
        return None if self.candidates is None else rate(self.candidates, self.cases)

    @property
    def commonest(self) -> tuple[str, float]:
        """Among the decided cases: the commonest class, and how often always answering it would be right."""
        cases = self.confusion[:-2, :-1].sum(axis=1)
        return self.classes[int(cases.argmax())], cases.max().item()

    def mean_cost(self, costs: Floats) -> float | None:
        """Over the decided cases of a known class. `costs` is decisions by true classes."""
        decided = self.confusion[:-2, :-1]
        return rate((decided * costs.T).sum(), decided.sum())

    def class_counts(self) -> tuple[Ints, Ints]:
        """The numerators and denominators of `CLASS_MEASURES`, measures by classes."""
        known = np.delete(self.confusion, -2, axis=0)
        size = len(self.classes)
        labelled = self.decided_labelled
        cases = known[:size].sum(axis=1)
        hits = known.diagonal()[:size]
        called = known[:, :size].sum(axis=0)
        decided = cases - known[:size, -1]
        cleared = labelled - decided - (called - hits)
        measures = (
            (decided, cases),
            (hits, decided),
            (cleared, labelled - decided),
            (hits, called),
            (cleared, labelled - called),
            (hits, cases),
            (cleared, self.labelled - cases),
        )
        counts = np.array(measures).transpose(1, 0, 2)
        if self.is_weighted:  # a difference of equal sums must be nothing
            counts[counts < 1e-12 * self.cases] = 0
        parts, wholes = np.minimum(counts, counts[1])
        return parts, wholes

    def per_class(self) -> list[ClassMeasures]:
        parts, wholes = (each.T.tolist() for each in self.class_counts())
        by_class = zip(self.classes, parts, wholes, strict=True)
        return [ClassMeasures(name, round(whole[0]), *map(rate, part, whole)) for name, part, whole in by_class]

    def __add__(self, other: "Score") -> "Score":
        candidates = None if self.candidates is None else self.candidates + (other.candidates or 0)
        covered = self.truth_among_candidates + other.truth_among_candidates
        blank = self.without_predictors + other.without_predictors
        sure = self.decided_without_limit
        if sure is not None:
            sure += other.decided_without_limit or 0
        return Score(self.classes, self.confusion + other.confusion, candidates, covered, blank, sure)


def score(classes: tuple[str, ...], truth: Ints | None, decisions: Ints, weights: Ints | None = None) -> Score:
    """`weights` say how often each case counts."""
    size = len(classes)
    confusion = np.zeros((size + 2) * (size + 1), np.int64 if weights is None else np.result_type(weights, np.int64))
    for rows in pieces(len(decisions)):
        actual = size if truth is None else truth[rows].astype(np.intp)
        cells = actual * (size + 1) + (decisions[rows] + np.intp(1))
        confusion += tally(cells, len(confusion), at_rows(weights, rows))
    return Score(classes, confusion.reshape(size + 2, size + 1)[:, [*range(1, size + 1), 0]])  # the undecided go last


def mean_and_spread(rates: list[float | None]) -> tuple[float | None, float | None]:
    """The mean and the standard deviation of the rates that are defined."""
    known = [value for value in rates if value is not None]
    return rate(sum(known), len(known)), float(np.std(known, ddof=1)) if len(known) > 1 else None
