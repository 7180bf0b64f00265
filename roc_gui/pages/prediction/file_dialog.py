"""How a file of cases is read, and which of its columns holds each variable."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from robust_bayes.choices import CaseFile
from robust_bayes.errors import RocError
from robust_bayes.messages import Later, tr
from robust_bayes.options import ReadOptions
from robust_bayes.progress import Progress
from robust_bayes.readers.reading import held_or_at
from robust_bayes.tables import Held, Table
from robust_bayes.variables import Schema

from ...jobs import LatestJob
from ...widgets.controls import Choice
from ...widgets.dialogs import Editor
from ...widgets.layouts import caption, row
from ...widgets.reading_form import ReadingForm
from ...widgets.table_view import style_table
from ...workspace import Workspace

_ADVICE = Later("Columns are matched by name. To match one by hand, select the variable and choose its column.")
_NONE = Later("(none: go on without it)")


def read_cases(schema: Schema, file: CaseFile, held: Held, progress: Progress) -> Table | RocError:
    """The table, or the error for a dialog to show."""
    try:
        return schema.read(held_or_at(file.path, held, progress), file.reading, progress)
    except RocError as error:
        return error.detached()


class CaseFileDialog(Editor):
    def __init__(
        self, parent: QWidget, workspace: Workspace, schema: Schema, file: CaseFile, use: Callable[[CaseFile], None]
    ) -> None:
        super().__init__(parent, tr("Columns and layout"))
        self._schema, self._file, self._use = schema, file, use
        self._mapping, self._held = dict(file.mapping), workspace.current.held
        self._table: Table | None = None
        self._reader = LatestJob(workspace.viewer, self)
        self._reading = ReadingForm(self, self._read)
        self._variables = QTableWidget(len(schema.read_names), 2, self)
        style_table(self._variables, tr("Variables and their columns"))
        self._variables.setHorizontalHeaderLabels([tr("Variable"), tr("Column in this file")])
        self._variables.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._variables.verticalHeader().hide()
        self._variables.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._variables.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self._variables.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self._variables.itemSelectionChanged.connect(self._show_selected)
        self._column = Choice(self, tr("Its column"), {}, self._map)
        chooser = row(None, caption(self._column), self._column, grow=self._column)
        self.arrange(_ADVICE(), self._variables, chooser, self._reading, grow=self._variables)
        self.finished.connect(lambda _: self._reader.cancel())
        self.resize(680, 560)
        self._read(file.reading)

    def _read(self, reading: ReadOptions) -> None:
        work = partial(read_cases, self._schema, replace(self._file, reading=reading), self._held)
        self._reading.show_options(reading, None)
        self._reader.start(work, partial(self._show_file, reading))

    def _show_file(self, reading: ReadOptions, outcome: Table | RocError) -> None:
        self._table = outcome if isinstance(outcome, Table) else None
        self.problem.show_error(outcome if isinstance(outcome, RocError) else None)
        names = self._table.names if self._table else ()
        self._mapping = {name: source for name, source in self._mapping.items() if source in ("", *names)}
        self._reading.show_options(reading, self._table)
        self._column.offer({"": _NONE()} | {name: name for name in names})
        self._show_columns()
        absent = (at for at, name in enumerate(self._schema.read_names) if not self._source(name))
        self._variables.selectRow(next(absent, 0))
        self._show_selected()

    def _source(self, name: str) -> str:
        column = (self._table.find(name) or self._table.find(self._schema.source_of(name))) if self._table else None
        return self._mapping.get(name, column.name if column else "")

    def _show_columns(self) -> None:
        for position, name in enumerate(self._schema.read_names):
            for place, text in enumerate((name, self._source(name) or _NONE())):
                self._variables.setItem(position, place, QTableWidgetItem(text))

    def _selected(self) -> str:
        return self._schema.read_names[max(self._variables.currentRow(), 0)]

    def _show_selected(self) -> None:
        self._column.show_value(self._source(self._selected()))

    def _map(self, column: str) -> None:
        self._mapping[self._selected()] = column
        self._show_columns()

    def apply(self) -> None:
        self._use(replace(self._file, reading=self._reading.options, mapping=self._mapping))
