"""The curves of a validation. The class of interest has the second colour, as in every plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..messages import numeral, tr
from ..reports import DecisionCurve, Panel
from .colours import DASHES, Colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_panel(axes: Axes, panel: Panel, colours: Colours) -> None:
    axes.plot(panel.reference.x, panel.reference.y, "--", color=colours.text, linewidth=0.7)
    for line in panel.faint:
        axes.plot(line.x, line.y, color=colours.text, alpha=0.22, linewidth=0.8)
    if panel.dots:
        axes.scatter(panel.dots.x, panel.dots.y, 2, colours.text, alpha=0.15, linewidths=0, rasterized=True)
    for at, line in enumerate(panel.lines):
        if line.name:
            axes.plot(line.x, line.y, DASHES[at], color=colours.series[at], linewidth=1.5, label=line.name)
        else:
            marker, colour = "o" if line.y_error else "", colours.series[1]
            axes.errorbar(line.x, line.y, line.y_error, color=colour, marker=marker, markersize=3.5, elinewidth=0.8)
    places, limits = [panel.reach * quarter / 4 for quarter in range(5)], (-0.02 * panel.reach, 1.02 * panel.reach)
    ticks = places, ["" if at % 2 else numeral(place, "g") for at, place in enumerate(places)]
    axes.set(xlabel=panel.x_axis, ylabel=panel.y_axis, xlim=limits, ylim=limits)
    axes.set_xticks(*ticks)
    axes.set_yticks(*ticks)
    axes.set_title(panel.title, fontsize="medium")
    axes.grid()


def draw_decision_curve(axes: Axes, chart: DecisionCurve, colours: Colours) -> None:
    thresholds, top = 100 * np.array(chart.thresholds), max(*chart.of_classifier, *chart.of_all, 0.001)
    name = chart.names[0] or tr("the classifier")
    axes.plot(thresholds, chart.of_classifier, color=colours.series[1], linewidth=1.8, label=name)
    if chart.of_rival:
        axes.plot(thresholds, chart.of_rival, "-.", color=colours.text, linewidth=1.2, label=chart.names[1])
    axes.plot(thresholds, chart.of_all, "--", color=colours.series[0], linewidth=1.2, label=tr("act on all"))
    axes.axhline(0, linestyle=":", color=colours.text, linewidth=1.2, label=tr("act on none"))
    if chart.mark is not None:
        axes.axvline(100 * chart.mark, color=colours.text, linewidth=0.8)
        benefit = np.interp(chart.mark, chart.thresholds, chart.of_classifier)
        axes.plot(100 * chart.mark, benefit, "o", color=colours.series[1])
    axes.set(xlabel=tr("threshold (%)"), ylabel=tr("net benefit"), xlim=(0, 100), ylim=(-0.2 * top, 1.08 * top))
    axes.figure.legend(loc="outside lower center", ncols=4)
    axes.grid()
