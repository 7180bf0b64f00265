"""A column that says how many cases each row stands for."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...errors import Action, Note, Remedy, RocError
from ...limits import MAX_COUNTED_CASES
from ...messages import tr, tr_as, tr_n
from ...phrases import quoted
from ...tables import Column, Declared, Table, normalized
from ..columns.cell_texts import Entries

_COUNT_NAMES = frozenset(
    {"count", "counts", "freq", "frequency", "n", "cases", "number of cases", "_freq", "_freq_", "fweight", "nobs"}
    | {"anzahl", "häufigkeit", "effectif", "fréquence", "frecuencia", "frequenza", "frequência", "aantal", "antal"}
)
_MOST_ROWS_SEARCHED = 100_000
_FEWEST_ROWS = 4


def _first_fault(column: Column) -> int | None:
    """The first row that does not hold a count."""
    numbers = column.numbers
    faults = (~(numbers >= 0) | (numbers % 1 != 0))[column.codes]
    return int(faults.argmax()) if faults.any() else None


def counted_by(table: Table, column: Column) -> Table:
    """The table with this column as its row counts. Rows with a count of 0 are dropped."""
    if column.declared.kind == "count":
        return table
    if (row := _first_fault(column)) is not None:
        cell = column.cell(row)
        text = tr(
            "A count must be a whole number, 0 or more, but in {column} row {row:,} of {file} holds {cell}.",
            column=quoted(column.name),
            row=row + 1,
            file=table.name,
            cell=quoted(cell) if cell.strip() else tr_as("what an empty cell holds", "nothing"),
        )
        raise RocError(text)
    counts = column.numbers[column.codes]
    if not 0 < counts.sum() <= MAX_COUNTED_CASES:
        text = tr(
            "The counts in {name} must add up to between 1 and {limit:,}.",
            name=quoted(column.name),
            limit=MAX_COUNTED_CASES,
        )
        raise RocError(text)
    text = tr_n(
        "By {name}, the {count} row stands for {total:,} cases.",
        "By {name}, the {count} rows stand for {total:,} cases.",
        len(table),
        name=quoted(column.name),
        total=int(counts.sum()),
    )
    table = table.replacing(column, replace(column, declared=Declared("count")))
    table = table.with_counts(counts.astype(np.int64)).noting(Note(text))
    return table if counts.all() else table.take(np.flatnonzero(counts))


def declared_weights(table: Table) -> Column | None:
    return next((column for column in table.columns if column.declared.kind == "weight"), None)


def declared_counts(table: Table) -> Column | None:
    """The weight that the file declares, if it has whole numbers and the rows have no counts yet."""
    column = declared_weights(table)
    return column if column and table.row_counts is None and _first_fault(column) is None else None


def count_notes(table: Table, used: Mapping[str, Entries]) -> list[Note]:
    """Suggests a column of whole numbers as the count, if the other columns rarely repeat a combination."""
    if table.row_counts is not None or not _FEWEST_ROWS <= len(table) <= _MOST_ROWS_SEARCHED:
        return []
    for name, entries in used.items():
        column = entries.column
        others = [other.column for other in used.values() if other is not entries]
        sizes = [len(other.texts) for other in others[:60]]
        is_named = normalized(name) in _COUNT_NAMES
        is_full = len(used) > 2 and math.prod(sizes) <= 1.25 * len(table) and 2 * len(column.texts) > len(table)
        if (is_named or is_full) and sizes and 2 * max(sizes) <= len(table) and _first_fault(column) is None:
            combinations = np.unique(np.column_stack([other.codes for other in others]), axis=0)
            if len(combinations) >= 0.8 * len(table) and column.numbers.max() > 1:
                text = tr("{name} looks like the number of cases that each row stands for.", name=quoted(name))
                more = tr("As it is, each row is one case, and that number is a variable.")
                return [Note(f"{text} {more}", Remedy(Action.COUNT_BY, values=(name,)), warning=True)]
    return []
