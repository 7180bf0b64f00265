"""The list at the window's left, which shows where the user is."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from .. import theme

Role = QPalette.ColorRole
_TOP, _ROW, _BADGE = 84, 40, 24
_LEFT_MIDDLE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class StepList(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self._current = 0
        self._skipped: Sequence[int] = ()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Congratulations") * 6 // 5 + 62)

    def show_steps(self, names: Sequence[str], current: int, skipped: Sequence[int]) -> None:
        self.names, self._current, self._skipped = names, current, skipped
        self.setAccessibleName(f"Step {current + 1} of {len(names)}: {names[current]}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), palette.color(Role.Base))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), palette.color(Role.Mid))
            self.window().windowIcon().paint(painter, QRect(14, 18, 40, 40))
            painter.setFont(theme.bold(self, 1.8))
            painter.setPen(palette.color(Role.Text))
            painter.drawText(QRect(64, 18, self.width(), 40), _LEFT_MIDDLE, "RoC")
            for step, name in enumerate(self.names):
                self._paint_step(painter, step, name)

    def _paint_step(self, painter: QPainter, step: int, name: str) -> None:
        palette, top = self.palette(), _TOP + step * _ROW
        is_current, is_skipped = step == self._current, step in self._skipped
        is_done = step < self._current and not is_skipped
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
        painter.drawText(QRect(48, top, self.width() - 50, _ROW), _LEFT_MIDDLE, name)
