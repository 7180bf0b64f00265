"""The public functions. Data is the path of any file that RoC reads, or a pandas DataFrame."""

from .answering import curves, export, predict, shift, subgroups, to_frame
from .classifiers import (
    attribute_auc,
    cross_validate,
    gaps_by_class,
    learn,
    recalibrate,
    stability,
    update,
    validate_held_out,
    with_prevalence,
    with_rule,
)
from .detectors import compare_imputations, learn_detector, screen
from .files import load, run_project, save, save_calculator, save_log, save_report, save_score_card, save_workbook
from .starting import given, set_language
from .study import associations, gains, table_one
