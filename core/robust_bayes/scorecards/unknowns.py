"""What a case's unknown values add to its scores, and what they will probably turn out to be."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..variables import Schema
from .effects import States


class Unknowns(Protocol):
    def added(self, states: States) -> Floats | None:
        """The evidence that the unknown values add, cases by classes. None if they add nothing."""

    def chances(self, case: States, estimates: Floats, position: int) -> Floats:
        """For one case, with these best estimates, the chance of each value of the attribute at `position`."""

    def completions(self, case: Ints) -> Ints | None:
        """For one case, many likely ways to complete it: attributes by draws. None if there is no model of that."""

    def scaled(self, factor: float) -> "Unknowns": ...


@dataclass(frozen=True, eq=False)
class ByClass:
    """As in naive Bayes: a value depends on the class alone, so an unknown one adds nothing.

    `frequencies` has each attribute's states by classes.
    """

    frequencies: Sequence[Floats]

    def added(self, states: States) -> None:
        return None

    def chances(self, case: States, estimates: Floats, position: int) -> Floats:
        table = self.frequencies[position]
        return np.asarray(table / table.sum(axis=0) @ estimates)

    def completions(self, case: Ints) -> None:
        return None

    def scaled(self, factor: float) -> "ByClass":
        return self

    @classmethod
    def of(cls, schema: Schema, frequencies: Iterable[Floats]) -> "ByClass":
        """A gap that is a state is no value that could still come in."""
        return cls([table[: each.gap] for each, table in zip(schema.attributes, frequencies, strict=True)])
