"""Data sources for tables. Each supplies a few cells at a time, so size costs nothing."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow.compute as pc

from robust_bayes.arrays import Floats, Ints
from robust_bayes.messages import ENGLISH, LANGUAGES, language, tr, tr_as
from robust_bayes.phrases import abridged_apart, code_with_label, interval_text, percent
from robust_bayes.progress import Progress
from robust_bayes.reports import Grid, full_name
from robust_bayes.tables import Column, arrow
from robust_bayes.variables import Definition


class Cell(NamedTuple):
    text: str
    is_number: bool = False
    is_marked: bool = False  # a gap, or an answer that needs a look
    is_muted: bool = False
    interval: tuple[float, float] | None = None
    bars: Floats | None = None  # series by bars, as shares of the cell's height
    is_ticked: bool | None = None  # None for no tick box


class TableSource(Protocol):
    @property
    def headers(self) -> Sequence[str]: ...

    def __len__(self) -> int: ...

    def cells(self, column: int, rows: Ints) -> list[Cell]: ...

    def sort_keys(self, column: int, progress: Progress) -> Ints | Floats:
        """Called off the UI thread."""


def interval_cells(lower: Floats, upper: Floats) -> list[Cell]:
    return [Cell(interval_text(*pair, 3), interval=pair) for pair in zip(lower.tolist(), upper.tolist(), strict=True)]


def _texts(column: Column, rows: Ints) -> list[str]:
    missing, labels = column.declared.missing, column.declared.labels
    return [code_with_label(text, labels) if text in missing else text.strip() for text in column.cells(rows)]


def column_cells(column: Column, rows: Ints) -> list[Cell]:
    return list(map(Cell, _texts(column, rows)))


def column_sort_keys(column: Column) -> Ints:
    """Sort numbers by value, then words."""
    by_text = arrow.to_numpy(pc.sort_indices(arrow.lowered(column.texts)), np.int64)
    order = by_text[np.argsort(column.numbers[by_text], kind="stable")]
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    keys: Ints = ranks[column.codes]
    return keys


class GridSource:
    """With `is_as_in_the_file`, its numbers are a user's own, and lack the marks of the language."""

    def __init__(self, grid: Grid, muted_rows: Container[int] = (), is_as_in_the_file: bool = False) -> None:
        self._grid, self._muted, self.is_as_in_the_file = grid, muted_rows, is_as_in_the_file
        self.headers = grid.header

    def __len__(self) -> int:
        return len(self._grid.rows)

    def cells(self, column: int, rows: Ints) -> list[Cell]:
        is_number = column >= self._grid.text_columns
        return [Cell(self._grid.rows[row][column], is_number, is_muted=row in self._muted) for row in rows]

    def sort_keys(self, column: int, progress: Progress) -> Ints | Floats:
        texts = [row[column] for row in self._grid.rows]
        if column < self._grid.text_columns:
            return np.array([text.casefold() for text in texts])
        marks = LANGUAGES[ENGLISH if self.is_as_in_the_file else language()]
        plain = str.maketrans({marks.group_mark: "", marks.decimal_mark: ".", "−": "-"})
        leading = (re.search(r"[-+]?\d*\.?\d+", text.translate(plain)) for text in texts)
        return np.array([float(match[0]) if match else np.nan for match in leading])


class PreviewSource:
    """The file's cells, with gaps marked and the columns that are set aside greyed."""

    is_as_in_the_file = True

    def __init__(self, definition: Definition) -> None:
        self._size, self._profiles = len(definition.table), list(definition.profiles.values())
        self.gap_shares = [profile.entries.missing / profile.entries.column.cases for profile in self._profiles]
        names = abridged_apart([full_name(profile.variable) for profile in self._profiles], 34)
        gaps = (
            tr("{share} missing", share=percent(share, 0)) if share else tr_as("a column without gaps", "complete")
            for share in self.gap_shares
        )
        self.headers = [f"{name}\n{text}" for name, text in zip(names, gaps, strict=True)]

    def __len__(self) -> int:
        return self._size

    def cells(self, column: int, rows: Ints) -> list[Cell]:
        entries, kind = self._profiles[column].entries, self._profiles[column].variable.kind
        is_number, gaps = kind in ("ordinal", "continuous"), entries.gaps[entries.column.codes[rows]].tolist()
        empty = tr_as("a cell", "empty")
        return [
            Cell(f"‹{text or empty}›" if is_gap else text, is_number, is_gap, kind == "ignored")
            for text, is_gap in zip(_texts(entries.column, rows), gaps, strict=True)
        ]

    def sort_keys(self, column: int, progress: Progress) -> Ints:
        return column_sort_keys(self._profiles[column].entries.column)


class BoundsSource:
    """Learned intervals: a row for each state and a column for each class."""

    def __init__(
        self, corner: str, states: Sequence[str], classes: Sequence[str], lower: Floats, upper: Floats
    ) -> None:
        self._states, self._lower, self._upper = states, lower, upper
        self.headers = [corner, *classes]

    def __len__(self) -> int:
        return len(self._states)

    def cells(self, column: int, rows: Ints) -> list[Cell]:
        if column == 0:
            return [Cell(self._states[row]) for row in rows]
        return interval_cells(self._lower[rows, column - 1], self._upper[rows, column - 1])

    def sort_keys(self, column: int, progress: Progress) -> Ints | Floats:
        return self._lower[:, column - 1] if column else np.arange(len(self))
