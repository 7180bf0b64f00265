"""What another file's cases are scored by: their classes, their follow-up and their weights."""

from collections.abc import Mapping
from dataclasses import replace

from ...arrays import total
from ...errors import Action, Note, Remedy
from ...messages import tr
from ...phrases import listed, named, quoted
from ...tables import Table
from ..cases.coded import Cases, Coded
from ..cases.schema import Schema
from ..cases.weights import beyond_follow_up, follow_up_notes, sampling_weights, with_follow_up
from ..checks.follow_up_faults import other_unit_note, untimed_statuses
from ..preparation.count_column import declared_weights
from ..preparation.steps import source_column

_FEW_UNSEEN = 0.05  # statuses, as a share of the events


def scored(
    schema: Schema, table: Table, sources: Mapping[str, str], cases: Cases, classes: Coded
) -> tuple[Cases, list[Note]]:
    """The cases with their classes and weights. Those for censoring come from this file's own follow-up."""
    assert schema.class_variable is not None
    notes: list[Note] = []
    if schema.horizon is None:
        cases = cases.with_classes(classes, schema.class_variable)
    elif not classes.gap_texts.all():
        cases, notes = _followed(schema, table, sources, cases, classes)
    if cases.classes is None or (cases.classes == len(schema.classes)).all():
        return cases, notes
    declared = declared_weights(table)
    if schema.weight and (column := source_column(table, sources, schema.weight) or declared):
        sampling, remarks = sampling_weights(table, column)
        cases = replace(cases, sampling=sampling)
        notes += remarks
    elif schema.weight:
        text = tr(
            "{file} has no column {column}, so its cases are scored unweighted.",
            file=table.name,
            column=quoted(schema.weight),
        )
        notes.append(Note(text))
    elif declared:
        text = tr(
            "{file} declares {column} as a weight. It is not applied, as none was in learning.",
            file=table.name,
            column=quoted(declared.name),
        )
        notes.append(Note(text, warning=True))
    cases = cases.weighed()
    return cases, [*notes, *(follow_up_notes(schema.horizon, cases) if schema.horizon else ())]


def _followed(
    schema: Schema, table: Table, sources: Mapping[str, str], cases: Cases, status: Coded
) -> tuple[Cases, list[Note]]:
    horizon = schema.horizon
    assert horizon is not None
    clock = {name: source_column(table, sources, name) for name in horizon.columns}
    if absent := tuple(name for name, column in clock.items() if column is None):
        text = tr(
            "The answers are not scored: that needs the follow-up, and {file} has no column {columns}.",
            file=table.name,
            columns=named(absent),
        )
        return cases, [Note(text, Remedy(Action.MAP_COLUMNS, absent), warning=True)]
    columns = list(filter(None, clock.values()))
    followed, faults = horizon.followed(status, columns, table)
    notes = [Note(each.text + " " + tr("That counts as missing."), warning=True, kind="follow-up") for each in faults]
    training = schema.summaries.get(horizon.status.name)
    if note := other_unit_note(horizon, columns[0], followed, cases, float(training.shares[1]) if training else None):
        return cases, [*notes, note]
    states = status.states(horizon.status)
    unseen = total(states == horizon.status.unseen, cases.counts)
    if unseen > _FEW_UNSEEN * total(states == horizon.event, cases.counts):  # leaving them out would move the risk
        text = tr(
            "The answers are not scored until every value of {name} is recoded as one of {values}.",
            name=quoted(horizon.status.name),
            values=listed(map(quoted, horizon.status.labels), 8, "or"),
        )
        remedy = Remedy(Action.MEND_BY_HAND, (status.column.name,) if status.column else ())
        return cases, [*notes, Note(text, remedy, warning=True, kind="unscored")]
    for text, spoils_the_risk in untimed_statuses(horizon, states, followed.times, cases.counts):
        if spoils_the_risk:
            text += " " + tr("So the answers are not scored.")
            return cases, [*notes, Note(text, warning=True, kind="unscored")]
    reason = beyond_follow_up(horizon, followed, table)
    if reason and (followed.is_lost.any() or not followed.is_known.any()):
        return cases, [*notes, Note(reason + " " + tr("So the answers are not scored. Check the unit."), warning=True)]
    return with_follow_up(cases, followed), notes
