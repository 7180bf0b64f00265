"""Finds what would inflate a validation: several rows a subject, copied rows, or attributes that leak the class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...cautions import Caution
from ...errors import Action, Note, Remedy
from ...messages import tr
from ...phrases import percent, quoted
from ..cases.coded import Cases
from ..cases.schema import Schema
from ..cases.subjects import FEWEST_SUBJECTS, names_subjects
from ..preparation.copies import coarse_copy_notes
from ..preparation.definition import Definition
from .leaks import Leak, leaks_in

_MIXED_SUBJECTS = 1.1  # outcomes a subject, beyond which the outcome is a row's
_UNEVEN = 0.2  # of the rarer side's share
_LEAST_DIFFERENCE = 0.02


class Pitfall(NamedTuple):
    """The `caution` is for a verdict, and the `note` says more."""

    caution: Caution
    note: Note


def pitfalls_of(definition: Definition, schema: Schema, cases: Cases) -> tuple[Pitfall, ...]:
    others = (profile for name, profile in definition.profiles.items() if name != schema.variables[-1].name)
    ids = (profile.variable.name for profile in others if names_subjects(profile.entries, cases.labels))
    subject = next(ids, None) if cases.groups is None else None
    pitfalls = [_repeated_subjects(subject)] if subject else []
    pitfalls += _uneven_rows(schema, cases)
    if cases.groups is None and definition.options.copies == "keep":
        predictors = [definition.table.column(attribute.name) for attribute in schema.attributes]
        copies = [note for note in definition.findings if note.offers(Action.GROUP_COPIES)]
        for note in copies or coarse_copy_notes(definition.table, predictors, cases.labels):
            pitfalls.append(Pitfall(Caution("copies"), note))
    found = (leak for leak in leaks_in(schema, cases, definition.steps) if leak.names != (subject,))
    leaks = [leak for leak in found if not all(definition.options.column(name).not_a_leak for name in leak.names)]
    names = tuple(dict.fromkeys(name for leak in leaks for name in leak.names))
    caution = Caution("leak" if len(names) == 1 else "leaks", {"names": names})
    pitfalls += [Pitfall(caution, _leak_note(leak)) for leak in leaks]
    return tuple(pitfalls)


def _repeated_subjects(name: str) -> Pitfall:
    text = tr(
        "{name} looks like the id of subjects with several rows each. Unless a subject's rows are kept in one fold, "
        "cross-validation rewards knowing the subject again, and can look perfect on pure noise.",
        name=quoted(name),
    )
    caution = Caution("repeated subjects", {"name": name})
    return Pitfall(caution, Note(text, Remedy(Action.GROUP_ROWS, values=(name,)), warning=True))


def _uneven_rows(schema: Schema, cases: Cases) -> Iterator[Pitfall]:
    """Where the outcome is a subject's own and goes with its number of rows, rows and subjects tell different risks."""
    if cases.groups is None:
        return
    size = len(schema.classes)
    rows = np.flatnonzero(cases.labels < size)
    pairs = np.unique(cases.groups[rows].astype(np.int64) * size + cases.labels[rows])
    subjects = len(np.unique(pairs // size))
    if subjects < FEWEST_SUBJECTS or len(pairs) > _MIXED_SUBJECTS * subjects:
        return
    of_subjects = np.bincount(pairs % size, minlength=size) / len(pairs)
    rows_by_class = cases.class_sizes(size)
    of_rows = rows_by_class / rows_by_class.sum()
    at = int((of_rows - of_subjects).argmax())
    if of_rows[at] - of_subjects[at] > max(_UNEVEN * min(of_subjects[at], 1 - of_subjects[at]), _LEAST_DIFFERENCE):
        text = tr(
            "Subjects with {outcome} have more rows: of those whose outcome is known, they are {share}, and have "
            "{share_of_rows} of the rows. Every measure counts rows. For a subject's risk, keep one row each.",
            outcome=quoted(schema.classes[at]),
            share=percent(of_subjects[at], 0),
            share_of_rows=percent(of_rows[at], 0),
        )
        yield Pitfall(Caution("uneven rows"), Note(text, warning=True))


def _leak_note(leak: Leak) -> Note:
    text = leak.why + " " + tr("If new cases will not have that in time, it is a leak, and they will not do as well.")
    # A second name would be the start of the follow-up.
    follow_up = [Remedy(Action.USE_FOLLOW_UP, leak.names[:1])] if leak.is_follow_up else []
    others = (*follow_up, Remedy(Action.NOT_A_LEAK, leak.names))
    return Note(text, Remedy(Action.IGNORE_COLUMN, leak.names), True, "leak", leak.names[0], alternatives=others)
