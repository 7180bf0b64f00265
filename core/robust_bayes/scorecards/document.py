"""A scorecard as it is saved. Reading it takes no learner's formula."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np

from ..arrays import Floats
from ..decisions import ClassBounds
from ..errors import checked
from ..messages import tr
from ..phrases import quoted
from ..storage import Count, Document, Number, array_of, require
from ..variables import Schema
from .census import Census, Unweighted
from .effects import Axis, Effect, Grouped, Missing
from .profiles import Mixture, Profiles
from .pulls import Pulled
from .scorecard import PointsTable, Scorecard
from .scores import Intervals, LogProbabilities, Scores
from .unknowns import ByClass, Unknowns

_MOST_POINTS = 100
_MOST_PROFILES = 100
_HARDEST_PULL = 1e18
Share = Annotated[float, msgspec.Meta(ge=1e-30, le=1)]
Score = Annotated[float, msgspec.Meta(ge=-700, le=700)]  # whose exponential is still a float
Mass = Annotated[float, msgspec.Meta(ge=0, lt=2**53)]
Moderate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Rows = list[list[Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]]]
Probability = Annotated[float, msgspec.Meta(gt=0, lt=1)]


class UnweightedV3(Document, frozen=True):
    classes: list[Count]
    lost: Count
    gaps: list[Count]


class AxisV1(Document, frozen=True):
    """An attribute's position; whether only its being missing is read; and each state's cell, if they share cells."""

    attribute: Count
    missing: bool = False
    groups: tuple[Count, ...] = ()


class AxisV4(AxisV1, frozen=True):
    other: Count | None = None  # the cell of a category that was never seen


class PulledV4(Document, frozen=True):
    """`pulls` has the most fall, the most rise and the spread. `remainders` were lost in rounding to points."""

    best: list[list[Score]]
    pulls: tuple[Rows, Rows, Rows] | None = None
    remainders: list[list[Score]] | None = None


class ProfilesV4(Document, frozen=True):
    """Each entry of `effects` has an effect's place, each of its cells' bins, and the bins' shares in each profile."""

    sizes: Annotated[list[Share], msgspec.Meta(min_length=1, max_length=_MOST_PROFILES)]
    effects: list[tuple[Count, list[Count], list[list[Share]]]]


class TermV4(Document, frozen=True):
    """A weight times the log of a probability. With any doubt, `gaps` has the other tables of `Intervals`."""

    weight: Moderate
    best: Rows
    gaps: tuple[Rows, Rows, Rows, Rows, Rows] | None = None


class EffectV4(Document, frozen=True):
    """Tables have a row for each cell, and a column for each class."""

    name: str
    axes: Annotated[list[AxisV4], msgspec.Meta(min_length=1, max_length=2)]
    weight: Number | None
    scores: Annotated[list[TermV4], msgspec.Meta(min_length=1)] | PulledV4
    cases: list[Mass] | None = None
    points: list[Count] | None = None


class CensusV4(Document, frozen=True):
    classes: list[Mass]
    real: UnweightedV3
    incomplete_cases: Count
    by_state: list[list[Mass]]


class ScorecardV4(Document, frozen=True):
    census: CensusV4
    classes: list[list[Probability]]
    intercepts: list[Moderate]
    effects: Annotated[list[EffectV4], msgspec.Meta(min_length=1)]
    unknowns: list[Rows] | ProfilesV4  # each attribute's frequencies by class, or the profiles
    is_calibrated: bool
    points: tuple[Annotated[int, msgspec.Meta(ge=0, le=1)], Score] | None = None  # their class, and their unit
    start_doubt: list[TermV4] | None = None


def axis_document(axis: Axis) -> AxisV4:
    if isinstance(axis, Grouped):
        return AxisV4(axis.position, False, axis.groups, axis.other)
    return AxisV4(*axis.reads)


def axis_from(saved: AxisV1, schema: Schema) -> Axis:
    require(saved.attribute < len(schema.attributes), tr("an effect reads an attribute that does not exist"))
    attribute = schema.attributes[saved.attribute]
    if saved.missing or not saved.groups:
        return (Missing if saved.missing else Axis)(saved.attribute, attribute)
    other = saved.other if isinstance(saved, AxisV4) else None
    cells = set(saved.groups)
    fits = len(saved.groups) == attribute.size and cells == set(range(len(cells))) and other in (None, *cells)
    are_runs = attribute.kind == "nominal" or list(saved.groups) == sorted(saved.groups)
    keeps_the_gap_apart = (
        attribute.gaps != "state" or attribute.kind == "nominal" or saved.groups.count(saved.groups[-1]) == 1
    )
    require(fits and are_runs and keeps_the_gap_apart, tr("{name} has no such cells", name=quoted(attribute.name)))
    return Grouped(saved.attribute, attribute, saved.groups, other)


def scorecard_document(card: Scorecard) -> ScorecardV4:
    census = card.census
    real = UnweightedV3(census.real.classes.tolist(), census.real.lost, census.real.gaps.tolist())
    return ScorecardV4(
        census=CensusV4(census.classes.tolist(), real, census.incomplete_cases, _lists(census.by_state)),
        classes=_lists(card.classes),
        intercepts=card.intercepts.tolist(),
        effects=[_effect_document(card, at) for at in range(len(card.effects))],
        unknowns=_unknowns_document(card.unknowns),
        start_doubt=_terms_document(card.start_doubt) if card.start_doubt else None,
        is_calibrated=card.is_calibrated,
        points=(card.points.target, card.points.unit) if card.points else None,
    )


def _lists(arrays: Iterable[Floats]) -> list[Any]:
    return [each.tolist() for each in arrays]


def _effect_document(card: Scorecard, at: int) -> EffectV4:
    effect = card.effects[at]
    scores = card.scores[at]
    return EffectV4(
        name=effect.name,
        axes=list(map(axis_document, effect.axes)),
        weight=effect.weight,
        scores=_pulled_document(scores) if isinstance(scores, Pulled) else _terms_document(scores),
        cases=card.pair_cases[at].ravel().tolist() if at in card.pair_cases else None,
        points=card.points.by_effect[at].tolist() if card.points else None,
    )


def _terms_document(scores: Scores) -> list[TermV4]:
    scores = checked(LogProbabilities, scores)
    terms = []
    for at, weight in enumerate(scores.weights.tolist()):
        lower, upper, best, share, rise, fall = _lists(table[at, :-1] for table in scores.intervals)
        terms.append(TermV4(weight, best, None if lower == best == upper else (lower, upper, share, rise, fall)))
    return terms


def _pulled_document(scores: Pulled) -> PulledV4:
    pulls = tuple(scores.pulls[:, 0, :-1].tolist()) if scores.has_gaps else None
    return PulledV4(scores.best[:-1].tolist(), pulls, scores.remainders[0, :-1].tolist() if scores.unit else None)


def _unknowns_document(unknowns: Unknowns) -> list[Rows] | ProfilesV4:
    if not isinstance(unknowns, Profiles):
        return _lists(checked(ByClass, unknowns).frequencies)
    sizes, bins, shares = unknowns.mixture
    return ProfilesV4(sizes.tolist(), [(at, bins[at].tolist(), shares[at].tolist()) for at in bins])


def _mixture_from(saved: ProfilesV4, card: Scorecard) -> Mixture:
    bins = {}
    shares = {}
    for at, own_bins, own_shares in saved.effects:
        require(at < len(card.effects) and len(card.effects[at].axes) == 1, tr("a profile reads no single attribute"))
        bins[at] = array_of(own_bins, (card.effects[at].size,), np.intp)
        shares[at] = array_of(own_shares, (len(saved.sizes), max(own_bins) + 1))
    known = {card.effects[at].axes[0].reads for at in bins}
    read = {axis.reads for at in card.weighted_effects for axis in card.effects[at].axes}
    are_whole = len(known) == len(bins) and all(at == card.own_effect(card.effects[at].axes[0]) for at in bins)
    require(read <= known and are_whole, tr("the profiles do not fit the effects"))
    return Mixture(np.array(saved.sizes), bins, shares)


def scorecard_from(saved: ScorecardV4, schema: Schema) -> Scorecard:
    size = len(schema.classes)
    effects = [effect_from(each.name, each.axes, schema)._replace(weight=each.weight) for each in saved.effects]
    with_saved = list(zip(effects, saved.effects, strict=True))
    card = Scorecard(
        schema=schema,
        census=_census_from(saved.census, schema),
        classes=class_bounds_from(saved.classes, size),
        intercepts=array_of(saved.intercepts, (size,)),
        effects=effects,
        scores=[
            _scores_from(each, (effect.size, size), saved.points[1] if saved.points else 0)
            for effect, each in with_saved
        ],
        unknowns=ByClass([]),
        start_doubt=_terms_from(saved.start_doubt, (1, size), tr("the class shares")) if saved.start_doubt else None,
        is_pooled=isinstance(saved.unknowns, ProfilesV4),
        is_calibrated=saved.is_calibrated,
        pair_cases={
            at: array_of(each.cases, (effect.size,)).reshape([axis.size for axis in effect.axes])
            for at, (effect, each) in enumerate(with_saved)
            if each.cases is not None
        },
        points=_points_from(saved, effects, size),
    )
    if isinstance(saved.unknowns, ProfilesV4):
        return Profiles.added_to(card, _mixture_from(saved.unknowns, card))
    return replace(card, unknowns=_frequencies_from(saved.unknowns, schema))


def effect_from(name: str, saved: Sequence[AxisV1], schema: Schema) -> Effect:
    axes = tuple(axis_from(axis, schema) for axis in saved)
    are_distinct = len({axis.position for axis in axes}) == len(axes)
    require(are_distinct, tr("{name} pairs an attribute with itself", name=quoted(name)))
    return Effect(name, axes)


def class_bounds_from(saved: Sequence[Sequence[float]], size: int) -> ClassBounds:
    classes = ClassBounds(*array_of(saved, (2, size)))
    require((classes.lower <= classes.upper).all(), tr("the class probabilities are out of order"))
    return classes


def _census_from(saved: CensusV4, schema: Schema) -> Census:
    columns = (len(schema.classes) + 1,)
    require(len(saved.by_state) == len(schema.attributes), tr("the numbers of cases do not fit the attributes"))
    by_state = [
        array_of(sizes, (attribute.size + 1,))
        for attribute, sizes in zip(schema.attributes, saved.by_state, strict=True)
    ]
    classes = array_of(saved.classes, columns)
    census = Census(classes, unweighted_from(saved.real, schema), saved.incomplete_cases, by_state)
    has_cases = classes.any() and census.cases >= max(saved.incomplete_cases, 1)
    require(has_cases, tr("it has no cases, or more incomplete cases than cases"))
    return census


def unweighted_from(saved: UnweightedV3, schema: Schema) -> Unweighted:
    classes = array_of(saved.classes, (len(schema.classes) + 1,), np.int64)
    gaps = array_of(saved.gaps, (len(schema.attributes),), np.int64)
    return Unweighted(classes, saved.lost, gaps)


def _scores_from(saved: EffectV4, shape: tuple[int, int], unit: float) -> Scores:
    if not isinstance(pulled := saved.scores, PulledV4):
        return _terms_from(pulled, shape, saved.name)
    pulls = np.array([array_of(table, shape) for table in pulled.pulls]) if pulled.pulls else np.zeros((3, *shape))
    require(pulls.max() < _HARDEST_PULL, tr("the scores of {name} are in too much doubt", name=quoted(saved.name)))
    remainders = array_of(pulled.remainders, shape) if pulled.remainders else None
    return Pulled.of(array_of(pulled.best, shape), pulls, remainders, unit)


def _terms_from(saved: Sequence[TermV4], shape: tuple[int, int], name: str) -> LogProbabilities:
    terms = []
    for term in saved:
        best = array_of(term.best, shape)
        others = [array_of(table, shape) for table in term.gaps or ()] or [best, best, *[0 * best] * 3]
        lower, upper, share, rise, fall = others
        is_in_order = (lower > 0) & (lower <= best * (1 + 1e-9)) & (best <= upper * (1 + 1e-9))
        fault = tr("the scores of {name} are out of order", name=quoted(name))
        require((is_in_order & (share <= 1) & (fall <= upper)).all(), fault)
        terms.append([lower, upper, best, share, rise, fall])
    in_no_cell = np.broadcast_to(np.array([1.0, 1, 1, 0, 0, 0])[:, None, None], (len(terms), 6, 1, shape[1]))
    intervals = Intervals(*np.concatenate([terms, in_no_cell], axis=2).swapaxes(0, 1))
    return LogProbabilities(np.array([term.weight for term in saved]), intervals)


def _frequencies_from(saved: Sequence[Rows], schema: Schema) -> Unknowns:
    require(len(saved) == len(schema.attributes), tr("the frequencies do not fit the attributes"))
    tables = [
        array_of(table, (attribute.gap, len(schema.classes)))
        for attribute, table in zip(schema.attributes, saved, strict=True)
    ]
    require(all(table.all() for table in tables), tr("a frequency is 0"))
    return ByClass(tables)


def _points_from(saved: ScorecardV4, effects: Sequence[Effect], classes: int) -> PointsTable | None:
    if saved.points is None:
        return None
    require(classes == 2 and all(len(effect.axes) == 1 for effect in effects), tr("its points do not fit it"))
    by_effect = [
        array_of(each.points or (), (effect.size + 1,), np.int64)
        for effect, each in zip(effects, saved.effects, strict=True)
    ]
    require(all(points.max() <= _MOST_POINTS for points in by_effect), tr("it has too many points"))
    return PointsTable(*saved.points, by_effect)
