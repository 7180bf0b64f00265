"""Scores that the training gaps can pull down and up, as an additive model's are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints


def widths(pulls: Floats, gap_bias: Floats | float | None) -> tuple[Floats, Floats]:
    """How far below and above its best a score can lie. `pulls` has the most fall, the most rise, and the spread.

    Under a gap bias G, a mean can move by no more than (G − 1) / √(3 G) standard deviations, and by no more than it
    would if the values lay at the two ends alone. A Newton step overshoots, so a pull t is softened to log(1 + t).
    """
    down, up, spread = pulls
    if gap_bias is None:
        return np.log1p(down), np.log1p(up)
    cap = (gap_bias - 1) / np.sqrt(3 * gap_bias) * spread
    product = (gap_bias - 1) * down * up
    below = np.minimum(cap, product / (gap_bias * up + down + 1e-12))
    above = np.minimum(cap, product / (gap_bias * down + up + 1e-12))
    return np.log1p(below), np.log1p(above)


@dataclass(frozen=True, eq=False)
class Pulled:
    """`pulls` are three of terms by rows by classes, and their widths are multiplied by the `slope`.

    With a `unit`, the scores were rounded to whole points, by these `remainders`, and their bounds are rounded alike.
    """

    best: Floats
    pulls: Floats
    remainders: Floats
    unit: float = 0
    slope: float = 1

    @classmethod
    def of(cls, best: Floats, pulls: Floats, remainders: Floats | None = None, unit: float = 0) -> "Pulled":
        """From tables of cells by classes, without their last row."""
        remainders = np.zeros_like(best) if remainders is None else remainders
        tables = np.pad(np.array([best, remainders, *pulls]), ((0, 0), (0, 1), (0, 0)))
        return cls(tables[0], tables[2:, None], tables[1:2], unit)

    @property
    def weight(self) -> float:
        return float(np.abs(self.best).max() + self.pulls.max())

    @property
    def has_gaps(self) -> bool:
        return bool(self.pulls.any())

    def bounds(self, gap_bias: Floats | float | None) -> tuple[Floats, Floats]:
        below, above = widths(self.pulls, gap_bias)
        if self.unit:
            below = -self.unit * np.round((self.remainders - below) / self.unit)
            above = self.unit * np.round((self.remainders + above) / self.unit)
        return self.best - self.slope * below.sum(axis=0), self.best + self.slope * above.sum(axis=0)

    def scaled(self, factor: float) -> "Pulled":
        return replace(self, best=factor * self.best, slope=factor * self.slope)

    @classmethod
    def sum_at(cls, parts: Sequence[tuple["Pulled", Ints]]) -> "Pulled":
        """The effects of one scorecard have the same unit and slope."""
        return replace(
            parts[0][0],
            best=np.sum([scores.best.take(cells, axis=0, mode="clip") for scores, cells in parts], axis=0),
            pulls=np.concatenate([scores.pulls.take(cells, axis=2, mode="clip") for scores, cells in parts], axis=1),
            remainders=np.concatenate([scores.remainders.take(cells, axis=1, mode="clip") for scores, cells in parts]),
        )
