"""The classifier and the detector as scikit-learn estimators. Both accept NaN, text and DataFrames."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from . import api, options
from .arrays import ALL, Floats
from .classifier_kinds import Binning, KindName
from .declaring import options_of
from .evaluation import Predictions
from .variables import Matched

__all__ = ["OneClassDetector", "RobustBayesClassifier"]

_CLASS = "class"


def _warn_of_unseen(matched: Matched) -> None:
    """Warn of unseen values, which an estimator's bare arrays cannot flag."""
    if matched.unseen():
        warnings.warn(" ".join(note.text for note in matched.notes if note.warning), stacklevel=4)


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _frame(self, X: Any, fitting: bool) -> pd.DataFrame:
        """The cases with columns named by position, as scikit-learn matches them."""
        if not fitting:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=fitting, skip_check_array=True)
            frame = X
        else:
            rows = np.array(X, dtype=object) if isinstance(X, list) and np.array(X).dtype.kind == "U" else X
            array = validate_data(self, rows, reset=fitting, dtype=None, ensure_all_finite="allow-nan")
            frame = pd.DataFrame(array)
        return frame.set_axis([f"x{position}" for position in range(frame.shape[1])], axis=1).reset_index(drop=True)

    @staticmethod
    def _numeric_columns(frame: pd.DataFrame, ordinal_max: int) -> dict[str, options.ColumnOptions]:
        """The caller chose the features, so no numeric one is set aside as an identifier."""
        return {
            str(name): options.ColumnOptions(kind="continuous" if column.nunique() > ordinal_max else "ordinal")
            for name, column in frame.items()
            if column.dtype.kind in "iuf"
        }


@dataclass(kw_only=True, eq=False, repr=False)
class RobustBayesClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Naive Bayes with probability intervals for every filling of the training gaps, with the fit held fixed.

    `predict` must always answer, so it gives the weighted classifier's likeliest class, or for the
    paper's, that of weak dominance. `predict_interval` gives the intervals,
    and `predict_robust` gives None where the data cannot decide. A missing `y` is allowed.
    """

    ordinal_max: int = options.VariableOptions.ordinal_max
    bins: int = options.VariableOptions.bins
    binning: Binning | None = None
    precision: float | None = options.Priors.precision
    propagation: options.Propagation = options.DecisionOptions.propagation
    tune: bool = False
    classifier: KindName = options.ClassifierOptions.classifier
    caution: float = options.ClassifierOptions.caution
    gaps_as_evidence: bool = options.ClassifierOptions.gaps_as_evidence
    gap_bias: float | None = options.DecisionOptions.gap_bias
    pairs: int = options.ClassifierOptions.pairs

    def fit(self, X: Any, y: Any) -> Self:
        frame = self._frame(X, fitting=True)
        if y is None:
            raise ValueError("This classifier requires y to be passed, but the target y is None.")
        labels = column_or_1d(y, warn=True)
        check_consistent_length(frame, labels)
        known = ~pd.isna(labels)
        observed = np.asarray(labels[known].tolist()) if labels.dtype == object and not known.all() else labels[known]
        if observed.dtype.kind == "f" and np.isinf(observed).any():
            raise ValueError("Input y contains infinity.")
        check_classification_targets(observed)
        self.classes_, positions = np.unique(observed, return_inverse=True)
        codes = np.full(len(labels), -1)
        codes[known] = positions
        if len(self.classes_) < 2:
            raise ValueError(f"A classifier needs at least two classes, but y has {len(self.classes_)} class.")
        columns = self._numeric_columns(frame, self.ordinal_max)
        frame[_CLASS] = pd.Categorical.from_codes(codes, pd.Index(range(len(self.classes_))))
        variables = options.VariableOptions(
            ordinal_max=self.ordinal_max, bins=self.bins, binning=self.binning, columns=columns
        )
        chosen = self._options(options.ClassifierOptions)
        priors = options.Priors(precision=self.precision)
        self.classifier_ = api.learn(frame, _CLASS, options=chosen, variables=variables, priors=priors, tune=self.tune)
        return self

    def _options(self, group: Any, **more: Any) -> Any:
        return group(**{name: getattr(self, name) for name in options_of(group) if hasattr(self, name)}, **more)

    def _answers(self, X: Any, rule: options.Rule) -> Predictions:
        frame = self._frame(X, fitting=False)
        answers = api.predict(self.classifier_, frame, deciding=self._options(options.DecisionOptions, rule=rule))
        _warn_of_unseen(answers.matched)
        return answers

    def predict(self, X: Any) -> Any:
        answers = self._answers(X, "weak")
        is_calibrated = self.classifier_.scorecard.is_calibrated
        return self.classes_[answers.intervals(ALL).likeliest if is_calibrated else answers.decisions]

    def predict_tipping_point(self, X: Any) -> Floats:
        """The largest gap bias at which each case's likeliest class stands."""
        return self._answers(X, "weak").tipping_points

    def predict_robust(self, X: Any, rule: options.Rule = "stochastic") -> Any:
        """An array of objects: the class, or None for an undecided case."""
        decisions = self._answers(X, rule).decisions
        return np.array([*self.classes_, None], dtype=object)[decisions]

    def predict_interval(self, X: Any) -> tuple[Floats, Floats]:
        """The lower and the upper bounds, cases by classes."""
        answers = self._answers(X, "weak")
        return answers.lower, answers.upper

    def predict_proba(self, X: Any) -> Floats:
        """The weighted classifier's best estimates; the paper's scores of weak dominance, scaled to sum to one."""
        answers = self._answers(X, "weak")
        if self.classifier_.scorecard.is_calibrated:
            return answers.probabilities
        scores = answers.lower * (len(self.classes_) - 1) + answers.upper
        # Where rounding hides the winner, it is kept on top, so that this agrees with `predict`.
        scores[np.arange(len(scores)), answers.decisions] = scores.max(axis=1) * (1 + 1e-12)
        shares: Floats = scores / scores.sum(axis=1, keepdims=True)
        return shares


@dataclass(kw_only=True, eq=False, repr=False)
class OneClassDetector(OutlierMixin, _Estimator):  # type: ignore[misc]
    """Learns from normal cases with gaps, by multiple imputation. `predict` gives 1, or -1 for an outlier."""

    imputation: options.Imputation = options.DetectorOptions.imputation
    imputations: int = options.DetectorOptions.imputations
    detector: options.DetectorKind = options.DetectorOptions.detector
    neighbours: int = options.DetectorOptions.neighbours
    nu: float = options.DetectorOptions.nu
    gamma: float | None = options.DetectorOptions.gamma
    acceptance: float | None = options.DetectorOptions.acceptance
    standardize: bool = options.DetectorOptions.standardize
    random_state: int = options.DetectorOptions.seed

    def fit(self, X: Any, y: Any = None) -> Self:
        frame = self._frame(X, fitting=True)
        if len(frame) == 1:
            raise ValueError("A detector cannot learn from 1 sample.")
        settings = self.get_params()
        chosen = options.DetectorOptions(seed=settings.pop("random_state") or 0, **settings)
        variables = options.VariableOptions(columns=self._numeric_columns(frame, 0))
        self.detector_ = api.learn_detector(frame, options=chosen, variables=variables)
        self.offset_ = self.detector_.limit
        return self

    def decision_function(self, X: Any) -> Floats:
        """The score of the member that casts the deciding vote: negative for an outlier."""
        frame = self._frame(X, fitting=False)
        answers = api.predict(self.detector_, frame)
        _warn_of_unseen(answers.matched)
        return answers.deciding

    def score_samples(self, X: Any) -> Floats:
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> Any:
        return np.where(self.decision_function(X) >= 0, 1, -1)
