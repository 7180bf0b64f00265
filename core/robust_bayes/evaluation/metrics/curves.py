"""The ROC, precision–recall and calibration curves of each class against the rest."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ...answers import Json, Points
from ...arrays import Bools, Floats, Ints, or_ones
from ...messages import numeral, tr
from ...phrases import with_interval
from ...progress import Progress
from ...reports import Block, Grid, Line, Panel, Panels, Paragraph
from .auc import auc_interval, auc_of
from .calibration import Calibration, RiskLevel
from .confidence_intervals import Interval
from .estimates import Estimates
from .performance import Performance

_MOST_POINTS = 1000
_SKETCH_POINTS = 200
_MOST_FAINT = 30
_REACHES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1)  # of the calibration plot, which ends near its highest point


class ClassCurves(NamedTuple):
    """One class's curves: a point for each distinct estimate, descending, or an even sample. Recall is sensitivity.

    Where there is no AUC, there are no points.
    """

    name: str
    cases: int
    auc: float | None
    auc_interval: Interval | None
    average_precision: float | None
    false_positive_rate: list[float]
    sensitivity: list[float]
    precision: list[float]
    calibration: Calibration
    level: RiskLevel

    def figures(self) -> Json:
        figures = self._asdict() | {"calibration": self.calibration._asdict() | self.level.values}
        del figures["level"]
        return figures


def _class_curves(name: str, label: int, whole: Estimates) -> ClassCurves:
    estimates = whole.known
    auc = auc_of(estimates, label)
    calibration = whole.calibration(label)
    assert calibration is not None
    cases = round(estimates.class_sizes[label])
    level = whole.risk_level(label)
    assert level is not None
    if auc is None:
        return ClassCurves(name, cases, None, None, None, [], [], [], calibration, level)
    hits, alarms = _hits_and_alarms(estimates, label)
    precision = hits / (hits + alarms)
    average = float((np.diff(hits, prepend=0) * precision).sum() / hits[-1])
    kept = _evenly_spaced(len(hits))
    points = [0, *(alarms[kept] / alarms[-1]).tolist()], [0, *(hits[kept] / hits[-1]).tolist()]
    interval = auc_interval(auc, estimates, label)
    return ClassCurves(name, cases, auc, interval, average, *points, [1, *precision[kept].tolist()], calibration, level)


def _evenly_spaced(points: int) -> Ints:
    return np.unique(np.linspace(0, points - 1, _MOST_POINTS).round().astype(int))


def _hits_and_alarms(estimates: Estimates, label: int) -> tuple[Floats, Floats]:
    """True and false positives by rank. A cross-validation averages its folds' curves, so the area is its AUC.

    The mean is taken across the diagonal. Taken upwards, it would credit small folds with hits before any alarm.
    """
    is_positive = estimates.truth == label
    ranks = estimates.ranks(label)
    counts = or_ones(estimates.masses, len(estimates))
    if estimates.folds is None:
        return _counts_above(ranks, is_positive, counts)
    pairs = estimates.pairs[:, label]
    curves = []
    for rows in compress(estimates.fold_rows, pairs):
        hits, alarms = _counts_above(ranks[rows], is_positive[rows], counts[rows])
        tpr = np.append(0, hits / hits[-1])
        fpr = np.append(0, alarms / alarms[-1])
        curves.append((tpr + fpr, tpr))
    along = np.unique(np.concatenate([diagonal for diagonal, _ in curves]).round(12))[1:]
    along = along[_evenly_spaced(len(along))]
    tpr = np.zeros(len(along))
    for share, curve in zip(pairs[pairs > 0] / pairs.sum(), curves, strict=True):
        tpr += share * np.interp(along, *curve)
    cases = estimates.class_sizes[label]
    return tpr.round(10) * cases, (along - tpr).clip(0).round(10) * (estimates.mass - cases)


def sketch(ranks: Floats, is_positive: Bools) -> dict[str, Points]:
    """The ROC and precision–recall curves, in few enough points to keep for every run."""
    if is_positive.all() or not is_positive.any():
        return {}
    return _sketched(*_counts_above(ranks, is_positive, or_ones(None, len(is_positive))))


def roc_line(name: str, estimates: Estimates) -> Line:
    """Of the second of two classes."""
    return Line(name, *_sketched(*_hits_and_alarms(estimates, 1))["roc"])


def _sketched(hits: Floats, alarms: Floats) -> dict[str, Points]:
    along = hits / hits[-1] + alarms / alarms[-1]
    kept = np.unique(np.searchsorted(along, np.linspace(0, 2, _SKETCH_POINTS)).clip(max=len(along) - 1))
    hits = hits[kept]
    alarms = alarms[kept]
    rates = alarms / alarms[-1], hits / hits[-1], hits / (hits + alarms)
    fpr, tpr, precision = (rate.round(4).tolist() for rate in rates)
    return {"roc": ([0.0, *fpr], [0.0, *tpr]), "precision_recall": (tpr, precision)}


def sketches_of(performance: Performance) -> dict[str, Points]:
    if (estimates := performance.estimates) is None:
        return {}
    if (label := performance.positive) not in estimates.cached_sketches:
        known = estimates.known
        has_curve = known.pairs[:, label].any()
        estimates.cached_sketches[label] = _sketched(*_hits_and_alarms(known, label)) if has_curve else {}
    return estimates.cached_sketches[label]


def _counts_above(ranks: Floats, is_positive: Bools, counts: Ints) -> tuple[Floats, Floats]:
    """The positive and the negative cases at or above each distinct rank, from the highest down."""
    levels = np.unique(-ranks, return_inverse=True)[1]
    return np.bincount(levels, is_positive * counts).cumsum(), np.bincount(levels, ~is_positive * counts).cumsum()


class Curves(NamedTuple):
    """The class of interest comes first. Of two classes there is only that one, which the other mirrors."""

    classes: list[ClassCurves]
    outcome: str  # the first class, in words
    tells_level: bool  # unless the verdict does

    def figures(self) -> Json:
        return {"curves": [curves.figures() for curves in self.classes]}

    def report(self) -> list[Block]:
        if not self.classes:
            return [Paragraph(tr("There are no curves: they need cases of at least two outcomes."))]
        return [self._chart(), Paragraph(self._remark()), *([self._grid()] if len(self.classes) > 1 else [])]

    def for_a_paper(self) -> list[Block]:
        """Without precision and recall, so that the other two are large."""
        if not self.classes:
            return []
        chart = self._chart()
        return [chart._replace(panels=chart.panels[::2]), Paragraph(self._remark(with_precision=False))]

    def _chart(self) -> Panels:
        main, *others = self.classes[: _MOST_FAINT + 1]
        fit = main.calibration
        prevalence = main.level.observed
        diagonal = Line("", (0, 1), (0, 1))
        roc = [Line("", curves.false_positive_rate, curves.sensitivity) for curves in (main, *others)]
        precision = [Line("", curves.sensitivity, curves.precision) for curves in (main, *others)]
        level = Line("", (0, 1), (prevalence, prevalence))
        highest = max(*fit.estimated, *fit.observed, *(ends[1] for ends in fit.observed_intervals if ends))
        reach = next(end for end in _REACHES if end >= min(highest, 1))
        precision_axes = tr("recall (sensitivity)"), tr("precision (PPV)")
        calibration_axes = tr("estimated probability"), tr("observed share")
        panels = (
            Panel("ROC", tr("1 − specificity"), tr("sensitivity"), diagonal, roc[:1], roc[1:]),
            Panel(tr("Precision–recall"), *precision_axes, level, precision[:1], precision[1:]),
            Panel(tr("Calibration"), *calibration_axes, diagonal, [fit.line], [], reach=reach),
        )
        if main.auc is None:
            return Panels(tr("Calibration for {outcome}", outcome=self.outcome), panels[-1:])
        title = tr("Discrimination and calibration for {outcome}", outcome=self.outcome)
        return Panels(tr("{title} (other outcomes in grey)", title=title) if others else title, panels)

    def _remark(self, with_precision: bool = True) -> str:
        main = self.classes[0]
        level = f"{main.level.in_a_sentence(self.outcome)} " if self.tells_level else ""
        text = level + main.calibration.slope_in_a_sentence()
        if with_precision and main.average_precision is not None:
            text += " " + tr("Average precision is {precision:.3f}.", precision=main.average_precision)
        return f"{text} {tr('Dashed lines mark chance, or perfect calibration; bars and brackets are 95% CIs.')}"

    def _grid(self) -> Grid:
        rows = [
            (
                curves.name,
                numeral(curves.cases),
                with_interval(curves.auc, curves.auc_interval),
                with_interval(curves.average_precision, None),
                with_interval(curves.level.observed / curves.level.expected, None, ".2f"),
                with_interval(curves.calibration.slope, None, ".2f"),
            )
            for curves in self.classes
        ]
        header = (
            tr("Outcome"),
            tr("Cases"),
            tr("AUC (95% CI)"),
            tr("Average precision"),
            tr("Observed over expected"),
            tr("Calibration slope"),
        )
        title = tr("Each outcome against the rest")
        if any(curves.auc is None or curves.calibration.slope is None for curves in self.classes):
            title = tr("Each outcome against the rest (a dash: no fit exists)")
        return Grid(title, header, rows)


def curves_of(performance: Performance, progress: Progress) -> Curves:
    assert performance.estimates is not None
    known = performance.estimates.known
    names = performance.pooled.classes
    positive = performance.positive
    order = [positive, *(at for at in range(len(names)) if at != positive and len(names) > 2)]
    curves = []
    for done, label in enumerate(order):
        progress(tr("Drawing the curves"), done / len(order))
        if 0 < known.class_sizes[label] < known.class_sizes.sum():
            curves.append(_class_curves(names[label], label, performance.estimates))
    first = names.index(curves[0].name) if curves else positive
    return Curves(curves, performance.in_words(first), first != positive or not performance.has_class_of_interest)
