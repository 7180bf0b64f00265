"""The dialogs that make a variable by formula, and that choose the rows to use and to hold out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

import numpy as np
from PySide6.QtWidgets import QWidget

from robust_bayes.errors import RocError
from robust_bayes.messages import Later, tr
from robust_bayes.options import VariableOptions
from robust_bayes.phrases import quoted, shortened
from robust_bayes.tables import Table
from robust_bayes.variables import shaped

from ...widgets.controls import Choice, Text
from ...widgets.dialogs import Editor
from ...widgets.layouts import caption, row
from ...workspace import Workspace
from .formula_editor import FormulaEditor

_FIRST_ROWS, _SAMPLED_ROWS = 30, 3000
_HELD_OUT = -1
_OF_VARIABLES = Later(
    "The formula is saved with the model, so new cases give the raw values. To change a column itself, give the "
    "variable that column's name. An empty formula removes the variable."
)
_OF_ROWS = Later(
    "A filter keeps only the rows that meet its condition, here and in new files. Held-out rows are kept from "
    "learning, and step 6 tests on them. An empty condition removes it."
)


class _FormulaDialog(Editor):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        title: str,
        change: Callable[[VariableOptions], None],
        is_condition: bool,
    ) -> None:
        super().__init__(parent, title)
        assert workspace.current.table is not None
        self._file, self._options, self._change = workspace.current.table, workspace.current.choices.variables, change
        self._sample = self._file
        self.editor = FormulaEditor(self, workspace.viewer, is_condition, self._with_values_of)
        self.resize(720, 520)

    def _with_values_of(self, name: str) -> Table:
        column = self._sample.column(name)
        return self._file if self._file.find(name) and not column.formulas and not column.first_name else self._sample

    def _start_from(self, options: VariableOptions, text: str) -> None:
        """Shows the formula on the first rows and an even sample of the others, before any is dropped."""
        size = len(self._file)
        rows = np.union1d(np.arange(min(size, _FIRST_ROWS)), np.arange(0, size, 1 + size // _SAMPLED_ROWS))
        columns = {name: replace(each, keep_rows=()) for name, each in options.columns.items()}
        unfiltered = replace(options, columns=columns, where=(), hold_out=None, copies="keep")
        self._sample = shaped(self._file.take(rows), unfiltered).table
        self.editor.show_formula(self._sample, options, text)


class VariableDialog(_FormulaDialog):
    """Makes a new variable, or edits the formula of the one with this `key`."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, change: Callable[[VariableOptions], None], key: str = ""
    ) -> None:
        title = tr("The formula of {variable}", variable=shortened(key, 40)) if key else tr("New variable")
        super().__init__(parent, workspace, title, change, False)
        self._key, self._name = key, Text(self, tr("Name"), tr("such as BMI"), lambda _: None)
        self._name.setText(key)
        self._name.setEnabled(not key)
        earlier = dict(takewhile(lambda pair: pair[0] != key, self._options.derive.items()))
        self._start_from(replace(self._options, derive=earlier), self._options.derive.get(key, ""))
        self.arrange(_OF_VARIABLES(), row(None, caption(self._name), self._name), self.editor, grow=self.editor)

    def apply(self) -> None:
        key, text, options = " ".join(self._name.text().split()), self.editor.field.text().strip(), self._options
        if self._key and not text:
            columns = {name: each for name, each in options.columns.items() if name != key or self._sample.find(key)}
            derive = {name: formula for name, formula in options.derive.items() if name != key}
            self._change(replace(options, derive=derive, columns=columns))
            return
        if not self._key and key in options.derive:
            raise RocError(tr("{name} has a formula already. Select it in the list to change that.", name=quoted(key)))
        self.editor.check()
        changed = replace(options, derive={**options.derive, key: text})
        shaped(self._sample, replace(VariableOptions(), derive={key: text}, missing=options.missing))  # checks the name
        self._change(changed)


class RowsDialog(_FormulaDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, change: Callable[[VariableOptions], None]) -> None:
        super().__init__(parent, workspace, tr("Rows"), change, True)
        filters, held_out = self._options.where, self._options.hold_out
        self._texts = {**dict(enumerate(filters)), len(filters): "", _HELD_OUT: held_out or ""}
        purposes = {at: tr("Keep only: {condition}", condition=shortened(text, 50)) for at, text in enumerate(filters)}
        purposes[len(filters)] = tr("Keep only some rows (a further filter)") if filters else tr("Keep only some rows")
        purposes[_HELD_OUT] = tr("Hold rows out for testing")
        if held_out:
            purposes[_HELD_OUT] = tr("Hold rows out for testing: {condition}", condition=shortened(held_out, 40))
        self._purpose = Choice(
            self, tr("Purpose"), purposes, lambda at: self._start_from(self._options, self._texts[at])
        )
        self._purpose.show_value(0)
        self._start_from(self._options, self._texts[0])
        self.editor.field.textChanged.connect(lambda text: self._texts.update({self._purpose.value: text.strip()}))
        chooser = row(None, caption(self._purpose), self._purpose, grow=self._purpose)
        self.arrange(_OF_ROWS(), chooser, self.editor, grow=self.editor)

    def apply(self) -> None:
        if self.editor.field.text().strip():
            self.editor.check()
        where = tuple(text for at, text in self._texts.items() if text and at != _HELD_OUT)
        self._change(replace(self._options, where=where, hold_out=self._texts[_HELD_OUT] or None))
