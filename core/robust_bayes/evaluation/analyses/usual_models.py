"""Logistic regression, with and without splines, and gradient boosting, as they are usually done."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones, quantiles, total
from ...limits import require_memory
from ...messages import tr
from ...newton import one_blas_thread
from ...options import FoldOptions
from ...passing_process import Call, call_here
from ...phrases import named
from ...reports import Paragraph, Work
from ...variables import Cases, Variable
from ..regression.logistic import log_chances, ridge_slopes
from ..validation.folds import fold_splits
from .boosting import Problem, boosted

_LARGEST = 1e150  # whose square a float still holds
_FAINTEST = 1e-15  # the probability of a class that the training cases lack
_PENALTIES = (1.0, 0.01, 0.1, 10.0, 100.0)  # scikit-learn's C, with its default first
_KNOTS = np.array([5, 35, 65, 95])  # per cent, as Harrell places four
_MOST_CATEGORIES = 255
_MOST_COPIES = 200_000
LOGISTIC = "logistic"
SPLINES = "splines"
BOOSTING = "boosting"


class UsualModels(NamedTuple):
    """The usual models, given all that the classifier was given.

    The `indicated` attributes also get a missingness indicator.
    """

    attributes: Sequence[Variable]
    class_count: int
    indicated: Sequence[Variable] = ()
    is_tuned: bool = False
    call: Call = call_here  # where boosting runs

    @property
    def methods(self) -> Paragraph:
        penalty = tr("Logistic regression had a light ridge penalty.")
        if self.is_tuned:
            penalty = tr("Logistic regression had a ridge penalty chosen in the training folds.")
        gaps = tr(
            "A missing number took the training median, numbers were standardized, and a missing category was a "
            "category of its own."
        )
        if names := named((each.name for each in self.indicated), 4):
            gaps += " " + tr("It also learned from whether {names} was missing.", names=names)
        others = tr(
            "With splines, each continuous predictor was a restricted cubic spline with four knots. Gradient boosting "
            "is scikit-learn's (Pedregosa et al., 2011), at its defaults, and handles gaps itself."
        )
        return Paragraph(f"{penalty} {gaps} {others}", (Work.PEDREGOSA,))

    def scores(self, training: Cases, cases: Cases) -> dict[str, Floats]:
        """Each model's log-probabilities, classes by `cases`. Everything is learned from the `training` cases alone."""
        is_used = (training.labels < self.class_count) & (or_ones(training.weights, len(training)) > 0)
        training = training.take(np.flatnonzero(is_used)).with_fixed_weights()
        scores = {}
        for name in (LOGISTIC, SPLINES) if any(each.is_continuous for each in self.attributes) else (LOGISTIC,):
            penalty = self._best_penalty(name, training) if self.is_tuned else _PENALTIES[0]
            scores[name] = self._scores(name, training, cases, penalty)
        return scores | {BOOSTING: self._scores(BOOSTING, training, cases)}

    def _scores(self, name: str, training: Cases, cases: Cases, penalty: float = 1) -> Floats:
        shares = np.zeros((self.class_count, len(cases)))
        present = np.unique(training.labels)
        shares[present] = 1
        if len(present) > 1:
            if name == BOOSTING:
                shares[present] = _boosted(self, training, cases).T
            else:
                shares[present] = _regressed(self, training, cases, penalty, name == SPLINES).T
        return np.log(np.maximum(shares, _FAINTEST))

    def _best_penalty(self, name: str, training: Cases) -> float:
        most = training.total if training.groups is None else len(np.unique(training.groups))
        if most < FoldOptions.folds:
            return _PENALTIES[0]
        splits = list(fold_splits(training, self.class_count, FoldOptions()))

        def log_loss(penalty: float) -> float:
            fits = ((self._scores(name, rest, held, penalty), held) for rest, held, *_ in splits)
            return -sum(float(total(logs[held.labels, np.arange(len(held))], held.masses)) for logs, held in fits)

        return min(_PENALTIES, key=log_loss)


def _values(cases: Cases, attributes: Sequence[Variable]) -> Floats:
    """Numbers, with NaN for a gap, or the codes of a nominal attribute's states."""
    require_memory(48 * len(cases) * len(attributes))
    values = np.empty((len(cases), len(attributes)), order="F")
    for at, attribute in enumerate(attributes):
        coded = cases.columns[attribute.name]
        values[:, at] = cases.states(attribute) if attribute.kind == "nominal" else coded.numbers[coded.codes]
    return np.clip(values, -_LARGEST, _LARGEST, out=values)


def _standardize(training: Floats, others: Floats, counts: Ints) -> None:
    """Imputes the median and standardizes, in place. scikit-learn's median takes no counts."""
    is_known = ~np.isnan(training)
    median = quantiles(training[is_known], counts[is_known], np.array([1]), 2)[0] if is_known.any() else 0
    training[~is_known] = median
    others[np.isnan(others)] = median
    mean = np.average(training, weights=counts)
    deviation = np.sqrt(np.average((training - mean) ** 2, weights=counts)) if np.ptp(training) else 1
    for values in (training, others):
        values[:] = np.clip((values - mean) / max(deviation, 1 / _LARGEST), -_LARGEST, _LARGEST)


def _spline_terms(training: Floats, others: Floats, counts: Ints) -> Iterator[tuple[Floats, Floats]]:
    """Yields a restricted cubic spline's terms beyond the linear one, for the training cases and for the others."""
    knots = np.unique(quantiles(training, counts, _KNOTS, 100))

    def term(values: Floats, knot: float) -> Floats:
        cubes = np.subtract.outer(values.clip(-1e6, 1e6), [knot, knots[-2], knots[-1]]).clip(0) ** 3
        share = (knots[-1] - knot) / (knots[-1] - knots[-2])
        return np.asarray(cubes @ [1, -share, share - 1] / (knots[-1] - knots[0]) ** 2)

    return ((term(training, knot), term(others, knot)) for knot in knots[:-2])


def _regressed(models: UsualModels, training: Cases, cases: Cases, penalty: float, with_splines: bool) -> Floats:
    """Cases by the classes that occur in training."""
    counts = or_ones(training.masses, len(training))
    x_train = _values(training, models.attributes)
    x_test = _values(cases, models.attributes)
    columns: list[Sequence[Floats | Bools]] = [(np.ones(len(training)), np.ones(len(cases)))]
    for attribute, own, others in zip(models.attributes, x_train.T, x_test.T, strict=True):
        if attribute.kind == "nominal":
            sizes = np.bincount(own.astype(np.intp))
            commonest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CATEGORIES)]
            columns += [(own == state, others == state) for state in commonest]
        else:
            _standardize(own, others, counts)
            columns.append((own, others))
            if attribute.is_continuous and with_splines:
                columns += _spline_terms(own, others, counts)
    for attribute in models.indicated:
        both = training.columns[attribute.name], cases.columns[attribute.name]
        columns.append([coded.gap_texts[coded.codes] for coded in both])
    require_memory(8 * len(columns) * (len(training) + len(cases)))
    design, new = zip(*columns, strict=True)  # each is made a matrix in turn, as they are a run's peak of memory
    labels = np.unique(training.labels, return_inverse=True)[1]
    with one_blas_thread():
        slopes = ridge_slopes(np.array(design, float), labels, counts, penalty)
        return np.asarray(np.exp(log_chances(slopes, np.array(new, float))).T)


def _boosted(models: UsualModels, training: Cases, cases: Cases) -> Floats:
    attributes = models.attributes
    x_train = _values(training, attributes)
    labels = training.labels
    counts = training.masses
    if (copies := training.counts) is not None and copies.sum() <= _MOST_COPIES:  # a leaf's least size goes by rows
        x_train = x_train.repeat(copies, axis=0)
        labels = labels.repeat(copies)
        counts = None if training.weights is None else training.weights.repeat(copies)
    x_train[:, np.isnan(x_train).all(axis=0)] = 0
    is_categorical = [each.kind == "nominal" and each.size < _MOST_CATEGORIES for each in attributes]
    problem = Problem(x_train, labels, counts, np.array(is_categorical), _values(cases, attributes))
    return boosted(problem, models.call)
