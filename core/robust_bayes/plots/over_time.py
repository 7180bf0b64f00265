"""The risk of an event over time, above the numbers of cases at risk."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..messages import numeral, tr
from ..reports import RiskCurves
from .colours import DASHES, Colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ROW_INCHES = 0.17


def draw_risk_curves(figure: Figure, chart: RiskCurves, colours: Colours) -> None:
    rows = len(chart.series)
    heights = max(figure.get_figheight() - 1.1 - _ROW_INCHES * rows, 0.4), _ROW_INCHES * rows
    axes, table = figure.subplots(2, 1, height_ratios=heights)
    shades = [*colours.series[::2][: rows - 1], colours.series[1]]  # the highest risk comes last
    for at, (line, at_risk, shade) in enumerate(zip(chart.series, chart.at_risk, shades, strict=True)):
        risks = [100 * risk for risk in line.y]
        axes.step(line.x, risks, DASHES[rows - 1 - at], where="post", color=shade, linewidth=1.6, label=line.name)
        for tick, cases in zip(chart.ticks, at_risk, strict=True):
            table.text(tick, at, numeral(cases), ha="center", va="center", size=8, color=shade if rows > 1 else None)
    end = max(chart.horizon, *(line.x[-1] for line in chart.series))
    axes.axvline(chart.horizon, color=colours.text, linestyle="--", linewidth=0.9)
    axes.set(
        xlim=(-0.06 * end, 1.04 * end), ylim=(0, None), xticks=chart.ticks, xlabel=chart.axis, ylabel=tr("risk (%)")
    )
    axes.xaxis.set_major_formatter("{x:,.6g}")
    axes.grid()
    table.set(xlim=axes.get_xlim(), ylim=(-0.5, rows - 0.5), xticks=[])
    names = [line.name for line in chart.series]
    if rows == 1:
        names = [tr("{group} at risk", group=names[0]) if names[0] else tr("at risk")]
    table.set_yticks(range(rows), names, size=8)
    table.tick_params(length=0, pad=12)
    table.spines[:].set_visible(False)
    if rows > 1:
        table.set_title(tr("Cases at risk"), loc="left", size=8, pad=2)
        axes.legend(loc="upper left", reverse=True)
