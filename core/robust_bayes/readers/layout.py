"""Finding the table among a file's rows: title rows above it, its header, and footer rows below."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ..errors import RocError
from ..messages import tr
from ..options import ReadOptions
from ..tables import Declared, is_number, normalized, trim
from .headers import apply_header_rows, further_header_rows, is_over_questions
from .sample import Row, Sample
from .source import Expected

HEAD_ROWS = 100
_MOST_TITLE_ROWS = 50


class Layout(NamedTuple):
    """A case has `len(names)` fields, of which the first `needed` must be there."""

    titles: list[Row]
    header: Row | None
    names: list[str]
    needed: int
    sample: Sample
    subheaders: Sequence[Row] = ()
    declared: Sequence[Declared] = ()
    doubtful: Row | None = None  # read as a case, though it may belong to the header

    def as_options(self, options: ReadOptions, footer: Sequence[Row]) -> ReadOptions:
        """`options` with this layout filled in."""
        header_rows = None if self.header is None else 1 + len(self.subheaders)
        options = replace(options, header=self.header is not None, header_rows=header_rows)
        return replace(options, title_rows=len(self.titles), footer_rows=len(footer))

    @property
    def skipped(self) -> int:
        return len(self.titles) + (self.header is not None) + len(self.subheaders)


def find_layout(rows: Sequence[Row], options: ReadOptions, expected: Expected) -> Layout:
    """Lay out a file from its first rows that are not blank."""
    sample = Sample(rows[options.title_rows or 0 :] or rows)
    known = {normalized(name) for name in expected.names}

    def names_known(row: Row) -> bool:
        return 2 * sum(normalized(text) in known for _, text in row.filled()) > len(row.filled())

    start = options.title_rows
    if start is None and (remarks := _remarks_above_a_header(rows)):
        start, sample = remarks, Sample(rows[remarks:])
    if start is None and len(rows) > 2 and is_over_questions(rows[:3]):
        start = 0
    if start is None:
        named = (index for index, row in enumerate(rows) if names_known(row) and not sample.is_sparse(row))
        start = next(named, None) if known else None
        start = _count_titles(sample) if start is None else start
        sample = Sample(rows[start:]) if start else sample
    elif start >= len(rows):
        raise RocError(tr("With {number} title rows, no row is left for the table.", number=start))
    first, body = rows[start], rows[start + 1 :]
    header = options.header if options.header_rows is None else options.header is not False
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
    further, is_doubtful = (options.header_rows or 1) - 1, False
    if options.header_rows is None and options.title_rows != 0:
        further, is_doubtful = further_header_rows(first, body, sample, (expected.reading.header_rows or 1) > 1)
    names, declared = apply_header_rows(names, body[:further])
    doubtful = body[further] if is_doubtful else None
    return Layout(list(rows[:start]), first, names, needed, sample, body[:further], declared, doubtful)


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


def _remarks_above_a_header(rows: Sequence[Row]) -> int:
    """The number of leading lines that start with #, if a header follows them. They may be as wide as the table."""
    remarks = len(list(takewhile(lambda row: row.cells[0].startswith("#"), rows)))
    if not 0 < remarks < len(rows) - 1:
        return 0
    below, header = Sample(rows[remarks:]), rows[remarks]
    is_header = len(header.cells) == below.length and not below.is_sparse(header) and not below.data_share(header)
    return remarks if is_header and (remarks > 1 or below.words_over_numbers(header)) else 0


def _count_titles(sample: Sample) -> int:
    rows = sample.rows[:_MOST_TITLE_ROWS]
    header = _row_naming_numbers(rows, sample)
    return _first_of_the_table(rows, sample) if header is None else header


def _row_naming_numbers(rows: Sequence[Row], sample: Sample) -> int | None:
    """The index of the likeliest header: words over the numeric columns, in a row fuller than any above."""
    best, fullest = None, 0
    for index, row in enumerate(rows):
        is_remark = row.cells[0].startswith("# ") and " " in row.cells[0][2:]
        if is_remark and index + 1 < len(rows) and sample.is_subheader(rows[index + 1]):
            continue  # it only happens to have as many fields as the table
        has_empty_corner = not trim(row.cells[0]) and 0 in sample.used
        filled = len(row.filled()) + has_empty_corner
        names_numbers = 2 * sample.words_over_numbers(row) > len(sample.numeric) and sample.is_header(row)
        if not sample.is_sparse(row):
            if names_numbers and filled > fullest and (best is None or not sample.data_share(row)):
                best = index
                if filled >= len(sample.used):
                    break
            elif sample.has_number(row) and len(row.cells) == sample.length:
                break
        fullest = max(fullest, min(filled, len(sample.used) - (len(row.cells) != sample.length)))
    return best


def _first_of_the_table(rows: Sequence[Row], sample: Sample) -> int:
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
