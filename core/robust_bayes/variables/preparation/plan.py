"""Turns the options that change a table into steps, and takes the training file through them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ...errors import Note, RocError
from ...messages import tr, tr_n
from ...options import ColumnOptions, VariableOptions
from ...phrases import named, quoted
from ...tables import Column, Table, check_width, days_of, normalized, proven_day_first
from .copies import with_copies_handled
from .count_column import declared_counts
from .formula_steps import Formula, Where, derivation, hidden_warnings, naming
from .listed_options import lists_option, options_in
from .steps import (
    CountBy,
    Derivation,
    KeepRows,
    ListsOption,
    NumberIn,
    OneAnswer,
    Rename,
    Seconds,
    Step,
    UnopenedForm,
    YearsUntil,
    taken,
)

MOST_OPTIONS = 200


class Shaped(NamedTuple):
    table: Table
    steps: tuple[Step, ...]
    held_out: Table | None = None


def shaped(table: Table, options: VariableOptions, outcome: Sequence[str] = ()) -> Shaped:
    """Each kind of step is planned on the table that the earlier kinds have left.

    Given the `outcome` columns, the class first, the filters spare the cases in which they are unknown.
    """
    steps: list[Step] = []
    for plan in (_filters, _forms, _counts, _derivations, _questions, _renames):
        planned = list(plan(table, options))
        check_width(len(table.columns) + sum(isinstance(step, Derivation) for step in planned), table.name)
        for each in planned:
            by_key = {column.key: column for column in table.columns}
            table = taken(each, table, [by_key[name] for name in each.inputs], outcome, {})
        steps += planned
    for key, text in options.derive.items():
        check_width(len(table.columns) + 1, table.name)
        with naming(f"{key} = {text}"):
            step = derivation(table, key, text, options)
        table = _after_formula(step, table, options)
        steps.append(step)
    for text in options.where:
        with naming(text):
            formula = Formula.on(table, text, options)
        steps.append(Where(formula.inputs[0], formula))
        table = _after_formula(steps[-1], table, options, outcome)
    table = with_copies_handled(table, options)
    if steps and (twice := [name for name, uses in Counter(map(normalized, table.names)).items() if uses > 1]):
        raise RocError(tr("Two columns would both be called {name}. Give each a name of its own.", name=named(twice)))
    if options.hold_out is None:
        return Shaped(table, tuple(steps))
    with naming(options.hold_out):
        rest, held_out = _parted(table, Formula.on(table, options.hold_out, options))
    return Shaped(rest, tuple(steps), held_out)


def _after_formula(step: Step, table: Table, options: VariableOptions, outcome: Sequence[str] = ()) -> Table:
    inputs = list(map(table.column, step.inputs))
    unseen = (each for each in inputs if each.name == step.makes or options.column(each.name).kind == "ignored")
    notes = [note for column in unseen for note in hidden_warnings(column, options) if note not in table.notes]
    return taken(step, table.noting(*notes), inputs, outcome, {})


def _parted(table: Table, condition: Formula) -> tuple[Table, Table]:
    """The rows to learn from, and those held out. Where a gap leaves the condition open, a row is learned from."""
    is_held, unknown, notes = condition.holds(list(map(table.column, condition.inputs)))
    if not is_held.any():
        raise RocError(tr("That holds in no row, so it does not divide the cases."))
    if is_held.all():
        raise RocError(tr("That holds in every row, so it does not divide the cases."))
    text = tr_n(
        "Held out for testing: the {count} row in which {condition}.",
        "Held out for testing: the {count} rows in which {condition}.",
        int(is_held.sum()),
        condition=condition.text,
    )
    if unknown:
        text += " " + tr("In {number:,} more a gap leaves that open, and they are learned from.", number=unknown)
    held_out = replace(table.take(np.flatnonzero(is_held)), name=tr("the held-out part"), notes=(), has_names=True)
    why = tr("held out for testing, as {condition}", condition=condition.text)
    return table.keeping(~is_held, why).noting(*notes, Note(text)), held_out


def _with_options(table: Table, options: VariableOptions) -> list[tuple[Column, ColumnOptions]]:
    """The file's columns that have options."""
    pairs = ((table.find(name), chosen) for name, chosen in options.columns.items())
    return [(column, chosen) for column, chosen in pairs if column and not column.is_derived]


def _filters(table: Table, options: VariableOptions) -> Iterator[Step]:
    for column, chosen in _with_options(table, options):
        if chosen.keep_rows:
            yield KeepRows(column.key, chosen.keep_rows)


def _forms(table: Table, options: VariableOptions) -> Iterator[Step]:
    for column, chosen in _with_options(table, options):
        if chosen.unopened_form:
            if (step := form_before(table, column)) is None:
                name = quoted(column.name)
                raise RocError(
                    tr("{name} is not the status of a form with tick boxes, as REDCap writes it.", name=name)
                )
            yield step


def form_before(table: Table, status: Column) -> UnopenedForm | None:
    """A REDCap form's fields run from the last form's status, or from the record's id, to its own status."""
    before = [column.key for column in table.columns[1 : table.columns.index(status)] if not column.is_derived]
    fields = list(takewhile(lambda name: not name.endswith("_complete"), reversed(before)))
    ticks = tuple(name for name in fields if "___" in name)
    others = tuple(name for name in fields if name not in ticks and not name.startswith("redcap_"))
    return UnopenedForm(status.key, ticks, others) if ticks and status.key.endswith("_complete") else None


def _counts(table: Table, options: VariableOptions) -> Iterator[Step]:
    if options.count is not None:
        key = next((key for key, chosen in options.columns.items() if chosen.name == options.count), options.count)
        yield CountBy(table.column(key).key)
    elif (column := declared_counts(table)) and options.column(column.name).kind is None and options.weight is None:
        yield CountBy(column.key)


def _derivations(table: Table, options: VariableOptions) -> Iterator[Step]:
    names = {normalized(key): _tidy(chosen.name) for key, chosen in options.columns.items()}
    for column, chosen in _with_options(table, options):
        steps: list[Derivation] = []
        if chosen.split:
            if len(items := options_in(column, chosen.split)) > MOST_OPTIONS:
                text = tr(
                    "{name} lists {number:,} options, and the limit is {limit}.",
                    name=quoted(column.name),
                    number=len(items),
                    limit=MOST_OPTIONS,
                )
                raise RocError(text)
            for option in sorted(items):
                longer = (other for other in items if other != option and lists_option(other, option, chosen.split))
                steps.append(ListsOption(column.key, "", option, chosen.split, tuple(longer)))
        if chosen.two_numbers:
            steps += [NumberIn(column.key, "", part) for part in (1, 2)]
        if chosen.duration:
            steps.append(Seconds(column.key, ""))
        if chosen.years_until:
            steps.append(_years_until(table, column, chosen.years_until, options))
        yield from (replace(step, name=names.get(normalized(step.key)) or step.key) for step in steps)


def _questions(table: Table, options: VariableOptions) -> Iterator[Step]:
    boxes = defaultdict(list)
    for column, chosen in _with_options(table, options):
        if chosen.answer_to:
            boxes[_tidy(chosen.answer_to)].append(column)
    for key, columns in boxes.items():
        first, *others = (column.key for column in table.columns if column in columns)
        yield OneAnswer(first, _tidy(options.name_of(key)), key, tuple(others))


def _years_until(table: Table, column: Column, until: str, options: VariableOptions) -> YearsUntil:
    end = table.find(until)
    texts = end.texts.to_pylist() if end else [until]
    if not end and np.isnan(days_of(texts, True)).all():
        raise RocError(tr("{text} is neither a column nor a date such as 2026-12-31.", text=quoted(until)))
    day_first = proven_day_first(column.name, [*column.texts.to_pylist(), *texts])
    missing = (*options.missing, *options.column(column.name).missing, *options.column(until).missing)
    return YearsUntil(column.key, "", end.key if end else until, end is not None, day_first, missing)


def _renames(table: Table, options: VariableOptions) -> Iterator[Step]:
    for column, chosen in _with_options(table, options):
        if name := _tidy(chosen.name):
            yield Rename(column.key, name)


def _tidy(name: str) -> str:
    return " ".join(name.split())
