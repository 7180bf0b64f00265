"""Learning on from further cases, given each effect's totals so far. The cells and the terms stay."""

from dataclasses import replace

import numpy as np

from ....arrays import or_ones
from ....choices import Mending
from ....errors import Note, RocError, checked
from ....messages import tr
from ....newton import one_blas_thread
from ....progress import Progress
from ....scorecards import Census, Profiles, Unweighted, count, for_sharing, summarized_by
from ....tables import Table
from ....variables import Cases, Matched, Schema, match, mean_weight
from ..model import Classifier
from ..updating import after_update, read_for_update
from .fit import Additive
from .model import AdditiveModel
from .points import in_points
from .sample import Sample
from .totals import resumed, totals_of


def updated(
    classifier: Classifier, table: Table, mending: Mending, forget: bool, drop_unlabelled: bool, progress: Progress
) -> Classifier:
    fit = checked(Additive, classifier.fit)
    if (saved := fit.totals) is None:
        raise RocError(
            tr(
                "This classifier was saved to be shared, without the totals that an update needs. Learn it again with "
                '--updatable ("Keep what an update needs" in step 3), or recalibrate it to the new cases.'
            )
        )
    before = for_sharing(classifier.learned_scorecard)
    matched, table = read_for_update(before.schema, table, mending, drop_unlabelled)
    schema, cases, notes = _matched(before.schema, matched, table)
    earlier = 0.0 if forget else 1.0  # the factor on the earlier cases' weights
    if schema.weight:
        own = mean_weight(table, table.column(matched.sources[schema.weight]))
        size = earlier * float(before.census.classes.sum())
        pooled = (size * (schema.mean_weight or own) + cases.mass * own) / (size + cases.mass)
        earlier *= (schema.mean_weight or own) / pooled
        cases = cases.weighted(or_ones(cases.weights, len(cases)) * (own / pooled))
        schema = replace(schema, mean_weight=pooled)
    census = count(cases, schema.attributes, len(schema.classes), progress).census
    if not forget:
        census = _added(before.census, earlier, census)
    without_outcome = (0 if forget else schema.without_outcome) + matched.table.cases - table.cases
    schema = summarized_by(replace(schema, without_outcome=without_outcome), census)

    sample = Sample.of(schema, cases).scaled(saved.weight_factor)
    mass = earlier * saved.mass + float(sample.weights.sum())
    share = float(sample.weights.sum()) / mass
    with one_blas_thread():
        model = resumed(saved, before.reading(schema), fit.companions, sample, earlier, progress)
        _learn_on(model, share)
        card = in_points(model, census, saved.target) if fit.is_points else model.scorecard(census)
        # Profiles cannot be added up, so they are those of the larger part.
        mixture = model.mixture() if share > 0.5 else checked(Profiles, before.unknowns).mixture
    if not forget:
        card = replace(card, pair_cases={at: new + before.pair_cases[at] for at, new in card.pair_cases.items()})
    fitted = sample.total + (0 if forget else fit.cases)
    fit = replace(fit, cases=fitted, totals=totals_of(model, saved.target, mass, saved.weight_factor))
    text = tr(
        "The effects were refitted. The cells, the pairs and what was left out stay; to revise those, learn anew."
    )
    notes.append(Note(text))
    if fit.is_points:
        notes.append(Note(tr("The points are rounded anew, so print the card again.")))
    after = replace(classifier, schema=schema, kept_counts=None, fit=fit, card=Profiles.added_to(card, mixture))
    return after_update(after, matched, notes)


def _learn_on(model: AdditiveModel, share: float) -> None:
    """`share` is the new cases' part of all the weight."""
    before = model.fit.intercepts
    model.fit.sweep(8)
    model.pulls = {term: (1 - share) * model.pulls[term] + pulls for term, pulls in model.gap_pulls().items()}
    intercepts = before + share * (model.fit.intercepts - before)
    model.fit.scores += (intercepts - model.fit.intercepts)[:, None]
    model.fit.intercepts = intercepts
    model.fade_calibration(1 - share)


def _matched(schema: Schema, matched: Matched, table: Table) -> tuple[Schema, Cases, list[Note]]:
    """New categories join the rare ones, where there are any."""
    again = match(schema, replace(table, has_names=True), matched.mapping, is_for_learning=True)
    cases = again.cases
    if (cases.labels > len(schema.classes)).any():
        raise RocError(
            tr("{file} has new classes, which the fitted effects do not cover. Learn anew.", file=table.name)
        )
    columns = dict(cases.columns)
    for attribute in schema.attributes:
        if attribute.name in schema.with_other:
            coded = columns[attribute.name]
            lookup = np.where(coded.unseen_texts, len(attribute.labels) - 1, coded.lookup)
            columns[attribute.name] = replace(coded, lookup=lookup, state_cache={})
    attributes = tuple(each.extended_to(columns[each.name].numbers) for each in schema.attributes)
    notes = [note for note in again.notes if note.kind == "unseen"]
    return replace(schema, attributes=attributes), replace(cases, columns=columns), notes


def _added(old: Census, factor: float, new: Census) -> Census:
    """The `factor` is on the old cases' weights."""
    real = Unweighted(old.real.classes + new.real.classes, old.real.lost + new.real.lost, old.real.gaps + new.real.gaps)
    by_state = [factor * first + second for first, second in zip(old.by_state, new.by_state, strict=True)]
    return Census(factor * old.classes + new.classes, real, old.incomplete_cases + new.incomplete_cases, by_state)
