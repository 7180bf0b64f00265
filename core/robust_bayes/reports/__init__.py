"""The blocks that reports are made of, and how they are written out."""

from .blocks import (
    Bars,
    BiasCurve,
    Block,
    Chart,
    Command,
    ControlChart,
    Crowd,
    Curve,
    DecisionCurve,
    Dots,
    EffectPanels,
    Estimated,
    Facts,
    Forest,
    ForestRow,
    GapMap,
    Grid,
    Heading,
    HeatMap,
    Histogram,
    Line,
    Lines,
    Panel,
    Panels,
    Paragraph,
    Ranges,
    Risk,
    RiskCurves,
    Span,
    Trend,
    Trends,
    Whiskers,
    height_in_inches,
    references_in,
    section,
)
from .characteristics import INDENT, MOST_VARIABLES, Characteristic, TableOne, Tally, shown_groups
from .cohorts import cohorts_report, shift_in_a_sentence
from .data import (
    MOST_BARS,
    attributes_grid,
    by_class,
    class_histogram,
    definition_in_a_sentence,
    description,
    description_figures,
    full_name,
    histogram,
    histogram_edges,
    layout_text,
    share_bars,
)
from .follow_up import (
    censoring_check,
    follow_up_methods,
    follow_up_report,
    risk_curves,
    risk_in_a_sentence,
    whole_risk_curve,
)
from .gaps import GapTest, gap_chart, gap_facts, gap_patterns, gaps_by_class, gaps_by_class_report, gaps_in_words
from .html import as_html
from .notes import in_brief, in_full, like_notes
from .pasting import as_pasted
from .references import Work
from .text import as_text, note_text
from .word import as_word
