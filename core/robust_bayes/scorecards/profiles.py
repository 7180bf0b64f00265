"""What a case's unknown values probably are, given its known ones.

A profile is a kind of case, within which the attributes are independent. The known values weigh the profiles. Each
gives the mean and the variance of the unknown effects, and so a probability, and the estimate is their weighted mean.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, pieces
from .effects import Axis, Effect, States
from .scorecard import Scorecard

DRAWS = 2000
_PIECE_CELLS = 2**16  # cases × profiles × scores, which stay in the processor's cache
_FAINTEST = 80  # in logs; a chance below that is 0 in single precision


class Mixture(NamedTuple):
    """The profiles' `sizes`. By effect of one attribute: each cell's bin, and the bins' `shares` in each profile."""

    sizes: Floats
    bins: Mapping[int, Ints]
    shares: Mapping[int, Floats]


@dataclass(frozen=True, eq=False)
class Profiles:
    """`card` has the tables as they were learned. What the unknown values add is multiplied by the `slope`."""

    card: Scorecard
    mixture: Mixture
    slope: float = 1

    @classmethod
    def added_to(cls, card: Scorecard, mixture: Mixture) -> Scorecard:
        """An attribute without any effect is not asked for. In a points score, an unknown value adds nothing."""
        bins = {at: mixture.bins[at] for at in card.used_effects if at in mixture.bins}
        mixture = Mixture(mixture.sizes, bins, {at: mixture.shares[at] for at in bins})
        return replace(card, unknowns=cls(card, mixture, 0 if card.points else 1))

    def scaled(self, factor: float) -> "Profiles":
        return replace(self, slope=factor * self.slope)

    def parts_of_bins(self, effect: int) -> Floats:
        """Within a bin, the cells keep their shares of the training cases."""
        bins = self.mixture.bins[effect]
        cases = self.card.census.in_cells(self.card.effects[effect].axes[0]) + 1e-9
        return np.asarray(cases / np.bincount(bins, cases)[bins])

    @cached_property
    def cell_chances(self) -> dict[int, Floats]:
        """By effect: profiles by cells."""
        found = {}
        for at, bins in self.mixture.bins.items():
            chances = self.mixture.shares[at][:, bins] * self.parts_of_bins(at)
            found[at] = chances / chances.sum(axis=1, keepdims=True)
        return found

    @cached_property
    def log_chances(self) -> dict[int, Floats]:
        """By effect: cells by profiles, and a last row of zeros."""
        logs = {
            at: np.log(chances.T) - np.log(chances.max(axis=0))[:, None] for at, chances in self.cell_chances.items()
        }
        return {at: np.pad(table, ((0, 1), (0, 0))).astype(np.float32) for at, table in logs.items()}

    def _weights(self, states: States, cases: int) -> Floats:
        """Cases by profiles."""
        logs: Floats = np.tile(np.log(self.mixture.sizes).astype(np.float32), (cases, 1))
        for at, table in self.log_chances.items():
            logs += table.take(self.card.effects[at].cells(states), axis=0, mode="clip")
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @cached_property
    def moments(self) -> dict[int, Floats]:
        """By effect, for each place with an unknown side: its mean and its variance, each scores by profiles."""
        return {at: self._moments_of(at) for at in self.card.weighted_effects}

    def _moments_of(self, at: int) -> Floats:
        axes = self.card.effects[at].axes
        table = _scores(self.card.scores[at].best[:-1])
        powers = np.stack([table, table**2], axis=1).reshape(*(axis.size for axis in axes), 2, -1)
        chances = [self._chances_on(axis) for axis in axes]
        if len(axes) == 1:
            moments = np.tensordot(powers, chances[0], (0, 1))[None]
        else:
            first_known = np.tensordot(powers, chances[1], (1, 1))
            second_known = np.tensordot(powers, chances[0], (0, 1))
            neither = (first_known * chances[0].T[:, None, None]).sum(axis=0, keepdims=True)
            moments = np.concatenate([first_known, second_known, neither])
        moments[:, 1] = (moments[:, 1] - moments[:, 0] ** 2).clip(0)
        return np.asarray(moments, np.float32)

    def _chances_on(self, axis: Axis) -> Floats:
        """Profiles by the cells of an axis, which may be coarser than its attribute's own."""
        own = self.card.own_effect(axis)
        coarser = axis.cells(self.card.effects[own].axes[0].first_states)
        return np.asarray(self.cell_chances[own] @ np.eye(axis.size)[coarser.astype(np.intp)])

    def added(self, states: States) -> Floats | None:
        if not self.slope:
            return None
        axes = [self.card.effects[at].axes[0] for at in self.mixture.bins]
        taken = {axis.position: states[axis.position].astype(np.int16) for axis in axes}
        is_open = np.any([axis.cells(taken[axis.position]) >= axis.size for axis in axes], axis=0)
        if not is_open.any():
            return None
        rows = np.flatnonzero(is_open)
        taken = {position: each[rows] for position, each in taken.items()}
        known = self.card.starting_scores
        for at in self.moments:
            known = known + self.card.scores[at].best.take(self.card.effects[at].cells(taken), axis=0, mode="clip")
        scores = _scores(np.broadcast_to(known, (len(rows), len(self.card.intercepts)))).astype(np.float32)
        places = {at: _open_places(self.card.effects[at], taken) for at in self.moments}
        added = np.zeros((len(is_open), len(self.card.intercepts)))
        for piece in pieces(len(rows), _PIECE_CELLS // (len(self.mixture.sizes) * scores.shape[1]) + 16):
            weights = self._weights({position: each[piece] for position, each in taken.items()}, len(scores[piece]))
            moments: Floats = np.zeros((len(weights), 2, scores.shape[1], weights.shape[1]), np.float32)
            for at, table in self.moments.items():
                own = places[at][piece]
                lacking = np.flatnonzero(own >= 0)
                moments[lacking] += table[0] if len(table) == 1 else table[own[lacking]]
            added[rows[piece]] = np.log(_mean_chances(moments[:, 0] + scores[piece, :, None], moments[:, 1], weights))
        added[rows] -= known
        return self.slope * (added - added[:, :1])

    def chances(self, case: States, estimates: Floats, position: int) -> Floats:
        attribute = self.card.schema.attributes[position]
        own = self.card.own_effect(Axis(position, attribute))
        axis = self.card.effects[own].axes[0]
        by_cell = self.card.census.in_cells(axis) + 1e-9
        if own in self.cell_chances:
            by_cell = self._weights(case, 1)[0] @ self.cell_chances[own]
        cells = axis.cells(np.arange(attribute.gap))
        by_state = by_cell[cells] / np.bincount(cells)[cells]
        return np.asarray(by_state / by_state.sum())

    def completions(self, case: Ints) -> Ints:
        """The draws follow a fixed sequence, so that the calculator can repeat them."""
        profile_spread, *spreads = _evenly_spread(1 + len(case))
        profiles = _drawn(self._weights(case, 1), profile_spread)
        completed = case.repeat(DRAWS, axis=1)
        for at, chances in self.cell_chances.items():
            for position in self.card.effects[at].value_positions:
                axis = self.card.effects[at].axes[0]
                if case[position, 0] >= axis.attribute.gap:
                    values = axis.first_states < axis.attribute.gap
                    completed[position] = axis.first_states[_drawn((chances * values)[profiles], spreads[position])]
        return completed


def _scores(table: Floats) -> Floats:
    """Of two classes, the log-odds alone; of more, each class's score against their mean."""
    return np.asarray(np.diff(table) if table.shape[1] == 2 else table - table.mean(axis=1, keepdims=True))


def _open_places(effect: Effect, states: States) -> Ints:
    """Each case's row among the effect's moments, or −1 where it is known."""
    if len(effect.axes) == 1:
        return np.where(effect.cells(states) < effect.size, -1, 0)
    first, second = effect.axes
    rows, columns = (np.minimum(axis.cells(states[axis.position]), axis.size) for axis in effect.axes)
    return np.where(rows < first.size, np.where(columns < second.size, -1, rows), first.size + columns)


def _mean_chances(means: Floats, variances: Floats, weights: Floats) -> Floats:
    """Cases by classes, from cases by scores by profiles. Doubt flattens a score, as in the probit's integral."""
    if means.shape[1] == 1:
        against = np.exp(-(means / np.sqrt(1 + np.pi / 8 * variances))[:, 0].clip(-_FAINTEST, _FAINTEST))
        weighted = weights / (1 + against)
        return np.column_stack([(weighted * against).sum(axis=1), weighted.sum(axis=1)])
    leaders = means.argmax(axis=1, keepdims=True)
    variances = variances + np.take_along_axis(variances, leaders, axis=1)
    margins = (means - np.take_along_axis(means, leaders, axis=1)) / np.sqrt(1 + np.pi / 8 * variances)
    odds = np.exp(margins.clip(-_FAINTEST))
    return np.asarray((odds * (weights / odds.sum(axis=1))[:, None]).sum(axis=2))


def draw_strides(number: int) -> Floats:
    """The square roots of the first primes. Their multiples fill the unit cube more evenly than random numbers do."""
    primes = (each for each in count(2) if all(each % factor for factor in range(2, math.isqrt(each) + 1)))
    return np.sqrt(list(islice(primes, number))).astype(float)


def _evenly_spread(number: int) -> Floats:
    return np.asarray(np.outer(draw_strides(number), np.arange(1, DRAWS + 1)) % 1)


def _drawn(chances: Floats, spread: Floats) -> Ints:
    """For each number from 0 to 1, the column that it falls in, in its row of `chances` or in the only one."""
    reached = chances.cumsum(axis=1)
    return np.asarray((reached[:, :-1] <= spread[:, None] * reached[:, -1:]).sum(axis=1))
