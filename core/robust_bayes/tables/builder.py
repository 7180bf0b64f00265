"""Gathering a table piece by piece, so that a large file never stands in memory as text."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from ..arrays import Ints, in_threads, narrow
from ..errors import RocError
from ..limits import MAX_CELL_CHARACTERS, MAX_COLUMNS, require_memory
from ..messages import Later
from ..phrases import quoted
from . import arrow
from .growing import GrowingTexts
from .table import Column, Declared

Piece = tuple[arrow.Texts, Ints | None]
"""Texts and the codes into them; no codes where there is one text for each case."""

_MERGE_AT = 2**18
_FIRST_MERGE_AT = 2**16
_MOSTLY_DISTINCT_FROM = 2**15
_MOST_MERGED = 2**20  # each merge hashes them all again
_FEWEST_TO_JUDGE = 500
_ROW_BATCH_CELLS = 2**18
_MEMORY_CHECK_STEP = 2**25


def check_width(width: int, source: str) -> None:
    if width > MAX_COLUMNS:
        text = Later(
            "{file} has {count:,} columns, and the limit is {limit:,}. Each case must be a row and each variable a "
            "column."
        )
        raise RocError(text(file=source, count=width, limit=MAX_COLUMNS))


class ColumnBuilder:
    def __init__(self) -> None:
        self.seldom_repeats = False  # within a piece, so that coding each piece is wasted work
        self._per_case: GrowingTexts | None = None  # replaces the codes once most texts have proved to differ
        self._texts = arrow.texts_of([])
        self._codes: list[Ints] = []
        self._pending: list[Piece] = []
        self._pending_texts = 0
        self._pending_cases = 0
        self._cases = 0

    def add(self, texts: arrow.Texts, codes: Ints | None) -> None:
        if self._per_case is not None:
            self._per_case.add(texts if codes is None else arrow.take(texts, codes))
            return
        if codes is not None:
            self.seldom_repeats = len(codes) >= _FEWEST_TO_JUDGE and 2 * len(texts) > len(codes)
        self._pending.append((arrow.widened(texts), codes))
        self._pending_texts += len(texts)
        self._pending_cases += len(texts if codes is None else codes)
        if self._pending_cases >= _MERGE_AT or (self._pending_texts >= _FIRST_MERGE_AT and not self._cases):
            self._merge()

    def _merge(self) -> None:
        new = [texts for texts, _ in self._pending]
        self._cases += self._pending_cases
        # Earlier texts come first, so the codes already given stay right.
        merged, positions = arrow.distinct(pa.concat_arrays([self._texts, *new]))
        positions, self._texts = narrow(positions[len(self._texts) :], len(merged)), merged
        parts, start = [positions[:0]], 0
        for texts, codes in self._pending:
            new_codes = positions[start : start + len(texts)]
            parts.append(new_codes if codes is None else new_codes.take(codes))
            start += len(texts)
        self._codes.append(np.concatenate(parts))
        self._pending, self._pending_texts, self._pending_cases = [], 0, 0
        if len(merged) > min(max(_MOSTLY_DISTINCT_FROM, 0.8 * self._cases), _MOST_MERGED):
            self._per_case, self.seldom_repeats = GrowingTexts(), True
            for codes in self._codes:
                self._per_case.add(arrow.take(merged, codes))
            self._texts, self._codes = arrow.texts_of([]), []

    def finish(self, name: str, declared: Declared, in_order: Callable[[], Ints]) -> Column:
        """`in_order` gives the codes of a column that has a text for each case."""
        if self._per_case is None:
            self._merge()  # which may switch to a text per case
        if self._per_case is None:
            texts, codes = self._texts, np.concatenate(self._codes)
        else:
            texts, codes = self._per_case.finish(), in_order()
        self._codes = []
        if len(texts):
            sizes = np.diff(arrow.edges(texts)[0])
            longest = texts[int(sizes.argmax())].as_py()
            if len(longest) > MAX_CELL_CHARACTERS:
                text = Later(
                    "A cell of column {name} has {count:,} characters, and the limit is {limit:,}. It starts with "
                    "{text}."
                )
                raise RocError(
                    text(name=quoted(name), count=len(longest), limit=MAX_CELL_CHARACTERS, text=quoted(longest))
                )
        return Column(name, texts, codes, declared)


class TableBuilder:
    def __init__(self, width: int, source: str) -> None:
        check_width(width, source)
        self.columns = [ColumnBuilder() for _ in range(width)]
        self._rows: list[Sequence[str]] = []
        self._unchecked_bytes = self._cases = 0

    def add_row(self, cells: Sequence[str]) -> None:
        self._rows.append(cells)
        if len(self._rows) >= max(_ROW_BATCH_CELLS // len(self.columns), 500):
            self._flush_rows()

    def add_pieces(self, pieces: Sequence[Piece]) -> None:
        self._flush_rows()
        for column, (texts, codes) in zip(self.columns, pieces, strict=True):
            column.add(texts, codes)
            self._unchecked_bytes += texts.get_total_buffer_size() + (0 if codes is None else codes.nbytes)
        if pieces:
            texts, codes = pieces[0]
            self._cases += len(texts if codes is None else codes)
        if self._unchecked_bytes > _MEMORY_CHECK_STEP:
            require_memory(4 * self._unchecked_bytes)
            self._unchecked_bytes = 0

    def _flush_rows(self) -> None:
        rows, self._rows = self._rows, []
        if rows:
            self.add_pieces([_encode(cells) for cells in zip(*rows, strict=True)])

    def finish(self, names: Sequence[str], declared: Sequence[Declared] = ()) -> tuple[Column, ...]:
        self._flush_rows()
        declared = declared or [Declared()] * len(names)
        parts = zip(self.columns, names, declared, strict=True)
        in_order = cache(lambda: np.arange(self._cases, dtype=np.min_scalar_type(self._cases)))
        columns = tuple(in_threads(lambda part: ColumnBuilder.finish(*part, in_order), parts, self._cases))
        arrow.give_back_memory(max((len(column.texts) for column in columns), default=0))
        return columns


def _encode(cells: Sequence[str]) -> Piece:
    position = {text: index for index, text in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(position.__getitem__, cells), np.int32, len(cells))
    return arrow.texts_of(list(position)), narrow(codes, len(position))
