"""A model meets a new file: the file is mended, matched, and compared with the training data."""

from collections.abc import Iterator
from dataclasses import replace

from ...choices import Mending
from ...errors import Action, Note, Remedy
from ...messages import tr
from ...phrases import listed, quoted
from ...progress import Progress, silent
from ...tables import Table, normalized
from ..cases.coded import Coded
from ..cases.schema import Schema, Source
from ..cases.summaries import Summary
from ..columns.equivalents import in_spelling_of
from ..columns.kinds import words_of_name
from .matching import Matched, match
from .mending import fingerprint, mended, recalled
from .shift import Compared, Shift, codes_note, compare

_OF_ONE_VALUE = ("unseen", "unseen class", "moved", "far outside")  # kinds of note


def match_new_file(
    schema: Schema,
    table: Table,
    mending: Mending,
    may_recall: bool = True,
    progress: Progress = silent,
    is_for_learning: bool = False,
) -> Matched:
    """With `may_recall`, the steps that the model keeps for files from this source are taken too."""
    mending, notes = recalled(schema, table, schema.sources if may_recall else (), mending)
    matched = match(schema, mended(schema, table, mending).noting(*notes), mending.mapping, progress, is_for_learning)
    if mending.convert or mending.recode or any(mending.mapping.values()):
        matched = replace(matched, source=Source(table.name, table.names, mending, fingerprint(table)))
    return compared_with_training(matched)


def compared_with_training(matched: Matched, can_be_mended: bool = True) -> Matched:
    """What is off comes first among the notes, and replaces those on single values of the same variable."""
    schema = matched.schema
    cases = matched.cases
    rows = sorted(_compared(matched), key=lambda each: (not each.note, -each.distance if each.difference else 0))
    outcome = {}
    if matched.is_scored and schema.class_variable and (training := schema.summaries.get(schema.class_variable.name)):
        sizes = cases.class_sizes(len(schema.classes))
        shares = zip(training.shares.tolist(), (sizes / (sizes.sum() or 1)).tolist(), strict=False)
        outcome = dict(zip(schema.classes, shares, strict=True))
    learned_from = max((each.training.cases for each in rows), default=0)
    shift = Shift(matched.table.name, (learned_from, cases.total), rows, outcome)
    found = [*_outcome_notes(matched), *shift.notes()]
    if not can_be_mended:
        return replace(matched, shift=shift, notes=(*(replace(note, remedy=None) for note in found), *matched.notes))
    doubted = {note.subject for note in found}
    rest = (note for note in matched.notes if not (note.kind in _OF_ONE_VALUE and note.subject in doubted))
    return replace(
        matched, shift=shift, notes=(*_unscored_notes(matched), *found, *(_mendable(matched, note) for note in rest))
    )


def _compared(matched: Matched) -> Iterator[Compared]:
    schema = matched.schema
    for attribute in schema.attributes:
        if attribute.name in matched.sources and (training := schema.summaries.get(attribute.name)):
            column = matched.table.column(matched.sources[attribute.name])
            coded = matched.cases.columns[attribute.name]
            found = compare(attribute, coded.column or column, coded, training, len(schema.attributes))
            if found.note and (column.is_derived or column.formulas):  # the fault is in what it is made from
                text = found.note.text + " " + tr("It is worked out from other values, so check those.")
                found = found._replace(
                    note=replace(found.note, text=text, remedy=Remedy(Action.MEND_BY_HAND), alternatives=())
                )
            yield found


def _outcome_notes(matched: Matched) -> Iterator[Note]:
    schema = matched.schema
    variable = schema.horizon.status if schema.horizon else schema.class_variable
    if variable and not variable.is_continuous and variable.name in matched.sources:
        column = in_spelling_of(variable, matched.table.column(matched.sources[variable.name]))
        coded = Coded.of(column, variable)
        every_state = Summary((*[1.0] * len(variable.labels), 0, 0))
        file = Summary.of(variable, coded, column.row_counts)
        if not column.is_derived and (note := codes_note(variable, column, coded, every_state, file)):
            yield note


def _unscored_notes(matched: Matched) -> Iterator[Note]:
    """Another hospital's file may well have the outcome, under another name."""
    schema = matched.schema
    table = matched.table
    if schema.class_variable is None or (name := schema.class_variable.name) in matched.sources or not table.has_names:
        return
    known = {*map(normalized, (*schema.names, *matched.sources.values()))}
    unknown = (column for column in table.columns if normalized(column.name) not in known)
    if likely := [column.name for column in unknown if 2 <= len(column.texts) <= len(schema.classes) + 3]:
        likely.sort(key=lambda each: not {"status", "event", "outcome", "class"} & {*words_of_name(each)})
        guess = listed(map(quoted, likely), 3, "or")
        text = tr(
            "The answers are not scored: {file} has no column {column}. Is it {other_columns}?",
            file=table.name,
            column=quoted(name),
            other_columns=guess,
        )
        yield Note(text, Remedy(Action.MAP_COLUMNS, (name,)), warning=True)


def _mendable(matched: Matched, note: Note) -> Note:
    source = matched.sources.get(note.subject) if note.kind in _OF_ONE_VALUE and not note.remedy else None
    return replace(note, remedy=Remedy(Action.MEND_BY_HAND, (source,))) if source else note
