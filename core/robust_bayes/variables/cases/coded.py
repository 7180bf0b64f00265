"""Coded cases: a table's columns bound to the variables that give their cells a state."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import (
    ALL,
    PIECE,
    Bools,
    Floats,
    Ints,
    Rows,
    at_rows,
    broadcast_if_constant,
    narrow,
    narrow_tally,
    or_ones,
    product,
    tally,
    total,
)
from ...phrases import roundest
from ...tables import Column
from ..columns.cell_texts import Entries
from ..columns.equivalents import nearest_states
from ..columns.outcome_names import names_part_of_an_outcome
from ..columns.variable import Variable
from . import cut_points
from .censoring import fifths, stratified
from .round_cuts import round_cuts
from .survival import Followed
from .totals import Weighed

_GAP = -1
_UNSEEN = -2
_ABSENT = -3
_FEW_CUTS = 32
ADAPTIVE_BINS = 4  # where MDL gives fewer, there are this many of equal frequency
MOST_ADAPTIVE_BINS = 32  # where rows repeat, MDL would go on until it had learned each by heart


@dataclass(frozen=True, eq=False)
class Coded:
    """One variable's cells. `codes` has an item for each case; the other arrays one for each text.

    `lookup` holds a state's position, or that the text is a gap or unknown. A continuous variable
    finds its states from `numbers` instead, so new cut points need no new coding.
    `moved_texts` are new numbers that were taken as the nearest state.
    """

    codes: Ints
    lookup: Ints
    numbers: Floats
    state_cache: dict[object, Ints] = field(default_factory=dict)
    moved_texts: Bools | None = None
    row_masses: Ints | None = None
    column: Column | None = None  # set if these are all its rows, to reuse its counts

    @classmethod
    def of(cls, column: Column, variable: Variable, entries: Entries | None = None) -> "Coded":
        entries = entries or Entries(column, variable.matching)
        if variable.is_continuous:
            lookup = np.zeros(len(column.texts), np.int8)
            lookup[entries.words] = _UNSEEN
        else:
            lookup = np.zeros(len(column.texts), np.int16)
            observed = np.flatnonzero(~entries.gaps)
            lookup[observed] = [variable.keys.get(key, _UNSEEN) for key in entries.keys(observed)]
        lookup[entries.gaps] = _GAP
        return cls(
            column.codes, broadcast_if_constant(lookup), entries.numbers, row_masses=column.row_counts, column=column
        )

    def with_nearest(self, variable: Variable) -> "Coded":
        if variable.kind != "ordinal" or not self.unseen_texts.any():
            return self
        nearest = nearest_states(variable, self.numbers)
        moved = self.unseen_texts & (nearest >= 0)
        return replace(self, lookup=np.where(moved, nearest, self.lookup), state_cache={}, moved_texts=moved)

    @classmethod
    def absent(cls, cases: int) -> "Coded":
        """A column that the file lacks: it says nothing, even where a gap is a state."""
        return cls(np.broadcast_to(np.uint8(0), cases), np.array([_ABSENT]), np.array([np.nan]))

    @cached_property
    def text_masses(self) -> Ints:
        return self.column.counts if self.column else narrow_tally(self.codes, len(self.lookup), self.row_masses)

    @property
    def gap_texts(self) -> Bools:
        return np.equal(self.lookup, _GAP)

    @property
    def unseen_texts(self) -> Bools:
        return np.equal(self.lookup, _UNSEEN)

    @property
    def flagged_texts(self) -> Bools:
        return self.unseen_texts if self.moved_texts is None else self.unseen_texts | self.moved_texts

    def states(self, variable: Variable, rows: Rows = ALL) -> Ints:
        codes = self.codes[rows]
        if len(self.lookup) > min(PIECE, len(self.codes)):
            return self.text_states(variable, codes)
        # Folds and pieces share one small table for as long as the cut points stay.
        key = (variable.cut_points, variable.size, variable.gap)
        if (table := self.state_cache.get(key)) is None:
            table = self.text_states(variable)
            self.state_cache.clear()
            self.state_cache[key] = table
        return table.take(codes, mode="clip")

    def text_states(self, variable: Variable, texts: Rows = ALL) -> Ints:
        lookup = self.lookup[texts]
        states = _bins(self.numbers[texts], variable.cut_points) if variable.is_continuous else lookup.astype(np.intp)
        if lookup.min(initial=0) < 0:
            states[lookup == _GAP] = variable.gap
            states[lookup == _UNSEEN] = variable.unseen
            states[lookup == _ABSENT] = variable.absent
        return states

    @cached_property
    def extremes(self) -> tuple[int, int] | None:
        """The texts of the least and of the greatest number that a case holds."""
        used = (self.text_masses > 0) & ~np.isnan(self.numbers)
        values = self.numbers if used.all() else np.where(used, self.numbers, np.nan)
        return (int(np.nanargmin(values)), int(np.nanargmax(values))) if used.any() else None

    def coarse_cells(self, counts: Ints | None) -> Ints:
        """Each row's state, or its fifth if the values are measurements. Gaps have a cell of their own."""
        cells = self.lookup.astype(np.intp)
        if cells.max() <= 0:
            known = np.flatnonzero((cells == 0) & ~np.isnan(self.numbers))
            cells[known] = fifths(self.numbers[known], tally(self.codes, len(cells), counts)[known])
        return np.asarray(np.maximum(cells + 1, 0)[self.codes])

    def cases_by_state(self, variable: Variable) -> dict[str, int]:
        cases = np.bincount(self.text_states(variable), self.text_masses, variable.size).round().astype(int).tolist()
        return dict(zip(variable.states, cases, strict=False))

    def take(self, rows: Ints, masses: Ints | None) -> "Coded":
        return Coded(self.codes.take(rows), self.lookup, self.numbers, self.state_cache, self.moved_texts, masses)


def _bins(numbers: Floats, cuts: tuple[float, ...]) -> Ints:
    if len(cuts) > _FEW_CUTS:
        return np.searchsorted(cuts, numbers)
    # Counting the cuts below each number has no branches, and beats a binary search.
    bins = np.zeros(len(numbers), np.uint8)
    for cut in cuts:
        bins += (numbers > cut).view(np.uint8)
    return bins.astype(np.intp)


class _TakenColumns(Mapping[str, Coded]):
    """Some rows of each column, which are copied only when that column is asked for."""

    def __init__(self, whole: Mapping[str, Coded], rows: Ints, masses: Ints | None) -> None:
        self._whole = whole
        self._rows = rows
        self._masses = masses
        self._taken: dict[str, Coded] = {}

    def __getitem__(self, name: str) -> Coded:
        if name not in self._taken:
            self._taken[name] = self._whole[name].take(self._rows, self._masses)
        return self._taken[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole)

    def __len__(self) -> int:
        return len(self._whole)


@dataclass(frozen=True, eq=False)
class Cases(Weighed):
    """`classes` holds each case's class, from 0. With K classes, K is a gap and K + 1 a class never seen.

    Cases of one subject have the same number in `groups`. A row may stand for several cases, as `counts` says; where
    such rows were split between folds, `origins` are the rows that they came from. The `weights` are worked out from
    the `sampling` weights and from how the cases were `followed`. One that was censored before the horizon has no
    class, and weighs nothing.
    """

    size: int
    columns: Mapping[str, Coded]
    classes: Ints | None = None
    groups: Ints | None = None
    counts: Ints | None = None
    origins: Ints | None = None
    weights: Floats | None = None
    part_of: "PartOf | None" = None
    sampling: Floats | None = None
    followed: Followed | None = None

    def __len__(self) -> int:
        return self.size

    @property
    def labels(self) -> Ints:
        assert self.classes is not None, "these cases have no class column"
        return self.classes

    def states(self, variable: Variable, rows: Rows = ALL) -> Ints:
        return self.columns[variable.name].states(variable, rows)

    def take(self, rows: Ints, counts: Ints | None = None) -> "Cases":
        """These rows, with other `counts` if given."""
        counts = at_rows(self.counts, rows) if counts is None else counts
        by_row = self.classes, self.groups, self.weights, self.sampling
        classes, groups, weights, sampling = (None if each is None else each.take(rows) for each in by_row)
        columns = _TakenColumns(self.columns, rows, product(counts, weights))
        followed = self.followed.take(rows) if self.followed else None
        return Cases(len(rows), columns, classes, groups, counts, weights=weights, sampling=sampling, followed=followed)

    def split(self, rows: Ints) -> tuple["Cases", "Cases"]:
        """All but these rows, with weights that owe nothing to them; and these rows."""
        is_kept = np.ones(len(self), bool)
        held_out = self.take(rows)
        is_kept[rows] = False
        rest = self.take(np.flatnonzero(is_kept))
        if self.weights is not None and (self.followed or self.sampling is not None):
            return rest.weighed(), held_out
        return replace(rest, part_of=PartOf(self, held_out, rows)), held_out

    def weighted(self, weights: Floats | None) -> "Cases":
        if weights is None and self.weights is None:
            return self
        columns = _TakenColumns(self.columns, np.arange(len(self)), product(self.counts, weights))
        return replace(self, columns=columns, weights=weights, part_of=None)

    def weighed(self) -> "Cases":
        """The cases with the weights of their sampling and censoring, scaled to add up to the number of cases."""
        cases = self
        weights = self.sampling
        if self.followed:
            names = [name for name in self.columns if not names_part_of_an_outcome(name)] if self.lost else []
            cells = {name: self.columns[name].coarse_cells(self.counts) for name in names}
            followed = stratified(self.followed, cells, self.counts, self.sampling)
            weights = product(weights, followed.weights(product(self.counts, self.sampling)))
            cases = replace(self, followed=followed)
        if weights is None or weights.min(initial=np.inf) >= weights.max(initial=0) > 0:
            return cases.weighted(None)
        return cases.weighted(weights / self.mean_weight_of(weights, np.ones(len(self), bool)))

    def mean_weight_of(self, weights: Floats, chosen: Bools) -> float:
        """The mean over the chosen cases that are part of the sample, as one with a sampling weight of 0 is not."""
        cases = total(chosen & (or_ones(self.sampling, len(self)) > 0), self.counts)
        return float(total(weights * chosen, self.counts) / max(cases, 1)) or 1.0

    def with_fixed_weights(self) -> "Cases":
        """The cases with weights that a split leaves as they are."""
        return replace(self, sampling=None, followed=None)

    @property
    def lost(self) -> int:
        """The number of cases that were censored before the horizon."""
        return int(total(self.followed.is_lost, self.counts)) if self.followed else 0

    def are_tested(self, class_count: int) -> Bools:
        """Whether a validation answers each case. One that was lost has no class, but is in the curves over time."""
        return np.asarray((self.labels < class_count) | (self.followed.is_lost if self.followed else False))

    def class_sizes(self, class_count: int) -> Ints:
        return tally(self.labels, class_count + 2, self.masses)[:class_count]

    def class_cases(self, class_count: int) -> Ints:
        """The number of cases in each class, whatever they weigh."""
        return tally(self.labels, class_count + 2, self.counts)[:class_count]

    def with_classes(self, coded: Coded, variable: Variable) -> "Cases":
        return replace(self, classes=narrow(coded.text_states(variable), variable.unseen + 1)[coded.codes])


class PartOf(NamedTuple):
    """Says that some cases are the `whole` without those `held_out`, which are its `rows`."""

    whole: Cases
    held_out: Cases
    rows: Ints


def fit_cut_points(variable: Variable, cases: Cases, class_count: int) -> Variable:
    """The variable with cut points from the observed values of `cases`."""
    if variable.binning is None:
        return variable
    coded = cases.columns[variable.name]
    if variable.binning == "round":
        return variable.cut_at(round_cuts(coded.numbers[coded.codes], cases.labels, class_count, cases.masses))
    if variable.is_cut_by_class:
        most = np.inf if variable.binning == "mdl" else MOST_ADAPTIVE_BINS
        masses = cases.masses
        if masses is not None and cases.sampling is not None:  # uneven weights would pass chance for a reason to cut
            masses = masses * (cases.effective_total / cases.mass)
        cuts = cut_points.mdl(coded.numbers, coded.codes, cases.labels, class_count, most, masses)
        if variable.binning == "mdl" or (len(cuts) + 1 >= ADAPTIVE_BINS and not variable.is_smooth):
            return variable.cut_at(cuts)
    weights = coded.text_masses
    used = (weights > 0) & ~np.isnan(coded.numbers)
    values = coded.numbers if used.all() else coded.numbers[used]
    if not len(values):
        return variable.cut_at(())
    if variable.is_smooth:
        return variable.cut_at(cut_points.fine_grid(values, weights[used], cuts))
    if variable.binning == "equal-width":
        return variable.cut_at(cut_points.equal_width(float(values.min()), float(values.max()), variable.bins))
    bins = ADAPTIVE_BINS if variable.binning == "adaptive" else variable.bins
    return variable.cut_at(cut_points.equal_frequency(values, weights[used], bins))


def with_round_cuts(variable: Variable, cases: Cases) -> Variable:
    """The variable with its learned cut points shown in as few digits as would move none of these cases."""
    if not (variable.binning and variable.cut_points) or variable.binning == "round":
        return variable
    coded = cases.columns[variable.name]
    numbers = np.sort(coded.numbers[(coded.text_masses > 0) & ~np.isnan(coded.numbers)])
    above = np.searchsorted(numbers, variable.cut_points, side="right").clip(1, len(numbers) - 1)
    shown = tuple(map(roundest, numbers[above - 1].tolist(), numbers[above].tolist(), variable.cut_points))
    return replace(variable, shown_cuts=shown) if (np.diff(shown) > 0).all() else variable


def cut_roundly(variable: Variable, cases: Cases) -> Variable:
    """The variable cut at those numbers. A cut point at a case's own value would tell it."""
    shown = with_round_cuts(variable, cases)
    return replace(shown, cut_points=shown.shown_cuts) if shown.shown_cuts else shown
