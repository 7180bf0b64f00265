"""Table 1 for a session: its columns, by the outcome, by another column, or by cohort."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, or_ones
from ...errors import RocError
from ...evaluation import MOST_SUBGROUPS
from ...messages import Later, tr, tr_n
from ...phrases import quoted
from ...reports import MOST_VARIABLES, Characteristic, TableOne, Tally, shown_groups
from ...tables import Table
from ...variables import Coded, Definition, Training, Variable, subgroups_by
from ...variables.columns.equivalents import in_spelling_of
from ...variables.columns.profile import profile_column
from ..state import Session

COHORT = "cohort"


class _Group(NamedTuple):
    label: str | Later
    table: Table
    rows: Ints

    @property
    def cases(self) -> int:
        return int(or_ones(self.table.row_counts, len(self.table))[self.rows].sum())


def table_one(session: Session) -> TableOne | None:
    if not session.classifies or (training := session.training) is None:
        return None
    choices = session.choices
    table = training.definition.table
    variables = [_described(name, training.definition) for name in choices.table_columns if table.find(name)]
    variables = variables or [each for each in training.schema.attributes if each.name != choices.table_by]
    title, groups, remarks = _groups(session, training)
    shown = shown_groups(np.array([group.cases for group in groups]))
    rows = []
    for variable in variables[:MOST_VARIABLES]:
        coded = {id(group.table): _coded(variable, group.table, training) for group in groups}
        tallies = [Tally.of(variable, coded[id(each.table)], each.rows, each.table.row_counts) for each in groups]
        rows.append(Characteristic(variable, Tally.joined(tallies), [tallies[at] for at in shown]))
    if training.cases.weights is not None:
        remarks.append(tr("This table is not weighted."))
    if training.cases.groups is not None:
        remarks.append(tr("This table, and any p in it, counts rows and not subjects."))
    if len(shown) < sum(group.cases > 0 for group in groups[:-1]):
        remarks.append(tr("Only the {count} largest groups have a column.", count=len(shown)))
    if len(variables) > MOST_VARIABLES:
        remarks.append(tr("Only the first {count} variables are shown.", count=MOST_VARIABLES))
    sizes = [sum(group.cases for group in groups), *(groups[at].cases for at in shown)]
    return TableOne(title, [groups[at].label for at in shown], sizes, rows, choices.table_p, remarks)


def _described(name: str, definition: Definition) -> Variable:
    """A column that the user set aside is read as if it were in use."""
    profile = definition.profiles[definition.table.column(name).name]
    if profile.variable.kind == "ignored":
        profile = profile_column(
            profile.entries.column, definition.options.with_column(profile.variable.name, kind=None)
        )
    if profile.variable.kind == "ignored":
        raise RocError(tr("{name} cannot be in Table 1: {reason}.", name=quoted(name), reason=profile.guess.reason))
    return profile.variable


def _coded(variable: Variable, table: Table, training: Training) -> Coded:
    if table is training.definition.table:
        if any(variable is attribute for attribute in training.schema.attributes):
            return training.cases.columns[variable.name]
        return Coded.of(training.definition.profiles[variable.name].entries.column, variable)
    column = table.find(variable.name)
    return Coded.of(in_spelling_of(variable, column), variable) if column else Coded.absent(len(table))


def _groups(session: Session, training: Training) -> tuple[str, list[_Group], list[str]]:
    """The table's title, the groups, and remarks. The last group is of the cases in none."""
    table = training.definition.table
    by = session.choices.table_by

    def divided(labels: Sequence[str], places: Ints) -> list[_Group]:
        return [_Group(label, table, np.flatnonzero(places == at)) for at, label in enumerate(labels)]

    if by and (column := table.find(by)):
        variable = training.definition.profiles[column.name].variable
        labels, places = subgroups_by(column, None if variable.kind == "ignored" else variable)
        if len(labels) - 1 > MOST_SUBGROUPS:
            text = Later("{column} makes {count:,} groups for Table 1, and the limit is {limit}.")
            raise RocError(text(column=quoted(by), count=len(labels) - 1, limit=MOST_SUBGROUPS))
        return tr("The cases, by {column}", column=variable.title), divided(labels, places), []
    if by == COHORT:
        tables: dict[str | Later, Table | None] = {
            Later("Training"): table,
            Later("Held out"): training.definition.held_out,
        }
        tables |= {
            each.paths[0].name: each.cases.matched.table for each in session.results if each.is_external and each.cases
        }
        groups = [_Group(label, own, np.arange(len(own))) for label, own in tables.items() if own is not None]
        return tr("The cases, by cohort"), [*groups, _Group("", table, np.zeros(0, np.intp))], []
    cases = training.cases
    lost = tr_n(
        "The {count} case censored before the horizon is under All only.",
        "The {count} cases censored before the horizon are under All only.",
        cases.lost,
    )
    classes = training.schema.classes
    groups = divided([*classes, ""], np.minimum(cases.labels, len(classes)))
    return tr("The cases, by outcome"), groups, [lost] if cases.lost else []
