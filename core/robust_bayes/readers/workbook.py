"""Spreadsheets: xlsx, xls and ods."""

import datetime
import re
from contextlib import suppress
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ..errors import Action, Note, Remedy, RocError
from ..messages import Later, tr, tr_n
from ..phrases import named, number_text, quoted
from ..tables import Column, Table, arrow, check_width, is_marker
from .layout import HEAD_ROWS, find_layout
from .rows import RowCollector, layout_notes
from .sample import Row
from .source import Source
from .workbook_checks import Inspected, inspect_workbook
from .workbook_marks import Marks

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_DAY_ZERO = datetime.datetime(1899, 12, 30)
_DAY_ZERO_ON_OLD_MACS = datetime.datetime(1904, 1, 1)
_HIDES = Later("Left out {rows} that the sheet hides."), Later("The sheet hides {rows}.")
_STRIKES_OUT = Later("Left out {rows} that the sheet strikes out."), Later("The sheet strikes out {rows}.")


def read_workbook(source: Source, file: IO[bytes]) -> Table:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    inspected = inspect_workbook(source.name, file)
    inspected.file.seek(0)
    book = CalamineWorkbook.from_filelike(inspected.file)
    hidden = {meta.name for meta in book.sheets_metadata if meta.visible != SheetVisibleEnum.Visible}
    sheets = tuple(sorted(book.sheet_names, key=lambda name: name in hidden))
    sheet = source.options.sheet or ""
    rows: list[Row] = []
    for name in source.sheets_to_try(sheets):
        content = _rows(book, name, source, inspected)
        is_table = len(content) > 1 and max(len(row.filled()) for row in content[:HEAD_ROWS]) > 1
        if is_table or (content and not rows):  # if no sheet has two columns, the first that has anything will do
            sheet = name
            rows = content
        if is_table:
            break
    if not rows and sheet:
        raise RocError(
            tr("The sheet {sheet} of {file} is empty: it has no cases.", sheet=quoted(sheet), file=source.name)
        )
    if not rows:
        raise RocError(tr("{file} is empty: it has no cases.", file=source.name))

    options = source.options
    layout = find_layout(rows[: HEAD_ROWS + (options.title_rows or 0)], options, source.expected)
    collector = RowCollector(source.name, len(layout.names), layout.needed, options)
    body, hiding = _visible(rows[layout.skipped :], inspected.hidden.get(sheet, set()), options.visible_rows, _HIDES)
    struck = inspected.marks.get(sheet, Marks()).struck_rows
    body, striking = _visible(body, struck, options.visible_rows, _STRIKES_OUT)
    footer = collector.add_last(body, layout)
    notes = [*layout_notes(layout, footer, options), *hiding, *striking, *inspected.notes_on(sheet)]
    columns = collector.builder.finish(layout.names, layout.declared)
    mended = [_with_dates_mended(column, inspected.counts_from_1904) for column in columns]
    notes += [note for _, note in mended if note]
    if len(sheets) > 1 and options.sheet is None:
        text = tr(
            "The workbook has the sheets {sheets}. {sheet} was opened.", sheets=named(sheets), sheet=quoted(sheet)
        )
        notes.insert(0, Note(text))
    return Table(
        tuple(column for column, _ in mended),
        format="spreadsheet",
        reading=replace(layout.as_options(options, footer), sheet=sheet),
        sheets=sheets,
        has_names=layout.header is not None,
        notes=tuple(notes),
    )


def _visible(
    rows: list[Row], hidden: set[int], visible_only: bool, messages: tuple[Later, Later]
) -> tuple[list[Row], list[Note]]:
    shown = [row for row in rows if row.line not in hidden]
    if len(shown) == len(rows):
        return rows, []
    left_out, found = (each(rows=tr_n("{count} row", "{count} rows", len(rows) - len(shown))) for each in messages)
    if visible_only:
        return shown, [Note(left_out)]
    text = found + " " + tr("They are read too, beside the other {number:,}.", number=len(shown))
    return rows, [Note(text, Remedy(Action.VISIBLE_ROWS), warning=True)]


def _with_dates_mended(column: Column, counts_from_1904: bool) -> tuple[Column, Note | None]:
    """Restore numbers that a date format shows as days around 1900. Declare durations as dates."""
    first_years = "(190[4-9]|191[0-3])" if counts_from_1904 else "190[0-9]"
    is_early = arrow.matching(column.texts, rf"^{first_years}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?$")
    is_time = arrow.matching(column.texts, r"^(-?\d+ days?, )?\d\d?:\d\d:\d\d(\.\d+)?$")
    early, times, numbers = (column.counts[mask].sum() for mask in (is_early, is_time, ~np.isnan(column.numbers)))
    if times > numbers + early and 2 * times > len(column.codes):
        return replace(column, declared=replace(column.declared, kind="date")), None
    if not early or (arrow.matching(column.texts, r"^\d{4}-\d\d-\d\d") & ~is_early).sum() > numbers:
        return column, None
    spellings = {}
    for text in arrow.take(column.texts, np.flatnonzero(is_early)).to_pylist():
        if text.startswith("1900-02-28"):  # both 59 and 60 arrive as this day, so it is left to be named as unreadable
            continue
        with suppress(ValueError):
            day_zero = _DAY_ZERO_ON_OLD_MACS if counts_from_1904 else _DAY_ZERO
            days = (datetime.datetime.fromisoformat(text) - day_zero) / datetime.timedelta(days=1)
            if days < 61 and not counts_from_1904:  # Excel counts a 29 February 1900
                days -= 1
            spellings[text] = _text(round(days, 7))
    cells = tr_n("{count} cell", "{count} cells", early)
    message = tr(
        "In {name}, what is formatted as a date around 1900 is read as its number: {cells}.",
        name=quoted(column.name),
        cells=cells,
    )
    return column.respelled(spellings), Note(message, warning=not numbers)


def _rows(book: "CalamineWorkbook", name: str, source: Source, inspected: Inspected) -> list[Row]:
    sheet = book.get_sheet_by_name(name)
    if sheet.start is None:
        return []
    check_width(sheet.width, source.name)
    rows, cells = [], _unmerged(sheet)
    for (line, place), error in inspected.marks.get(name, Marks()).errors.items():  # which arrive as empty cells
        if 0 < line - sheet.start[0] <= len(cells) and 0 < place - sheet.start[1] <= sheet.width:
            cells[line - sheet.start[0] - 1][place - sheet.start[1] - 1] = error if is_marker(error) else ""
    for line, values in enumerate(cells, sheet.start[0] + 1):
        if line % 1000 == 0:
            source.report(line / (sheet.start[0] + sheet.height + 1))
        row = Row(line, [_text(value) for value in values])
        if not row.is_blank():
            rows.append(row)
    return rows


def _unmerged(sheet: "CalamineSheet") -> list[list[Any]]:
    """The sheet's values, with vertically merged cells filled down so that they are not gaps."""
    values: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    if _has_two_header_rows(sheet, values):
        values[0] = [""] * len(values[0])
    return values


def _has_two_header_rows(sheet: "CalamineSheet", values: list[list[Any]]) -> bool:
    """Whether names are merged down two rows, beside headings merged across columns."""
    top = (sheet.start or (0, 0))[0]
    depths = {last - top for (first, _), (last, _) in sheet.merged_cell_ranges or () if first == top}
    return depths == {0, 1} and len(values) > 2 and all(cell and isinstance(cell, str) for cell in values[1])


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 must not be taken for 1234 where text cells use a decimal comma.
        return text + "0" if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", text) else text
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
