"""Finds a nearly perfect ranking that rests on one or two attributes, whatever they are called."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, or_ones
from ..cases.coded import Cases, fit_cut_points
from ..columns.variable import Variable

_FEWEST_OF_A_CLASS = 30
_FEWEST_IN_A_CELL = 10
_BINS = 10
_MOST_PAIRED = 6
_MOST_OF_THE_REST = 8  # more would add up to a good AUC by chance
_SUSPICIOUS_AUC = 0.95
_ORDINARY_AUC = 0.87  # where the others reach this too, the outcome is simply easy to tell


class Dominant(NamedTuple):
    names: tuple[str, ...]
    auc: float
    auc_of_the_rest: float


def _evidence(cells: Ints, cases: Cases) -> Floats:
    """Each row's log-odds by its cell. A small cell gives none, as it would tell its own cases' classes."""
    table = np.zeros((cells.max() + 1, 2))
    np.add.at(table, (cells, cases.labels), or_ones(cases.counts, len(cells)))
    logs = np.log(table / (table.sum(axis=0) / table.sum()) + 1)
    return np.asarray(((logs[:, 1] - logs[:, 0]) * (table.sum(axis=1) >= _FEWEST_IN_A_CELL)).round(9)[cells])


def _auc(scores: Floats, cases: Cases) -> float:
    ranks = np.unique(scores, return_inverse=True)[1]
    counts = or_ones(cases.counts, len(cases))
    others, own = (np.bincount(ranks, counts * (cases.labels == label)) for label in (0, 1))
    return float(own @ (others.cumsum() - others / 2) / (own.sum() * others.sum()))


def dominant_attributes(attributes: Sequence[Variable], cases: Cases) -> Dominant | None:
    """For labelled cases of two classes."""
    if cases.class_cases(2).min() < _FEWEST_OF_A_CLASS:
        return None
    cells = {}
    for attribute in attributes:
        if attribute.is_continuous:
            attribute = fit_cut_points(replace(attribute, binning="equal-frequency", bins=_BINS), cases, 0)
        cells[attribute.name] = cases.states(attribute)
    evidence = {name: _evidence(own, cases) for name, own in cells.items()}
    alone = {name: _auc(own, cases) for name, own in evidence.items()}
    ranked = sorted(alone, key=lambda name: -alone[name])
    aucs: dict[tuple[str, ...], float] = {(ranked[0],): alone[ranked[0]]}
    if alone[ranked[0]] < _SUSPICIOUS_AUC:
        pairs = combinations(ranked[:_MOST_PAIRED], 2)
        aucs = {(first, second): _auc(evidence[first] + evidence[second], cases) for first, second in pairs}
    if max(aucs.values(), default=0) < _SUSPICIOUS_AUC:
        return None
    names = max(aucs, key=aucs.__getitem__)
    rest = [name for name in ranked if name not in names]
    sums = np.cumsum([evidence[name] for name in rest[:_MOST_OF_THE_REST]], axis=0)
    without = max((_auc(scores, cases) for scores in sums), default=0.5)
    return Dominant(names, aucs[names], without) if without < _ORDINARY_AUC else None
