"""The risk by the horizon that some cases' follow-up shows, without a model."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, at_rows, or_ones, product, total, total_of_squares
from .coded import Cases
from .survival import Ending, LifeTable


class ObservedRisk(NamedTuple):
    """The first five count cases. `bounds` is the risk if none of those `lost` early had the event, and if all had."""

    cases: int
    events: int
    competing: int
    lost: int
    followed: int
    risk: float
    interval: tuple[float, float] | None
    bounds: tuple[float, float]
    table: LifeTable

    @classmethod
    def of(cls, cases: Cases) -> "ObservedRisk":
        followed = cases.followed
        masses = product(cases.counts, cases.sampling)
        assert followed is not None
        has_event = followed.ended_in(Ending.EVENT)
        table = followed.risk_table(masses)
        parts = followed.is_known, has_event, followed.ended_in(Ending.COMPETING), followed.is_lost
        known, events, competing, lost = (int(total(part, cases.counts)) for part in parts)
        whole = total(followed.is_known, masses) or 1
        risk = table.risk_by(followed.horizon)
        bounds = total(has_event, masses) / whole, total(has_event | followed.is_lost, masses) / whole
        influences = followed.influences(masses) * or_ones(cases.sampling, len(cases))
        variance = total_of_squares(influences, cases.counts)
        if cases.groups is not None:
            variance = total_of_squares(
                np.bincount(cases.groups, influences * or_ones(cases.counts, len(cases))).astype(float), None
            )
        counts = known, events, competing, lost, known - events - competing - lost
        return cls(*counts, risk, _interval(risk, variance), bounds, table)


def pseudo_outcomes(cases: Cases) -> tuple[Ints, Floats, Cases]:
    """The rows with a follow-up, an outcome for each whose mean is the observed risk, and those cases.

    They are jackknife pseudo-values, which a censored case has too. So only the sampling weights apply to them.
    """
    assert cases.followed is not None
    sampling = or_ones(cases.sampling, len(cases))
    rows = np.flatnonzero(cases.followed.is_known & (sampling > 0))
    part = cases.take(rows).weighted(sampling[rows] / np.average(sampling[rows], weights=at_rows(cases.counts, rows)))
    followed = cases.followed.take(rows)
    risk = followed.risk_table(part.masses).risk_by(followed.horizon)
    return rows, risk + part.mass * followed.influences(part.masses), part


def _interval(risk: float, variance: float) -> tuple[float, float] | None:
    """The 95% interval that is symmetric in the log of 1 less the risk, as R's survival package gives it."""
    if not 0 < risk < 1 - 1e-12:
        return None
    factor = math.exp(min(NormalDist().inv_cdf(0.975) * math.sqrt(variance) / (1 - risk), 700))
    return max(1 - (1 - risk) * factor, 0), 1 - (1 - risk) / factor
