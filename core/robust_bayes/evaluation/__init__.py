"""Folds, measures and predictions, for any model."""

from .advice import is_little_decided
from .alone import attribute_aucs
from .baselines import Baseline, Baselines, Rival, compared, try_rivals, usual_scores
from .cross_validation import Validation, cross_validate
from .curves import Curves, curves_of, sketch
from .deciding import case_pieces, decide_all
from .discrimination import area_under_curve, paired_interval
from .estimates import Estimates
from .folds import Learner, Trial, fold_splits, fold_trials, stratified_folds
from .for_a_paper import rule_methods, side_by_side
from .gap_bias import gap_bias_curve
from .measures import Score, mean_and_spread, rate, score
from .performance import Performance, class_of_interest, rarer_of_two, target_of
from .predictions import Predictions, performance_of, predict, predictions_of
from .quality import Quality
from .recalibrating import Recalibrated, recalibrate
from .report import MEASURES, confusion, count_figures
from .risk_groups import risk_groups_of
from .stability import Stability, stability_of
from .subgroups import MOST_SUBGROUPS, Subgroup, Subgroups, subgroups_in
from .thresholds import Outcome, Thresholds, thresholds_of
from .usage import Usage, Validated
from .usual_models import UsualModels
from .verdict import outcomes_left_out, risk_level_text, rule_in_a_phrase
