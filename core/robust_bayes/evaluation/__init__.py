"""Folds, measures and predictions, for any model."""

from .analyses.added_value import AddedValue
from .analyses.associations import Associations, associations_of
from .analyses.baselines import Baseline, Baselines, Rival, compared, try_rivals, usual_scores
from .analyses.comparisons import Comparisons, comparison_with
from .analyses.gains import Gains
from .analyses.gap_bias_curve import gap_bias_curve
from .analyses.recalibration import Recalibrated, recalibrate
from .analyses.risk_groups import risk_groups_of
from .analyses.sample_size import SampleSize
from .analyses.stability import Stability, stability_of
from .analyses.subgroups import MOST_SUBGROUPS, Subgroups, each_site_left_out, subgroups_in
from .analyses.thresholds import Outcome, Thresholds, thresholds_of
from .analyses.usual_models import UsualModels
from .metrics.auc import area_under_curve, paired_interval
from .metrics.confusion import Score, mean_and_spread, rate, score
from .metrics.curves import Curves, curves_of, sketch
from .metrics.estimates import Estimates
from .metrics.performance import Performance, class_of_interest, rarer_of_two, target_of
from .metrics.quality import Quality
from .metrics.single_predictor import attribute_aucs
from .regression.design import parameters_of
from .saved_rule import Usage, Validated
from .validation.batches import case_pieces, decide_all
from .validation.cross_validation import Validation, cross_validate
from .validation.folds import Learner, Trial, fold_splits, fold_trials, stratified_folds
from .validation.predictions import Predictions, performance_of, predict, predictions_of
from .wording.measure_tables import MEASURES, confusion, count_figures
from .wording.validation_table import rule_methods, side_by_side
from .wording.verdict import outcomes_left_out, risk_level_text
from .wording.warnings import is_little_decided
