"""The validations so far: name one, compare some, or go back to one."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Note
from robust_bayes.messages import tr, tr_n
from robust_bayes.session import (
    MOST_COMPARED,
    Run,
    comparison_of,
    is_of_other_data,
    renamed,
    restored,
    runs_grid,
    without_runs,
)

from ...widgets.controls import Text, button, label
from ...widgets.layouts import caption, column, row
from ...widgets.report_view import ReportView
from ...widgets.table_sources import GridSource
from ...widgets.table_view import TableView
from ...workspace import Workspace

_ROWS_ON_SHOW = 4


class RunsView(QWidget):
    restoring = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._runs: tuple[Run, ...] = ()
        self._lead = label(self)
        self._table = TableView(self, tr("Runs"), workspace.viewer)
        self._table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self._table.shrinks = (1,)
        self._table.chosen.connect(self._compare)
        self._name = Text(self, tr("Name of the run"), "", self._rename)
        self._restore = button(self, tr("Restore this run"), self._restore_run)
        self._delete = button(
            self, tr("Delete"), lambda: workspace.show(without_runs(workspace.current, self._selected))
        )
        self._comparison = ReportView(self, workspace, tr("Comparison"))
        actions = row(None, caption(self._name), self._name, self._restore, self._delete, grow=self._name)
        layout = column(self, self._lead, self._table, actions, self._comparison, grow=self._comparison, spacing=6)
        layout.setContentsMargins(0, 4, 0, 0)

    @property
    def _selected(self) -> list[Run]:
        return [self._runs[at] for at in self._table.selected_rows()]

    @property
    def _current(self) -> Run:
        """The selected run that was clicked last."""
        at = self._table.rows.source_row(max(self._table.currentIndex().row(), 0))
        return self._runs[at] if at in self._table.selected_rows() else self._selected[-1]

    def draw(self) -> None:
        runs, earlier = self._workspace.current.runs, self._runs
        if runs == earlier:
            return
        self._runs, is_same = runs, [run.number for run in runs] == [run.number for run in earlier]
        advice = tr("Select up to {most}, with Ctrl or Shift, to compare them.", most=MOST_COMPARED)
        if len(runs) == 1:
            advice = tr("Change a choice and validate again, and the two are compared here.")
        kept = tr_n("{count} run is kept.", "{count} runs are kept.", len(runs))
        self._lead.setText(f"{kept} {advice}")
        self._table.show_source(GridSource(runs_grid(runs)), keep_place=is_same)
        self._table.fit_height(_ROWS_ON_SHOW)
        if not is_same:
            self._table.select_rows(range(len(runs))[-2:])
            self._table.scrollToBottom()
        self._compare()

    def _compare(self) -> None:
        selected = self._selected
        for control in (self._name, self._restore, self._delete):
            control.setEnabled(bool(selected))
        if selected:
            self._name.setPlaceholderText(tr("Run {number}", number=self._current.number))
            self._name.show_value(self._current.name)
            self._restore.setText(tr("Restore run {number}", number=self._current.number))
        self._comparison.show_blocks(comparison_of(selected[-MOST_COMPARED:]) if selected else [])

    def _rename(self, name: str) -> None:
        if self._selected:
            self._workspace.show(renamed(self._workspace.current, self._current, name))

    def _restore_run(self) -> None:
        session, run = self._workspace.current, self._current
        self._workspace.show(restored(session, run))
        if is_of_other_data(session, run):
            text = tr(
                "{run} was made on other data. Its choices are back, but are applied to the present data.",
                run=run.title,
            )
            self._workspace.notes = [Note(text, warning=True)]
        self.restoring.emit()
