"""The flexible classifier's terms as they are saved."""

from typing import Annotated

import msgspec

from ...scorecards import AxisV1, Counts, Mass, Missing, axis_document, axis_from
from ...scorecards.document import Moderate
from ...storage import Document, require
from ...variables import Schema
from .flexible import Flexible, Term
from .naive_bayes.counts_document import agree, masses_of
from .naive_bayes.weighted import Weighting
from .nearness import Side, table_of


class SideV3(Document, frozen=True):
    axis: AxisV1
    places: tuple[Moderate, ...] = ()


class TermV3(Document, frozen=True):
    """A pair's `counts` have a row for each cell of the first side by each of the second, gaps included."""

    sides: Annotated[tuple[SideV3, ...], msgspec.Meta(min_length=1, max_length=2)]
    weight: Moderate
    counts: list[list[Mass]] | None = None


def terms_document(fit: Flexible) -> list[TermV3]:
    terms = []
    for (sides, table), weight in zip(fit.terms, fit.weights, strict=True):
        counts = None if table is None else table.reshape(-1, table.shape[2]).tolist()
        terms.append(TermV3(tuple(SideV3(axis_document(axis), places) for axis, places in sides), weight, counts))
    return terms


def flexible_from(saved: list[TermV3], rest: Weighting, schema: Schema, counts: Counts) -> Flexible:
    """`rest` has all but the terms and their weights."""
    terms = tuple(_term_from(term, schema, counts) for term in saved)
    read = {(axis.attribute.name, isinstance(axis, Missing)) for term in terms for axis in term.axes}
    alone = {(term.axes[0].attribute.name, isinstance(term.axes[0], Missing)) for term in terms if term.table is None}
    wanted = {(each.name, False) for each in schema.attributes} | {(name, True) for name in rest.companions}
    require(read == alone == wanted, "the terms do not fit the attributes")
    weights = tuple(term.weight for term in saved)
    return Flexible(weights, rest.intercepts, rest.companions, rest.caution, rest.cases, rest.converged, terms)


def _term_from(saved: TermV3, schema: Schema, counts: Counts) -> Term:
    sides = tuple(Side(axis_from(side.axis, schema), side.places) for side in saved.sides)
    fit = all(not places or (axis.is_smooth and len(places) == axis.size) for axis, places in sides)
    require(fit and (saved.counts is None) == (len(sides) == 1), "a term does not fit its attributes")
    if saved.counts is None:
        return Term(sides)
    (first, _), (second, _) = sides
    shape = first.size + 1, second.size + 1, len(counts.classes)
    is_weighted = counts.unweighted is not None
    table = masses_of(saved.counts, (shape[0] * shape[1], shape[2]), "a pair's counts", is_weighted).reshape(shape)
    add_up = all(agree(table.sum(axis=at), table_of(axis, counts)) for at, axis in ((1, first), (0, second)))
    require(add_up and first.position != second.position, "a pair's counts do not add up to its attributes'")
    return Term(sides, table)
