"""The pieces that a report is made of. All their text is plain text."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ..arrays import Ints
from ..errors import Note
from ..messages import numeral, tr, tr_as
from ..phrases import with_commas
from .references import Work

Numbers = Sequence[float]


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str
    cites: tuple[Work, ...] = ()

    @classmethod
    def of(cls, *sentences: "str | Paragraph | None") -> "Paragraph":
        """Joins these sentences, skipping the empty ones."""
        parts = [part if isinstance(part, Paragraph) else cls(part or "") for part in sentences]
        return cls(" ".join(part.text for part in parts if part.text), tuple(w for part in parts for w in part.cites))


class Command(NamedTuple):
    text: str


class Facts(NamedTuple):
    """Named values. `headline` ones are few, and are shown large."""

    rows: Sequence[tuple[str, str]]
    headline: bool = False
    title: str = ""  # for where tables have captions

    def in_a_line(self) -> str:
        named = (f"{name if name.isupper() else name[0].lower() + name[1:]} {text}" for name, text in self.rows)
        return with_commas(named)


class Grid(NamedTuple):
    """The first `text_columns` columns hold text, and the others numbers.

    Where cells count cases, `cases_in` gives a name and the cases for a cell's row and column.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    cases_in: Callable[[int, int], tuple[str, Ints]] | None = None
    whole_column: int | None = None  # one of text that must not be cut short where room is scarce


class Bars(NamedTuple):
    title: str
    axis: str
    labels: Sequence[str]
    values: Numbers
    captions: Sequence[str]
    are_counts: bool = False


class Span(NamedTuple):
    name: str
    lower: Numbers
    upper: Numbers


class Ranges(NamedTuple):
    """An interval of each series beside each label. The `whole` scale runs from 0 to 1."""

    title: str
    axis: str
    labels: Sequence[str]
    series: Sequence[Span]
    scale: Literal["from zero", "whole", "around zero", "unmarked"] = "from zero"


class Histogram(NamedTuple):
    """Heights over `edges`, or over `labels` for a nominal variable."""

    title: str
    axis: str
    series: Sequence[tuple[str, Numbers]]
    edges: Numbers = ()
    labels: Sequence[str] = ()
    cut_points: Numbers = ()


class GapMap(NamedTuple):
    """The share missing of each attribute (a row) in each band of consecutive cases."""

    title: str
    labels: Sequence[str]
    shares: Sequence[Numbers]
    cases: int


class Line(NamedTuple):
    name: str
    x: Numbers
    y: Numbers
    x_error: Numbers | None = None
    y_error: Numbers | Sequence[Numbers] | None = None  # or the errors below, then those above


class Lines(NamedTuple):
    title: str
    x_axis: str
    y_axis: str
    series: Sequence[Line]
    marks: Numbers = ()
    least_span: float = 0  # of the vertical axis, so that a small change looks small


class ForestRow(NamedTuple):
    """An attribute, with the best estimate and the interval of each state's evidence."""

    name: str
    weight: str
    states: Sequence[str]
    lower: Numbers
    best: Numbers
    upper: Numbers


class Forest(NamedTuple):
    """Log-odds, which favour `against` on the left and `towards` on the right."""

    title: str
    against: str
    towards: str
    rows: Sequence[ForestRow]


class Estimated(NamedTuple):
    """A measure's value and its confidence interval for each label, or NaN. A line marks the `reference`."""

    axis: str
    values: Numbers
    lower: Numbers
    upper: Numbers
    reference: float
    is_ratio: bool = False  # and so on a log scale


class Whiskers(NamedTuple):
    """A forest plot of confidence intervals. They are thin and capped, unlike the bars for the gaps' doubt."""

    title: str
    labels: Sequence[str]
    measures: Sequence[Estimated]
    are_small: Sequence[bool]


class Curve(NamedTuple):
    """Log-odds along a number, with their band, over a histogram of the cases."""

    title: str
    x: Numbers
    lower: Numbers
    best: Numbers
    upper: Numbers
    bar_edges: Numbers
    bars: Numbers
    sampled: Sequence[Numbers] = ()  # the ends of the middle 95% in bootstrap samples


class Dots(NamedTuple):
    """Log-odds by state, with their bounds."""

    title: str
    labels: Sequence[str]
    cases: Numbers
    lower: Numbers
    best: Numbers
    upper: Numbers
    sampled: Sequence[Numbers] = ()


class HeatMap(NamedTuple):
    """Log-odds by two attributes, a row for each `y` label. NaN is left blank."""

    x_title: str
    y_title: str
    x_labels: Sequence[str]
    y_labels: Sequence[str]
    values: Sequence[Numbers]
    rises_upwards: bool


class EffectPanels(NamedTuple):
    """A row with room for so many `columns`, whose panels share a scale of log-odds from −`reach` to `reach`."""

    title: str
    reach: float
    panels: Sequence[Curve | Dots | HeatMap]
    columns: int


class BiasCurve(NamedTuple):
    """Coverage and accuracy at each gap bias; None is no limit."""

    title: str
    biases: Sequence[float | None]
    coverage: Numbers
    accuracy: Sequence[float | None]
    remark: str = ""  # on what the gap bias does not limit

    @property
    def labels(self) -> list[str]:
        return [numeral(bias, "g") if bias else tr_as("gap bias without a limit", "any") for bias in self.biases]


class Panel(NamedTuple):
    """A unit-square plot, with a dashed `reference` and `faint` background lines."""

    title: str
    x_axis: str
    y_axis: str
    reference: Line
    lines: Sequence[Line]
    faint: Sequence[Line]
    dots: Line | None = None
    reach: float = 1  # where both axes end


class Panels(NamedTuple):
    title: str
    panels: Sequence[Panel]


class DecisionCurve(NamedTuple):
    """The net benefit of the classifier, and of acting on all cases, at each threshold."""

    title: str
    thresholds: Numbers
    of_classifier: Numbers
    of_all: Numbers
    mark: float | None = None
    of_rival: Numbers = ()
    names: tuple[str, str] = ("", "")


class RiskCurves(NamedTuple):
    """The risk of an event over time, in steps, with each series' cases `at_risk` at the `ticks` of the time axis."""

    title: str
    axis: str
    series: Sequence[Line]
    ticks: Numbers
    at_risk: Sequence[Sequence[int]]
    horizon: float


class ControlChart(NamedTuple):
    """A point for each of the `cases`, which is an outlier above zero. Dates are days since 1970."""

    title: str
    axis: str
    is_dated: bool
    cases: Sequence[int]
    times: Numbers
    heights: Numbers
    reference: tuple[float, float] | None


class Trend(NamedTuple):
    """One variable over time, with its `limits` and the span of a `change`. NaN is left blank."""

    title: str
    axis: str
    times: Numbers
    values: Numbers
    limits: tuple[float, float] | None
    change: tuple[float, float] | None


class Trends(NamedTuple):
    """A row with room for so many `columns`. Dates are days since 1970."""

    title: str
    is_dated: bool
    panels: Sequence[Trend]
    columns: int


class Risk(NamedTuple):
    """One case's probability of a class, with what the training gaps allow, and its own unknown values."""

    title: str
    best: float
    interval: tuple[float, float]
    pending: tuple[float, float] | None
    threshold: float | None
    likely: tuple[float, float] | None = None


class Crowd(NamedTuple):
    """A hundred cases, of which a `share` is marked."""

    title: str
    share: float
    marked: str
    others: str


_CartesianChart = Histogram | Lines | BiasCurve | DecisionCurve | ControlChart
_ChartInPanels = Panels | EffectPanels | Trends
Chart = _CartesianChart | _ChartInPanels | Crowd | Risk | Bars | Ranges | GapMap | Forest | RiskCurves | Whiskers
Block = Heading | Paragraph | Command | Facts | Grid | Note | Chart


def section(heading: str, blocks: Sequence[Block], level: int = 2) -> list[Block]:
    """The blocks under a heading, or nothing if there are none."""
    return [Heading(heading, level), *blocks] if blocks else []


def references_in(blocks: Sequence[Block]) -> list[Block]:
    cited = {work for block in blocks if isinstance(block, Paragraph) for work in block.cites}
    return [Heading(tr("References")), *(Paragraph(work.value) for work in Work if work in cited)] if cited else []


def height_in_inches(chart: Chart) -> float:
    if isinstance(chart, _CartesianChart):
        return 3.0
    if isinstance(chart, RiskCurves):
        return 2.8 + 0.17 * len(chart.series)
    if isinstance(chart, Risk | Crowd | Trends):
        return 1.9
    if isinstance(chart, Panels | EffectPanels):
        return 2.6 if isinstance(chart, Panels) else 2.3
    if isinstance(chart, Forest):
        return 1.3 + 0.28 * len(chart.rows)
    if isinstance(chart, Whiskers):
        return 1.1 + 0.22 * len(chart.labels)
    per_row = 0.14 + 0.08 * (len(chart.series) if isinstance(chart, Ranges) else 1)
    return max(1.0 + per_row * len(chart.labels), 1.7)
