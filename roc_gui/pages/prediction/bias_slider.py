"""The gap-bias slider, under the curves of coverage and accuracy that it moves along."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from robust_bayes.messages import numeral, tr, tr_as
from robust_bayes.phrases import percent
from robust_bayes.reports import BiasCurve

from ... import theme
from ...widgets.controls import label
from ...widgets.layouts import column, row

Role, Pen = QPalette.ColorRole, Qt.PenStyle
_HEIGHT, _LEFT, _RIGHT, _EDGE = 116, 44, 84, 9
_LABELLED_BIASES = (1, 1.5, 2, 3, 5, 10, 20, 100, None)


class BiasSlider(QWidget):
    """The figures are precomputed, so they follow the handle; `chosen` is called on release."""

    def __init__(self, parent: QWidget, chosen: Callable[[float | None], None]) -> None:
        super().__init__(parent)
        self._curve: BiasCurve | None = None
        self._words = label(self)
        self._words.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._canvas = QWidget(self)
        self._canvas.setFixedHeight(_HEIGHT)
        self.slider = QSlider(Qt.Orientation.Horizontal, self)
        self.slider.setTracking(False)
        self.slider.setPageStep(2)
        self.slider.setAccessibleName(tr("Gap bias"))
        self.slider.actionTriggered.connect(self._show_figures)
        self.slider.sliderMoved.connect(self._show_figures)
        self.slider.valueChanged.connect(lambda stop: chosen(self._curve.biases[stop]) if self._curve else None)
        self.slider.installEventFilter(self)
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength) // 2
        track = row(None, self.slider)
        track.setContentsMargins(_LEFT - handle, 0, _RIGHT - handle, self.fontMetrics().height())
        heading = label(self, tr("How biased could the gaps be?"), heading=1)
        column(self, heading, self._words, self._canvas, track, spacing=2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()  # scrolling the page must not change the answers
        return event.type() == QEvent.Type.Wheel

    def show_curve(self, curve: BiasCurve, gap_bias: float | None) -> None:
        self._curve = curve
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(curve.biases) - 1)
                self.slider.setValue(sum((bias or math.inf) < (gap_bias or math.inf) for bias in curve.biases))
        self._show_figures()

    def _show_figures(self, *_: object) -> None:
        if curve := self._curve:
            stop = self.slider.sliderPosition()
            bias, right = curve.biases[stop], curve.accuracy[stop]
            coverage = percent(curve.coverage[stop], 1)
            if right is None:
                decided = tr("{share} of the cases are decided", share=coverage)
            else:
                decided = tr(
                    "{share} of the cases are decided, and {accuracy} of those are right",
                    share=coverage,
                    accuracy=percent(right, 1),
                )
            if bias == 1:
                text = tr("If the missing values fall by chance, {cases_are_decided}.", cases_are_decided=decided)
            elif bias:
                text = tr(
                    "If the missing values are at most {bias:g} times as biased as chance, {cases_are_decided}.",
                    bias=bias,
                    cases_are_decided=decided,
                )
            else:
                text = tr("If the missing values could be anything, {cases_are_decided}.", cases_are_decided=decided)
            self._words.setText(f"{text} {curve.remark}".strip())
            self.slider.setAccessibleDescription(self._words.text())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (curve := self._curve):
            return
        palette, line = self.palette(), self.fontMetrics().height()
        box = QRectF(self._canvas.geometry()).adjusted(_LEFT, _EDGE, -_RIGHT, -_EDGE)
        lowest = min(share for share in (*curve.coverage, *curve.accuracy) if share is not None)
        floor = min(math.floor(10 * lowest) / 10, 0.9)

        def point(stop: int, share: float) -> QPointF:
            x = box.left() + box.width() * stop / (len(curve.biases) - 1)
            return QPointF(x, box.bottom() - box.height() * (share - floor) / (1 - floor))

        def write(x: float, y: float, width: float, text: str, side: Qt.AlignmentFlag) -> None:
            painter.drawText(QRectF(x, y - line / 2, width, line), side | Qt.AlignmentFlag.AlignVCenter, text)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for share in (floor, (1 + floor) / 2, 1):
                painter.setPen(palette.color(Role.Mid))
                painter.drawLine(point(0, share), point(len(curve.biases) - 1, share))
                painter.setPen(palette.color(Role.PlaceholderText))
                write(0, point(0, share).y(), _LEFT - 6, numeral(share, ".0%"), Qt.AlignmentFlag.AlignRight)
            for stop, (bias, text) in enumerate(zip(curve.biases, curve.labels, strict=True)):
                if bias in _LABELLED_BIASES:
                    tick = tr_as("gaps that fall at random", "chance") if bias == 1 else text
                    write(point(stop, 0).x() - 40, self.height() - line / 2, 80, tick, Qt.AlignmentFlag.AlignHCenter)
            here = self.slider.sliderPosition()
            painter.drawLine(point(here, floor), point(here, 1))
            shades = theme.series_colours(palette)
            series = (
                (tr_as("share of the cases", "decided"), curve.coverage, Pen.SolidLine),
                (tr_as("share of the decided cases", "right"), curve.accuracy, Pen.DashLine),
            )
            heights: list[float] = []
            for (name, shares, dashes), shade in zip(series, shades, strict=False):
                points = {stop: point(stop, share) for stop, share in enumerate(shares) if share is not None}
                if points:
                    painter.setPen(QPen(QColor(shade), 2, dashes))
                    painter.drawPolyline(list(points.values()))
                    height = points[max(points)].y()
                    for other in heights:
                        if abs(height - other) < line:  # the labels would overlap
                            height = other + (line if height > other or other < box.top() + line else -line)
                    heights.append(height)
                    write(box.right() + 9, height, _RIGHT - 9, name, Qt.AlignmentFlag.AlignLeft)
                if here in points:
                    painter.setPen(QPen(QColor(shade), 9, c=Qt.PenCapStyle.RoundCap))
                    painter.drawPoint(points[here])
