"""The models that a robust classifier is set against: the usual ones, its sibling, and the shortcuts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ....answers import Answer, Json
from ....arrays import Floats
from ....choices import Choices
from ....errors import RocError
from ....evaluation import (
    Baseline,
    Baselines,
    Rival,
    Trial,
    UsualModels,
    Validation,
    compared,
    fold_trials,
    performance_of,
    predict,
    predictions_of,
    try_rivals,
    usual_scores,
)
from ....messages import tr
from ....passing_process import Call, passing_process
from ....phrases import with_interval
from ....progress import Latest, Progress, substep
from ....reports import Block, Paragraph
from ....variables import Training, Variable, prepare, profiled
from ..learning import learn_as_chosen, learner_of, to_validate, validate_as_chosen
from ..model import Classifier
from ..naive_bayes.priors import still_applicable
from .shortcuts import shortcut_scores


def trials_of(
    model: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Iterable[Trial[Classifier]]:
    """The test cases or the folds that gave the answer."""
    if isinstance(answer, Validation) and training:
        return fold_trials(to_validate(training, choices), answer.folds, learner_of(training, choices), progress)
    cases = predictions_of(answer).matched.cases
    return [Trial(model, training.cases if training else None, cases, cases, progress=progress)]


def prepared_anew(training: Training, choices: Choices, progress: Progress) -> Training:
    """Prepares the training data again, keeping a binned class's cut points."""
    outcome = training.schema.variables[-1]
    variables = choices.variables
    if outcome.is_continuous:
        variables = variables.with_column(outcome.name, cut_points=outcome.cut_points)
    definition = profiled(training.definition.table, training.definition.steps, variables, progress)
    return prepare(
        definition,
        outcome.name,
        choices.drop_unlabelled,
        progress,
        choices.group,
        training.against_rest,
        choices.set_aside,
    )


def answered_anew(training: Training, choices: Choices, answer: Answer, progress: Progress) -> Answer:
    """Repeats the answer's question with a classifier learned from this training and these choices."""
    if isinstance(answer, Validation):
        return validate_as_chosen(training, choices, answer.folds, choices.deciding, progress)
    model = learn_as_chosen(training, choices, progress).model
    return predict(model, predictions_of(answer).matched.for_schema(model.schema), choices.deciding, progress)


def baselines(
    model: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Baselines:
    if training is None:
        text = tr("The usual models must be learned from the training data, which a saved classifier does not hold.")
        raise RocError(text)
    schema = training.schema
    with_shortcuts = any(model.census.missing_by_attribute) and choices.classifier.kind.has_priors
    informative = _with_informative_gaps(training, choices)
    indicated = [attribute for attribute in informative if attribute.kind != "nominal"]
    usual = UsualModels(schema.attributes, len(schema.classes), indicated, choices.is_tuned)
    # Tuning may have dropped attributes, which a test file was then read without.
    test_cases = None if isinstance(answer, Validation) else predictions_of(answer).matched.for_schema(schema).cases

    def scores(call: Call, trial: Trial[Classifier]) -> dict[str, Floats]:
        with_all_attributes = trial if test_cases is None else trial._replace(cases=test_cases)
        found = usual_scores(with_all_attributes, usual._replace(call=call))
        found |= shortcut_scores(trial) if with_shortcuts else {}
        moved = sum((np.array(each.intercepts) for each in trial.model.recalibrations), np.zeros(len(schema.classes)))
        return {name: logs + moved[:, None] for name, logs in found.items()}  # to the same stated prevalence

    folds = answer.folds.folds if isinstance(answer, Validation) else 1
    latest = Latest(progress)
    with passing_process(latest.repeat) as call:
        tried = try_rivals(trials_of(model, training, choices, answer, latest), folds, partial(scores, call))
    rivals = {name: tried[name] for name in ("commonest", "logistic")}  # later models go last, as programs may count
    rivals |= _sibling(training, choices, answer, substep(progress, tr("Trying the other classifier"), 0.9))
    rivals |= {name: tried[name] for name in ("drop", "skip", "state", "impute") if name in tried} | tried
    return compared(performance_of(answer), rivals, usual.methods)


def _with_informative_gaps(training: Training, choices: Choices) -> list[Variable]:
    """The attributes for which the classifier learns from the fact that a value is missing."""
    return [
        attribute
        for attribute in training.schema.attributes
        if (attribute.gaps == "state" or choices.classifier.gaps_as_evidence)
        and training.cases.columns[attribute.name].gap_texts.any()
    ]


class PointsCost(NamedTuple):
    """The flexible classifier on every attribute, without rounding, as a points score's baseline."""

    parent: Baseline

    def figures(self) -> Json:
        parent = self.parent
        return {
            "points_cost": {
                "unrounded_auc": parent.quality.auc,
                "auc_difference": parent.difference,
                "interval": parent.difference_interval,
            }
        }

    def in_a_sentence(self) -> str:
        if (difference := self.parent.difference) is None:
            return ""
        change = with_interval(difference, self.parent.difference_interval, "+.3f")
        auc = self.parent.quality.auc
        return tr(
            "With every predictor and no rounding the AUC is {auc:.3f}, so the points change it by {change}.",
            auc=auc,
            change=change,
        )

    def report(self) -> list[Block]:
        return []  # the verdict says it


def points_cost(
    _: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> PointsCost:
    if training is None or not choices.classifier.kind.is_for_one_class:
        raise RocError(tr("The cost of points needs a points score, with its training data."))
    parent = _sibling(training, choices, answer, substep(progress, tr("Trying it without rounding"), 0.9))
    return PointsCost(compared(performance_of(answer), parent, Paragraph("")).others[0])


def _sibling(training: Training, choices: Choices, answer: Answer, progress: Progress) -> dict[str, Rival]:
    other = choices.with_classifier(choices.classifier.kind.compared_with)
    other = replace(
        other, classifier=replace(other.classifier, gaps_as_evidence=False, most_attributes=None, always_use=())
    )
    for attribute in _with_informative_gaps(training, choices):
        other = replace(other, variables=other.variables.with_column(attribute.name, gaps="state"))
    prepared = prepared_anew(training, other, progress)
    other = replace(other, priors=still_applicable(other.priors, prepared.schema))
    performance = performance_of(answered_anew(prepared, other, answer, progress))
    assert performance.estimates is not None
    return {other.classifier.classifier: Rival(performance.quality, performance.estimates)}
