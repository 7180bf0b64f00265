"""Choosing binning, precision and attributes for the best cross-validated weak accuracy."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import ALL, Floats, Ints, or_ones
from ...choices import Choices
from ...classifier_kinds import Binning
from ...decisions import joint, rules
from ...evaluation import fold_splits
from ...messages import Later, numeral, tr, with_local_marks
from ...options import ClassifierOptions, FoldOptions, Priors
from ...phrases import listed, number_text, percent
from ...progress import Progress, substep
from ...reports import Block, Facts, Heading, Paragraph
from ...scorecards import Scorecard
from ...variables import Cases, Schema, Training, Variable, fit_cut_points
from ..family import Learned
from .learner import ClassifierLearner, priors_for
from .model import Classifier, learning_notes
from .naive_bayes.priors import carried_over, check_priors

_FOLDS = 5
_Binning = tuple[Binning, int]  # a method and a number of bins
_BINNINGS: list[_Binning] = [("mdl", 10), ("equal-frequency", 10), ("equal-frequency", 5), ("equal-width", 5)]
_BINNING_NAMES = {
    None: Later("as set"),
    "mdl": Later("MDL cut points"),
    "equal-frequency": Later("{bins} equal-frequency bins"),
    "equal-width": Later("{bins} equal-width bins"),
}
_PRECISIONS = (1.0, 4.0, 16.0)
_ANSWERS_WANTED = 2000  # small data is split again, up to three times, to steady the estimate
_MOST_SCORED_CELLS = 2**23
_ONE_AT_A_TIME_UP_TO = 60


@dataclass(frozen=True, eq=False)
class Tuning(Learned[Classifier]):
    """The chosen settings. The accuracies guided the choice, so `after` is optimistic."""

    binning: _Binning | None
    dropped: tuple[str, ...]
    before: float
    after: float

    @property
    def methods(self) -> str:
        return tr(
            "Binning, precision and predictors were tuned for cross-validated weak accuracy on the training data."
        )

    def figures(self) -> Json:
        method, bins = self.binning or (None, None)
        chosen = {"binning": method, "bins": None if method == "mdl" else bins, "precision": self.model.precision}
        return {"tuning": chosen | {"dropped": self.dropped}}

    def report(self) -> list[Block]:
        method, bins = self.binning or (None, None)
        facts = [
            (tr("Binning"), _BINNING_NAMES[method](bins=bins)),
            (tr("Precision"), with_local_marks(number_text(self.model.precision))),
            (tr("Predictors kept"), numeral(len(self.model.attributes))),
            (tr("Predictors dropped"), listed(self.dropped, 50) or tr("none")),
        ]
        before = percent(self.before, 1)
        after = percent(self.after, 1)
        change = tr(
            "With every case decided, cross-validated accuracy went from {before} to {after}.",
            before=before,
            after=after,
        )
        if before == after:
            change = tr("With every case decided, cross-validated accuracy stayed at {accuracy}.", accuracy=after)
        remark = tr(
            "These folds guided the choice, so the final figure flatters it: a test file, or cross-validation, which "
            "tunes inside each fold, gives a fair one."
        )
        return [Heading(tr("What tuning chose")), Facts(facts), Paragraph.of(change, remark)]


_Trials = Sequence[tuple[Scorecard, Cases]]


class _Candidate(NamedTuple):
    """A binning and a precision, with each fold's scorecard and test cases, and each row's correct answers."""

    binning: _Binning | None
    precision: float
    schema: Schema
    trials: _Trials
    right: Ints

    @property
    def scored(self) -> float:
        return sum(cases.mass for _, cases in self.trials)


def tune(training: Training, choices: Choices, progress: Progress) -> Tuning:
    """Tunes all but the user's settings for single variables and a given precision."""
    priors = choices.priors
    options = choices.classifier
    check_priors(priors, training.schema)
    candidates = _candidates(training, priors, options, progress)
    as_set = next(candidates)
    best = max(chain([as_set], candidates), key=lambda candidate: float(candidate.right.sum()))
    kept = list(range(len(best.schema.attributes)))
    right = best.right
    if not options.kind.is_fitted:  # weights already silence what does harm
        kept, right = _select(best.trials, best.right, substep(progress, tr("Choosing predictors"), 0.8))

    attributes = best.schema.attributes
    schema = replace(best.schema, attributes=tuple(attributes[position] for position in kept))
    final = replace(carried_over(priors, training.schema, schema), precision=best.precision)
    learn = ClassifierLearner(schema, training.cases, final, options)
    classifier = learn(training.cases, substep(progress, tr("Learning"), 0.95))
    dropped = tuple(each.name for each in attributes if each.name not in classifier.attributes)
    before = float(as_set.right.sum() / as_set.scored)
    after = float(right.sum() / best.scored)
    return Tuning(classifier, tuple(learning_notes(classifier)), best.binning, dropped, before, after)


def _candidates(
    training: Training, priors: Priors, options: ClassifierOptions, progress: Progress
) -> Iterator[_Candidate]:
    """The settings as they are, and then the others, all on the same folds."""
    cases = training.cases
    class_count = len(training.schema.classes)
    labelled = int(cases.class_cases(class_count).sum())
    most = labelled if cases.groups is None else len(np.unique(cases.groups[cases.labels < class_count]))
    folds = FoldOptions(folds=max(min(_FOLDS, most), 2), repeats=min(3, math.ceil(_ANSWERS_WANTED / labelled)))
    splits = list(fold_splits(cases, class_count, folds))
    cells = min(labelled, len(cases) * folds.folds) * folds.repeats * class_count * len(training.schema.attributes)
    stride = math.ceil(cells / _MOST_SCORED_CELLS)  # on large data, only a sample is scored
    tests = [split.test.take(np.arange(0, len(split.test), stride)) for split in splits]

    def is_free(attribute: Variable) -> bool:
        column = training.definition.options.column(attribute.name)
        is_set = column.binning or column.bins or attribute.name in priors.conditionals
        return attribute.binning not in (None, "smooth") and not is_set

    binnings = [None, *(_BINNINGS if any(map(is_free, training.schema.attributes)) else ())]
    for step, binning in enumerate(binnings):
        inner = substep(progress, tr("Trying binnings and precisions"), 0.7 * step / len(binnings))
        attributes = []
        for each in training.schema.attributes:
            inner()
            rebinned = replace(each, binning=binning[0], bins=binning[1]) if binning and is_free(each) else each
            attributes.append(fit_cut_points(rebinned, cases, class_count))
        schema = replace(training.schema, attributes=tuple(attributes))
        learner = ClassifierLearner(schema, cases, carried_over(priors, training.schema, schema), options)
        counted = [learner.counted(split.training, inner) for split in splits]
        for precision in (priors_for(options, priors, schema).precision, *(() if priors.precision else _PRECISIONS)):
            inner()
            unfitted = [replace(each, priors=replace(each.priors, precision=precision)) for each in counted]
            fitted = [learner.fitted(each, split.training, inner) for each, split in zip(unfitted, splits, strict=True)]
            trials = [(classifier.scorecard, test) for classifier, test in zip(fitted, tests, strict=True)]
            yield _Candidate(binning, fitted[0].precision, schema, trials, _right(trials, _totals(trials)))


def _totals(trials: _Trials) -> list[Floats]:
    return [card.total_evidence(card.states_of(cases, ALL)) for card, cases in trials]


def _right(trials: _Trials, totals: Sequence[Floats]) -> Ints:
    """The cases of each scored row on which weak dominance is right."""
    right = []
    for (card, cases), total in zip(trials, totals, strict=True):
        right.append((rules.weak(joint(card.classes, total)) == cases.labels) * or_ones(cases.masses, len(cases)))
    return np.concatenate(right)


def _select(trials: _Trials, right: Ints, may_cancel: Callable[[], None]) -> tuple[list[int], Ints]:
    """Drop attributes, the most harmful first, while accuracy rises."""
    kept = list(range(len(trials[0][0].effects)))
    totals = _totals(trials)

    def without(position: int) -> list[Floats]:
        may_cancel()
        parts = (card.evidence(card.states_of(cases, ALL), position) for card, cases in trials)
        return [total - part for total, part in zip(totals, parts, strict=True)]

    while len(kept) > 1:
        ranked = sorted(kept, key=lambda position: -_right(trials, without(position)).sum())
        # With many attributes, ranking anew after each drop would take quadratic time.
        many = len(kept) > _ONE_AT_A_TIME_UP_TO
        count_before = len(kept)
        for position in ranked[:-1] if many else ranked[:1]:
            reduced = without(position)
            now_right = _right(trials, reduced)
            if now_right.sum() > right.sum():
                kept.remove(position)
                totals, right = reduced, now_right
        if many or len(kept) == count_before:
            break
    return kept, right
