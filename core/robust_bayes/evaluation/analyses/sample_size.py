"""Enough cases? Riley and others' (2019) three criteria for a binary outcome."""

import math
from typing import NamedTuple

from ...answers import Json
from ...arrays import total
from ...messages import tr_n
from ...reports import Block, Paragraph, Work
from ...scorecards import Scorecard
from ..metrics.performance import Performance

_SHRINKAGE = 0.9
_OPTIMISM = 0.05  # of Nagelkerke's R²
_MARGIN = 0.05  # of the overall risk


def cases_needed(parameters: int, share: float, r_squared: float) -> tuple[int, int, int]:
    """For little shrinkage, for little optimism, and for a sure overall risk. `r_squared` is Cox and Snell's."""

    def for_shrinkage(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - r_squared / shrinkage)))

    greatest = 1 - math.exp(-2 * _entropy(share))
    optimism = for_shrinkage(r_squared / (r_squared + _OPTIMISM * greatest))
    return for_shrinkage(_SHRINKAGE), optimism, math.ceil((1.96 / _MARGIN) ** 2 * share * (1 - share))


def _entropy(share: float) -> float:
    return -share * math.log(share) - (1 - share) * math.log1p(-share) if 0 < share < 1 else 0.0


class SampleSize(NamedTuple):
    """There are no `criteria` unless the validation shows some signal. Only a fitted model `is_told` of them."""

    cases: int
    parameters: int
    r_squared: float
    criteria: tuple[int, ...]
    is_told: bool

    @classmethod
    def of(cls, card: Scorecard, parameters: int, performance: Performance) -> "SampleSize":
        assert performance.estimates is not None
        label = performance.positive
        tried = performance.estimates.against_the_rest(label)
        r_squared = 0.0
        if len(tried):
            gain = _entropy(tried.class_sizes[1] / tried.mass) - total(tried.log_losses(), tried.masses) / tried.mass
            r_squared = 1 - math.exp(min(-2 * gain, 700))
        share = float(card.census.classes[label] / card.census.classes[:-1].sum())
        has_signal = 1e-6 < r_squared < 0.95 * (1 - math.exp(-2 * _entropy(share)))
        criteria = cases_needed(parameters, share, r_squared) if has_signal else ()
        return cls(card.census.cases - card.census.missing_classes, parameters, r_squared, criteria, card.is_calibrated)

    @property
    def needed(self) -> int | None:
        return max(self.criteria, default=None)

    @property
    def is_enough(self) -> bool:
        return self.cases >= (self.needed or 0)

    def figures(self) -> Json:
        figures = {"cases": self.cases, "needed": self.needed, "parameters": self.parameters}
        return {"sample_size": figures | {"r_squared": self.r_squared, "criteria": self.criteria}}

    def in_a_sentence(self) -> str:
        if self.needed is None or not self.is_told:
            return ""
        if self.is_enough:
            return tr_n(
                "Its {cases:,} training cases are enough: {count} parameter needs about {needed:,}.",
                "Its {cases:,} training cases are enough: {count} parameters need about {needed:,}.",
                self.parameters,
                cases=self.cases,
                needed=self.needed,
            )
        return tr_n(
            "Its {cases:,} training cases are too few: {count} parameter needs about {needed:,}.",
            "Its {cases:,} training cases are too few: {count} parameters need about {needed:,}.",
            self.parameters,
            cases=self.cases,
            needed=self.needed,
        )

    @property
    def methods(self) -> Paragraph | None:
        text = tr_n(
            "By Riley and others' (2019) three criteria, {count} candidate parameter and a validated Cox–Snell R² of "
            "{r_squared:.2f} call for {needed:,} cases; there were {cases:,}.",
            "By Riley and others' (2019) three criteria, {count} candidate parameters and a validated Cox–Snell R² of "
            "{r_squared:.2f} call for {needed:,} cases; there were {cases:,}.",
            self.parameters,
            r_squared=self.r_squared,
            needed=self.needed or 0,
            cases=self.cases,
        )
        return Paragraph(text, (Work.RILEY_SIZE,)) if self.needed else None

    def report(self) -> list[Block]:
        return []  # the verdict and the methods say it
