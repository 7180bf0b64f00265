"""A points score: an additive model of two classes, in a few steps at round numbers, rounded to whole points."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ....arrays import Floats
from ....classifier_kinds import Trend
from ....decisions import by_class, probability
from ....errors import checked
from ....newton import LogisticLoss, minimize
from ....phrases import roundest
from ....scorecards import Census, PointsTable, Pulled, Scorecard
from ....variables import Cases
from .model import AdditiveModel
from .monotone import monotone
from .scales import Scale
from .terms import Term

WIDEST_POINTS = 10  # that the widest attribute spans
_PRICE_OF_A_TURN = 3  # in log-likelihood; a curve that gains less by going up and down is made monotone
_PRICE_OF_A_CUT = 0.5
_MOST_CUTS = 3
_LEAST_SHARE = 0.05  # of the cases, in a step
_REACH = 0.02  # the share of the cases by which rounding may move a cut


def _curve(term: Term, scale: Scale) -> tuple[Floats, Floats]:
    """The ordered cells' scores and information."""
    cells = slice(scale.axis.value_cells)
    return term.table[0, cells], term.totals.information[0, cells]


def trend_of(term: Term, scale: Scale) -> Trend | None:
    """The way in which the second class's log-odds go, unless they clearly go both ways."""
    if term.trend:
        return term.trend[1]
    if not len(scale.values):
        return None
    curve, information = _curve(term, scale)
    rising, falling = (information @ (monotone(curve, information, way) - curve) ** 2 / 2 for way in (True, False))
    if min(rising, falling) > _PRICE_OF_A_TURN:
        return None
    return "rising" if rising <= falling else "falling"


def steps_of(term: Term, scale: Scale, trend: Trend | None, cases: Cases) -> tuple[float, ...]:
    """The round cut points of the few steps that fit the curve best."""
    curve, information = _curve(term, scale)
    if trend in ("rising", "falling"):
        curve = monotone(curve, information, trend == "rising")
    shares, weights, sums = (
        np.append(0, each.cumsum()) for each in (scale.shares[: len(curve)], information, information * curve)
    )
    shares /= shares[-1]
    places = np.unique(np.searchsorted(shares, np.arange(_LEAST_SHARE, 1 - _LEAST_SHARE / 2, _LEAST_SHARE) - 1e-9))
    best: tuple[float, Sequence[int]] = (-np.inf, ())
    for count in range(min(_MOST_CUTS, len(places)) + 1):
        ends = np.array([(0, *cuts, len(curve)) for cuts in combinations(places.tolist(), count)])
        ends = ends[(np.diff(shares[ends]) >= _LEAST_SHARE - 1e-9).all(axis=1)]
        if len(ends):
            gains = (np.diff(sums[ends]) ** 2 / np.diff(weights[ends])).sum(axis=1) / 2 - _PRICE_OF_A_CUT * count
            best = max(best, (gains.max(), ends[gains.argmax(), 1:-1].tolist()))
    attribute = scale.axis.attribute
    coded = cases.columns[attribute.name]
    numbers = coded.numbers[coded.codes]
    numbers = np.sort(numbers[~np.isnan(numbers)])
    return tuple(sorted({_round_cut(attribute.cut_points[end - 1], numbers) for end in best[1]}))


def _round_cut(cut: float, numbers: Floats) -> float:
    below = int(np.searchsorted(numbers, cut, side="right"))
    reach = int(_REACH * len(numbers))
    return roundest(
        float(numbers[max(below - 1 - reach, 0)]), float(numbers[min(below + reach, len(numbers) - 1)]), cut
    )


def in_points(model: AdditiveModel, census: Census, target: int) -> Scorecard:
    """Rounding keeps the order, so the rounded bounds hold the points of every filling."""
    parent = model.scorecard(census)
    sign = 1 if target else -1
    tables = [sign * scores.best[:, 1] for scores in parent.scores]
    unit = max(float(np.ptp(table)) for table in tables) / WIDEST_POINTS or 1
    points = [np.floor((table - table.min()) / unit + 0.5).astype(int) for table in tables]
    scores = []
    totals = np.zeros(len(model.fit.sample))
    for term, exact, table, own in zip(model.terms, parent.scores, tables, points, strict=True):
        rounded = sign * unit * (own - own[-1])
        remainders = sign * (table - table.min() - unit * own)
        best, remainders = (by_class(each[None, :-1]).T for each in (rounded, remainders))
        scores.append(Pulled.of(best, checked(Pulled, exact).pulls[:, 0, :-1], remainders, unit))
        totals += rounded[term.axes[0].cells(model.fit.sample.states[term.axes[0].position]).clip(max=term.size)]
    # The start is fitted again, so that the rounded risks are on average those of the parent.
    loss = LogisticLoss(np.ones((1, len(totals))), probability(model.scores[1]), model.fit.sample.weights, totals)
    start = parent.starting_scores
    start[1] = minimize(loss, start[1:]).point[0]
    return replace(
        parent,
        intercepts=start - np.log(parent.classes.lower),
        effects=[effect._replace(weight=None) for effect in parent.effects],
        scores=scores,
        points=PointsTable(target, unit, points),
    )
