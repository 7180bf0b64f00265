"""The steps that prepare a table. They are saved with a model, and replayed on every new file."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, narrow
from ...errors import Action, Note, Remedy, RocError
from ...messages import tr, tr_n
from ...phrases import listed, named, number_text, quoted
from ...tables import (
    DAYS_A_YEAR,
    Column,
    Declared,
    Table,
    arrow,
    days_of,
    is_day_first,
    is_marker,
    is_number,
    normalized,
)
from ..columns.cell_texts import Entries
from ..columns.variable import Matching
from .count_column import counted_by
from .listed_options import lists_option
from .tick_boxes import question_and_option

TWO_NUMBERS = r"^\s*(\d+(?:[.,]\d+)?)\s*[/\\x×]\s*(\d+(?:[.,]\d+)?)[A-Za-z\s]*$"
DURATION = r"^\s*(?:(\d{1,6}) days?, )?(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d{1,9})?)\s*$"


@dataclass(frozen=True)
class Step(ABC):
    """A step reads some columns, of which the first is `column`, and gives a new table."""

    column: str

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def makes(self) -> str | None:
        """The name of the column that it adds, replaces or renames."""
        return None

    def is_done(self, table: Table, inputs: Sequence[Column]) -> bool:
        """Whether another file has no need of it."""
        return False

    @abstractmethod
    def applied(self, table: Table, inputs: Sequence[Column]) -> Table: ...


class Filter(Step):
    """A step that drops rows."""

    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        return self.sparing(table, inputs, (), np.zeros(len(table), bool))

    @abstractmethod
    def sparing(self, table: Table, inputs: Sequence[Column], outcome: Collection[str], is_pending: Bools) -> Table:
        """What it asks of the `outcome` columns is waived where they are gaps, and where the class `is_pending`."""


@dataclass(frozen=True)
class KeepRows(Filter):
    values: tuple[str, ...]

    def sparing(self, table: Table, inputs: Sequence[Column], outcome: Collection[str], is_pending: Bools) -> Table:
        entries = Entries(inputs[0], Matching())
        is_kept = entries.holding(self.values)[inputs[0].codes]
        if self.column in outcome:
            is_kept |= is_pending | entries.gaps_by_row
        if not any(self.values):
            return only_where(table, is_kept, tr("{column} is blank", column=quoted(self.column)))
        wanted = listed(map(quoted, self.values), conjunction="or")
        return only_where(table, is_kept, tr("{column} is {values}", column=quoted(self.column), values=wanted))


def only_where(table: Table, is_kept: Bools, condition: str) -> Table:
    if not is_kept.any():
        text = tr(
            "No row of {file} is left: only those in which {condition} are to be kept.",
            file=table.name,
            condition=condition,
        )
        raise RocError(text)
    text = tr_n(
        "Kept {number:,} of the {count} row: those in which {condition}.",
        "Kept {number:,} of the {count} rows: those in which {condition}.",
        len(table),
        number=is_kept.sum(),
        condition=condition,
    )
    return table.keeping(is_kept, tr("not those in which {condition}", condition=condition)).noting(Note(text))


class CountBy(Step):
    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        return counted_by(table, inputs[0])


@dataclass(frozen=True)
class Rename(Step):
    name: str

    @property
    def makes(self) -> str:
        return self.name

    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        return table.replacing(inputs[0], replace(inputs[0], name=self.name, first_name=inputs[0].key))


@dataclass(frozen=True)
class Derivation(Step):
    """A step that adds the column `name`."""

    name: str

    @property
    def key(self) -> str:
        """The name that the new column's options go by, whatever the user calls it."""
        return self.name

    @property
    def makes(self) -> str:
        return self.name

    def is_done(self, table: Table, inputs: Sequence[Column]) -> bool:
        own = table.find(self.name)
        return own is not None and (own.is_derived or not Entries(own, Matching()).gaps.all())

    @abstractmethod
    def made(self, inputs: Sequence[Column]) -> Column: ...

    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        """The new column follows its source, and any columns that were made before."""
        first_name = "" if self.key == self.name else self.key
        columns = list(table.columns)
        later = range(columns.index(inputs[0]) + 1, len(columns))
        place = next((at for at in later if not columns[at].is_derived), len(columns))
        columns.insert(place, replace(self.made(inputs), name=self.name, first_name=first_name, is_derived=True))
        return replace(table, columns=tuple(columns))


@dataclass(frozen=True)
class NumberIn(Derivation):
    """The first or the second number of a cell such as 120/80."""

    part: int

    @property
    def key(self) -> str:
        return f"{self.column}: number {self.part}"

    def made(self, inputs: Sequence[Column]) -> Column:
        source = replace(inputs[0], declared=Declared(missing=inputs[0].declared.missing), either_mark=True)
        texts = arrow.replaced(source.texts, r"^\s*(\d+(?:[.,]\d+)?)\s*$", r"\1/?")  # it could be either number
        return source.with_texts(arrow.replaced(texts, TWO_NUMBERS, rf"\{self.part}"))


@dataclass(frozen=True)
class Seconds(Derivation):
    """A length of time such as 9:45, in minutes and seconds, or 1:02:23."""

    @property
    def key(self) -> str:
        return f"{self.column}: seconds"

    def made(self, inputs: Sequence[Column]) -> Column:
        def seconds(text: str) -> str:
            if not (match := re.match(DURATION, text)):
                return f"{text} (no colon)" if is_number(text) else text  # its unit is anyone's guess
            parts = [float(part.replace(",", ".")) for part in match.groups("0")]
            return number_text(round(float(np.dot(parts, (86_400, 3600, 60, 1))), 6))

        source = replace(inputs[0], declared=Declared(missing=inputs[0].declared.missing), decimal=".")
        return source.with_texts(arrow.texts_of(list(map(seconds, source.texts.to_pylist()))))


@dataclass(frozen=True)
class UnopenedForm(Step):
    """REDCap writes 0 in the tick boxes of a form that was never opened. `column` is the form's status."""

    ticks: tuple[str, ...]
    others: tuple[str, ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column, *self.ticks, *self.others)

    def rows(self, inputs: Sequence[Column]) -> Bools:
        """Those in which the form is incomplete, has no tick, and has no other answer."""
        is_unopened = np.ones(len(inputs[0].codes), bool)
        for at, column in enumerate(inputs):
            untouched = ("", "0", "incomplete", "unchecked") if at <= len(self.ticks) else ("",)
            is_unopened &= Entries(column, Matching()).holding(untouched)[column.codes]
        return is_unopened

    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        is_unopened = self.rows(inputs)
        for column in inputs[1 : len(self.ticks) + 1]:
            codes = np.where(is_unopened, len(column.texts), column.codes.astype(np.intp))
            blanked = replace(column, codes=codes).with_texts(arrow.texts_of([*column.texts.to_pylist(), ""]))
            table = table.replacing(column, blanked.take(np.arange(len(table))))
        return table


@dataclass(frozen=True)
class ListsOption(Derivation):
    """Whether a cell such as "cough; fever" lists one option."""

    option: str
    separator: str
    longer: tuple[str, ...] = ()  # other options of which this one is a part

    @property
    def key(self) -> str:
        return f"{self.column}: {self.option}"

    def made(self, inputs: Sequence[Column]) -> Column:
        (source,) = inputs
        answers = [
            "" if is_marker(cell) else "yes" if lists_option(cell, self.option, self.separator, self.longer) else "no"
            for cell in source.texts.to_pylist()
        ]
        label = f"{source.declared.label}: {self.option}" if source.declared.label else ""
        declared = Declared("nominal", ("no", "yes"), label=label)
        return replace(source, declared=declared).with_texts(arrow.texts_of(answers))


@dataclass(frozen=True)
class OneAnswer(Derivation):
    """Which of a question's tick boxes was ticked. No tick, or several, is a gap."""

    first_name: str
    others: tuple[str, ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column, *self.others)

    @property
    def key(self) -> str:
        return self.first_name

    def made(self, inputs: Sequence[Column]) -> Column:
        unticked = Matching(missing=("0", "no", "false", "unchecked"))
        ticks = np.array([~Entries(column, unticked).gaps_by_row for column in inputs])
        answers = [question_and_option(name)[1] for name in self.inputs]
        answers = answers if len(set(answers)) == len(answers) else list(self.inputs)
        codes = np.where(ticks.sum(axis=0) == 1, ticks.argmax(axis=0), len(answers))
        texts = arrow.texts_of([*answers, ""])
        declared = Declared("nominal", tuple(answers))
        return Column("", texts, codes, declared, row_counts=inputs[0].row_counts).take(np.arange(len(codes)))


@dataclass(frozen=True)
class YearsUntil(Derivation):
    """The years from a date to `end`, which is another column or else one fixed date."""

    end: str
    end_is_column: bool
    day_first: bool | None
    missing: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.column, self.end) if self.end_is_column else (self.column,)

    @property
    def key(self) -> str:
        return f"years from {self.column} to {self.end}"

    def made(self, inputs: Sequence[Column]) -> Column:
        end = inputs[1] if self.end_is_column else Column.labelled([self.end], np.zeros(1, np.uint8), self.end)
        # This file may write its dates the other way round, and either of its columns may show that.
        shown = is_day_first(text for column in inputs for text in column.texts.to_pylist())
        day_first = self.day_first if shown is None else shown
        last = _days(end, day_first if self.end_is_column else self.day_first, self.missing)
        spans = np.round((last - _days(inputs[0], day_first, self.missing)) / DAYS_A_YEAR, 3)
        years, codes = np.unique(spans, return_inverse=True)
        texts = arrow.texts_of(["" if np.isnan(span) else number_text(span) for span in years.tolist()])
        return Column("", texts, narrow(codes, len(years)), Declared("continuous"), row_counts=inputs[0].row_counts)


def _days(column: Column, usual_day_first: bool | None, missing: tuple[str, ...]) -> Floats:
    entries = Entries(column, Matching(missing=missing))
    known = np.flatnonzero(~entries.gaps)
    texts = entries.texts(known)
    days = np.full(len(column.texts), np.nan)
    day_first = is_day_first(texts)
    days[known] = days_of(texts, usual_day_first if day_first is None else day_first)
    if unread := entries.texts(known[np.isnan(days[known])][:100]):
        text = tr(
            "{name} holds {values}. The years between two dates need dates like 2026-12-31.",
            name=quoted(column.name),
            values=named(unread, 3),
        )
        raise RocError(text, Remedy(Action.DECLARE_MISSING, (column.name,), tuple(unread)))
    return np.asarray(days[column.codes])


def taken(
    step: Step, table: Table, inputs: Sequence[Column], outcome: Sequence[str], sources: Mapping[str, str]
) -> Table:
    """The table after the step. Given the `outcome` columns, the class first, a filter spares the cases without one."""
    if not (isinstance(step, Filter) and outcome):
        return step.applied(table, inputs)
    classes = source_column(table, sources, outcome[0])
    is_pending = Entries(classes, Matching()).gaps_by_row if classes else np.zeros(len(table), bool)
    return step.sparing(table, inputs, outcome, is_pending)


def replayed(
    steps: Sequence[Step], table: Table, mapping: Mapping[str, str], outcome: Sequence[str] = ()
) -> tuple[Table, dict[str, str]]:
    """Applies the steps to another file, and maps normalized names to its columns ("" for none).

    `mapping` has the user's choice of such columns. The file keeps its names. A step is skipped if the file lacks
    what the step reads, or already has what it makes. A filter drops no case for an `outcome` that is still unknown.
    """
    chosen = {normalized(name): table.column(source).name if source else "" for name, source in mapping.items()}
    renamed: dict[str, str] = {}
    for step in steps:
        sources = chosen if isinstance(step, Rename) else renamed | chosen  # a renaming reads the file's own names
        inputs = [column for name in step.inputs if (column := source_column(table, sources, name))]
        is_mapped = isinstance(step, Derivation) and normalized(step.name) in chosen and step.name not in step.inputs
        if len(inputs) < len(step.inputs) or is_mapped or step.is_done(table, inputs):
            continue
        if isinstance(step, Rename):
            renamed[normalized(step.name)] = inputs[0].name
        else:
            table = taken(step, table, inputs, outcome, sources)
    return replace(table, columns=tuple(sorted(table.columns, key=lambda each: each.is_derived))), renamed | chosen


def source_column(table: Table, sources: Mapping[str, str], name: str) -> Column | None:
    source = sources.get(normalized(name), name)
    return table.find(source) if source else None


def needed_for(names: Sequence[str], steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps, without those that make or rename a column that these variables do not depend on."""
    wanted = set(map(normalized, names))
    needed = []
    for step in reversed(steps):
        if step.makes is None or normalized(step.makes) in wanted:
            needed.append(step)
            wanted.update(map(normalized, step.inputs))
    return tuple(reversed(needed))


def ancestors(name: str, steps: Sequence[Step]) -> set[str]:
    """The columns that this one is made from, directly or through others. A column's earlier name is among them."""
    found = {name}
    for step in reversed(steps):
        if step.makes in found:
            found.update(step.inputs)
    return found - {name}
