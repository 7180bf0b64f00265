"""The threshold explorer: drag the threshold, and see who is found, missed, falsely alarmed and undecided."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSlider, QWidget

from robust_bayes.evaluation import Outcome, Thresholds
from robust_bayes.messages import numeral, tr, tr_as
from robust_bayes.options import DecisionOptions
from robust_bayes.phrases import percent, shortened

from ... import theme
from ...widgets.controls import Choice, Number, button, label
from ...widgets.layouts import caption, column, row
from ...widgets.plot_view import PlotView
from ...widgets.report_view import ReportView
from ...workspace import Workspace

Role, Side = QPalette.ColorRole, Qt.AlignmentFlag
_BAR = 16


class _Shares(QWidget):
    """Two stacked bars, for the class of interest and the others: flagged cases left, unflagged right."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._rows: Sequence[tuple[str, Sequence[tuple[str, int]]]] = ()
        self.setAccessibleName(tr("Outcomes at this threshold"))
        self.setFixedHeight(2 * (_BAR + self.fontMetrics().height() + 8))

    def show_outcome(self, positive: str, at: Outcome) -> None:
        undecided = tr_as("cases", "undecided")
        positives = (tr("surely found"), at.found), (undecided, at.positives_referred), (tr("surely missed"), at.missed)
        negatives = (
            (tr("sure false alarms"), at.false_alarms),
            (undecided, at.negatives_referred),
            (tr("surely cleared"), at.cleared),
        )
        self._rows = ((shortened(positive, 14), positives), (tr_as("cases", "others"), negatives))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, line = self.palette(), self.fontMetrics().height()
        shades = theme.series_colours(palette)
        doubt = QBrush(palette.color(Role.PlaceholderText), Qt.BrushStyle.BDiagPattern)
        brushes = (QBrush(QColor(shades[1])), doubt, QBrush(QColor(shades[0])))
        left = 12 + max((self.fontMetrics().horizontalAdvance(name) for name, _ in self._rows), default=0)
        with QPainter(self) as painter:
            for at, (name, parts) in enumerate(self._rows):
                words = QRectF(left, at * self.height() / 2, self.width() - left, line)
                bar = QRectF(left, words.bottom() + 1, words.width(), _BAR)
                painter.drawText(QRectF(0, bar.top(), left, _BAR), Side.AlignVCenter, name)
                start, total = bar.left(), max(sum(cases for _, cases in parts), 1)
                sides = (Side.AlignLeft, Side.AlignHCenter, Side.AlignRight)
                for (what, cases), brush, side in zip(parts, brushes, sides, strict=True):
                    painter.drawText(words, side, f"{what}: {numeral(cases)}")
                    painter.fillRect(QRectF(start, bar.top(), bar.width() * cases / total, _BAR), brush)
                    start += bar.width() * cases / total


class ThresholdView(QWidget):
    """Outcomes are precomputed, so the figures follow the handle. The button, or typing, changes the rule."""

    def __init__(self, parent: QWidget, workspace: Workspace, decide: Callable[[DecisionOptions], None]) -> None:
        super().__init__(parent)
        self._thresholds: Thresholds | None = None
        self._workspace = workspace
        self._options, self._decide = DecisionOptions(), decide
        self._words, self._remark = label(self, heading=1), label(self, muted=True)
        self._words.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._shares, self._plot = _Shares(self), PlotView(self, workspace, tr("Decision curve"))
        self._slider = QSlider(Qt.Orientation.Horizontal, self)
        self._slider.setAccessibleName(tr("Threshold"))
        self._slider.valueChanged.connect(self._show_figures)
        self._value = Number(
            self, tr("Threshold (%)"), (0.01, 99.99), lambda typed: self._use_threshold(typed / 100), 2
        )
        self._value.setButtonSymbols(Number.ButtonSymbols.NoButtons)
        self._value.setSuffix("%")
        self._measures = label(self)
        self._positive = Choice(self, tr("Class of interest"), {}, self._choose_class)
        self._use = button(self, tr("Decide with this threshold"), self._use_shown)
        track = row(None, caption(self._slider), self._slider, self._value, grow=self._slider)
        options = row(None, caption(self._positive), self._positive, None, self._use)
        self.gains = ReportView(self, workspace, tr("Gains"))
        charts = row(None, self._plot, self.gains, shares=(1, 1))
        layout = column(
            self, self._words, self._shares, track, self._measures, charts, self._remark, options, grow=charts
        )
        layout.setContentsMargins(0, 4, 0, 0)

    def show_thresholds(self, thresholds: Thresholds, classes: Sequence[str], options: DecisionOptions) -> None:
        earlier, self._thresholds, self._options = self._thresholds, thresholds, options
        self._positive.offer({name: name for name in classes})
        self._positive.show_value(thresholds.positive)
        self._positive.setEnabled(self._workspace.current.choices.learned_for is None)
        self._remark.setText(thresholds.finding())
        if earlier is None or (earlier.positive, earlier.in_force) != (thresholds.positive, thresholds.in_force):
            distances = [abs(outcome.threshold - (options.threshold or 0.5)) for outcome in thresholds.outcomes]
            with QSignalBlocker(self._slider):
                self._slider.setRange(0, len(distances) - 1)
                self._slider.setValue(distances.index(min(distances)))
        self._show_figures(is_redrawn=earlier is not thresholds)

    def _show_figures(self, *_: object, is_redrawn: bool = True) -> None:
        if thresholds := self._thresholds:
            at = thresholds.outcomes[self._slider.value()]
            self._words.setText(thresholds.in_words(at))
            self._slider.setAccessibleDescription(self._words.text())
            self._value.show_value(round(100 * at.threshold, 2))
            shares = ".  ".join(f"{name} {percent(share, 0)}" for name, share in at.shares.items())
            self._measures.setText(f"{shares}.")
            self._shares.show_outcome(thresholds.positive, at)
            self._use.setEnabled(self._options.threshold != at.threshold)
            if is_redrawn:
                self._plot.show_chart(lambda: thresholds.chart(at.threshold), keep_old=True)

    def _choose_class(self, name: str) -> None:
        self._decide(self._options.with_positive(name))

    def _use_shown(self) -> None:
        if thresholds := self._thresholds:
            self._use_threshold(thresholds.outcomes[self._slider.value()].threshold)

    def _use_threshold(self, threshold: float) -> None:
        if thresholds := self._thresholds:
            options = self._options.with_rule("stochastic")
            self._decide(replace(options, threshold=round(threshold, 9), positive=thresholds.positive))
