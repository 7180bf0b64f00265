"""The steps that are formulas: a new variable, and a filter of the rows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Bools
from ...errors import Note, RocError
from ...formulas import FormulaError, Node, Values, Words, columns_in, equalities, evaluated, parsed
from ...messages import tr, tr_n
from ...options import ColumnOptions, VariableOptions
from ...phrases import named, quoted, shortened
from ...tables import Column, Table, days_of, is_day_first, normalized, proven_day_first
from ..columns.cell_texts import Entries, typed_key
from ..columns.equivalents import in_spelling_of
from ..columns.gap_notes import suggestion_notes
from ..columns.kinds import holds_dates
from ..columns.profile import Profile, profile_column
from ..columns.variable import Variable
from ..columns.vocabulary import meaning_of
from .steps import Derivation, Filter, Step, only_where

_MOST_OFFERED = 200  # states that a saved model keeps, for the form
_YES_AND_NO = {"no": 0, "yes": 1}


@contextmanager
def naming(formula: str) -> Iterator[None]:
    try:
        yield
    except RocError as error:
        raise RocError(f"{shortened(formula, 80)}: {error}", error.remedy) from None


def _profile_as_read(column: Column, options: VariableOptions) -> Profile:
    """The column with its missing codes, whatever else the user does with it."""
    chosen = options.column(column.name)
    about = {name: getattr(chosen, name) for name in ("missing", "not_missing", "blank_means_no", "label", "unit")}
    return profile_column(
        column, VariableOptions(missing=options.missing, columns={column.name: ColumnOptions(**about)})
    )


def hidden_warnings(column: Column, options: VariableOptions) -> list[Note]:
    """Those that a column would get as an attribute, for one that only a formula reads."""
    profile = _profile_as_read(column, options)
    return [*profile.unreadable, *suggestion_notes([(column.name, profile.suspects)])]


class Read(NamedTuple):
    """A column that a formula reads: as the formula spells it, and as the training file held it."""

    spelled: str
    variable: Variable
    is_date: bool = False
    day_first: bool | None = None

    @classmethod
    def of(cls, spelled: str, column: Column, options: VariableOptions) -> "Read":
        profile = _profile_as_read(column, options)
        variable = replace(profile.variable, binning=None, bins=0)
        entries = profile.entries
        if variable.kind == "ignored" or variable.size > _MOST_OFFERED:  # the form takes these as they are typed
            matching = replace(variable.matching, numeric=True)
            variable = replace(variable, kind="continuous", matching=matching, labels=(), keys={})
        if not (entries.observed and holds_dates(entries)):
            return cls(spelled, variable.extended_to(entries.numbers))
        day_first = proven_day_first(column.name, column.texts.to_pylist())
        return cls(spelled, replace(variable, unit="date"), True, day_first)

    def values(self, column: Column, words: Words, day_first: bool | None) -> Values:
        """`day_first` is what all the formula's dates show, for a column that leaves it open."""
        entries = Entries(in_spelling_of(self.variable, column), self.variable.matching)
        column = entries.column
        worded = np.flatnonzero(~entries.gaps if self.is_date else entries.words)
        numbers = entries.numbers.copy()
        texts = entries.texts(worded)
        numbered = np.full(len(column.texts), -1)
        if self.is_date:
            orders = (is_day_first(texts), day_first, self.day_first)
            numbers[worded] = days_of(texts, next((order for order in orders if order is not None), None))
            worded = worded[np.isnan(numbers[worded])]
        elif self.variable.labels and all(meaning_of(label) in _YES_AND_NO for label in self.variable.labels):
            numbers[worded] = [_YES_AND_NO.get(meaning_of(text), np.nan) for text in texts]
        kind: Literal["date", "plain"] = "date" if self.is_date else "plain"
        if not len(worded):
            return Values(numbers[column.codes], kind=kind)
        numbered[worded] = words.numbered(entries.texts(worded))
        return Values(numbers[column.codes], numbered[column.codes], kind)


def values_read(reads: Sequence[Read], columns: Sequence[Column], words: Words) -> list[Values]:
    """The values of columns that are read together, so that the dates of one may show the order of another's."""
    pairs = list(zip(reads, columns, strict=True))
    day_first = is_day_first(text for read, column in pairs if read.is_date for text in column.texts.to_pylist())
    return [read.values(column, words, day_first) for read, column in pairs]


class Formula(NamedTuple):
    text: str
    reads: tuple[Read, ...]

    @classmethod
    def on(cls, table: Table, text: str, options: VariableOptions) -> "Formula":
        reads = {}
        tree = parsed(text)
        for node in columns_in(tree):
            if (column := table.find(node.text)) is None:
                name = quoted(shortened(node.text, 60))
                if alike := get_close_matches(node.text, table.names, 1):
                    fault = tr(
                        "there is no column {name}. Perhaps {other_name} is meant", name=name, other_name=named(alike)
                    )
                else:
                    fault = tr("there is no column {name}. A text needs quotation marks", name=name)
                raise FormulaError(fault, node.place)
            if node.text not in reads:
                reads[node.text] = Read.of(node.text, column, options)
        for node, value in equalities(tree):
            labels = table.column(node.text).declared.labels
            variable = reads[node.text].variable
            is_code = labels.get(value.text) in variable.labels and value.text not in variable.labels
            if variable.kind == "nominal" and is_code:
                fault = tr(
                    "{name} goes by its labels. Write {label}", name=quoted(node.text), label=quoted(labels[value.text])
                )
                raise FormulaError(fault, value.place)
        if not reads:
            raise RocError(tr("The formula reads no column, so it is the same for every case."))
        return cls(text, tuple(reads.values()))

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(read.variable.name for read in self.reads)

    def _unknown_values(self) -> Iterator[Note]:
        variables = {read.spelled: read.variable for read in self.reads}
        for column, value in equalities(parsed(self.text)):
            variable = variables[column.text]
            known = {*variable.keys, *(meaning_of(label) for label in variable.labels)} - {""}
            asked = {typed_key(value.text, variable.matching.exact), meaning_of(value.text)}
            if variable.kind == "nominal" and known.isdisjoint(asked):
                text = tr(
                    "A formula asks whether {name} is {value}, which it never was. Its values are {values}.",
                    name=quoted(variable.name),
                    value=quoted(value.text),
                    values=named(variable.labels),
                )
                yield Note(text, warning=True)

    def _worked_out(
        self, inputs: Sequence[Column], is_condition: bool, part: Node | None = None
    ) -> tuple[Values, Words, list[Note]]:
        words = Words()
        spellings = (read.spelled for read in self.reads)
        columns = dict(zip(spellings, values_read(self.reads, inputs, words), strict=True))
        values, unread = evaluated(part or parsed(self.text), columns, words, is_condition)
        notes = list(self._unknown_values())
        formula = shortened(self.text, 80)
        if unread:
            text = tr(
                "{formula} cannot calculate with {values}, so it takes that as a gap.",
                formula=formula,
                values=named(unread, 3),
            )
            notes.append(Note(text, warning=True))
        elif not is_condition and (lost := values.gaps & ~np.any([each.gaps for each in columns.values()], 0)).any():
            text = tr_n(
                "{formula} has no result in {count} row, as for 1 / 0 or log(0). Those are gaps.",
                "{formula} has no result in {count} rows, as for 1 / 0 or log(0). Those are gaps.",
                int(lost.sum()),
                formula=formula,
            )
            notes.append(Note(text, warning='""' not in self.text))
        return values, words, notes

    def column(self, inputs: Sequence[Column]) -> tuple[Column, list[Note]]:
        values, words, notes = self._worked_out(inputs, False)
        return replace(values.as_column(len(inputs[0].codes), words), row_counts=inputs[0].row_counts), notes

    def holds(self, inputs: Sequence[Column]) -> tuple[Bools, int, list[Note]]:
        """The rows in which it is true, and the number of rows in which a gap leaves it open."""
        values, _, notes = self._worked_out(inputs, True)
        truths = np.broadcast_to(values.numbers, len(inputs[0].codes))
        return truths == 1, int(np.isnan(truths).sum()), notes

    @property
    def conditions(self) -> tuple[Node, ...]:
        """The parts that "and" joins."""
        tree = parsed(self.text)
        return tree.parts if tree.kind == "and" else (tree,)

    def places_read_by(self, part: Node, names: Collection[str]) -> list[int]:
        """Where among the inputs are those of these columns that the part reads."""
        spelled = {node.text for node in columns_in(part)}
        return [at for at, read in enumerate(self.reads) if read.spelled in spelled and read.variable.name in names]

    def holds_but_for(
        self, inputs: Sequence[Column], outcome: Collection[str], is_pending: Bools
    ) -> tuple[Bools, int, list[Note]]:
        """As `holds`, with each condition on the `outcome` columns taken as met where they are unknown."""
        truths = []
        notes = []
        for part in self.conditions:
            values, _, found = self._worked_out(inputs, True, part)
            is_waived = np.zeros(len(is_pending), bool)
            for at in self.places_read_by(part, outcome):
                is_waived |= is_pending | Entries(inputs[at], self.reads[at].variable.matching).gaps_by_row
            truths.append(np.where(is_waived, 1, values.numbers))
            notes += found
        is_kept = np.equal(truths, 1).all(axis=0)
        fails = np.equal(truths, 0).any(axis=0)
        return np.asarray(is_kept), int(np.count_nonzero(~is_kept & ~fails)), list(dict.fromkeys(notes))


@dataclass(frozen=True)
class Derive(Derivation):
    """A variable by formula. If it has the name of a column that it reads, it takes that column's place."""

    first_name: str
    formula: Formula

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.formula.inputs

    @property
    def key(self) -> str:
        return self.first_name

    def _replaced(self, inputs: Sequence[Column]) -> Column | None:
        return inputs[self.inputs.index(self.name)] if self.name in self.inputs else None

    def is_done(self, table: Table, inputs: Sequence[Column]) -> bool:
        old = self._replaced(inputs)
        return self.formula.text in old.formulas if old else super().is_done(table, inputs)

    def made(self, inputs: Sequence[Column]) -> Column:
        return self.formula.column(inputs)[0]

    def applied(self, table: Table, inputs: Sequence[Column]) -> Table:
        with naming(f"{self.name} = {self.formula.text}"):
            new, notes = self.formula.column(inputs)
        if old := self._replaced(inputs):
            new = replace(new, name=old.name, first_name=old.first_name, is_derived=old.is_derived)
            return table.replacing(old, replace(new, formulas=(*old.formulas, self.formula.text))).noting(*notes)
        new = replace(new, name=self.name, first_name="" if self.key == self.name else self.key, is_derived=True)
        return replace(table, columns=(*table.columns, replace(new, formulas=(self.formula.text,)))).noting(*notes)


@dataclass(frozen=True)
class Where(Filter):
    """Keeps the rows in which the formula is true."""

    formula: Formula

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.formula.inputs

    def is_done(self, table: Table, inputs: Sequence[Column]) -> bool:
        """A column that is all blank, as the outcome of new cases is, counts as absent."""
        pairs = zip(self.formula.reads, inputs, strict=True)
        return any(Entries(column, read.variable.matching).gaps.all() for read, column in pairs)

    def sparing(self, table: Table, inputs: Sequence[Column], outcome: Collection[str], is_pending: Bools) -> Table:
        with naming(self.formula.text):
            if set(outcome).isdisjoint(self.inputs):
                is_kept, unknown, notes = self.formula.holds(inputs)
            else:
                is_kept, unknown, notes = self.formula.holds_but_for(inputs, outcome, is_pending)
        if unknown:
            text = tr_n(
                "In {count} row, a gap leaves it open whether {condition}. They are left out.",
                "In {count} rows, a gap leaves it open whether {condition}. They are left out.",
                unknown,
                condition=self.formula.text,
            )
            notes.append(Note(text, warning=True))
        return only_where(table, is_kept, self.formula.text).noting(*notes)


def derivation(table: Table, key: str, text: str, options: VariableOptions) -> Derive:
    formula = Formula.on(table, text, options)
    name = " ".join(options.name_of(key).split())
    if old := table.find(key):
        if old.name not in formula.inputs:
            raise RocError(tr("There is a column {name} already. Choose another name.", name=quoted(old.name)))
        name = old.name
    return Derive(formula.inputs[0], name, key, formula)


def raw_fields(attributes: Sequence[Variable], steps: Sequence[Step]) -> tuple[Variable, ...]:
    """The attributes, with each one that a formula makes replaced by the columns that the formula reads."""
    fields = list(attributes)
    for step in reversed(steps):
        if isinstance(step, Derive) and step.name in (names := [each.name for each in fields]):
            at = names.index(step.name)
            others = set(map(normalized, names)) - {normalized(step.name)}
            reads = {read.variable.name: read.variable for read in step.formula.reads}
            fields[at : at + 1] = [variable for name, variable in reads.items() if normalized(name) not in others]
    return tuple(fields)
