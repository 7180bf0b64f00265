"""The questions that can follow a classifier's answer, in the order of a report."""

from collections.abc import Mapping

from ....answers import Answer, Finding
from ....choices import Choices
from ....errors import RocError, checked
from ....evaluation import (
    AddedValue,
    Baselines,
    Comparisons,
    Gains,
    SampleSize,
    Subgroups,
    Validation,
    curves_of,
    gap_bias_curve,
    is_little_decided,
    performance_of,
    predictions_of,
    recalibrate,
    risk_groups_of,
    subgroups_in,
    thresholds_of,
)
from ....messages import Later, tr
from ....progress import Progress
from ....variables import Training
from ...family import Analysis
from ..model import Classifier
from . import study
from .fewest import fewest
from .gap_costs import gap_costs
from .rivals import PointsCost, baselines, points_cost, trials_of
from .shortcuts import compare_shortcuts
from .switches import switches, worth_trying
from .ways_out import ways_out


def _has_gaps(answer: Answer) -> bool:
    return any(predictions_of(answer).classifiers[0].scorecard.training_gaps.values())


def _risk_groups(
    model: Classifier, _training: Training | None, _choices: Choices, answer: Answer, _: Progress
) -> Finding:
    if model.schema.horizon is None:
        raise RocError(tr("Curves over time need a classifier that was learned with a follow-up and a horizon."))
    return risk_groups_of(predictions_of(answer), are_new=not isinstance(answer, Validation))


def _subgroups(
    _: Classifier, _training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Finding:
    groups = [group for name in choices.subgroups for group in subgroups_in(predictions_of(answer), name, progress)]
    return Subgroups(groups, performance_of(answer), None)


def _recalibration(
    _: Classifier, _training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Finding:
    if isinstance(answer, Validation):
        raise RocError(tr("A classifier is recalibrated to another file's cases, and not to a cross-validation."))
    return recalibrate(predictions_of(answer), choices.slope, progress)


ANALYSES: Mapping[str, Analysis] = {
    "ways_out": Analysis(
        Later("What would decide more cases?"),
        "gaps",
        ways_out,
        is_checked=True,
        relearns=True,
        is_due=lambda answer: is_little_decided(predictions_of(answer).score),
    ),
    "curves": Analysis(
        Later("How well does it rank, and are its probabilities right?"),
        "performance",
        lambda _model, _training, _choices, answer, progress: curves_of(performance_of(answer), progress),
        needs_classes=True,
        reads=("positive",),
    ),
    "risk_groups": Analysis(
        Later("How did those at low and at high risk fare over time?"),
        "performance",
        _risk_groups,
        needs_classes=True,
        is_due=lambda answer: predictions_of(answer).matched.schema.horizon is not None,
        reads=(),
    ),
    "switches": Analysis(
        Later("Would using the gaps, or no pairs, help?"),
        "gaps",
        switches,
        is_checked=True,
        relearns=True,
        needs_classes=True,
        needs_training=True,
        is_due=lambda answer: any(worth_trying(answer)),
    ),
    "points_cost": Analysis(
        Later("What do the points cost?"),
        "performance",
        points_cost,
        is_always=True,
        relearns=True,
        needs_classes=True,
        needs_training=True,
        is_due=lambda answer: predictions_of(answer).classifiers[0].scorecard.points is not None,
        reads=(),
        in_a_sentence=PointsCost.in_a_sentence,
    ),
    "sample_size": Analysis(
        Later("Are there enough cases?"),
        "performance",
        study.sample_size,
        is_always=True,
        needs_classes=True,
        reads=("positive", "threshold"),
        in_a_sentence=SampleSize.in_a_sentence,
    ),
    "baselines": Analysis(
        Later("How do the usual models do?"),
        "comparisons",
        baselines,
        is_checked=True,
        relearns=True,
        needs_classes=True,
        needs_training=True,
        reads=(),
        in_a_sentence=Baselines.in_a_sentence,
        cautions=Baselines.cautions,
    ),
    "fewest": Analysis(
        Later("How few predictors would do?"),
        "comparisons",
        fewest,
        is_on_request=True,
        relearns=True,
        needs_classes=True,
        needs_training=True,
        is_due=lambda answer: isinstance(answer, Validation) and answer.by_case.classifiers[0].scorecard.is_calibrated,
        reads=(),
    ),
    "compare": Analysis(
        Later("How does an existing score do?"),
        "comparisons",
        study.comparisons,
        is_asked_by="compare",
        is_on_request=True,
        needs_classes=True,
        reads=("positive", "threshold"),
        in_a_sentence=Comparisons.in_a_sentence,
        cautions=Comparisons.cautions,
    ),
    "added_value": Analysis(
        Later("What do some predictors add?"),
        "comparisons",
        study.added_value,
        is_asked_by="added_value",
        is_on_request=True,
        relearns=True,
        needs_classes=True,
        needs_training=True,
        reads=("positive", "threshold"),
        in_a_sentence=AddedValue.in_a_sentence,
    ),
    "site": Analysis(
        Later("How does it do at a site that it never saw?"),
        "comparisons",
        study.sites,
        is_asked_by="site",
        is_on_request=True,
        relearns=True,
        needs_training=True,
        cautions=Subgroups.cautions,
    ),
    "subgroups": Analysis(
        Later("How does it do in each subgroup?"),
        "comparisons",
        _subgroups,
        is_asked_by="subgroups",
        cautions=Subgroups.cautions,
        is_on_request=True,
        needs_classes=True,
    ),
    "recalibration": Analysis(
        Later("What would recalibrating to these cases do?"),
        "new site",
        _recalibration,
        choices_read=("slope",),
        is_on_request=True,
        needs_classes=True,
        is_due=lambda answer: not isinstance(answer, Validation),
    ),
    "thresholds": Analysis(
        Later("What would each threshold do?"),
        "threshold",
        lambda _model, _training, _choices, answer, progress: thresholds_of(predictions_of(answer), progress),
        needs_classes=True,
        reads=("positive", "threshold", "gap_bias", "propagation"),
    ),
    "gains": Analysis(
        Later("How many are found among the top tenth?"),
        "threshold",
        lambda _model, _training, _choices, answer, _: Gains.of(performance_of(answer)),
        needs_classes=True,
        is_due=lambda answer: bool(performance_of(answer).class_sizes[performance_of(answer).positive]),
        reads=("positive", "threshold"),
    ),
    "gap_bias_curve": Analysis(
        Later("How biased could the gaps be?"),
        "gaps",
        lambda _model, _training, _choices, answer, progress: gap_bias_curve(predictions_of(answer), progress),
        is_due=_has_gaps,
        reads=("rule", "propagation", "costs", "threshold", "positive"),
    ),
    "gap_costs": Analysis(
        Later("Which gaps are worth chasing?"),
        "gaps",
        lambda model, training, choices, answer, progress: gap_costs(
            trials_of(model, training, choices, answer, progress), predictions_of(answer).options, model, progress
        ),
        relearns=True,
    ),
    "shortcuts": Analysis(
        Later("What would the usual shortcuts have done?"),
        "gaps",
        lambda model, training, choices, answer, progress: compare_shortcuts(
            trials_of(model, training, choices, answer, progress), predictions_of(answer).options, progress
        ),
        relearns=True,
        needs_classes=True,
        is_due=lambda answer: checked(Classifier, predictions_of(answer).classifiers[0]).kept_counts is not None,
    ),
}
