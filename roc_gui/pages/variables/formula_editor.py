"""A field for a formula, with the columns and functions on offer, values to tick, and the first results."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from robust_bayes.errors import RocError
from robust_bayes.formulas import FUNCTIONS, FormulaError, name_in_formula, text_in_formula
from robust_bayes.messages import tr
from robust_bayes.options import VariableOptions
from robust_bayes.phrases import one_line, percent
from robust_bayes.reports import Grid
from robust_bayes.tables import Table
from robust_bayes.variables import Entries, Formula, Matching, values_of

from ...jobs import JobRunner
from ...widgets.controls import Choice, label
from ...widgets.layouts import caption, column, row
from ...widgets.table_sources import GridSource
from ...widgets.table_view import TableView

_FIRST_ROWS, _MOST_SHOWN_COLUMNS, _MOST_TICKS = 30, 3, 200


class FormulaEditor(QWidget):
    """`table` is a sample of the rows. `whole` gives a table with all the values of a column."""

    def __init__(self, parent: QWidget, sorter: JobRunner, is_condition: bool, whole: Callable[[str], Table]) -> None:
        super().__init__(parent)
        self._is_condition, self._whole = is_condition, whole
        self._table, self._options = Table(()), VariableOptions()
        example = 'age >= 18 and site != "B"' if is_condition else "weight / (height / 100)^2"
        self.field = QLineEdit(self, placeholderText=tr("such as {formula}", formula=example))
        self.field.setAccessibleName(tr("Condition") if is_condition else tr("Formula"))
        self.field.textChanged.connect(lambda _: self._preview())
        self._columns = Choice(self, tr("Insert a column"), {}, self._insert_column)
        functions = {name: f"{each.example}: {each.purpose()}" for name, each in FUNCTIONS.items()}
        self._functions = Choice(
            self, tr("Insert a function"), {None: tr("Insert a function…")} | functions, self._insert_function
        )
        self._ticked = Choice(self, tr("Tick values of"), {}, lambda _: self._offer_values())
        self._values = QListWidget(self)
        self._values.setAccessibleName(tr("Values"))
        self._values.itemChanged.connect(lambda _: self._write_ticks())
        self._verdict = label(self)
        self._results = TableView(self, tr("First results"), sorter, numbered=True)
        ticks = column(
            None, row(None, caption(self._ticked), self._ticked, grow=self._ticked), self._values, grow=self._values
        )
        body = row(None, ticks, self._results, shares=(2, 3), spacing=10)
        inserts = row(None, self._columns, self._functions, shares=(1, 1))
        column(self, row(None, caption(self.field), self.field), inserts, self._verdict, body, grow=body)

    def show_formula(self, table: Table, options: VariableOptions, text: str) -> None:
        self._table, self._options = table, options
        self._columns.offer({None: tr("Insert a column…")} | {name: name for name in table.names})
        few = [name for name in table.names if len(self._whole(name).column(name).texts) <= _MOST_TICKS]
        self._ticked.offer({None: tr("(choose a column)")} | {name: name for name in few})
        self._ticked.show_value(None)
        self._offer_values()
        self.field.setText(text)
        self._preview()

    def _insert_column(self, name: str | None) -> None:
        self.field.insert(name_in_formula(name) if name else "")
        self._columns.show_value(None)
        self.field.setFocus()

    def _insert_function(self, name: str | None) -> None:
        if name:
            self.field.insert(f"{name}({self.field.selectedText()})")
            self.field.cursorBackward(False)
        self._functions.show_value(None)
        self.field.setFocus()

    def _offer_values(self) -> None:
        with QSignalBlocker(self._values):
            self._values.clear()
            name = self._ticked.value
            codes = (*self._options.missing, *self._options.column(name or "").missing)
            for value in values_of(Entries(self._whole(name).column(name), Matching(missing=codes))) if name else ():
                item = QListWidgetItem(one_line(value.label), self._values)
                item.setData(Qt.ItemDataRole.UserRole, value.label)
                item.setCheckState(Qt.CheckState.Unchecked)

    def _write_ticks(self) -> None:
        items = map(self._values.item, range(self._values.count()))
        ticked = (item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked)
        name = name_in_formula(self._ticked.value)
        self.field.setText(" or ".join(f"{name} = {text_in_formula(value)}" for value in ticked))

    def _preview(self) -> None:
        text, source = self.field.text(), None
        verdict = tr("Type, or choose a column below and tick its values.")
        try:
            if text.strip():
                verdict, source = self._tried(text)
        except FormulaError as error:
            marked = f"{text[max(error.place - 20, 0) : error.place]}▸{text[error.place :][:20]}"
            verdict = tr("{error} See the mark: {formula}", error=error, formula=marked)
        except RocError as error:
            verdict = str(error)
        self._verdict.setText(verdict)
        self._results.show_source(source)

    def _tried(self, text: str) -> tuple[str, GridSource]:
        formula = Formula.on(self._table, text, self._options)
        inputs, first = list(map(self._table.column, formula.inputs)), slice(_FIRST_ROWS)
        if self._is_condition:
            holds, _, notes = formula.holds(inputs)
            results = np.where(holds[first], tr("yes"), tr("no")).tolist()
            verdict = tr("It holds in {share} of the rows.", share=percent(holds.mean(), 0))
        else:
            made, notes = formula.column(inputs)
            gaps = Entries(made, Matching()).missing / made.cases
            results = [cell or tr("(gap)") for cell in made.cells(first)]
            verdict = tr("It gives a value in every row.")
            if gaps:
                verdict = tr("It gives a gap in {share} of the rows.", share=percent(gaps, 0))
        shown = inputs[:_MOST_SHOWN_COLUMNS]
        rows = list(zip(*(each.cells(first) for each in shown), results, strict=True))
        grid = Grid("", (*(each.name for each in shown), tr("Result")), rows, 0)
        return " ".join([verdict, *(note.text for note in notes)]), GridSource(grid, is_as_in_the_file=True)

    def check(self) -> None:
        """Raises the formula's mistake, if it has one, and puts the cursor there."""
        try:
            self._tried(self.field.text())
        except FormulaError as error:
            self.field.setFocus()
            self.field.setCursorPosition(error.place)
            raise
