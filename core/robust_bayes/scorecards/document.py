"""A scorecard's tables, and the counts of its training cases, as they are saved."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from ..arrays import Ints
from ..decisions import ClassBounds
from ..phrases import quoted
from ..storage import Count, Document, array_of, require
from ..variables import Schema
from .counts import Counts, Unweighted
from .effects import Axis, Effect, Grouped, Missing
from .scorecard import Scorecard

Score = Annotated[float, msgspec.Meta(ge=-700, le=700)]  # whose exponential is still a float
Mass = Annotated[float, msgspec.Meta(ge=0, lt=2**53)]
Probability = Annotated[float, msgspec.Meta(gt=0, lt=1)]


class CountsV1(Document, frozen=True):
    classes: list[Count]
    attributes: list[list[list[Count]]]
    incomplete_cases: Count = 0


class UnweightedV3(Document, frozen=True):
    classes: list[Count]
    lost: Count
    gaps: list[Count]


class CountsV3(Document, frozen=True):
    """Weighted cases give fractions, and then their real numbers are kept too."""

    classes: list[Mass]
    attributes: list[list[list[Mass]]]
    incomplete_cases: Count = 0
    unweighted: UnweightedV3 | None = None


class AxisV1(Document, frozen=True):
    """An attribute's position; whether only its being missing is read; and each state's cell, if they share cells."""

    attribute: Count
    missing: bool = False
    groups: tuple[Count, ...] = ()


class EffectV1(Document, frozen=True):
    """`table` has a row for each cell: every class's lower score, then its upper, then its best."""

    name: str
    axes: Annotated[list[AxisV1], msgspec.Meta(min_length=1, max_length=2)]
    table: list[list[Score]]


class ScorecardV1(Document, frozen=True):
    classes: list[list[Probability]]
    intercepts: list[Score]
    effects: Annotated[list[EffectV1], msgspec.Meta(min_length=1)]


def counts_document(counts: Counts) -> CountsV3:
    real = counts.unweighted
    unweighted = UnweightedV3(real.classes.tolist(), real.lost, real.gaps.tolist()) if real else None
    tables = [table.tolist() for table in counts.attributes]
    return CountsV3(counts.classes.tolist(), tables, counts.incomplete_cases, unweighted)


def counts_from(saved: CountsV3, schema: Schema) -> Counts:
    columns, tables, unweighted = len(schema.classes) + 1, [], None
    if real := saved.unweighted:
        gaps = array_of(real.gaps, (len(schema.attributes),), "the numbers of gaps", np.int64)
        unweighted = Unweighted(array_of(real.classes, (columns,), "the numbers of cases", np.int64), real.lost, gaps)
    classes = masses_of(saved.classes, (columns,), "the class counts", bool(real))
    require(len(saved.attributes) == len(schema.attributes), "the counts do not fit the attributes")
    for attribute, table in zip(schema.attributes, saved.attributes, strict=True):
        what = f"the counts of {quoted(attribute.name)}"
        tables.append(masses_of(table, (attribute.size + 1, columns), what, bool(real)))
        require(agree(tables[-1].sum(axis=0), classes), f"{what} do not add up to those of the classes")
    counts = Counts(classes, tuple(tables), saved.incomplete_cases, unweighted)
    has_cases = classes.any() and counts.cases >= max(saved.incomplete_cases, 1)
    require(has_cases, "it has no cases, or more incomplete cases than cases")
    return counts


def masses_of(numbers: Sequence[Any], shape: tuple[int, ...], what: str, are_weighted: bool) -> Ints:
    masses = array_of(numbers, shape, what)
    require(are_weighted or not (masses % 1).any(), f"{what} are not whole")
    return masses if are_weighted else masses.astype(np.int64)


def agree(sums: Ints, totals: Ints) -> bool:
    """Whether counts add up: exactly if they are whole, and otherwise but for rounding."""
    return bool(np.allclose(sums, totals, rtol=1e-9 if sums.dtype.kind == "f" else 0, atol=0))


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


def scorecard_document(card: Scorecard) -> ScorecardV1:
    effects = []
    for at, effect in enumerate(card.effects):
        axes = list(map(axis_document, effect.axes))
        effects.append(EffectV1(effect.name, axes, card.table(at)[:-1].tolist()))
    return ScorecardV1([bound.tolist() for bound in card.classes], card.intercepts.tolist(), effects)


def scorecard_from(saved: ScorecardV1, schema: Schema, counts: Counts) -> Scorecard:
    size, tables = len(schema.classes), {}
    for each in saved.effects:
        what, axes = f"the scores of {quoted(each.name)}", tuple(axis_from(axis, schema) for axis in each.axes)
        require(len({axis.position for axis in axes}) == len(axes), f"{what} pair an attribute with itself")
        effect = Effect(each.name, axes)
        tables[effect] = array_of(each.table, (effect.size, 3 * size), what)
        lower, upper, best = np.hsplit(tables[effect], 3)
        require(((lower <= best) & (best <= upper)).all(), f"{what} are out of order")
    classes = ClassBounds(*array_of(saved.classes, (2, size), "the class probabilities"))
    require((classes.lower <= classes.upper).all(), "the class probabilities are out of order")
    return Scorecard.of_tables(schema, counts, classes, array_of(saved.intercepts, (size,), "the intercepts"), tables)
