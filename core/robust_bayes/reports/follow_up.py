"""Reports on cases that were followed over time: how they ended, their risk, and what censoring leaves open."""

import math
from collections.abc import Mapping

import numpy as np

from ..arrays import product
from ..messages import numeral, tr, tr_n
from ..phrases import capitalized, named, percent, quoted, with_interval
from ..variables import Cases, Horizon, ObservedRisk, unit_in_words
from .blocks import Block, Facts, Line, Paragraph, RiskCurves
from .references import Work

_MOST_STEPS, _MOST_TICKS = 400, 6


def risk_curves(title: str, horizon: Horizon, groups: Mapping[str, Cases], until: float) -> RiskCurves:
    """A curve for each named group, up to a time."""
    (unit, length), series, at_risk = horizon.shown_unit, [], []
    ticks = _ticks(until / length, unit)
    for name, cases in groups.items():
        assert cases.followed is not None
        table = ObservedRisk.of(cases).table
        shown = int(np.searchsorted(table.times, until, side="right"))
        steps = np.unique(np.linspace(0, shown - 1, min(shown, _MOST_STEPS)).round().astype(int))
        times = np.array([0, *table.times[steps], min(until, table.times.max(initial=0))])
        series.append(Line(name, (times / length).tolist(), [0, *table.risks[steps].tolist(), table.risk_by(until)]))
        followed = cases.followed.life_table(cases.counts).at_risk_at(np.array(ticks) * length * (1 - 1e-12))
        at_risk.append(followed.round().astype(int).tolist())
    return RiskCurves(title, unit_in_words(unit) or horizon.columns[0], series, ticks, at_risk, horizon.time / length)


def _ticks(end: float, unit: str) -> list[float]:
    power = 10.0 ** math.floor(math.log10(max(end, 1e-12) / _MOST_TICKS))
    steps = [6, 12, 24, 60, 120] if unit == "months" and 24 <= end <= 600 else [power * each for each in (1, 2, 5, 10)]
    step = next(step for step in steps if end <= _MOST_TICKS * step * (1 + 1e-9))
    return [step * at for at in range(int(end / step + 1e-9) + 1)]


def risk_in_a_sentence(horizon: Horizon, observed: ObservedRisk) -> str:
    event, risk = horizon.words, percent(observed.risk, 1)
    if not observed.interval:
        return tr("The risk of {event} is {risk}.", event=event, risk=risk)
    low, high = (percent(end, 1) for end in observed.interval)
    return tr("The risk of {event} is {risk} (95% CI {low} to {high}).", event=event, risk=risk, low=low, high=high)


def censoring_check(observed: ObservedRisk) -> str:
    if not observed.lost:
        return tr("Nobody was censored before the horizon, so nothing is assumed about censoring.")
    if_none, if_all = (percent(risk, 1) for risk in observed.bounds)
    return tr_n(
        "That assumes that the {count} case censored earlier fared like similar ones still in follow-up. If none of "
        "them had the event it would be {if_none}, and if all had, {if_all}.",
        "That assumes that the {count} cases censored earlier fared like similar ones still in follow-up. If none of "
        "them had the event it would be {if_none}, and if all had, {if_all}.",
        observed.lost,
        if_none=if_none,
        if_all=if_all,
    )


def _follow_up_facts(horizon: Horizon, observed: ObservedRisk, median: float | None) -> Facts:
    (unit, length), time = horizon.shown_unit, horizon.time_words
    usual = tr("not reached")
    if median:
        usual = f"{numeral(median / length, ',.0f' if median > 50 * length else ',.1f')} {unit_in_words(unit)}".strip()
    competing = tr("A competing event within {time}", time=time), numeral(observed.competing)
    rows = [
        (tr("Cases with a follow-up"), numeral(observed.cases)),
        (tr("Median follow-up (reverse Kaplan–Meier)"), usual),
        (capitalized(horizon.words), numeral(observed.events)),
        *([competing] if horizon.competing else []),
        (tr("Censored before {time}", time=time), numeral(observed.lost)),
        (tr("Followed for {time} without an event", time=time), numeral(observed.followed)),
        (tr("Risk at {time} (95% CI)", time=time), with_interval(observed.risk, observed.interval, "%")),
    ]
    return Facts(rows, title=tr("The follow-up"))


def follow_up_report(horizon: Horizon, cases: Cases, with_curve: bool = True) -> list[Block]:
    assert cases.followed is not None
    observed = ObservedRisk.of(cases)
    median = cases.followed.life_table(product(cases.counts, cases.sampling)).median_follow_up
    blocks: list[Block] = [
        Paragraph.of(risk_in_a_sentence(horizon, observed), censoring_check(observed)),
        _follow_up_facts(horizon, observed, median),
    ]
    return [*blocks, whole_risk_curve(horizon, cases)] if with_curve else blocks


def whole_risk_curve(horizon: Horizon, cases: Cases) -> RiskCurves:
    assert cases.followed is not None
    longest = float(cases.followed.times[cases.followed.is_known].max())
    title = tr("Risk of {event} over time ({estimator})", event=horizon.event_words, estimator=horizon.estimator)
    return risk_curves(title, horizon, {"": cases}, longest)


def follow_up_methods(horizon: Horizon) -> Paragraph:
    status, (end, *start) = horizon.status, map(quoted, horizon.columns)
    censored = named(status.labels[at] for at in horizon.censored)
    name, limit = quoted(status.name), f"{numeral(horizon.time, ',.10g')} {unit_in_words(horizon.unit)}".strip()
    columns = tr("The status was {status}, and the follow-up {column}.", status=name, column=end)
    if start:
        columns = tr(
            "The status was {status}, and the follow-up ran from {start} to {end}.",
            status=name,
            start=start[0],
            end=end,
        )
    competing = Paragraph(
        tr(
            "A status of {competing} was a competing event: such a case counted as without the outcome, and not as "
            "censored, and observed risks are cumulative incidences (Aalen and Johansen, 1978).",
            competing=named(horizon.competing),
        ),
        (Work.AALEN,),
    )
    return Paragraph.of(
        tr("The outcome was {event} ({time}).", event=horizon.words, time=limit),
        columns,
        tr("A status of {censored} meant censored.", censored=censored) if censored else "",
        competing if horizon.competing else "",
        Paragraph(
            tr(
                "Cases that were censored before that time had no known outcome. The others were weighted by the "
                "inverse of their chance of staying uncensored (Vock et al., 2016), by Kaplan and Meier's (1958) "
                "estimate, in learning and in every measure. For learning, that estimate came from the training cases "
                "alone, and for scoring from the scored ones. Where log-rank tests showed that predictors foretold "
                "censoring (p < 0.01, after Bonferroni's correction), it was made within fifths of a score for that. "
                "This assumes that censoring was otherwise unrelated to the outcome; no interval covers a failure of "
                "that assumption."
            ),
            (Work.VOCK, Work.KAPLAN),
        ),
    )
