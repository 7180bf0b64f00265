"""Cases that were followed over time: their risk by a horizon, and the weights that make up for censoring."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, at_rows, or_ones, product, total

_FEWEST_FOLLOWED_IN_A_STRATUM = 5  # to the horizon; they stand in for all who were lost from it
# Strata that move the overall risk by less leave it the usual estimate, which others can check.
_LEAST_CORRECTION = 0.01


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


def _inverse(chances: Floats) -> Floats:
    return np.asarray(np.divide(1, chances, out=np.zeros(len(chances)), where=chances > 0))


class Followed(NamedTuple):
    """Each case's time and `Ending`. Where some predictors foretold who is lost, the cases are in `strata` by that."""

    times: Floats
    endings: Ints
    horizon: float
    strata: Ints | None = None
    foretold_by: tuple[str, ...] = ()

    def take(self, rows: Ints) -> "Followed":
        return self._replace(times=self.times[rows], endings=self.endings[rows], strata=at_rows(self.strata, rows))

    def _parts(self, masses: Ints | None) -> list[tuple[Ints, "Followed", Ints | None]]:
        """The rows, follow-up and masses of each stratum. One in which too few reach the horizon joins the next."""
        assert self.strata is not None
        counts_for_something = or_ones(masses, len(self.times)) > 0
        reaches = self.is_known & (self.times >= self.horizon) & counts_for_something
        parts = list[Ints]()
        waiting = np.zeros(0, np.intp)
        for stratum in np.unique(self.strata)[::-1]:
            waiting = np.append(waiting, np.flatnonzero(self.strata == stratum))
            if reaches[waiting].sum() >= _FEWEST_FOLLOWED_IN_A_STRATUM:
                parts.append(waiting)
                waiting = waiting[:0]
        parts = [*parts[:-1], np.concatenate([*parts[-1:], waiting])]
        return [(rows, self.take(rows)._replace(strata=None), at_rows(masses, rows)) for rows in parts]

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

    def is_corrected(self, masses: Ints | None) -> bool:
        """Whether its strata matter to the overall risk."""
        if self.strata is None:
            return False
        plain = self.life_table(masses)
        corrected = self._table_in_strata(masses)
        return abs(corrected.risk_by(self.horizon) - plain.risk_by(self.horizon)) >= _LEAST_CORRECTION

    def risk_table(self, masses: Ints | None) -> LifeTable:
        """The table to read risks from."""
        return self._table_in_strata(masses) if self.is_corrected(masses) else self.life_table(masses)

    def _table_in_strata(self, masses: Ints | None) -> LifeTable:
        """Those who are still followed also stand for those who were lost from their stratum."""
        table = self.life_table(masses)
        at_risk, events, competing = np.zeros((3, len(table.times)))
        for _, part, own in self._parts(masses):
            its = part.life_table(own)
            scale = _inverse(np.append(1, its.uncensored[:-1]))
            at_risk += np.append(its.at_risk * scale, 0)[np.searchsorted(its.times, table.times)]
            places = np.searchsorted(table.times, its.times)
            events[places] += its.events * scale
            competing[places] += its.competing * scale
        return LifeTable(table.times, at_risk, 0 * at_risk, events, competing)

    def weights(self, masses: Ints | None) -> Floats:
        """One over the chance of staying uncensored until the outcome was known, and 0 for a case that did not.

        A case of unknown follow-up stands for itself alone. See Vock and others (2016).
        """
        if self.strata is not None:
            return self._weights_in_strata(masses)
        table = self.life_table(masses)
        uncensored = np.append(1, table.uncensored)[np.searchsorted(table.times, np.fmin(self.times, self.horizon))]
        return np.where(self.is_known, _inverse(uncensored) * ~self.is_lost, 1.0)

    def _weights_in_strata(self, masses: Ints | None) -> Floats:
        """Each stratum's own, scaled so that the weighted share of the event is the overall risk."""
        weights = np.ones(len(self.times))
        for rows, part, own in self._parts(masses):
            weights[rows] = part.weights(own)
        risk = self.risk_table(masses).risk_by(self.horizon)
        classes = self.classes
        sizes = np.bincount(classes, product(masses, weights), 3)[:2]
        factors = np.array([1 - risk, risk]) * _inverse(sizes / sizes.sum())
        return np.asarray(weights * np.append(factors, 1)[classes])

    def influences(self, masses: Ints | None) -> Floats:
        """The slope of the risk by the horizon in each case's weight. Their squares sum to Greenwood's variance."""
        if self.is_corrected(masses):
            return self._influences_in_strata(masses)
        table = self.life_table(masses)
        known = self.is_known
        per_case = np.divide(table.times <= self.horizon, table.at_risk, out=0 * table.times, where=table.at_risk > 0)
        # An event adds to the risk at once. An event of any kind also takes away from the risk that comes later.
        gain = table.event_free * per_case
        later = table.risk_by(self.horizon) - table.risks
        loss = np.divide(later * per_case, 1 - table.hazards, out=0 * later, where=table.hazards < 1)
        while_followed = np.cumsum(loss * table.hazards - gain * _share(table.events, table.at_risk))
        places = np.searchsorted(table.times, self.times[known])
        endings = self.endings[known]
        influences = np.zeros(len(known))
        at_the_end = gain[places] * (endings == Ending.EVENT) - loss[places] * (endings != Ending.CENSORED)
        influences[known] = while_followed[places] + at_the_end
        return influences

    def _influences_in_strata(self, masses: Ints | None) -> Floats:
        """The risk is the mean of the strata's, so a case moves both its stratum's risk and its stratum's share."""
        influences = np.zeros(len(self.times))
        risk = self.risk_table(masses).risk_by(self.horizon)
        for rows, part, own in self._parts(masses):
            above = part.life_table(own).risk_by(self.horizon) - risk
            influences[rows] = part.influences(own) * total(part.is_known, own) + above * part.is_known
        return np.asarray(influences / total(self.is_known, masses))
