"""A variable's distribution in a few numbers. A model keeps these, to compare new files with its training data."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, at_rows, or_ones, quantiles, tally
from ..columns.variable import Variable
from .coded import Cases, Coded

MOST_SAMPLED = 10_000
_EDGES = np.array([10, 25, 50, 75, 90])  # per cent
_FINE_ENOUGH = 20  # cells, to read quartiles from


class Summary(NamedTuple):
    """`counts` has the cases of each state, or up to each of the `edges` and above; then the unseen; then the gaps.

    `extent` is the least and the greatest number. `quartiles` is empty where they are not known.
    """

    counts: tuple[float, ...]
    edges: tuple[float, ...] = ()
    extent: tuple[float, ...] = ()
    quartiles: tuple[float, ...] = ()

    @property
    def cases(self) -> float:
        return sum(self.counts)

    @property
    def recorded(self) -> float:
        return sum(self.counts[:-1])

    @property
    def shares(self) -> Floats:
        """Of the recorded cases, in each cell and then unseen."""
        return np.divide(self.counts[:-1], self.recorded or 1)

    @property
    def gap_share(self) -> float:
        return self.counts[-1] / (self.cases or 1)

    @classmethod
    def of(
        cls, variable: Variable, coded: Coded, counts: Ints | None, edges: Sequence[float] | None = None
    ) -> "Summary":
        """Of an even sample of the rows, scaled to them all. `edges` are those of the summary to compare with."""
        rows = slice(None, None, (len(coded.codes) // MOST_SAMPLED) | 1)
        codes = coded.codes[rows]
        cases = len(coded.codes) if counts is None else float(counts.sum())
        counts = or_ones(at_rows(counts, rows), len(codes))
        scale = cases / max(float(counts.sum()), 1e-100)
        cells = coded.text_states(variable, codes)
        is_gap = coded.gap_texts[codes] | (cells == variable.absent)
        is_unseen = cells == variable.unseen
        about: tuple[tuple[float, ...], ...] = ()
        size = len(variable.labels)
        if variable.is_continuous:
            numbers = coded.numbers[codes]
            is_known = ~(is_gap | is_unseen)
            about = _spread(numbers[is_known], counts[is_known], edges)
            cells = np.searchsorted(about[0], numbers)
            size = len(about[0]) + 1
        cells = np.where(is_gap, size + 1, np.where(is_unseen, size, cells))
        return cls(tuple((tally(cells, size + 2, counts) * scale).tolist()), *about)

    @classmethod
    def of_counts(cls, variable: Variable, by_state: Floats) -> "Summary":
        """From a classifier's own counts, whose last is that of the gaps."""
        cells = by_state[: variable.gap]
        gaps = float(by_state[variable.gap :].sum())
        quartiles: tuple[float, ...] = ()
        if len(variable.cut_points) >= _FINE_ENOUGH and variable.binning != "equal-width" and cells.any():
            places = np.searchsorted(cells.cumsum(), cells.sum() * np.array([0.25, 0.5, 0.75]))
            quartiles = tuple(np.take(variable.cut_points, places, mode="clip").tolist())
        return cls((*map(float, cells), 0.0, gaps), variable.cut_points, variable.extent, quartiles)


def _spread(numbers: Floats, counts: Ints, edges: Sequence[float] | None) -> tuple[tuple[float, ...], ...]:
    if not len(numbers):
        return tuple(edges or ()), (), ()
    points = quantiles(numbers.clip(-1e300, 1e300), counts, _EDGES, 100).tolist()
    extent = float(numbers.min()), float(numbers.max())
    return tuple(sorted(set(points)) if edges is None else edges), extent, tuple(points[1:4])


def summaries_of(variables: Iterable[Variable], cases: Cases) -> dict[str, Summary]:
    """The extents, and the sizes of the categories, are those of all the cases, and not of a sample."""
    summaries = {}
    for variable in variables:
        coded = cases.columns[variable.name]
        extent = variable.extent or variable.extended_to(coded.numbers).extent
        if variable.is_continuous:
            summaries[variable.name] = Summary.of(variable, coded, cases.counts)._replace(extent=extent)
        else:
            sizes = np.bincount(coded.text_states(variable), coded.text_masses, variable.absent + 1)
            states = variable.gap
            unseen = float(sizes[variable.unseen])
            summaries[variable.name] = Summary((*sizes[:states].tolist(), unseen, float(sizes[states:].sum()) - unseen))
    return summaries
