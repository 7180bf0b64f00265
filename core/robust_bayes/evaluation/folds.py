"""Stratified, seeded folds, and the classifier that each leaves."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, tally
from ..classifier.counts import Counts, count, pair_counts
from ..classifier.model import Classifier
from ..classifier.priors import carried_over, check_priors
from ..errors import RocError
from ..options import FoldOptions, Priors
from ..progress import Progress, silent
from ..variables.cases import Cases, fit_cut_points
from ..variables.schema import Schema


def deal(classes: Ints, class_count: int, options: FoldOptions) -> Iterator[list[Ints]]:
    """For each repeat, the rows of each fold. Cases without a class are in no fold."""
    order = np.argsort(classes, kind="stable")
    ends = np.cumsum(tally(classes, class_count + 2))[:class_count]
    order = order[: ends[-1]]
    if options.folds > len(order):
        raise RocError(f"There are more folds ({options.folds:,}) than cases with a class ({len(order):,}). Use fewer.")
    random = np.random.default_rng(options.seed)
    for _ in range(options.repeats):
        for members in np.split(order, ends[:-1]):
            random.shuffle(members)
        yield [np.sort(order[fold :: options.folds]) for fold in range(options.folds)]


def other_rows(rows: Ints, cases: int) -> Ints:
    outside = np.ones(cases, bool)
    outside[rows] = False
    return np.flatnonzero(outside)


class Trial(NamedTuple):
    """A classifier and the cases to try it on: a test file, or the fold `rows` of `source`."""

    classifier: Classifier
    cases: Cases
    source: Cases | None = None
    rows: Ints | None = None

    @property
    def training(self) -> Cases | None:
        if self.source is None or self.rows is None:
            return self.source
        return self.source.take(other_rows(self.rows, len(self.source)))


class FoldLearner:
    """Learns without a fold by subtracting its counts, and recounts only where the cut points move."""

    def __init__(self, schema: Schema, cases: Cases, priors: Priors, progress: Progress = silent) -> None:
        check_priors(priors, schema)
        self._schema, self._cases, self._priors, self._progress = schema, cases, priors, progress
        self._class_count = len(schema.classes)
        self._total = count(cases, schema.attributes, self._class_count, progress)

    def without(self, rows: Ints) -> Trial:
        cases, class_count = self._cases, self._class_count
        fold = cases.take(rows)
        labels = fold.labels.astype(np.intp)
        supervised = {each.name: cases.columns[each.name] for each in self._schema.attributes if each.binning == "mdl"}
        rest = replace(cases, columns=supervised).take(other_rows(rows, len(cases))) if supervised else cases
        attributes, tables = [], []
        for attribute, total in zip(self._schema.attributes, self._total.attributes, strict=True):
            self._progress("Learning", 0)
            if attribute.name in supervised:
                fitted = fit_cut_points(attribute, rest, class_count)
            else:
                fitted = fit_cut_points(attribute, cases, class_count, held_out=fold)
            if fitted is not attribute:
                (total,) = count(cases, [fitted], class_count).attributes
            attributes.append(fitted)
            tables.append(total - pair_counts(fold.states(fitted), labels, fitted, class_count))
        schema = replace(self._schema, attributes=tuple(attributes))
        counts = Counts(self._total.classes - tally(labels, class_count + 1), tuple(tables))
        return Trial(Classifier(schema, carried_over(self._priors, self._schema, schema), counts), fold, cases, rows)
