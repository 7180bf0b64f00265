"""Renaming and merging a variable's states, and choosing which of its values are gaps."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from robust_bayes.messages import Later, numeral, tr
from robust_bayes.options import ColumnOptions
from robust_bayes.phrases import abridged, code_with_label, one_line
from robust_bayes.variables import BLANK_STATE, Profile, typed_key

from ...widgets.controls import Switch, button
from ...widgets.dialogs import Editor
from ...widgets.layouts import row
from ...widgets.table_model import RIGHT
from ...widgets.table_view import style_table

_VALUE, _CASES, _MISSING, _NAME = range(4)
_ADVICE = Later(
    "Tick the values that mean a gap. Type a new name to rename a category; categories with the same name become one."
)
_FOR_NUMBERS = Later(
    "This column has no categories to rename. Its gaps, and any values that look like codes for one, are below."
)


def has_rows(profile: Profile) -> bool:
    return bool(profile.values or profile.suspects or profile.gap_counts)


class StatesDialog(Editor):
    def __init__(self, parent: QWidget, profile: Profile, options: ColumnOptions, change: Callable[..., None]) -> None:
        super().__init__(parent, tr("Categories and gaps of {name}", name=abridged(profile.variable.name, 40)))
        self._options, self._change = options, change
        in_order = sorted(profile.values, key=lambda value: profile.variable.keys[value.key])
        values = {value.label: value.spellings.total() for value in in_order} or profile.suspects
        self._state_of = {value.label: profile.variable.labels[profile.variable.keys[value.key]] for value in in_order}
        self._is_reordered = False
        self._rows = [(code, cases, True) for code, cases in profile.gap_counts.most_common()]
        self._rows += [(label, cases, False) for label, cases in values.items()]
        self._table = QTableWidget(len(self._rows), 4, self)
        style_table(self._table, tr("Values"))
        self._table.setHorizontalHeaderLabels([tr("Value"), tr("Cases"), tr("Missing"), tr("New name")])
        self._table.verticalHeader().hide()
        for stretched in (_VALUE, _NAME):
            self._table.horizontalHeader().setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
        for position, (value, cases, is_gap) in enumerate(self._rows):
            shown = code_with_label(value, profile.entries.column.declared.labels) if is_gap else value
            texts = (one_line(shown) or tr("(empty)"), numeral(cases), "", options.renames.get(value, ""))
            items = [QTableWidgetItem(text) for text in texts]
            items[_CASES].setTextAlignment(RIGHT)
            items[_MISSING].setCheckState(Qt.CheckState.Checked if is_gap else Qt.CheckState.Unchecked)
            for place, item in enumerate(items):
                if place != _NAME or is_gap or not profile.values:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self._table.setItem(position, place, item)
        self._exact = Switch(self, tr("Tell apart spellings that differ in letter case or padding"), lambda _: None)
        self._exact.setChecked(options.exact)
        moves = [
            button(self, text, partial(self._move, step)) for text, step in ((tr("Move up"), -1), (tr("Move down"), 1))
        ]
        for move in moves:
            move.setVisible(profile.variable.kind == "nominal")
        advice = _ADVICE() if profile.values else _FOR_NUMBERS()
        self.arrange(advice, self._table, row(None, *moves, None), self._exact, grow=self._table)

    def _move(self, step: int) -> None:
        here = self._table.currentRow()
        there = here + step
        if all(0 <= at < len(self._rows) and not self._rows[at][2] for at in (here, there)):
            self._rows[here], self._rows[there], self._is_reordered = self._rows[there], self._rows[here], True
            for place in range(self._table.columnCount()):
                items = [self._table.takeItem(at, place) for at in (here, there)]
                for at, item in zip((there, here), items, strict=True):
                    self._table.setItem(at, place, item)
            self._table.setCurrentCell(there, _VALUE)

    def _item(self, at: int, column: int) -> QTableWidgetItem:
        item = self._table.item(at, column)
        assert item is not None
        return item

    def apply(self) -> None:
        missing, kept, renames = list(self._options.missing), list(self._options.not_missing), {}
        order = []
        for at, (value, _, was_gap) in enumerate(self._rows):
            is_gap = self._item(at, _MISSING).checkState() == Qt.CheckState.Checked
            code = "" if value == BLANK_STATE else value
            if is_gap and not was_gap:
                kept, missing = _switched(code, kept, missing)
            elif was_gap and not is_gap:
                missing, kept = _switched(code, missing, kept)
            elif name := self._item(at, _NAME).text().strip():
                renames[value] = name
            if not (is_gap or was_gap) and (self._is_reordered or self._options.order):
                state = value if value in self._options.renames else self._state_of.get(value, value)
                order.append(renames.get(value, state))
        exact = self._exact.isChecked()
        self._change(missing=missing, not_missing=kept, renames=renames, exact=exact, order=dict.fromkeys(order))


def _switched(code: str, earlier: list[str], opposite: list[str]) -> tuple[list[str], list[str]]:
    """Remove a code from `earlier`, or if it is not there, add it to `opposite`."""
    others = [other for other in earlier if typed_key(other, False) != typed_key(code, False)]
    return others, [*opposite, code] if others == earlier else opposite
