"""How the cases fared over time, in thirds by their estimated risk."""

from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import or_ones, product, quantiles
from ...messages import numeral, tr, tr_as
from ...phrases import percent, with_interval
from ...reports import Block, Grid, Paragraph, RiskCurves, follow_up_report, risk_curves
from ...variables import Cases, Horizon, ObservedRisk
from ..validation.predictions import Predictions

_NAMES = {1: ["all"], 2: ["lower", "higher"], 3: ["lowest third", "middle third", "highest third"]}


def _title(name: str) -> str:
    return {
        "all": tr_as("which cases", "all"),
        "lower": tr_as("a group by risk", "lower"),
        "higher": tr_as("a group by risk", "higher"),
        "lowest third": tr("lowest third"),
        "middle third": tr("middle third"),
        "highest third": tr("highest third"),
    }[name]


class RiskGroup(NamedTuple):
    """`estimates` are the least, the mean and the greatest."""

    name: str
    estimates: tuple[float, float, float]
    observed: ObservedRisk
    reaches_the_horizon: bool

    @property
    def observed_text(self) -> str:
        return with_interval(self.observed.risk if self.reaches_the_horizon else None, self.observed.interval, "%")

    def figures(self) -> Json:
        observed = self.observed
        is_known = self.reaches_the_horizon
        return {
            "name": self.name,
            "cases": observed.cases,
            "events": observed.events,
            "censored": observed.lost,
            "estimated": self.estimates[1],
            "observed": observed.risk if is_known else None,
            "interval": observed.interval if is_known else None,
        }


class RiskGroups(NamedTuple):
    """`whole` reports on all the cases, where they are not those that were learned from."""

    horizon: Horizon
    groups: list[RiskGroup]
    curves: RiskCurves
    whole: list[Block]

    def figures(self) -> Json:
        return {"risk_groups": [group.figures() for group in self.groups]}

    def report(self) -> list[Block]:
        rows = [
            (
                _title(group.name),
                "–".join(percent(risk, 0) for risk in group.estimates[::2]),
                *(numeral(cases) for cases in (group.observed.cases, group.observed.events, group.observed.lost)),
                percent(group.estimates[1], 1),
                group.observed_text,
            )
            for group in self.groups
        ]
        header = (
            tr("Group"),
            tr("Estimates"),
            tr("Cases"),
            tr("Events"),
            tr("Censored"),
            tr("Mean estimate"),
            tr("Observed (95% CI)"),
        )
        remark = tr(
            "The observed risk is the {estimator} estimate at {time}. Events and censored cases are those before that "
            "time. The groups go by each case's estimate in this validation.",
            estimator=self.horizon.estimator,
            time=self.horizon.time_words,
        )
        grid = Grid(tr("Estimated and observed risk of {outcome}", outcome=self.horizon.words), header, rows, 2)
        return [self.curves, grid, Paragraph(remark), *self.whole]


def risk_groups_of(predictions: Predictions, are_new: bool) -> RiskGroups:
    horizon = predictions.matched.schema.horizon
    cases = predictions.matched.cases
    assert horizon is not None
    assert cases.followed is not None
    masses = or_ones(product(cases.counts, cases.sampling), len(cases))
    rows = np.flatnonzero(cases.followed.is_known & (masses > 0))
    risks = predictions.intervals(rows).probabilities[:, 1].round(12)
    cuts = quantiles(risks, or_ones(cases.counts, len(cases))[rows], np.array([1, 2]), 3)
    places = np.unique(np.searchsorted(cuts, risks), return_inverse=True)[1]
    members: dict[str, Cases] = {}
    groups = []
    for place, name in enumerate(_NAMES[places.max() + 1]):
        own = risks[places == place]
        members[_title(name)] = group = cases.take(rows[places == place])
        mean = np.average(own, weights=masses[rows[places == place]])
        observed = ObservedRisk.of(group)
        reaches = bool(observed.followed or not observed.lost)
        groups.append(RiskGroup(name, (float(own.min()), float(mean), float(own.max())), observed, reaches))
    title = tr("Risk of {event} over time, by estimated risk", event=horizon.event_words)
    curves = risk_curves(title, horizon, members, horizon.time)
    return RiskGroups(horizon, groups, curves, follow_up_report(horizon, cases, with_curve=False) if are_new else [])
