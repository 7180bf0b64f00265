"""Confidence intervals by subgroup. A small group's mark is hollow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..phrases import abridged
from ..reports import Whiskers
from .colours import Colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_whiskers(figure: Figure, chart: Whiskers, colours: Colours) -> None:
    rows = np.arange(len(chart.labels))
    panels = figure.subplots(1, len(chart.measures), sharey=True, squeeze=False)[0]
    faces = [colours.background if is_small else colours.text for is_small in chart.are_small]
    for axes, measure in zip(panels, chart.measures, strict=True):
        values = np.array(measure.values)
        errors = np.nan_to_num([values - measure.lower, measure.upper - values]).clip(0)
        axes.axvline(measure.reference, color=colours.series[0], linestyle="--", linewidth=0.9)
        axes.errorbar(values, rows, xerr=errors, fmt="none", ecolor=colours.text, elinewidth=0.9, capsize=2.5)
        axes.scatter(values, rows, 24, faces, marker="s", edgecolors=colours.text, zorder=3)
        axes.set_xlabel(measure.axis)
        axes.locator_params("x", nbins=5)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[0].set_yticks(rows, [abridged(label, 32) for label in chart.labels])
    panels[0].set_ylim(len(rows) - 0.5, -0.5)
