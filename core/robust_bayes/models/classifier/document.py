"""A classifier as it is saved."""

from typing import Annotated, Any, Literal

import msgspec

from ...cautions import Caution
from ...decisions import cost_matrix
from ...evaluation import MEASURES, Usage, Validated
from ...limits import MAX_CLASSES
from ...options import DecisionOptions, Priors
from ...scorecards import (
    CountsV1,
    CountsV3,
    Recalibration,
    SamplingRanges,
    ScorecardV1,
    counts_document,
    counts_from,
    scorecard_document,
    scorecard_from,
    summarized_by,
)
from ...storage import (
    Count,
    Document,
    Number,
    SchemaV1,
    SchemaV2,
    SchemaV3,
    SchemaV4,
    require,
    schema_document,
    schema_from,
)
from ...variables import Schema
from .flexible import Flexible
from .flexible_document import TermV3, flexible_from, terms_document
from .model import Classifier, Fit, Given
from .naive_bayes.priors import check_priors
from .naive_bayes.weighted import Weighting
from .points import Points

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class PriorsV1(Document, frozen=True):
    precision: Number | None = None
    classes: dict[str, Number] = msgspec.field(default_factory=dict)
    conditionals: dict[str, dict[str, dict[str, Number]]] = msgspec.field(default_factory=dict)


class ClassifierV1(Document, frozen=True):
    schema: SchemaV1
    priors: PriorsV1
    counts: CountsV1

    def upgraded(self) -> "ClassifierV2":
        return ClassifierV2(self.schema.upgraded(), self.priors, self.counts, None)


class WeightingV2(Document, frozen=True):
    weights: tuple[Annotated[float, msgspec.Meta(ge=0, le=1e6)], ...]
    intercepts: tuple[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)], ...]
    companions: tuple[str, ...]
    caution: Annotated[float, msgspec.Meta(ge=0, le=1)]
    cases: Count
    converged: bool


class DecidingV2(Document, frozen=True):
    rule: Literal["stochastic", "weak", "pairwise"]
    propagation: Literal["joint", "iterative"]
    costs: dict[str, dict[str, Number]]
    threshold: Number | None
    positive: str | None
    gap_bias: Number | None


class ValidatedV2(Document, frozen=True):
    cases: Count
    folds: Count
    repeats: Count
    measures: dict[str, Number]
    intervals: dict[str, tuple[Number, Number]]


class UsageV2(Document, frozen=True):
    deciding: DecidingV2
    note: str
    validated: ValidatedV2 | None


class ClassifierV2(Document, frozen=True):
    schema: SchemaV2
    priors: PriorsV1
    counts: CountsV1
    weighting: WeightingV2 | None
    usage: UsageV2 | None = None

    def upgraded(self) -> "ClassifierV3":
        counts = msgspec.convert(self.counts, CountsV3, from_attributes=True)
        return ClassifierV3(self.schema.upgraded(), self.priors, counts, self.weighting, self.usage)


class RecalibrationV3(Document, frozen=True):
    intercepts: tuple[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)], ...]
    slope: Annotated[float, msgspec.Meta(ge=1e-3, le=20)]
    shares: tuple[Share, ...]
    source: str
    cases: Count


class SamplingV3(Document, frozen=True):
    target: Count
    log_odds: tuple[Number, ...]
    below: tuple[Number, ...]
    above: tuple[Number, ...]
    samples: Count
    mean_change: Share
    changed_answers: Share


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

    def upgraded(self) -> "ClassifierV4":
        usage = msgspec.convert(self.usage, UsageV4, from_attributes=True) if self.usage else None
        fields: dict[str, Any] = msgspec.structs.asdict(self) | {"schema": self.schema.upgraded(), "usage": usage}
        return ClassifierV4(**fields)


class CautionV4(Document, frozen=True):
    kind: str
    values: dict[str, str]


class ValidatedV4(ValidatedV2, frozen=True):
    cautions: tuple[CautionV4, ...] = ()


class UsageV4(UsageV2, frozen=True):
    validated: ValidatedV4 | None


class ClassifierV4(ClassifierV3, frozen=True):
    schema: SchemaV4
    usage: UsageV4 | None


def document_of(classifier: Classifier) -> ClassifierV4:
    fit, weighting = classifier.fit, None
    if isinstance(fit, Weighting):
        weights = () if isinstance(fit, Flexible) else fit.weights  # its terms have theirs
        weighting = WeightingV2(weights, fit.intercepts, fit.companions, fit.caution, fit.cases, fit.converged)
    return ClassifierV4(
        schema_document(classifier.schema),
        msgspec.convert(classifier.priors, PriorsV1, from_attributes=True),
        counts_document(classifier.counts),
        weighting,
        _usage_document(classifier.usage) if classifier.usage else None,
        scorecard_document(fit.card) if isinstance(fit, Given) else None,
        terms_document(fit) if isinstance(fit, Flexible) else None,
        tuple(RecalibrationV3(*each) for each in classifier.recalibrations),
        SamplingV3(*classifier.sampling) if classifier.sampling else None,
        classifier.selected_from,
        fit.target if isinstance(fit, Points) else None,
    )


def _usage_document(usage: Usage) -> UsageV4:
    deciding = msgspec.convert(usage.deciding, DecidingV2, from_attributes=True)  # public names, which never change
    validated = None
    if known := usage.validated:
        cautions = tuple(CautionV4(each.kind, dict(each.values)) for each in known.cautions)
        validated = ValidatedV4(*known[:3], dict(known.measures), dict(known.intervals), cautions)
    return UsageV4(deciding, usage.note, validated)


def _usage_from(saved: UsageV4, schema: Schema) -> Usage:
    deciding, known = DecisionOptions(**msgspec.structs.asdict(saved.deciding)), saved.validated
    cost_matrix(deciding, schema.classes)  # refuses a rule for other classes
    require(not known or known.measures.keys() <= MEASURES.keys(), "it has a measure that does not exist")
    if known is None:
        return Usage(deciding, saved.note)
    cautions = tuple(Caution(each.kind, each.values) for each in known.cautions)
    require(all(caution.exists for caution in cautions), "it has a caution that does not exist")
    validated = Validated(known.cases, known.folds, known.repeats, known.measures, known.intervals, cautions)
    return Usage(deciding, saved.note, validated)


def classifier_from(saved: ClassifierV4) -> Classifier:
    schema, priors = schema_from(saved.schema), Priors(**msgspec.structs.asdict(saved.priors))
    require(2 <= len(schema.classes) <= MAX_CLASSES, "it has fewer than two classes, or too many")
    check_priors(priors, schema)
    counts, fit = counts_from(saved.counts, schema), Fit()
    schema = schema if schema.summaries else summarized_by(schema, counts)
    if saved.scorecard:
        fit = Given(scorecard_from(saved.scorecard, schema, counts))
    elif saved.weighting:
        weighting = _weighting_from(saved.weighting, schema, has_weights=saved.terms is None)
        fit = weighting if saved.terms is None else flexible_from(saved.terms, weighting, schema, counts)
        if saved.points_for is not None:
            require(len(schema.classes) == 2 and not (saved.terms or weighting.companions), "its points do not fit it")
            fit = Points(**vars(weighting), target=saved.points_for)
    has_curves = any(attribute.is_smooth for attribute in schema.attributes)
    require(isinstance(fit, Flexible | Given) or not (has_curves or saved.terms), "its curves have no weights")
    usage, size = _usage_from(saved.usage, schema) if saved.usage else None, len(schema.classes)
    recalibrations = tuple(Recalibration(*msgspec.structs.astuple(each)) for each in saved.recalibrations)
    require(
        all(len(each.intercepts) == len(each.shares) == size for each in recalibrations),
        "a recalibration does not fit the classes",
    )
    sampling = SamplingRanges(*msgspec.structs.astuple(saved.sampling)) if saved.sampling else None
    if sampling:
        are_even = len(sampling.log_odds) == len(sampling.below) == len(sampling.above) > 0
        require(are_even and sampling.target < size, "its ranges for resamples are uneven")
    return Classifier(schema, priors, counts, (), fit, usage, recalibrations, sampling, saved.selected_from)


def _weighting_from(saved: WeightingV2, schema: Schema, has_weights: bool) -> Weighting:
    names, companions = {attribute.name for attribute in schema.attributes}, saved.companions
    require(len(names.intersection(companions)) == len(companions), "a companion has no attribute of its own")
    weights = len(names) + len(companions) if has_weights else 0
    fits = (len(saved.weights), len(saved.intercepts)) == (weights, len(schema.classes))
    require(fits, "the weights do not fit the attributes and the classes")
    return Weighting(saved.weights, saved.intercepts, companions, saved.caution, saved.cases, saved.converged)
