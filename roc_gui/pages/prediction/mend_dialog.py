"""Mends a column of a file of cases: converts it by a formula, or recodes its values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QScrollArea, QWidget

from robust_bayes.choices import CaseFile
from robust_bayes.errors import RocError
from robust_bayes.formulas import name_in_formula
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.phrases import named, shortened
from robust_bayes.tables import Table
from robust_bayes.variables import Entries, Schema, Variable, mended, values_of, variables_by_column

from ...jobs import LatestJob
from ...widgets.controls import Choice, Text, label
from ...widgets.dialogs import Editor
from ...widgets.layouts import form, scroll_area
from ...workspace import Workspace
from .file_dialog import read_cases

_ADVICE = Later(
    "Make a column say what it said in training. These steps are kept for the next file with the same columns."
)
_MOST_VALUES = 40


class MendDialog(Editor):
    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        schema: Schema,
        file: CaseFile,
        name: str,
        use: Callable[[CaseFile], None],
    ) -> None:
        super().__init__(parent, tr("Mend a column"))
        self._schema, self._file, self._use = schema, file, use
        self._table: Table | None = None
        self._variables: dict[str, Variable] = {}
        self._column = Choice(self, tr("Column"), {}, lambda _: self._show_column())
        self._in_training = label(self, muted=True)
        self._formula = Text(self, tr("Convert it by"), "", lambda _: None)
        self._formula.textEdited.connect(self._convert)
        self._values = scroll_area(QScrollArea(self))
        self._values.setAccessibleName(tr("Its values"))
        fields = form(None, self._column, self._formula)
        self.arrange(_ADVICE(), fields, self._in_training, self._values, grow=self._values)
        self._reader = LatestJob(workspace.viewer, self)
        self.finished.connect(lambda _: self._reader.cancel())
        read = partial(read_cases, schema, file, workspace.current.held)
        self._reader.start(read, lambda outcome: self._show_file(outcome, name))

    def _show_file(self, outcome: Table | RocError, name: str) -> None:
        if isinstance(outcome, RocError):
            self.problem.show_error(outcome)
            return
        self._table, self._variables = outcome, variables_by_column(self._schema, outcome, self._file.mapping)
        self._column.offer({each: each for each in (*self._variables, *outcome.names)})
        self._column.show_value(name if name in outcome.names else next(iter(self._variables), outcome.names[0]))
        self._show_column()

    def _show_column(self) -> None:
        assert self._table is not None
        name, variable, body = self._column.value, self._variables.get(self._column.value), QWidget(self)
        self._formula.setPlaceholderText(tr("a formula, such as {formula}", formula=f"{name_in_formula(name)} * 10"))
        self._formula.setText(self._file.convert.get(name, ""))
        known = (named(variable.labels) if variable.labels else _extent_of(self._schema, variable)) if variable else ""
        self._in_training.setText(tr("In training: {values}.", values=known) if known else "")
        column, choices = self._table.column(name), []
        if variable and variable.labels and len(column.texts) <= _MOST_VALUES:
            states = {variable.spelling_of(at): state for at, state in enumerate(variable.labels)}
            for value in values_of(Entries(column, variable.matching)):
                cases = value.spellings.total()
                title = tr_n("{name} ({count} case)", "{name} ({count} cases)", cases, name=shortened(value.label, 20))
                options: dict[str | None, str] = {None: tr("as it is")} | states | {"": tr("(missing)")}
                choice = Choice(body, title, options, partial(self._recode, value.label))
                chosen = self._file.recode.get(name, {}).get(value.label)
                choice.show_value(next((key for key, state in states.items() if chosen in (key, state)), chosen))
                choices.append(choice)
        form(body, *choices)
        self._values.setWidget(body)
        body.setAutoFillBackground(False)

    def _recode(self, old: str, new: str | None) -> None:
        name = self._column.value
        pairs = {**self._file.recode.get(name, {}), old: new}
        recodings = {**self._file.recode, name: {key: to for key, to in pairs.items() if to is not None}}
        self._file = replace(self._file, recode={key: each for key, each in recodings.items() if each})

    def _convert(self, text: str) -> None:
        formulas = {**self._file.convert, self._column.value: text.strip()}
        self._file = replace(self._file, convert={name: each for name, each in formulas.items() if each})

    def apply(self) -> None:
        if self._table is not None:
            sample = self._table.take(np.arange(min(len(self._table), 1000)))
            mended(self._schema, sample, self._file.mending)  # to check it
        self._use(self._file)


def _extent_of(schema: Schema, variable: Variable) -> str:
    summary = schema.summaries.get(variable.name)
    return (replace(variable, extent=summary.extent) if summary else variable).extent_text
