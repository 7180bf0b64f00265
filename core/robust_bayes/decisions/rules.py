"""From intervals to decisions."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import RocError
from ..messages import Later, tr
from ..options import RULE_NAMES, DecisionOptions
from ..phrases import named, with_commas
from ..variables import usual_positive
from .posterior import Posterior, max_of_others, probability

UNDECIDED = -1
MARGIN = 1e-9  # in logs, so that rounding never decides an exact tie
_FAINTEST = 600.0


def decide(posterior: Posterior, options: DecisionOptions, classes: Sequence[str]) -> Ints:
    if options.threshold is not None and len(classes) > 2:
        return by_threshold(posterior, options.threshold, threshold_class(options, classes))
    if options.by_costs:
        return by_costs(posterior, cost_matrix(options, classes))
    return {"stochastic": stochastic, "weak": weak, "pairwise": pairwise}[options.rule](posterior)


def rule_text(options: DecisionOptions) -> str:
    parts = [tr("least cost") if options.costs else RULE_NAMES[options.rule]()]
    if options.threshold is not None:
        outcome = options.positive or tr("the class of interest")
        parts = [tr("threshold {threshold:g} for {outcome}", threshold=options.threshold, outcome=outcome)]
    if options.gap_bias:
        parts.append(tr("gap bias {gap_bias:g}", gap_bias=options.gap_bias))
    if options.propagation != "joint":
        parts.append(tr("iterative propagation"))
    return with_commas(parts)


def assumption_text(options: DecisionOptions) -> str:
    """The assumption under which answers hold."""
    if options.gap_bias:
        return tr("if the training gaps are at most {gap_bias:g} times as biased as chance", gap_bias=options.gap_bias)
    return tr("however the training gaps are filled")


def _first(chosen: Bools) -> Ints:
    """The first chosen class of each case."""
    # Arithmetic has no branches to mispredict, unlike a masked assignment or `argmax` down short columns.
    ranks = np.arange(len(chosen), 0, -1, dtype=np.int16)[:, None]
    best = (chosen * ranks).max(axis=0)
    decisions: Ints = (len(chosen) + 1 - best) * (best > 0) + UNDECIDED
    return decisions


def _largest(scores: Floats) -> Ints:
    """The class with the largest score; ties go to the first."""
    return _first(scores >= scores.max(axis=0) - MARGIN)


def likeliest(posterior: Posterior) -> Ints:
    return _largest(posterior.best)


def at_best(scores: Floats, options: DecisionOptions, classes: Sequence[str]) -> Ints:
    """Every case's answer at its best estimates, whose logs are the `scores`, under the rule's threshold or costs."""
    if options.threshold is not None:
        positive = threshold_class(options, classes)
        others = np.where(np.arange(len(classes))[:, None] == positive, -np.inf, scores)
        limit = np.log(options.threshold / (1 - options.threshold)) + MARGIN
        is_above = scores[positive] - np.logaddexp.reduce(others) > limit
        return np.where(is_above, np.int16(positive), _largest(others))
    if options.costs:
        costs = cost_matrix(options, classes)
        scores = -(costs / (np.abs(costs).max() or 1)) @ np.exp(scores - scores.max(axis=0))
    return _largest(scores)


def stochastic(posterior: Posterior) -> Ints:
    """The class whose lower bound exceeds every other upper bound."""
    return _first(posterior.lower_odds > max_of_others(posterior.upper_odds) + MARGIN)


def weak(posterior: Posterior) -> Ints:
    """The class with the largest lower × (c − 1)/c + upper/c; ties go to the first."""
    # Ranked as (c − 1) lower − (1 − upper), which still tells apart intervals that are nearly [0, 1].
    gain = (len(posterior.lower_odds) - 1) * _faint_probability(posterior.lower_odds)
    loss = _faint_probability(-posterior.upper_odds)
    score = gain - loss
    return _first(score >= score.max(axis=0) - MARGIN * (gain + loss))


def _faint_probability(log_odds: Floats) -> Floats:
    """The probability, with those too small for a float squeezed so that they keep their order."""
    if log_odds.min(initial=0) < -_FAINTEST:
        log_odds = np.maximum(log_odds, -_FAINTEST) - np.log1p(np.maximum(-_FAINTEST - log_odds, 0))
    return probability(log_odds)


def candidates(posterior: Posterior) -> Bools:
    """The classes that no other beats in every completion: h is out if some L_j l_j > U_h u_h."""
    remaining: Bools = posterior.most + MARGIN >= posterior.least.max(axis=0)
    return remaining


def pairwise(posterior: Posterior) -> Ints:
    remaining = candidates(posterior)
    return _first(remaining & (remaining.sum(axis=0) == 1))


def threshold_class(options: DecisionOptions, classes: Sequence[str]) -> int:
    if options.positive is None and len(classes) > 2:
        text = Later("With {count} classes, a threshold needs its class of interest: one of {classes}.")
        raise RocError(text(count=len(classes), classes=named(classes, 20)))
    return classes.index(options.positive or classes[usual_positive(classes)])


def by_threshold(posterior: Posterior, threshold: float, positive: int) -> Ints:
    """One class against the rest. Below the threshold the answer is the likeliest other, which has no guarantee."""
    limit = np.log(threshold / (1 - threshold))
    others = posterior.best.copy()
    others[positive] = -np.inf
    decisions = np.where(posterior.upper_odds[positive] < limit - MARGIN, _largest(others), np.int16(UNDECIDED))
    return np.where(posterior.lower_odds[positive] > limit + MARGIN, np.int16(positive), decisions)


def by_costs(posterior: Posterior, costs: Floats) -> Ints:
    """The decision that is cheaper than each other one, however the gaps are filled."""
    # If there is one, it displaces whichever leads when its turn comes, and is never displaced.
    leading = np.zeros(posterior.least.shape[1], np.int16)
    for decision in range(1, len(costs)):
        leading[_is_cheaper(posterior, (costs[leading] - costs[decision]).T)] = decision
    is_sure = np.ones(len(leading), bool)
    for other, its_costs in enumerate(costs):
        is_sure &= (leading == other) | _is_cheaper(posterior, (its_costs - costs[leading]).T)
    return np.where(is_sure, leading, np.int16(UNDECIDED))


def _is_cheaper(posterior: Posterior, savings: Floats) -> Bools:
    """Whether the sum over k of savings_k w_k is positive; w_k is L_k l_k where something is saved, else U_k u_k."""
    logs = np.where(savings > 0, posterior.least, posterior.most)
    # A class on which the costs tie must not set the scale, or all the others could underflow.
    scale = logs.max(axis=0, where=savings != 0, initial=logs.min(initial=0))
    terms = savings * np.exp(np.minimum(logs - scale, 0))
    is_cheaper: Bools = terms.sum(axis=0) > MARGIN * np.maximum(-terms, 0).sum(axis=0)
    return is_cheaper


def cost_matrix(options: DecisionOptions, classes: Sequence[str]) -> Floats:
    """The costs, indexed by decided class and true class."""
    mentioned = [*options.costs, *(true for row in options.costs.values() for true in row)]
    if unknown := [name for name in (*mentioned, options.positive) if name is not None and name not in classes]:
        text = Later("There is no class {name}. The classes are {classes}.")
        raise RocError(text(name=named(unknown), classes=named(classes, 20)))
    costs = 1 - np.eye(len(classes))
    if options.threshold is not None:
        positive = threshold_class(options, classes)
        costs[:] = 0
        costs[positive] = options.threshold
        costs[:, positive] = 1 - options.threshold
        costs[positive, positive] = 0
    for decided, row in options.costs.items():
        for true, cost in row.items():
            costs[classes.index(decided), classes.index(true)] = cost
    return costs
