"""The predictors as columns for odds ratios: a number per a round unit, a category against the commonest."""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones, tally
from ...limits import require_memory
from ...scorecards import OTHER
from ...variables import FEWEST_NAMED, Cases, Variable


class Contrast(NamedTuple):
    """One column, with NaN for a gap. A number's `unit` is `size` long in the column; a category has a `value`."""

    attribute: Variable
    column: Floats
    value: str | None = None
    reference: str | None = None
    unit: float | None = None
    size: float = 1


def contrasts_of(attribute: Variable, cases: Cases) -> list[Contrast]:
    """None if the attribute does not vary."""
    counts = or_ones(cases.counts, len(cases))
    states = cases.states(attribute)
    if attribute.kind == "nominal":
        return _categories(attribute, states, counts)
    coded = cases.columns[attribute.name]
    numbers = coded.numbers[coded.codes].clip(-1e150, 1e150)
    is_known = ~np.isnan(numbers)
    if not is_known.any() or not np.ptp(numbers[is_known]):
        return []
    mean = np.average(numbers[is_known], weights=counts[is_known])
    deviation = math.sqrt(np.average((numbers[is_known] - mean) ** 2, weights=counts[is_known])) or 1e-150
    unit = 10.0 ** math.floor(math.log10(1.5 * deviation))
    unit = unit if (numbers[is_known] % 1).any() else max(unit, 1)
    number = Contrast(attribute, (numbers - mean) / deviation, unit=unit, size=unit / deviation)
    if attribute.gaps != "state" or counts[~is_known].sum() < FEWEST_NAMED:
        return [number]
    gap = Contrast(attribute, (~is_known).astype(float), attribute.states[-1], "an average value")
    return [number._replace(column=np.nan_to_num(number.column)), gap]


def _categories(attribute: Variable, states: Ints, counts: Ints) -> list[Contrast]:
    """Rare categories are pooled. If they are still too few, they stay with the commonest."""
    sizes = tally(states, attribute.pending, counts)[: attribute.size]
    is_rare = sizes < FEWEST_NAMED
    reference = int(sizes.argmax())
    if is_rare[reference]:
        return []
    groups = {attribute.states[at]: [at] for at in np.flatnonzero(~is_rare).tolist() if at != reference}
    if sizes[is_rare].sum() >= FEWEST_NAMED:
        groups[OTHER] = np.flatnonzero(is_rare).tolist()
    require_memory(16 * len(groups) * len(states))
    return [
        Contrast(
            attribute,
            np.where(states < attribute.size, np.isin(states, own), np.nan),
            label,
            attribute.states[reference],
        )
        for label, own in groups.items()
    ]


def parameters_of(attribute: Variable, by_state: Floats) -> int:
    """The columns that it would have, given its cases in each state."""
    if attribute.kind != "nominal":
        return 1
    is_rare = by_state < FEWEST_NAMED
    return max(int(np.count_nonzero(~is_rare)) - 1 + int(by_state[is_rare].sum() >= FEWEST_NAMED), 0)


def independent_rows(design: Floats) -> Bools:
    """Whether each row tells anything beyond those before it. The first is ones."""
    products = design @ design.T
    sizes = products.diagonal().copy()
    is_new = np.zeros(len(design), bool)
    for at in range(len(design)):
        if products[at, at] > 1e-6 * sizes[at]:
            is_new[at] = True
            products -= np.outer(products[at], products[at]) / products[at, at]
    return is_new
