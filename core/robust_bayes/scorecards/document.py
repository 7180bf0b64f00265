"""A scorecard as it is saved. Reading it takes no learner's formula."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from ..arrays import Floats
from ..decisions import ClassBounds
from ..errors import checked
from ..phrases import quoted
from ..storage import Count, Document, Number, array_of, require
from ..variables import Schema
from .census import Census, Unweighted
from .effects import Axis, Effect, Grouped, Missing
from .scorecard import PointsTable, Scorecard
from .scores import Intervals, LogProbabilities, Scores
from .unknowns import ByClass, Unknowns

_MOST_POINTS = 100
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


class TermV4(Document, frozen=True):
    """A weight times the log of a probability. With any doubt, `gaps` has the other tables of `Intervals`."""

    weight: Moderate
    best: Rows
    gaps: tuple[Rows, Rows, Rows, Rows, Rows] | None = None


class EffectV4(Document, frozen=True):
    """Tables have a row for each cell, and a column for each class."""

    name: str
    axes: Annotated[list[AxisV1], msgspec.Meta(min_length=1, max_length=2)]
    weight: Number | None
    terms: Annotated[list[TermV4], msgspec.Meta(min_length=1)]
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
    frequencies: list[Rows]
    is_calibrated: bool
    points: tuple[Annotated[int, msgspec.Meta(ge=0, le=1)], Score] | None = None  # their class, and their unit


def axis_document(axis: Axis) -> AxisV1:
    return AxisV1(axis.position, isinstance(axis, Missing), axis.groups if isinstance(axis, Grouped) else ())


def axis_from(saved: AxisV1, schema: Schema) -> Axis:
    require(saved.attribute < len(schema.attributes), "an effect reads an attribute that does not exist")
    attribute = schema.attributes[saved.attribute]
    if saved.missing or not saved.groups:
        return (Missing if saved.missing else Axis)(saved.attribute, attribute)
    steps = np.diff(saved.groups, prepend=-1)
    are_runs = len(steps) == attribute.size and steps[0] == 1 and set(steps) <= {0, 1}
    keeps_the_gap_apart = attribute.gaps != "state" or steps[-1] == 1
    require(attribute.is_continuous and are_runs and keeps_the_gap_apart, f"{quoted(attribute.name)} has no such cells")
    return Grouped(saved.attribute, attribute, saved.groups)


def scorecard_document(card: Scorecard) -> ScorecardV4:
    census = card.census
    real = UnweightedV3(census.real.classes.tolist(), census.real.lost, census.real.gaps.tolist())
    return ScorecardV4(
        census=CensusV4(census.classes.tolist(), real, census.incomplete_cases, _lists(census.by_state)),
        classes=_lists(card.classes),
        intercepts=card.intercepts.tolist(),
        effects=[_effect_document(card, at) for at in range(len(card.effects))],
        frequencies=_lists(checked(ByClass, card.unknowns).frequencies),
        is_calibrated=card.is_calibrated,
        points=(card.points.target, card.points.unit) if card.points else None,
    )


def _lists(arrays: Iterable[Floats]) -> list[Any]:
    return [each.tolist() for each in arrays]


def _effect_document(card: Scorecard, at: int) -> EffectV4:
    effect = card.effects[at]
    return EffectV4(
        name=effect.name,
        axes=list(map(axis_document, effect.axes)),
        weight=effect.weight,
        terms=list(_terms_document(checked(LogProbabilities, card.scores[at]))),
        cases=card.pair_cases[at].ravel().tolist() if at in card.pair_cases else None,
        points=card.points.by_effect[at].tolist() if card.points else None,
    )


def _terms_document(scores: LogProbabilities) -> Iterator[TermV4]:
    for at, weight in enumerate(scores.weights.tolist()):
        lower, upper, best, share, rise, fall = _lists(table[at, :-1] for table in scores.intervals)
        yield TermV4(weight, best, None if lower == best == upper else (lower, upper, share, rise, fall))


def scorecard_from(saved: ScorecardV4, schema: Schema) -> Scorecard:
    size = len(schema.classes)
    effects = [effect_from(each.name, each.axes, schema)._replace(weight=each.weight) for each in saved.effects]
    with_saved = list(zip(effects, saved.effects, strict=True))
    return Scorecard(
        schema=schema,
        census=_census_from(saved.census, schema),
        classes=class_bounds_from(saved.classes, size),
        intercepts=array_of(saved.intercepts, (size,), "the intercepts"),
        effects=effects,
        scores=[_scores_from(each, (effect.size, size)) for effect, each in with_saved],
        unknowns=_unknowns_from(saved, schema),
        is_calibrated=saved.is_calibrated,
        pair_cases={
            at: array_of(each.cases, (effect.size,), "a pair's cases").reshape([axis.size for axis in effect.axes])
            for at, (effect, each) in enumerate(with_saved)
            if each.cases is not None
        },
        points=_points_from(saved, effects, size),
    )


def effect_from(name: str, saved: Sequence[AxisV1], schema: Schema) -> Effect:
    axes = tuple(axis_from(axis, schema) for axis in saved)
    require(len({axis.position for axis in axes}) == len(axes), f"{quoted(name)} pairs an attribute with itself")
    return Effect(name, axes)


def class_bounds_from(saved: Sequence[Sequence[float]], size: int) -> ClassBounds:
    classes = ClassBounds(*array_of(saved, (2, size), "the class probabilities"))
    require((classes.lower <= classes.upper).all(), "the class probabilities are out of order")
    return classes


def _census_from(saved: CensusV4, schema: Schema) -> Census:
    columns = (len(schema.classes) + 1,)
    require(len(saved.by_state) == len(schema.attributes), "the numbers of cases do not fit the attributes")
    by_state = [
        array_of(sizes, (attribute.size + 1,), f"the cases of {quoted(attribute.name)}")
        for attribute, sizes in zip(schema.attributes, saved.by_state, strict=True)
    ]
    classes = array_of(saved.classes, columns, "the class counts")
    census = Census(classes, unweighted_from(saved.real, schema), saved.incomplete_cases, by_state)
    has_cases = classes.any() and census.cases >= max(saved.incomplete_cases, 1)
    require(has_cases, "it has no cases, or more incomplete cases than cases")
    return census


def unweighted_from(saved: UnweightedV3, schema: Schema) -> Unweighted:
    classes = array_of(saved.classes, (len(schema.classes) + 1,), "the numbers of cases", np.int64)
    gaps = array_of(saved.gaps, (len(schema.attributes),), "the numbers of gaps", np.int64)
    return Unweighted(classes, saved.lost, gaps)


def _scores_from(saved: EffectV4, shape: tuple[int, int]) -> Scores:
    what = f"the scores of {quoted(saved.name)}"
    terms = []
    for term in saved.terms:
        best = array_of(term.best, shape, what)
        others = [array_of(table, shape, what) for table in term.gaps or ()] or [best, best, *[0 * best] * 3]
        lower, upper, share, rise, fall = others
        is_in_order = (lower > 0) & (lower <= best * (1 + 1e-9)) & (best <= upper * (1 + 1e-9))
        require((is_in_order & (share <= 1) & (fall <= upper)).all(), f"{what} are out of order")
        terms.append([lower, upper, best, share, rise, fall])
    in_no_cell = np.broadcast_to(np.array([1.0, 1, 1, 0, 0, 0])[:, None, None], (len(terms), 6, 1, shape[1]))
    intervals = Intervals(*np.concatenate([terms, in_no_cell], axis=2).swapaxes(0, 1))
    return LogProbabilities(np.array([term.weight for term in saved.terms]), intervals)


def _unknowns_from(saved: ScorecardV4, schema: Schema) -> Unknowns:
    require(len(saved.frequencies) == len(schema.attributes), "the frequencies do not fit the attributes")
    tables = [
        array_of(table, (attribute.gap, len(schema.classes)), f"the frequencies of {quoted(attribute.name)}")
        for attribute, table in zip(schema.attributes, saved.frequencies, strict=True)
    ]
    require(all(table.all() for table in tables), "a frequency is 0")
    return ByClass(tables)


def _points_from(saved: ScorecardV4, effects: Sequence[Effect], classes: int) -> PointsTable | None:
    if saved.points is None:
        return None
    require(classes == 2 and all(len(effect.axes) == 1 for effect in effects), "its points do not fit it")
    by_effect = [
        array_of(each.points or (), (effect.size + 1,), "the points", np.int64)
        for effect, each in zip(effects, saved.effects, strict=True)
    ]
    require(all(points.max() <= _MOST_POINTS for points in by_effect), "it has too many points")
    return PointsTable(*saved.points, by_effect)
