"""Gains: how many of those with the outcome are among the top tenth by estimate, and each further tenth."""

from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import or_ones
from ...errors import RocError
from ...messages import numeral, tr, tr_as
from ...phrases import percent
from ...reports import Block, Grid, Line, Panel, Panels, Paragraph
from ...variables import FEWEST_NAMED
from ..metrics.performance import Performance

_TENTHS = np.arange(1, 11) / 10


class Tenth(NamedTuple):
    """`share` is of all who have the outcome, in the `top` share of the cases."""

    top: float
    cases: float
    events: float
    rate: float
    share: float
    lift: float


class Gains(NamedTuple):
    outcome: str
    tenths: list[Tenth]

    @classmethod
    def of(cls, performance: Performance) -> "Gains":
        """Cases that tie across a boundary are shared out evenly."""
        assert performance.estimates is not None
        tried = performance.estimates.against_the_rest(performance.positive)
        masses = or_ones(tried.masses, len(tried))
        if not (events := float(masses @ tried.truth)):
            raise RocError(tr("Gains need some cases of {outcome}.", outcome=performance.positive_in_words))
        places = np.unique(-tried.ranks(1), return_inverse=True)[1]
        reached, found = (np.append(0, np.bincount(places, each).cumsum()) for each in (masses, masses * tried.truth))
        found = np.interp(_TENTHS * reached[-1], reached, found)
        own = np.diff(found, prepend=0)
        size = np.full(10, reached[-1] / 10)
        columns = _TENTHS, size, own, own / size, found / events, found / events / _TENTHS
        return cls(performance.positive_in_words, list(map(Tenth, *(column.tolist() for column in columns))))

    def figures(self) -> Json:
        return {"gains": [each._asdict() for each in self.tenths]}

    def finding(self) -> str:
        return tr(
            "The top 10% hold {share} of the cases of {outcome}.",
            share=percent(self.tenths[0].share, 0),
            outcome=self.outcome,
        )

    def report(self) -> list[Block]:
        rows = [
            (
                percent(each.top, 0),
                tr("{events} of {cases}", events=_count(each.events), cases=_count(each.cases)),
                percent(each.rate, 1),
                percent(each.share, 0),
                numeral(each.lift, ".1f"),
            )
            for each in self.tenths
        ]
        found = [0, *(100 * each.share for each in self.tenths)]
        curve = Line("", [0, *(100 * _TENTHS).tolist()], found)
        at_random = Line("", (0, 100), (0, 100))
        panel = Panel("", tr("top % of the cases"), tr("% of the outcomes"), at_random, [curve], (), reach=100)
        chart = Panels(tr("Gains for {outcome}", outcome=self.outcome), [panel])
        top = tr_as("the share of the cases with the highest risks", "Top")
        header = top, tr("In this tenth"), tr("Its rate"), tr("Held so far"), tr("Lift so far")
        table = Grid(tr("Gains for {outcome}, by tenths", outcome=self.outcome), header, rows)
        # A tenth of under five cases would tell their outcomes.
        return [Paragraph(self.finding()), chart, *[table] * (self.tenths[0].cases >= FEWEST_NAMED)]


def _count(cases: float) -> str:
    """A tenth seldom ends between two cases."""
    return numeral(cases, ",.0f" if cases >= 1000 or round(cases, 1) % 1 == 0 else ".1f")
