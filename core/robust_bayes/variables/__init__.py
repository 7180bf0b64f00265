"""What a table's cells mean: gaps, kinds, states and cut points."""

from .cases.coded import ADAPTIVE_BINS, MOST_ADAPTIVE_BINS, Cases, Coded, cut_roundly, fit_cut_points, with_round_cuts
from .cases.cut_points import mdl_splits
from .cases.horizon import UNITS_A_YEAR, Horizon, censored_states, competing_states, states_named
from .cases.observed_risk import ObservedRisk, pseudo_outcomes
from .cases.schema import Schema, Source
from .cases.subjects import FEWEST_SUBJECTS, groups_of, names_subjects, subgroups_by
from .cases.summaries import Summary, summaries_of
from .cases.survival import Followed
from .cases.timeline import Timeline, timeline_of
from .cases.totals import Weighed
from .cases.weights import check_for_learning, follow_up_notes, mean_weight, weighed
from .checks.follow_up_faults import holds_times
from .columns.cell_texts import Entries, typed_key
from .columns.equivalents import in_spelling_of
from .columns.kinds import stray_words
from .columns.profile import Profile
from .columns.round_numbers import FEWEST_NAMED, are_few, round_range, round_step, rounded_up, with_round_numbers
from .columns.states import BLANK_STATE, sort_key, values_of
from .columns.units import unit_in_words
from .columns.variable import Matching, Variable, places_of_states
from .columns.vocabulary import is_censored, is_middling, is_of_no_interest, meaning_of, top_of_scale, usual_positive
from .new_data.file_check import compared_with_training, match_new_file
from .new_data.matching import NOT_MEASURED, Matched, match, match_prepared, match_typed
from .new_data.mending import fingerprint, mended, recalled, steps_in_words, variables_by_column
from .new_data.shift import Compared, Shift
from .preparation.definition import Definition, define, profiled
from .preparation.formula_steps import Derive, Formula, Read, Where
from .preparation.plan import shaped
from .preparation.steps import (
    CountBy,
    Filter,
    KeepRows,
    ListsOption,
    NumberIn,
    OneAnswer,
    Rename,
    Seconds,
    Step,
    UnopenedForm,
    YearsUntil,
    needed_for,
)
from .training import Training, class_sizes, class_variable_of, code_attributes, prepare
from .training_horizon import ends_in_an_event, horizon_of
