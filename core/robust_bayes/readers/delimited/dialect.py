"""Splitting lines of delimited text into fields, and guessing what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...errors import RocError
from ...limits import MAX_CELL_CHARACTERS
from ...messages import tr
from ...options import SEPARATORS
from ..sample import Row

_END = "\0"  # never in the text, so it comes back as a row of its own unless a quote is still open


class Dialect(NamedTuple):
    separator: str
    comment: str | None = None

    def rows(self, lines: Iterable[str], first_line: int, source: str) -> Iterator[Row]:
        record: list[str] = []

        def feed() -> Iterator[str]:
            for line in lines:
                record.append(self._tidy(line) if not record else line)
                yield record[-1]
            yield _END

        line = first_line
        try:
            for cells in csv.reader(feed(), delimiter=self.separator, skipinitialspace=self.separator == " "):
                if not record:
                    return
                if (cells and cells[-1].endswith(_END)) or (len(record) > 1 and not self._closes_cleanly(record)):
                    text = tr(
                        "Line {line} of {file} opens a quotation mark that is never closed.", line=line, file=source
                    )
                    raise RocError(text)
                if cells and max(map(len, record)) > MAX_CELL_CHARACTERS < max(map(len, cells)):
                    raise csv.Error
                yield Row(line, cells)
                line += len(record)
                record.clear()
        except csv.Error:
            text = tr(
                "Line {line} of {file} has a cell past the limit of {limit:,} characters. A quotation mark that is "
                "never closed can cause this.",
                line=line,
                file=source,
                limit=MAX_CELL_CHARACTERS,
            )
            raise RocError(text) from None

    def _tidy(self, line: str) -> str:
        if self.comment and line.partition(self.comment)[0].count('"') % 2 == 0:
            line = line.partition(self.comment)[0]
        if self.separator == " ":
            return line.replace("\t", " ").strip(" \r\n") + "\n"
        if ' "' in line:
            # Padding before a quoted field would make its quotes part of the text.
            mark = re.escape(self.separator)
            return re.sub(f'(^|{mark}) *("(?:[^"]|"")*(?:"|$))', r"\1\2", line)
        return line

    def _closes_cleanly(self, record: Sequence[str]) -> bool:
        """Whether a multi-line record is well quoted. Stray quotes would swallow the cases between them."""
        unpadded = [re.sub(f'" +(?={re.escape(self.separator)}|\\s*$)', '"', line) for line in record]
        try:
            next(csv.reader(unpadded, delimiter=self.separator, strict=True))
        except csv.Error:
            return False
        return True


def guess_separator(lines: Sequence[str], expected: str | None = None) -> str:
    """The separator that splits the most lines into the same number of fields."""
    text = "".join(lines)
    marks = dict.fromkeys([*SEPARATORS.values(), expected or ","])
    scores = {mark: _regularity(lines, mark) for mark in marks if mark in text}
    scores = {mark: score for mark, score in scores.items() if score[0]}
    body = "".join(lines[len(lines) // 2 :])
    commas_may_be_decimal = not re.search(r"(?<![0-9]),|,(?![0-9])|,[0-9]+,", body)
    if "," in scores and commas_may_be_decimal:
        scores[","] = (scores[","][0], 0)
    # Spaces occur inside values, so they separate only where nothing else does.
    if set(scores) - {" "} - ({","} if commas_may_be_decimal else set()):
        scores.pop(" ", None)
    elif " " in scores and "," in scores and scores[" "][0] <= scores[","][0] and not re.search(r"[0-9] +[-0-9]", body):
        del scores[" "]
    return max(scores, key=lambda mark: scores[mark], default=",")


def _regularity(lines: Sequence[str], mark: str) -> tuple[int, int]:
    """How many rows share the commonest number of fields, and that number; zeros for no pattern."""
    widths = []
    try:
        for row in Dialect(mark).rows(lines, 1, ""):
            if not row.is_blank():
                torn = sum(cell.count('"') % 2 for cell in row.cells) > 1
                widths.append(0 if torn else len(row.cells))
    except RocError:
        pass  # the sample may end inside a quoted field
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0
    width = max(split, key=lambda fields: (split[fields], fields))
    first = next(index for index, fields in enumerate(widths) if fields > 1)
    unsplit = widths[first:].count(1)
    if split.total() < unsplit or (mark == " " and 3 * split[width] < 2 * len(widths[first:])):
        return 0, 0
    return split[width], width
