"""A points score: the weighted classifier of two classes, rounded to whole points."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import Note, RocError
from ...phrases import named
from ...scorecards import LogProbabilities, PointsTable, Scorecard, rare_states
from ...variables import FEWEST_NAMED, Cases, Schema
from .model import Classifier, Fit
from .naive_bayes.weighted import Weighting

WIDEST = 10  # the points that the widest attribute spans


@dataclass(frozen=True)
class Points(Weighting):
    """The points speak for the `target` class."""

    target: int = 1

    held_fixed = "the cut points, weights and scale"

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"a points score, with caution {self.caution:g}"

    def scorecard(self, classifier: Classifier) -> Scorecard:
        parent = super().scorecard(classifier)
        return rounded(parent, self.target, *scale_of(parent, self.target))

    def methods(self) -> list[str]:
        return [
            *super().methods(),
            f"The evidence was scaled so that the widest predictor spans {WIDEST} points, and rounded. An unknown "
            "value got the points of no evidence. Every result is that of the rounded score.",
        ]

    def notes(self, classifier: Classifier) -> list[Note]:
        attributes = enumerate(classifier.schema.attributes)
        rare = [each.title for at, each in attributes if rare_states(classifier.scorecard, at).any()]
        text = f"Under {FEWEST_NAMED} cases had some values of {named(rare, 4)}. A card gives those the points of an"
        note = Note(f"{text} unknown value, unlike RoC's own answers. Merge them with others.", warning=True)
        return [*super().notes(classifier), *([note] if rare else [])]

    def updated(self, before: Schema, after: Schema, cases: Cases) -> tuple[Fit, list[Note]]:
        if after.classes != before.classes:
            raise RocError("A points score cannot take new classes. Learn anew.")
        fit, notes = super().updated(before, after, cases)
        return fit, [*notes, Note("The points are rounded anew, so print the card again.")]


def _evidence(card: Scorecard, effect: int, target: int) -> np.ndarray:
    """The lower, upper and best log-odds of each cell, and last of no evidence."""
    lower, upper, best = np.hsplit(card.table(effect), 3)
    other = 1 - target
    return np.array(
        [lower[:, target] - upper[:, other], upper[:, target] - lower[:, other], best[:, target] - best[:, other]]
    )


def scale_of(parent: Scorecard, target: int) -> tuple[float, list[float]]:
    """The log-odds of one point, and for each effect the log-odds of no points."""
    best = [_evidence(parent, at, target)[2] for at in range(len(parent.effects))]
    return max(max(float(np.ptp(each)) for each in best), 1e-6) / WIDEST, [float(each.min()) for each in best]


def rounded(parent: Scorecard, target: int, unit: float, floors: list[float]) -> Scorecard:
    """Rounding keeps the order, so on this scale the rounded bounds hold the points of every filling."""
    tables = {}
    points = []
    intercepts = parent.intercepts.copy()
    for at, (effect, floor) in enumerate(zip(parent.effects, floors, strict=True)):
        whole = np.floor((_evidence(parent, at, target) - floor) / unit + 0.5 + 1e-9)
        table = np.zeros((effect.size, 3, 2))
        table[:, :, target] = unit * (whole[:, :-1] - whole[2, -1]).T
        tables[effect._replace(weight=None)] = table.reshape(-1, 6)
        intercepts[target] += floor + unit * whole[2, -1]
        points.append(whole[2].astype(int))
    card = replace(parent, intercepts=intercepts, points=PointsTable(target, unit, points))
    scores = [LogProbabilities.between(*np.hsplit(table, 3)) for table in tables.values()]
    return replace(card, effects=list(tables), scores=scores)
