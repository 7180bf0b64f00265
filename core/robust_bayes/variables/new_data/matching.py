"""Reading another file with a model's variables: columns are matched by name, in any order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Rows
from ...errors import Action, Note, Remedy, RocError
from ...formulas import name_in_formula
from ...messages import tr, tr_n
from ...phrases import listed, named, quoted
from ...progress import Progress, silent
from ...readers.tidying import with_decimal_marks
from ...tables import Column, Table, normalized
from ..cases.coded import Cases, Coded
from ..cases.schema import Schema, Source
from ..cases.subjects import groups_of
from ..cases.timeline import Timeline, timeline_of
from ..columns.cell_texts import Entries
from ..columns.equivalents import code_notes, in_spelling_of
from ..columns.measurements import annotation_notes
from ..columns.variable import Matching, Variable, plausible_range
from ..preparation.count_column import counted_by, declared_counts
from ..preparation.formula_steps import Where
from ..preparation.steps import Derivation, needed_for, replayed, source_column
from .shift import Shift
from .true_outcomes import scored

NOT_MEASURED = "not measured"


@dataclass(frozen=True, eq=False)
class Matched:
    """A table coded by a schema. `sources` names the table's column for each variable that has one.

    `mapping` has the columns that were assigned by the user or by their order, and not found by name.
    """

    schema: Schema
    table: Table
    cases: Cases
    sources: Mapping[str, str]
    notes: tuple[Note, ...] = ()
    timeline: Timeline | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    shift: Shift | None = None
    source: Source | None = None  # if the file was mended

    @property
    def is_scored(self) -> bool:
        """Whether any case has a class."""
        return self.cases.classes is not None and bool((self.cases.classes != len(self.schema.classes)).any())

    def refuse_if_outcome_in_doubt(self) -> None:
        """Where the file has outcomes that could not be used, the reason is the error."""
        for note in self.notes:
            if note.kind == "unscored":
                raise RocError(note.text, note.remedy, note.alternatives)

    def refuse_if_unit_in_doubt(self) -> None:
        """What is learned from a column in another unit would be saved, and be wrong for every later case."""
        for note in self.notes:
            if note.kind == "unit" and note.remedy and note.remedy.action == Action.CONVERT:
                (name,) = note.remedy.columns
                if not self.table.column(name).is_converted:
                    raise RocError(
                        note.text, note.remedy, (Remedy(Action.SAME_UNIT, (name,), (name_in_formula(name),)),)
                    )

    def grouped_by(self, name: str) -> "Matched":
        if (column := self.table.find(name)) is None:
            text = tr(
                "{file} has no column {column}, so its rows are taken as independent.",
                file=self.table.name,
                column=quoted(name),
            )
            return replace(self, notes=(*self.notes, Note(text, warning=self.is_scored)))
        groups, notes = groups_of(Entries(column, Matching()))
        return replace(self, cases=replace(self.cases, groups=groups), notes=(*self.notes, *notes))

    def for_schema(self, schema: Schema) -> "Matched":
        """The same cases and groups, for another model of the same training file."""
        codes = {variable.name: variable.matching.missing for variable in self.schema.variables}
        names = set(map(normalized, schema.names))
        mapping = {name: source for name, source in self.mapping.items() if normalized(name) in names}
        other = match(schema.with_missing(codes), replace(self.table, has_names=True), mapping)
        return replace(other, cases=replace(other.cases, groups=self.cases.groups))

    def timed_by(self, name: str | None, day_first: bool | None = None) -> "Matched":
        """Adds the timeline, or a warning if the file has no usable times."""
        try:
            timeline = timeline_of(self.table, name, day_first)
        except RocError as error:
            note = Note(tr("There is no chart over time.") + f" {error}", warning=True)
            return replace(self, notes=(*self.notes, note))
        return replace(self, timeline=timeline, notes=(*self.notes, *timeline.notes))

    def unseen(self) -> list[tuple[str, Coded]]:
        """The attributes of which some case holds a value never seen in training."""
        columns = self.cases.columns.items()
        return [(name, coded) for name, coded in columns if coded.flagged_texts.any()]

    def flagged(self) -> Bools:
        flagged = np.zeros(len(self.cases), bool)
        for _, coded in self.unseen():
            flagged |= coded.flagged_texts[coded.codes]
        return flagged

    def flags(self, rows: Rows) -> list[str]:
        """For each case, the attributes with unseen values."""
        flags = [""] * len(self.table.columns[0].codes[rows])
        for name, coded in self.unseen():
            for case in coded.flagged_texts[coded.codes[rows]].nonzero()[0]:
                flags[case] += f", {name}" if flags[case] else name
        return flags


def match(
    schema: Schema,
    table: Table,
    mapping: Mapping[str, str] | None = None,
    progress: Progress = silent,
    is_for_learning: bool = False,
) -> Matched:
    """The table after the schema's steps. `mapping` gives its column for a variable whose name differs."""
    mapping, notes = _checked_mapping(schema, table, mapping or {})
    raw = table
    steps = needed_for(schema.read_names, schema.steps)
    table, sources = replayed(steps, table, mapping, () if is_for_learning else schema.outcome_columns)
    notes += _raw_notes(schema, raw, sources)
    if (counts := declared_counts(table)) and counts is not source_column(table, sources, schema.weight or ""):
        table = counted_by(table, counts)
    return replace(match_prepared(schema, table, sources, notes, progress), mapping=mapping)


def match_prepared(
    schema: Schema, table: Table, sources: Mapping[str, str], earlier: Sequence[Note] = (), progress: Progress = silent
) -> Matched:
    """Matches a table that needs no steps. `sources` maps normalized names to its columns."""
    columns = {each.name: column for each in schema.variables if (column := source_column(table, sources, each.name))}
    notes = list(earlier)
    absent = [attribute.name for attribute in schema.attributes if attribute.name not in columns]
    if len(absent) == len(schema.attributes):
        text = tr(
            "None of the variables ({variables}) is a column of {file}, which has {columns}.",
            variables=named(absent),
            file=table.name,
            columns=named(table.names),
        )
        raise RocError(text, Remedy(Action.MAP_COLUMNS, tuple(absent)))
    if absent:
        text = tr(
            "The answers go without {variables}: there is no such column in {file}.",
            variables=named(absent, 20),
            file=table.name,
        )
        raw = (each.name for each in schema.formula_fields)
        if lacking := [name for name in raw if not source_column(table, sources, name)]:
            text += " " + tr("A formula needs {columns}.", columns=named(lacking))
        notes.append(Note(text, Remedy(Action.MAP_COLUMNS, tuple(absent)), warning=True))
    coded = dict.fromkeys(absent, Coded.absent(len(table)))
    unseen = list[str]()
    for position, variable in enumerate(schema.variables):
        progress(tr("Matching the columns"), position / len(schema.variables))
        if column := columns.get(variable.name):
            is_class = variable is schema.class_variable
            variable = schema.horizon.status if is_class and schema.horizon else variable
            notes += code_notes(variable, column)
            column = in_spelling_of(variable, column)
            entries = Entries(column, variable.matching)
            cells = Coded.of(column, variable, entries)
            if is_class and schema.horizon:
                cells = schema.horizon.with_further_censored(cells, entries)
            coded[variable.name] = cells = cells if is_class else cells.with_nearest(variable)
            notes += _unseen_notes(variable, entries, cells, schema) + _moved_notes(variable, entries, cells)
            unseen += entries.texts(cells.unseen_texts.nonzero()[0][:100])
            notes += _distant_notes(variable, entries) + annotation_notes(entries)
    attributes = {attribute.name: coded[attribute.name] for attribute in schema.attributes}
    cases = Cases(len(table), attributes, counts=table.row_counts)
    if schema.class_variable and schema.class_variable.name in coded:
        cases, remarks = scored(schema, table, sources, cases, coded[schema.class_variable.name])
        notes += remarks
    found = ((name, source_column(table, sources, name)) for name in schema.read_names)
    sources = {name: column.name for name, column in found if column}
    notes += _code_page_notes(table, absent, unseen)
    return Matched(schema, table, cases, sources, (*table.notes, *notes))


def _code_page_notes(table: Table, absent: Sequence[str], unseen: Sequence[str]) -> list[Note]:
    """Accented names or values that match nothing suggest that a guessed code page is the wrong one."""
    encoding = table.reading.encoding or "utf-8"
    if encoding.startswith("utf") or all(text.isascii() for text in (*absent, *unseen)):
        return []
    text = tr(
        "{file} was read as {encoding}, and some accented letters do not match the model's. It may be in another code "
        "page: set its encoding, or save it as UTF-8.",
        file=table.name,
        encoding=encoding,
    )
    return [Note(text, warning=True)]


def match_typed(schema: Schema, values: Mapping[str, str]) -> Matched:
    """One case from its attributes' values. One that is not given is unknown; to be evidence, a gap must be marked."""
    typed = {schema.field(name).name: value for name, value in values.items()}
    blanks = {field.name: "?" if "" in field.matching.not_missing else "" for field in schema.fields}
    texts = {name: "" if normalized(value) == NOT_MEASURED else value for name, value in typed.items()}
    columns = tuple(Column.of(name, [texts.get(name) or blanks.get(name, "")]) for name in blanks | typed)
    table = with_decimal_marks(Table(columns, name=tr("the typed case")), schema.reading)
    doubts = list(_raw_notes(schema, table, {}))
    table = replayed([step for step in schema.steps if isinstance(step, Derivation)], table, {})[0]
    matched = match_prepared(schema, table, {}, [*doubts, *_outside_the_study(schema, table)])
    notes = list(matched.notes)
    far_outside = {note.subject for note in matched.notes if note.kind == "far outside"}
    coded = dict(matched.cases.columns)
    for attribute in schema.attributes:
        if attribute.name not in far_outside and (text := _beyond_range(attribute, matched.cases)):
            notes.append(Note(text, warning=True, kind="outside", subject=attribute.title))
        is_blank = not all(typed.get(field.name, "").strip() for field in schema.fields_for([attribute]))
        if is_blank and matched.cases.states(attribute).item() == attribute.size:
            coded[attribute.name] = Coded.absent(1)
    return replace(matched, cases=replace(matched.cases, columns=coded), notes=tuple(notes))


def _raw_notes(schema: Schema, table: Table, sources: Mapping[str, str]) -> Iterator[Note]:
    """Warnings on the columns that only formulas read. A formula's result would hide what is odd in them."""
    for variable in schema.formula_fields:
        if (column := source_column(table, sources, variable.name)) is None or column.formulas:
            continue
        entries = Entries(in_spelling_of(variable, column), variable.matching)
        if variable.extent:
            yield from (*_distant_notes(variable, entries), *annotation_notes(entries))
        elif variable.kind == "nominal" and (unseen := Coded.of(entries.column, variable, entries).unseen_texts).any():
            values = named(entries.texts(unseen.nonzero()[0][:100]))
            text = tr(
                "{name} holds {values}, which was never seen in training.", name=quoted(variable.name), values=values
            )
            yield Note(
                _in_cases(entries, unseen, text) + " " + tr("A formula takes it as it is written."), warning=True
            )


def _outside_the_study(schema: Schema, case: Table) -> Iterator[Note]:
    """A typed case is answered even if a filter would drop it."""
    for step in schema.steps:
        if isinstance(step, Where) and all(map(case.find, step.inputs)):
            is_kept, unknown, _ = step.formula.holds(list(map(case.column, step.inputs)))
            if not (is_kept[0] or unknown):
                text = tr(
                    "The model learned only from cases in which {condition}, unlike this one.",
                    condition=step.formula.text,
                )
                yield Note(text, warning=True)


def _beyond_range(attribute: Variable, case: Cases) -> str:
    """How one case's number lies outside those that were learned from, if it does."""
    coded = case.columns[attribute.name]
    number = coded.numbers[coded.codes[0]]
    least, most = attribute.extent or (-np.inf, np.inf)
    if coded.gap_texts[coded.codes[0]] or not (number < least or number > most):
        return ""
    name = quoted(attribute.title)
    if number < least:
        return tr("{name} is below the training range, {range}.", name=name, range=attribute.extent_text)
    return tr("{name} is above the training range, {range}.", name=name, range=attribute.extent_text)


def _checked_mapping(schema: Schema, table: Table, mapping: Mapping[str, str]) -> tuple[Mapping[str, str], list[Note]]:
    """Validates the mapping. A file without a header is mapped by position."""
    notes = []
    if not table.has_names and not any(mapping.values()):
        class_name = schema.source_of(schema.class_variable.name) if schema.class_variable else None
        outcome = {class_name, *map(schema.source_of, schema.horizon.columns if schema.horizon else ())}
        names = [name for name in schema.columns if name not in outcome or len(table.columns) == len(schema.columns)]
        if len(names) != len(table.columns):
            text = tr_n(
                "{file} has no header and {count} column, but the training file had {number}, so they cannot be "
                "matched. Add a header, or map the columns.",
                "{file} has no header and {count} columns, but the training file had {number}, so they cannot be "
                "matched. Add a header, or map the columns.",
                len(table.columns),
                file=table.name,
                number=len(schema.columns),
            )
            raise RocError(text, Remedy(Action.MAP_COLUMNS))
        mapping = {**dict(zip(names, table.names, strict=True)), **mapping}
        notes.append(
            Note(tr("{name} has no header, so its columns are taken in the training file's order.", name=table.name))
        )
    elif unknown := [name for name in mapping if normalized(name) not in map(normalized, schema.names)]:
        known = named(schema.names, 20)
        raise RocError(
            tr("Cannot map {names}: the model's variables are {variables}.", names=named(unknown), variables=known)
        )
    return mapping, notes


def _in_cases(entries: Entries, texts: Bools, sentence: str) -> str:
    if len(entries.column.codes) < 2:
        return sentence
    return tr_n("In {count} case, {sentence}", "In {count} cases, {sentence}", entries.cases(texts), sentence=sentence)


def _unseen_notes(variable: Variable, entries: Entries, coded: Coded, schema: Schema) -> list[Note]:
    unseen = coded.unseen_texts
    is_class = bool(schema.class_variable and schema.class_variable.name == variable.name)
    if not unseen.any():
        return []
    values = named(entries.texts(unseen.nonzero()[0][:100]))
    if variable.is_continuous:
        text = tr("{name} holds {values}, which is not a number.", name=quoted(variable.name), values=values)
    else:
        text = tr("{name} holds {values}, which was never seen in training.", name=quoted(variable.name), values=values)
    if is_class and schema.horizon:
        outcome = tr("Those are not scored.")
    elif is_class:
        outcome = tr("A decision for a known class counts as wrong there.")
    elif variable.name in schema.with_other:
        outcome = tr("It is scored with the rare categories.")
    elif len(coded.codes) == 1:
        outcome = tr("The case is answered without it.")
    else:
        outcome = tr("Such cases are answered, and flagged.")
    text = f"{_in_cases(entries, unseen, text)} {outcome}"
    return [Note(text, warning=True, kind="unseen class" if is_class else "unseen", subject=variable.name)]


def _moved_notes(variable: Variable, entries: Entries, coded: Coded) -> list[Note]:
    moved = coded.moved_texts
    if moved is None or not moved.any():
        return []
    shown = moved.nonzero()[0][:100]
    pairs = zip(entries.texts(shown), coded.lookup[shown].tolist(), strict=True)
    taken = (
        tr("{value} as {category}", value=quoted(text), category=quoted(variable.labels[at])) for text, at in pairs
    )
    text = tr(
        "{name} holds a number never seen in training. It is flagged, and taken as the nearest category: {pairs}.",
        name=quoted(variable.name),
        pairs=listed(taken, 4),
    )
    return [Note(_in_cases(entries, moved, text), warning=True, kind="moved", subject=variable.name)]


def _distant_notes(variable: Variable, entries: Entries) -> list[Note]:
    """Warns of values far outside the training range, which the first or last bin would hide."""
    floor, ceiling = plausible_range(variable) or (-np.inf, np.inf)
    distant = (entries.numbers < floor) | (entries.numbers > ceiling)
    if not distant.any():
        return []
    least, most = variable.extent
    text = tr(
        "{name} is far outside the training range, {low:g} to {high:g}: it holds {values}. Check the unit and the "
        "missing codes.",
        name=quoted(variable.name),
        low=least,
        high=most,
        values=named(entries.texts(distant.nonzero()[0][:100]), 3),
    )
    return [Note(_in_cases(entries, distant, text), warning=True, kind="far outside", subject=variable.name)]
