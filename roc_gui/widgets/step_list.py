"""The list at the window's left, which shows where the user is."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from robust_bayes.messages import tr

from .. import theme

Role = QPalette.ColorRole
_TOP = 84
_ROW = 40
_BADGE = 24
_COMPACT_WIDTH = 53
_LEAST_WIDTH = 140  # for the logo
_LEFT_MIDDLE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class StepList(QWidget):
    """`clicked` gives a finished step; the Back button does the same from the keyboard."""

    clicked = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._names: Sequence[str] = ()
        self._current = 0
        self.leads_on = False  # whether the later steps can be jumped to
        self._skipped: Sequence[int] = ()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.set_compact(False)

    def set_compact(self, is_compact: bool) -> None:
        """A compact list shows only the step numbers."""
        self._is_compact = is_compact
        names = max(self.fontMetrics().horizontalAdvance(name) for name in (tr("Congratulations"), *self._names))
        self.setFixedWidth(_COMPACT_WIDTH if is_compact else max(names * 6 // 5 + 62, _LEAST_WIDTH))

    def _is_done(self, step: int) -> bool:
        return 0 <= step < self._current and step not in self._skipped

    def is_link(self, step: int) -> bool:
        is_later = self._current < step < len(self._names) and step not in self._skipped
        return self._is_done(step) or (is_later and self.leads_on)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self.is_link(_step_at(event))
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.is_link(step := _step_at(event)):
            self.clicked.emit(step)

    def show_steps(self, names: Sequence[str], current: int, skipped: Sequence[int]) -> None:
        self._names, self._current, self._skipped = names, current, skipped
        text = tr("Step {number} of {total}: {name}", number=current + 1, total=len(names), name=names[current])
        self.setAccessibleName(text)
        self.set_compact(self._is_compact)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), palette.color(Role.Base))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), palette.color(Role.Mid))
            self.window().windowIcon().paint(painter, QRect(6 if self._is_compact else 14, 18, 40, 40))
            painter.setFont(theme.bold(self, 1.8))
            painter.setPen(palette.color(Role.Text))
            painter.drawText(QRect(64, 18, self.width(), 40), _LEFT_MIDDLE, "RoC")
            for step, name in enumerate(self._names):
                self._paint_step(painter, step, name)

    def _paint_step(self, painter: QPainter, step: int, name: str) -> None:
        palette, top = self.palette(), _TOP + step * _ROW
        is_current, is_skipped = step == self._current, step in self._skipped
        is_done = self._is_done(step)
        accent, muted = palette.color(Role.Link), palette.color(Role.PlaceholderText)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_current:
            painter.setBrush(theme.tinted(accent, 0.13))
            painter.drawRoundedRect(QRectF(6, top + 2, self.width() - 13, _ROW - 4), 6, 6)
        badge = QRectF(14, top + (_ROW - _BADGE) / 2, _BADGE, _BADGE)
        painter.setPen(accent if is_current or is_done else palette.color(Role.Mid))
        painter.setBrush(accent if is_current else Qt.GlobalColor.transparent)
        painter.drawEllipse(badge)
        painter.setFont(theme.bold(self) if is_current else self.font())
        painter.setPen(palette.color(Role.Base) if is_current else accent if is_done else muted)
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "✓" if is_done else "–" if is_skipped else str(step + 1))
        painter.setPen(palette.color(Role.Text) if is_current or is_done else muted)
        if not self._is_compact:
            painter.drawText(QRect(48, top, self.width() - 50, _ROW), _LEFT_MIDDLE, name)


def _step_at(event: QMouseEvent) -> int:
    return int(event.position().y() - _TOP) // _ROW
