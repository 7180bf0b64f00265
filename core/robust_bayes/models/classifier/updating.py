"""What every update does, whatever it fits: reading the new cases, and saying what no longer holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...choices import Mending
from ...errors import Note, RocError
from ...messages import tr
from ...phrases import named
from ...tables import Table
from ...variables import Matched, Schema, match_new_file
from .model import Classifier


def read_for_update(old: Schema, table: Table, mending: Mending, drop_unlabelled: bool) -> tuple[Matched, Table]:
    """The matched file, and those of its rows that are learned from."""
    matched = match_new_file(old, table, mending, is_for_learning=True)
    table = matched.table
    _check_usable(matched)
    if drop_unlabelled:
        table = table.take(
            np.flatnonzero(matched.cases.are_tested(len(old.classes)) | (matched.cases.labels > len(old.classes)))
        )

    return matched, table


def after_update(classifier: Classifier, matched: Matched, remarks: Sequence[Note]) -> Classifier:
    """The updated classifier with its notes, and without what was measured on the earlier cases."""
    table = matched.table
    notes = [*(matched.shift.notes() if matched.shift else ()), *table.notes, *remarks, *_weight_notes(matched)]
    read = {
        *matched.sources.values(),
        *(name for step in matched.schema.steps for name in step.inputs),
        table.count_name,
    }
    if unused := [name for name in table.names if name not in read]:
        text = tr("The classifier does not use {names}, and an update adds no predictor.", names=named(unused, 20))
        notes.append(Note(text))
    usage = classifier.usage
    if usage and usage.validated:
        text = tr("The saved rule stays. The saved cross-validation was of the earlier cases, and is dropped.")
        notes.append(Note(text))
    if classifier.recalibrations:
        notes.append(Note(tr("The risks stay at the level that they were moved to, whatever the new cases' outcomes.")))
    if classifier.sampling:
        notes.append(Note(tr("The saved ranges for resamples were of the earlier cases, and are dropped.")))
    return replace(classifier, notes=tuple(notes), usage=usage and usage._replace(validated=None), sampling=None)


def with_level_kept(before: Classifier, after: Classifier) -> Classifier:
    """A recalibration starts from the training shares of the classes. As those move, it moves the other way."""
    if not after.recalibrations:
        return after
    old, new = (each.census.classes[:-1] / each.census.classes[:-1].sum() for each in (before, after))
    if not (old.all() and new.all()):
        raise RocError(tr("The recalibration cannot be kept, as a class has no case. Learn anew."))
    first, *later = after.recalibrations
    intercepts = np.add(first.intercepts, first.slope * np.log(old / new))
    return replace(after, recalibrations=(first._replace(intercepts=tuple(intercepts.tolist())), *later))


def _check_usable(matched: Matched) -> None:
    schema = matched.schema
    table = matched.table
    matched.refuse_if_outcome_in_doubt()
    matched.refuse_if_unit_in_doubt()
    if absent := [name for name in schema.read_names if name not in matched.sources]:
        text = tr(
            "{file} has no column {names}, which the classifier learns from.", file=table.name, names=named(absent)
        )
        raise RocError(text)
    if schema.horizon and not (matched.cases.followed and matched.is_scored):
        text = tr(
            "No case of {file} was followed for {duration}, so by itself it cannot make up for its censoring, and the "
            "classifier does not hold the earlier follow-up. Learn anew from all the files.",
            file=table.name,
            duration=schema.horizon.time_words,
        )
        raise RocError(text)


def _weight_notes(matched: Matched) -> Iterator[Note]:
    name = matched.table.name
    if matched.schema.horizon:
        yield from (note for note in matched.notes if note.warning and note.kind in ("unseen class", "follow-up"))
        text = tr(
            "The weights for censoring in {file} come from its own follow-up. The horizon stays, and the earlier "
            "cases stay as they were: for another horizon, or for their longer follow-up, learn anew.",
            file=name,
        )
        yield Note(text)
    if matched.schema.weight:
        yield Note(tr("The sampling weights of {file} are taken to be on the scale of the earlier ones.", file=name))
