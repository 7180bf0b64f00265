"""Cases over time, and each variable by period, with their limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..messages import tr, tr_as
from ..reports import ControlChart, Trends
from ..reports.widths import fitted
from .colours import Colours
from .language import mark_dates

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WILD = 15  # times the depth of the most normal case; beyond that the scale is logarithmic


def draw_control_chart(axes: Axes, chart: ControlChart, colours: Colours) -> None:
    times, heights = np.array(chart.times), np.array(chart.heights)
    size, beyond = float(np.clip(6000 / len(times), 3, 18)), heights > 0
    accepted, outlier = tr_as("a case in a plot's legend", "accepted"), tr("outlier")
    axes.scatter(times[~beyond], heights[~beyond], size, colours.series[0], alpha=0.6, linewidths=0, label=accepted)
    axes.scatter(times[beyond], heights[beyond], 1.6 * size, colours.series[1], marker="^", lw=0, label=outlier)
    axes.axhline(0, color=colours.text, linestyle="--", linewidth=1, label=tr("limit"))
    if span := chart.reference:
        axes.axvspan(*span, color=colours.series[2], alpha=0.13, zorder=0, lw=0, label=tr("reference period"))
    if heights.max() > (linear := _WILD * -heights.min()) > 0:
        axes.set_yscale("symlog", linthresh=linear, linscale=2.5)
        axes.set_ylim(1.3 * heights.min(), 1.5 * heights.max())
        axes.yaxis.set_major_formatter("{x:,.10g}")
    if chart.is_dated:
        mark_dates(axes, 9)
    else:
        axes.set_xlabel(fitted(chart.axis, 60))
    axes.set_ylabel(tr("strangeness"))
    axes.grid(axis="y")
    axes.figure.legend(loc="outside lower center", ncols=4, markerscale=(22 / size) ** 0.5)


def draw_trends(figure: Figure, chart: Trends, colours: Colours) -> None:
    for at, trend in enumerate(chart.panels):
        axes = figure.add_subplot(1, chart.columns, at + 1)
        if trend.limits:
            axes.axhspan(*trend.limits, color=colours.text, alpha=0.09, lw=0)
        if trend.change:
            axes.axvspan(*trend.change, color=colours.series[1], alpha=0.16, lw=0)
            axes.axvline(trend.change[0], color=colours.series[1], linewidth=1.2)
        axes.plot(trend.times, trend.values, color=colours.series[0], linewidth=0.9, marker=".", markersize=2)
        axes.plot(
            trend.times[-1:], trend.values[-1:], "o", color=colours.series[trend.change is not None], markersize=4
        )
        axes.set_title(fitted(trend.title, 26), fontsize="medium")
        axes.set_ylabel(trend.axis, fontsize="small")
        axes.tick_params(labelsize="small")
        axes.locator_params(nbins=3)
        if chart.is_dated:
            mark_dates(axes, 5)
