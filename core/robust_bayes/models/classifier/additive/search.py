"""Which terms are in the model: attributes that their gaps leave out, pairs, and forward selection."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np

from ....arrays import Floats
from ....classifier_kinds import Trend
from ....messages import tr
from ....variables import FEWEST_NAMED
from .backfitting import PAIR_SIZE_PRIOR, Backfit
from .bases import PairSide, own_bases, pair_bases, pair_side
from .scales import Scale
from .terms import Directions, Term, averaged

_LEEWAY = 0.3  # in log-likelihood, so that an idle attribute is not blamed on a few gaps
_PRICE_OF_A_PAIR = 3
_STRONGEST = 16  # attributes, whose pairs are tried
_SHORTLISTED = 12
_PAIRS_A_ROUND = 4
_FIRST_STEP = 0.7


def own_term(scale: Scale, fit: Backfit, target: int) -> Term:
    """`target` is the class that a shape speaks of."""
    term = Term([scale], own_bases(scale), len(fit.scores))
    term.is_open = scale.is_open
    if scale.shape and len(fit.scores) > 1:
        term.trend = target, scale.shape
    elif scale.shape:
        term.trend = 0, scale.shape if target else opposite(scale.shape)
    term.read(fit.sample)
    return term


def opposite(trend: Trend) -> Trend:
    return "falling" if trend == "rising" else "rising" if trend == "falling" else trend


def pair_term(first: PairSide, second: PairSide, fit: Backfit) -> Term:
    term = Term([first, second], pair_bases(first, second), len(fit.scores))
    term.read(fit.sample)
    if not (first.is_ordered or second.is_ordered):  # else a cell leans on its neighbours
        term.is_open = fit.sample.people_in(term.cells, term.size) >= FEWEST_NAMED
    return term


def costs_too_much(term: Term, table: Floats, fit: Backfit, residuals: Floats, caution: float) -> bool:
    """Whether an attribute gains less than its gaps could cost."""
    return bool(caution) and max(term.gain, 0) + _LEEWAY < caution * fit.price_of_gaps(term, table, residuals)


def leave_out(fit: Backfit, caution: float, required: Collection[int]) -> list[Term]:
    """Removes the attributes that are not worth their gaps, unless that is all of them, and returns their terms."""
    residuals = fit.slopes()[0]
    free = (term for term in fit.terms if term.axes[0].position not in required)
    left_out = [term for term in free if costs_too_much(term, term.table[:, :-1], fit, residuals, caution)]
    if len(left_out) in (0, len(fit.terms)):
        return []
    for term in left_out:
        fit.remove(term)
    fit.sweep(4)
    return left_out


class _Screen:
    """A quick gain for a pair that is not in the model. It takes every score's information to be spread alike."""

    def __init__(self, term: Term, information: Floats) -> None:
        self.term = term
        self._information = term.sums(information) + 1e-12
        self._totals = self._information.sum(axis=1, keepdims=True)
        self._directions = Directions(term.bases, self._information.sum(axis=0, keepdims=True) / self._totals.sum())

    def gain(self, residuals: Floats) -> float:
        sums = self.term.sums(residuals)
        signal = self._directions.along(sums - self._information * (sums.sum(axis=1, keepdims=True) / self._totals))
        evidence, _ = self._directions.evidence(signal, self._totals * self._directions.precisions)
        return averaged(evidence, PAIR_SIZE_PRIOR, self._directions.prices)[0]


def add_pairs(fit: Backfit, own: Mapping[Term, Scale], caution: float, most: int) -> None:
    """Adds pairs in rounds, each when it gains enough beside those already in. A pair brings in both its attributes."""
    sides: dict[Term, PairSide] = {}
    screens: dict[tuple[Term, Term], _Screen] = {}
    chosen: dict[Term, tuple[Term, Term]] = {}
    while len(chosen) < most:
        residuals, information = fit.slopes()
        gains = {}
        for both in combinations(_strongest(own, chosen), 2):
            if both not in chosen.values() and both[0].axes[0].position != both[1].axes[0].position:
                fit.progress(tr("Trying the pairs"), 0)
                if both not in screens:
                    sides |= {term: pair_side(own[term]) for term in both if term not in sides}
                    screens[both] = _Screen(pair_term(sides[both[0]], sides[both[1]], fit), information)
                gains[both] = screens[both].gain(residuals)
        before = len(chosen)
        for both in sorted(gains, key=lambda both: -gains[both])[:_SHORTLISTED]:
            if gains[both] <= _PRICE_OF_A_PAIR or len(chosen) >= min(before + _PAIRS_A_ROUND, most):
                break
            pair = screens[both].term
            slopes = fit.slopes()
            mean = fit.weigh(pair, slopes)
            margin = pair.gain - _PRICE_OF_A_PAIR
            if margin > 0 and (not caution or margin > caution * fit.price_of_gaps(pair, mean, slopes[0])):
                fit.step(pair, mean, _FIRST_STEP)
                fit.terms += [pair, *(term for term in both if term not in fit.terms)]
                chosen[pair] = both
        if len(chosen) == before:
            return
        fit.sweep(5)


def _strongest(own: Mapping[Term, Scale], chosen: Mapping[Term, tuple[Term, Term]]) -> list[Term]:
    """An attribute with a shape joins no pair, which could bend it back."""
    strengths = {term: size_of(term.table[:, :-1], term.occupancy) for term, scale in own.items() if not scale.shape}
    for pair, both in chosen.items():
        for term in both:
            strengths[term] += size_of(pair.table[:, :-1], pair.occupancy)
    strongest = set(sorted(strengths, key=lambda term: -strengths[term])[:_STRONGEST])
    return [term for term in strengths if term in strongest]


def size_of(table: Floats, shares: Floats) -> float:
    """The standard deviation of an effect over the cases, in log-odds."""
    return float(np.sqrt((table**2 @ shares).mean()))


def forward(
    fit: Backfit, terms: Mapping[int, Sequence[Term]], required: Sequence[int], most: int, caution: float
) -> list[int]:
    """The attributes in the order of their gain beside those already chosen. `terms` has each one's."""
    chosen = list(required)
    fit.terms += [term for position in chosen for term in terms[position]]
    fit.sweep(4)
    while len(chosen) < min(most, len(terms)):
        slopes = fit.slopes()
        means = {term: fit.weigh(term, slopes) for at in terms if at not in chosen for term in terms[at]}
        ranked = sorted(means, key=lambda term: -round(term.gain, 6))
        useful = (term for term in ranked if term.gain > 0)
        best = next((term for term in useful if not costs_too_much(term, means[term], fit, slopes[0], caution)), None)
        if best is None:
            return chosen or [ranked[0].axes[0].position if ranked else 0]  # a model needs one attribute
        chosen.append(best.axes[0].position)
        fit.terms += terms[chosen[-1]]
        fit.sweep(3, short=0)
    return chosen
