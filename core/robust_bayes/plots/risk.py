"""One case's risk: a hundred cases like it, and a scale with what its gaps still allow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..messages import Later, tr
from ..phrases import chance_text
from ..reports import Crowd, Risk
from .colours import Colours

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _hundred(axes: Axes, share: float, columns: int, inches: float, colours: Colours) -> list[Artist]:
    """Draws 100 dots, of which `share` are filled. Each takes up `inches`."""
    down, across = np.divmod(np.arange(100), columns)
    is_marked, size = np.arange(100) < round(100 * share), (52 * max(inches, 0.03)) ** 2
    marked = axes.scatter(across[is_marked], down[is_marked], size, colours.series[1], linewidths=0)
    rest = axes.scatter(across[~is_marked], down[~is_marked], size * 0.7, "none", edgecolors=colours.series[0], lw=0.8)
    axes.set(xlim=(-0.6, columns - 0.4), ylim=(100 / columns - 0.4, -0.6), aspect="equal")
    axes.axis("off")
    return [marked, rest]


def draw_crowd(axes: Axes, chart: Crowd, colours: Colours) -> None:
    width, height = (side / axes.figure.dpi for side in axes.figure.bbox.size)
    inches = min(width / 21, (height - 0.7) / 5)
    marks = _hundred(axes, chart.share, 20, inches, colours)
    names = [chart.marked, chart.others]
    axes.figure.legend(marks, names, loc="outside lower center", ncols=2, markerscale=min(0.17 / max(inches, 0.03), 1))


def draw_risk(figure: Figure, chart: Risk, colours: Colours) -> None:
    crowd, scale = figure.subplots(1, 2, width_ratios=(1, 2.4))
    colour = colours.series[1]
    _hundred(crowd, chart.best, 10, min(figure.get_figheight() - 0.4, figure.get_figwidth() / 4) / 10, colours)

    named = (
        (Later("Now: {risk}"), chart.interval),
        (Later("Likely, with all results in: {risk}"), chart.likely),
        (Later("Possible: {risk}") if chart.likely else Later("With all results in: {risk}"), chart.pending),
    )
    ranges = [(caption, ends) for caption, ends in named if ends]
    for row, (caption, (low, high)) in enumerate(ranges):
        scale.barh(row, 100, 0.24, color=colours.grid)
        scale.barh(row, 100 * (high - low), 0.24, 100 * low, color=colour, alpha=0.7 / (1 + 0.75 * row))
        first, last = chance_text(low), chance_text(high)
        ends = first if first == last else tr("{low} to {high}", low=first, high=last)
        backing = {"facecolor": colours.background, "linewidth": 0, "pad": 1}
        scale.text(0, row - 0.22, caption(risk=ends), va="bottom", bbox=backing)
    scale.plot(100 * chart.best, 0, "o", color=colour, markeredgecolor=colours.text, markersize=7, clip_on=False)
    if chart.threshold:
        scale.axvline(100 * chart.threshold, color=colours.text, linestyle="--", linewidth=0.9, zorder=2)
        scale.set_xlabel(tr("dashed: the threshold, {threshold:g}%", threshold=100 * chart.threshold))
    scale.set(xlim=(0, 100), ylim=(len(ranges) - 0.65, -0.75), yticks=[])
    scale.set_xticks([0, 25, 50, 75, 100], ["0", "25", "50", "75", "100%"])
    scale.spines["left"].set_visible(False)
