"""Recalibration replaces each score s by a + k s. Bounds go through the same map, so the guarantee stays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..decisions import ClassBounds
from ..errors import Action, Remedy, RocError
from ..messages import numeral, tr, tr_n
from ..phrases import listed, named, percent, quoted
from .scorecard import Scorecard


class Recalibration(NamedTuple):
    """`shares` are the classes' in the population that it is for. Without a `source` file, they were stated."""

    intercepts: tuple[float, ...]
    slope: float
    shares: tuple[float, ...]
    source: str = ""
    cases: int = 0

    @classmethod
    def to_prevalence(cls, classes: Sequence[str], now: Floats, stated: Mapping[str, float]) -> "Recalibration":
        """Classes that are not named share the rest, in their present proportions."""
        if unknown := [name for name in stated if name not in classes]:
            text = tr(
                "The prevalence names {unknown}, but the classes are {classes}.",
                unknown=named(unknown),
                classes=named(classes, 20),
            )
            raise RocError(text, Remedy(Action.DROP_PREVALENCE))
        wanted = np.array([stated.get(name, 0) for name in classes], float)
        rest = 1 - sum(stated.values())
        if not (abs(rest) < 1e-3 if wanted.all() else rest > 1e-12):
            raise RocError(
                tr(
                    "The prevalences add up to {total:g}. They must reach 1 only if every class is named.",
                    total=1 - rest,
                )
            )
        if not now.all():
            raise RocError(tr("A prevalence cannot be set, as a class has no training case."))
        if not wanted.all():
            wanted = np.where(wanted > 0, wanted, rest * now / now[wanted == 0].sum())
        wanted /= wanted.sum()
        return cls(tuple(np.log(wanted / now).tolist()), 1.0, tuple(wanted.tolist()))

    def applied(self, card: Scorecard) -> Scorecard:
        slope = self.slope
        classes, scale = _raised(card.classes, slope)
        return replace(
            card,
            classes=classes,
            intercepts=slope * card.intercepts + self.intercepts + np.log(scale),
            effects=[each._replace(weight=each.weight and slope * each.weight) for each in card.effects],
            scores=[each.scaled(slope) for each in card.scores],
            start_doubt=card.start_doubt and card.start_doubt.scaled(slope),
            unknowns=card.unknowns.scaled(slope),
            points=card.points and card.points._replace(unit=slope * card.points.unit),
            is_calibrated=card.is_calibrated or bool(self.source),
            population=self.shares,
        )

    def in_a_sentence(self, classes: Sequence[str]) -> str:
        shares = list(zip(classes, self.shares, strict=True))[1 if len(classes) == 2 else 0 :]
        stated = listed((f"{percent(share, 1)} {quoted(name)}" for name, share in shares), 6)
        if not self.source:
            return tr("The risks were moved to a stated prevalence of {shares}.", shares=stated)
        if self.slope == 1:
            return tr_n(
                "The level of the risks was recalibrated on {count} case of {file}, with {shares}.",
                "The level of the risks was recalibrated on {count} cases of {file}, with {shares}.",
                self.cases,
                file=self.source,
                shares=stated,
            )
        return tr_n(
            "The level and spread (slope {slope:.2f}) of the risks were recalibrated on {count} case of {file}, with "
            "{shares}.",
            "The level and spread (slope {slope:.2f}) of the risks were recalibrated on {count} cases of {file}, with "
            "{shares}.",
            self.cases,
            slope=self.slope,
            file=self.source,
            shares=stated,
        )

    def as_a_formula(self, classes: Sequence[str], positive: int) -> str:
        """The correction, for a reader who wants to apply it."""
        if len(classes) == 2:
            shift = self.intercepts[positive] - self.intercepts[1 - positive]
            values = {"outcome": quoted(classes[positive]), "sign": "−" if shift < 0 else "+", "shift": abs(shift)}
            if self.slope == 1:
                return tr("The new log-odds of {outcome} are the old {sign} {shift:.3f}.", **values)
            return tr(
                "The new log-odds of {outcome} are {slope:.3f} × the old {sign} {shift:.3f}.",
                slope=self.slope,
                **values,
            )
        by_class = zip(map(quoted, classes), self.intercepts, strict=True)
        shifts = listed(
            (tr("{score} for {outcome}", score=numeral(shift, "+.3f"), outcome=name) for name, shift in by_class), 30
        )
        if self.slope == 1:
            return tr("Each new log-probability is the old, with {shifts}, scaled to add up to one.", shifts=shifts)
        return tr(
            "Each new log-probability is {slope:.3f} × the old, with {shifts}, scaled to add up to one.",
            slope=self.slope,
            shifts=shifts,
        )

    def figures(self, classes: Sequence[str]) -> dict[str, Any]:
        by_class = {key: dict(zip(classes, getattr(self, key), strict=True)) for key in ("intercepts", "shares")}
        return {"source": self.source or None, "cases": self.cases, "slope": self.slope, **by_class}


def _raised(classes: ClassBounds, slope: float) -> tuple[ClassBounds, float]:
    """The class bounds to a power, divided by a scale that keeps them under 1; and that scale.

    Beyond two classes, propagation gives all the cases without a class to one rival. That is the worst case only
    for a convex map, so for a slope under 1 the upper bounds follow the tangent, which lies above the power.
    """
    if slope == 1:
        return classes, 1
    lower: Floats = classes.lower**slope
    upper: Floats = classes.upper**slope
    if slope < 1 and len(lower) > 2:
        upper = lower * (1 + slope * (classes.upper / classes.lower - 1))
    scale = float(lower.sum() + (upper - lower).max())
    return ClassBounds(lower / scale, upper / scale), scale
