"""The one way from cases to a classifier: cut the numbers, count, and fit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ...classifier_kinds import KindName
from ...messages import tr
from ...options import ClassifierOptions, Priors
from ...progress import Progress
from ...scorecards import Counts, count
from ...variables import Cases, Schema, Variable, fit_cut_points
from .additive import learning as additive
from .job import Job
from .model import Classifier
from .naive_bayes import weighted
from .naive_bayes.priors import carried_over, check_priors

_END_HOLDERS = 4
_KEPT_TOTALS = 100  # beyond one for each attribute


class _Method(NamedTuple):
    ranked: Callable[[Classifier, Cases, Job, int, Progress], list[int]]
    fitted: Callable[[Classifier, Cases, Job, Progress], Classifier]


_METHODS: dict[KindName, _Method] = {
    "weighted": _Method(weighted.ranked, weighted.weighted),
    "flexible": _Method(additive.ranked, additive.flexible),
    "points": _Method(additive.ranked, additive.points_score),
}


def priors_for(options: ClassifierOptions, priors: Priors, schema: Schema) -> Priors:
    """Defaults the precision to twice the classes, except for the paper's classifier."""
    if not options.kind.is_fitted or priors.precision is not None:
        return priors
    return replace(priors, precision=2.0 * len(schema.classes))


class ClassifierLearner:
    """A `Learner`. The cut points of `schema` are those of the `known` cases; other cases get theirs anew."""

    def __init__(
        self, schema: Schema, known: Cases, priors: Priors, options: ClassifierOptions, target: int = 1
    ) -> None:
        """`target` is the class that shapes and points speak of."""
        priors = priors if options.kind.has_priors else Priors()
        check_priors(priors, schema)
        self._job = Job.of(options, schema, target)
        self._schema = schema
        self._known = known
        self._priors = priors_for(options, priors, schema)
        self._totals = _Totals(known, schema)

    def __call__(self, cases: Cases, progress: Progress) -> Classifier:
        return self.fitted(self.counted(cases, progress), cases, progress)

    def counted(self, cases: Cases, progress: Progress) -> Classifier:
        """Returns the unfitted classifier. For speed, a fold's counts are subtracted from the total."""
        attributes = list(self._schema.attributes)
        class_count = len(self._schema.classes)
        part = cases.part_of
        unmoved = set[int]()
        if part and part.whole is not self._totals.cases:  # rows with counts are split anew in each repeat
            self._totals = _Totals(part.whole, self._schema)
        totals = self._totals
        if part and part.whole.total == self._known.total:  # else the known cut points saw other cases too
            unmoved = totals.unmoved_without(part.rows)
        for at, attribute in enumerate(attributes):
            if attribute.binning and cases is not self._known and at not in unmoved:
                progress(tr("Learning"), 0)
                attributes[at] = fit_cut_points(attribute, cases, class_count)
        schema = replace(self._schema, attributes=tuple(attributes))
        if part:
            held = count(part.held_out, attributes, class_count, progress)
            tables = (totals.table(each) - table for each, table in zip(attributes, held.attributes, strict=True))
            counts = Counts(totals.classes - held.classes, tuple(tables))
        else:
            counts = count(cases, attributes, class_count, progress)
        return Classifier(schema, carried_over(self._priors, self._schema, schema), counts)

    def fitted(self, classifier: Classifier, cases: Cases, progress: Progress) -> Classifier:
        if not self._job.options.kind.is_fitted:
            return classifier
        if most := self._job.options.selects:
            classifier = keeping(classifier, self.ranked(classifier, cases, most, progress), cases)
        return self.fitted_whole(classifier, cases, progress)

    def ranked(self, classifier: Classifier, cases: Cases, most: int, progress: Progress) -> list[int]:
        """The attributes that forward selection takes, in order."""
        return _METHODS[self._job.options.classifier].ranked(classifier, cases, self._job, most, progress)

    def fitted_whole(self, classifier: Classifier, cases: Cases, progress: Progress) -> Classifier:
        """Without any selection."""
        return _METHODS[self._job.options.classifier].fitted(classifier, cases, self._job, progress)


def keeping(classifier: Classifier, positions: Sequence[int], cases: Cases) -> Classifier:
    """The unfitted classifier of these selected attributes alone."""
    schema = classifier.schema.keeping([classifier.schema.attributes[at] for at in positions])
    counts = count(cases, schema.attributes, len(schema.classes))
    priors = carried_over(classifier.priors, classifier.schema, schema)
    return Classifier(schema, priors, counts, selected_from=len(classifier.attributes))


class _Totals:
    """Counts that all folds share, computed on first use."""

    def __init__(self, cases: Cases, schema: Schema) -> None:
        self.cases = cases
        self._schema = schema
        self._tables: dict[tuple[str, tuple[float, ...]], Ints] = {}

    @cached_property
    def classes(self) -> Ints:
        return count(self.cases, [], len(self._schema.classes)).classes

    def table(self, attribute: Variable) -> Ints:
        key = attribute.name, attribute.cut_points
        if (table := self._tables.get(key)) is None:
            table = count(self.cases, [attribute], len(self._schema.classes)).attributes[0]
            if len(self._tables) < len(self._schema.attributes) + _KEPT_TOTALS:
                self._tables[key] = table
        return table

    @cached_property
    def _end_holders(self) -> dict[int, Ints]:
        """For each attribute with equal-width bins, a few rows that hold its least value, and a few its greatest."""
        holders = {}
        for at, attribute in enumerate(self._schema.attributes):
            if attribute.binning == "equal-width" and (coded := self.cases.columns[attribute.name]).extremes:
                ends = (np.flatnonzero(coded.codes == end)[:_END_HOLDERS] for end in coded.extremes)
                holders[at] = np.array([np.resize(rows, _END_HOLDERS) for rows in ends])
        return holders

    def unmoved_without(self, rows: Ints) -> set[int]:
        """The attributes whose cut points do not depend on these rows, as other rows hold both ends of the range."""
        is_held = np.zeros(len(self.cases), bool)
        is_held[rows] = True
        return {at for at, holders in self._end_holders.items() if not is_held[holders].all(axis=1).any()}
