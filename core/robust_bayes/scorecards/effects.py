"""An effect reads one or two attributes of a case, and so places the case in one cell of its table."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Ints, Rows
from ..messages import tr
from ..phrases import listed
from ..variables import Cases, Schema, Variable

OTHER = "(other)"


class States(Protocol):
    """The states of some cases, by the attribute's position. An array of attributes by cases will do."""

    def __getitem__(self, attribute: int, /) -> Ints: ...


@dataclass(frozen=True)
class CaseStates:
    """Looks the states of real cases up one attribute at a time, so that wide data needs little memory."""

    schema: Schema
    cases: Cases
    rows: Rows

    def __getitem__(self, attribute: int) -> Ints:
        return self.cases.states(self.schema.attributes[attribute], self.rows)


@dataclass(frozen=True, eq=False)
class Axis:
    """One side of an effect's table, with a cell for each state of the attribute at `position`."""

    position: int
    attribute: Variable

    @property
    def title(self) -> str:
        return self.attribute.title

    @property
    def labels(self) -> tuple[str, ...]:
        return self.attribute.shown_states

    @property
    def size(self) -> int:
        return self.attribute.size

    @property
    def is_smooth(self) -> bool:
        return self.attribute.is_smooth

    @property
    def value_cells(self) -> int:
        """The number of cells before that of a gap that is a state."""
        return self.size - (self.attribute.gaps == "state")

    @property
    def reads(self) -> tuple[int, bool]:
        """The attribute's position, and whether only its being missing is read. The cells make no difference."""
        return self.position, isinstance(self, Missing)

    def cut_between_cells(self, attribute: Variable) -> Variable:
        """Its continuous attribute, or a rounded copy of that, with a bin for each cell."""
        return attribute

    def cells(self, states: Ints) -> Ints:
        """Each state's cell, which is `size` or more where the case gives no evidence."""
        return states

    @cached_property
    def first_states(self) -> Ints:
        """A state for each cell."""
        return np.unique(self.cells(np.arange(self.attribute.size + 1)), return_index=True)[1][: self.size]


class Missing(Axis):
    """An axis that reads only whether the attribute is missing."""

    labels = ("no", "yes")
    size = 2
    is_smooth = False

    @property
    def title(self) -> str:
        return tr("{name} is missing", name=self.attribute.title)

    def cells(self, states: Ints) -> Ints:
        return np.where(states == self.attribute.absent, self.size, states == self.attribute.gap)


@dataclass(frozen=True, eq=False)
class Grouped(Axis):
    """An axis on which states share cells: runs of bins or of numbers, or rare categories.

    `groups` has each state's cell, and `other` is the cell of the rare categories, which one never seen joins.
    """

    groups: tuple[int, ...]
    other: int | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        if self.attribute.is_continuous:
            return self.cut_between_cells(self.attribute).states
        members: list[list[str]] = [[] for _ in range(self.size)]
        for state, cell in zip(self.attribute.states, self.groups, strict=True):
            members[cell].append(state)
        if self.attribute.kind == "ordinal":
            return tuple(" to ".join(dict.fromkeys((own[0], own[-1]))) for own in members)
        return tuple(OTHER if len(own) > 1 or cell == self.other else own[0] for cell, own in enumerate(members))

    @cached_property
    def size(self) -> int:
        return max(self.groups) + 1

    def cut_between_cells(self, attribute: Variable) -> Variable:
        cuts = zip(attribute.cut_points, pairwise(self.groups), strict=False)
        return attribute.cut_at(tuple(cut for cut, (below, above) in cuts if below < above))

    @cached_property
    def _cells(self) -> Ints:
        return np.array([*self.groups, self.size, self.size if self.other is None else self.other, self.size])

    def cells(self, states: Ints) -> Ints:
        return self._cells.take(states, mode="clip")


class Effect(NamedTuple):
    """`weight` is shown beside the effect, where one number describes it."""

    name: str
    axes: tuple[Axis, ...]
    weight: float | None = None

    @property
    def title(self) -> str:
        return " × ".join(axis.title for axis in self.axes)

    @property
    def size(self) -> int:
        return prod([axis.size for axis in self.axes])

    @property
    def labels(self) -> tuple[str, ...]:
        if len(self.axes) == 1:
            return self.axes[0].labels
        return tuple(map(listed, product(*(axis.labels for axis in self.axes))))

    @property
    def value_positions(self) -> list[int]:
        """The attributes whose values it reads."""
        return [axis.position for axis in self.axes if not isinstance(axis, Missing)]

    def cells(self, states: States) -> Ints:
        """Each case's cell, which is `size` or more where the case gives no evidence."""
        if len(self.axes) == 1:
            return self.axes[0].cells(states[self.axes[0].position])
        first, second = self.axes
        rows, columns = (axis.cells(states[axis.position]) for axis in self.axes)
        return np.where((rows < first.size) & (columns < second.size), rows * np.intp(second.size) + columns, self.size)
