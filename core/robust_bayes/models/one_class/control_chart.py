"""Many cases' answers at a glance: a chart over time, and the strangest of them."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...messages import numeral, tr, tr_n
from ...reports import ControlChart, Grid
from ...variables import Timeline

_MOST_POINTS = 20_000
_MOST_LISTED = 10


def control_chart(timeline: Timeline, strangeness: Floats) -> list[ControlChart]:
    """The chart over time, if it has any points. `strangeness` is NaN without a verdict."""
    cases = np.flatnonzero(~np.isnan(strangeness + timeline.times))
    if not len(cases):
        return []
    if len(cases) > 1 and not np.ptp(timeline.times[cases]):  # one day's rows, with a date and no hour
        timeline = Timeline(np.arange(1.0, len(strangeness) + 1))
    cases = cases[np.argsort(timeline.times[cases], kind="stable")]
    period = None
    title = tr("Strangeness over time") if timeline.column else tr("Strangeness, row by row")
    if timeline.period is not None:
        period = timeline.times[timeline.period].min().item(), timeline.times[timeline.period].max().item()
    if (run := math.ceil(len(cases) / _MOST_POINTS)) > 1:
        runs = np.pad(cases, (0, -len(cases) % run), mode="edge").reshape(-1, run)
        cases = runs[np.arange(len(runs)), strangeness[runs].argmax(axis=1)]
        title = tr_n(
            "{title}: the strangest of every {count} case",
            "{title}: the strangest of every {count} cases",
            run,
            title=title,
        )
    points = cases.tolist(), timeline.times[cases].tolist(), strangeness[cases].tolist()
    return [ControlChart(title, timeline.name, timeline.is_dated, *points, period)]


def strangest_grid(strangeness: Floats, p_values: Floats, timeline: Timeline | None) -> list[Grid]:
    outliers = np.flatnonzero(strangeness > 0)
    cases = outliers[np.argsort(-strangeness[outliers], kind="stable")[:_MOST_LISTED]].tolist()
    when = [timeline] if timeline and timeline.column else []
    rows = [
        (
            numeral(case + 1),
            *(times.text(case) for times in when),
            numeral(strangeness[case], ".3g"),
            case_p_text(p_values[case]),
        )
        for case in cases
    ]

    def case_in(row: int, _column: int) -> tuple[str, Ints]:
        return tr("Case {case:,}", case=cases[row] + 1), np.array([cases[row]])

    header = (tr("Case"), *(times.name for times in when), tr("Strangeness"), tr("p-value"))
    return [Grid(tr("The strangest cases"), header, rows, 0, case_in)] if rows else []


def case_p_text(p_value: float) -> str:
    return "" if np.isnan(p_value) else numeral(p_value, ".3f") if p_value >= 0.0005 else numeral(p_value, ".1g")
