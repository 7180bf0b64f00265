"""Cases as numbers: a numeric attribute is one column, and a nominal one an indicator for each state."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import ALL, Bools, Floats, Random, Rows
from ...errors import RocError
from ...messages import tr
from ...phrases import quoted
from ...variables import Cases, Coded, Summary, Variable

LARGEST = 1e100


class Features:
    def __init__(self, attributes: Sequence[Variable]) -> None:
        self.attributes = attributes
        ends = np.cumsum([1 if each.is_continuous else each.size for each in attributes]).tolist()
        self.spans = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        self.width: int = ends[-1]
        self.nominal = [span for each, span in zip(attributes, self.spans, strict=True) if not each.is_continuous]
        self._starts = [span.start for span in self.spans]
        self.numeric = [start for each, start in zip(attributes, self._starts, strict=True) if each.is_continuous]

    def gaps(self, values: Floats, unseen: Bools | None = None) -> Bools:
        """The gaps, cases by attributes. An unseen state is no gap."""
        gaps: Bools = np.isnan(values[:, self._starts])
        return gaps if unseen is None else gaps & ~unseen[:, self._starts]

    def by_column(self, by_attribute: Bools) -> Bools:
        return np.repeat(by_attribute, [span.stop - span.start for span in self.spans], axis=1)

    def compact(self, values: Floats) -> Floats:
        """One column for each attribute, with a state as its position."""
        compact = values[:, self._starts]
        for at, (attribute, span) in enumerate(zip(self.attributes, self.spans, strict=True)):
            if not attribute.is_continuous:
                compact[:, at] = values[:, span] @ np.arange(attribute.size)
        return compact

    def summaries(self, values: Floats) -> dict[str, Summary]:
        summaries = {}
        for attribute, column in zip(self.attributes, self.compact(values).T, strict=True):
            lookup = np.where(np.isnan(column), -1, 0 if attribute.is_continuous else np.nan_to_num(column)).astype(int)
            summaries[attribute.name] = Summary.of(attribute, Coded(np.arange(len(column)), lookup, column), None)
        return summaries

    def expanded(self, compact: Floats) -> Floats:
        columns = [
            column if each.is_continuous else np.where(np.isnan(column), np.nan, column == np.arange(each.size))
            for each, column in zip(self.attributes, compact.T[:, :, None], strict=True)
        ]
        return np.hstack(columns)

    def values(self, cases: Cases, rows: Rows = ALL) -> tuple[Floats, Bools]:
        """The columns, with NaN for what is not known, and which indicators belong to a state never seen."""
        columns, unseen = [], []
        for attribute in self.attributes:
            coded = cases.columns[attribute.name]
            if attribute.is_continuous:
                column = coded.numbers[coded.codes[rows], None]
                if (np.abs(column) > LARGEST).any():
                    name = quoted(attribute.name)
                    raise RocError(
                        tr("{name} holds numbers beyond {limit:g}, too large to use.", name=name, limit=LARGEST)
                    )
                unseen.append(np.zeros(column.shape, bool))
            else:
                states = coded.states(attribute, rows)[:, None]
                column = np.where(states < attribute.size, states == np.arange(attribute.size), np.nan)
                unseen.append(np.broadcast_to(states == attribute.unseen, column.shape))
            columns.append(column)
        return np.hstack(columns), np.hstack(unseen)

    def rounded(self, values: Floats, unseen: Bools | None = None) -> Floats:
        """Each nominal attribute takes the state whose indicator is largest.

        A state never seen is placed as far from every state as two states are from each other.
        """
        values = values.copy()
        for span in self.nominal:
            size = span.stop - span.start
            values[:, span] = values[:, span].argmax(axis=1)[:, None] == np.arange(size)
            if unseen is not None:
                values[unseen[:, span.start], span] = (1 - math.sqrt(1 + size)) / size
        return values

    def deleted(self, values: Floats, rate: float, random: Random) -> Floats:
        """The cases with each entry deleted, independently, with this probability."""
        gone = random.random((len(values), len(self.spans))) < rate
        return np.where(self.by_column(gone), np.nan, values)
