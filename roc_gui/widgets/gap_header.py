"""Column headings, each over a bar of the share of its entries that is missing."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from .. import theme

_BAR, _INSET = 4, 6


class GapHeader(QHeaderView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)
        self.shares: Sequence[float] = ()

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, _BAR + 6)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        painter.save()
        super().paintSection(painter, rect, index)
        painter.restore()
        if index < len(self.shares) and (share := self.shares[index]):
            track = QRectF(rect.left() + _INSET, rect.bottom() - _BAR - 1, rect.width() - 2 * _INSET, _BAR)
            colour = theme.level_colour("warning", self.palette())
            painter.fillRect(track, theme.tinted(colour, 0.18))
            painter.fillRect(QRectF(track.left(), track.top(), max(share * track.width(), 2), _BAR), colour)
