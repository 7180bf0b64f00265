"""A classifier as it is saved."""

from dataclasses import replace
from typing import Annotated, Literal

import msgspec

from ...cautions import Caution
from ...decisions import cost_matrix
from ...evaluation import MEASURES, Usage, Validated
from ...limits import MAX_CLASSES
from ...messages import tr
from ...options import DecisionOptions, Priors, Wording
from ...scorecards import (
    Moderate,
    Recalibration,
    SamplingRanges,
    ScorecardV4,
    for_sharing,
    scorecard_document,
    scorecard_from,
)
from ...storage import Count, Document, Number, SchemaV4, require, schema_document, schema_from
from ...variables import Schema
from .fit_document import FitV4, fit_document, fit_from
from .model import Classifier
from .naive_bayes.counts_document import CountsV3, counts_document, counts_from
from .naive_bayes.priors import check_priors

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class PriorsV1(Document, frozen=True):
    precision: Number | None = None
    classes: dict[str, Number] = msgspec.field(default_factory=dict)
    conditionals: dict[str, dict[str, dict[str, Number]]] = msgspec.field(default_factory=dict)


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


class RecalibrationV3(Document, frozen=True):
    intercepts: tuple[Moderate, ...]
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


class CautionV4(Document, frozen=True):
    kind: str
    values: dict[str, str | tuple[str, ...] | int | Number | dict[str, Share]]


class ValidatedV4(ValidatedV2, frozen=True):
    cautions: tuple[CautionV4, ...] = ()


class WordingV4(Document, frozen=True):
    outcome: str
    above: str
    below: str
    fields: dict[str, str]
    units: dict[str, str]
    codes: dict[str, dict[str, str]]


class UsageV4(UsageV2, frozen=True):
    validated: ValidatedV4 | None
    wording: WordingV4 | None = None


class ClassifierV4(Document, frozen=True):
    """The `scorecard` gives the answers. The `counts`, with the `fit` and the `priors`, are only for updating."""

    schema: SchemaV4
    scorecard: ScorecardV4
    fit: FitV4
    priors: PriorsV1
    counts: CountsV3 | None
    usage: UsageV4 | None
    recalibrations: tuple[RecalibrationV3, ...] = ()
    sampling: SamplingV3 | None = None
    selected_from: Count = 0


def document_of(classifier: Classifier) -> ClassifierV4:
    card = replace(classifier.learned_scorecard, schema=classifier.schema)
    card = for_sharing(card) if card.is_pooled else card
    return ClassifierV4(
        schema=schema_document(card.schema),
        scorecard=scorecard_document(card),
        fit=fit_document(classifier.fit),
        priors=msgspec.convert(classifier.priors, PriorsV1, from_attributes=True),
        counts=counts_document(classifier.counts) if classifier.fit.is_updated_by_counts else None,
        usage=_usage_document(classifier.usage) if classifier.usage else None,
        recalibrations=tuple(RecalibrationV3(*each) for each in classifier.recalibrations),
        sampling=SamplingV3(*classifier.sampling) if classifier.sampling else None,
        selected_from=classifier.selected_from,
    )


def _usage_document(usage: Usage) -> UsageV4:
    deciding = msgspec.convert(usage.deciding, DecidingV2, from_attributes=True)  # public names, which never change
    validated = None
    if known := usage.validated:
        cautions = tuple(CautionV4(each.kind, dict(each.values)) for each in known.cautions)
        validated = ValidatedV4(*known[:3], dict(known.measures), dict(known.intervals), cautions)
    return UsageV4(deciding, usage.note, validated, msgspec.convert(usage.wording, WordingV4, from_attributes=True))


def _usage_from(saved: UsageV4, schema: Schema) -> Usage:
    deciding = DecisionOptions(**msgspec.structs.asdict(saved.deciding))
    known = saved.validated
    cost_matrix(deciding, schema.classes)  # refuses a rule for other classes
    require(not known or known.measures.keys() <= MEASURES.keys(), tr("it has a measure that does not exist"))
    wording = Wording(**msgspec.structs.asdict(saved.wording)) if saved.wording else Wording()
    if known is None:
        return Usage(deciding, saved.note, None, wording)
    cautions = tuple(Caution(each.kind, each.values) for each in known.cautions)
    require(all(caution.exists for caution in cautions), tr("it has a caution that does not exist"))
    validated = Validated(known.cases, known.folds, known.repeats, known.measures, known.intervals, cautions)
    return Usage(deciding, saved.note, validated, wording)


def classifier_from(saved: ClassifierV4) -> Classifier:
    schema, priors = schema_and_priors(saved.schema, saved.priors)
    card = scorecard_from(saved.scorecard, schema)
    counts = counts_from(saved.counts, schema) if saved.counts else None
    fit = fit_from(saved.fit, card)
    require(fit.is_updated_by_counts == (counts is not None), tr("its counts do not fit its kind"))
    size = len(schema.classes)
    recalibrations = tuple(Recalibration(*msgspec.structs.astuple(each)) for each in saved.recalibrations)
    are_even = all(len(each.intercepts) == len(each.shares) == size for each in recalibrations)
    require(are_even, tr("a recalibration does not fit the classes"))
    sampling = SamplingRanges(*msgspec.structs.astuple(saved.sampling)) if saved.sampling else None
    if sampling:
        are_even = len(sampling.log_odds) == len(sampling.below) == len(sampling.above) > 0
        require(are_even and sampling.target < size, tr("its ranges for resamples are uneven"))
    usage = _usage_from(saved.usage, schema) if saved.usage else None
    return Classifier(schema, priors, counts, (), fit, usage, recalibrations, sampling, saved.selected_from, card)


def schema_and_priors(saved_schema: SchemaV4, saved_priors: PriorsV1) -> tuple[Schema, Priors]:
    schema = schema_from(saved_schema)
    require(2 <= len(schema.classes) <= MAX_CLASSES, tr("it has fewer than two classes, or too many"))
    priors = Priors(**msgspec.structs.asdict(saved_priors))
    check_priors(priors, schema)
    return schema, priors
