"""How a classifier was fitted, as it is saved: what a report tells of it, and what an update needs."""

from typing import Annotated, Literal

import msgspec

from ...scorecards import Counts
from ...storage import Count, Document, require
from ...variables import Schema
from .flexible import Flexible
from .flexible_document import TermV3, flexible_from, terms_document
from .model import Fit, Given
from .naive_bayes.weighted import Weighting
from .points import Points


class FitV4(Document, frozen=True):
    kind: Literal["paper", "given", "weighted", "flexible", "points"]
    weighting: "WeightingV2 | None" = None
    terms: list[TermV3] | None = None
    points_for: Annotated[int, msgspec.Meta(ge=0, le=1)] | None = None


class WeightingV2(Document, frozen=True):
    weights: tuple[Annotated[float, msgspec.Meta(ge=0, le=1e6)], ...]
    intercepts: tuple[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)], ...]
    companions: tuple[str, ...]
    caution: Annotated[float, msgspec.Meta(ge=0, le=1)]
    cases: Count
    converged: bool


def fit_document(fit: Fit) -> FitV4:
    if not isinstance(fit, Weighting):
        return FitV4("given" if isinstance(fit, Given) else "paper")
    weights = () if isinstance(fit, Flexible) else fit.weights  # its terms have theirs
    weighting = WeightingV2(weights, fit.intercepts, fit.companions, fit.caution, fit.cases, fit.converged)
    if isinstance(fit, Flexible):
        return FitV4("flexible", weighting, terms_document(fit))
    return FitV4("points", weighting, None, fit.target) if isinstance(fit, Points) else FitV4("weighted", weighting)


def fit_from(saved: FitV4, schema: Schema, counts: Counts | None) -> Fit:
    if saved.kind == "given":
        return Given()
    if saved.terms is not None and saved.weighting and counts:
        return flexible_from(saved.terms, _weighting_from(saved.weighting, schema, has_weights=False), schema, counts)
    require(not any(attribute.is_smooth for attribute in schema.attributes), "its curves have no weights")
    if saved.weighting is None:
        return Fit()
    weighting = _weighting_from(saved.weighting, schema, has_weights=True)
    if saved.points_for is None:
        return weighting
    require(len(schema.classes) == 2 and not weighting.companions, "its points do not fit it")
    return Points(**vars(weighting), target=saved.points_for)


def _weighting_from(saved: WeightingV2, schema: Schema, has_weights: bool) -> Weighting:
    names = {attribute.name for attribute in schema.attributes}
    companions = saved.companions
    require(len(names.intersection(companions)) == len(companions), "a companion has no attribute of its own")
    weights = len(names) + len(companions) if has_weights else 0
    fits = (len(saved.weights), len(saved.intercepts)) == (weights, len(schema.classes))
    require(fits, "the weights do not fit the attributes and the classes")
    return Weighting(saved.weights, saved.intercepts, companions, saved.caution, saved.cases, saved.converged)
