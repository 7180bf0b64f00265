"""From a classifier that has only counted its cases to one with an additive model's scorecard."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ....newton import one_blas_thread
from ....options import Priors
from ....progress import Progress
from ....scorecards import Profiles, Scorecard, count, with_other
from ....variables import Cases, Variable, cut_roundly, fit_cut_points
from ..job import Job
from ..model import Classifier
from .fit import Additive
from .model import AdditiveModel
from .points import in_points, steps_of, trend_of
from .sample import Sample, effective_share
from .scales import runs_of_five
from .search import forward, opposite
from .terms import Term
from .totals import totals_of


def ranked(classifier: Classifier, cases: Cases, job: Job, most: int, progress: Progress) -> list[int]:
    """The attributes that forward selection takes, in order."""
    with one_blas_thread():
        model, _ = _started(_in_fine_cells(classifier, cases), cases, job, progress)
        terms: dict[int, list[Term]] = {at: [] for at in range(len(classifier.attributes))}
        for term in model.usable:
            terms[term.axes[0].position].append(term)
        return forward(model.fit, terms, job.required(classifier), most, job.options.caution)


def flexible(classifier: Classifier, cases: Cases, job: Job, progress: Progress) -> Classifier:
    with one_blas_thread():
        classifier = _in_fine_cells(classifier, cases)
        model = _fitted(classifier, cases, job, progress)
        return _with_model(classifier, cases, job, model, model.scorecard(classifier.census))


def points_score(classifier: Classifier, cases: Cases, job: Job, progress: Progress) -> Classifier:
    """The curves are cut into a few steps, which are then fitted anew, and rounded."""
    job = job._replace(options=replace(job.options, classifier="flexible", pairs=0))
    with one_blas_thread():
        curves = _fitted(_in_fine_cells(classifier, cases), cases, job, progress)
        attributes = list(classifier.schema.attributes)
        shapes = {}
        for term, scale in curves.own.items():
            attribute = attributes[at := scale.axis.position]
            trend = trend_of(term, scale) if term in curves.fit.terms else None
            if attribute.binning == "round":
                attributes[at] = attribute.cut_at(
                    steps_of(term, scale, trend, cases) if term in curves.fit.terms else ()
                )
            if trend:
                shapes[attribute.name] = trend if job.target else opposite(trend)
        stepped = _recounted(classifier, attributes, cases)
        model = _fitted(stepped, cases, job._replace(options=replace(job.options, shape=shapes)), progress)
        return _with_model(stepped, cases, job, model, in_points(model, stepped.census, job.target))


def _started(classifier: Classifier, cases: Cases, job: Job, progress: Progress) -> tuple[AdditiveModel, Sample]:
    sample = Sample.of(classifier.schema, cases).scaled(effective_share(cases))
    return AdditiveModel.started(classifier.schema, sample, cases, job, progress), sample


def _fitted(classifier: Classifier, cases: Cases, job: Job, progress: Progress) -> AdditiveModel:
    model, sample = _started(classifier, cases, job, progress)
    are_selected = len(classifier.attributes) < classifier.selected_from  # and so were worth their gaps
    required = range(len(classifier.attributes)) if are_selected else job.required(classifier)
    model.search(job.options.caution, required, job.options.pairs)
    model.finish(sample)
    return model


def _with_model(classifier: Classifier, cases: Cases, job: Job, model: AdditiveModel, card: Scorecard) -> Classifier:
    fit = Additive(
        caution=job.options.caution,
        cases=model.fit.sample.total,
        companions=model.companions,
        left_out=tuple(term.axes[0].attribute.name for term in model.left_out),
        shapes={name: trend for name, trend in job.options.shape.items() if name in classifier.attributes},
        is_points=card.points is not None,
        is_updatable=job.options.updatable,
        totals=totals_of(model, job.target, float(model.fit.sample.weights.sum()), effective_share(cases)),
    )
    schema = replace(classifier.schema, with_other=with_other(card))
    return replace(
        classifier, schema=schema, fit=fit, card=Profiles.added_to(replace(card, schema=schema), model.mixture())
    )


def _in_fine_cells(classifier: Classifier, cases: Cases) -> Classifier:
    """Each curve gets cells of a few people at least, between round numbers. Round steps start as a curve."""
    attributes = [
        fit_cut_points(replace(each, binning="smooth"), cases, len(classifier.classes))
        if each.binning == "round"
        else each
        for each in classifier.schema.attributes
    ]
    if curves := [each for each in attributes if each.is_smooth]:
        sample = Sample.of(replace(classifier.schema, attributes=tuple(curves)), cases)
        cuts = {}
        for curve, states in zip(curves, sample.states, strict=True):
            cuts[curve.name] = tuple(
                compress(curve.cut_points, np.diff(runs_of_five(sample.people_in(states, curve.gap))))
            )
        attributes = [each.cut_at(cuts.get(each.name, each.cut_points)) for each in attributes]
    return _recounted(classifier, attributes, cases)


def _recounted(classifier: Classifier, attributes: Sequence[Variable], cases: Cases) -> Classifier:
    tables = list(classifier.counts.attributes)
    for at, (before, after) in enumerate(zip(classifier.schema.attributes, attributes, strict=True)):
        if before.cut_points != after.cut_points:
            tables[at] = count(cases, [after], len(classifier.classes)).attributes[0]
    schema = replace(classifier.schema, attributes=tuple(cut_roundly(each, cases) for each in attributes))
    return classifier.with_counts(replace(classifier.counts, attributes=tuple(tables)), schema=schema, priors=Priors())
