"""The target cases: the only ones that a detector learns from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...choices import Choices
from ...errors import Action, Note, Remedy, RocError
from ...limits import MAX_DETECTOR_COLUMNS, require_memory
from ...messages import Later, tr, tr_as, tr_n, with_local_marks
from ...phrases import listed, named, number_text, quoted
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
            text = tr(
                "Some imputed values of {names} are negative, though no observed one is. Cutting them off would bias "
                "the mean and the spread.",
                names=named(names),
            )
            return [Note(text)]
        return []


def select_targets(definition: Definition, choices: Choices, progress: Progress = silent) -> Targets:
    definition = definition.expanded(progress)  # a detector keeps every case
    whole, timeline = definition, timeline_of(definition.table, choices.time)
    class_variable, target, is_target, notes = _of_target_class(whole, choices.class_name, choices.target)
    if choices.has_period:
        timeline = timeline.within(choices.reference_from, choices.reference_until)
    rows = np.flatnonzero(is_target if timeline.period is None else is_target & timeline.period)
    if len(rows) < FEWEST_TARGETS:
        text = tr_n(
            "With only {count} target case, there is too little to learn from.",
            "With only {count} target cases, there is too little to learn from.",
            len(rows),
        )
        if choices.has_period:
            text = tr_n(
                "With only {count} target case in the reference period, there is too little to learn from.",
                "With only {count} target cases in the reference period, there is too little to learn from.",
                len(rows),
            )
        raise RocError(text)
    if len(rows) < len(whole.table):
        definition = whole.of_rows(rows, progress)
    group, time = (whole.table.column(name).name if name else name for name in (choices.group, choices.time))
    if class_variable and class_variable.name in (group, time):
        raise RocError(
            tr("{name} cannot be both the class and the group or the time.", name=quoted(class_variable.name))
        )
    used = _same_kinds(definition, whole, (group, time))
    attributes, cases = code_attributes(used, class_variable)
    if group:
        groups, remarks = groups_of(definition.profiles[group].entries)
        if groups.max() + 1 < FEWEST_TARGETS:
            text = tr(
                "The targets have under {fewest} values of {name}, too few to leave one out.",
                fewest=FEWEST_TARGETS,
                name=quoted(group),
            )
            raise RocError(text)
        cases, notes = replace(cases, groups=groups), notes + remarks
    else:
        notes += _subject_notes(definition, (choices.class_name, time))
    attributes = [_as_feature(attribute) for attribute in attributes]
    features = Features(attributes)
    if features.width > MAX_DETECTOR_COLUMNS:
        widest = max(attributes, key=lambda attribute: attribute.size)
        text = tr(
            "The variables make {columns:,} columns, counting one for each nominal category, and a detector's limit "
            "is {limit:,}. Ignore some, such as {name}.",
            columns=features.width,
            limit=MAX_DETECTOR_COLUMNS,
            name=quoted(widest.name),
        )
        raise RocError(text)
    require_memory(_COPIES_IN_MEMORY * 8 * features.width * len(cases))
    values = features.values(cases)[0]
    notes += [*timeline.notes, *_notes(used, features, values), *_wild_notes(features, values, rows)]
    if unused := [column.name for column in (whole.weight, *whole.clock) if column]:
        text = tr("A detector takes no weights and no follow-up, so {names} is not applied.", names=named(unused))
        notes.append(Note(text, warning=True))
    schema = Schema.of(whole, class_variable, attributes).summarizing(replace(cases, classes=None))
    return Targets(definition, schema, cases, tuple(notes), whole.table, rows, target, values, group, timeline)


def _of_target_class(
    whole: Definition, class_name: str | None, target: str | None
) -> tuple[Variable | None, str | None, Bools, list[Note]]:
    """The class variable, its spelling of the target, the target's cases, and notes."""
    if class_name is None and target is None:
        return None, None, np.ones(len(whole.table), bool), []
    if class_name is None or target is None:
        raise RocError(tr("Give both the class column and its target class, or neither if every case is a target."))
    class_variable, notes = class_variable_of(whole, whole.table.column(class_name).name)
    index = _target_index(class_variable, target)
    labels = code_attributes(whole, class_variable)[1].labels
    return class_variable, class_variable.states[index], labels == index, notes


def _target_index(class_variable: Variable, target: str) -> int:
    if target in class_variable.states:
        return class_variable.states.index(target)
    index = class_variable.keys.get(typed_key(target, class_variable.matching.exact))
    if index is None:
        text = tr(
            "No case has the target class {target}. {name} holds {classes}.",
            target=quoted(target),
            name=quoted(class_variable.name),
            classes=named(class_variable.states, 20),
        )
        raise RocError(text)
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
            text = tr(
                "{name} looks like the id of subjects with several rows each. Unless they are kept together, a "
                "subject's rows vouch for each other, and new normal subjects are flagged.",
                name=quoted(name),
            )
            yield Note(text, Remedy(Action.GROUP_ROWS, values=(name,)), warning=True)
            return


def _wild_notes(features: Features, values: Floats, rows: Ints) -> Iterator[Note]:
    clauses = []
    for attribute, span in zip(features.attributes, features.spans, strict=True):
        column = values[:, span.start]
        if attribute.is_continuous and np.count_nonzero(~np.isnan(column)) >= _FEWEST_FOR_WILD:
            cases = [
                tr("{value} in case {case:,}", value=with_local_marks(number_text(column[at])), case=rows[at] + 1)
                for at in np.flatnonzero(wild(column))
            ]
            if cases:
                clauses.append(
                    tr("{name} is {values_in_cases}", name=quoted(attribute.name), values_in_cases=listed(cases, 3))
                )
    if len(clauses) > _MOST_WILD_NAMED:
        clauses[_MOST_WILD_NAMED:] = [tr("and so on in {variables:,} more", variables=len(clauses) - _MOST_WILD_NAMED)]
    if clauses:
        text = tr(
            "Some targets have wild values: {clauses}. Check them for slips, other units and missing codes; ignore a "
            "column of ids.",
            clauses=tr_as("between clauses", "; ").join(clauses),
        )
        yield Note(text, warning=True)


def _notes(targets: Definition, features: Features, values: Floats) -> list[Note]:
    notes = []
    for name, profile in targets.profiles.items():
        if profile.variable.kind == "ignored":
            text = tr(
                "{name} is set aside: among the targets, {reason}.", name=quoted(name), reason=profile.guess.reason
            )
            notes.append(Note(text, warning=True, kind="set aside", subject=name))
    unchanging = np.nanmin(values, axis=0) == np.nanmax(values, axis=0)
    spans = zip(features.attributes, features.spans, strict=True)
    if constant := [attribute.name for attribute, span in spans if unchanging[span].all()]:
        text = tr("Every target has the same value of {names}; any other counts against a case.", names=named(constant))
        notes.append(Note(text))
    if blank := int(np.isnan(values).all(axis=1).sum()):
        text = tr_n(
            "No variable has a value in {count} target; all values there are imputed.",
            "No variable has a value in {count} targets; all values there are imputed.",
            blank,
        )
        notes.append(Note(text))
    if features.width >= len(values):
        too_wide = Later("There are {columns} columns but only {targets} targets, so imputation leans on its prior.")
        if features.width > len(features.spans):
            too_wide = Later(
                "There are {columns} columns, counting one for each nominal category, but only {targets} targets, so "
                "imputation leans on its prior."
            )
        notes.append(Note(too_wide(columns=features.width, targets=len(values)), warning=True))
    return notes
