"""The flexible classifier of release 1.2, which weighted smoothed counts."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from ....arrays import Floats, Ints
from ....messages import tr
from ....scorecards import (
    Axis,
    AxisV1,
    ByClass,
    Counts,
    Effect,
    Intervals,
    LogProbabilities,
    Mass,
    Missing,
    Moderate,
    Scorecard,
    axis_from,
)
from ....storage import Document, require
from ....variables import Schema
from ..model import Classifier
from ..naive_bayes.counts_document import agree, masses_of
from ..naive_bayes.estimator import class_bounds, effects_of
from ..naive_bayes.left_out import probabilities
from ..naive_bayes.priors import class_prior, conditional_prior
from ..naive_bayes.weighted import Weighting
from .nearness import Side, ratios_of, table_of


class Term(NamedTuple):
    """One attribute or a pair. Only a pair has a `table` of counts: an attribute's is the classifier's."""

    sides: tuple[Side, ...]
    table: Ints | None = None

    @property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(side.axis for side in self.sides)

    def ratios(self, classifier: Classifier) -> Floats:
        table = table_of(self.axes[0], classifier.counts) if self.table is None else self.table
        return ratios_of(self.sides, table, classifier)


class SideV3(Document, frozen=True):
    axis: AxisV1
    places: tuple[Moderate, ...] = ()


class TermV3(Document, frozen=True):
    """A pair's `counts` have a row for each cell of the first side by each of the second, gaps included."""

    sides: Annotated[tuple[SideV3, ...], msgspec.Meta(min_length=1, max_length=2)]
    weight: Moderate
    counts: list[list[Mass]] | None = None


def flexible_scorecard(classifier: Classifier, weighting: Weighting, saved: Sequence[TermV3]) -> Scorecard:
    schema = classifier.schema
    counts = classifier.counts
    priors = classifier.priors
    terms = [_term_from(term, schema, counts) for term in saved]
    weights = [term.weight for term in saved]
    effects = effects_of(schema, counts, weighting.companions)[0]
    singles = {effect.axes[0].reads: at for at, effect in enumerate(effects)}
    read = {axis.reads for term in terms for axis in term.axes}
    alone = {term.axes[0].reads for term in terms if term.table is None}
    require(read == alone == singles.keys(), tr("the terms do not fit the attributes"))
    effect_of_term = []
    tables = []
    pair_cases = {}
    for term in terms:
        table = probabilities(term.ratios(classifier))
        parts = [singles[axis.reads] for axis in term.axes]
        if term.table is None:
            effect_of_term.append(parts[0])
            if not isinstance(axis := term.axes[0], Missing):  # steps are spread over the attribute's cells
                table = table[:, axis.cells(np.arange(axis.attribute.size + 1))]
        else:
            pair_cases[len(effects)] = term.table[:-1, :-1].sum(axis=2).astype(float)
            effect_of_term.append(len(effects))
            effects.append(Effect(" × ".join(effects[at].name for at in parts), term.axes))
        tables.append(table)
    totals = np.bincount(effect_of_term, weights).tolist()
    scores = []
    for effect in range(len(effects)):
        own = np.flatnonzero(np.equal(effect_of_term, effect))
        intervals = Intervals.between(*np.stack([tables[at] for at in own], axis=1))
        scores.append(LogProbabilities(np.take(weights, own), intervals))
    effects = [effect._replace(weight=total) for effect, total in zip(effects, totals, strict=True)]
    alpha = classifier.precision * class_prior(priors, schema)
    frequencies = [
        table[:-1, :-1]
        + alpha * (conditional_prior(priors, schema, each) if each.name in priors.conditionals else 1 / each.size)
        for each, table in zip(schema.attributes, counts.attributes, strict=True)
    ]
    classes = class_bounds(counts, schema, priors)
    intercepts = np.array(weighting.intercepts)
    return Scorecard(
        schema,
        counts.census,
        classes,
        intercepts,
        effects,
        scores,
        ByClass.of(schema, frequencies),
        pair_cases=pair_cases,
    )


def _term_from(saved: TermV3, schema: Schema, counts: Counts) -> Term:
    sides = tuple(Side(axis_from(side.axis, schema), side.places) for side in saved.sides)
    fit = all(not places or (axis.is_smooth and len(places) == axis.size) for axis, places in sides)
    require(fit and (saved.counts is None) == (len(sides) == 1), tr("a term does not fit its attributes"))
    if saved.counts is None:
        return Term(sides)
    (first, _), (second, _) = sides
    shape = first.size + 1, second.size + 1, len(counts.classes)
    is_weighted = counts.unweighted is not None
    table = masses_of(saved.counts, (shape[0] * shape[1], shape[2]), is_weighted).reshape(shape)
    add_up = all(agree(table.sum(axis=at), table_of(axis, counts)) for at, axis in ((1, first), (0, second)))
    require(add_up and first.position != second.position, tr("a pair's counts do not add up to its attributes'"))
    return Term(sides, table)
