"""One case's risk: a hundred cases like it, and a scale with what its gaps still allow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from robust_bayes.phrases import percent
from robust_bayes.reports import Risk

from .colours import Colours

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_risk(figure: Figure, chart: Risk, colours: Colours) -> None:
    crowd, scale = figure.subplots(1, 2, width_ratios=(1, 2.4))
    colour, (down, across) = colours.series[1], np.divmod(np.arange(100), 10)
    is_own = np.arange(100) < round(100 * chart.best)
    size = min(figure.get_figheight() - 0.4, figure.get_figwidth() / 4) ** 2 * 27
    crowd.scatter(across[is_own], down[is_own], size, colour, linewidths=0)
    crowd.scatter(across[~is_own], down[~is_own], size * 0.7, "none", edgecolors=colours.series[0], linewidths=0.7)
    crowd.set(xlim=(-0.6, 9.6), ylim=(9.6, -0.6), aspect="equal")
    crowd.axis("off")

    ranges = [("Now", chart.interval), *([("With all results in", chart.pending)] if chart.pending else [])]
    for row, (name, (low, high)) in enumerate(ranges):
        scale.barh(row, 100, 0.24, color=colours.grid)
        scale.barh(row, 100 * (high - low), 0.24, 100 * low, color=colour, alpha=0.4 if row else 0.7)
        ends = " to ".join(dict.fromkeys(percent(min(max(end, 1e-9), 1 - 1e-9), 0) for end in (low, high)))
        backing = {"facecolor": colours.background, "linewidth": 0, "pad": 1}
        scale.text(0, row - 0.22, f"{name}: {ends}", va="bottom", bbox=backing)
    scale.plot(100 * chart.best, 0, "o", color=colour, markeredgecolor=colours.text, markersize=7, clip_on=False)
    if chart.threshold:
        scale.axvline(100 * chart.threshold, color=colours.text, linestyle="--", linewidth=0.9, zorder=2)
        scale.set_xlabel(f"dashed: the threshold, {100 * chart.threshold:g}%")
    scale.set(xlim=(0, 100), ylim=(len(ranges) - 0.65, -0.75), yticks=[])
    scale.set_xticks([0, 25, 50, 75, 100], ["0", "25", "50", "75", "100%"])
    scale.spines["left"].set_visible(False)
