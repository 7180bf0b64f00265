"""Cases that were followed over time: their risk by a horizon, and the weights that make up for censoring."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, or_ones


class Ending(IntEnum):
    """How a case's follow-up ended. It is unknown if the time or the status is missing."""

    CENSORED = 0
    EVENT = 1
    COMPETING = 2
    UNKNOWN = 3


class LifeTable(NamedTuple):
    """At each distinct time, the mass that was still followed just before it, and the mass that ended in each way."""

    times: Floats
    at_risk: Floats
    censored: Floats
    events: Floats
    competing: Floats

    @property
    def hazards(self) -> Floats:
        """Of an event of any kind."""
        return _share(self.events + self.competing, self.at_risk)

    @property
    def event_free(self) -> Floats:
        """Kaplan and Meier's chance of no event of any kind before each time."""
        return np.append(1, np.cumprod(1 - self.hazards)[:-1])

    @property
    def risks(self) -> Floats:
        """Aalen and Johansen's risk of the event by each time. Without competing events, it is 1 less Kaplan–Meier."""
        return np.asarray(np.cumsum(self.event_free * _share(self.events, self.at_risk)).clip(max=1))

    @property
    def uncensored(self) -> Floats:
        """The chance of staying uncensored through each time. At a tied time, events come before censorings."""
        return np.asarray(np.cumprod(1 - _share(self.censored, self.at_risk - self.events - self.competing)))

    def risk_by(self, time: float) -> float:
        return float(np.append(0, self.risks)[np.searchsorted(self.times, time, side="right")])

    def at_risk_at(self, times: Floats) -> Floats:
        return np.append(self.at_risk, 0)[np.searchsorted(self.times, times)]

    @property
    def median_follow_up(self) -> float | None:
        """By the reverse Kaplan–Meier method. None if over half would have been followed longer than anyone was."""
        reached = np.flatnonzero(np.cumprod(1 - _share(self.censored, self.at_risk)) <= 0.5 + 1e-12)
        return float(self.times[reached[0]]) if len(reached) else None


def _share(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0).clip(0, 1))


class Followed(NamedTuple):
    """Each case's time and `Ending`."""

    times: Floats
    endings: Ints
    horizon: float

    def take(self, rows: Ints) -> "Followed":
        return Followed(self.times[rows], self.endings[rows], self.horizon)

    @property
    def is_known(self) -> Bools:
        return np.not_equal(self.endings, Ending.UNKNOWN)

    @property
    def is_lost(self) -> Bools:
        """Whether a case was censored before the horizon."""
        return np.asarray((self.endings == Ending.CENSORED) & (self.times < self.horizon))

    def ended_in(self, ending: Ending) -> Bools:
        """Whether a case ended so by the horizon."""
        return np.asarray((self.endings == ending) & (self.times <= self.horizon))

    @property
    def classes(self) -> Ints:
        """1 for the event by the horizon, 0 for the rest, and 2, a gap, where nobody knows."""
        return np.where(self.is_lost | ~self.is_known, 2, self.ended_in(Ending.EVENT)).astype(np.uint8)

    def life_table(self, masses: Ints | None) -> LifeTable:
        known = self.is_known
        times, places = np.unique(self.times[known], return_inverse=True)
        cells = 3 * places + self.endings[known]
        ended = np.bincount(cells, or_ones(masses, len(known))[known], 3 * len(times)).reshape(-1, 3).astype(float)
        return LifeTable(times, ended.sum(axis=1)[::-1].cumsum()[::-1], *ended.T)

    def weights(self, masses: Ints | None) -> Floats:
        """One over the chance of staying uncensored until the outcome was known, and 0 for a case that did not.

        A case of unknown follow-up stands for itself alone. See Vock and others (2016).
        """
        table = self.life_table(masses)
        uncensored = np.append(1, table.uncensored)[np.searchsorted(table.times, np.fmin(self.times, self.horizon))]
        weights = np.divide(1, uncensored, out=np.zeros(len(uncensored)), where=~self.is_lost & (uncensored > 0))
        return np.where(self.is_known, weights, 1.0)

    def influences(self, masses: Ints | None) -> Floats:
        """The slope of the risk by the horizon in each case's weight. Their squares sum to Greenwood's variance."""
        table, known = self.life_table(masses), self.is_known
        per_case = np.divide(table.times <= self.horizon, table.at_risk, out=0 * table.times, where=table.at_risk > 0)
        # An event adds to the risk at once. An event of any kind also takes away from the risk that comes later.
        gain, later = table.event_free * per_case, table.risk_by(self.horizon) - table.risks
        loss = np.divide(later * per_case, 1 - table.hazards, out=0 * later, where=table.hazards < 1)
        while_followed = np.cumsum(loss * table.hazards - gain * _share(table.events, table.at_risk))
        places, endings, influences = (
            np.searchsorted(table.times, self.times[known]),
            self.endings[known],
            np.zeros(len(known)),
        )
        at_the_end = gain[places] * (endings == Ending.EVENT) - loss[places] * (endings != Ending.CENSORED)
        influences[known] = while_followed[places] + at_the_end
        return influences
