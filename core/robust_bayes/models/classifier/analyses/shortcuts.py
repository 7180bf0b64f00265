"""What would the usual shortcut have done? Ordinary naive Bayes, on the same cases and bins as RoC."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....answers import Json
from ....arrays import Bools, Floats, Ints, or_ones
from ....decisions import MARGIN, UNDECIDED
from ....errors import RocError
from ....evaluation import Score, Trial, case_pieces, count_figures, decide_all, score
from ....messages import Later, numeral, tr
from ....options import DecisionOptions, Rule
from ....phrases import percent
from ....progress import Progress
from ....reports import Block, Grid, Paragraph
from ....scorecards import Counts, count
from ....variables import ADAPTIVE_BINS, MOST_ADAPTIVE_BINS, Cases, Variable, mdl_splits
from ..model import Classifier, Fit
from ..naive_bayes.priors import still_applicable

_METHOD_NAMES = {
    "stochastic": Later("RoC, stochastic dominance"),
    "pairwise": Later("RoC, pairwise dominance"),
    "weak": Later("RoC, weak dominance"),
    "drop": Later("Drop incomplete cases"),
    "skip": Later("Skip missing entries"),
    "state": Later("Gap as a state"),
    "impute": Later("Mean or mode imputation"),
    "abstain": Later("Naive Bayes abstaining at equal coverage"),
}
_IN_A_SENTENCE = {
    "skip": Later("skip missing entries"),
    "state": Later("gap as a state"),
    "impute": Later("mean or mode imputation"),
}
_ON_EVERY_CASE = (
    Later("Answering every case, weak dominance is as accurate as the best shortcut ({method})."),
    Later(
        "Answering every case, weak dominance is {points:.1f} points more accurate than the best shortcut ({method})."
    ),
    Later(
        "Answering every case, weak dominance is {points:.1f} points less accurate than the best shortcut ({method})."
    ),
)
_AT_EQUAL_COVERAGE = (
    Later(
        "At equal coverage, stochastic dominance is as accurate as naive Bayes abstaining on its least sure cases, "
        "which gives no guarantee."
    ),
    Later(
        "At equal coverage, stochastic dominance is {points:.1f} points more accurate than naive Bayes abstaining on "
        "its least sure cases, which gives no guarantee."
    ),
    Later(
        "At equal coverage, stochastic dominance is {points:.1f} points less accurate than naive Bayes abstaining on "
        "its least sure cases, which gives no guarantee."
    ),
)
RULES: tuple[Rule, ...] = ("stochastic", "pairwise", "weak")


@dataclass(frozen=True, eq=False)
class Shortcuts:
    """A score for each method, and for ordinary naive Bayes where stochastic dominance does and does not decide.

    The methods are RoC's rules, and drop, skip, state, impute and abstain. Dropping and imputing
    are absent where the training data is not at hand.
    """

    scores: dict[str, Score]
    on_decided: Score
    on_undecided: Score
    is_weighted: bool

    def relative_gain(self, method: str) -> float | None:
        """The paper's measure: correct answers beyond those of dropping incomplete cases, as a share of all."""
        result = self.scores[method]
        dropped = self.scores.get("drop")
        return (result.correct - dropped.correct) / result.labelled if dropped else None

    def figures(self) -> Json:
        methods = [
            {"method": method} | count_figures(result) | {"relative_gain": self.relative_gain(method)}
            for method, result in self.scores.items()
        ]
        sure = self.on_decided.accuracy
        unsure = self.on_undecided.accuracy
        return {"shortcuts": methods, "naive_bayes_on_decided": sure, "naive_bayes_on_undecided": unsure}

    def report(self) -> list[Block]:
        scores = self.scores
        rows = []
        for method, result in scores.items():
            gain = self.relative_gain(method)
            shown = tr("n/a") if gain is None else numeral(gain, "+.4f")
            rows.append((_METHOD_NAMES[method](), percent(result.accuracy), percent(result.coverage), shown))
        best = max((name for name in _IN_A_SENTENCE if name in scores), key=lambda at: scores[at].correct)
        sentences = [_against(_ON_EVERY_CASE, scores["weak"], scores[best], method=_IN_A_SENTENCE[best]())]
        if self.is_weighted:
            sentences.append(tr("The shortcuts are plain naive Bayes, so not all of a difference is due to the gaps."))
        if self.on_undecided.labelled and self.on_decided.labelled:
            sure, unsure = (percent(part.accuracy, 1) for part in (self.on_decided, self.on_undecided))
            sentences += [
                tr(
                    "Ordinary naive Bayes is right on {sure} of the cases that stochastic dominance decides, and on "
                    "{unsure} of those that it leaves undecided.",
                    sure=sure,
                    unsure=unsure,
                ),
                _against(_AT_EQUAL_COVERAGE, scores["stochastic"], scores["abstain"]),
            ]
        remark = tr(
            "Relative gain is the correct answers beyond those of dropping incomplete cases, as a share of all."
        )
        if "drop" not in scores:
            remark = tr("Dropping cases and imputing need the training data, which a saved classifier does not hold.")
        grid = Grid(
            tr("RoC and the usual shortcuts"), (tr("Method"), tr("Accuracy"), tr("Coverage"), tr("Relative gain")), rows
        )
        return [Paragraph.of(*sentences), grid, Paragraph(remark)]


def _against(sentences: Sequence[Later], ours: Score, other: Score, **values: str) -> str:
    tied, ahead, behind = sentences
    points = 100 * ((ours.accuracy or 0) - (other.accuracy or 0))
    return (tied if abs(points) < 0.05 else ahead if points > 0 else behind)(points=abs(points), **values)


def compare_shortcuts(trials: Iterable[Trial[Classifier]], options: DecisionOptions, progress: Progress) -> Shortcuts:
    totals: dict[str, Score] = {}
    is_weighted = False
    for trial in trials:
        is_weighted = trial.model.scorecard.is_calibrated
        for method, result in _scores(trial, options, progress).items():
            totals[method] = totals[method] + result if method in totals else result
    on_decided = totals.pop("on decided")
    on_undecided = totals.pop("on undecided")
    return Shortcuts(totals, on_decided, on_undecided, is_weighted)


def _scores(trial: Trial[Classifier], options: DecisionOptions, progress: Progress) -> dict[str, Score]:
    classifier = trial.model
    cases = trial.cases
    classes = classifier.classes
    if cases.classes is None or (cases.classes == len(classes)).all():
        raise RocError(tr("The shortcuts can be compared only on cases whose outcome is known."))
    answers: dict[str, Ints] = {
        rule: decide_all(classifier.scorecard, cases, options.with_rule(rule), progress)[0] for rule in RULES
    }
    for method, (plain, gap_states) in _shortcut_models(trial).items():
        answers[method], log_odds = _decided(_naive_bayes(plain, cases, gap_states, progress), len(cases))
        if method == "skip":
            skipped = answers[method]
            sureness = log_odds
        elif method == "drop":
            answers[method][~_is_complete(cases, classifier.schema.attributes)] = UNDECIDED
    decided = answers["stochastic"] != UNDECIDED
    counts = or_ones(cases.masses, len(cases))
    order = np.argsort(sureness, kind="stable")
    abstaining = np.empty(len(counts), np.result_type(counts, np.int64))  # the least sure, as many as are undecided
    abstaining[order] = np.diff(np.minimum(counts[order].cumsum(), counts[~decided].sum()), prepend=0)
    scored = partial(score, classes, cases.classes)
    scores = {method: scored(decisions, counts) for method, decisions in answers.items()}
    scores["abstain"] = scored(skipped, counts - abstaining) + scored(np.full_like(skipped, UNDECIDED), abstaining)
    scores["on decided"] = scored(skipped, counts * decided)
    scores["on undecided"] = scored(skipped, counts * ~decided)
    return scores


def shortcut_scores(trial: Trial[Classifier]) -> dict[str, Floats]:
    """Each shortcut's unnormalized log-probabilities, classes by cases."""
    return {
        method: np.concatenate([logs for _, logs in _naive_bayes(plain, trial.cases, gap_states, trial.progress)]).T
        for method, (plain, gap_states) in _shortcut_models(trial).items()
    }


def _shortcut_models(trial: Trial[Classifier]) -> dict[str, tuple[Classifier, Sequence[int]]]:
    """Ordinary naive Bayes for each shortcut, and the state that it reads each attribute's gaps as."""
    classifier = _in_bins(trial.model.with_counts(trial.model.counts, fit=Fit(), recalibrations=()))
    training = trial.training
    attributes = classifier.schema.attributes
    tables = classifier.counts.attributes
    gaps = [attribute.size for attribute in attributes]
    of_counts = {"skip": (classifier, gaps), "state": (_gaps_as_states(classifier), gaps)}
    if training is None:
        return {**of_counts}
    complete = training.take(np.flatnonzero(_is_complete(training, attributes)))
    reduced = classifier.with_counts(count(complete, attributes, len(classifier.classes), trial.progress))
    fills = [_usual_state(each, table, training) for each, table in zip(attributes, tables, strict=True)]
    return {"drop": (reduced, gaps), **of_counts, "impute": (_filled(classifier, fills), fills)}


def _in_bins(classifier: Classifier) -> Classifier:
    """Joins each curve's cells into adaptive bins, since ordinary naive Bayes would overfit so many."""
    attributes = list(classifier.schema.attributes)
    tables = list(classifier.counts.attributes)
    for at, (attribute, table) in enumerate(zip(attributes, tables, strict=True)):
        if attribute.is_smooth:
            splits = mdl_splits(table[: attribute.gap, :-1], MOST_ADAPTIVE_BINS)
            if len(splits) + 1 < ADAPTIVE_BINS:
                reached = table[: attribute.gap].sum(axis=1).cumsum()
                quartiles = np.searchsorted(reached, reached[-1] * np.arange(1, ADAPTIVE_BINS) / ADAPTIVE_BINS) + 1
                splits = sorted(set(quartiles.tolist()) - {attribute.gap})
            attributes[at] = attribute.cut_at(tuple(attribute.cut_points[split - 1] for split in splits))
            tables[at] = np.add.reduceat(table, [0, *splits, *range(attribute.gap, len(table))])
    schema = replace(classifier.schema, attributes=tuple(attributes))
    return classifier.with_counts(Counts(classifier.counts.classes, tuple(tables)), schema=schema)


def _naive_bayes(
    classifier: Classifier, cases: Cases, gap_states: Sequence[int], progress: Progress
) -> Iterator[tuple[slice, Floats]]:
    """Yields log joint probabilities piece by piece, cases by classes."""
    card = classifier.scorecard
    class_count = len(classifier.classes)
    for rows in case_pieces(class_count, len(cases)):
        progress(tr("Trying the shortcuts"), rows.start / len(cases))
        logs = np.tile(np.log(card.classes.lower), (rows.stop - rows.start, 1))
        for position, (attribute, gap) in enumerate(zip(classifier.schema.attributes, gap_states, strict=True)):
            states = cases.states(attribute, rows)
            states[states == attribute.size] = gap
            logs += card.table(position)[:, -class_count:].take(states, axis=0, mode="clip")
        yield rows, logs


def _decided(pieces: Iterable[tuple[slice, Floats]], cases: int) -> tuple[Ints, Floats]:
    """The most probable class, and its log-odds."""
    decisions = np.empty(cases, np.int16)
    sureness = np.empty(cases)
    for rows, logs in pieces:
        logs -= logs.max(axis=1, keepdims=True)
        decisions[rows] = (logs >= -MARGIN).argmax(axis=1)
        sureness[rows] = -np.logaddexp.reduce(np.sort(logs, axis=1)[:, :-1], axis=1)
    return decisions, sureness


def _is_complete(cases: Cases, attributes: Sequence[Variable]) -> Bools:
    complete = np.ones(len(cases), bool)
    for attribute in attributes:
        coded = cases.columns[attribute.name]
        if attribute.gaps != "state":
            complete &= ~coded.gap_texts[coded.codes]
    return complete


def _gaps_as_states(classifier: Classifier) -> Classifier:
    attributes = []
    tables = []
    for attribute, table in zip(classifier.schema.attributes, classifier.counts.attributes, strict=True):
        has_gaps = attribute.gaps != "state" and table[-1].any()
        attributes.append(replace(attribute, gaps="state") if has_gaps else attribute)
        tables.append(np.vstack([table, table[-1] * 0]) if has_gaps else table)
    schema = replace(classifier.schema, attributes=tuple(attributes))
    priors = replace(still_applicable(classifier.priors, schema), precision=classifier.precision)
    return Classifier(schema, priors, Counts(classifier.counts.classes, tuple(tables)))


def _usual_state(attribute: Variable, table: Ints, training: Cases) -> int:
    """The bin of the mean, or the mode."""
    coded = training.columns[attribute.name]
    weights = np.where(np.isnan(coded.numbers), 0, coded.text_masses)
    if attribute.is_continuous and weights.any():
        return int(np.searchsorted(attribute.cut_points, np.average(np.nan_to_num(coded.numbers), weights=weights)))
    return int(table[:-1].sum(axis=1).argmax())


def _filled(classifier: Classifier, fills: Sequence[int]) -> Classifier:
    tables = tuple(table.copy() for table in classifier.counts.attributes)
    for table, state in zip(tables, fills, strict=True):
        table[state] += table[-1]
        table[-1] = 0
    return classifier.with_counts(Counts(classifier.counts.classes, tables))
