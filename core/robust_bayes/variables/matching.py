"""Reading another file with a model's variables: columns are matched by name, in any order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Rows
from ..errors import Note, Remedy, RocError
from ..options import ReadOptions
from ..phrases import counted, named, quoted
from ..progress import Progress, silent
from ..tables.numbers import is_number
from ..tables.reading import Data, read_table
from ..tables.source import Expected
from ..tables.spelling import fold
from ..tables.table import Column, Table
from ..tables.tidying import with_decimal_marks
from .cases import Cases, Coded
from .entries import Entries, typed_key
from .variable import Variable


@dataclass(frozen=True, kw_only=True)
class Schema:
    """A model's variables, with the columns and layout of the file that they came from."""

    class_variable: Variable | None
    attributes: tuple[Variable, ...]
    columns: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def of(cls, table: Table, class_variable: Variable | None, attributes: Sequence[Variable]) -> "Schema":
        return cls(
            class_variable=class_variable, attributes=tuple(attributes), columns=table.names, reading=table.reading
        )

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.attributes, self.class_variable) if self.class_variable else self.attributes

    @property
    def classes(self) -> tuple[str, ...]:
        return self.class_variable.states if self.class_variable else ()

    def attribute(self, name: str) -> Variable:
        for attribute in self.attributes:
            if fold(attribute.name) == fold(name):
                return attribute
        raise RocError(f"There is no attribute {quoted(name)}, only {named(a.name for a in self.attributes)}.")

    def with_missing(self, codes: Mapping[str, Sequence[str]]) -> "Schema":
        """Further missing codes for some variables; those under "" are for all."""

        def extended(variable: Variable) -> Variable:
            more = [code for name in codes if fold(name) in ("", fold(variable.name)) for code in codes[name]]
            return replace(variable, matching=replace(variable.matching, missing=(*variable.matching.missing, *more)))

        class_variable = self.class_variable and extended(self.class_variable)
        return replace(self, class_variable=class_variable, attributes=tuple(map(extended, self.attributes)))

    def read(self, data: Data, options: ReadOptions | None = None, progress: Progress = silent) -> Table:
        """If guessing finds none of the training file's columns, the file is read again as that one was."""
        options = options or ReadOptions()
        expected = Expected(self.reading, self.columns)
        table = read_table(data, options, expected, progress)
        if not (table.paths and table.has_names and table.reading.separator) or any(map(table.find, self.columns)):
            return table
        like = replace(options, separator=options.separator or self.reading.separator)
        if options.header is None and (self.columns[0] == "column 1" or any(map(is_number, table.names))):
            like = replace(like, header=False)
        if like.header is False or (len(table.columns) == 1 and like.separator != table.reading.separator):
            return read_table(data, like, expected, progress)
        return table


@dataclass(frozen=True, eq=False)
class Matched:
    """A table coded by a schema. `sources` names the table's column for each variable that has one."""

    table: Table
    cases: Cases
    sources: Mapping[str, str]
    notes: tuple[Note, ...] = ()

    def unseen(self) -> list[tuple[str, Coded]]:
        """The attributes of which some case holds a value never seen in training."""
        columns = self.cases.columns.items()
        return [(name, coded) for name, coded in columns if not coded.is_absent and coded.unseen_texts.any()]

    def flagged(self) -> Bools:
        flagged = np.zeros(len(self.cases), bool)
        for _, coded in self.unseen():
            flagged |= coded.unseen_texts[coded.codes]
        return flagged

    def flags(self, rows: Rows) -> list[str]:
        """For each case, the names of such attributes."""
        flags = [""] * len(self.table.columns[0].codes[rows])
        for name, coded in self.unseen():
            for case in coded.unseen_texts[coded.codes[rows]].nonzero()[0]:
                flags[case] += f", {name}" if flags[case] else name
        return flags


def match(
    schema: Schema, table: Table, mapping: Mapping[str, str] | None = None, progress: Progress = silent
) -> Matched:
    """`mapping` gives the table's column for a variable whose name differs."""
    found, notes = _find_columns(schema, table, mapping or {})
    absent = [attribute.name for attribute in schema.attributes if attribute.name not in found]
    if len(absent) == len(schema.attributes):
        raise RocError(
            f"None of the attributes ({named(absent)}) is a column of {table.name}, which has {named(table.names)}.",
            Remedy("map-columns", tuple(absent)),
        )
    if absent:
        text = f"There is no column {named(absent, 20)} in {table.name}, so the answers go without it."
        notes.append(Note(text, Remedy("map-columns", tuple(absent)), warning=True))
    coded = dict.fromkeys(absent, Coded.absent(len(table)))
    for position, variable in enumerate(schema.variables):
        progress("Matching the columns", position / len(schema.variables))
        if column := found.get(variable.name):
            column = in_spelling_of(variable, column)
            entries = Entries(column, variable.matching)
            coded[variable.name] = Coded.of(column, variable, entries)
            notes += _unseen_notes(variable, entries, coded[variable.name], variable is schema.class_variable)
    cases = Cases(len(table), {attribute.name: coded[attribute.name] for attribute in schema.attributes})
    if schema.class_variable and schema.class_variable.name in coded:
        cases = cases.with_classes(coded[schema.class_variable.name], schema.class_variable)
    return Matched(table, cases, {name: column.name for name, column in found.items()}, (*table.notes, *notes))


def in_spelling_of(variable: Variable, column: Column) -> Column:
    """An SPSS or Stata column shows labels only if all its values have one, which may differ between files."""
    labels = column.declared.labels
    if not labels:
        return column
    knows_labels = any(typed_key(label, variable.matching.exact) in variable.keys for label in labels.values())
    return column.respelled(labels if knows_labels else {label: code for code, label in labels.items()})


def match_typed(schema: Schema, values: Mapping[str, str]) -> Matched:
    """One case from its attributes' values; those not given are gaps."""
    typed = {schema.attribute(name).name: value for name, value in values.items()}
    columns = tuple(Column.of(each.name, [typed.get(each.name, "")]) for each in schema.attributes)
    table = with_decimal_marks(Table(columns, name="the typed case"), schema.reading)
    return match(schema, table)


def _find_columns(schema: Schema, table: Table, mapping: Mapping[str, str]) -> tuple[dict[str, Column], list[Note]]:
    notes = []
    if not table.has_names and not any(mapping.values()):
        class_name = schema.class_variable.name if schema.class_variable else None
        names = [name for name in schema.columns if name != class_name or len(table.columns) == len(schema.columns)]
        if len(names) != len(table.columns):
            raise RocError(
                f"{table.name} has no header and {counted(len(table.columns), 'column')}, but the training file "
                f"had {len(schema.columns)}, so they cannot be matched. Add a header, or map the columns.",
                Remedy("map-columns"),
            )
        mapping = {**dict(zip(names, table.names, strict=True)), **mapping}
        notes.append(Note(f"{table.name} has no header, so its columns are taken in the training file's order."))
    elif unknown := [name for name in mapping if fold(name) not in map(fold, schema.columns)]:
        raise RocError(f"Cannot map {named(unknown)}: the model's variables are {named(schema.columns, 20)}.")
    chosen = {fold(name): table.column(source) if source else None for name, source in mapping.items()}
    found = {variable.name: chosen.get(fold(variable.name), table.find(variable.name)) for variable in schema.variables}
    return {name: column for name, column in found.items() if column}, notes


def _unseen_notes(variable: Variable, entries: Entries, coded: Coded, is_class: bool) -> list[Note]:
    unseen = coded.unseen_texts
    if not unseen.any():
        return []
    values = named(entries.texts(unseen.nonzero()[0][:100]))
    what = "is not a number" if variable.is_continuous else "was never seen in training"
    outcome = (
        "A decision for a known class counts as wrong there." if is_class else "Such cases are answered, and flagged."
    )
    amount = counted(entries.cases(unseen), "case")
    return [Note(f"In {amount}, {quoted(variable.name)} holds {values}, which {what}. {outcome}", warning=True)]
