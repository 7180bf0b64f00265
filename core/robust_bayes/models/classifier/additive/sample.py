"""The cases that the model is fitted on: those with a class, each with its states and its weight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats, Ints, at_rows, narrow, or_ones, sampled_rows, tally
from ....errors import RocError
from ....messages import tr
from ....variables import FEWEST_SUBJECTS, Cases, Schema


@dataclass(frozen=True, eq=False)
class Sample:
    """A row stands for `counts` cases, which weigh `weights` together. `rows` are its places among the given cases."""

    rows: Ints
    states: Sequence[Ints]
    classes: Ints
    class_count: int
    counts: Ints | None
    weights: Floats
    subjects: Ints | None

    @classmethod
    def of(cls, schema: Schema, cases: Cases) -> "Sample":
        class_count = len(schema.classes)
        weights = or_ones(cases.masses, len(cases))
        rows = np.flatnonzero((cases.labels < class_count) & (weights > 0))
        if not len(rows):
            raise RocError(tr("No case with an outcome is left to learn from."))
        states = [narrow(cases.states(attribute), attribute.absent + 1)[rows] for attribute in schema.attributes]
        counts = at_rows(cases.counts, rows)
        subjects = at_rows(cases.groups, rows)
        sample = cls(rows, states, cases.labels[rows], class_count, counts, weights[rows].astype(float), subjects)
        return sample if subjects is None else replace(sample, weights=sample.weights * _worth_of_a_row(sample))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def total(self) -> int:
        return len(self) if self.counts is None else int(self.counts.sum())

    def scaled(self, factor: float) -> "Sample":
        return replace(self, weights=self.weights * factor)

    def case_by_case(self, most: int) -> "Sample":
        """With a row for each case, or for each of a seeded choice of `most`."""
        if self.counts is None and len(self) <= most:
            return self
        at = sampled_rows(np.arange(len(self)), self.counts, most)
        weights = (self.weights / or_ones(self.counts, len(self)))[at]
        states = [each[at] for each in self.states]
        return Sample(
            self.rows[at], states, self.classes[at], self.class_count, None, weights, at_rows(self.subjects, at)
        )

    def people_in(self, cells: Ints, size: int) -> Ints:
        """How many people are in each cell. A subject's rows count once."""
        if self.subjects is None or np.count_nonzero(np.bincount(self.subjects)) < FEWEST_SUBJECTS:
            return tally(cells, max(int(cells.max()), size) + 1, self.counts)[:size]
        distinct = np.unique(self.subjects.astype(np.int64) * (size + 1) + np.minimum(cells, size, dtype=np.intp))
        return np.bincount(distinct % (size + 1), minlength=size + 1)[:size]


def effective_share(cases: Cases) -> float:
    """The factor that brings uneven weights to Kish's effective size, so that chance is not taken for evidence."""
    return cases.effective_total / cases.mass


def _worth_of_a_row(sample: Sample) -> Floats:
    """Each of a subject's m rows is worth 1 / (1 + (m − 1) r), with r the outcome's correlation within subjects."""
    assert sample.subjects is not None
    counts = or_ones(sample.counts, len(sample))
    sizes = np.bincount(sample.subjects, counts)
    agreement = variance = 0.0
    for label in range(sample.class_count):
        is_own = sample.classes == label
        residuals = is_own - np.average(is_own, weights=counts)
        squares = counts @ residuals**2
        agreement += (np.bincount(sample.subjects, counts * residuals) ** 2).sum() - squares
        variance += squares / sample.total
    correlation = np.clip(agreement / max(float(variance * (sizes @ (sizes - 1))), 1e-300), 0, 1)
    return np.asarray(1 / (1 + (sizes[sample.subjects] - 1) * correlation))
