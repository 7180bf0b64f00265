"""The best estimates of some cases, beside their true classes: what discrimination and calibration are judged on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...answers import Points
from ...arrays import ALL, PIECE, Bools, Floats, Ints, Rows, at_rows, narrow, pieces, tally
from ...decisions import MARGIN, at_best, by_class, log_shares
from ...options import DecisionOptions
from ...variables import Cases, Weighed, pseudo_outcomes
from .calibration import Calibration, RiskLevel, calibration_of, risk_level_of
from .confusion import Score, score

_SUREST = -1e-15  # the log of the largest probability that still has finite odds
_Values = TypeVar("_Values", Floats, Bools, Ints)


@dataclass(frozen=True, eq=False)
class Estimates(Weighed):
    """`logs` has a row for each class, with its log-probabilities; for two classes one, with the second's log-odds.

    `truth` has the classes, as in `Cases`. In a cross-validation, `folds` has each case's fold.
    """

    class_count: int
    truth: Ints
    groups: Ints | None
    counts: Ints | None
    logs: Floats
    folds: Ints | None = None
    weights: Floats | None = None
    censored: Cases | None = None  # the cases themselves, if some were censored early
    # No change of rule alters these caches. The last two are by class.
    cached_intervals: dict[object, Any] = field(default_factory=dict, init=False)
    cached_levels: dict[int, RiskLevel] = field(default_factory=dict, init=False)
    cached_sketches: dict[int, dict[str, Points]] = field(default_factory=dict, init=False)

    @classmethod
    def blank(cls, cases: Cases, class_count: int, has_folds: bool = False) -> "Estimates":
        logs = np.zeros((1 if class_count == 2 else class_count, len(cases)))
        folds = np.zeros(len(cases), np.int32) if has_folds else None
        censored = cases if cases.lost else None
        return cls(class_count, cases.labels, cases.groups, cases.counts, logs, folds, cases.weights, censored)

    def of(self, cases: Cases, rows: Ints) -> "Estimates":
        """The estimates of these rows, which are these cases, with whatever weights they now have."""
        return replace(self.blank(cases, self.class_count), logs=self.logs[:, rows], folds=at_rows(self.folds, rows))

    def put(self, rows: Rows, scores: Floats, fold: int = 0) -> None:
        """Stores `scores`: unnormalized log-probabilities, classes by cases."""
        if self.folds is not None:
            self.folds[rows] = fold
        if self.class_count == 2:
            self.logs[0, rows] = scores[1] - scores[0]
        else:
            self.logs[:, rows] = log_shares(scores)

    def put_piece(self, rows: Ints, fold: int, piece: slice, scores: Floats) -> None:
        """Stores the scores of a piece of one fold's rows."""
        self.put(rows[piece], scores, fold)

    def __len__(self) -> int:
        return len(self.truth)

    def _only(self, chosen: Bools) -> "Estimates":
        """These cases, less any that weigh nothing."""
        chosen = chosen if self.weights is None else chosen & (self.weights > 0)
        if chosen.all():
            return self
        groups, counts, folds, weights = (
            at_rows(each, chosen) for each in (self.groups, self.counts, self.folds, self.weights)
        )
        return Estimates(self.class_count, self.truth[chosen], groups, counts, self.logs[:, chosen], folds, weights)

    @property
    def class_sizes(self) -> Ints:
        return tally(self.truth, self.class_count, self.masses)

    def _by_fold(self, counts: Ints | None) -> Floats:
        if self.folds is None:
            return tally(self.truth, self.class_count, counts)[None].astype(float)
        cells = (int(self.folds.max(initial=0)) + 1) * self.class_count
        sizes = tally(self.folds * np.intp(self.class_count) + self.truth, cells, counts)
        return sizes.reshape(-1, self.class_count).astype(float)

    @cached_property
    def fold_sizes(self) -> Floats:
        """The mass of each class, folds by classes. A test file is one fold."""
        return self._by_fold(self.masses)

    @property
    def fold_cases(self) -> Floats:
        """The same, without weights."""
        return self.fold_sizes if self.weights is None else self._by_fold(self.counts)

    @cached_property
    def pairs(self) -> Floats:
        """Folds by classes: the pairs of a case of that class and a case of another, both in that fold."""
        return np.asarray(self.fold_sizes * (self.fold_sizes.sum(axis=1, keepdims=True) - self.fold_sizes))

    @cached_property
    def fold_rows(self) -> list[Rows]:
        if self.folds is None:
            return [ALL]
        order = np.argsort(narrow(self.folds, len(self.pairs)), kind="stable")
        return [*np.split(order, np.bincount(self.folds).cumsum()[:-1])]

    @property
    def labelled(self) -> "Estimates":
        return self._only(self.truth != self.class_count)

    @property
    def known(self) -> "Estimates":
        """The cases of a class seen in training. Others have no probability to judge."""
        return self._only(self.truth < self.class_count)

    def ranks(self, label: int) -> Floats:
        """Scores that order the cases by a class's probability, in single precision so that rounding breaks no tie."""
        row, sign = (0, 2 * label - 1) if self.class_count == 2 else (label, 1)
        ranks: Floats = np.multiply(self.logs[row], sign, dtype=np.float32)
        return ranks

    def against_the_rest(self, label: int) -> "Estimates":
        """As if there were two classes, of which this is the second."""
        known = self.known
        truth = (known.truth == label).astype(np.uint8)
        return Estimates(2, truth, known.groups, known.counts, known.log_odds(label)[None], known.folds, known.weights)

    def log_odds(self, label: int) -> Floats:
        if self.class_count == 2:
            return np.asarray(self.logs[0] if label else -self.logs[0])
        return np.asarray(self.logs[label] - np.log(-np.expm1(np.minimum(self.logs[label], _SUREST))))

    def risk_level(self, label: int) -> RiskLevel | None:
        """Observed is set against the risks of all who were followed, the censored included."""
        if label not in self.cached_levels and self.censored:
            rows, outcomes, followed = pseudo_outcomes(self.censored)
            level = risk_level_of(self.log_odds(label)[rows], outcomes if label else 1 - outcomes, followed)
            self.cached_levels[label] = level
        elif label not in self.cached_levels and len(known := self.known):
            self.cached_levels[label] = risk_level_of(known.log_odds(label), known.truth == label, known)
        return self.cached_levels.get(label)

    def calibration(self, label: int) -> Calibration | None:
        """None unless some cases have this class, and some another."""
        if ("calibration", label) not in self.cached_intervals:
            known = self.known
            is_positive = known.truth == label
            has_both = is_positive.any() and not is_positive.all()
            found = calibration_of(known.log_odds(label), is_positive, known) if has_both else None
            self.cached_intervals["calibration", label] = found
        calibration: Calibration | None = self.cached_intervals["calibration", label]
        return calibration

    def decisions(self, options: DecisionOptions, classes: Sequence[str]) -> Ints:
        """Every case's answer at these estimates."""

        def of(rows: Rows) -> Ints:
            return at_best(by_class(self.logs[:, rows]), options, classes)

        return self._filled(np.empty(len(self), np.int16), of)

    def overall_score(self, options: DecisionOptions, classes: tuple[str, ...]) -> Score:
        return score(classes, self.truth, self.decisions(options, classes), self.masses)

    def _filled(self, values: _Values, of: Callable[[Rows], _Values]) -> _Values:
        """Fills `values` piece by piece, to avoid a second table of classes by cases."""
        for rows in pieces(len(self), max(PIECE // len(self.logs), 1)):
            values[rows] = of(rows)
        return values

    def _log_likelihoods(self, rows: Rows) -> Floats:
        """The log-probability of each case's true class."""
        truth = self.truth[rows]
        if self.class_count == 2:
            odds = np.where(truth, self.logs[0, rows], -self.logs[0, rows])
            return np.asarray(np.minimum(odds, 0) - np.log1p(np.exp(-np.abs(odds))))  # quicker than logaddexp
        return self.logs[:, rows][truth, np.arange(len(truth))]

    def are_right(self) -> Bools:
        """Whether the likeliest class is the true one. Ties go to the first."""

        def of(rows: Rows) -> Bools:
            logs = self.logs[:, rows]
            if self.class_count == 2:
                return np.asarray((logs[0] > MARGIN) == self.truth[rows])
            return np.asarray((logs >= logs.max(axis=0) - MARGIN).argmax(axis=0) == self.truth[rows])

        return self._filled(np.empty(len(self), np.bool_), of)

    def log_losses(self) -> Floats:
        return self._filled(np.empty(len(self)), lambda rows: -self._log_likelihoods(rows))

    def squared_errors(self) -> Floats:
        """(p − y)² of the positive class; with more classes, summed over them."""

        def of(rows: Rows) -> Floats:
            p_true = np.exp(self._log_likelihoods(rows))
            others = 0 if self.class_count == 2 else np.exp(2 * self.logs[:, rows]).sum(axis=0) - p_true**2
            return np.asarray((1 - p_true) ** 2 + others)

        return self._filled(np.empty(len(self)), of)
