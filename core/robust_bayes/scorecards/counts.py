"""The training cases counted by state and class. Counts add and subtract, so a fold is the total less its part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import islice
from operator import add

import numpy as np

from ..arrays import PIECE, THREADS, Floats, Ints, at_rows, in_threads, pieces, tally, total
from ..messages import tr
from ..progress import Progress, silent
from ..variables import Cases, Schema, Summary, Variable
from .census import Census, Unweighted


@dataclass(frozen=True, eq=False)
class Counts:
    """`classes` has one count for each class, and each attribute a table of states by classes.

    The last item, row and column count the gaps. Cases with weights give fractions.
    """

    classes: Ints
    attributes: tuple[Ints, ...]
    incomplete_cases: int = 0
    unweighted: Unweighted | None = None

    @cached_property
    def real(self) -> Unweighted:
        gaps = [table[-1].sum() for table in self.attributes]
        return self.unweighted or Unweighted(self.classes.round().astype(np.int64), 0, np.round(gaps).astype(np.int64))

    @cached_property
    def census(self) -> Census:
        by_state = [table[:, :-1].sum(axis=1) for table in self.attributes]
        return Census(self.classes, self.real, self.incomplete_cases, by_state)

    def __add__(self, other: "Counts") -> "Counts":
        tables = tuple(map(add, self.attributes, other.attributes))
        return Counts(self.classes + other.classes, tables, self.incomplete_cases + other.incomplete_cases)


def summarized_by(schema: Schema, census: Census, by_state: Sequence[Floats] = ()) -> Schema:
    """The schema with the summaries that counts by state allow, after an update or from release 1.1."""
    tables = zip(schema.attributes, by_state or census.by_state, strict=True)
    summaries = {attribute.name: Summary.of_counts(attribute, sizes) for attribute, sizes in tables}
    summaries[schema.variables[-1].name] = Summary((*census.classes[:-1].astype(float).tolist(), 0, 0))
    return replace(schema, summaries=summaries)


def _pair_counts(states: Ints, classes: Ints, attribute: Variable, class_count: int, masses: Ints | None) -> Ints:
    """A value that the attribute does not know is counted as a gap."""
    cells = states * (class_count + 1)
    cells += classes
    table = tally(cells, (attribute.absent + 1) * (class_count + 1), masses).reshape(-1, class_count + 1)
    table[attribute.size] += table[attribute.unseen] + table[attribute.absent]
    return table[: attribute.unseen]


def count(cases: Cases, attributes: Sequence[Variable], class_count: int, progress: Progress = silent) -> Counts:
    is_lost = cases.followed.is_lost if cases.followed else np.broadcast_to(False, len(cases))

    def share(thread: int) -> Counts:
        kind = np.int64 if cases.weights is None else np.float64
        tables = [np.zeros((attribute.size + 1, class_count + 1), kind) for attribute in attributes]
        class_counts = np.zeros(class_count + 1, kind)
        incomplete = 0
        for rows in islice(pieces(len(cases)), thread, None, THREADS):
            classes = cases.labels[rows].astype(np.intp)
            masses = at_rows(cases.masses, rows)
            class_counts += tally(classes, class_count + 1, masses)
            has_gap = (classes == class_count) & ~is_lost[rows]
            for attribute, table in zip(attributes, tables, strict=True):
                progress(tr("Learning"), rows.start / len(cases))
                states = cases.states(attribute, rows)
                pairs = _pair_counts(states, classes, attribute, class_count, masses)
                table += pairs
                if pairs[-1].any() or cases.weights is not None:
                    has_gap |= states >= attribute.size
            incomplete += total(has_gap, at_rows(cases.counts, rows))
        return Counts(class_counts, tuple(tables), incomplete)

    counts = reduce(add, in_threads(share, range(THREADS if len(cases) > PIECE else 1), len(cases)))
    if cases.weights is None:
        return counts
    classes = tally(cases.labels[~is_lost], class_count + 1, at_rows(cases.counts, ~is_lost))
    gaps = [total(cases.states(attribute) >= attribute.size, cases.counts) for attribute in attributes]
    return replace(counts, unweighted=Unweighted(classes, cases.lost, np.array(gaps, np.int64)))
