"""Step 2 of the paper: choosing the class and cutting the continuous variables."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, in_threads, total
from ..errors import Action, Note, Remedy, RocError
from ..limits import MAX_CLASSES, MAX_COUNT_CELLS
from ..messages import tr, tr_n
from ..options import FIRST_COPY, VariableOptions
from ..phrases import named, quoted
from ..progress import Progress, silent
from ..tables import MARKERS, Table, arrow, normalized
from .cases.coded import Cases, Coded, fit_cut_points
from .cases.schema import Schema
from .cases.subjects import groups_of
from .cases.weights import check_for_learning, follow_up_notes, mean_weight, weighed
from .checks.pitfalls import Pitfall, pitfalls_of
from .columns.profile import Profile, profile_column
from .columns.round_numbers import FEWEST_NAMED, without_lone_extremes
from .columns.states import later_labels, states_of
from .columns.variable import Variable
from .columns.vocabulary import is_censored
from .preparation.definition import Definition
from .preparation.steps import ancestors
from .training_horizon import follow_up_offer, horizon_of

_FEW_CLASS_CODES = 30
_POOLING = ("smooth", "round")  # the binnings of the classifiers whose files are given away
_FEWEST_ON_A_CURVE = 4  # distinct numbers


@dataclass(frozen=True, eq=False)
class Training:
    """The cases to learn from. A validation weighs its test cases by `class_weights`, to mimic another prevalence."""

    definition: Definition
    schema: Schema
    cases: Cases
    notes: tuple[Note, ...]
    pitfalls: tuple[Pitfall, ...] = field(default=(), kw_only=True)
    against_rest: str | None = field(default=None, kw_only=True)
    class_weights: Floats | None = field(default=None, kw_only=True)

    @cached_property
    def class_sizes(self) -> Ints:
        return self.cases.class_sizes(len(self.schema.classes))

    @property
    def unlabelled(self) -> int:
        return int(total(~self.cases.are_tested(len(self.schema.classes)), self.cases.counts))


def prepare(
    definition: Definition,
    class_name: str,
    drop_unlabelled: bool,
    progress: Progress = silent,
    group: str | None = None,
    against_rest: str | None = None,
    set_aside: Collection[str] = (),
) -> Training:
    """`group` is the column of subject ids. With `against_rest`, the other classes become one; "" is the commonest."""
    whole = definition.table
    held_out = definition.held_out
    class_name = whole.column(class_name).name
    class_variable, notes = class_variable_of(definition, class_name)
    horizon, untimed = horizon_of(definition, class_variable)
    notes += untimed
    class_variable = horizon.outcome if horizon else class_variable
    if class_variable.size < 2:
        text = tr(
            "The class column {column} has only one class, {name}. A classifier needs at least two.",
            column=quoted(class_name),
            name=named(class_variable.states),
        )
        raise RocError(text)
    if against_rest is not None and class_variable.size > 2:
        class_variable = _against_the_rest(class_variable, against_rest, class_sizes(definition, class_name))
    is_unlabelled = definition.unlabelled_rows(class_name)
    unlabelled = total(is_unlabelled, whole.row_counts)
    left_out = unlabelled if drop_unlabelled else 0
    if left_out:
        definition = definition.of_rows(np.flatnonzero(~is_unlabelled), progress)
        text = tr_n(
            "Left out of learning: {count} case without an outcome.",
            "Left out of learning: {count} cases without an outcome.",
            unlabelled,
        )
        notes.append(Note(text))
    elif unlabelled:
        notes.append(_unlabelled_note(unlabelled, whole.cases))
    group = whole.column(group).name if group else group
    if definition.options.copies == "together" and group != FIRST_COPY:
        text = tr(
            "Rows stay together by {column}, and not as copies. Drop the copies instead.", column=quoted(group or "")
        )
        notes.append(Note(text, warning=True))
    if group == class_name:
        raise RocError(tr("{column} cannot be both the class and the group.", column=quoted(class_name)))
    if group and (ids := definition.profiles[group].entries).missing:  # each such case is a subject of its own
        definition = definition.expanded(progress, ids.gaps_by_row)
    attributes, cases = code_attributes(definition, class_variable, group, set_aside)
    if (weight := definition.weight) and weight.name in (class_name, *(horizon.columns if horizon else ())):
        raise RocError(tr("{name} cannot be both the weight and a part of the outcome.", name=quoted(weight.name)))
    cases, remarks = weighed(definition, horizon, cases)
    notes += remarks
    if horizon:
        check_for_learning(horizon, cases, definition.table)
        notes += follow_up_notes(horizon, cases)
    if made := _made_from(class_name, definition):
        notes.append(Note(tr("Not used, being worked out from the outcome: {names}.", names=named(made))))
    if group:
        groups, remarks = groups_of(definition.profiles[group].entries)
        cases = replace(cases, groups=groups)
        notes += remarks + _divided_subjects(whole, held_out, group)

    def cut(position: int) -> Variable:
        progress(tr("Cutting the continuous variables"), position / len(attributes))
        attribute = attributes[position]
        coded = cases.columns[attribute.name]
        arrow.give_back_memory(len(coded.lookup))
        attribute = fit_cut_points(attribute.extended_to(coded.numbers), cases, class_variable.size)
        if attribute.binning in _POOLING:
            return without_lone_extremes(attribute, coded.numbers, coded.text_masses)
        return attribute

    fitted = in_threads(cut, range(len(attributes)), len(cases))
    cells = sum(attribute.size + 1 for attribute in fitted) * (class_variable.size + 1)
    if cells > MAX_COUNT_CELLS:
        text = tr(
            "All categories times all classes make {number:,} counts, and the limit is {limit:,}. Ignore the "
            "variables with the most categories.",
            number=cells,
            limit=MAX_COUNT_CELLS,
        )
        raise RocError(text)
    for variable in fitted:
        if variable.binning and not variable.is_cut_by_class and (bins := len(variable.cut_points) + 1) < variable.bins:
            text = tr_n(
                "{name} has {count} bin, not {bins}: tied cut points merge.",
                "{name} has {count} bins, not {bins}: tied cut points merge.",
                bins,
                name=quoted(variable.name),
                bins=variable.bins,
            )
            notes.append(Note(text, kind="tied cuts", subject=variable.name))
    schema = Schema.of(definition, class_variable, fitted, horizon, weight.name if weight else None)
    schema = replace(schema.summarizing(cases), without_outcome=left_out)
    if weight:
        schema = replace(schema, mean_weight=mean_weight(definition.table, weight))
    pitfalls = pitfalls_of(definition, schema, cases.weighted(None))
    offered = [note.remedy for note in definition.findings]
    notes += follow_up_offer(definition, schema, pitfalls)
    warnings = [pitfall.note for pitfall in pitfalls if pitfall.note.remedy not in offered]
    return Training(definition, schema, cases, (*warnings, *notes), pitfalls=pitfalls, against_rest=against_rest)


def _against_the_rest(variable: Variable, name: str, sizes: Mapping[str, int]) -> Variable:
    name = name or max(sizes, key=lambda label: -1 if is_censored(label) else sizes[label])
    if variable.is_continuous:
        raise RocError(tr("A points score needs two classes. Give the class a single cut point."))
    if name not in variable.labels:
        classes = named(variable.labels, 20)
        raise RocError(tr("There is no class {name}. The classes are {classes}.", name=quoted(name), classes=classes))
    keys = {key: int(variable.labels[state] == name) for key, state in variable.keys.items()}
    return replace(variable, labels=(f"not {name}", name), keys=keys, later_labels={})


def _divided_subjects(table: Table, held_out: Table | None, group: str) -> list[Note]:
    if held_out is None:
        return []
    learned, tested = (set(map(normalized, part.column(group).texts.to_pylist())) for part in (table, held_out))
    if not (shared := (learned & tested) - MARKERS):
        return []
    text = tr_n(
        "{count} value of {column} is both learned from and held out, so the test flatters.",
        "{count} values of {column} are both learned from and held out, so the test flatters.",
        len(shared),
        column=quoted(group),
    )
    return [Note(text, warning=True)]


def code_attributes(
    definition: Definition, class_variable: Variable | None, group: str | None = None, set_aside: Collection[str] = ()
) -> tuple[list[Variable], Cases]:
    """The variables in use that have no other role, and the table's cases coded by them."""
    class_name = class_variable.name if class_variable else None
    others = [profile for name, profile in definition.profiles.items() if name != class_name]
    roles = (column.name for column in (*definition.clock, definition.weight) if column)
    aside = {group, *set_aside, *roles, *_made_from(class_name, definition)}
    used = [profile for profile in others if profile.variable.name not in aside and profile.variable.kind != "ignored"]
    if not used:
        text = tr("There is no variable left to learn from in {name}.", name=definition.table.name)
        reasons = [note.text for profile in others for note in profile.notes]
        raise RocError(" ".join([text, *reasons[:3]]))
    used = [_as_a_curve_if_scattered(each, definition.options) for each in used]
    columns = {each.variable.name: Coded.of(each.entries.column, each.variable, each.entries) for each in used}
    cases = Cases(len(definition.table), columns, counts=definition.table.row_counts)
    if class_variable:
        coded = Coded.of(definition.profiles[class_variable.name].entries.column, class_variable)
        cases = cases.with_classes(coded, class_variable)
    return [profile.variable for profile in used], cases


def _as_a_curve_if_scattered(profile: Profile, options: VariableOptions) -> Profile:
    """As categories, counts such as 0 to 5 and 17 would name one case's value, and have none for a new case's 6."""
    entries = profile.entries
    name = profile.variable.name
    is_guessed = options.column(name).kind is None and not entries.column.declared.is_ordinal
    if options.binning not in _POOLING or profile.variable.kind != "ordinal" or not is_guessed:
        return profile
    numbers = np.unique(entries.numbers[~np.isnan(entries.numbers)])
    has_a_rare_one = any(value.spellings.total() < FEWEST_NAMED for value in profile.values)
    if len(numbers) < _FEWEST_ON_A_CURVE or not has_a_rare_one or (np.diff(numbers) == 1).all():
        return profile
    return profile_column(entries.column, options.with_column(name, kind="continuous"))


def _made_from(class_name: str | None, definition: Definition) -> list[str]:
    made = dict.fromkeys(step.makes for step in definition.steps if step.makes in definition.profiles)
    outcome = [definition.table.column(class_name), *definition.clock[:1]] if class_name else []
    sources = {name for column in outcome for name in (column.name, column.key)}
    return [name for name in made if name and name not in sources and sources & ancestors(name, definition.steps)]


def class_variable_of(definition: Definition, name: str) -> tuple[Variable, list[Note]]:
    """The class as a variable whose states all occur, or an error that says why it cannot be one."""
    profile = definition.profiles[name]
    settings = definition.options.column(name)
    notes = []
    if profile.variable.is_continuous:
        if settings.kind == "continuous" or settings.bins or settings.cut_points:
            return _binned_class(profile), []
        if not _holds_class_codes(profile):
            text = tr(
                "{name} is continuous, with too many distinct numbers to be classes. Choose another class column, or "
                "cut this one into bins.",
                name=quoted(name),
            )
            raise RocError(text, Remedy(Action.BIN_CLASS, (name,)))
        profile = profile_column(profile.entries.column, definition.options.with_column(name, kind="ordinal"))
        text = tr(
            "The numbers in {name} are taken as {number} classes, not as measurements.",
            name=quoted(name),
            number=len(profile.values),
        )
        notes.append(Note(text, Remedy(Action.BIN_CLASS, (name,))))
    if profile.variable.kind == "ignored":
        reason = profile.guess.reason or tr("it is set to be ignored")
        text = tr("{name} cannot be the class: {reason}. Choose another column.", name=quoted(name), reason=reason)
        raise RocError(text, profile.guess.remedy)
    labels, keys = states_of([value for value in profile.values if value.spellings], settings, is_scale=False)
    if len(labels) > MAX_CLASSES:
        text = tr(
            "{name} has {number:,} classes, and the limit is {limit:,}.",
            name=quoted(name),
            number=len(labels),
            limit=MAX_CLASSES,
        )
        raise RocError(text)
    if absent := [label for label in profile.variable.labels if label not in labels]:
        text = tr("Declared as classes, but left out because no case has them: {classes}.", classes=named(absent))
        notes.append(Note(text))
    later = later_labels(profile.values, settings, keys)
    return replace(profile.variable, labels=labels, keys=keys, later_labels=later, gaps="unknown"), notes


def _binned_class(profile: Profile) -> Variable:
    variable = replace(profile.variable, gaps="unknown")
    if variable.is_cut_by_class:
        variable = replace(variable, binning="equal-frequency")
    coded = Coded.of(profile.entries.column, variable, profile.entries)
    return fit_cut_points(variable, Cases(len(coded.codes), {variable.name: coded}), 0)


def _holds_class_codes(profile: Profile) -> bool:
    """Whole numbers that count up from 0 or 1 and repeat are the codes of classes."""
    entries = profile.entries
    distinct = entries.distinct_numbers(MAX_CLASSES)
    least = np.nanmin(entries.numbers)
    most = np.nanmax(entries.numbers)
    holes = most - least + 1 - distinct
    dense = holes == 0 or (distinct <= _FEW_CLASS_CODES and 3 * holes <= distinct)
    whole = not np.nansum(entries.numbers % 1)
    return bool(least in (0, 1) and dense and whole and distinct <= min(MAX_CLASSES, entries.observed / 2))


def _unlabelled_note(unlabelled: int, cases: int) -> Note:
    text = tr_n(
        "The outcome is missing in {count} case ({share:.1%}).",
        "The outcome is missing in {count} cases ({share:.1%}).",
        unlabelled,
        share=unlabelled / cases,
    )
    text += " " + tr(
        "Each could belong to any class, which widens every interval and can leave all cases undecided. If these are "
        "the cases to predict, leave them out of learning."
    )
    return Note(text, Remedy(Action.DROP_UNLABELLED), warning=True)


def class_sizes(definition: Definition, name: str) -> dict[str, int]:
    """The cases of each class; nothing for a column that cannot be the class."""
    try:
        variable, _ = class_variable_of(definition, definition.table.column(name).name)
    except RocError:
        return {}
    return Coded.of(definition.profiles[variable.name].entries.column, variable).cases_by_state(variable)
