"""Collecting rows one by one. None is silently padded, shifted or dropped."""

from collections import deque
from collections.abc import Iterable, Sequence

from ..errors import Action, Note, Remedy, RocError
from ..messages import tr, tr_n
from ..options import ReadOptions
from ..phrases import listed, quoted
from ..tables import TableBuilder, trim
from .layout import Layout, count_footer
from .sample import Row

_LONGEST_FOOTER = 100
_ENOUGH_TO_REFUSE = 1000
_MOST_TITLES = 3


class RowCollector:
    """Adds the rows that have the right number of fields to a table, and accounts for the others."""

    def __init__(
        self, source: str, width: int, needed: int, options: ReadOptions, header: Row | None = None, advice: str = ""
    ) -> None:
        self._advice = advice or tr("Mend the file, set the separator or the title and footer rows, or skip such rows.")
        self._header = header.filled() if header else None
        self._short: list[Row] = []  # one-cell rows: titles, if the header repeats next
        self._titles: list[Row] = []
        self.builder = TableBuilder(width, source)
        self._source, self._width, self._needed, self._options = source, width, needed, options
        self._bad_lines: list[int] = []
        self._first_fault = ""

    def add(self, row: Row) -> None:
        if self._short and row.filled() == self._header:
            self._titles, self._short = self._titles + self._short, []
        if self._header and len(row.cells) == 1 < self._needed and len(self._short) < _MOST_TITLES:
            if not row.is_blank():
                self._short.append(row)
        else:
            self._flush()
            self._add(row)

    def _flush(self) -> None:
        while self._short:
            self._add(self._short.pop(0))

    def _add(self, row: Row) -> None:
        cells = row.cells
        if len(cells) == self._width:
            self.builder.add_row(cells)
        elif len(cells) >= self._needed and not any(map(trim, cells[self._width :])):
            self.builder.add_row((cells + [""] * self._width)[: self._width])
        elif not row.is_blank():
            values = {"line": row.line, "file": self._source, "found": len(cells), "expected": self._needed}
            if len(cells) < self._needed:
                text = tr("Line {line} of {file} has too few fields: {found} where {expected} are expected.", **values)
            else:
                text = tr("Line {line} of {file} has too many fields: {found} where {expected} are expected.", **values)
            self.reject(row.line, text)

    def reject(self, line: int, fault: str) -> None:
        self._first_fault = self._first_fault or fault
        self._bad_lines.append(line)
        if len(self._bad_lines) == _ENOUGH_TO_REFUSE:
            self.bad_row_notes()

    def add_last(self, rows: Iterable[Row], layout: Layout) -> list[Row]:
        """Add the rows that end the file, and return those that are its footer."""
        last: deque[Row] = deque()
        for row in rows:
            if not row.is_blank():
                last.append(row)
                if len(last) > _LONGEST_FOOTER:
                    self.add(last.popleft())
        held = list(last)
        footer = self._options.footer_rows
        cases = max(len(held) - (count_footer(held, layout.sample) if footer is None else footer), 0)
        for row in held[:cases]:
            self.add(row)
        self._flush()
        return held[cases:]

    def title_notes(self) -> list[Note]:
        text = tr("Left out as titles of further tables: {titles}.", titles=_lines(self._titles))
        return [Note(text)] if self._titles else []

    @property
    def skipped(self) -> int:
        return len(self._bad_lines)

    def bad_row_notes(self) -> list[Note]:
        """Refuse the file if it had bad rows, unless the user chose to skip them."""
        lines = self._bad_lines
        if not lines:
            return []
        if self._options.skip_bad_rows:
            text = tr_n(
                "Skipped {count} bad row: line {lines}.",
                "Skipped {count} bad rows: line {lines}.",
                len(lines),
                lines=listed(lines, 30),
            )
            return [Note(text, warning=True)]
        others = [tr("Also bad: line {lines}.", lines=listed(lines[1:]))] if len(lines) > 1 else []
        raise RocError(" ".join([self._first_fault, *others, self._advice]), Remedy(Action.SKIP_BAD_ROWS))


def layout_notes(layout: Layout, footer: Sequence[Row], options: ReadOptions) -> list[Note]:
    notes = []
    if layout.titles:
        notes.append(
            Note(tr("Left out as title rows: {lines}.", lines=_lines(layout.titles)), Remedy(Action.KEEP_TITLES))
        )
    if layout.subheaders:
        text = tr(
            "Read as further header rows, which give names, labels or units: {lines}.", lines=_lines(layout.subheaders)
        )
        notes.append(Note(text, Remedy(Action.ONE_HEADER_ROW)))
    if layout.doubtful:
        text = tr("Read as a case, though it may be part of the header: {lines}.", lines=_lines([layout.doubtful]))
        notes.append(Note(text, Remedy(Action.HEADER_ROWS, values=(str(2 + len(layout.subheaders)),)), warning=True))
    header, is_guessed = layout.header, options.header is None
    if header and len(header.cells) < len(layout.names):
        notes.append(
            Note(tr("The header is one field short, so the first column is taken for row names."), warning=True)
        )
    elif header and is_guessed and not layout.subheaders and 0 < layout.sample.data_share(header) < 1:
        notes.append(
            Note(tr("Line {line} is read as the header, though some of it looks like a case.", line=header.line))
        )
    elif header is None and is_guessed:
        notes.append(Note(tr("The first row looks like a case, not like a header, so it is read as a case.")))
    if footer:
        notes.append(Note(tr("Left out as footer rows: {lines}.", lines=_lines(footer)), Remedy(Action.KEEP_FOOTER)))
    return notes


def _lines(rows: Sequence[Row]) -> str:
    lines = (tr("line {line} ({text})", line=row.line, text=quoted(row.filled()[0][1])) for row in rows)
    return listed(lines, _LONGEST_FOOTER)
