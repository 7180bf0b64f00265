"""A chart on the page. It is drawn off the UI thread, in the palette's colours, at the widget's size."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from robust_bayes.messages import tr
from robust_bayes.plots.colours import Colours
from robust_bayes.plots.output import Picture, screen_picture
from robust_bayes.progress import Progress
from robust_bayes.reports import Chart, ControlChart

from .. import theme
from ..jobs import LatestJob
from ..saving import save_plot
from ..workspace import Workspace

PIXELS_PER_INCH = 96
_SETTLE_MILLISECONDS = 30
_MARGIN, _REACH = 4, 12  # pixels: around the picture, and a click's tolerance


class PlotView(QWidget):
    case_clicked = Signal(int)

    def __init__(self, parent: QWidget, workspace: Workspace, name: str) -> None:
        super().__init__(parent)
        self._make_chart: Callable[[], Chart | None] | None = None
        self._drawing = LatestJob(workspace.viewer, self)
        self._image: QImage | None = None
        self.chart: Chart | None = None
        self.empty_text = ""  # for when there is no chart to draw
        self.spots = np.empty((0, 2))
        self.setMouseTracking(True)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(220, 150)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._timer.setObjectName("plot delay")
        self._timer.timeout.connect(self._render)
        self._save = QToolButton(self, autoRaise=True)
        self._save.setText(tr("Save…"))
        self._save.setAccessibleName(tr("Save the plot"))
        self._save.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._save.clicked.connect(lambda: save_plot(self, workspace, self.chart) if self.chart else None)
        self._save.hide()

    def show_chart(self, make: Callable[[], Chart | None] | None, keep_old: bool = False) -> None:
        """`make` is called off the UI thread, since a histogram of many cases takes time."""
        self._make_chart, self._image, self.chart = make, self._image if keep_old else None, None
        self._save.hide()
        self._schedule()
        self.update()

    def _schedule(self) -> None:
        self._drawing.cancel()
        self._timer.start()

    def _render(self) -> None:
        make, known, palette, ratio = self._make_chart, self.chart, self.palette(), self.devicePixelRatioF()
        if make is None or not self.isVisible():
            return
        inches = ((self.width() - 2 * _MARGIN) / PIXELS_PER_INCH, (self.height() - 2 * _MARGIN) / PIXELS_PER_INCH)
        roles = (QPalette.ColorRole.Base, QPalette.ColorRole.Text)
        paper, ink = (palette.color(QPalette.ColorGroup.Active, role) for role in roles)
        background, text, grid = paper.name(), ink.name(), theme.blended(paper, ink, 0.17).name()
        colours = Colours(background, text, grid, theme.series_colours(palette))

        def work(_: Progress) -> tuple[Chart | None, Picture | None]:
            chart = known or make()
            return chart, screen_picture(chart, inches, PIXELS_PER_INCH * ratio, colours) if chart else None

        def on_done(drawn: tuple[Chart | None, Picture | None]) -> None:
            self.chart, picture = drawn
            if self.chart and picture:
                self._image, self.spots = QImage.fromData(picture.content), picture.spots / ratio + _MARGIN
                self._image.setDevicePixelRatio(ratio)
                self.setAccessibleDescription(self.chart.title)
                self._save.show()
                self.update()

        self._drawing.start(work, on_done)

    def _case_at(self, event: QMouseEvent) -> int | None:
        if not isinstance(self.chart, ControlChart):
            return None
        distances = np.hypot(*(self.spots - (event.position().x(), event.position().y())).T)
        return self.chart.cases[int(distances.argmin())] if distances.min() <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        case = self._case_at(event)
        self.setCursor(Qt.CursorShape.ArrowCursor if case is None else Qt.CursorShape.PointingHandCursor)
        self.setToolTip("" if case is None else tr("Open case {number:,}", number=case + 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (case := self._case_at(event)) is not None:
            self.case_clicked.emit(case)

    def sizeHint(self) -> QSize:
        return QSize(320, 180)

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._save.adjustSize()
        self._save.move(self.width() - self._save.width() - 3, 3)
        self._schedule()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._schedule()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            painter.setBrush(self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Base))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if self._image:
                painter.drawImage(_MARGIN, _MARGIN, self._image)
            else:
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text)
