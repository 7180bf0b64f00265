"""The panels of a classifier's effects. Odds that favour the class of interest have the second colour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..messages import numeral
from ..reports import Curve, Dots, EffectPanels, HeatMap
from ..reports.widths import fitted, width_of
from .colours import Colours
from .library import load_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CHARACTERS_PER_INCH = 12
_MOST_MAP_LABELS = 7


def draw_effects(figure: Figure, chart: EffectPanels, colours: Colours) -> None:
    room = int(figure.get_figwidth() / chart.columns * _CHARACTERS_PER_INCH)
    # Subfigures keep the panels' widths equal, however long one panel's labels are.
    parts = figure.subfigures(1, chart.columns, squeeze=False)[0]
    for panel, part in zip(chart.panels, parts, strict=False):
        axes = part.add_subplot()
        axes.tick_params(labelsize=8, length=2)
        if isinstance(panel, HeatMap):
            _heat_map(axes, panel, chart.reach, room, colours)
            continue
        part.suptitle(fitted(panel.title, room), fontsize="medium")
        if isinstance(panel, Curve):
            _curve(axes, panel, chart.reach, colours)
        else:
            _dots(axes, panel, chart.reach, room, colours)


def _odds_ticks(reach: float) -> tuple[list[float], list[str]]:
    factor = next(each for each in (50, 20, 10, 5, 3, 2) if np.log(each) < reach)
    return [-np.log(factor), 0, np.log(factor)], [f"÷{factor}", "1", f"×{factor}"]


def _curve(axes: Axes, curve: Curve, reach: float, colours: Colours) -> None:
    heights = -reach + 0.5 * reach * np.divide(curve.bars, max(*curve.bars, 1e-300))
    axes.stairs(heights, curve.bar_edges, baseline=-reach, fill=True, color=colours.grid)
    axes.axhline(0, color=colours.text, linewidth=0.6)
    axes.fill_between(curve.x, curve.lower, curve.upper, color=colours.series[1], alpha=0.25, linewidth=0)
    for end in curve.sampled:
        axes.plot(curve.x, end, "--", color=colours.text, linewidth=0.8)
    axes.plot(curve.x, curve.best, color=colours.series[1], linewidth=1.7)
    axes.set_yticks(*_odds_ticks(reach))
    axes.set(ylim=(-reach, reach), xmargin=0)
    axes.locator_params("x", nbins=4)
    axes.ticklabel_format(axis="x", scilimits=(-5, 6), useOffset=False)


def _dots(axes: Axes, dots: Dots, reach: float, room: int, colours: Colours) -> None:
    rows, shades = range(len(dots.labels)), [colours.series[best > 0] for best in dots.best]
    axes.axvline(0, color=colours.text, linewidth=0.6)
    axes.hlines(rows, dots.lower, dots.upper, shades, linewidth=4, alpha=0.35)
    if dots.sampled:
        low, high = np.array(dots.sampled)
        axes.errorbar(
            (low + high) / 2, rows, xerr=(high - low) / 2, fmt="none", ecolor=colours.text, elinewidth=0.8, capsize=2.5
        )
    axes.scatter(np.clip(dots.best, -reach, reach), rows, 20, shades, zorder=3, clip_on=False)
    labels = [
        f"{fitted(label, room // 2 - 2)} ({numeral(cases, ',.0f')})"
        for label, cases in zip(dots.labels, dots.cases, strict=True)
    ]
    axes.set_yticks(rows, labels)
    axes.set_xticks(*_odds_ticks(reach))
    axes.set(xlim=(-reach, reach), ylim=(len(rows) - 0.5, -0.5))


def _heat_map(axes: Axes, panel: HeatMap, reach: float, room: int, colours: Colours) -> None:
    ends = [colours.series[0], colours.grid, colours.series[1]]
    shades = load_matplotlib().colors.LinearSegmentedColormap.from_list("odds", ends)
    origin = "lower" if panel.rises_upwards else "upper"
    image = axes.imshow(panel.values, shades, vmin=-reach, vmax=reach, aspect="auto", origin=origin)  # type: ignore[arg-type]
    across = 3 if len(panel.x_labels) > _MOST_MAP_LABELS else len(panel.x_labels)
    places, labels = _some_labels(panel.x_labels, across, room // 3)
    axes.set_xticks(places, labels)
    if across * max(map(width_of, labels)) > room // 2:
        axes.set_xticks(places, labels, rotation=30, ha="right", rotation_mode="anchor")
    axes.set_yticks(*_some_labels(panel.y_labels, 4 if panel.rises_upwards else _MOST_MAP_LABELS, room // 3))
    axes.set(xlabel=fitted(panel.x_title, room - 8), ylabel=fitted(panel.y_title, 20))
    ticks, labels = _odds_ticks(reach)
    scale = axes.figure.colorbar(image, ax=axes, ticks=ticks, pad=0.02)
    scale.ax.set_yticklabels(labels, fontsize=7)


def _some_labels(labels: Sequence[str], most: int, length: int) -> tuple[list[int], list[str]]:
    """Evenly chosen labels, with their places."""
    places = sorted(set(((np.arange(most) + 0.5) * len(labels) / most).astype(int).tolist()))
    return places, [fitted(labels[at], length) for at in places]
