"""Fits a recalibration to a new site's cases, and judges it on folds of them that it did not see."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import Floats, Ints, or_ones
from ...errors import Note, RocError, checked
from ...messages import tr, tr_n
from ...newton import RescalingLoss, minimize
from ...options import FoldOptions, VariableOptions
from ...phrases import named, quoted, with_interval
from ...progress import Progress
from ...reports import Block, Grid, Line, Panel, Panels, Paragraph
from ...scorecards import Recalibration, Scorecard
from ...variables import Cases, Definition, Source, Training
from ..metrics.calibration import Calibration
from ..metrics.estimates import Estimates
from ..metrics.performance import Performance
from ..validation.batches import case_pieces
from ..validation.cross_validation import Validation, cross_validate
from ..validation.predictions import Predictions
from ..wording.measure_tables import MEASURES

_FEWEST = 5  # cases of each class
_FEW = 30
_FEW_FOR_A_SLOPE = 100
_SLOPES = (0.01, 20)
_HELD = 1e18  # a stiffness that no data can overcome
_SHOWN = ("observed_over_expected", "brier", "log_loss", "overall_sensitivity", "overall_specificity")


def fit_recalibration(card: Scorecard, cases: Cases, with_slope: bool, source: str) -> Recalibration:
    """By maximum likelihood on the best estimates, so that as many of each class are expected as are observed."""
    size = len(card.intercepts)
    scores = np.hstack(
        [card.propagated(card.states_of(cases, rows)).log_estimates for rows in case_pieces(size, len(cases))]
    )
    known = np.flatnonzero(cases.labels < size)
    sizes = cases.class_sizes(size)
    if not sizes.all():
        raise RocError(tr("Too few subjects have each class to recalibrate, and to judge that on others."))
    intercepts, slope = _fit(
        scores[:, known], cases.labels[known], or_ones(cases.masses, len(cases))[known], with_slope
    )
    if not _SLOPES[0] <= slope <= _SLOPES[1]:
        text = tr(
            "No slope can be fitted: in {file} the classifier parts the classes perfectly, or not at all.", file=source
        )
        raise RocError(text)
    if cases.lost:  # then the level goes by the observed risk, and by the risks of the censored too
        estimates = Estimates.blank(cases, size)
        estimates.put(slice(None), slope * scores + intercepts[:, None])
        level = estimates.risk_level(1)
        intercepts[1] += (level.in_the_large or 0) if level else 0
    return Recalibration(tuple(intercepts.tolist()), slope, tuple((sizes / sizes.sum()).tolist()), source, cases.total)


def _fit(scores: Floats, truth: Ints, masses: Ints, with_slope: bool) -> tuple[Floats, float]:
    """The intercepts, of which the first stays 0, and the slope."""
    stiffness = np.zeros(len(scores) + 1)
    stiffness[0] = 1  # only the differences between the intercepts matter
    stiffness[-1] = 0 if with_slope else _HELD
    loss = RescalingLoss(scores, truth, masses, stiffness)
    point = minimize(loss, loss.unchanged).point
    return point[:-1] - point[0], float(point[-1]) if with_slope else 1.0


class _Moved(NamedTuple):
    scorecard: Scorecard


@dataclass(frozen=True, eq=False)
class Recalibrated:
    """The recalibration is fitted on all the cases. `after` is the cross-validation of fitting it."""

    recalibration: Recalibration
    before: Performance
    after: Validation
    notes: tuple[Note, ...]
    source: Source | None  # if the file was mended

    def _calibration(self, performance: Performance) -> Calibration:
        assert performance.estimates is not None
        return checked(Calibration, performance.estimates.calibration(self.before.positive))

    def figures(self) -> Json:
        def of(performance: Performance) -> Json:
            slope = {"calibration_slope": self._calibration(performance).slope}
            return performance.values | slope | {"intervals": performance.intervals}

        judged = {"before": of(self.before), "after": of(self.after.performance)}
        return {"recalibration": self.recalibration.figures(self.before.pooled.classes) | judged}

    def report(self) -> list[Block]:
        both = {tr("Before"): self.before, tr("After"): self.after.performance}
        classes = self.before.pooled.classes
        fits = {name: self._calibration(performance) for name, performance in both.items()}
        rows = [
            (
                MEASURES[key][0](),
                *(with_interval(each.values[key], each.intervals.get(key), MEASURES[key][1]) for each in both.values()),
            )
            for key in _SHOWN
        ]
        slopes = (with_interval(fit.slope, fit.slope_interval, ".2f") for fit in fits.values())
        rows.insert(1, (tr("Calibration slope"), *slopes))
        panels = [
            Panel(name, tr("estimated risk"), tr("observed share"), Line("", (0, 1), (0, 1)), [fit.line], [])
            for name, fit in fits.items()
        ]
        positive = quoted(classes[self.before.positive])
        how = tr(
            "The figures after it come from {folds} folds: each case's risk was recalibrated without its fold. The "
            "guarantee holds with the recalibration fixed.",
            folds=self.after.folds.folds,
        )
        ranking = tr("The order of the cases, and so the AUC, stays as it is.") if len(classes) == 2 else ""
        return [
            Paragraph.of(
                self.recalibration.in_a_sentence(classes),
                self.recalibration.as_a_formula(classes, self.before.positive),
                how,
                ranking,
            ),
            *self.notes,
            Panels(tr("Calibration for {outcome}, before and after recalibrating", outcome=positive), panels),
            Grid(
                tr("Before and after recalibrating, for {outcome} (95% CI)", outcome=positive),
                (tr("Measure"), *both),
                rows,
            ),
        ]


def recalibrate(predictions: Predictions, with_slope: bool, progress: Progress) -> Recalibrated:
    matched = predictions.matched
    matched.refuse_if_unit_in_doubt()
    card = predictions.classifiers[0].scorecard
    cases = matched.cases
    classes = matched.schema.classes
    name = matched.table.name
    sizes = cases.class_cases(len(classes))
    notes = []
    if rare := [label for label, size in zip(classes, sizes, strict=True) if size < _FEWEST]:
        raise RocError(
            tr(
                "Recalibrating needs {count} cases of each outcome, and {file} has fewer of {outcomes}.",
                count=_FEWEST,
                file=name,
                outcomes=named(rare),
            )
        )
    if sizes.min() < (_FEW_FOR_A_SLOPE if with_slope else _FEW):
        text = tr_n(
            "With only {count} case of {outcome}, the recalibration is uncertain.",
            "With only {count} cases of {outcome}, the recalibration is uncertain.",
            sizes.min(),
            outcome=quoted(classes[sizes.argmin()]),
        )
        notes.append(Note(f"{text} {tr('Mending only the level is safer.')}" if with_slope else text, warning=True))
    recalibration = fit_recalibration(card, cases, with_slope, name)

    def learn(part: Cases, inner: Progress) -> _Moved:
        inner(tr("Recalibrating"), 0)
        return _Moved(fit_recalibration(card, part, with_slope, name).applied(card))

    subjects = FoldOptions.folds if cases.groups is None else len(np.unique(cases.groups))
    site = Training(Definition(matched.table, (), VariableOptions(), {}, ()), matched.schema, cases, ())
    folds = FoldOptions(folds=int(np.clip(subjects, 2, FoldOptions.folds)))
    after = cross_validate(site, learn, folds, predictions.options, progress)
    return Recalibrated(recalibration, predictions.performance, after, tuple(notes), matched.source)
