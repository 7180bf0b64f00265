"""Whether the predictors foretell who is lost to follow-up, and if so, strata of cases that are lost alike."""

import math
from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from ...arrays import Floats, Ints, or_ones, product
from .survival import Ending, Followed

STRATA = 5
_SIGNIFICANT = 0.01  # shared among the predictors
_WORTH_SCORING = 0.05
_MOST_SCORED = 20
_FEWEST_LOST = 20
_FEWEST_EXPECTED = 5  # losses in a cell, for the test; smaller cells are pooled
_PRIOR_LOSSES = 2  # which shrink a small cell's rate towards the usual one
_ROUNDS = 3


def fifths(values: Floats, masses: Floats | Ints) -> Ints:
    """Each value's fifth, from 0. Equal values share one."""
    places = np.unique(values, return_inverse=True)[1]
    sizes = np.bincount(places, masses)
    middles = (sizes.cumsum() - sizes / 2) / (sizes.sum() or 1)
    return np.asarray(np.minimum((STRATA * middles.round(9)).astype(np.intp), STRATA - 1)[places])


def _expected_losses(followed: Followed, places: Ints, masses: Floats | Ints, rates: Floats) -> Floats:
    """Breslow's estimate for each case, given its relative rate. `places` rank the times."""
    is_censored = followed.endings == Ending.CENSORED
    exposed = np.bincount(places, masses * rates * followed.is_known)
    at_risk = exposed[::-1].cumsum()[::-1] - exposed + np.bincount(places, masses * rates * is_censored)
    lost = np.bincount(places, masses * followed.is_lost)
    hazards = np.divide(lost, at_risk, out=np.zeros(len(lost)), where=lost > 0)
    reached = hazards.cumsum()[places] - hazards[places] * ~is_censored  # at a tied time, events come first
    return np.asarray(masses * rates * reached * followed.is_known)


def _log_rank_p(cells: Ints, lost: Floats | Ints, expected: Floats) -> float:
    """By the sum of (O − E)² / E, and Wilson and Hilferty's approximation to χ²."""
    table = np.array([np.bincount(cells, lost), np.bincount(cells, expected)])
    is_large = table[1] >= _FEWEST_EXPECTED
    table = np.column_stack([table[:, is_large], table[:, ~is_large].sum(axis=1)])
    observed, wanted = table[:, table[1] >= _FEWEST_EXPECTED]
    if (freedom := len(observed) - 1) < 1:
        return 1.0
    mean_square = float(((observed - wanted) ** 2 / wanted).sum()) / freedom
    variance = 2 / (9 * freedom)
    return NormalDist().cdf((1 - variance - mean_square ** (1 / 3)) / math.sqrt(variance))


def stratified(followed: Followed, cells: Mapping[str, Ints], counts: Ints | None, sampling: Floats | None) -> Followed:
    """With fifths by a score for being lost, if some predictor foretells that. `cells` groups each one's values."""
    cases = or_ones(counts, len(followed.times))
    lost = cases * followed.is_lost
    if lost.sum() < _FEWEST_LOST:
        return followed._replace(strata=None, foretold_by=())
    places = np.unique(np.nan_to_num(followed.times), return_inverse=True)[1]
    rates = np.ones(len(cases))
    expected = _expected_losses(followed, places, cases, rates)
    p_values = {name: _log_rank_p(own, lost, expected) for name, own in cells.items()}
    ranked = sorted(p_values, key=lambda name: (p_values[name], name))[:_MOST_SCORED]
    foretelling = tuple(name for name in ranked if p_values[name] * len(cells) < _SIGNIFICANT)
    if not foretelling:
        return followed._replace(strata=None, foretold_by=())
    factors = {name: np.ones(cells[name].max() + 1) for name in ranked if p_values[name] < _WORTH_SCORING}
    for name in list(factors) * _ROUNDS:
        own = cells[name]
        others = rates / factors[name][own]
        expected = _expected_losses(followed, places, cases, rates) / factors[name][own]
        factors[name] = (np.bincount(own, lost) + _PRIOR_LOSSES) / (np.bincount(own, expected) + _PRIOR_LOSSES)
        rates = others * factors[name][own]
    masses = or_ones(product(counts, sampling), len(cases)) * followed.is_known
    return followed._replace(strata=fifths(np.log(rates).round(9), masses), foretold_by=foretelling)
