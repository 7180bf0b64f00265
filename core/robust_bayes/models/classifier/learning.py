"""Learning a classifier as the choices say: from all the cases, or without each fold in turn."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...choices import Choices
from ...errors import Action, Note, Remedy, RocError
from ...evaluation import Learner, Validation, class_of_interest, cross_validate
from ...messages import tr, tr_n
from ...options import DecisionOptions, FoldOptions
from ...phrases import capitalized, listed, named, quoted
from ...progress import Progress
from ...scorecards import Recalibration
from ...tables import normalized
from ...variables import Cases, Training
from ..family import Learned
from .learner import ClassifierLearner
from .model import Classifier, learning_notes
from .naive_bayes.priors import precision_notes
from .tuning import tune


def learner_of(training: Training, choices: Choices) -> Learner[Classifier]:
    if choices.is_tuned:
        return lambda cases, progress: learn_as_chosen(replace(training, cases=cases), choices, progress).model
    learn = plain_learner(training, choices)
    return lambda cases, progress: at_prevalence(learn(cases, progress), choices.prevalence)


def plain_learner(training: Training, choices: Choices) -> ClassifierLearner:
    target = class_of_interest(training.schema.classes, training.class_sizes, choices.learned_for)
    return ClassifierLearner(training.schema, training.cases, choices.priors, choices.classifier, target)


def at_prevalence(model: Classifier, stated: Mapping[str, float]) -> Classifier:
    if not stated:
        return model
    return model.recalibrated(Recalibration.to_prevalence(model.classes, np.array(model.scorecard.shares), stated))


def to_validate(training: Training, choices: Choices) -> Training:
    """With a stated prevalence, the held-out cases are weighted to it."""
    if not choices.prevalence:
        return training
    if training.schema.horizon:
        raise RocError(
            tr(
                "With a horizon, a cross-validation cannot mimic a stated prevalence. Validate without it, and then "
                "state it for the saved classifier."
            ),
            Remedy(Action.DROP_PREVALENCE),
        )
    shares = training.class_sizes / training.class_sizes.sum()
    moved = Recalibration.to_prevalence(training.schema.classes, shares, choices.prevalence)
    return replace(training, class_weights=np.exp(moved.intercepts))


def learn_as_chosen(training: Training, choices: Choices, progress: Progress) -> Learned[Classifier]:
    if choices.is_tuned:
        tuned = tune(training, choices, progress)
        return replace(tuned, model=at_prevalence(tuned.model, choices.prevalence))
    model = learner_of(training, choices)(training.cases, progress)
    return Learned(model, (*prior_notes(training, choices), *learning_notes(model), *_idle_notes(model, choices)))


def _idle_notes(model: Classifier, choices: Choices) -> list[Note]:
    """Of the predictors that the user insists on, those whose effect came out as nothing."""
    card = model.scorecard
    used = {normalized(axis.attribute.name) for at in card.weighted_effects for axis in card.effects[at].axes}
    if not (idle := [name for name in choices.classifier.always_use if normalized(name) not in used]):
        return []
    return [Note(tr("Kept as you asked, but with too small an effect to count: {names}.", names=named(idle)))]


def prior_notes(training: Training, choices: Choices) -> list[Note]:
    """Warns of a heavy prior, which the weighted classifier's default never is, and of a misread class prior."""
    is_light = choices.tune or (choices.classifier.kind.is_fitted and choices.priors.precision is None)
    notes = [] if is_light else precision_notes(choices.priors, training.schema, training.cases.total)
    kind = choices.classifier.kind
    if not kind.has_priors:
        given = (
            (tr("tuning"), choices.tune),
            (tr("the precision"), choices.priors.precision),
            (tr("the prior tables"), choices.priors.conditionals),
        )
        unused = listed(name for name, value in given if value)
        text = tr(
            "{classifier} finds its own shrinkage, so it has no use for {settings}.",
            classifier=kind.title(),
            settings=unused,
        )
        notes = [Note(capitalized(text), warning=True)] if unused else []
    if choices.priors.classes and not choices.prevalence:
        text = tr("A class prior does not move the risks to that share of the classes: for that, state the prevalence.")
        notes.append(Note(text, Remedy(Action.STATE_PREVALENCE)))
    return notes


def validate_as_chosen(
    training: Training, choices: Choices, folds: FoldOptions, deciding: DecisionOptions, progress: Progress
) -> Validation:
    empty: dict[str, None] = {}
    recut: dict[str, None] = {}
    converged: list[bool] = []
    selected = Counter[str]()
    learn = learner_of(training, choices)
    edited = {
        name: training.schema.attribute(name).cut_points
        for name in choices.priors.conditionals
        if choices.classifier.kind.has_priors
    }

    def watched(cases: Cases, inner: Progress) -> Classifier:
        classifier = learn(cases, inner)
        for attribute, table in zip(classifier.schema.attributes, classifier.counts.attributes, strict=True):
            if not table[:-1].any():
                empty[attribute.name] = None
            if edited.get(attribute.name, attribute.cut_points) != attribute.cut_points:
                recut[attribute.name] = None
        selected.update(classifier.selected or ())
        converged.append(classifier.fit.converged)
        return classifier

    validation = cross_validate(to_validate(training, choices), watched, folds, deciding, progress)
    notes = []
    if selected:
        times = (tr("{name} in {folds}", name=quoted(name), folds=count) for name, count in selected.most_common())
        text = tr(
            "The predictors were selected anew in each of the {folds} folds: {selections}.",
            folds=len(converged),
            selections=listed(times, 20),
        )
        notes.append(Note(text))
    if recut:
        text = tr(
            "Some folds cut {names} at other points. The edited prior was carried over to their bins, by the ranges "
            "that they share. Typed cut points would keep it as it is.",
            names=named(recut),
        )
        notes.append(Note(text))
    if empty:
        text = tr("In some folds the training cases have no value of {names}.", names=named(empty))
        notes.append(Note(text, warning=True))
    if unsettled := converged.count(False):
        text = tr_n(
            "The fit of the weights did not converge in {count} fold.",
            "The fit of the weights did not converge in {count} folds.",
            unsettled,
        )
        notes.append(Note(text, warning=True))
    return replace(validation, remarks=(*notes, *validation.remarks))
