"""The target cases: the only ones that a detector learns from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...choices import Choices
from ...errors import Action, Note, Remedy, RocError
from ...limits import MAX_DETECTOR_COLUMNS, require_memory
from ...phrases import counted, listed, named, number_text, quoted
from ...progress import Progress, silent
from ...tables import Table
from ...variables import (
    Definition,
    Schema,
    Timeline,
    Training,
    Variable,
    class_variable_of,
    code_attributes,
    groups_of,
    names_subjects,
    timeline_of,
    typed_key,
)
from .features import Features
from .scaling import wild

FEWEST_TARGETS = 3
_COPIES_IN_MEMORY = 30
_FEWEST_FOR_WILD, _MOST_WILD_NAMED = 10, 5


@dataclass(frozen=True, eq=False)
class Targets(Training):
    """`definition` and `cases` hold the targets alone, which are these `rows` of the `whole` table.

    `target` is None where they are of any class.
    """

    whole: Table
    rows: Ints
    target: str | None
    values: Floats
    group: str | None
    timeline: Timeline

    @property
    def features(self) -> Features:
        return Features(self.schema.attributes)

    @property
    def missing(self) -> Bools:
        """The gaps: targets by attributes."""
        return self.features.gaps(self.values)

    def sign_notes(self, completions: Sequence[Floats]) -> list[Note]:
        """Notes impossible negative draws, which the paper's unbounded normal model can make."""
        least_drawn = np.min([completed.min(axis=0) for completed in completions], axis=0)
        drawn_negative = (np.nanmin(self.values, axis=0) >= 0) & (least_drawn < 0)
        spans = zip(self.schema.attributes, self.features.spans, strict=True)
        if names := [attribute.name for attribute, span in spans if drawn_negative[span.start]]:
            text = f"Some imputed values of {named(names)} are negative, though no observed one is."
            return [Note(f"{text} Cutting them off would bias the mean and the spread.")]
        return []


def select_targets(definition: Definition, choices: Choices, progress: Progress = silent) -> Targets:
    definition = definition.expanded(progress)  # a detector keeps every case
    whole, timeline = definition, timeline_of(definition.table, choices.time)
    class_variable, target, is_target, notes = _of_target_class(whole, choices.class_name, choices.target)
    if choices.has_period:
        timeline = timeline.within(choices.reference_from, choices.reference_until)
    rows = np.flatnonzero(is_target if timeline.period is None else is_target & timeline.period)
    if len(rows) < FEWEST_TARGETS:
        where = " in the reference period" if choices.has_period else ""
        raise RocError(f"With only {counted(len(rows), 'target case')}{where}, there is too little to learn from.")
    if len(rows) < len(whole.table):
        definition = whole.of_rows(rows, progress)
    group, time = (whole.table.column(name).name if name else name for name in (choices.group, choices.time))
    if class_variable and class_variable.name in (group, time):
        raise RocError(f"{quoted(class_variable.name)} cannot be both the class and the group or the time.")
    used = _same_kinds(definition, whole, (group, time))
    attributes, cases = code_attributes(used, class_variable)
    if group:
        groups, remarks = groups_of(definition.profiles[group].entries)
        if groups.max() + 1 < FEWEST_TARGETS:
            text = f"The targets have under {FEWEST_TARGETS} values of {quoted(group)}"
            raise RocError(f"{text}, too few to leave one out.")
        cases, notes = replace(cases, groups=groups), notes + remarks
    else:
        notes += _subject_notes(definition, (choices.class_name, time))
    attributes = [_as_feature(attribute) for attribute in attributes]
    features = Features(attributes)
    if features.width > MAX_DETECTOR_COLUMNS:
        widest = max(attributes, key=lambda attribute: attribute.size)
        raise RocError(
            f"The variables make {features.width:,} columns, counting one for each nominal category, and a detector's "
            f"limit is {MAX_DETECTOR_COLUMNS:,}. Ignore some, such as {quoted(widest.name)}."
        )
    require_memory(_COPIES_IN_MEMORY * 8 * features.width * len(cases))
    values = features.values(cases)[0]
    notes += [*timeline.notes, *_notes(used, features, values), *_wild_notes(features, values, rows)]
    if unused := [column.name for column in (whole.weight, *whole.clock) if column]:
        notes.append(
            Note(f"A detector takes no weights and no follow-up, so {named(unused)} is not applied.", warning=True)
        )
    schema = Schema.of(whole, class_variable, attributes).summarizing(replace(cases, classes=None))
    return Targets(definition, schema, cases, tuple(notes), whole.table, rows, target, values, group, timeline)


def _of_target_class(
    whole: Definition, class_name: str | None, target: str | None
) -> tuple[Variable | None, str | None, Bools, list[Note]]:
    """The class variable, its spelling of the target, the target's cases, and notes."""
    if class_name is None and target is None:
        return None, None, np.ones(len(whole.table), bool), []
    if class_name is None or target is None:
        raise RocError("Give both the class column and its target class, or neither if every case is a target.")
    class_variable, notes = class_variable_of(whole, whole.table.column(class_name).name)
    index = _target_index(class_variable, target)
    labels = code_attributes(whole, class_variable)[1].labels
    return class_variable, class_variable.states[index], labels == index, notes


def _target_index(class_variable: Variable, target: str) -> int:
    if target in class_variable.states:
        return class_variable.states.index(target)
    index = class_variable.keys.get(typed_key(target, class_variable.matching.exact))
    if index is None:
        raise RocError(
            f"No case has the target class {quoted(target)}. {quoted(class_variable.name)} holds "
            f"{named(class_variable.states, 20)}."
        )
    return index


def _same_kinds(targets: Definition, whole: Definition, others: Collection[str | None]) -> Definition:
    """The targets' definition without `others` and the columns that the whole file sets aside."""
    aside = {*others, *(name for name, profile in whole.profiles.items() if profile.variable.kind == "ignored")}
    kept = {name: profile for name, profile in targets.profiles.items() if name not in aside}
    return replace(targets, profiles=kept)


def _as_feature(attribute: Variable) -> Variable:
    """Ordinal columns are numbers in this branch, and nothing is binned."""
    if attribute.kind == "nominal":
        return attribute
    name, matching = attribute.name, attribute.matching
    return Variable(name=name, kind="continuous", matching=matching, label=attribute.label, unit=attribute.unit)


def _subject_notes(targets: Definition, others: Collection[str | None]) -> Iterator[Note]:
    one_class = np.zeros(len(targets.table), np.uint8)
    for name, profile in targets.profiles.items():
        if name not in others and names_subjects(profile.entries, one_class):
            text = (
                f"{quoted(name)} looks like the id of subjects with several rows each. Unless they are kept "
                "together, a subject's rows vouch for each other, and new normal subjects are flagged."
            )
            yield Note(text, Remedy(Action.GROUP_ROWS, values=(name,)), warning=True)
            return


def _wild_notes(features: Features, values: Floats, rows: Ints) -> Iterator[Note]:
    clauses = []
    for attribute, span in zip(features.attributes, features.spans, strict=True):
        column = values[:, span.start]
        if attribute.is_continuous and np.count_nonzero(~np.isnan(column)) >= _FEWEST_FOR_WILD:
            cases = (f"{number_text(column[at])} in case {rows[at] + 1:,}" for at in np.flatnonzero(wild(column)))
            clauses += [f"{quoted(attribute.name)} is {which}"] if (which := listed(cases, 3)) else []
    if clauses:
        more = f"; and so on in {len(clauses) - _MOST_WILD_NAMED:,} more" if len(clauses) > _MOST_WILD_NAMED else ""
        text = f"Some targets have wild values: {'; '.join(clauses[:_MOST_WILD_NAMED])}{more}."
        yield Note(f"{text} Check them for slips, other units and missing codes; ignore a column of ids.", warning=True)


def _notes(targets: Definition, features: Features, values: Floats) -> list[Note]:
    notes = [
        Note(f"{quoted(name)} is set aside: among the targets, {profile.guess.reason}.", None, True, "set aside", name)
        for name, profile in targets.profiles.items()
        if profile.variable.kind == "ignored"
    ]
    unchanging = np.nanmin(values, axis=0) == np.nanmax(values, axis=0)
    spans = zip(features.attributes, features.spans, strict=True)
    if constant := [attribute.name for attribute, span in spans if unchanging[span].all()]:
        notes.append(Note(f"Every target has the same value of {named(constant)}; any other counts against a case."))
    if blank := int(np.isnan(values).all(axis=1).sum()):
        notes.append(Note(f"No variable has a value in {counted(blank, 'target')}; all values there are imputed."))
    if features.width >= len(values):
        counting = ", counting one for each nominal category," if features.width > len(features.spans) else ""
        sizes = f"There are {features.width} columns{counting} but only {len(values)} targets"
        notes.append(Note(f"{sizes}, so imputation leans on its prior.", warning=True))
    return notes
