"""Posterior probability intervals, in log space. Every array is classes by cases."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Posterior:
    """The intervals as log-odds, which keep their order where probabilities round to 0 or 1.

    `least` and `most` are log(L l) and log(U u), the bounds on each class's joint probability,
    and `best` is the log of its best estimate.
    """

    lower_odds: Floats
    upper_odds: Floats
    least: Floats
    most: Floats
    best: Floats

    @cached_property
    def log_estimates(self) -> Floats:
        return log_shares(self.best)

    @cached_property
    def lower(self) -> Floats:
        return probability(self.lower_odds)

    @cached_property
    def upper(self) -> Floats:
        return probability(self.upper_odds)


def probability(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        share: Floats = 1 / (1 + np.exp(-log_odds))
    return share


def log_shares(scores: Floats) -> Floats:
    """Each class's log-probability, from scores that are those but for a constant."""
    shifted = scores - scores.max(axis=0)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=0))
    return logs


def by_class(scores: Floats) -> Floats:
    """With a row for each class. A single row is the log-odds of the second of two, so the first scores 0."""
    return np.concatenate([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


class ClassBounds(NamedTuple):
    """L and U: each class's interval before any evidence."""

    lower: Floats
    upper: Floats


def joint(classes: ClassBounds, evidence: Floats) -> Posterior:
    """One propagation step on all attributes together. `evidence` is their sum, with a row for each case:

    the logs of l for every class, then those of u, then those of the best estimate.
    """
    return _step(np.log(classes.lower)[:, None], np.log(classes.upper)[:, None], evidence)


def iterative(classes: ClassBounds, attributes: Iterable[tuple[Floats, Bools]], whole: Posterior) -> Posterior:
    """The paper's step, one attribute at a time, for the cases that observe it.

    With three or more classes the result may exclude an answer that some completion gives.
    """
    cases = whole.least.shape[1]
    lower, upper = (np.tile(np.log(p) - np.log1p(-p), (cases, 1)).T for p in classes)
    for evidence, observed in attributes:
        step = _step(-np.logaddexp(0, -lower), -np.logaddexp(0, -upper), evidence)
        lower, upper = np.where(observed, step.lower_odds, lower), np.where(observed, step.upper_odds, upper)
    return Posterior(lower, upper, whole.least, whole.most, whole.best)


def _step(class_lower: Floats, class_upper: Floats, evidence: Floats) -> Posterior:
    """The odds of class j lie between

    L_j l_j / (sum over h≠j of L_h u_h + max over g≠j of (U_g − L_g) u_g)  and
    U_j u_j / (sum over h≠j of L_h l_h).
    """
    lower, upper, estimate = np.ascontiguousarray(evidence.T).reshape(3, len(class_lower), -1)
    least, most, best = class_lower + lower, class_upper + upper, class_lower + estimate
    if len(class_lower) == 2:
        return Posterior(least - most[::-1], most - least[::-1], least, most, best)
    rivals = _sum_of_others(class_lower + upper)
    if (class_upper > class_lower).any():
        with np.errstate(divide="ignore"):
            slack = most + np.log(-np.expm1(np.minimum(class_lower - class_upper, 0)))
        rivals = np.logaddexp(rivals, max_of_others(slack))
    return Posterior(least - rivals, most - _sum_of_others(least), least, most, best)


def _without_largest(values: Floats) -> tuple[tuple[np.ndarray, np.ndarray], Floats]:
    largest = (values.argmax(axis=0), np.arange(values.shape[1]))
    rest = values.copy()
    rest[largest] = -np.inf
    return largest, rest


def max_of_others(values: Floats) -> Floats:
    if len(values) == 2:
        return values[::-1]
    largest, rest = _without_largest(values)
    others = np.tile(values[largest], (len(values), 1))
    others[largest] = rest.max(axis=0)
    return others


def _sum_of_others(logs: Floats) -> Floats:
    """log(sum over h≠j of exp(logs_h)). The largest term is kept apart, as it would swamp the rest."""
    largest, rest = _without_largest(logs)
    first, second = logs[largest], rest.max(axis=0)
    terms = np.exp(rest - second)
    total = terms.sum(axis=0)
    others: Floats = first + np.log1p((total - terms) * np.exp(second - first))
    others[largest] = second + np.log(total)
    return others
