"""A column's texts sorted into gaps, numbers and words."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints, broadcast_if_constant
from ...phrases import number_text
from ...tables import MARKERS, Column, arrow, normalized, parse_number, trim
from .annotated_numbers import NOTHING, read_annotated
from .variable import Matching

_NORMALIZED_ONE_BY_ONE = 20_000
_EXACT_INTEGERS = 2.0**53


def key_of(text: str, number: float, exact: bool) -> str:
    """The key that cells with the same value share."""
    if exact:
        return text
    return number_text(number) if abs(number) < _EXACT_INTEGERS else normalized(text)


def typed_key(text: str, exact: bool) -> str:
    number = parse_number(text)
    return key_of(text, np.nan if number is None else number, exact)


class Entries:
    """Every array here but `gaps_by_row` has one item for each of the column's texts, not for each case."""

    def __init__(self, column: Column, matching: Matching) -> None:
        self.column = column
        self.matching = matching
        self.gaps: Bools = broadcast_if_constant(self._find_gaps())
        has_numeric_gaps = bool((self.gaps & ~np.isnan(column.numbers)).any())
        self.numbers: Floats = np.where(self.gaps, np.nan, column.numbers) if has_numeric_gaps else column.numbers
        self.annotated = NOTHING
        if matching.numeric and len(words := np.flatnonzero(np.isnan(self.numbers) & ~self.gaps)):
            self.annotated = read_annotated(column, words, matching.unit)
            self.numbers = self.numbers.copy()
            self.numbers[self.annotated.positions] = self.annotated.numbers
        if matching.zeros:
            self.numbers = np.where(self.zero_led, np.nan, self.numbers)

    @property
    def zero_led(self) -> Bools:
        return arrow.matching(self.column.texts, r"^\s*0[0-9]+(\.[0-9]*)?\s*$")

    def _find_gaps(self) -> Bools:
        declared = self.column.declared
        kept = set(map(normalized, declared.with_aliases(self.matching.not_missing)))
        # What a file declares missing holds for it, also when it is read with another file's variables.
        codes = [*declared.with_aliases(self.matching.missing), *declared.missing]
        markers = MARKERS - kept - set(map(normalized, declared.states))
        return self.holding([code for code in codes if normalized(code) not in kept], markers)

    def holding(self, codes: Sequence[str], markers: Set[str] = frozenset()) -> Bools:
        """The texts that are one of these codes, by value or by spelling, or one of these markers."""
        numbers = self.column.numbers
        holds = np.zeros(len(numbers), bool)
        for code in codes:
            if (value := parse_number(code, self.column.decimal)) is not None:
                holds |= numbers == value
        words = np.flatnonzero(np.isnan(numbers))
        wanted = {*markers, *map(normalized, codes)}
        if len(words) <= _NORMALIZED_ONE_BY_ONE:
            holds[words] = [normalized(text) in wanted for text in self.texts(words)]
        else:
            holds[words] = arrow.among(arrow.lowered(arrow.take(self.column.texts, words)), list(wanted))
        return holds

    @cached_property
    def words(self) -> Bools:
        return broadcast_if_constant(np.isnan(self.numbers) & ~self.gaps)

    @property
    def gaps_by_row(self) -> Bools:
        return self.gaps[self.column.codes]

    def cases(self, texts: Bools) -> int:
        """The number of cases that hold any of these texts."""
        return int(self.column.counts[texts].sum()) if texts.any() else 0

    @cached_property
    def missing(self) -> int:
        return self.cases(self.gaps)

    @property
    def observed(self) -> int:
        return self.column.cases - self.missing

    @property
    def observed_rows(self) -> int:
        """The rows with a value: fewer than `observed` where a row stands for several cases."""
        return self.observed if self.column.row_counts is None else int(np.count_nonzero(~self.gaps_by_row))

    def spellings(self, texts: Bools) -> Counter[str]:
        """The chosen texts, trimmed, with the number of cases that hold each."""
        chosen = np.flatnonzero(texts)
        counts: Counter[str] = Counter()
        if len(chosen):  # to spare counting a large column
            for text, count in zip(self.texts(chosen), self.column.counts[chosen].tolist(), strict=True):
                counts[trim(text)] += count
        return counts

    def texts(self, positions: Ints) -> list[str]:
        texts: list[str] = arrow.take(self.column.texts, positions).to_pylist()
        return texts

    def keys(self, positions: Ints) -> list[str]:
        numbers = self.numbers[positions].tolist()
        exact = self.matching.exact
        return [key_of(text, number, exact) for text, number in zip(self.texts(positions), numbers, strict=True)]

    def distinct_numbers(self, enough: int) -> int:
        """The number of distinct numbers; counting may stop once it is past `enough`."""
        for numbers in (self.numbers[: 4 * enough + 100], self.numbers):
            if (count := len(np.unique(numbers[~np.isnan(numbers)]))) > enough:
                break
        return count

    def distinct_words(self) -> int:
        words = arrow.take(self.column.texts, np.flatnonzero(self.words))
        if len(words) <= _NORMALIZED_ONE_BY_ONE:
            return len({key_of(text, np.nan, self.matching.exact) for text in words.to_pylist()})
        return len(arrow.distinct(words if self.matching.exact else arrow.lowered(words))[0])
