"""Finding the table among a file's rows: title rows above it, its header, and footer rows below."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..errors import RocError
from ..options import ReadOptions
from .numbers import is_number
from .spelling import fold, is_marker, trim

HEAD_ROWS = 100
_MOST_TITLE_ROWS = 50
_MOST_SUBHEADERS = 2
_FEWEST_CASES_UNDER_SUBHEADERS = 6
_SAMPLED_COLUMNS = 100


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[tuple[int, str]]:
        return [(position, text) for position, text in enumerate(map(trim, self.cells)) if text]

    def is_blank(self) -> bool:
        return not any(map(trim, self.cells))


class Layout(NamedTuple):
    """A case has `len(names)` fields, of which the first `needed` must be there."""

    titles: list[Row]
    header: Row | None
    names: list[str]
    needed: int
    sample: "Sample"
    subheaders: Sequence[Row] = ()

    @property
    def skipped(self) -> int:
        return len(self.titles) + (self.header is not None) + len(self.subheaders)


@lru_cache(maxsize=4096)
def _shape(text: str) -> str:
    """What P7 shares with P12, or one date with another. A text without digits has no shape."""
    shape = re.sub(r"\d+", "9", text)
    return shape if "9" in shape else ""


class Sample:
    """What the first rows of a file show of its columns."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        lengths = Counter(len(row.cells) for row in rows)
        self.length = max(lengths, key=lambda length: (length > 1, lengths[length], length))
        regular = [row.filled() for row in rows if len(row.cells) == self.length]
        self.used = {position for filled in regular for position, _ in filled}
        self._seen = Counter(cell for filled in regular for cell in filled)
        self._shapes = Counter((at, _shape(text)) for filled in regular for at, text in filled[:_SAMPLED_COLUMNS])
        lead: Counter[int] = Counter()
        for filled in regular:
            if not self._is_sparse(len(filled)):
                for position, text in filled[:_SAMPLED_COLUMNS]:
                    if not is_marker(text):
                        lead[position] += 1 if is_number(text) else -1
        self.numeric = {position for position, votes in lead.items() if votes >= 0}

    def _is_sparse(self, filled: int) -> bool:
        return 2 * filled <= len(self.used)

    def is_sparse(self, row: Row) -> bool:
        return self._is_sparse(len(row.filled()))

    def has_number(self, row: Row) -> bool:
        return any(position in self.numeric and is_number(text) for position, text in row.filled())

    def words_over_numbers(self, row: Row) -> int:
        return sum(
            position in self.numeric and not is_number(text) and not is_marker(text) for position, text in row.filled()
        )

    def data_share(self, row: Row) -> float:
        """The share of a row's cells that are numbers or markers, or recur in their columns, if only in shape."""
        filled = row.filled()
        own = len(row.cells) == self.length and row in self.rows
        like_data = sum(
            self._seen[position, text] > own
            or is_number(text)
            or is_marker(text)
            or (bool(_shape(text)) and self._shapes[position, _shape(text)] > own)
            for position, text in filled
        )
        return like_data / len(filled)

    def stands_apart(self, row: Row) -> bool:
        """A full row of which nothing recurs, though in other rows things do."""
        recurs = any(count > 1 for count in self._seen.values())
        return recurs and len(row.filled()) == self.length and not self.data_share(row)

    def is_subheader(self, row: Row) -> bool:
        """A row of units or of question texts: words over the numbers, and nothing that a case would hold."""
        return 2 * self.words_over_numbers(row) > len(self.numeric) and not self.data_share(row)

    def is_header(self, row: Row) -> bool:
        share = self.data_share(row)
        if self.numeric and self.words_over_numbers(row) == len(self.numeric) and share in (0.5, 1):
            return True  # a header that is repeated further down recurs in every column
        return share < 0.5 or (share == 0.5 and not self.has_number(row))


def find_layout(rows: Sequence[Row], options: ReadOptions, known_names: Sequence[str] = ()) -> Layout:
    """Lay out a file from its first rows that are not blank. `known_names` are expected in its header."""
    sample = Sample(rows[options.title_rows or 0 :] or rows)
    known = {fold(name) for name in known_names}

    def names_known(row: Row) -> bool:
        return 2 * sum(fold(text) in known for _, text in row.filled()) > len(row.filled())

    start = options.title_rows
    if start is None:
        named = (index for index, row in enumerate(rows) if names_known(row) and not sample.is_sparse(row))
        start = next(named, None) if known else None
        start = _count_titles(sample) if start is None else start
        sample = Sample(rows[start:]) if start else sample
    elif start >= len(rows):
        raise RocError(f"With {start} title rows, no row is left for the table.")
    first, body = rows[start], rows[start + 1 :]
    header = options.header
    if header is None:
        header = names_known(first) or sample.is_header(first)
    last_used = max(sample.used, default=0) + 1
    if not header:
        return Layout(list(rows[:start]), None, [""] * sample.length, last_used, sample)
    names = list(first.cells)
    if _lacks_name_for_row_names(first, body, options.separator):
        names.insert(0, "")
    last_named = max(position for position, name in enumerate(names) if trim(name)) + 1
    needed = max(last_named, min(last_used, len(names)))
    may_have_subheaders = options.title_rows != 0 and len(body) >= _FEWEST_CASES_UNDER_SUBHEADERS
    subheaders = list(takewhile(sample.is_subheader, body[:_MOST_SUBHEADERS] if may_have_subheaders else ()))
    return Layout(list(rows[:start]), first, names, needed, sample, subheaders)


def _lacks_name_for_row_names(header: Row, body: Sequence[Row], separator: str | None) -> bool:
    """R's write.table leaves the column of row names out of the header."""
    firsts = [trim(row.cells[0]) for row in body]
    # Among commas, other numbers are more likely the halves of decimals.
    like_names = not any(map(is_number, firsts)) or (
        all(map(str.isdecimal, firsts)) and (separator != "," or firsts[0] == "1")
    )
    return (
        len(set(firsts)) == len(body) > 1
        and like_names
        and all(len(row.cells) == len(header.cells) + 1 for row in body)
        and any(trim(row.cells[-1]) for row in body)
    )


def _count_titles(sample: Sample) -> int:
    rows = sample.rows[:_MOST_TITLE_ROWS]
    # The clearest sign is a row of words over the numeric columns, fuller than every row above it.
    best, fullest = None, 0
    for index, row in enumerate(rows):
        filled = len(row.filled()) + (not trim(row.cells[0]) and 0 in sample.used)
        over_numbers = sample.words_over_numbers(row)
        names_numbers = 2 * over_numbers > len(sample.numeric) and sample.is_header(row)
        if (
            row.cells[0].startswith("# ")
            and row.cells[0][2:].count(" ")
            and index + 1 < len(rows)
            and sample.is_subheader(rows[index + 1])
        ):
            continue  # a remark that happens to have as many fields as the table
        if not sample.is_sparse(row):
            if names_numbers and filled > fullest and (best is None or not sample.data_share(row)):
                best = index
                if filled >= len(sample.used):
                    break
            elif sample.has_number(row) and len(row.cells) == sample.length:
                break
        fullest = max(fullest, min(filled, len(sample.used) - (len(row.cells) != sample.length)))
    if best is not None:
        return best
    for index, row in enumerate(rows):
        # A first line of another length, above rows that agree, is no header of theirs.
        odd = len(row.cells) < sample.length and len(rows) > index + 2 and sample.stands_apart(rows[index + 1])
        remark = odd or (row.cells[0].startswith("#") and len(row.cells) != sample.length)
        if not remark and (not sample.is_sparse(row) or sample.has_number(row) or sample.data_share(row) > 0.5):
            return index
    return 0


def count_footer(last_rows: Sequence[Row], sample: Sample) -> int:
    """How many of a file's last rows are remarks: not like a case, and somewhere like prose."""
    run: list[Row] = []
    for row in reversed(last_rows):
        unlike_case = sample.is_sparse(row) or len(row.cells) != sample.length
        most_like_data = 0 if len(row.cells) == sample.length else 0.5
        if not unlike_case or sample.has_number(row) or sample.data_share(row) > most_like_data:
            break
        run.append(row)
    if len(run) == len(last_rows):
        return 0
    after_blank = bool(run) and run[-1].line > last_rows[-len(run) - 1].line + 1
    prose = any(re.search(r"[\s:#]", text) for row in run for _, text in row.filled())
    return len(run) if after_blank or prose or any(map(sample.words_over_numbers, run)) else 0
