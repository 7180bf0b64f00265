"""The choices of a run and the results that follow from them."""

from .analyses import analyse, due_analyses, is_quick, is_quick_to_validate
from .first_guesses import outcome_question, target_question, with_guesses, with_target
from .horizon_preview import HorizonPreview, usual_status
from .other_data import held_to_outline, with_data
from .project import (
    Project,
    Reporting,
    Stamp,
    check_links,
    check_nothing_is_lost,
    check_project_name,
    keep_project,
    open_project,
    reopened,
    save_project,
)
from .questions import (
    NEEDS_DATA,
    ask,
    caught_up,
    decided_anew,
    has_associations,
    is_filtered_by_outcome,
    with_associations,
    with_case_file,
    with_columns,
    with_stability,
)
from .reporting.case_sheet import case_sheet
from .reporting.checklist import looks_clinical
from .reporting.handout_files import (
    CALCULATOR_SUFFIXES,
    CARD_SUFFIXES,
    about,
    check_handout_name,
    external_trials,
    write_calculator,
    write_score_card,
    write_workbook,
)
from .reporting.log import check_log_name, keeping_history, write_log
from .reporting.report import SUPPLEMENTS, USUAL_SUPPLEMENTS, external_results, write_report
from .reporting.result_blocks import (
    description_of,
    figures_of,
    file_check,
    final_verdict,
    headline_of,
    result_blocks,
    result_title,
    statistics_overview,
    statistics_report,
    summary_blocks,
    training_in_a_sentence,
    verdict_of,
)
from .reporting.table_one import COHORT, table_one
from .result import Asked, Result, Run
from .runs import (
    MOST_COMPARED,
    comparison_of,
    find_run,
    is_of_other_data,
    renamed,
    restored,
    run_of,
    runs_figures,
    runs_grid,
    runs_report,
    unfair_comparisons,
    without_runs,
)
from .saved_model import disclosure_of, recalibrated_model, recalibration_of, with_usage
from .state import Session
