"""An attribute as the model sees it: cells that each hold a few people at least, and their order if they have one."""

from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, Ints, quantiles
from ....classifier_kinds import Trend
from ....scorecards import Axis, Grouped, Missing
from ....variables import FEWEST_NAMED, MOST_ADAPTIVE_BINS, Cases, Coded, Variable, mdl_splits
from .sample import Sample

MOST_CATEGORIES = 300  # the rarer ones are pooled, since the work grows as the cube of their number
_TAILS = 200  # one value in so many, at either end, is not allowed to tilt a straight line


class Scale(NamedTuple):
    """`values` has a typical number for each of the first cells, if they have an order, and `steps` each one's MDL bin.

    A cell that is not `is_open` holds too few people to speak of, so the fit does not look at their outcomes.
    """

    axis: Axis
    shares: Floats
    is_open: Bools
    values: Floats
    steps: Ints
    shape: Trend | None


def runs_of_five(people: Ints) -> Ints:
    """Joins neighbouring states until each run holds enough people, and gives each state's run."""
    runs = []
    run = held = 0
    for count in people.tolist():
        runs.append(run)
        held += count
        if held >= FEWEST_NAMED:
            run += 1
            held = 0
    return np.minimum(np.array(runs, np.intp), max(run - 1, 0))


def pooled_axis(position: int, attribute: Variable, sample: Sample) -> Axis:
    """Rare categories share one cell, with those never seen. A rare number or bin shares its neighbour's."""
    people = sample.people_in(sample.states[position], attribute.gap)
    other = None
    if attribute.kind == "nominal":
        is_common = people >= FEWEST_NAMED
        is_common[np.argsort(-people, kind="stable")[MOST_CATEGORIES:]] = False
        other = None if is_common.all() else int(is_common.sum())
        groups = np.where(is_common, is_common.cumsum() - 1, is_common.sum())
    else:
        groups = runs_of_five(people)
    if other is None and (np.diff(groups) == 1).all():
        return Axis(position, attribute)
    gap_cell = [int(groups.max()) + 1] * (attribute.gaps == "state")
    return Grouped(position, attribute, (*groups.tolist(), *gap_cell), other)


def scale_of(axis: Axis, sample: Sample, cases: Cases, shape: Trend | None) -> Scale:
    attribute = axis.attribute
    places = sample.states[axis.position].astype(np.intp) * sample.class_count + sample.classes
    by_state = np.bincount(places, sample.weights, attribute.pending * sample.class_count).reshape(
        attribute.pending, -1
    )
    by_class = np.zeros((axis.size + 1, sample.class_count))
    np.add.at(by_class, np.minimum(axis.cells(np.arange(attribute.pending)), axis.size), by_state)
    sizes = by_class[:-1].sum(axis=1) + 1e-9
    is_open = sample.people_in(axis.cells(sample.states[axis.position]), axis.size) >= FEWEST_NAMED
    ordered = 0 if isinstance(axis, Missing) or attribute.kind == "nominal" else axis.value_cells
    values = np.zeros(0)
    steps = np.zeros(0, np.intp)
    if ordered > 2:
        values = _typical_values(axis, cases.columns[attribute.name], ordered)
        if attribute.is_smooth and (splits := mdl_splits(by_class[:ordered], MOST_ADAPTIVE_BINS)):
            steps = np.searchsorted(splits, np.arange(ordered), side="right")
    return Scale(axis, sizes / sizes.sum(), is_open, values, steps, shape)


def _typical_values(axis: Axis, coded: Coded, size: int) -> Floats:
    """Each cell's mean, from 0 to 1. Where the cells do not follow their numbers, each is one step on."""
    cells = axis.cells(coded.text_states(axis.attribute))
    is_known = (cells < size) & ~np.isnan(coded.numbers) & (coded.text_masses > 0)
    numbers = coded.numbers[is_known]
    if not numbers.any():
        return np.arange(float(size))
    numbers /= np.abs(numbers).max()
    masses = coded.text_masses[is_known]
    numbers = numbers.clip(*quantiles(numbers, masses, np.array([1, _TAILS - 1]), _TAILS))
    sizes = np.bincount(cells[is_known], masses, size)
    values = np.bincount(cells[is_known], masses * numbers, size) / np.maximum(sizes, 1e-300)
    if not sizes.all() or (np.diff(values) < -1e-12).any() or values[0] >= values[-1]:
        return np.arange(float(size))
    return np.asarray((values - values[0]) / (values[-1] - values[0]))
