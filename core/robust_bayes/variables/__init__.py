"""What a table's cells mean: gaps, kinds, states and cut points."""

from .cases import ADAPTIVE_BINS, MOST_ADAPTIVE_BINS, Cases, Coded, fit_cut_points, with_round_cuts
from .cut_points import mdl_splits
from .definition import Definition, define, profiled
from .disclosure import FEWEST_NAMED, are_few, round_range, round_step, with_round_numbers
from .entries import Entries, typed_key
from .equivalents import in_spelling_of
from .follow_up import Followed
from .follow_up_checks import holds_times
from .formula_steps import Derive, Formula, Read, Where
from .groups import groups_of, names_subjects, subgroups_by
from .horizon import UNITS_A_YEAR, Horizon, censored_states, competing_states, states_named
from .kinds import stray_words
from .matching import Matched, match, match_prepared, match_typed
from .mending import fingerprint, mended, recalled, steps_in_words, variables_by_column
from .new_files import compared_with_training, match_new_file
from .observed_risk import ObservedRisk, pseudo_outcomes
from .outcome import ends_in_an_event, horizon_of, weighed
from .profiling import Profile
from .schema import Schema, Source
from .shaping import shaped
from .shift import Compared, Shift
from .states import BLANK_STATE, sort_key, values_of
from .steps import (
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
from .summaries import Summary, summaries_of
from .timeline import Timeline, timeline_of
from .training import Training, class_sizes, class_variable_of, code_attributes, prepare
from .variable import Matching, Variable, places_of_states
from .vocabulary import is_censored, meaning_of, says_no, usual_positive
from .weighed import Weighed
from .weighing import check_for_learning, follow_up_notes, mean_weight
