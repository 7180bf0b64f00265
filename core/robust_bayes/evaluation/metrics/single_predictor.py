"""How well each attribute tells the classes apart by itself."""

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones
from ...variables import Cases, Schema, Variable
from .performance import class_of_interest

_MOST_ROWS = 100_000


def attribute_aucs(schema: Schema, cases: Cases, positive: str | None = None) -> dict[str, float | None]:
    """Each attribute's AUC for the class of interest against the rest, on the cases that have a value."""
    target = class_of_interest(schema.classes, cases.class_sizes(len(schema.classes)), positive)
    rows = np.flatnonzero((cases.labels < len(schema.classes)) & (or_ones(cases.weights, len(cases)) > 0))
    sample = cases.take(rows[:: (len(rows) // _MOST_ROWS) | 1])
    return {attribute.name: _auc_alone(attribute, sample, sample.labels == target) for attribute in schema.attributes}


def _auc_alone(attribute: Variable, cases: Cases, is_positive: Bools) -> float | None:
    """Numbers, and two states, rank the cases upwards or downwards. More states go by their share of positives."""
    coded = cases.columns[attribute.name]
    counts = or_ones(cases.masses, len(cases))
    values = cases.states(attribute) if attribute.kind == "nominal" else coded.numbers[coded.codes]
    known = np.flatnonzero(values < attribute.size if attribute.kind == "nominal" else ~np.isnan(values))
    levels, ranks = np.unique(values[known], return_inverse=True)
    negatives, positives = (
        np.bincount(ranks, (counts * own)[known], len(levels)) for own in (~is_positive, is_positive)
    )
    if not (pairs := negatives.sum() * positives.sum()):
        return None
    if attribute.kind == "nominal" and len(levels) > 2:
        return float(_pairs_in_order(negatives, positives) / pairs)
    auc = float(positives @ (negatives.cumsum() - negatives / 2) / pairs)
    return max(auc, 1 - auc)


def _pairs_in_order(negatives: Floats | Ints, positives: Floats | Ints) -> float:
    """Each pair of cases is left out of its states' shares, or many states of noise would look useful."""
    sizes = negatives + positives
    usual = positives.sum() / (negatives + positives).sum()
    of_positives = (positives - 1 + usual) / sizes
    of_negatives = (positives + usual) / sizes
    order = np.argsort(of_negatives)
    reached = np.append(0, negatives[order].cumsum())
    below, up_to = (reached[np.searchsorted(of_negatives[order], of_positives, side)] for side in ("left", "right"))
    return float(positives @ (below + up_to + negatives) / 2)
