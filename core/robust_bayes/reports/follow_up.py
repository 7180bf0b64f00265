"""Reports on cases that were followed over time: how they ended, their risk, and what censoring leaves open."""

import math
from collections.abc import Mapping

import numpy as np

from ..arrays import product
from ..messages import numeral, tr, tr_n
from ..phrases import capitalized, named, percent, quoted, with_interval
from ..variables import Cases, Horizon, ObservedRisk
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
    return RiskCurves(title, unit or horizon.columns[0], series, ticks, at_risk, horizon.time / length)


def _ticks(end: float, unit: str) -> list[float]:
    power = 10.0 ** math.floor(math.log10(max(end, 1e-12) / _MOST_TICKS))
    steps = [6, 12, 24, 60, 120] if unit == "months" and 24 <= end <= 600 else [power * each for each in (1, 2, 5, 10)]
    step = next(step for step in steps if end <= _MOST_TICKS * step * (1 + 1e-9))
    return [step * at for at in range(int(end / step + 1e-9) + 1)]


def risk_in_a_sentence(horizon: Horizon, observed: ObservedRisk) -> str:
    ends = (
        tr(
            " (95% CI {interval} to {FIXME2})",
            interval=percent(observed.interval[0], 1),
            FIXME2=percent(observed.interval[1], 1),
        )
        if observed.interval
        else ""
    )
    return tr("The risk of {words} is {risk}{ends}.", words=horizon.words, risk=percent(observed.risk, 1), ends=ends)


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
    (unit, length), when = horizon.shown_unit, horizon.time_words
    rows = [
        (tr("Cases with a follow-up"), numeral(observed.cases)),
        (
            tr("Median follow-up (reverse Kaplan–Meier)"),
            f"{median / length:,.{0 if median > 50 * length else 1}f} {unit}".strip() if median else tr("not reached"),
        ),
        (capitalized(horizon.words), numeral(observed.events)),
        *(
            [(tr("A competing event within {when}", when=when), numeral(observed.competing))]
            if horizon.competing
            else []
        ),
        (tr("Censored before {when}", when=when), numeral(observed.lost)),
        (tr("Followed for {when} without an event", when=when), numeral(observed.followed)),
        (tr("Risk at {when} (95% CI)", when=when), with_interval(observed.risk, observed.interval, "%")),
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
    return risk_curves(
        tr(
            "Risk of {event_words} over time ({estimator})",
            event_words=horizon.event_words,
            estimator=horizon.estimator,
        ),
        horizon,
        {"": cases},
        longest,
    )


def follow_up_methods(horizon: Horizon) -> Paragraph:
    status, (end, *start) = horizon.status, map(quoted, horizon.columns)
    censored = named(status.labels[at] for at in horizon.censored)
    span, limit = (
        tr("ran from {start} to {end}", start=start[0], end=end) if start else end,
        f"{numeral(horizon.time, ',.10g')} {horizon.unit}".strip(),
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
        tr("The outcome was {words} ({limit}).", words=horizon.words, limit=limit),
        tr("The status was {name}, and the follow-up {span}.", name=quoted(status.name), span=span),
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
