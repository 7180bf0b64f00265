"""A large button with a line of explanation."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from .. import theme

Role = QPalette.ColorRole
_PADDING = 14


class Card(QAbstractButton):
    def __init__(self, parent: QWidget, text: str, detail: str, act: Callable[[], object], lines: float = 3.5) -> None:
        super().__init__(parent)
        self._lines = lines
        self.setText(text)
        self.setAccessibleDescription(detail)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: act())

    def sizeHint(self) -> QSize:
        return QSize(200, int(self.fontMetrics().lineSpacing() * self._lines) + 2 * _PADDING)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, accent = self.palette(), self.palette().color(Role.Link)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = self.isChecked() or self.underMouse()
            edge = QPen(accent, 2) if self.hasFocus() else QPen(accent if self.isChecked() else palette.color(Role.Mid))
            painter.setPen(edge)
            painter.setBrush(theme.tinted(accent, 0.22 if self.isDown() else 0.13 if is_lit else 0.04))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)
            box = self.rect().adjusted(_PADDING, _PADDING, -_PADDING, 0)
            painter.setPen(accent)
            painter.setFont(theme.bold(self, 1 if self.isCheckable() else 1.15))
            painter.drawText(box, 0, f"✓ {self.text()}" if self.isChecked() else self.text())
            box.setTop(box.top() + painter.fontMetrics().lineSpacing() + 4)
            painter.setPen(palette.color(Role.Text))
            painter.setFont(self.font())
            painter.drawText(box, Qt.TextFlag.TextWordWrap, self.accessibleDescription())
