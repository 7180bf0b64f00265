"""The points score of release 1.2: the weighted classifier of two classes, rounded to whole points."""

from dataclasses import replace

import numpy as np

from ....scorecards import LogProbabilities, PointsTable, Scorecard

_WIDEST = 10  # the points that the widest attribute spans


def _evidence(card: Scorecard, effect: int, target: int) -> np.ndarray:
    """The lower, upper and best log-odds of each cell, and last of no evidence."""
    lower, upper, best = np.hsplit(card.table(effect), 3)
    other = 1 - target
    return np.array(
        [lower[:, target] - upper[:, other], upper[:, target] - lower[:, other], best[:, target] - best[:, other]]
    )


def _scale_of(parent: Scorecard, target: int) -> tuple[float, list[float]]:
    """The log-odds of one point, and for each effect the log-odds of no points."""
    best = [_evidence(parent, at, target)[2] for at in range(len(parent.effects))]
    return max(max(float(np.ptp(each)) for each in best), 1e-6) / _WIDEST, [float(each.min()) for each in best]


def rounded(parent: Scorecard, target: int) -> Scorecard:
    """Rounding keeps the order, so on this scale the rounded bounds hold the points of every filling."""
    unit, floors = _scale_of(parent, target)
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
