"""The classifier against a score that is already a column, such as a guideline's or a doctor's estimate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import Floats, or_ones
from ...cautions import Caution, with_aucs
from ...errors import RocError
from ...messages import Later, numeral, tr
from ...phrases import abridged, named, quoted
from ...reports import Block, Grid, Line, Panel, Panels, Paragraph, Work
from ...tables import Column
from ...variables import Entries, Matching
from ..metrics.auc import auc_of, paired_test
from ..metrics.confidence_intervals import Difference
from ..metrics.curves import roc_line
from ..validation.predictions import Predictions


class Comparison(NamedTuple):
    """On the `cases` that have the score. It `is_reversed` if its low values go with the outcome."""

    name: str
    cases: int
    auc: float
    own_auc: float
    lead: Difference
    is_reversed: bool
    curves: tuple[Line, Line]

    def figures(self) -> Json:
        lead = {"auc_difference": self.lead.value, "interval": self.lead.interval, "p": self.lead.p}
        return {"name": self.name, "cases": self.cases, "auc": self.auc, "reversed": self.is_reversed} | lead


class Comparisons(NamedTuple):
    outcome: str
    rows: Sequence[Comparison]

    def figures(self) -> Json:
        return {"comparisons": [row.figures() for row in self.rows]}

    def in_a_sentence(self) -> str:
        sentences = {
            1: Later("It ranks the cases better than {scores}."),
            0: Later("It ranks the cases not clearly better or worse than {scores}."),
            -1: Later("It ranks the cases worse than {scores}."),
        }
        signs = dict.fromkeys(row.lead.sign for row in self.rows)
        return " ".join(sentences[sign](scores=with_aucs(self._aucs(sign), quoted, 8)) for sign in signs)

    def _aucs(self, sign: int) -> dict[str, float]:
        return {row.name: float(row.auc) for row in self.rows if row.lead.sign == sign}

    def cautions(self) -> list[Caution]:
        return [Caution("behind scores", {"scores": ahead})] if (ahead := self._aucs(-1)) else []

    def report(self) -> list[Block]:
        rows = [
            (
                tr("{name} (reversed)", name=row.name) if row.is_reversed else row.name,
                numeral(row.cases),
                numeral(row.auc, ".3f"),
                numeral(row.own_auc, ".3f"),
                *row.lead.cells("+.3f"),
            )
            for row in self.rows
        ]
        diagonal = Line("", (0, 1), (0, 1))
        panels = [
            Panel(abridged(row.name, 30), tr("1 − specificity"), tr("sensitivity"), diagonal, row.curves, [])
            for row in self.rows[:3]
        ]
        how = tr("Each score is taken in its better direction, on the cases that have it, by DeLong's paired test.")
        return [
            Paragraph(self.in_a_sentence()),
            Panels(tr("ROC curves for {outcome}", outcome=self.outcome), panels),
            Grid(
                tr("Against an existing score"),
                (tr("Score"), tr("Cases"), tr("Its AUC"), tr("Our AUC"), tr("Our lead (95% CI)"), "p"),
                rows,
            ),
            Paragraph(how, (Work.DELONG,)),
        ]


def _ranks_of(column: Column, matching: Matching) -> Floats:
    """Each row's place among the column's values, or NaN. Two words will do, since either direction is allowed."""
    entries = Entries(column, replace(matching, numeric=True))
    numbers = entries.numbers.copy()
    if entries.words.any():
        known = np.flatnonzero(~entries.gaps)
        words, places = np.unique(entries.keys(known), return_inverse=True)
        if len(words) > 2:
            examples = named(entries.texts(np.flatnonzero(entries.words)[:3]))
            raise RocError(
                tr(
                    "{name} cannot be compared: it holds words, such as {examples}. Declare them as missing codes, or "
                    "turn them into numbers with a formula.",
                    name=quoted(column.name),
                    examples=examples,
                )
            )
        numbers[known] = places
    is_known = ~np.isnan(numbers)
    numbers[is_known] = np.unique(numbers[is_known], return_inverse=True)[1]
    return np.asarray(numbers[column.codes])


def comparison_with(predictions: Predictions, column: Column, matching: Matching) -> Comparison:
    assert predictions.estimates is not None
    cases = predictions.matched.cases
    ranks = _ranks_of(column, matching)
    rows = np.flatnonzero(
        ~np.isnan(ranks) & (cases.labels < len(predictions.classes)) & (or_ones(cases.masses, len(cases)) > 0)
    )
    if len(np.unique(ranks[rows])) < 2:
        raise RocError(
            tr(
                "{name} cannot be compared: it is the same, or missing, in every case with an outcome.",
                name=quoted(column.name),
            )
        )
    ours = predictions.estimates.of(cases.take(rows), rows).against_the_rest(predictions.performance.positive)
    theirs = replace(ours, logs=ranks[None, rows])
    if (auc := auc_of(theirs)) is None:
        raise RocError(
            tr("{name} cannot be compared: the cases that have it lack one of the outcomes.", name=quoted(column.name))
        )
    if is_reversed := auc < 0.5:
        theirs = replace(ours, logs=-ranks[None, rows])
    curves = roc_line(tr("the score"), theirs), roc_line(tr("the classifier"), ours)
    return Comparison(
        column.name, ours.total, max(auc, 1 - auc), auc_of(ours) or 0, paired_test(ours, theirs), is_reversed, curves
    )
