"""A detector as it is saved."""

import math
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
import numpy as np

from ...arrays import Floats, Ints
from ...errors import RocError
from ...imputation.normal import Normal
from ...limits import MAX_DETECTOR_COLUMNS, MAX_MODEL_BYTES, MIB, require_memory
from ...messages import tr
from ...options import DetectorOptions
from ...storage import (
    Count,
    Document,
    Number,
    SchemaV1,
    SchemaV2,
    SchemaV3,
    SchemaV4,
    array_of,
    require,
    schema_document,
    schema_from,
)
from .detector import Detector, TargetStatistics
from .features import LARGEST, Features
from .imputation.copula import Copula, fit_copula
from .scaling import Scales, lone_distance
from .scoring.boundary import Boundary
from .scoring.ensemble import Ensemble, Member
from .scoring.reference import Reference
from .targets import Targets
from .watch.periods import FEWEST_PERIODS, Periods, Watch

_BYTES_PER_FRACTION = 18
_SAMPLED_CELLS = 20_000


class OptionsV1(Document, frozen=True):
    imputation: Literal["mean", "em", "averaged", "ensemble"] = "ensemble"
    imputations: Count = 5
    detector: Literal["svm", "neighbours"] = "neighbours"
    neighbours: Count = 10
    nu: Number = 0.05
    gamma: Number | None = None
    acceptance: Number | None = 0.95
    standardize: bool = True
    seed: Count = 0


class StatisticsV1(Document, frozen=True):
    cases: Count
    incomplete_cases: Count
    missing_by_attribute: tuple[Count, ...]


class NormalV1(Document, frozen=True):
    mean: list[Number]
    covariance: list[list[Number]]


class BoundaryV1(Document, frozen=True):
    points: list[list[Number]]
    weights: list[Number] | None = None
    offset: Number = 0.0


class MemberV1(Document, frozen=True):
    normal: NormalV1
    boundary: BoundaryV1


class EnsembleV1(Document, frozen=True):
    centre: list[Number]
    scale: list[Number]
    members: list[MemberV1]
    threshold: Number = 0.0
    threshold_with_gaps: Number = 0.0


class DetectorV1(Document, frozen=True):
    schema: SchemaV1
    target: str | None
    options: OptionsV1
    statistics: StatisticsV1
    ensemble: EnsembleV1

    def upgraded(self) -> "DetectorV2":
        return DetectorV2(self.schema.upgraded(), self.target, self.options, self.statistics, self.ensemble)


class SupportV2(Document, frozen=True):
    rows: list[Count]
    weights: list[Number]
    offset: Number


class MemberV2(Document, frozen=True):
    """`draws` fill the targets' gaps, row by row. An SVM's `supports` come from all targets, then all but each fold."""

    normal: NormalV1
    draws: list[Number]
    supports: list[SupportV2]


class CalibratedV2(Document, frozen=True):
    """`targets` has a number, a state's position or null for each attribute."""

    centre: list[Number]
    scale: list[Number]
    targets: list[list[Number | None]]
    groups: list[Count] | None
    order: list[Count]
    members: list[MemberV2]


class DetectorV2(Document, frozen=True):
    """It has either an `ensemble` with fixed thresholds, or one that is `calibrated` by gap pattern."""

    schema: SchemaV2
    target: str | None
    options: OptionsV1
    statistics: StatisticsV1
    ensemble: EnsembleV1 | None
    calibrated: CalibratedV2 | None = None

    def upgraded(self) -> "DetectorV3":
        return DetectorV3(self.schema.upgraded(), *msgspec.structs.astuple(self)[1:])


class DetectorV3(DetectorV2, frozen=True):
    schema: SchemaV3  # type: ignore[assignment]

    def upgraded(self) -> "DetectorV4":
        return DetectorV4(self.schema.upgraded(), *msgspec.structs.astuple(self)[1:])


class PeriodsV4(Document, frozen=True):
    numbers: list[Annotated[int, msgspec.Meta(ge=-(10**18), le=10**18)]]
    rows: list[Count]
    known: list[list[Count]]
    means: list[list[Number | None]]
    jitter: list[list[Number | None]]


class WatchV4(Document, frozen=True):
    column: str | None
    is_dated: bool
    day_first: bool | None
    length: Number
    reference: PeriodsV4 | None
    longest_runs: list[list[Count]] | None = None


class DetectorV4(DetectorV3, frozen=True):
    schema: SchemaV4
    watch: WatchV4 | None = None


def check_saveable(targets: Targets, options: DetectorOptions) -> None:
    """Refuses a detector too large to save, by a low estimate."""
    features = targets.features
    members = options.imputations if options.imputation == "ensemble" else 1
    covariances = 0 if options.imputation == "mean" else (features.width - len(features.nominal)) ** 2
    size = members * covariances * _BYTES_PER_FRACTION
    if options.acceptance is not None:
        step = math.ceil(targets.values.size / _SAMPLED_CELLS)
        sample = features.compact(targets.values[::step])
        drawn = np.isnan(targets.values[::step, features.numeric]).sum() * members * _BYTES_PER_FRACTION
        size += int((len(repr(sample.tolist())) - sample.size + drawn) * len(targets.values) / len(sample))
    if size > MAX_MODEL_BYTES:
        text = tr(
            "This detector would take about {size:,} MiB, past the limit of {limit} MiB for saving. Learn it from "
            "fewer cases, or with fewer attributes or imputations.",
            size=size // MIB,
            limit=MAX_MODEL_BYTES // MIB,
        )
        raise RocError(text)


def document_of(detector: Detector) -> DetectorV4:
    ensemble = detector.ensemble
    gaps = detector.statistics
    return DetectorV4(
        schema_document(detector.schema),
        detector.target,
        msgspec.convert(detector.options, OptionsV1, from_attributes=True),
        StatisticsV1(gaps.cases, gaps.incomplete_cases, gaps.missing_by_attribute),
        None if ensemble.reference else _fixed_document(ensemble),
        _calibrated_document(ensemble, ensemble.reference) if ensemble.reference else None,
        _watch_document(detector.watch) if detector.watch else None,
    )


def _watch_document(watch: Watch) -> WatchV4:
    periods = None
    if watch.reference:
        periods = PeriodsV4(*(np.where(np.isnan(each), np.array(None), each).tolist() for each in watch.reference))
    longest = None if watch.longest_runs is None else watch.longest_runs.tolist()
    return WatchV4(watch.column, watch.is_dated, watch.day_first, watch.length, periods, longest)


def _watch_from(saved: WatchV4, width: int) -> Watch:
    reference = None
    if periods := saved.reference:
        shape = (max(len(periods.numbers), FEWEST_PERIODS), width)
        reference = Periods(
            array_of(periods.numbers, shape[:1], np.int64),
            array_of(periods.rows, shape[:1], np.int64),
            array_of(periods.known, shape, np.int64),
            array_of(periods.means, shape),
            array_of(periods.jitter, shape),
        )
        require(1e-15 < saved.length < 1e15 and width and reference.rows.all(), tr("a period is empty"))
        require(not (np.abs([reference.means, reference.jitter]) > 2 * LARGEST).any(), tr("a value is too large"))
    longest = None if saved.longest_runs is None else array_of(saved.longest_runs, (width, 2), np.int64)
    return Watch(saved.column, saved.is_dated, saved.day_first, saved.length, reference, longest)


def _normal_document(normal: Normal) -> NormalV1:
    return NormalV1(normal.mean.tolist(), normal.covariance.tolist())


def _fixed_document(ensemble: Ensemble) -> EnsembleV1:
    def saved(member: Member) -> MemberV1:
        boundary = member.boundary
        weights = None if boundary.weights is None else boundary.weights.tolist()
        return MemberV1(_normal_document(member.normal), BoundaryV1(boundary.points.tolist(), weights, boundary.offset))

    centre = ensemble.scales.centre.tolist()
    scale = ensemble.scales.scale.tolist()
    members = list(map(saved, ensemble.members))
    return EnsembleV1(centre, scale, members, ensemble.threshold, ensemble.threshold_with_gaps)


def _calibrated_document(ensemble: Ensemble, reference: Reference) -> CalibratedV2:
    targets = ensemble.features.compact(reference.values)
    members = []
    gaps = np.isnan(targets)
    for member, completed in zip(ensemble.members, reference.completions, strict=True):
        supports = [
            SupportV2(svm.rows.tolist(), svm.weights.tolist(), svm.offset)
            for svm in (member.boundary, *member.without)
            if svm.rows is not None and svm.weights is not None
        ]
        draws = ensemble.features.compact(completed)[gaps].tolist()
        members.append(MemberV2(_normal_document(member.normal), draws, supports))
    centre = ensemble.scales.centre.tolist()
    scale = ensemble.scales.scale.tolist()
    values = np.where(gaps, np.array(None), targets).tolist()
    groups = None if reference.groups is None else reference.groups.tolist()
    return CalibratedV2(centre, scale, values, groups, reference.order.tolist(), members)


def detector_from(saved: DetectorV4) -> Detector:
    schema = schema_from(saved.schema)
    options = DetectorOptions(**msgspec.structs.asdict(saved.options))
    features = Features(schema.attributes)
    gaps = saved.statistics
    stored = saved.calibrated or saved.ensemble
    require(features.width <= MAX_DETECTOR_COLUMNS, tr("it has too many columns"))
    require(saved.target in (schema.classes or (None,)), tr("its target is not one of its classes"))
    fits = len(gaps.missing_by_attribute) == len(schema.attributes)
    require(
        fits and gaps.cases >= max(1, gaps.incomplete_cases, *gaps.missing_by_attribute), tr("its statistics disagree")
    )
    if stored is None or (saved.calibrated and saved.ensemble):
        raise RocError("it must have one ensemble")
    require(0 < len(stored.members) <= options.imputations, tr("it has no members, or too many"))
    centre, scale = (array_of(each, (features.width,)) for each in (stored.centre, stored.scale))
    require((scale >= 0 if saved.calibrated else scale > 0).all(), tr("a scale is not positive"))
    if isinstance(stored, CalibratedV2):
        ensemble = _calibrated_from(stored, features, options, Scales(centre, scale, lone_distance(gaps.cases)))
    else:
        members = tuple(_member_from(member, features.width, options.detector == "svm") for member in stored.members)
        sizes = {len(member.boundary.points) for member in members}
        require(options.detector == "svm" or len(sizes) == 1, tr("the members have different numbers of points"))
        limits = stored.threshold, stored.threshold_with_gaps
        ensemble = Ensemble(features, options, Scales(centre, scale), members, Copula(), None, *limits)
    statistics = TargetStatistics(gaps.cases, gaps.incomplete_cases, gaps.missing_by_attribute)
    if not schema.summaries and ensemble.reference:  # it is from release 1.1, but holds its targets
        schema = replace(schema, summaries=features.summaries(ensemble.reference.values))
    watch = _watch_from(saved.watch, len(features.numeric)) if saved.watch else None
    return Detector(schema, saved.target, options, statistics, ensemble, watch=watch)


def _calibrated_from(saved: CalibratedV2, features: Features, options: DetectorOptions, scales: Scales) -> Ensemble:
    count = len(saved.targets)
    require(options.acceptance is not None, tr("it is calibrated to no acceptance rate"))
    require_memory(8 * count * features.width * (4 * len(saved.members) + 4))
    targets = array_of(saved.targets, (max(count, 2), len(features.spans)))
    gaps = np.isnan(targets)
    order = array_of(saved.order, (count,), np.int64)
    require(np.array_equal(np.sort(order), np.arange(count)), tr("the order is not one of the targets"))
    require(not gaps.all(axis=0).any(), tr("an attribute has no value"))
    groups = None if saved.groups is None else array_of(saved.groups, (count,), np.int64)
    require(groups is None or groups.max() < 2**31, tr("a group's number is too large"))
    values = features.expanded(targets)
    completions = [_completed(targets, member.draws, features) for member in saved.members]
    reference = Reference(values, completions, groups, order)
    members = []
    copula = Copula() if options.imputation == "mean" else fit_copula(values, features)
    for member, completed in zip(saved.members, completions, strict=True):
        points = scales.scaled(completed)
        normal = _normal_from(member.normal, features.width - len(copula.implied))
        wanted = 1 + reference.fold_count if options.detector == "svm" else 0
        require(len(member.supports) == wanted, tr("the weights do not fit the detector"))
        boundary, *without = [_svm_from(support, points) for support in member.supports] or [Boundary(points)]
        members.append(Member(normal, boundary, tuple(without)))
    return Ensemble(features, options, scales, tuple(members), copula, reference)


def _completed(targets: Floats, draws: list[float], features: Features) -> Floats:
    completed = targets.copy()
    gaps = np.isnan(targets)
    completed[gaps] = array_of(draws, (int(gaps.sum()),))
    require(np.abs(completed).max() <= LARGEST, tr("a value is too large"))
    expanded = features.expanded(completed)
    require(all(expanded[:, span].any(axis=1).all() for span in features.nominal), tr("a target has an unknown state"))
    return expanded


def _svm_from(saved: SupportV2, points: Floats) -> Boundary:
    rows: Ints = np.array(saved.rows, np.int64)
    require(len(rows) and rows.max() < len(points) >= len(rows), tr("a support vector is not a target"))
    return Boundary(points[rows], array_of(saved.weights, (len(rows),)), saved.offset, rows)


def _normal_from(saved: NormalV1, width: int) -> Normal:
    covariance = array_of(saved.covariance, (width, width))
    require(np.array_equal(covariance, covariance.T), tr("a covariance matrix is not symmetric"))
    try:
        np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        raise RocError("a covariance matrix is not positive definite") from None
    return Normal(array_of(saved.mean, (width,)), covariance)


def _member_from(saved: MemberV1, width: int, is_svm: bool) -> Member:
    normal = _normal_from(saved.normal, width)
    boundary = saved.boundary
    points = array_of(boundary.points, (len(boundary.points) or 1, width))
    require(is_svm == (boundary.weights is not None), tr("the weights do not fit the detector"))
    weights = None if boundary.weights is None else array_of(boundary.weights, (len(points),))
    return Member(normal, Boundary(points, weights, boundary.offset))
