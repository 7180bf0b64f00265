"""Step 1 of the paper: a table's columns become variables."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Ints, in_threads
from ...errors import Note
from ...messages import tr
from ...options import VariableOptions
from ...phrases import named
from ...progress import Progress, silent
from ...tables import Column, Table, arrow
from ..columns import gap_notes
from ..columns.profile import Profile, profile_column
from .count_column import declared_weights
from .plan import shaped
from .steps import Step
from .table_faults import findings_in


@dataclass(frozen=True, eq=False)
class Definition:
    """`table` is what the `steps` have made of the file, and `findings` are the warnings on how it is built."""

    table: Table
    steps: tuple[Step, ...]
    options: VariableOptions
    profiles: dict[str, Profile]
    findings: tuple[Note, ...]
    held_out: Table | None = None

    @property
    def missing_entries(self) -> int:
        return sum(profile.entries.missing for profile in self.profiles.values())

    @property
    def weight(self) -> Column | None:
        """The column of sampling weights: the chosen one, or else one that the file declares."""
        if self.options.weight is not None:
            return self.table.find(self.options.weight)
        declared = declared_weights(self.table)
        return declared if declared and self.options.column(declared.name).kind is None else None

    @property
    def clock(self) -> list[Column]:
        """The columns that give the follow-up."""
        names = filter(None, (self.options.follow_up, self.options.since))
        return [column for name in names if (column := self.table.find(name))]

    def unlabelled_rows(self, class_name: str) -> Bools:
        """Whether each row lacks its class, or its follow-up."""
        names = class_name, *(column.name for column in self.clock)
        lacking = [self.profiles[name].entries.gaps_by_row for name in names]
        return np.asarray(np.logical_or.reduce(lacking))

    def expanded(self, progress: Progress, rows: Bools | None = None) -> "Definition":
        """The definition with one row a case, for these rows or all. Ignored columns stay ignored."""
        if self.table.row_counts is None:
            return self
        options = self.options
        for name, profile in self.profiles.items():
            if profile.variable.kind == "ignored" and profile.entries.column is not self.weight:
                options = options.with_column(name, kind="ignored")
        return profiled(self.table.expanded(rows), self.steps, options, progress)

    def of_rows(self, rows: Ints, progress: Progress) -> "Definition":
        return profiled(self.table.take(rows), self.steps, self.options, progress)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        profiles = self.profiles
        return (
            *self.table.notes,
            *self.findings,
            *gap_notes.suggestion_notes((name, profile.suspects) for name, profile in profiles.items()),
            *(note for profile in profiles.values() for note in profile.notes),
            *(gap_notes.gap_note(p.entries.column, p.gap_counts) for p in profiles.values() if p.gap_counts),
        )


def define(table: Table, options: VariableOptions, progress: Progress = silent) -> Definition:
    table, steps, held_out = shaped(table, options)
    if absent := [name for name in options.columns if not table.find(name)]:
        text = tr("There is no column {columns} now, so its settings are ignored.", columns=named(absent))
        table = table.noting(Note(text, warning=True))
    return replace(profiled(table, steps, options, progress), held_out=held_out)


def profiled(table: Table, steps: tuple[Step, ...], options: VariableOptions, progress: Progress) -> Definition:
    """The definition of a table that has already been through its steps."""
    keys = {column.key for column in table.columns}
    present = [(name, settings) for name, settings in options.columns.items() if table.find(name)]
    by_key = {name if name in keys else table.column(name).key: settings for name, settings in present}
    options = replace(options, columns=by_key)

    def profile(position: int) -> Profile:
        progress(tr("Defining the variables"), position / len(table.columns))
        arrow.give_back_memory(len(table.columns[position].texts))
        return profile_column(table.columns[position], options, table.has_names)

    profiles = in_threads(profile, range(len(table.columns)), len(table))
    by_name = dict(zip(table.names, profiles, strict=True))
    return Definition(table, steps, options, by_name, findings_in(table, profiles, options))
