"""One function for each kind of chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..messages import tr, tr_as
from ..reports import (
    Bars,
    BiasCurve,
    Chart,
    ControlChart,
    Crowd,
    DecisionCurve,
    EffectPanels,
    Forest,
    GapMap,
    Histogram,
    Line,
    Lines,
    Panels,
    Ranges,
    Risk,
    RiskCurves,
    Trends,
    Whiskers,
)
from ..reports.widths import fitted, fitted_apart, width_of, wrapped
from .colours import DASHES, Colours
from .control_chart import draw_control_chart, draw_trends
from .curves import draw_decision_curve, draw_panel
from .effects import draw_effects
from .library import load_matplotlib
from .over_time import draw_risk_curves
from .risk import draw_crowd, draw_risk
from .whiskers import draw_whiskers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "osD^"
_CHARACTERS_PER_INCH, _MOST_STATE_CHARACTERS = 12, 18
_IN_SEVERAL_AXES: dict[type, Callable[..., None]] = {
    Risk: draw_risk,
    RiskCurves: draw_risk_curves,
    EffectPanels: draw_effects,
    Whiskers: draw_whiskers,
    Trends: draw_trends,
}
_CORNER_INCHES = 0.6  # the wizard puts a button there


def draw(chart: Chart, figure: Figure, colours: Colours, has_title: bool) -> None:
    if has_title:
        title = fitted(chart.title, int((figure.get_figwidth() - _CORNER_INCHES) * _CHARACTERS_PER_INCH))
        figure.suptitle(title, x=0.01, ha="left", fontsize="medium", fontweight="bold")
    if in_parts := _IN_SEVERAL_AXES.get(type(chart)):
        in_parts(figure, chart, colours)
        return
    if isinstance(chart, Panels):
        for panel, axes in zip(chart.panels, figure.subplots(1, len(chart.panels), squeeze=False)[0], strict=True):
            draw_panel(axes, panel, colours)
        if names := [line.name for line in chart.panels[-1].lines if line.name]:
            _legend(axes, axes.lines[-len(names) :], names)
        return
    axes = figure.add_subplot()
    match chart:
        case DecisionCurve():
            draw_decision_curve(axes, chart, colours)
        case ControlChart():
            draw_control_chart(axes, chart, colours)
        case Crowd():
            draw_crowd(axes, chart, colours)
        case Bars():
            _bars(axes, chart, colours)
        case Ranges():
            _ranges(axes, chart, colours)
        case Histogram():
            _histogram(axes, chart, colours)
        case GapMap():
            _gap_map(axes, chart, colours)
        case Forest():
            _forest(axes, chart, colours)
        case BiasCurve():
            _bias_curve(axes, chart, colours)
        case Lines():
            _lines(axes, chart, colours)


def _inches(axes: Axes) -> tuple[float, float]:
    box = axes.figure.bbox
    return box.width / axes.figure.dpi, box.height / axes.figure.dpi


def _label_rows(axes: Axes, labels: Sequence[str]) -> float:
    """Labels the rows, and returns the font size used."""
    width, height = _inches(axes)
    size = min(9, max(5.5, 62 * (height - 0.8) / len(labels)))
    across, has_room = max(int(width * 6), 8), (height - 0.8) / len(labels) > 0.32
    if has_room:  # no-break spaces keep a bin on one line
        unbroken = (label.replace(", ", ",\N{NO-BREAK SPACE}") for label in fitted_apart(labels, 2 * across - 6))
        shown = [wrapped(label, across, max_lines=2, placeholder="…") for label in unbroken]
    else:
        shown = fitted_apart(labels, across)
    axes.set_yticks(range(len(labels)), shown, fontsize=size)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    return size


def _rule_between_rows(axes: Axes, rows: int) -> None:
    axes.set_yticks(np.arange(rows) + 0.5, minor=True)
    axes.tick_params(axis="y", which="minor", length=0)
    axes.grid(axis="y", which="minor")


def _legend(axes: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        labels = fitted_apart(names, 22)
        in_one_row = sum(width_of(label) + 7 for label in labels) < _inches(axes)[0] * 14
        axes.figure.legend(handles, labels, loc="outside lower center", ncols=len(labels) if in_one_row else 2)


def _bars(axes: Axes, chart: Bars, colours: Colours) -> None:
    rows = range(len(chart.labels))
    height = min(0.65, 0.6 * len(rows) / _inches(axes)[1])  # a few bars must not turn into slabs
    bars = axes.barh(rows, chart.values, height, color=colours.series[0])
    axes.bar_label(bars, chart.captions, padding=4, fontsize=_label_rows(axes, chart.labels))
    room = 0.085 * max(map(width_of, chart.captions)) / (0.65 * _inches(axes)[0])
    axes.set_xlim(min(0, *chart.values), max(*chart.values, 1e-9) / max(1 - room, 0.3))
    axes.locator_params("x", nbins=3, integer=chart.are_counts)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.set_xlabel(chart.axis)
    axes.grid(axis="x")


def _ranges(axes: Axes, chart: Ranges, colours: Colours) -> None:
    handles = []
    step = 0.7 / len(chart.series)
    for index, span in enumerate(chart.series):
        rows = np.arange(len(chart.labels)) + (index - (len(chart.series) - 1) / 2) * step
        colour = colours.series[index]
        shades = [colour] * len(rows)
        if chart.scale == "around zero":
            shades = [colours.series[low + high > 0] for low, high in zip(span.lower, span.upper, strict=True)]
        axes.hlines(rows, span.lower, span.upper, shades, linewidth=4, alpha=0.6)
        ends = [*span.lower, *span.upper]
        handles.append(axes.scatter(ends, [*rows, *rows], 20, shades * 2, marker=_MARKERS[index], zorder=3))
    _label_rows(axes, chart.labels)
    if chart.scale == "around zero":
        reach = 1.08 * max(0.5, *np.abs(axes.get_xlim()))
        axes.set_xlim(-reach, reach)
        axes.axvline(0, color=colours.text, linewidth=0.8)
        axes.figure.supxlabel(chart.axis, fontsize="medium", x=0.99, ha="right")
    elif chart.scale == "unmarked":
        axes.set_xticks([])
    else:
        reach = 1.02 if chart.scale == "whole" else axes.get_xlim()[1]
        axes.set_xlim(-0.02 * reach, reach)
        axes.set_xlabel(chart.axis)
    _rule_between_rows(axes, len(chart.labels))
    _legend(axes, handles, [span.name for span in chart.series])


def _forest(axes: Axes, chart: Forest, colours: Colours) -> None:
    size = _label_rows(axes, [row.name for row in chart.rows])
    reach = max(0.3, *(abs(odds) for row in chart.rows for odds in row.best))
    longest = min(max(width_of(state) for row in chart.rows for state in row.states), _MOST_STATE_CHARACTERS)
    margin = min(0.075 * (longest + 1) / (0.58 * _inches(axes)[0]), 0.3)  # the share of the axis that a label takes
    backing = {"facecolor": colours.background, "alpha": 0.75, "linewidth": 0, "pad": 1}
    label_style: dict[str, Any] = {"va": "center", "size": size - 1, "bbox": backing}
    for at, row in enumerate(chart.rows):
        order = np.argsort(row.best)
        lower, best, upper = (np.array(each)[order] for each in (row.lower, row.best, row.upper))
        heights = at + (np.linspace(0.27, -0.27, len(best)) if (upper - lower).max() > reach / 50 else 0 * best)
        shades = [colours.series[odds > 0] for odds in best.tolist()]
        axes.hlines(heights, lower, upper, shades, linewidth=min(3.5, 9 / len(best)), alpha=0.45)
        axes.scatter(best, heights, 13, shades, zorder=3, linewidths=0)
        left, right = max(lower.min(), -1.15 * reach), min(upper.max(), 1.15 * reach)
        for state, end, shift, align in ((order[0], left, -5, "right"), (order[-1], right, 5, "left")):
            label = fitted(row.states[state], _MOST_STATE_CHARACTERS)
            axes.annotate(label, (end, at), (shift, 0), textcoords="offset points", ha=align, **label_style)
    if chart.rows[0].weight:
        weights = axes.secondary_yaxis("right")
        weights.set_ticks(range(len(chart.rows)), [row.weight for row in chart.rows], fontsize=size)
        weights.tick_params(length=0)
        weights.set_ylabel(tr_as("of a predictor in a model", "weight"))
    axes.set_xlim(-1.15 * reach / (1 - 2 * margin), 1.15 * reach / (1 - 2 * margin))
    axes.axvline(0, color=colours.text, linewidth=0.8)
    axes.set_xlabel(f"← {fitted(chart.against, 24)}      {tr('log-odds')}      {fitted(chart.towards, 24)} →")
    _rule_between_rows(axes, len(chart.rows))


def _bias_curve(axes: Axes, chart: BiasCurve, colours: Colours) -> None:
    stops = range(len(chart.biases))
    shares = {tr("coverage"): chart.coverage, tr("accuracy, if decided"): chart.accuracy}
    lines = [Line(name, stops, (100 * np.array(ys, float)).tolist()) for name, ys in shares.items() if any(ys)]
    _lines(axes, Lines(chart.title, tr("gap bias: times as biased as chance"), "%", lines), colours)
    axes.set_xticks(stops, chart.labels)


def _histogram(axes: Axes, chart: Histogram, colours: Colours) -> None:
    handles: list[Any] = []
    for index, (_, heights) in enumerate(chart.series):
        colour = colours.series[index]
        look: dict[str, Any] = {"hatch": "////", "fill": False, "edgecolor": colour} if index else {"color": colour}
        if chart.labels:
            rows = np.arange(len(heights)) + 0.4 * index - 0.2 * (len(chart.series) - 1)
            handles.append(axes.barh(rows, heights, 0.38, **look))
        else:
            handles.append(axes.stairs(heights, chart.edges, **{"fill": True, "alpha": 0.8, **look}))
    for cut in chart.cut_points:
        axes.axvline(cut, color=colours.text, linestyle="--", linewidth=0.9)
    if chart.labels:
        _label_rows(axes, chart.labels)
        axes.set_xlabel(chart.axis)
    else:
        axes.locator_params("x", nbins=4)
        axes.ticklabel_format(axis="x", scilimits=(-5, 8), useOffset=False)
        axes.set_ylabel(chart.axis)
        axes.grid(axis="y")
    _legend(axes, handles, [name for name, _ in chart.series])


def _gap_map(axes: Axes, chart: GapMap, colours: Colours) -> None:
    shares, rows = np.array(chart.shares), len(chart.labels)
    if shares.shape[1] == chart.cases:
        # A mark keeps a least width, as an image with more cases than pixels would lose some.
        row, case = shares.nonzero()
        width = np.clip(42 * _inches(axes)[0] / chart.cases, 0.5, 12)
        axes.vlines(case + 1, row - 0.42, row + 0.42, colours.series[1], linewidth=width)
        axes.set(xlim=(0.5, chart.cases + 0.5), xlabel=tr("cases, in the file's order; each mark is one gap"))
    else:
        matplotlib = load_matplotlib()
        shades = matplotlib.colors.LinearSegmentedColormap.from_list("gaps", [colours.background, colours.series[1]])
        extent, norm = (0.0, float(chart.cases), rows - 0.5, -0.5), matplotlib.colors.PowerNorm(0.7, vmin=0)
        image = axes.imshow(shares, shades, norm, aspect="auto", interpolation="nearest", extent=extent)
        axes.hlines(np.arange(rows) + 0.5, 0, chart.cases, colours.background, linewidth=2)
        axes.set_xlabel(tr("cases, in the file's order"))
        ticks = matplotlib.ticker.MaxNLocator(4)
        label = tr_as("the share of the entries, on a colour scale", "missing")
        axes.figure.colorbar(image, label=label, format="{x:.0%}", ticks=ticks, aspect=max(12, 1.5 * rows))
    _label_rows(axes, chart.labels)
    axes.locator_params("x", nbins=4, integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")


def _lines(axes: Axes, chart: Lines, colours: Colours) -> None:
    handles = []
    sizes: dict[str, Any] = {"markersize": 4, "linewidth": 1.3, "elinewidth": 0.7, "capsize": 2}
    for index, line in enumerate(chart.series):
        marker = _MARKERS[index] if line.y_error else ""
        style: dict[str, Any] = {"color": colours.series[index], "linestyle": DASHES[index], "marker": marker}
        handles.append(axes.errorbar(line.x, line.y, line.y_error, line.x_error, **sizes, **style))
    for mark in chart.marks:
        axes.axvline(mark, color=colours.text, linestyle="--", linewidth=0.7)
    low, high = axes.get_ylim()
    margin = max(chart.least_span - (high - low), 0) / 2
    axes.set(xlabel=chart.x_axis, ylabel=chart.y_axis, ylim=(low - margin, high + margin))
    axes.grid()
    _legend(axes, handles, [line.name for line in chart.series])
