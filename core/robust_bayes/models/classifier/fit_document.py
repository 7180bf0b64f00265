"""How a classifier was fitted, as it is saved: what a report tells of it, and what an update needs."""

from typing import Annotated, Literal

import msgspec

from ...messages import Later, tr
from ...scorecards import Moderate, Scorecard
from ...storage import Count, Document, require
from ...variables import Schema
from .additive.fit import Additive
from .additive.totals import TotalsV4
from .model import Fit, Given
from .naive_bayes.weighted import Weighting

Caution = Annotated[float, msgspec.Meta(ge=0, le=1)]


class WeightingV2(Document, frozen=True):
    weights: tuple[Annotated[float, msgspec.Meta(ge=0, le=1e6)], ...]
    intercepts: tuple[Moderate, ...]
    companions: tuple[str, ...]
    caution: Caution
    cases: Count
    converged: bool


class PaperV4(Document, frozen=True, tag="paper", tag_field="kind"):
    pass


class WeightedV4(Document, frozen=True, tag="weighted", tag_field="kind"):
    weighting: WeightingV2


class GivenV4(Document, frozen=True, tag="given", tag_field="kind"):
    title: str
    held_fixed: str
    has_curves: bool
    companions: tuple[str, ...]
    sentences: tuple[str, ...]


class AdditiveV4(Document, frozen=True, tag="additive", tag_field="kind"):
    caution: Caution
    cases: Count
    companions: tuple[str, ...]
    left_out: tuple[str, ...]
    shapes: dict[str, Literal["rising", "falling", "straight"]]
    totals: TotalsV4 | None


FitV4 = PaperV4 | WeightedV4 | GivenV4 | AdditiveV4


def fit_document(fit: Fit) -> FitV4:
    if isinstance(fit, Additive):
        totals = fit.totals if fit.is_updatable else None
        return AdditiveV4(fit.caution, fit.cases, fit.companions, fit.left_out, dict(fit.shapes), totals)
    if isinstance(fit, Weighting):
        return WeightedV4(
            WeightingV2(fit.weights, fit.intercepts, fit.companions, fit.caution, fit.cases, fit.converged)
        )
    if isinstance(fit, Given):
        sentences = tuple(each.english for each in fit.sentences)
        return GivenV4(fit.title.english, fit.held_fixed.english, fit.has_curves, fit.companions, sentences)
    return PaperV4()


def fit_from(saved: FitV4, card: Scorecard) -> Fit:
    schema = card.schema
    if isinstance(saved, GivenV4):
        title, held_fixed, *sentences = map(Later, (saved.title, saved.held_fixed, *saved.sentences))
        return Given(title, held_fixed, saved.has_curves, saved.companions, tuple(sentences))
    if isinstance(saved, AdditiveV4):
        names = {attribute.name for attribute in schema.attributes}
        require(
            names >= {*saved.companions, *saved.left_out} and card.is_pooled, tr("its fit is not that of its scorecard")
        )
        return Additive(
            caution=saved.caution,
            cases=saved.cases,
            companions=saved.companions,
            left_out=saved.left_out,
            shapes=saved.shapes,
            is_points=card.points is not None,
            is_updatable=saved.totals is not None,
            totals=saved.totals,
        )
    require(not any(attribute.is_smooth for attribute in schema.attributes), tr("its curves have no weights"))
    return weighting_from(saved.weighting, schema) if isinstance(saved, WeightedV4) else Fit()


def weighting_from(saved: WeightingV2, schema: Schema, has_weights: bool = True) -> Weighting:
    names = {attribute.name for attribute in schema.attributes}
    companions = saved.companions
    require(len(names.intersection(companions)) == len(companions), tr("a companion has no attribute of its own"))
    weights = len(names) + len(companions) if has_weights else 0
    fits = (len(saved.weights), len(saved.intercepts)) == (weights, len(schema.classes))
    require(fits, tr("the weights do not fit the attributes and the classes"))
    return Weighting(saved.weights, saved.intercepts, companions, saved.caution, saved.cases, saved.converged)
