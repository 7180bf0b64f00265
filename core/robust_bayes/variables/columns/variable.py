"""A variable: everything needed to turn a cell into a state, in any file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...classifier_kinds import Binning
from ...messages import numeral, tr
from ...options import Gaps, Kind
from ...phrases import number_text, roundest

GAP_STATE = "(no value)"


@dataclass(frozen=True, kw_only=True)
class Matching:
    """Which cells are gaps, and whether spellings that differ only slightly are told apart."""

    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    exact: bool = False
    zeros: bool = False  # whether leading zeros tell codes apart
    numeric: bool = False  # whether a number may come with a limit sign or a unit
    unit: str = ""


@dataclass(frozen=True, kw_only=True)
class Variable:
    """A discrete variable has `labels`, and `keys` from each value to its label's position.

    A continuous one has `cut_points`, and also `binning` unless the user typed them.
    Its `extent` is the least and the greatest value that a classifier has learned from.
    """

    name: str
    kind: Kind
    matching: Matching = field(default_factory=Matching)
    labels: tuple[str, ...] = ()
    keys: Mapping[str, int] = field(default_factory=dict)
    later_labels: Mapping[str, str] = field(default_factory=dict)  # by key, for renamed values that no case has yet
    codes: Mapping[str, str] = field(default_factory=dict)  # the label that an SPSS or Stata file gave each code
    cut_points: tuple[float, ...] = ()
    shown_cuts: tuple[float, ...] = ()  # rounder numbers that cut the training cases alike
    binning: Binning | None = None
    bins: int = 0
    extent: tuple[float, ...] = ()
    gaps: Gaps = "unknown"
    label: str = ""
    unit: str = ""

    @property
    def title(self) -> str:
        """Its name in tables and plots."""
        text = self.label or self.name
        return f"{text} ({self.unit})" if self.unit and f"({self.unit})" not in text else text

    @property
    def extent_text(self) -> str:
        form = ".5g" if max(map(abs, self.extent), default=0) < 1e5 else ",.7g"
        ends = [numeral(end, form) for end in self.extent]
        return tr("{low} to {high}", low=ends[0], high=ends[1]) if ends else ""

    @property
    def is_continuous(self) -> bool:
        return self.kind == "continuous"

    @property
    def has_an_order(self) -> bool:
        return self.kind != "nominal" or len(self.labels) == 2

    @property
    def is_cut_by_class(self) -> bool:
        return self.binning in ("mdl", "adaptive", "smooth", "round")

    @property
    def is_smooth(self) -> bool:
        """Whether its bins are the fine grid behind a curve, which users never see as states."""
        return self.binning == "smooth"

    @property
    def shown_states(self) -> tuple[str, ...]:
        """The states as they are shown. Priors go by the exact `states`."""
        return replace(self, cut_points=self.shown_cuts).states if self.shown_cuts else self.states

    def about(self, cut: int) -> float:
        """A round number near one of the cut points, and nearer to it than to the others."""
        least, most = self.extent or (self.cut_points[0], self.cut_points[-1])
        before, point, after = (least, *self.cut_points, most)[cut : cut + 3]
        reach = min(gap for gap in (point / 2 - before / 2, after / 2 - point / 2, np.inf) if gap > 0)
        return roundest(point - reach, point + reach, point) if reach < np.inf else point

    @cached_property
    def size(self) -> int:
        """The number of states."""
        values = len(self.cut_points) + 1 if self.is_continuous else len(self.labels)
        return values + (self.gaps == "state")

    @property
    def gap(self) -> int:
        """The code of an empty cell: the last state if gaps are one, otherwise one past it."""
        return self.size - (self.gaps == "state")

    @property
    def unseen(self) -> int:
        """The code of a value that the variable does not know."""
        return self.size + 1

    @property
    def absent(self) -> int:
        """The code of every case in a file that lacks the column."""
        return self.size + 2

    @property
    def pending(self) -> int:
        """The code of a value that will be recorded, and is not yet known."""
        return self.size + 3

    @property
    def states(self) -> tuple[str, ...]:
        labels = bin_labels(self.cut_points) if self.is_continuous else self.labels
        if self.gaps != "state":
            return labels
        return (*labels, GAP_STATE if GAP_STATE not in labels else f"({GAP_STATE})")

    def spelling_of(self, state: int) -> str:
        """A text that is read as this state. Its label may not be one, if states were renamed."""
        return next((key for key, position in self.keys.items() if position == state), self.labels[state])

    def extended_to(self, numbers: Floats) -> "Variable":
        """The variable with its extent widened to these numbers, ignoring NaN."""
        least, most = (float(end.reduce(numbers, initial=np.nan)) for end in (np.fmin, np.fmax))
        if not self.is_continuous or np.isnan(least):
            return self
        return replace(self, extent=(min((least, *self.extent)), max((most, *self.extent))))

    def cut_at(self, cut_points: tuple[float, ...]) -> "Variable":
        return self if cut_points == self.cut_points else replace(self, cut_points=cut_points, shown_cuts=())


def bin_labels(cut_points: tuple[float, ...]) -> tuple[str, ...]:
    """Labels of bins closed on the right, with as many digits as it takes to tell the cuts apart."""
    if not cut_points:
        return ("any value",)
    for digits in range(6, 18):
        cuts = [number_text(float(f"{cut:.{digits}g}")) for cut in cut_points]
        if len(set(cuts)) == len(cuts):
            break
    return (f"≤ {cuts[0]}", *(f"({low}, {high}]" for low, high in pairwise(cuts)), f"> {cuts[-1]}")


def places_of_states(before: Variable, after: Variable) -> Ints:
    """Where each earlier state of a variable, and the gap, is now."""
    position = {state: index for index, state in enumerate(after.states)}
    return np.array([*(position[state] for state in before.states), after.size])


def plausible_range(variable: Variable) -> tuple[float, ...]:
    """The training range, widened by its own width each way. A number beyond is more likely a slip than a case."""
    least, most = variable.extent or (0, 0)
    width = most - least
    return (max(least - width, 0) if least >= 0 else least - width, most + width) if width else ()
