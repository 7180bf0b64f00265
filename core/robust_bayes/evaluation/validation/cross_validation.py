"""Repeated cross-validation of any classifier, and its result."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from ...answers import Json, Measured, Verdict
from ...arrays import Ints, total
from ...cautions import Caution
from ...decisions import rule_text
from ...errors import Note
from ...messages import Later, tr, tr_n
from ...options import DecisionOptions, FoldOptions
from ...phrases import named
from ...progress import Progress, silent
from ...reports import Block
from ...scorecards import Scored
from ...variables import Cases, Matched, Training
from ..metrics.confidence_intervals import Interval
from ..metrics.confusion import Score
from ..metrics.estimates import Estimates
from ..metrics.performance import Performance
from ..metrics.quality import Quality
from ..wording.measure_tables import headline, measured, score_overview, score_report
from ..wording.verdict import verdict_on
from ..wording.warnings import decision_notes
from .batches import decide_all
from .folds import Learner, Relearned, fold_trials
from .predictions import Predictions, check_positive

_FEW_FOLDS = 10  # up to this many, every classifier is kept
_KEPT_CELLS = 50_000  # with more folds, the kept classifiers' total counts


@dataclass(frozen=True, eq=False)
class Validation:
    """One score for each repeat, and the out-of-fold `predictions` of the first."""

    folds: FoldOptions
    scores: tuple[Score, ...] = field(repr=False)
    predictions: Predictions = field(repr=False)
    quality: Quality = field(repr=False)
    remarks: tuple[Note, ...] = field(default=(), repr=False)  # notes from learning
    overall_scores: tuple[Score, ...] = field(default=(), repr=False)  # each repeat's, if there are several
    cautions: tuple[Caution, ...] = field(default=(), repr=False)  # its verdict's, with those of further questions
    baselines: list[Json] | None = field(default=None, repr=False)  # these are for the API
    sample_size: Json | None = field(default=None, repr=False)
    comparisons: list[Json] | None = field(default=None, repr=False)
    added_value: Json | None = field(default=None, repr=False)
    sites: list[Json] | None = field(default=None, repr=False)
    fewest: Json | None = field(default=None, repr=False)
    points_cost: Json | None = field(default=None, repr=False)

    @cached_property
    def performance(self) -> Performance:
        first = self.predictions.performance
        return replace(first, scores=self.scores, quality=self.quality, overall_scores=self.overall_scores)

    @property
    def notes(self) -> tuple[Note, ...]:
        card = self.predictions.classifiers[0].scorecard
        options = self.predictions.options
        return (*self.remarks, *decision_notes(card, options, self.pooled, len(self.scores)))

    def decided_by(self, options: DecisionOptions, progress: Progress) -> "Validation | None":
        if len(self.scores) > 1:  # only the first repeat's classifiers are kept
            return None
        predictions = self.predictions.decided_by(options, progress)
        return replace(self, scores=(predictions.score,), predictions=predictions)

    accuracy = property(lambda self: self.performance.over_repeats("accuracy")[0])
    accuracy_sd = property(lambda self: self.performance.over_repeats("accuracy")[1])
    coverage = property(lambda self: self.performance.over_repeats("coverage")[0])
    coverage_sd = property(lambda self: self.performance.over_repeats("coverage")[1])
    observed_over_expected = property(lambda self: self.predictions.observed_over_expected)
    calibration_in_the_large = property(lambda self: self.predictions.calibration_in_the_large)

    @property
    def confidence_intervals(self) -> dict[str, Interval]:
        return self.performance.intervals

    @property
    def pooled(self) -> Score:
        return self.performance.pooled

    @property
    def by_case(self) -> Predictions:
        return self.predictions

    def verdict(self) -> Verdict:
        return verdict_on(self.performance)

    def report(self) -> list[Block]:
        folds = self.folds
        how = Later("{folds:,}, stratified")
        if self.predictions.matched.cases.groups is not None:
            how = Later("{folds:,}, by group")
        facts = [
            (tr("Folds"), how(folds=folds.folds)),
            (tr("Repeats"), str(folds.repeats)),
            (tr("Seed"), str(folds.seed)),
        ]
        return score_report(self.performance, facts + self.predictions.pending_facts)

    def figures(self) -> Json:
        rates = {name: getattr(self, name) for name in ("accuracy", "coverage", "accuracy_sd", "coverage_sd")}
        figures = {"cases": round(self.scores[0].cases)} | rates | asdict(self.folds)
        return figures | self.performance.figures() | self.predictions.pending_figures

    def overview(self) -> list[Block]:
        return score_overview(self.performance, self.predictions.linked_matrix(has_repeats=len(self.scores) > 1))

    def measured(self) -> Measured:
        return measured(self.performance)

    def in_a_line(self) -> str:
        options = self.predictions.options
        return f"{rule_text(options)}: {headline(self.scores, options).in_a_line()}"


def cross_validate(
    training: Training,
    learn: Learner[Scored],
    folds: FoldOptions,
    options: DecisionOptions,
    progress: Progress = silent,
) -> Validation:
    schema = training.schema
    cases = training.cases
    check_positive(options, schema.classes)
    scores: list[Score] = []
    classifiers = []
    qualities = []
    overall = []
    for index, trial in enumerate(fold_trials(training, folds, learn, progress)):
        if index % folds.folds == 0:
            estimates = Estimates.blank(trial.whole, len(schema.classes), has_folds=True)
        if index == 0:
            cases = trial.whole
            first = estimates
            decisions = np.zeros(len(cases), np.int16)
            owners = np.full(len(cases), -1, np.int32)

        keep = partial(estimates.put_piece, np.asarray(trial.rows), index % folds.folds)
        decided, result = decide_all(trial.model.scorecard, trial.cases, options, trial.progress, keep)
        scores.append(scores.pop() + result if index % folds.folds else result)
        if index < folds.folds:
            decisions[trial.rows] = decided
            owners[trial.rows] = index
            if folds.folds <= _FEW_FOLDS:
                classifiers.append(trial.model)
        if (index + 1) % folds.folds == 0:
            qualities.append(Quality.of(estimates))
            overall += [estimates.overall_score(options, schema.classes)] if folds.repeats > 1 else []

    if cases.groups is not None:  # a subject's rows without a class are held out with its others
        fold_of_group = np.full(cases.groups.max() + 1, -1)
        np.maximum.at(fold_of_group, cases.groups, owners)
        owners = fold_of_group[cases.groups]
    scored: Ints | slice = slice(None)
    table = training.definition.table
    learned_from = cases if training.class_weights is None else cases.weighed()
    if cases.origins is not None:
        table = table.take(cases.origins).with_counts(cases.counts)
    if not (are_tested := cases.are_tested(len(schema.classes))).all():
        scored = np.flatnonzero(are_tested)
        table = table.take(scored)
        cases = cases.take(scored)
        first = first.of(cases, scored)
    matched = Matched(schema, table, cases, {variable.name: variable.name for variable in schema.variables})
    cells = sum(attribute.unseen for attribute in schema.attributes) * (len(schema.classes) + 1)
    kept = int(np.clip(_KEPT_CELLS // cells, 2, 100))
    learned = classifiers or Relearned(learn, learned_from, owners, folds.folds, kept)
    answers = (options, decisions[scored], scores[0], qualities[0], first)
    predictions = Predictions(matched, learned, owners[scored], *answers)
    remarks = tuple(_fold_notes(schema.classes, cases, owners[scored], folds.folds))
    return Validation(folds, tuple(scores), predictions, Quality.mean_of(qualities), remarks, tuple(overall))


def _fold_notes(classes: tuple[str, ...], cases: Cases, owners: Ints, folds: int) -> Iterator[Note]:
    pairs = np.sort((owners.astype(np.int64) * len(classes) + cases.labels)[cases.labels < len(classes)])
    in_fold, of_class = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(classes))
    is_alone = np.bincount(in_fold, minlength=folds) <= 1
    if left_out := total(is_alone[owners], cases.counts):
        yield _one_class_folds_note(int(is_alone.sum()), left_out, cases.total)
    if unlearned := [classes[at] for at in np.flatnonzero(np.bincount(of_class) == 1)]:
        text = tr(
            "All the cases of {outcomes} fall in one fold, whose classifier has no case to learn them from.",
            outcomes=named(unlearned),
        )
        yield Note(text, warning=True)


def _one_class_folds_note(folds: int, left_out: int, cases: int) -> Note:
    reason = tr("The AUC compares cases within a fold, since a comparison across folds is biased.")
    if left_out == cases:
        text = tr("There is no AUC, as no fold holds two outcomes.")
        return Note(f"{text} {reason} {tr('Use fewer folds.')}", warning=True)
    text = tr_n(
        "{count} fold holds one outcome only, so the AUC rests on {used:,} of the {cases:,} cases.",
        "{count} folds hold one outcome only, so the AUC rests on {used:,} of the {cases:,} cases.",
        folds,
        used=cases - left_out,
        cases=cases,
    )
    return Note(f"{text} {reason} {tr('Fewer folds would use more of them.')}", warning=2 * left_out > cases)
