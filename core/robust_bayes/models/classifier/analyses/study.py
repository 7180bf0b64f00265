"""A paper's other questions: an existing score, added value, other sites, and enough cases."""

from dataclasses import replace

import numpy as np

from ....answers import Answer
from ....choices import Choices
from ....errors import RocError
from ....evaluation import (
    AddedValue,
    Comparisons,
    SampleSize,
    Subgroups,
    comparison_with,
    each_site_left_out,
    parameters_of,
    performance_of,
    predictions_of,
)
from ....messages import tr
from ....progress import Progress, substep
from ....variables import Matching, Training
from ..learning import learner_of
from ..model import Classifier
from ..naive_bayes.priors import still_applicable
from .rivals import answered_anew


def comparisons(
    _: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> Comparisons:
    predictions = predictions_of(answer)
    rows = []
    for name in choices.compare:
        column = predictions.matched.table.column(name)
        profile = training.definition.profiles.get(column.name) if training else None
        rows.append(comparison_with(predictions, column, profile.variable.matching if profile else Matching()))
    return Comparisons(predictions.performance.positive_in_words, rows)


def added_value(
    _: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress
) -> AddedValue:
    """Neither caution nor selection may leave the named predictors out."""
    if training is None:
        raise RocError(tr("Added value needs the training data, which a saved classifier does not hold."))
    schema = training.schema
    names = tuple(dict.fromkeys(schema.attribute(name).name for name in choices.added_value))
    others = [attribute for attribute in schema.attributes if attribute.name not in names]
    if not others:
        raise RocError(tr("Added value needs some other predictor to add to."))
    inner = substep(progress, tr("Learning with and without"), 0.5)
    options = choices.classifier
    full = answer
    if options.kind.is_fitted and (
        options.selects or any(training.cases.columns[name].gap_texts.any() for name in names)
    ):
        always_use = tuple(dict.fromkeys((*options.always_use, *names)))
        most = options.selects and min(options.selects + len(names), 100)
        with_them = replace(choices, classifier=replace(options, always_use=always_use, most_attributes=most))
        full = answered_anew(training, with_them, answer, inner)
    reduced = replace(training, schema=replace(schema, attributes=tuple(others)))
    options = replace(
        options,
        always_use=tuple(name for name in options.always_use if name not in names),
        shape={name: trend for name, trend in options.shape.items() if name not in names},
    )
    without = replace(choices, classifier=options, priors=still_applicable(choices.priors, reduced.schema))
    return AddedValue.of(
        names, predictions_of(full), predictions_of(answered_anew(reduced, without, answer, inner)), inner
    )


def sites(_: Classifier, training: Training | None, choices: Choices, answer: Answer, progress: Progress) -> Subgroups:
    if training is None:
        raise RocError(tr("Leaving each site out needs the training data, which a saved classifier does not hold."))
    return each_site_left_out(training, learner_of(training, choices), choices.site[0], choices.deciding, progress)


def sample_size(
    model: Classifier, training: Training | None, _: Choices, answer: Answer, progress: Progress
) -> SampleSize:
    """The candidates are all the attributes, and not only those that were selected."""
    schema = training.schema if training else model.schema
    sizes = {name: np.array(summary.counts[:-2]) for name, summary in schema.summaries.items()}
    parameters = sum(parameters_of(each, sizes.get(each.name, np.zeros(0))) for each in schema.attributes)
    return SampleSize.of(model.scorecard, max(parameters, 1), performance_of(answer))
