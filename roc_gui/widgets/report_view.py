"""The engine's report blocks as widgets."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFormLayout, QGridLayout, QScrollArea, QToolButton, QWidget

from robust_bayes.errors import Note, Remedy
from robust_bayes.messages import tr
from robust_bayes.reports import Block, Chart, Command, Facts, Grid, Heading, Paragraph, height_in_inches

from ..jobs import LatestJob
from ..workspace import Workspace
from .controls import label
from .copying import copy_table
from .layouts import clear, column, row, scroll_area
from .notices import Notices
from .plot_view import PIXELS_PER_INCH, PlotView
from .table_sources import GridSource
from .table_view import TableView

_MOST_ROWS = 400  # a table is shown whole, so that only the page scrolls
_MOST_TILES = 6


class _Tile(QWidget):
    def __init__(self, parent: QWidget, name: str, value: str) -> None:
        super().__init__(parent)
        self.setAccessibleName(f"{name}: {value}")
        large = label(self, value, heading=1.5, wrap=False)
        small = label(self, name, muted=True)
        column(self, large, small, None, spacing=0).setContentsMargins(12, 8, 8, 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            painter.setBrush(self.palette().color(QPalette.ColorRole.Base))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def _show(plot: PlotView, chart: Chart, keep_old: bool = False) -> None:
    height = int(PIXELS_PER_INCH * height_in_inches(chart))
    plot.setAccessibleName(chart.title)
    plot.setMinimumHeight(height)
    plot.setMaximumHeight(height * 3 // 2)
    plot.show_chart(lambda: chart, keep_old)


class ReportView(QScrollArea):
    """`cases_chosen` gives a name and the cases of a cell or a point that was clicked."""

    cases_chosen = Signal(str, object)

    def __init__(
        self, parent: QWidget, workspace: Workspace, name: str, mend: Callable[[Remedy], None] | None = None
    ) -> None:
        super().__init__(parent)
        scroll_area(self)
        self._workspace = workspace
        self._mend = mend
        self.setAccessibleName(name)
        self._body = QWidget(self)
        self._layout = column(self._body)
        self._layout.setContentsMargins(0, 0, 6, 0)
        self._making = LatestJob(workspace.viewer, self)
        self.is_live = False
        self._plots: list[tuple[Chart, PlotView]] = []
        self.setWidget(self._body)
        self._body.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.blocks: Sequence[Block | QWidget] = ()

    def show_blocks(self, blocks: Sequence[Block | QWidget]) -> None:
        """Widgets among the blocks are borrowed: they keep their owner, state and focus."""
        self._making.cancel()
        if blocks == self.blocks:
            return
        for earlier in self.blocks:
            if isinstance(earlier, QWidget):
                self._layout.removeWidget(earlier)
                earlier.setVisible(any(earlier is block for block in blocks))
        # Unchanged plots are reused, so that they do not flicker when later results arrive.
        plots = self._kept_plots(blocks)
        for _, plot in plots:
            self._layout.removeWidget(plot)
        self.blocks = blocks
        self._plots = plots
        clear(self._layout)
        notes = [block for block in blocks if isinstance(block, Note)]
        for block in blocks:
            if not isinstance(block, Note):
                widget = block if isinstance(block, QWidget) else self._widget(block)
                self._layout.addWidget(widget, stretch=100 if isinstance(block, Chart) else 0)
                widget.show()
            elif block is notes[0]:
                notices = Notices(self._body, self._mend)
                self._layout.addWidget(notices)
                notices.show_notes(notes)
        self._layout.addStretch(1)

    def _kept_plots(self, blocks: Sequence[Block | QWidget]) -> list[tuple[Chart, PlotView]]:
        """The plots to reuse. In a live view, each stays until its replacement is drawn."""
        charts = [block for block in blocks if isinstance(block, Chart)]
        if not (self.is_live and list(map(type, charts)) == [type(chart) for chart, _ in self._plots]):
            return [(chart, plot) for chart, plot in self._plots if chart in charts]
        for chart, (earlier, plot) in zip(charts, self._plots, strict=True):
            if chart != earlier:
                _show(plot, chart, keep_old=True)
        return [(chart, plot) for chart, (_, plot) in zip(charts, self._plots, strict=True)]

    def work_out(self, blocks: Callable[[], Sequence[Block]]) -> None:
        """Compute the blocks off the UI thread, then show them."""
        self._making.start(lambda _: blocks(), self.show_blocks)

    def _widget(self, block: Heading | Paragraph | Command | Facts | Grid | Chart) -> QWidget:
        match block:
            case Heading(text):
                return label(self._body, text, heading=1.1)
            case Paragraph(text) | Command(text):
                return label(self._body, text)
            case Facts():
                return self._tiles(block) if block.headline else self._facts(block)
            case Grid():
                return self._grid(block)
        if kept := next((plot for chart, plot in self._plots if chart == block), None):
            return kept
        plot = PlotView(self._body, self._workspace, block.title)
        plot.case_clicked.connect(
            lambda case: self.cases_chosen.emit(tr("Case {number:,}", number=case + 1), np.array([case]))
        )
        self._plots.append((block, plot))
        _show(plot, block)
        return plot

    def _tiles(self, facts: Facts) -> QWidget:
        holder = QWidget(self._body)
        layout = QGridLayout(holder)
        layout.setContentsMargins(0, 0, 0, 0)
        across = len(facts.rows) if len(facts.rows) <= _MOST_TILES else (len(facts.rows) + 1) // 2
        for position, fact in enumerate(facts.rows):
            layout.addWidget(_Tile(holder, *fact), *divmod(position, across))
            layout.setColumnStretch(position % across, 1)
        return holder

    def _facts(self, facts: Facts) -> QWidget:
        holder = QWidget(self._body)
        layout = QFormLayout(holder, horizontalSpacing=16, labelAlignment=Qt.AlignmentFlag.AlignLeft)
        layout.setContentsMargins(0, 0, 0, 0)
        for name, value in facts.rows:
            layout.addRow(label(holder, name, muted=True, wrap=False), label(holder, value))
        return holder

    def _grid(self, grid: Grid) -> QWidget:
        holder = QWidget(self._body)
        table = TableView(holder, grid.title, self._workspace.viewer)
        table.shrinks = [at for at in range(grid.text_columns) if at != grid.whole_column]
        table.show_source(GridSource(grid))
        table.fit_height(_MOST_ROWS)

        def choose(index: QModelIndex) -> None:
            if grid.cases_in and index.column() >= grid.text_columns:
                self.cases_chosen.emit(*grid.cases_in(table.rows.source_row(index.row()), index.column()))

        if grid.cases_in:
            table.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
            table.clicked.connect(choose)
            table.activated.connect(choose)
        title = label(holder, grid.title, heading=1)
        copy = QToolButton(holder, autoRaise=True)
        copy.setText(tr("Copy"))
        copy.setAccessibleName(tr("Copy the table: {title}", title=grid.title))
        copy.clicked.connect(lambda: copy_table(table))
        column(holder, row(None, title, copy, grow=title), table, spacing=2)
        return holder
