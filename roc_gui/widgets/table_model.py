"""The Qt model of a table source, which fetches cells a block at a time."""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from robust_bayes.arrays import Ints
from robust_bayes.messages import numeral
from robust_bayes.phrases import abridged, shortened

from .. import theme
from .table_sources import Cell, TableSource

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Plain integers: Qt asks for seven roles of every cell, and comparing enums is slow.
DISPLAY, ALIGNMENT, BACKGROUND, FOREGROUND, TOOL_TIP, WHOLE_TEXT, TICK = (
    int(getattr(Qt.ItemDataRole, f"{name}Role"))
    for name in ("Display", "TextAlignment", "Background", "Foreground", "ToolTip", "AccessibleText", "CheckState")
)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_ANSWERED = frozenset({DISPLAY, ALIGNMENT, BACKGROUND, FOREGROUND, TOOL_TIP, WHOLE_TEXT, TICK})
_BLOCK, _MOST_BLOCKS = 64, 2000


class TableModel(QAbstractTableModel):
    """Shows the source's rows that `order` lists, or all of them. `ticked` gives a source row, and its wanted tick."""

    ticked = Signal(int, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: TableSource | None = None
        self.order: Ints | None = None
        self._shape = (0, 0)
        self._blocks: dict[tuple[int, int], list[Cell]] = {}

    def show(self, source: TableSource | None, order: Ints | None) -> None:
        self.beginResetModel()
        self.source, self.order, self._blocks = source, order, {}
        self._shape = (0, 0) if source is None else (len(source if order is None else order), len(source.headers))
        self.endResetModel()

    def refresh(self) -> None:
        """Redraw after cell values, but not rows, have changed."""
        self._blocks = {}
        self.dataChanged.emit(self.index(0, 0), self.index(self._shape[0] - 1, self._shape[1] - 1))

    def source_row(self, row: int) -> int:
        return row if self.order is None else int(self.order[row])

    def view_row(self, source_row: int) -> int | None:
        rows = np.flatnonzero(self.order == source_row) if self.order is not None else [source_row]
        return int(rows[0]) if len(rows) and rows[0] < self._shape[0] else None

    def cell(self, row: int, column: int) -> Cell:
        key = (row // _BLOCK, column)
        if key not in self._blocks:
            assert self.source is not None
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks.clear()
            rows = np.arange(key[0] * _BLOCK, min((key[0] + 1) * _BLOCK, self._shape[0]))
            self._blocks[key] = self.source.cells(column, rows if self.order is None else self.order[rows])
        return self._blocks[key][row % _BLOCK]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and orientation == Qt.Orientation.Horizontal and self._shape[0]:
            first = self.cell(0, section)
            has_two_lines = self.source is not None and "\n" in self.source.headers[section]
            if first.interval or first.bars is not None or has_two_lines:
                return None  # centred
            return RIGHT if first.is_number else LEFT
        if role != DISPLAY or self.source is None:
            return None
        is_column = orientation == Qt.Orientation.Horizontal
        return self.source.headers[section] if is_column else numeral(self.source_row(section) + 1)

    def flags(self, index: Index) -> Qt.ItemFlag:
        has_box = index.isValid() and index.column() == 0 and self.cell(index.row(), 0).is_ticked is not None
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable if has_box else super().flags(index)

    def setData(self, index: Index, value: Any, role: int = TICK) -> bool:
        self.ticked.emit(self.source_row(index.row()), not self.cell(index.row(), 0).is_ticked)
        return True

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in _ANSWERED:
            return None
        cell = self.cell(index.row(), index.column())
        if role == DISPLAY:
            return abridged(cell.text, 200)
        if role == TICK:
            return (
                None if cell.is_ticked is None else Qt.CheckState.Checked if cell.is_ticked else Qt.CheckState.Unchecked
            )
        if role == WHOLE_TEXT:
            return cell.text
        if role == ALIGNMENT:
            return RIGHT if cell.is_number else None
        if role == BACKGROUND:
            return theme.MARK_TINT if cell.is_marked else None
        if role == FOREGROUND:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText) if cell.is_muted else None
        return f"<qt>{escape(shortened(cell.text, 1000))}</qt>" if len(cell.text) > 10 else None
