"""Unadjusted and adjusted odds ratios, as a paper's table and forest plot."""

import math
from itertools import groupby
from typing import NamedTuple

from ...answers import Json
from ...errors import Note
from ...messages import numeral, tr, tr_n, with_local_marks
from ...phrases import named, number_text, p_text
from ...progress import Progress
from ...reports import INDENT, Block, Estimated, Grid, Paragraph, Whiskers, Work
from ...variables import Training
from ..metrics.performance import class_of_interest
from ..regression.odds_ratios import IMPUTATIONS, Association, OddsRatios, Ratio, odds_ratios

_EVENTS_A_PARAMETER = 5  # below this, Wald intervals are not to be trusted
_MOST_PLOTTED = 40


class Associations(NamedTuple):
    """Of the class `positive`, whose words are the `outcome`, against the rest."""

    positive: str
    outcome: str
    ratios: OddsRatios

    def figures(self) -> Json:
        def of(ratio: Ratio | None) -> Json | None:
            return None if ratio is None else ratio._asdict()

        return {
            "associations": [
                {"name": row.attribute.name, "value": row.value, "reference": row.reference, "per": row.per}
                | (of(row.adjusted) or dict.fromkeys(Ratio._fields))
                | {"unadjusted": of(row.unadjusted), "complete_cases": of(row.complete_cases)}
                for row in self.ratios.rows
            ]
        }

    @property
    def is_imputed(self) -> bool:
        return self.ratios.complete < self.ratios.cases

    def in_a_sentence(self) -> str:
        rows = [row for row in self.ratios.rows if row.adjusted]
        if not rows:
            return tr("Only unadjusted odds ratios for {outcome} can be given.", outcome=self.outcome)
        clear = dict.fromkeys(row.attribute.title for row in rows if row.adjusted and row.adjusted.p < 0.05)
        if not clear:
            return tr("Adjusted for the others, no predictor clearly goes with {outcome}.", outcome=self.outcome)
        text = tr(
            "Adjusted for the others, these clearly go with {outcome}: {names}.",
            outcome=self.outcome,
            names=named(clear, 6),
        )
        falling = (row.attribute.title for row in rows if row.per and row.adjusted and row.adjusted.interval[1] < 1)
        if names := named(falling, 6):
            text += " " + tr("The odds are lower at higher values of {names}.", names=names)
        return text

    @property
    def notes(self) -> list[Note]:
        found = self.ratios
        fewer = min(found.events, found.cases - found.events)
        sizes = {
            "parameters": tr_n("{count} parameter", "{count} parameters", found.parameters),
            "cases": tr_n("{count} case", "{count} cases", fewer),
        }
        notes = []
        if found.parameters > fewer:
            text = tr(
                "With {parameters} and {cases} of the rarer outcome, the ratios cannot be adjusted. Leave some "
                "predictors out.",
                **sizes,
            )
            notes.append(Note(text, warning=True))
        elif found.parameters * _EVENTS_A_PARAMETER > fewer:
            text = tr(
                "With {parameters} and {cases} of the rarer outcome, the adjusted ratios are likely to be too extreme.",
                **sizes,
            )
            notes.append(Note(text, warning=True))
        if names := named(each.title for each in found.aliased):
            text = tr(
                "{names} follows, in whole or in part, from other predictors. Leave one of them out: the others' "
                "ratios now stand for it too.",
                names=names,
            )
            notes.append(Note(text, warning=True))
        if names := named(each.title for each in found.constant):
            notes.append(Note(tr("Too few cases differ in {names} for a ratio.", names=names)))
        return notes

    @property
    def methods(self) -> Paragraph:
        found = self.ratios
        imputed = Paragraph(
            tr(
                "Gaps were taken to be missing at random, and got {imputations} Bayesian imputations under a "
                "multivariate normal model that included the outcome (Schafer, 1997), pooled by Rubin's rules "
                "(Barnard and Rubin, 1999).",
                imputations=IMPUTATIONS,
            ),
            (Work.SCHAFER, Work.BARNARD),
        )
        firth = Paragraph(tr("Where the outcomes were separated, the fit had Firth's (1993) penalty."), (Work.FIRTH,))
        return Paragraph.of(
            tr_n(
                "Odds ratios are from logistic regression on {count} case, {events:,} with the outcome, with Wald "
                "intervals. Numbers enter linearly. A category is compared with the commonest; rare ones are pooled.",
                "Odds ratios are from logistic regression on {count} cases, {events:,} with the outcome, with Wald "
                "intervals. Numbers enter linearly. A category is compared with the commonest; rare ones are pooled.",
                found.cases,
                events=found.events,
            ),
            imputed if self.is_imputed else None,
            firth if found.uses_firth else None,
            tr("Sandwich variances allow for the weights or the subjects.") if found.is_robust else "",
            tr("These are associations, and not causes."),
        )

    def report(self, with_methods: bool = True) -> list[Block]:
        return [
            Paragraph(self.in_a_sentence()),
            *self.notes,
            self._plot(),
            self._table(),
            *([self.methods] * with_methods),
        ]

    def _table(self) -> Grid:
        has_complete = self.is_imputed and any(row.complete_cases for row in self.ratios.rows)
        rows: list[tuple[str, ...]] = []
        for _, own in groupby(self.ratios.rows, lambda row: row.attribute.name):
            for at, row in enumerate(own):
                if row.value is not None and not at:
                    rows.append((_heading(row), *[""] * (3 + has_complete)))
                cells = _text(row.unadjusted), _text(row.adjusted), p_text(row.adjusted.p) if row.adjusted else "–"
                label = _label(row) if row.value is None else INDENT + row.value
                rows.append((label, *cells, *[_text(row.complete_cases)] * has_complete))
        header = (
            tr("Predictor"),
            tr("Unadjusted"),
            tr("Adjusted"),
            "p",
            *[tr("Complete cases ({count:,})", count=self.ratios.complete)] * has_complete,
        )
        return Grid(tr("Odds ratios for {outcome} (95% CI)", outcome=self.outcome), header, rows)

    def _plot(self) -> Whiskers:
        rows = self.ratios.rows[:_MOST_PLOTTED]
        kinds = [
            (tr("unadjusted odds ratio"), [row.unadjusted for row in rows]),
            (tr("adjusted odds ratio"), [row.adjusted for row in rows]),
        ]
        measures = []
        for kind, ratios in kinds:
            if any(ratios):
                points = [(ratio.odds_ratio, *ratio.interval) if ratio else (math.nan,) * 3 for ratio in ratios]
                values, lower, upper = zip(*points, strict=True)
                measures.append(Estimated(kind, values, lower, upper, 1, is_ratio=True))
        title = tr("Odds ratios for {outcome}, with 95% CIs", outcome=self.outcome)
        if len(rows) < len(self.ratios.rows):
            title = tr("Odds ratios for {outcome}, with 95% CIs (first {count})", outcome=self.outcome, count=len(rows))
        return Whiskers(title, list(map(_label, rows)), measures, [False] * len(rows))


def _heading(row: Association) -> str:
    if row.attribute.kind == "nominal":
        return tr("{name}, against {category}", name=row.attribute.title, category=row.reference)
    return tr("{name}, against an average value", name=row.attribute.title)


def _label(row: Association) -> str:
    if row.per == 1 and row.attribute.labels == ("0", "1"):
        return tr("{name}, 1 against 0", name=row.attribute.title)
    if row.per:
        return tr("{name}, per {amount}", name=row.attribute.title, amount=with_local_marks(number_text(row.per)))
    return f"{row.attribute.title}: {row.value}"


def _text(ratio: Ratio | None) -> str:
    if ratio is None:
        return "–"
    value, low, high = (
        ">999" if each > 999 else "<" + numeral(0.01) if each < 0.01 else numeral(each, ".2f")
        for each in (ratio.odds_ratio, *ratio.interval)
    )
    return tr("{value} ({low} to {high})", value=value, low=low, high=high)


def associations_of(training: Training, positive: str | None, progress: Progress) -> Associations:
    schema = training.schema
    label = class_of_interest(schema.classes, training.class_sizes, positive)
    ratios = odds_ratios(schema.attributes, training.cases, len(schema.classes), label, progress)
    return Associations(schema.classes[label], schema.class_in_words(schema.classes[label]), ratios)
