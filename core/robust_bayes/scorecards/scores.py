"""An effect's scores: its best table, and its bounds under a gap bias, whatever made them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from ..arrays import Floats, Ints


class Scores(Protocol):
    """Tables have a column for each class, a row for each cell, and a last row of zeros for a case in no cell."""

    @property
    def best(self) -> Floats: ...

    @property
    def weight(self) -> float:
        """How much the effect counts. At 0 it can be skipped."""

    @property
    def has_gaps(self) -> bool:
        """Whether its bounds depend on the gap bias."""

    def bounds(self, gap_bias: Floats | float | None) -> tuple[Floats, Floats]:
        """The lower and the upper table. An array has a gap bias for each row."""

    def scaled(self, factor: float) -> Self: ...

    @classmethod
    def sum_at(cls, parts: Sequence[tuple[Self, Ints]]) -> Self:
        """Several effects together, with a row for each case. Each comes with the cases' cells."""


class Intervals(NamedTuple):
    """Probabilities, with what is needed to narrow them under a gap bias.

    Each bound supposes that none, or all, of a class's gaps fall in the cell. At the best estimate a `share` of
    them does. If all did the lower bound would grow by `rise`, and if none did the upper one would shrink by `fall`.
    """

    lower: Floats
    upper: Floats
    best: Floats
    share: Floats
    rise: Floats
    fall: Floats

    @classmethod
    def between(cls, lower: Floats, upper: Floats, best: Floats) -> "Intervals":
        """Intervals that close in on the best estimate as the gap bias falls to 1."""
        width = upper - lower
        return cls(lower, upper, best, np.divide(best - lower, width, out=0 * width, where=width > 0), width, width)

    def under(self, gap_bias: Floats | float | None) -> tuple[Floats, Floats]:
        """The bounds if a cell's odds among the gaps are within this factor of its odds at the best estimate."""
        if gap_bias is None:
            return self.lower, self.upper
        inside = self.share
        outside = 1 - self.share
        fewest_inside = inside / (inside + gap_bias * outside)
        fewest_outside = outside / (outside + gap_bias * inside)
        return self.lower + self.rise * fewest_inside, self.upper - self.fall * fewest_outside


@dataclass(frozen=True, eq=False)
class LogProbabilities:
    """Scores that are a sum of terms, each a weight times the log of a probability that lies in an interval.

    The `intervals` are terms by rows by classes.
    """

    weights: Floats
    intervals: Intervals

    @classmethod
    def between(cls, lower: Floats, upper: Floats, best: Floats) -> "LogProbabilities":
        """From tables of scores, without their last row."""
        tables = (np.exp(np.pad(table, ((0, 1), (0, 0))))[None] for table in (lower, upper, best))
        return cls(np.ones(1), Intervals.between(*tables))

    @cached_property
    def best(self) -> Floats:
        return np.asarray((self.weights[:, None, None] * np.log(self.intervals.best)).sum(axis=0))

    @property
    def weight(self) -> float:
        return float(np.abs(self.weights).sum())

    @property
    def has_gaps(self) -> bool:
        return bool(self.intervals.rise[self.weights != 0].any())

    def bounds(self, gap_bias: Floats | float | None) -> tuple[Floats, Floats]:
        # A negative weight swaps a term's bounds.
        first, second = (self.weights[:, None, None] * np.log(end) for end in self.intervals.under(gap_bias))
        return np.minimum(first, second).sum(axis=0), np.maximum(first, second).sum(axis=0)

    def scaled(self, factor: float) -> "LogProbabilities":
        return LogProbabilities(factor * self.weights, self.intervals)

    @classmethod
    def sum_at(cls, parts: Sequence[tuple["LogProbabilities", Ints]]) -> "LogProbabilities":
        taken = [[table.take(cells, axis=1, mode="clip") for table in scores.intervals] for scores, cells in parts]
        intervals = Intervals(*map(np.concatenate, zip(*taken, strict=True)))
        return cls(np.concatenate([scores.weights for scores, _ in parts]), intervals)
