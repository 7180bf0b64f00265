"""A file's cells, as text that nothing has interpreted yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import ALL, PIECE, Bools, Floats, Ints, Rows, at_rows, narrow, narrow_tally, or_ones, tally
from ..errors import Note, RocError
from ..limits import require_memory
from ..messages import Later
from ..options import DecimalMark, ReadOptions
from ..phrases import named, quoted
from . import arrow
from .files import File
from .numbers import parse_numbers
from .spelling import normalized

if TYPE_CHECKING:
    import pandas as pd

DeclaredKind = Literal["nominal", "numeric", "continuous", "text", "date", "excluded", "row names", "weight", "count"]


@dataclass(frozen=True)
class Declared:
    """What the file's format says of a column. It wins over guessing."""

    kind: DeclaredKind | None = None
    states: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)  # of SPSS's and Stata's codes
    label: str = ""  # of the column itself
    unit: str = ""
    is_ordinal: bool = False

    def with_aliases(self, texts: Sequence[str]) -> list[str]:
        """The texts, with the label of each code among them and the code of each label."""
        wanted = set(map(normalized, texts))
        return [*texts, *(text for pair in self.labels.items() if wanted & set(map(normalized, pair)) for text in pair)]


@dataclass(frozen=True, eq=False)
class Column:
    """The text of case i is `texts[codes[i]]`.

    Every text is used. They are distinct unless nearly all cells differ, when finding the few
    repeats is not worth the time.
    """

    name: str
    texts: arrow.Texts
    codes: Ints
    declared: Declared = field(default_factory=Declared)
    decimal: DecimalMark = "."
    either_mark: bool = False  # whether a number that can only have the other mark is read too
    row_counts: Ints | None = None  # the cases that each row stands for; all a table's columns share them
    is_derived: bool = False
    is_converted: bool = False  # by the user, to fit a model
    first_name: str = ""  # if it was renamed
    formulas: tuple[str, ...] = ()  # those that made its cells
    # Python 3.11's cached_property would let only one thread at a time work on any column.
    _known: dict[str, Ints] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, name: str, cells: Sequence[str], declared: Declared | None = None) -> "Column":
        texts, codes = arrow.distinct(arrow.texts_of(cells))
        return cls(name, texts, narrow(codes, len(texts)), declared or Declared())

    @classmethod
    def labelled(cls, labels: Sequence[str], codes: Ints, name: str = "") -> "Column":
        return cls(name, arrow.texts_of(labels), codes)

    @property
    def counts(self) -> Ints:
        """The number of cases that hold each text."""
        if self.row_counts is None and len(self.texts) == len(self.codes) > PIECE:
            return np.broadcast_to(np.uint32(1), len(self.codes))
        if "counts" not in self._known:
            self._known["counts"] = narrow_tally(self.codes, len(self.texts), self.row_counts)
        return self._known["counts"]

    @property
    def key(self) -> str:
        """The name that its options go by, which no renaming changes."""
        return self.first_name or self.name

    @property
    def cases(self) -> int:
        return len(self.codes) if self.row_counts is None else int(self.row_counts.sum())

    @property
    def numbers(self) -> Floats:
        """The value of each text; NaN for a word."""
        if "numbers" not in self._known:
            numbers = parse_numbers(self.texts, self.decimal)
            if self.either_mark:
                rest = np.flatnonzero(np.isnan(numbers))
                numbers[rest] = parse_numbers(arrow.take(self.texts, rest), "," if self.decimal == "." else ".")
            self._known["numbers"] = numbers
        return self._known["numbers"]

    def cells(self, rows: Rows = ALL) -> list[str]:
        cells: list[str] = arrow.take(self.texts, self.codes[rows]).to_pylist()
        return cells

    def cell(self, row: int) -> str:
        text: str = self.texts[int(self.codes[row])].as_py()
        return text

    def respelled(self, spellings: Mapping[str, str]) -> "Column":
        return self.with_texts(arrow.texts_of([spellings.get(text, text) for text in self.texts.to_pylist()]))

    def with_texts(self, new: arrow.Texts) -> "Column":
        """Each text replaced by the one at its position in `new`. Those that become alike merge."""
        texts, renumber = arrow.distinct(new)
        return replace(self, texts=texts, codes=narrow(renumber, len(texts))[self.codes])

    def take(self, rows: Ints) -> "Column":
        codes = self.codes[rows]
        used = tally(codes, len(self.texts)) > 0
        renumber = narrow(np.cumsum(used) - used, int(used.sum()))
        texts = arrow.take(self.texts, np.flatnonzero(used))
        return replace(self, texts=texts, codes=renumber[codes], row_counts=at_rows(self.row_counts, rows))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. `reading` holds the layout that was used, guessed or given."""

    columns: tuple[Column, ...]
    name: str = field(default_factory=Later("the data"))
    files: tuple[File, ...] = ()
    format: str = "table"
    reading: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    has_names: bool = True
    class_name: str | None = None
    notes: tuple[Note, ...] = ()
    skipped_rows: int = 0
    left_out: tuple[tuple[str, int], ...] = ()  # why each step dropped cases, and how many
    index: "pd.Index | None" = None  # of the DataFrame that it came from

    @classmethod
    def of_names(cls, names: Sequence[str], name: str) -> "Table":
        """A table without cases, to look columns up in."""
        return cls(tuple(Column.of(column, []) for column in names), name)

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    @property
    def cases(self) -> int:
        """The number of cases: the rows, or the sum of their counts."""
        return self.columns[0].cases if self.columns else 0

    @property
    def row_counts(self) -> Ints | None:
        return self.columns[0].row_counts if self.columns else None

    @property
    def count_name(self) -> str | None:
        keys = (column.key for column in self.columns if column.declared.kind == "count")
        return None if self.row_counts is None else next(keys, None)

    def with_counts(self, counts: Ints | None) -> "Table":
        """The table with new row counts, also in its count column, if any."""
        columns = list(self.columns)
        for position, column in enumerate(columns):
            if column.declared.kind == "count":
                distinct, codes = np.unique(or_ones(counts, len(self)), return_inverse=True)
                columns[position] = replace(
                    column, texts=arrow.texts_of(list(map(str, distinct.tolist()))), codes=codes
                )
        return replace(self, columns=tuple(replace(column, row_counts=counts) for column in columns))

    def expanded(self, rows: Bools | None = None) -> "Table":
        """The table with these counted rows, or all, repeated once per case."""
        if self.row_counts is None:
            return self
        copies = self.row_counts if rows is None else np.where(rows, self.row_counts, 1)
        require_memory(int(copies.sum()) * (16 + 8 * len(self.columns)))
        counts = None if rows is None else np.repeat(self.row_counts // copies, copies)
        return self.take(np.repeat(np.arange(len(self)), copies)).with_counts(counts)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(file.path for file in self.files)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        earlier = {normalized(column.first_name): column for column in self.columns if column.first_name}
        return earlier | {normalized(column.name): column for column in self.columns}

    def find(self, name: str) -> Column | None:
        return self._by_name.get(normalized(name))

    def referred(self, reference: str | int) -> Column | None:
        """The column with this name, or else this number from 1, or 'last'."""
        text = str(reference)
        if named_column := self.find(text):
            return named_column
        in_file = [column for column in self.columns if not column.is_derived]  # as the file numbers them
        if normalized(text) == "last":
            text = str(len(in_file))
        return in_file[int(text) - 1] if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(in_file) else None

    def column(self, reference: str | int) -> Column:
        if column := self.referred(reference):
            return column
        text = Later("There is no column {name} in {file}. Its columns are {columns}.")
        raise RocError(text(name=quoted(str(reference)), file=self.name, columns=named(self.names, 20)))

    def take(self, rows: Ints) -> "Table":
        index = None if self.index is None else self.index[rows]
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), index=index)

    def keeping(self, is_kept: Bools, why: str) -> "Table":
        """The table without some rows. `why` says which go."""
        kept = self if is_kept.all() else self.take(np.flatnonzero(is_kept))
        return replace(kept, left_out=(*self.left_out, (why, self.cases - kept.cases)))

    def replacing(self, old: Column, new: Column) -> "Table":
        return replace(self, columns=tuple(new if each is old else each for each in self.columns))

    def noting(self, *notes: Note) -> "Table":
        return replace(self, notes=(*self.notes, *notes))
