"""The form that every classifier takes, and all that can be read from it without knowing how it was learned."""

from .census import Census, Unweighted
from .completions import Completions
from .counts import Counts, count, summarized_by
from .disclosure import (
    OpenTables,
    as_read_by_formulas,
    can_be_given_away,
    check_can_be_given_away,
    rare_classes,
    rare_states,
    texts_in,
    without_rare_states,
)
from .document import (
    AxisV1,
    Mass,
    Moderate,
    Probability,
    Score,
    ScorecardV4,
    UnweightedV3,
    axis_from,
    class_bounds_from,
    effect_from,
    scorecard_document,
    scorecard_from,
    unweighted_from,
)
from .effects import OTHER, Axis, CaseStates, Effect, Grouped, Missing
from .explanations import explain
from .profiles import DRAWS, Mixture, Profiles, draw_strides
from .pulls import Pulled, widths
from .recalibration import Recalibration
from .sampling import SamplingRanges
from .scorecard import PointsTable, Scorecard, Scored
from .scores import Intervals, LogProbabilities
from .sharing import for_sharing, with_other
from .tipping_points import tipping_points
from .unknowns import ByClass
from .views.forest import effects_report, findings, forest
from .views.in_full import model_in_full, used_attributes
from .views.panels import (
    HOW_TO_READ,
    attribute_panels,
    effect_figures,
    effect_panels,
    outcome_text,
    panel_of,
    panels_report,
    shape_findings,
)
from .views.points_tables import points_by_state, points_grid, risk_by_points, risk_grid
from .views.shapes import shapes_of
