"""Confidence intervals by subgroup or predictor. A small group's mark is hollow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..messages import numeral
from ..reports import Whiskers
from ..reports.widths import fitted_apart
from .colours import Colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LEAST = 0.01  # ratio that is drawn in its place
_MOST = 100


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
        if measure.is_ratio:
            _on_a_log_scale(axes, chart)
            for is_beyond, edge, marker in zip((values < _LEAST, values > _MOST), (_LEAST, _MOST), "<>", strict=True):
                at = rows[is_beyond]
                axes.scatter(np.full(len(at), edge), at, 30, colours.text, marker=marker, zorder=3, clip_on=False)
        else:
            axes.locator_params("x", nbins=5)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
    panels[0].set_yticks(rows, fitted_apart(chart.labels, 32))
    panels[0].set_ylim(len(rows) - 0.5, -0.5)


def _on_a_log_scale(axes: Axes, chart: Whiskers) -> None:
    """The panels share their limits. An interval that is very wide runs off the edge."""
    ends = np.array([end for measure in chart.measures for end in (*measure.lower, *measure.upper)])
    low = max(np.nanmin(ends, initial=0.7) / 1.1, _LEAST)
    high = min(np.nanmax(ends, initial=1.4) * 1.1, _MOST)
    steps = (0.01, 0.1, 1, 10, 100) if high / low > 150 else (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
    ticks = [tick for tick in (steps if high / low > 6 else (0.25, 0.5, 0.7, 1, 1.4, 2, 3)) if low <= tick <= high]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [numeral(tick, "g") for tick in ticks])
    axes.minorticks_off()
    axes.set_xlim(low, high)
