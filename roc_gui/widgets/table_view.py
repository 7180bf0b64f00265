"""A sortable table that stays quick at a million rows."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from robust_bayes.arrays import Ints
from robust_bayes.progress import Progress

from ..jobs import JobRunner, LatestJob
from .cell_bars import IntervalBars, SmallBars
from .copying import offer_copying
from .table_model import TableModel
from .table_sources import TableSource

_MEASURED_COLUMNS, _MEASURED_ROWS, _WIDEST, _NARROWEST = 40, 24, 280, 84
_TICK_BOX = 24  # pixels
_ASCENDING, _DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


def style_table(view: QTableView, name: str) -> None:
    """Apply the look and keys that all tables share."""
    view.setAccessibleName(name)
    offer_copying(view)
    view.setAlternatingRowColors(True)
    view.setTabKeyNavigation(False)
    view.setWordWrap(False)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a survey's questions begin alike
    view.setCornerButtonEnabled(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setHighlightSections(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 11)


class TableView(QTableView):
    """`chosen` is emitted when the user's selection changes."""

    chosen = Signal()

    def __init__(
        self, parent: QWidget, name: str, sorter: JobRunner, numbered: bool = False, header: QHeaderView | None = None
    ) -> None:
        super().__init__(parent)
        if header:
            self.setHorizontalHeader(header)
        style_table(self, name)
        self._sorter = LatestJob(sorter, self)
        self._is_sorted = False
        self._subset: Ints | None = None
        self._is_quiet = False
        self.rows = TableModel(self)
        self._bars = IntervalBars(self, self.rows)
        self._small_bars = SmallBars(self, self.rows)
        self.shrinks: Sequence[int] = ()  # the columns that give way, so that the table need not scroll sideways
        self.narrowest = _NARROWEST
        self._bar_columns: list[int] = []
        self._widths: list[int] = []
        self._most_rows = 0
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setVisible(numbered)
        header = header or self.horizontalHeader()
        header.setSortIndicator(-1, _ASCENDING)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(lambda: None if self._is_quiet else self.chosen.emit())

    def show_source(self, source: TableSource | None, subset: Ints | None = None, keep_place: bool = False) -> None:
        selected, scrolled = self.selected_rows(), self.verticalScrollBar().value()
        self._subset = subset
        self.rows.show(source, subset)
        self._size_columns()
        if keep_place:
            self.select_rows(selected)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
        else:
            self.horizontalHeader().setSortIndicator(-1, _ASCENDING)
        self._sort()

    def selected_rows(self) -> list[int]:
        """The selected rows, as source indices."""
        selection = self.selectionModel().selection()
        spans = [selection.at(index) for index in range(selection.count())]
        return sorted({self.rows.source_row(row) for span in spans for row in range(span.top(), span.bottom() + 1)})

    def select_rows(self, source_rows: Sequence[int]) -> None:
        """Select without emitting `chosen`."""
        model, flags = self.selectionModel(), self.selectionModel().SelectionFlag
        self._is_quiet = True
        model.clearSelection()
        for row in map(self.rows.view_row, source_rows):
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
            elif cells and cells[0].bars is not None:
                self.setItemDelegateForColumn(column, self._small_bars)
                self._bar_columns.append(column)
            widths = [metrics.horizontalAdvance(line) + 14 for line in header.split("\n")]
            tick = _TICK_BOX if any(cell.is_ticked is not None for cell in cells) else 0
            widths += [metrics.horizontalAdvance(text) + tick for text in texts]
            self._widths.append(min(max(widths) + 12, _WIDEST * (2 if column in self.shrinks else 1)))
        self._fit()

    def _sort(self) -> None:
        header, source, subset = self.horizontalHeader(), self.rows.source, self._subset
        column, is_descending = header.sortIndicatorSection(), header.sortIndicatorOrder() == _DESCENDING
        self._sorter.cancel()
        if source is None or not 0 <= column < len(source.headers):
            if self._is_sorted:
                self._reorder(subset)
            self._is_sorted = False
            return

        def work(progress: Progress) -> Ints:
            keys = source.sort_keys(column, progress)
            order = np.argsort(keys if subset is None else keys[subset], kind="stable")[:: -1 if is_descending else 1]
            return order if subset is None else subset[order]

        self._is_sorted = True
        self._sorter.start(work, self._reorder)

    def _reorder(self, order: Ints | None) -> None:
        selected, across = self.selected_rows(), self.horizontalScrollBar().value()
        self.rows.show(self.rows.source, order)
        self.select_rows(selected)
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)

    def fit_height(self, most_rows: int) -> None:
        """Fix the height to the rows, for a scrolling report."""
        self._most_rows = most_rows
        policy, overflows = Qt.ScrollBarPolicy, self.rows.rowCount() > most_rows
        self.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if overflows else policy.ScrollBarAlwaysOff)
        self._fit()

    def _fit(self) -> None:
        """Share any spare width among the columns."""
        spare = self.viewport().width() - sum(self._widths)
        is_measured = len(self._widths) == self.rows.columnCount()
        slack = {at: max(self._widths[at] - self.narrowest, 0) for at in self.shrinks if at < len(self._widths)}
        for column, width in enumerate(self._widths):
            width -= math.ceil(slack.get(column, 0) * min(max(-spare, 0) / max(sum(slack.values()), 1), 1))
            self.setColumnWidth(column, width + (max(spare, 0) // len(self._widths) if is_measured else 0))
        spare += sum(slack.values())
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
            reverses = header.sortIndicatorSection() == index.column() and header.sortIndicatorOrder() == _ASCENDING
            header.setSortIndicator(index.column(), _DESCENDING if reverses else _ASCENDING)
        else:
            super().keyPressEvent(event)
