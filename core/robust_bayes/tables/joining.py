"""Several files with the same columns, read as one table."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import RocError
from ..messages import Later, tr
from ..phrases import named
from .builder import TableBuilder
from .numbers import marked_numbers
from .table import Column, Table


def joined(tables: Sequence[Table]) -> Table:
    first = tables[0]
    if len(tables) == 1:
        return first
    builder = TableBuilder(len(first.columns), first.name)
    for table in tables:
        unshared = [name for name in first.names if not table.find(name)]
        unshared += [name for name in table.names if not first.find(name)]
        if unshared:
            text = Later("{file} and {first_file} do not have the same columns: see {columns}.")
            raise RocError(text(file=table.name, first_file=first.name, columns=named(unshared)))
        builder.add_pieces([(column.texts, column.codes) for column in map(table.column, first.names)])
    columns = (_read_like(whole, [part.column(whole.name) for part in tables]) for whole in builder.finish(first.names))
    return replace(
        first,
        columns=tuple(columns),
        name=", ".join(table.name for table in tables),
        skipped_rows=sum(table.skipped_rows for table in tables),
        files=tuple(file for table in tables for file in table.files),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )


def _read_like(whole: Column, parts: Sequence[Column]) -> Column:
    marks = {part.decimal for part in parts if marked_numbers(part.texts)}
    if len(marks) > 1:
        raise RocError(tr("The files do not use the same decimal mark in {column}.", column=named([whole.name])))
    states = tuple(dict.fromkeys(state for part in parts for state in part.declared.states))
    missing = tuple(dict.fromkeys(code for part in parts for code in part.declared.missing))
    return replace(
        whole,
        declared=replace(parts[0].declared, states=states, missing=missing),
        decimal=marks.pop() if marks else parts[0].decimal,
        either_mark=any(part.either_mark for part in parts),
    )
