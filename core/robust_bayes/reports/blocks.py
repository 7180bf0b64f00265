"""The pieces that a report is made of. All their text is plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import Note

Numbers = Sequence[float]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Facts:
    """Named values. `headline` ones are few, and are shown large."""

    rows: Sequence[tuple[str, str]]
    headline: bool = False


@dataclass(frozen=True)
class Grid:
    """The first `text_columns` columns hold text, and the others numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1


@dataclass(frozen=True)
class Bars:
    title: str
    axis: str
    labels: Sequence[str]
    values: Numbers
    captions: Sequence[str]


@dataclass(frozen=True)
class Span:
    name: str
    lower: Numbers
    upper: Numbers


@dataclass(frozen=True)
class Ranges:
    """An interval of each series beside each label. The `whole` scale runs from 0 to 1."""

    title: str
    axis: str
    labels: Sequence[str]
    series: Sequence[Span]
    scale: Literal["from zero", "whole", "around zero"] = "from zero"


@dataclass(frozen=True)
class Histogram:
    """Heights over `edges`, or over `labels` for a nominal variable."""

    title: str
    axis: str
    series: Sequence[tuple[str, Numbers]]
    edges: Numbers = ()
    labels: Sequence[str] = ()
    cut_points: Numbers = ()


@dataclass(frozen=True)
class GapMap:
    """The share missing of each attribute (a row) in each band of consecutive cases."""

    title: str
    labels: Sequence[str]
    shares: Sequence[Numbers]
    cases: int


@dataclass(frozen=True)
class Line:
    name: str
    x: Numbers
    y: Numbers
    x_error: Numbers | None = None
    y_error: Numbers | None = None


@dataclass(frozen=True)
class Lines:
    title: str
    x_axis: str
    y_axis: str
    series: Sequence[Line]
    marks: Numbers = ()


Chart = Bars | Ranges | Histogram | GapMap | Lines
Block = Heading | Paragraph | Command | Facts | Grid | Note | Chart


def height_in_inches(chart: Chart) -> float:
    """The height at which a chart reads well."""
    if isinstance(chart, Histogram | Lines):
        return 3.0
    per_row = 0.14 + 0.08 * (len(chart.series) if isinstance(chart, Ranges) else 1)
    return max(1.0 + per_row * len(chart.labels), 1.7)
