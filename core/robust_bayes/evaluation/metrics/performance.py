"""All the measures of a set of answers, or of the repeats of a cross-validation, with their confidence intervals."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, reduce
from operator import add

import numpy as np

from ...answers import Json
from ...arrays import Floats, Ints
from ...decisions import Promise
from ...options import DecisionOptions
from ...phrases import quoted
from ...scorecards import Scorecard
from ...variables import (
    Cases,
    ObservedRisk,
    Schema,
    is_censored,
    is_middling,
    is_of_no_interest,
    top_of_scale,
    usual_positive,
)
from ...variables.columns.vocabulary import negates
from .calibration import RiskLevel
from .confidence_intervals import Interval, bootstrap_errors, group_size, share_interval
from .confusion import CLASS_MEASURES, Score, mean_and_spread, score
from .estimates import Estimates
from .quality import Quality

OF_THE_POSITIVE = CLASS_MEASURES[1:5]
OVERALL = {f"overall_{name}": name for name in OF_THE_POSITIVE}
"""The keys of those measures for all the cases, at their best estimates."""
OF_THE_RISK_LEVEL = ("observed_over_expected", "calibration_in_the_large")


def class_of_interest(classes: tuple[str, ...], sizes: Ints, named: str | None) -> int:
    """The named class; else the second of two, the top of a scale, or the commonest that says something."""
    if named in classes:
        return classes.index(named)
    if len(classes) == 2:
        return usual_positive(classes)
    top = top_of_scale(classes)
    ranks = [(not is_of_no_interest(name), name == top, not is_middling(name)) for name in classes]
    return max(range(len(classes)), key=lambda at: (ranks[at], sizes[at]))


def target_of(card: Scorecard, named: str | None) -> int:
    """The class that a model's figures speak for. A points score has its own."""
    return card.points.target if card.points else class_of_interest(card.schema.classes, card.census.classes, named)


def rarer_of_two(classes: tuple[str, ...], sizes: Ints) -> int:
    """The wizard's default class of interest. Of "ckd" and "notckd" it is the first, whichever is rarer."""
    for at in (0, 1):
        if negates(classes[1 - at], classes[at]):
            return class_of_interest(classes, sizes, None if is_censored(classes[at]) else classes[at])
    return 0 if sizes[0] < sizes[1] and not is_of_no_interest(classes[0]) else usual_positive(classes)


@dataclass(frozen=True, eq=False)
class Performance:
    """Each repeat has a score, and `quality` is their mean. Other fields describe the first repeat."""

    scores: tuple[Score, ...]
    quality: Quality
    options: DecisionOptions
    cases: Cases
    decisions: Ints
    estimates: Estimates | None
    schema: Schema | None = None  # for the words that name a class
    promise: Promise = field(default_factory=Promise)
    overall_scores: tuple[Score, ...] = ()  # with several repeats, each one's at the best estimates

    @cached_property
    def overall(self) -> "Performance":
        """The same with every case answered, at its best estimate."""
        if self.estimates is None:
            return self
        classes = self.pooled.classes
        decisions = self.estimates.decisions(self.options, classes)
        scores = self.overall_scores or (score(classes, self.cases.classes, decisions, self.cases.masses),)
        return replace(self, scores=scores, decisions=decisions)

    @property
    def has_undecided(self) -> bool:
        return bool(self.pooled.confusion[:, -1].any())

    @property
    def differs_if_decided(self) -> bool:
        """Whether the rule's answers are other than those of the best estimates."""
        return not np.allclose(self.pooled.confusion, self.overall.pooled.confusion, rtol=1e-12, atol=0)

    def in_words(self, label: int) -> str:
        name = self.pooled.classes[label]
        return self.schema.class_in_words(name) if self.schema else quoted(name)

    def for_a_caution(self, label: int) -> str | tuple[str, str]:
        """A class in the user's own words, with its column if it is a bare code."""
        name = self.pooled.classes[label]
        if not (self.schema and self.schema.is_bare(name)):
            return name
        outcome = self.schema.horizon.status if self.schema.horizon else self.schema.variables[-1]
        return outcome.title, name

    @property
    def positive_in_words(self) -> str:
        return self.in_words(self.positive)

    @cached_property
    def pooled(self) -> Score:
        return reduce(add, self.scores)

    @property
    def class_sizes(self) -> Ints:
        return np.asarray(self.scores[0].confusion[:-2].sum(axis=1))

    @property
    def positive(self) -> int:
        if self.options.threshold and self.options.positive is None:
            return usual_positive(self.pooled.classes)
        return class_of_interest(self.pooled.classes, self.class_sizes, self.options.positive)

    def over_repeats(self, measure: str) -> tuple[float | None, float | None]:
        return mean_and_spread([getattr(repeat, measure) for repeat in self.scores])

    @property
    def has_class_of_interest(self) -> bool:
        """Whether one class stands out for the reader: it is one of two, or it was named."""
        return len(self.pooled.classes) == 2 or self.options.positive is not None

    @property
    def risk_level(self) -> RiskLevel | None:
        return self.estimates.risk_level(self.positive) if self.estimates else None

    @cached_property
    def values(self) -> dict[str, float | None]:
        positive = self.pooled.per_class()[self.positive]
        decided = {name: self.over_repeats(name)[0] for name in ("accuracy", "coverage")}
        of_positive = {name: getattr(positive, name) for name in OF_THE_POSITIVE}
        level = self.risk_level.values if self.risk_level else dict.fromkeys(OF_THE_RISK_LEVEL)
        of_all = self.overall.pooled.per_class()[self.positive]
        overall = {key: getattr(of_all, name) for key, name in OVERALL.items()}
        return asdict(self.quality) | overall | decided | of_positive | level

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        intervals: dict[str, Interval | None] = {}
        if estimates := self.estimates:
            if self.quality not in estimates.cached_intervals:
                estimates.cached_intervals[self.quality] = self.quality.intervals(estimates)
            intervals |= estimates.cached_intervals[self.quality]
        intervals |= dict(zip(("accuracy", "coverage"), self._share_intervals, strict=False))
        intervals |= {name: self.class_intervals(self.positive).get(name) for name in OF_THE_POSITIVE}
        intervals |= {key: self.overall.class_intervals(self.positive).get(name) for key, name in OVERALL.items()}
        intervals |= self.risk_level.intervals if self.risk_level else {}
        return {name: interval for name, interval in intervals.items() if interval}

    def class_intervals(self, label: int) -> dict[str, Interval]:
        intervals = self._share_intervals[2 + label :: len(self.pooled.classes)]
        return {name: interval for name, interval in zip(CLASS_MEASURES, intervals, strict=True) if interval}

    @cached_property
    def _share_intervals(self) -> list[Interval | None]:
        """One interval for each of `_counts`. Repeats narrow nothing: the denominators are one repeat's."""
        (parts, wholes) = _counts(self.pooled)
        cases = self.cases
        shares = parts / np.maximum(wholes, 1e-100)
        shares[:2] = [self.over_repeats(name)[0] or 0 for name in ("accuracy", "coverage")]
        errors = [None] * len(shares) if cases.groups is None else bootstrap_errors(cases, self._resampled).tolist()
        sizes = wholes / len(self.scores) / self._mean_weights
        size = group_size(cases)
        rows = zip(shares.tolist(), sizes.tolist(), errors, strict=True)
        return [share_interval(p, n, error, size) if n else None for p, n, error in rows]

    @property
    def _mean_weights(self) -> Floats | float:
        """For each denominator, the mass that makes one effective case: its squared weights over its weights."""
        if self.cases.weights is None:
            return 1
        squared = score(self.pooled.classes, self.cases.classes, self.decisions, self.cases.squared_masses)
        squares = _counts(squared)[1]
        masses = _counts(self.scores[0])[1]
        return np.asarray(np.divide(squares, masses, out=np.ones(len(masses)), where=squares * masses > 0))

    def _resampled(self, draws: Ints) -> list[Floats]:
        scores = (score(self.pooled.classes, self.cases.classes, self.decisions, draw) for draw in draws)
        return [np.divide(*_counts(each)) for each in scores]

    def figures(self) -> Json:
        pooled = self.pooled
        figures: Json = {"classes": pooled.classes}
        if pooled.labelled:
            figures |= self.values | {"positive": pooled.classes[self.positive], "intervals": self.intervals}
            figures["confusion"] = pooled.confusion[: len(pooled.classes)].tolist()
            figures["per_class"] = list(map(asdict, pooled.per_class()))
            figures["class_intervals"] = {name: self.class_intervals(at) for at, name in enumerate(pooled.classes)}
        if followed := self.cases.followed:
            observed = ObservedRisk.of(self.cases)
            risk = {
                "observed": observed.risk,
                "observed_interval": observed.interval,
                "observed_bounds": observed.bounds,
            }
            figures["follow_up"] = {"horizon": followed.horizon, **risk, "scored_censored": observed.lost}
        if self.cases.weights is not None:
            figures["effective_cases"] = self.cases.effective_total
        if pooled.coverage_without_limit is not None:
            figures["coverage_without_limit"] = pooled.coverage_without_limit
        if pooled.mean_set_size is not None:
            figures |= {"set_accuracy": pooled.set_accuracy, "mean_set_size": pooled.mean_set_size}
        return figures


def _counts(result: Score) -> tuple[Ints, Ints]:
    """The numerators and denominators of accuracy, coverage, and each measure for every class."""
    parts, wholes = result.class_counts()
    parts = np.append([result.correct, result.decided], parts)
    return parts, np.append([result.decided_labelled, result.cases], wholes)
