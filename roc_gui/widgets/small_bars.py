"""Cells that hold a small histogram, with the class of interest stacked on the others."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from .. import theme
from .table_model import Index, TableModel


class SmallBars(QStyledItemDelegate):
    def __init__(self, view: QWidget, rows: TableModel) -> None:
        super().__init__(view)
        self._view, self._rows = view, rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        bars, box = self._rows.cell(index.row(), index.column()).bars, QRectF(option.rect).adjusted(5, 3, -5, -2)
        shades = theme.series_colours(self._view.palette())
        if option.state & QStyle.StateFlag.State_Selected:  # the bars would be lost on the highlight
            painter.fillRect(option.rect, self._view.palette().base())
        for at, shares in enumerate([] if bars is None else bars.T.tolist()):
            assert bars is not None
            step, floor = box.width() / max(bars.shape[1], 4), box.bottom()
            for share, shade in zip(shares, shades, strict=False):
                floor -= share * box.height()
                painter.fillRect(QRectF(box.left() + at * step, floor, step - 1, share * box.height()), QColor(shade))
