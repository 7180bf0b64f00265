"""Delimited text: commas, semicolons, tabs, bars or spaces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from ...errors import Note, RocError
from ...messages import tr
from ...phrases import quoted
from ...tables import Column, Table, arrow, check_width
from ..layout import HEAD_ROWS, find_layout
from ..rows import RowCollector, layout_notes
from ..sample import Row
from ..source import Source, lines_of
from . import orange
from .bulk import BulkReader
from .dialect import Dialect, guess_separator

_SAMPLE_CHARACTERS = 2**16
_HEAD_CELLS = 20_000
_FEWEST_ROWS = 12


def read_delimited(source: Source, comment: str | None = None) -> Table:
    options = source.options
    sample = _first_lines(source)
    stated = re.fullmatch(r'"?sep=([\t -!#-~])"?[,;\t]*\s*', sample[0], re.IGNORECASE) if sample else None
    preamble = int(stated is not None)
    separator = options.separator or (stated[1] if stated else None)
    dialect = Dialect(separator or guess_separator(sample, source.expected.reading.separator), comment)

    rows = dialect.rows(islice(source.lines(), preamble, None), 1 + preamble, source.name)
    head = _head(rows, options.title_rows or 0, source.name)
    orange_header = orange.read_header(head, source) if options.header is not False else None
    if orange_header:
        head = [row for row in head if not orange_header.line < row.line < orange_header.first_case_line]
        title_rows = sum(row.line < orange_header.line for row in head)
        options = replace(options, header=True, title_rows=title_rows, header_rows=1)
    elif len(head) == 1 and options.header is None and source.expected.reading.header is False:
        options = replace(options, header=False)  # one case, laid out as the training file was
    layout = find_layout(head, replace(options, separator=dialect.separator), source.expected)
    body = head[layout.skipped :]
    if not body:
        text = tr(
            "{file} has a header but no cases. If its one row is a case, say that it has no header.", file=source.name
        )
        raise RocError(text)

    collector = RowCollector(source.name, len(layout.names), layout.needed, options, layout.header)
    bulk = BulkReader(dialect, layout.sample.length, collector, body[0].line, source.name)
    rest = bulk.read(_from_line(source.utf8_chunks(), body[0].line))
    last_rows = dialect.rows(chain.from_iterable(map(lines_of, rest)), bulk.line, source.name)
    footer = collector.add_last(last_rows, layout)
    notes = [*layout_notes(layout, footer, options), *collector.title_notes(), *collector.bad_row_notes()]
    if layout.header and not orange_header:
        orange_header = orange.read_flagged_names(layout.names)
    names, declared = layout.names, layout.declared
    if orange_header:
        names, declared = list(orange_header.names or names), orange_header.declared
    columns = collector.builder.finish(names, declared)
    notes += _swallowed_case_notes(columns, dialect.separator)
    return Table(
        columns,
        format="Orange table" if orange_header else "delimited text",
        reading=replace(layout.as_options(options, footer), encoding=source.encoding, separator=dialect.separator),
        has_names=layout.header is not None,
        class_name=orange_header.class_name if orange_header else None,
        notes=tuple(notes),
        skipped_rows=collector.skipped,
    )


def _swallowed_case_notes(columns: Sequence[Column], separator: str) -> Iterator[Note]:
    """Warn where two ditto marks may have been parsed as quotes around whole cases."""
    for column in columns:
        if len(columns) > 1 and (arrow.edges(column.texts)[1] == ord("\n")).any():
            for cell in arrow.take(column.texts, arrow.matching(column.texts, "\n").nonzero()[0][:1000]).to_pylist():
                if cell.count(separator) == cell.count("\n") * (len(columns) - 1):
                    text = tr(
                        "The cell {cell} runs over several lines. If its quotation marks are ditto marks, it has "
                        "swallowed cases: mend the file.",
                        cell=quoted(cell),
                    )
                    yield Note(text, warning=True)
                    break


def _first_lines(source: Source) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in source.lines():
        lines.append(line)
        size += len(line)
        enough = len(lines) >= HEAD_ROWS or (size > _SAMPLE_CHARACTERS and len(lines) >= _FEWEST_ROWS)
        if (enough and size > len(lines) * 2) or size > 16 * _SAMPLE_CHARACTERS:
            break
    return lines


def _head(rows: Iterator[Row], title_rows: int, name: str) -> list[Row]:
    head: list[Row] = []
    cells = 0
    for row in rows:
        check_width(len(row.cells), name)
        if not row.is_blank():
            head.append(row)
            cells += len(row.cells)
            if len(head) >= title_rows + (_FEWEST_ROWS if cells > _HEAD_CELLS else HEAD_ROWS):
                break
    if not head:
        raise RocError(tr("{file} is empty: it has no cases.", file=name))
    return head


def _from_line(chunks: Iterator[bytes], line: int) -> Iterator[bytes]:
    to_skip = line - 1
    for chunk in chunks:
        start = 0
        for end in islice(re.finditer(rb"\r\n?|\n", chunk), to_skip):
            start, to_skip = end.end(), to_skip - 1
        if start < len(chunk):
            yield chunk[start:]
