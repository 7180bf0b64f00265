"""A sortable table that stays quick at a million rows."""

from collections.abc import Sequence
from concurrent.futures import Future
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from robust_bayes.arrays import Ints
from robust_bayes.phrases import shortened

from .. import theme
from ..jobs import Job, JobRunner
from .table_sources import Cell, Source

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Plain integers: Qt asks for seven roles of every cell, and comparing enums is slow.
DISPLAY, ALIGNMENT, BACKGROUND, FOREGROUND, TOOL_TIP = (
    int(getattr(Qt.ItemDataRole, f"{name}Role"))
    for name in ("Display", "TextAlignment", "Background", "Foreground", "ToolTip")
)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_ANSWERED = frozenset({DISPLAY, ALIGNMENT, BACKGROUND, FOREGROUND, TOOL_TIP})
_BLOCK, _MOST_BLOCKS = 64, 2000
_MEASURED_COLUMNS, _MEASURED_ROWS, _WIDEST = 40, 24, 280


class TableModel(QAbstractTableModel):
    """Shows the source's rows that `order` lists, or all of them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self._order: Ints | None = None
        self._shape = (0, 0)
        self._blocks: dict[tuple[int, int], list[Cell]] = {}

    def show(self, source: Source | None, order: Ints | None) -> None:
        self.beginResetModel()
        self.source, self._order, self._blocks = source, order, {}
        self._shape = (0, 0) if source is None else (len(source if order is None else order), len(source.headers))
        self.endResetModel()

    def source_row(self, row: int) -> int:
        return row if self._order is None else int(self._order[row])

    def view_row(self, source_row: int) -> int | None:
        found = np.flatnonzero(self._order == source_row) if self._order is not None else [source_row]
        return int(found[0]) if len(found) and found[0] < self._shape[0] else None

    def cell(self, row: int, column: int) -> Cell:
        key = (row // _BLOCK, column)
        if key not in self._blocks:
            assert self.source is not None
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks.clear()
            rows = np.arange(key[0] * _BLOCK, min((key[0] + 1) * _BLOCK, self._shape[0]))
            self._blocks[key] = self.source.cells(column, rows if self._order is None else self._order[rows])
        return self._blocks[key][row % _BLOCK]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and orientation == Qt.Orientation.Horizontal and self._shape[0]:
            first = self.cell(0, section)
            return RIGHT if first.is_number else None if first.interval else LEFT
        if role != DISPLAY or self.source is None:
            return None
        return (
            self.source.headers[section]
            if orientation == Qt.Orientation.Horizontal
            else f"{self.source_row(section) + 1:,}"
        )

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in _ANSWERED:
            return None
        cell = self.cell(index.row(), index.column())
        if role == DISPLAY:
            return shortened(cell.text, 200)
        if role == ALIGNMENT:
            return RIGHT if cell.is_number else None
        if role == BACKGROUND:
            return theme.GAP_TINT if cell.is_gap else None
        if role == FOREGROUND:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText) if cell.is_muted else None
        return f"<qt>{escape(shortened(cell.text, 1000))}</qt>" if len(cell.text) > 25 else None


class _IntervalBars(QStyledItemDelegate):
    """An interval as its figures, over a bar on a track from 0 to 1."""

    def __init__(self, view: "TableView") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, palette, box = (
            self._view.rows.cell(index.row(), index.column()),
            self._view.palette(),
            QRectF(option.rect),
        )
        lower, upper = cell.interval or (0, 0)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        ink = palette.color(QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text)
        bar = QColor(ink if is_selected else palette.color(QPalette.ColorRole.Link))
        painter.save()
        if is_selected:
            painter.fillRect(box, palette.color(QPalette.ColorRole.Highlight))
        track = QRectF(box.left() + 8, box.bottom() - 8, box.width() - 16, 5)
        painter.fillRect(track, theme.tinted(ink, 0.13))
        reach = track.width() - 3
        painter.fillRect(QRectF(track.left() + lower * reach, track.top(), (upper - lower) * reach + 3, 5), bar)
        painter.setPen(ink)
        painter.drawText(box.adjusted(0, 0, 0, -7), Qt.AlignmentFlag.AlignCenter, cell.text)
        painter.restore()


def dress(view: QTableView, name: str) -> None:
    """The look and keys that all tables share."""
    view.setAccessibleName(name)
    view.setAlternatingRowColors(True)
    view.setTabKeyNavigation(False)
    view.setWordWrap(False)
    view.setCornerButtonEnabled(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setHighlightSections(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 11)


class TableView(QTableView):
    """`chosen` is emitted when the user's selection changes."""

    chosen = Signal()

    def __init__(self, parent: QWidget, name: str, sorter: JobRunner, numbered: bool = False) -> None:
        super().__init__(parent)
        dress(self, name)
        self._sorter = sorter
        self._job: Job | None = None
        self._subset: Ints | None = None
        self._is_quiet = False
        self.rows = TableModel(self)
        self._bars = _IntervalBars(self)
        self._bar_columns: list[int] = []
        self._widths: list[int] = []
        self._most_rows = 0
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setVisible(numbered)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(lambda: None if self._is_quiet else self.chosen.emit())

    def show_source(self, source: Source | None, subset: Ints | None = None, keep_place: bool = False) -> None:
        selected, scrolled = self.selected_rows(), self.verticalScrollBar().value()
        self._subset = subset
        self.rows.show(source, subset)
        self._size_columns()
        if keep_place:
            self.select_rows(selected)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
        else:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._sort()

    def selected_rows(self) -> list[int]:
        """As rows of the source."""
        selection = self.selectionModel().selection()
        spans = [selection.at(index) for index in range(selection.count())]
        return sorted({self.rows.source_row(row) for span in spans for row in range(span.top(), span.bottom() + 1)})

    def select_rows(self, source_rows: Sequence[int]) -> None:
        """Without emitting `chosen`."""
        model, flags = self.selectionModel(), self.selectionModel().SelectionFlag
        self._is_quiet = True
        model.clearSelection()
        for row in (self.rows.view_row(each) for each in source_rows):
            if row is not None:
                model.setCurrentIndex(self.rows.index(row, 0), flags.Select | flags.Rows)
        self._is_quiet = False

    def _size_columns(self) -> None:
        source, metrics = self.rows.source, self.fontMetrics()
        for column in self._bar_columns:
            self.setItemDelegateForColumn(column, None)  # type: ignore[arg-type]
        self._bar_columns, self._widths = [], []
        if source is None:
            return
        sample = range(min(self.rows.rowCount(), _MEASURED_ROWS))
        for column, header in enumerate(source.headers):
            follows_bars = self._bar_columns[-1:] == [column - 1]
            if column >= _MEASURED_COLUMNS and not follows_bars:
                break
            cells = [self.rows.cell(row, column) for row in sample]
            texts = [cell.text[:80] for cell in cells]
            if cells and cells[0].interval:
                self.setItemDelegateForColumn(column, self._bars)
                self._bar_columns.append(column)
                texts = ["0.000 – 0.000 "]
            widths = [metrics.horizontalAdvance(line) + 14 for line in header.split("\n")]
            self._widths.append(min(max(widths + [metrics.horizontalAdvance(text) for text in texts]) + 12, _WIDEST))
        self._fit()

    def _sort(self) -> None:
        header, source, subset = self.horizontalHeader(), self.rows.source, self._subset
        column, is_falling = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if self._job:
            self._job.cancel()
        if source is None or not 0 <= column < len(source.headers):
            if self._job:
                self._reorder(subset)
            self._job = None
            return

        def work(progress: Any) -> Ints:
            keys = source.sort_keys(column, progress)
            order = np.argsort(keys if subset is None else keys[subset], kind="stable")[:: -1 if is_falling else 1]
            return order if subset is None else subset[order]

        def land(future: Future[Ints]) -> None:
            self._reorder(future.result())

        self._job = self._sorter.submit(work, land)
        self.destroyed.connect(self._job.cancel)

    def _reorder(self, order: Ints | None) -> None:
        selected, across = self.selected_rows(), self.horizontalScrollBar().value()
        self.rows.show(self.rows.source, order)
        self.select_rows(selected)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)

    def fit_height(self, most_rows: int) -> None:
        """For a small table in a scrolling report."""
        self._most_rows = most_rows
        self._fit()

    def _fit(self) -> None:
        """Share any spare width among the columns."""
        spare = self.viewport().width() - sum(self._widths)
        is_measured = len(self._widths) == self.rows.columnCount()
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + (max(spare, 0) // len(self._widths) if is_measured else 0))
        if self._most_rows:
            rows = min(self.rows.rowCount(), self._most_rows) * self.verticalHeader().defaultSectionSize()
            bar = self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
            self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + bar + 2 * self.frameWidth())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header, index = self.horizontalHeader(), self.currentIndex()
        if event.key() == Qt.Key.Key_F4 and index.isValid():
            again = (
                header.sortIndicatorSection() == index.column()
                and header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            )
            header.setSortIndicator(
                index.column(), Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
            )
        else:
            super().keyPressEvent(event)
