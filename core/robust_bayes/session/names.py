"""Choices name columns and classes. When the data or its variables change, those names keep their meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..choices import Choices
from ..errors import Note, RocError
from ..evaluation import class_of_interest, rarer_of_two
from ..messages import Later, tr
from ..options import DecisionOptions, Priors
from ..phrases import quoted
from ..tables import Table, normalized
from ..variables import Coded, Definition, Variable, class_variable_of, usual_positive

Value = TypeVar("Value")
_MOVES = {  # for a class that is gone, one that changed, and one that was merged
    "target": (
        Later("The target, {name}, is no longer a class. Choose the target again."),
        Later("The target is still {name}, which now stands for other values than before."),
        Later("The target, {name}, is now part of {successor}."),
    ),
    "positive": (
        Later("The class of interest, {name}, is no longer a class. Choose the class of interest again."),
        Later("The class of interest is still {name}, which now stands for other values than before."),
        Later("The class of interest, {name}, is now part of {successor}."),
    ),
}


def spelled_as_in(table: Table, choices: Choices) -> Choices:
    """The choices with each column's name as this table spells it. Another export may use other letter case."""
    names = {normalized(column.name): column.name for column in table.columns}
    keys = {normalized(column.key): column.key for column in table.columns}

    def spelled(name: str | None, spellings: Mapping[str, str] = names) -> str | None:
        return spellings.get(normalized(name), name) if name else name

    columns = {keys.get(normalized(key), key): options for key, options in choices.variables.columns.items()}
    conditionals = {names.get(normalized(name), name): rows for name, rows in choices.priors.conditionals.items()}
    return replace(
        choices,
        class_name=spelled(choices.class_name),
        group=spelled(choices.group),
        time=spelled(choices.time),
        variables=replace(choices.variables, columns=columns, count=spelled(choices.variables.count, keys)),
        priors=replace(choices.priors, conditionals=conditionals),
    )


class FormerClass(NamedTuple):
    """The class column before a change. `of_interest` is the class that the user saw as such, chosen or not."""

    definition: Definition
    of_interest: str | None

    @classmethod
    def of(cls, definition: Definition, name: str, of_interest: str | None) -> "FormerClass":
        """Keeps only that column in memory, not the whole table."""
        table = replace(definition.table, columns=(definition.table.column(name),))
        return cls(replace(definition, table=table, profiles={name: definition.profiles[name]}), of_interest)

    def moves_to(self, definition: Definition, name: str) -> "ClassMoves | None":
        """Returns None if the class is another column, or had no classes. Raises RocError if it has none now."""
        (old_column,), column = self.definition.table.columns, definition.table.column(name)
        if normalized(old_column.key) != normalized(column.key):
            return None
        after, _ = class_variable_of(definition, column.name)
        try:
            before, _ = class_variable_of(self.definition, old_column.name)
        except RocError:
            return None
        return ClassMoves.by_values(before, after, definition)


class ClassMoves(NamedTuple):
    """`successors` maps each earlier class to its new one, unless it was split or is gone.

    A `mixed` class's successor does not hold exactly the same values.
    """

    before: Sequence[str]
    after: Sequence[str]
    successors: Mapping[str, str]
    mixed: frozenset[str] = frozenset()

    @classmethod
    def by_spelling(cls, before: Sequence[str], after: Sequence[str]) -> "ClassMoves":
        spellings = {normalized(name): name for name in after} | {name: name for name in after}
        matches = {name: spellings.get(name) or spellings.get(normalized(name)) for name in before}
        return cls(before, after, {old: new for old, new in matches.items() if new})

    @classmethod
    def by_values(cls, before: Variable, after: Variable, definition: Definition) -> "ClassMoves":
        """Matches classes by where their values now go."""
        column, old_names, new_names = definition.table.column(after.name), before.states, after.states
        old, new = (Coded.of(column, variable).text_states(variable) for variable in (before, after))
        goes_to, comes_from = defaultdict(list), defaultdict(list)
        for pair in np.unique((old * after.size + new)[(old < before.size) & (new < after.size)]).tolist():
            goes_to[old_names[pair // after.size]].append(new_names[pair % after.size])
            comes_from[new_names[pair % after.size]].append(old_names[pair // after.size])
        unclaimed = [name for name in new_names if name not in comes_from]
        successors = dict(cls.by_spelling([name for name in old_names if name not in goes_to], unclaimed).successors)
        successors |= {name: heirs[0] for name, heirs in goes_to.items() if len(heirs) == 1}
        successors |= {name: name for name, heirs in goes_to.items() if name in heirs}
        mixed = (name for name, heir in successors.items() if len(goes_to[name]) > 1 or len(comes_from[heir]) > 1)
        return cls(old_names, new_names, successors, frozenset(mixed))

    @property
    def is_one_to_one(self) -> bool:
        return len(self.before) == len(self.after) == len(set(self.successors.values()))

    def rule(self, deciding: DecisionOptions) -> DecisionOptions:
        """The same rule for the new classes, less what cannot be carried over."""
        positive = deciding.positive or (self.before[usual_positive(self.before)] if len(self.before) == 2 else None)
        successor = self.successors.get(positive or "")
        is_still_default = (
            deciding.positive is None
            and (len(self.after) != 2 or successor == self.after[usual_positive(self.after)])
            and not (deciding.threshold and len(self.after) != 2)
        )
        costs = {}
        if self.is_one_to_one and deciding.classes_in_costs <= set(self.before):
            costs = {self.successors[decided]: self.renamed(row) for decided, row in deciding.costs.items()}
        threshold = deciding.threshold if successor else None
        return replace(deciding, positive=None if is_still_default else successor, threshold=threshold, costs=costs)

    def priors(self, priors: Priors) -> Priors:
        """Renames the priors' classes. After a merge or split they stay, and learning reports the mismatch."""
        if not self.is_one_to_one:
            return priors
        conditionals = {name: self.renamed(rows) for name, rows in priors.conditionals.items()}
        return replace(priors, classes=self.renamed(priors.classes), conditionals=conditionals)

    def renamed(self, by_class: Mapping[str, Value]) -> dict[str, Value]:
        return {self.successors.get(name, name): value for name, value in by_class.items()}

    def notes_on(self, role: str, name: str) -> list[Note]:
        gone, changed, merged = _MOVES[role]
        successor = self.successors.get(name)
        if successor is None:
            return [Note(gone(name=quoted(name)), warning=True)]
        if name not in self.mixed:
            return []
        if successor == name:
            return [Note(changed(name=quoted(name)))]
        return [Note(merged(name=quoted(name), successor=quoted(successor)), warning=True)]

    def chosen_rule(
        self, deciding: DecisionOptions, of_interest: str | None, sizes: Mapping[str, int]
    ) -> tuple[DecisionOptions, list[Note]]:
        """Carries the user's rule over to the new classes, with notes on what changed."""
        name = deciding.positive or (self.before[usual_positive(self.before)] if deciding.threshold else of_interest)
        if name is None:
            rule = replace(self.rule(deciding), positive=None)
            return rule, dropped_rule_notes(deciding, rule)
        rule, notes = self.rule(replace(deciding, positive=name)), self.notes_on("positive", name)
        usual = usual_class_of_interest(sizes)
        if (
            deciding.positive is None
            and rule.positive == usual
            and (not rule.threshold or (len(self.after) == 2 and self.after[usual_positive(self.after)] == usual))
        ):
            rule = replace(rule, positive=None)  # it is still the default, and need not be named
        elif not (deciding.positive or deciding.threshold or len(self.before) == len(self.after) == 2):
            rule = replace(rule, positive=None)
            text = tr("The class of interest was {old}, and is now {new}.", old=quoted(name), new=quoted(usual))
            notes = [Note(text)]
        return rule, notes + dropped_rule_notes(deciding, rule)


def with_positive_spelled_as_in(classes: Sequence[str], deciding: DecisionOptions) -> DecisionOptions:
    if not (name := deciding.positive):
        return deciding
    return replace(deciding, positive=ClassMoves.by_spelling([name], classes).successors.get(name, name))


def usual_class_of_interest(sizes: Mapping[str, int]) -> str:
    """The wizard's default: the rarer of two classes, or the usual one of more."""
    classes, cases = tuple(sizes), np.array(list(sizes.values()))
    return classes[rarer_of_two(classes, cases) if len(classes) == 2 else class_of_interest(classes, cases, None)]


def dropped_rule_notes(before: DecisionOptions, after: DecisionOptions) -> list[Note]:
    if before.threshold and not after.threshold:
        text = tr(
            "The threshold of {threshold:g}% was for other outcomes, and is dropped.", threshold=100 * before.threshold
        )
        return [Note(text, warning=True)]
    if before.costs and not after.costs:
        return [Note(tr("The costs were for other outcomes, and are dropped."), warning=True)]
    return []
