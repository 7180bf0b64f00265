"""A classifier's answers to a set of cases, with their score, as reports, tables and figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial, reduce
from itertools import compress, starmap
from operator import add

import numpy as np

from ...answers import USUAL_REASONS, Answer, CaseAnswer, Field, Json, Measured, Verdict, reason_names
from ...arrays import ALL, Bools, Floats, Ints, Rows, total
from ...decisions import case_figures, case_report, case_sentences, evidence_chart, rules, tipping_text
from ...errors import Note, checked
from ...messages import ENGLISH, Later, in_language, numeral, tr
from ...options import DecisionOptions
from ...phrases import chance_text
from ...progress import Progress, silent
from ...reports import Block, Grid
from ...scorecards import Scored
from ...storage import Sheet
from ...tables import Column
from ...variables import Matched
from ..metrics.confidence_intervals import Interval
from ..metrics.confusion import Score
from ..metrics.estimates import Estimates
from ..metrics.performance import Performance
from ..metrics.quality import Quality
from ..wording.measure_tables import (
    confusion,
    confusion_rows,
    count_figures,
    headline,
    measured,
    score_overview,
    score_report,
)
from ..wording.verdict import verdict_on
from ..wording.warnings import decision_notes
from .batches import decide_all
from .case_answers import ClassifiedCases, Intervals

_TIPPING_POINT = Later(
    'Tipping point: how biased the training gaps must be to change the likeliest; "never" if none could.'
)


@dataclass(frozen=True, eq=False)
class Predictions(ClassifiedCases):
    score: Score = field(repr=False)
    quality: Quality = field(repr=False)
    estimates: Estimates | None = field(repr=False)

    @cached_property
    def performance(self) -> Performance:
        answers = self.options, self.matched.cases, self.decisions, self.estimates
        promise = self.classifiers[0].scorecard.promise
        return Performance((self.score,), self.quality, *answers, self.matched.schema, promise)

    @property
    def confidence_intervals(self) -> dict[str, Interval]:
        return self.performance.intervals

    @property
    def observed_over_expected(self) -> float | None:
        return self.performance.values["observed_over_expected"]

    @property
    def calibration_in_the_large(self) -> float | None:
        return self.performance.values["calibration_in_the_large"]

    def decided_by(self, options: DecisionOptions, progress: Progress) -> "Predictions":
        same_rule = replace(self.options, gap_bias=options.gap_bias) == options
        decisions = np.empty_like(self.decisions)
        scores = []
        cases = self.matched.cases
        for card, at in self.by_owner(np.arange(len(self))):
            decisions[at], result = decide_all(card, cases.take(at), options, progress, tries_no_limit=not same_rule)
            scores.append(result)
        score = reduce(add, scores)
        if same_rule and options.gap_bias:
            without_limit = self.score.decided_without_limit if self.options.gap_bias else self.score.decided
            score = replace(score, decided_without_limit=without_limit)
        return replace(self, options=options, decisions=decisions, score=score)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.matched.notes, *decision_notes(self.classifiers[0].scorecard, self.options, self.score))

    @property
    def by_case(self) -> "Predictions":
        return self

    def verdict(self) -> Verdict:
        return verdict_on(self.performance)

    def report(self) -> list[Block]:
        return score_report(self.performance, self.pending_facts)

    @property
    def pending_figures(self) -> Json:
        return {"could_flip": total(self.could_flip, self.matched.cases.counts)} if self.options.pending else {}

    @property
    def pending_facts(self) -> list[tuple[str, str]]:
        return [(tr("Could change with pending results"), numeral(cases)) for cases in self.pending_figures.values()]

    def figures(self) -> Json:
        counts = count_figures(self.score, self.matched.cases.classes is not None)
        return counts | self.performance.figures() | self.pending_figures

    def overview(self) -> list[Block]:
        return score_overview(self.performance, self.linked_matrix())

    def in_a_line(self) -> str:
        return f"{rules.rule_text(self.options)}: {headline([self.score], self.options).in_a_line()}"

    def measured(self) -> Measured | None:
        return measured(self.performance) if self.score.labelled else None

    def linked_matrix(self, has_repeats: bool = False) -> Grid:
        """The confusion matrix, whose cells lead to their cases."""
        rows = list(confusion_rows(self.score).items())
        truth = self.matched.cases.classes

        def cases_in(row: int, column: int) -> tuple[str, Ints]:
            answered = self.decisions % len(self._words) == column - 1
            chosen = answered if truth is None else answered & (truth == rows[row][0])
            return f"{rows[row][1]} → {self._words[column - 1]}", np.flatnonzero(chosen)

        grid = confusion(self.score)
        title = tr("{title}: click a cell to see its cases", title=grid.title)
        if has_repeats:
            title = tr("{title} of the first repeat: click a cell to see its cases", title=grid.title)
        return grid._replace(title=title, cases_in=cases_in)

    @property
    def _words(self) -> tuple[str, ...]:
        return (*self.classes, tr("undecided"))

    def sheet(self, in_full: bool = False) -> Sheet:
        with_estimates = in_full or self.options.estimates or self.classifiers[0].scorecard.is_calibrated
        classes = self.classes
        with_candidates = self.options.rule == "pairwise"
        with_pending = in_full or self.options.pending
        with_points = self.classifiers[0].scorecard.points is not None

        reasons = self.options.reasons or USUAL_REASONS * in_full

        @in_language(ENGLISH)  # an export's cells are data
        def more(rows: Rows) -> list[Column | Floats]:
            bounds = self.intervals(rows)
            columns: list[Column | Floats] = [Column.labelled(("", *classes), self.decisions[rows] + 1)]
            columns += [end[:, index] for index in range(len(classes)) for end in (bounds.lower, bounds.upper)]
            if with_candidates:
                sets, codes = np.unique(bounds.candidates, axis=0, return_inverse=True)
                columns.append(Column.labelled([" | ".join(compress(classes, row)) for row in sets], codes.ravel()))
            if with_estimates:
                likeliest = Column.labelled(classes, bounds.likeliest)
                columns += [likeliest, *bounds.probabilities.T, self.tipping_points_of(rows)]
            if with_points:
                columns.append(self.points_of(rows).astype(float))
            if with_pending:
                columns.append(Column.labelled(("no", "yes"), self.could_flip_of(rows).astype(np.uint8)))
            if reasons:
                is_of_interest = len(classes) == 2 or self.options.positive
                targets = (
                    np.full_like(bounds.likeliest, self.performance.positive) if is_of_interest else bounds.likeliest
                )
                columns += self.reasons_of(rows, targets, reasons)
            return columns

        names = ["predicted", *(f"{end}({name})" for name in classes for end in ("lower", "upper"))]
        if with_candidates:
            names.append("candidates")
        if with_estimates:
            names += ["likeliest", *(f"probability({name})" for name in classes), "tipping_point"]
        if with_points:
            names.append("points")
        if with_pending:
            names.append("could_flip")
        return Sheet(self.matched.table, [*names, *reason_names(reasons)], more)

    def fields(self) -> list[Field]:
        @lru_cache(maxsize=1)  # a table asks for the same rows of one column after another
        def cached(rows: bytes) -> Intervals:
            return self.intervals(np.frombuffer(rows, np.intp))

        def bounds(rows: Ints) -> Intervals:
            return cached(rows.astype(np.intp).tobytes())

        def likeliest(rows: Ints) -> Floats:
            return np.column_stack([bounds(rows).probabilities.max(axis=1), bounds(rows).likeliest])

        def of_class(index: int, name: str) -> Field:
            return Field(f"p({name})", lambda rows: np.column_stack([ends[:, index] for ends in bounds(rows)[:2]]))

        classes = self.classes
        return [
            Field(tr("Answer"), self.decisions.take, self._words.__getitem__, lambda answer: answer == rules.UNDECIDED),
            *(
                [Field(tr("Points"), self.points_of, lambda total: numeral(total, ".0f"))]
                if self.classifiers[0].scorecard.points
                else []
            ),
            Field(
                tr("Likeliest"),
                likeliest,
                lambda pair: tr(
                    "{outcome} ({chance} likely)", outcome=classes[int(pair[1])], chance=chance_text(pair[0])
                ),
            ),
            Field(tr("Tipping point"), self.tipping_points_of, tipping_text, meaning=_TIPPING_POINT()),
            *starmap(of_class, sorted(enumerate(classes), key=lambda pair: pair[0] != self.performance.positive)),
        ]

    def subsets(self) -> dict[str, Callable[[Progress], Bools]]:
        wrong = {tr("Wrong answers"): lambda _: self.wrong} if self.score.labelled else {}
        pending = {tr("Could change with pending results"): partial(self.could_flip_of, ALL)}
        return {tr("Undecided"): lambda _: self.undecided, **pending, **wrong}

    def of_case(self, case: int) -> CaseAnswer:
        why = self.explain(case)
        options = self.options
        rule = rules.rule_text(options)
        answer = self._words[self.decisions[case]]
        return CaseAnswer(
            tr("{rule}: {answer}. Likeliest: {likeliest}", rule=rule, answer=answer, likeliest=why.strength),
            f"{case_sentences(why, options)} {why.pending.caution}".rstrip(),
            case_report(why, options),
            evidence_chart(why, options),
        )

    def case_figures(self, cases: Sequence[int]) -> Json:
        return {"explanations": [{"case": at + 1} | case_figures(self.explain(at), self.options) for at in cases]}


def predict(model: Scored, matched: Matched, options: DecisionOptions, progress: Progress = silent) -> Predictions:
    card = model.scorecard
    check_positive(options, card.schema.classes)
    estimates = Estimates.blank(matched.cases, len(card.schema.classes)) if matched.is_scored else None
    decisions, result = decide_all(card, matched.cases, options, progress, estimates.put if estimates else None)
    return Predictions(matched, [model], None, options, decisions, result, Quality.of(estimates), estimates)


def check_positive(options: DecisionOptions, classes: tuple[str, ...]) -> None:
    if options.positive not in (None, *classes):
        rules.cost_matrix(options, classes)  # raises an error listing the classes


def performance_of(answer: Answer) -> Performance:
    return checked(Performance, getattr(answer, "performance", None))


def predictions_of(answer: Answer) -> Predictions:
    """A classifier's answer case by case; for a cross-validation, its first repeat."""
    return checked(Predictions, answer.by_case)
