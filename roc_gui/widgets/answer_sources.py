"""The table of answers: a verdict and its intervals or score for each case, then the case itself."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from robust_bayes.answers import CaseAnswers, Field
from robust_bayes.arrays import Floats, Ints, pieces
from robust_bayes.messages import tr
from robust_bayes.phrases import abridged
from robust_bayes.progress import Progress
from robust_bayes.tables import Column

from .table_sources import Cell, column_cells, column_sort_keys, interval_cells

_SORTED_AT_ONCE = 2**13


class _TableColumn(NamedTuple):
    header: str
    cells: Callable[[Ints], list[Cell]]
    sort_keys: Callable[[Progress], Ints | Floats]


class AnswerSource:
    def __init__(self, answers: CaseAnswers) -> None:
        self._size, matched = len(answers), answers.matched
        schema, table = matched.schema, matched.table
        truth = matched.sources.get(schema.class_variable.name) if schema.class_variable else None
        self._columns = [_answer_column(field, self._size) for field in answers.fields()]
        if truth:
            names = (*schema.classes, tr("(not known)")) if schema.horizon else schema.classes  # as when censored early
            self._columns.insert(1, _truth_column(table.column(truth), matched.cases.labels, names))
        if matched.unseen():
            flags = _TableColumn(
                tr("Unseen value in"), lambda rows: list(map(Cell, matched.flags(rows))), lambda _: ~matched.flagged()
            )
            self._columns.append(flags)
        titles = {matched.sources.get(attribute.name): abridged(attribute.title, 34) for attribute in schema.attributes}
        inputs = (column for column in table.columns if column.name != truth)
        self._columns += [_input_column(column, titles.get(column.name, column.name)) for column in inputs]
        self.headers = [column.header for column in self._columns]

    def __len__(self) -> int:
        return self._size

    def cells(self, column: int, rows: Ints) -> list[Cell]:
        return self._columns[column].cells(rows)

    def sort_keys(self, column: int, progress: Progress) -> Ints | Floats:
        return self._columns[column].sort_keys(progress)


def _answer_column(field: Field, size: int) -> _TableColumn:
    def cells(rows: Ints) -> list[Cell]:
        values = field.values(rows)
        if field.text is None:
            return interval_cells(*values.T)
        return [Cell(field.text(value), is_marked=field.needs_a_look(value)) for value in values.tolist()]

    def sort_keys(progress: Progress) -> Floats:
        keys = np.empty(size)
        for rows in pieces(size, _SORTED_AT_ONCE):
            progress(tr("Sorting"), rows.start / size)
            values = field.values(np.arange(rows.start, rows.stop))
            keys[rows] = values if values.ndim == 1 else values[:, 0]
        return keys

    return _TableColumn(field.header, cells, sort_keys)


def _truth_column(column: Column, truth: Ints, classes: tuple[str, ...]) -> _TableColumn:
    """Classes are named as in the answers; a gap or an unseen class keeps the file's text."""

    def cells(rows: Ints) -> list[Cell]:
        pairs = zip(truth[rows].tolist(), column_cells(column, rows), strict=True)
        return [Cell(classes[code]) if code < len(classes) else cell for code, cell in pairs]

    return _TableColumn(tr("True outcome"), cells, lambda _: truth)


def _input_column(column: Column, title: str) -> _TableColumn:
    return _TableColumn(title, lambda rows: column_cells(column, rows), lambda _: column_sort_keys(column))
