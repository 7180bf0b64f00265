"""The counts of the training cases as they are saved."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....arrays import Ints
from ....messages import tr
from ....phrases import quoted
from ....scorecards import Counts, Mass, UnweightedV3, unweighted_from
from ....storage import Count, Document, array_of, require
from ....variables import Schema


class CountsV1(Document, frozen=True):
    classes: list[Count]
    attributes: list[list[list[Count]]]
    incomplete_cases: Count = 0


class CountsV3(Document, frozen=True):
    """Weighted cases give fractions, and then their real numbers are kept too."""

    classes: list[Mass]
    attributes: list[list[list[Mass]]]
    incomplete_cases: Count = 0
    unweighted: UnweightedV3 | None = None


def counts_document(counts: Counts) -> CountsV3:
    real = counts.unweighted
    unweighted = UnweightedV3(real.classes.tolist(), real.lost, real.gaps.tolist()) if real else None
    tables = [table.tolist() for table in counts.attributes]
    return CountsV3(counts.classes.tolist(), tables, counts.incomplete_cases, unweighted)


def counts_from(saved: CountsV3, schema: Schema) -> Counts:
    columns = len(schema.classes) + 1
    tables = []
    unweighted = unweighted_from(real, schema) if (real := saved.unweighted) else None
    classes = masses_of(saved.classes, (columns,), bool(real))
    require(len(saved.attributes) == len(schema.attributes), tr("the counts do not fit the attributes"))
    for attribute, table in zip(schema.attributes, saved.attributes, strict=True):
        tables.append(masses_of(table, (attribute.size + 1, columns), bool(real)))
        fault = tr("the counts of {name} do not add up to those of the classes", name=quoted(attribute.name))
        require(agree(tables[-1].sum(axis=0), classes), fault)
    counts = Counts(classes, tuple(tables), saved.incomplete_cases, unweighted)
    has_cases = classes.any() and counts.census.cases >= max(saved.incomplete_cases, 1)
    require(has_cases, tr("it has no cases, or more incomplete cases than cases"))
    return counts


def masses_of(numbers: Sequence[Any], shape: tuple[int, ...], are_weighted: bool) -> Ints:
    masses = array_of(numbers, shape)
    require(are_weighted or not (masses % 1).any(), tr("its counts are not whole"))
    return masses if are_weighted else masses.astype(np.int64)


def agree(sums: Ints, totals: Ints) -> bool:
    """Whether counts add up: exactly if they are whole, and otherwise but for rounding."""
    return bool(np.allclose(sums, totals, rtol=1e-9 if sums.dtype.kind == "f" else 0, atol=0))
