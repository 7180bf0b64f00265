"""How far a risk moves when the classifier is learned from bootstrap samples of its cases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..decisions import probability


class SamplingRanges(NamedTuple):
    """At each of the `log_odds` of the `target` class, the middle 95% of the changes in bootstrap samples.

    `mean_change` is of the risk itself, and `changed_answers` is a share.
    """

    target: int
    log_odds: tuple[float, ...]
    below: tuple[float, ...]
    above: tuple[float, ...]
    samples: int
    mean_change: float
    changed_answers: float

    def around(self, risk: float) -> tuple[float, float]:
        risk = min(max(risk, 1e-12), 1 - 1e-12)
        log_odds = np.log(risk / (1 - risk))
        ends = [log_odds + np.interp(log_odds, self.log_odds, side) for side in (self.below, self.above)]
        low, high = probability(np.array(ends)).tolist()
        return min(low, risk), max(high, risk)

    def by_class(self, classes: Sequence[str], risks: Sequence[float]) -> dict[str, tuple[float, float]]:
        low, high = self.around(risks[self.target])
        other = {classes[1 - self.target]: (1 - high, 1 - low)} if len(classes) == 2 else {}
        return {classes[self.target]: (low, high), **other}

    def mapped(self, intercepts: Sequence[float], slope: float) -> "SamplingRanges | None":
        """The ranges after a recalibration. Beyond two classes, they do not follow from it."""
        if len(intercepts) > 2:
            return None
        shift = intercepts[self.target] - intercepts[1 - self.target]
        log_odds = tuple(shift + slope * each for each in self.log_odds)
        below, above = (tuple(slope * each for each in side) for side in (self.below, self.above))
        return self._replace(log_odds=log_odds, below=below, above=above)
