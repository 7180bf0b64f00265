"""Classifiers as earlier releases saved them, and their conversion to a scorecard."""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from ....messages import ENGLISH, Later, in_language, tr
from ....phrases import quoted
from ....scorecards import AxisV1, Counts, Probability, Score, Scorecard, class_bounds_from, effect_from, summarized_by
from ....storage import Count, Document, SchemaV1, SchemaV2, SchemaV3, array_of, require
from ....variables import Schema
from ..document import (
    ClassifierV4,
    PriorsV1,
    RecalibrationV3,
    SamplingV3,
    UsageV2,
    UsageV4,
    document_of,
    schema_and_priors,
)
from ..fit_document import WeightingV2, weighting_from
from ..model import Classifier, Given
from ..naive_bayes.counts_document import CountsV1, CountsV3, counts_from
from .flexible import TermV3, flexible_scorecard
from .points import rounded


class EffectV1(Document, frozen=True):
    """`table` has a row for each cell: every class's lower score, then its upper, then its best."""

    name: str
    axes: Annotated[list[AxisV1], msgspec.Meta(min_length=1, max_length=2)]
    table: list[list[Score]]


class ScorecardV1(Document, frozen=True):
    classes: list[list[Probability]]
    intercepts: list[Score]
    effects: Annotated[list[EffectV1], msgspec.Meta(min_length=1)]


class ClassifierV1(Document, frozen=True):
    schema: SchemaV1
    priors: PriorsV1
    counts: CountsV1

    def upgraded(self) -> "ClassifierV2":
        return ClassifierV2(self.schema.upgraded(), self.priors, self.counts, None)


class ClassifierV2(Document, frozen=True):
    schema: SchemaV2
    priors: PriorsV1
    counts: CountsV1
    weighting: WeightingV2 | None
    usage: UsageV2 | None = None

    def upgraded(self) -> "ClassifierV3":
        counts = msgspec.convert(self.counts, CountsV3, from_attributes=True)
        return ClassifierV3(self.schema.upgraded(), self.priors, counts, self.weighting, self.usage)


class ClassifierV3(Document, frozen=True):
    schema: SchemaV3
    priors: PriorsV1
    counts: CountsV3
    weighting: WeightingV2 | None
    usage: UsageV2 | None
    scorecard: ScorecardV1 | None = None
    terms: list[TermV3] | None = None
    recalibrations: tuple[RecalibrationV3, ...] = ()
    sampling: SamplingV3 | None = None
    selected_from: Count = 0
    points_for: Annotated[int, msgspec.Meta(ge=0, le=1)] | None = None

    def upgraded(self) -> ClassifierV4:
        """Up to version 3 a file held a recipe. It is followed once, here."""
        schema, priors = schema_and_priors(self.schema.upgraded(), self.priors)
        counts = counts_from(self.counts, schema)
        by_state = [table.sum(axis=1) for table in counts.attributes]
        schema = schema if schema.summaries else summarized_by(schema, counts.census, by_state)
        return msgspec.structs.replace(
            document_of(self._followed(Classifier(schema, priors, counts))),
            usage=msgspec.convert(self.usage, UsageV4, from_attributes=True) if self.usage else None,
            recalibrations=self.recalibrations,
            sampling=self.sampling,
            selected_from=self.selected_from,
        )

    def _followed(self, counted: Classifier) -> Classifier:
        schema = counted.schema
        if self.scorecard:
            return replace(counted, fit=Given(), card=_given_scorecard(self.scorecard, schema, counted.counts))
        if self.terms is not None and self.weighting:
            weighting = weighting_from(self.weighting, schema, has_weights=False)
            method = Later(
                "Smoothed evidence was added on the log-odds scale, with weights fitted by leave-one-out log-loss."
            )
            title = f"flexible, of release 1.2, with caution {weighting.caution:g}"
            fit = Given(Later(title), Later("the cells, pairs and weights"), True, weighting.companions, (method,))
            return replace(counted, fit=fit, card=flexible_scorecard(counted, weighting, self.terms))
        require(not any(attribute.is_smooth for attribute in schema.attributes), tr("its curves have no weights"))
        if self.weighting is None:
            return counted
        weighted = replace(counted, fit=weighting_from(self.weighting, schema))
        if self.points_for is None:
            return weighted
        require(len(schema.classes) == 2 and not weighted.fit.companions, tr("its points do not fit it"))
        card = rounded(weighted.learned_scorecard, self.points_for)
        with in_language(ENGLISH):  # they are saved
            methods = (*map(Later, weighted.fit.methods(card)), Later("The evidence was rounded to whole points."))
        fit = Given(
            Later("a points score, of release 1.2"), Later("the cut points, weights and scale"), sentences=methods
        )
        return replace(counted, fit=fit, card=card)


def _given_scorecard(saved: ScorecardV1, schema: Schema, counts: Counts) -> Scorecard:
    size = len(schema.classes)
    tables = {}
    for each in saved.effects:
        effect = effect_from(each.name, each.axes, schema)
        tables[effect] = array_of(each.table, (effect.size, 3 * size))
        lower, upper, best = np.hsplit(tables[effect], 3)
        require(
            ((lower <= best) & (best <= upper)).all(),
            tr("the scores of {name} are out of order", name=quoted(each.name)),
        )
    intercepts = array_of(saved.intercepts, (size,))
    return Scorecard.of_tables(schema, counts, class_bounds_from(saved.classes, size), intercepts, tables)
