"""Checks of a zipped workbook's XML before loading: size, stray cells, hidden rows, stale formulas."""

import io
import re
import zipfile
from collections.abc import Iterator
from html import unescape
from typing import IO, NamedTuple

import numpy as np

from .. import limits
from ..arrays import Ints, tally
from ..errors import Note, RocError
from ..messages import tr
from ..phrases import listed
from .workbook_marks import Marks, column_number, struck_styles

_XML_BYTES_IN_MEMORY = 3
_RECALCULATE = b'fullCalcOnLoad="1"'
_CELL = rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>'
_XLSX_1904 = rb"""date1904=["'](1|true)"""
_XLS_1904 = rb"\x22\0\x02\0\x01\0\x0e\0\x02\0"  # the record that says so, and the start of the one that follows it
_FAR_ROWS, _FAR_COLUMNS, _MOST_STRAYS = 1000, 100, 50


class Inspected(NamedTuple):
    """`hidden` has the numbers of each sheet's hidden rows, and `strays` the far-off cells removed from `file`."""

    file: IO[bytes]
    notes: list[Note]
    hidden: dict[str, set[int]]
    strays: dict[str, list[str]]
    marks: dict[str, Marks]
    counts_from_1904: bool = False  # whether its dates do, as on old Macs

    def notes_on(self, sheet: str) -> list[Note]:
        if cells := self.strays.get(sheet):
            return [*self.notes, Note(tr("Left out as lying far from the table: cell {cells}.", cells=listed(cells)))]
        return self.notes


def inspect_workbook(name: str, file: IO[bytes]) -> Inspected:
    """Refuse a workbook that is too large before it is loaded."""
    inspected = Inspected(file, [], {}, {}, {})
    if not zipfile.is_zipfile(file):
        file.seek(0)
        return inspected._replace(counts_from_1904=bool(re.search(_XLS_1904, file.read(), re.DOTALL)))
    with zipfile.ZipFile(file) as archive:
        members = archive.namelist()
        if not any(member in members for member in ("xl/workbook.xml", "xl/workbook.bin", "content.xml")):
            raise RocError(
                tr("{name} is a zip archive or a document, not a table. Unzip it, or export the table.", name=name)
            )
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.MAX_WORKBOOK_BYTES:
            text = tr(
                "{file} expands to {size:,} MiB, and the limit for a workbook is {limit:,} MiB. Save the sheet as CSV.",
                file=name,
                size=size >> 20,
                limit=limits.MAX_WORKBOOK_BYTES >> 20,
            )
            raise RocError(text)
        limits.require_memory(size * _XML_BYTES_IN_MEMORY)
        if "content.xml" in members:
            inspected.hidden.update(_hidden_in_ods(archive.read("content.xml")))
        if "xl/workbook.xml" not in members:
            return inspected
        # A writer that cannot calculate stores zeros, and asks the spreadsheet program to put them right.
        book = archive.read("xl/workbook.xml")
        zeros_are_stale, sheets = _RECALCULATE in book, _sheet_names(archive)
        inspected = inspected._replace(counts_from_1904=bool(re.search(_XLSX_1904, book)))
        is_stale, strays, struck = False, {}, struck_styles(archive)
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, members):
            sheet = sheets.get(member.rpartition("/")[2], "")
            with archive.open(member) as content:
                marks = inspected.marks[sheet] = Marks(struck)
                has_stale, inspected.hidden[sheet], strays[member] = _scan_sheet(name, content, zeros_are_stale, marks)
            is_stale, inspected.strays[sheet] = is_stale or has_stale, strays[member]
        if is_stale:
            text = tr(
                "The workbook has formulas that were never calculated, which read as gaps or 0. Open and save it in "
                "Excel."
            )
            inspected.notes.append(Note(text, warning=True))
        return inspected._replace(file=_without(archive, strays)) if any(strays.values()) else inspected


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Map each sheet's file name to its title."""
    from xml.etree.ElementTree import fromstring

    book, links = (fromstring(archive.read(f"xl/{part}")) for part in ("workbook.xml", "_rels/workbook.xml.rels"))
    files = {link.get("Id"): link.get("Target", "").rpartition("/")[2] for link in links}
    named = ((sheet.get("name", ""), item) for sheet in book.iterfind(".//{*}sheet") for item in sheet.attrib.items())
    return {files.get(value, ""): name for name, (key, value) in named if key.endswith("}id")}


def _hidden_in_ods(content: bytes) -> Iterator[tuple[str, set[int]]]:
    if b"table:visibility" not in content:
        return
    for sheet in content.split(b"<table:table ")[1:]:
        name, line, hidden = re.search(rb'table:name="([^"]*)"', sheet), 1, set[int]()
        for row in re.findall(rb"<table:table-row\b(?!-|s)[^>]*", sheet):
            repeats = min(int(match[1]), 2**20) if (match := re.search(rb'rows-repeated="(\d{1,9})"', row)) else 1
            if re.search(rb'visibility="(filter|collapse)"', row) and line < 2**21:
                hidden.update(range(line, line + repeats))
            line += repeats
        yield unescape(name[1].decode()) if name else "", hidden


def _scan_sheet(name: str, sheet: IO[bytes], zeros_are_stale: bool, marks: Marks) -> tuple[bool, set[int], list[str]]:
    """Whether a formula lacks its value, the hidden rows, and the few cells that lie far from all others."""
    is_stale, hidden, places, rest = False, set[int](), [np.zeros((0, 2), np.int32)], b""
    while text := rest + (more := sheet.read(2**20)):
        end = text.rfind(b"<c ") if more else -1
        text, rest = (text[:end], text[end:]) if end > 0 else (text, b"")
        is_stale |= bool(re.search(rb'(?<!t="str")><f>[^<]*</f>(<v ?/>|<v></v>|</c>)', text))
        marks.read(text)
        is_stale |= zeros_are_stale and b"</f><v>0</v>" in text
        hidden.update(map(int, re.findall(rb'<row (?=[^>]*hidden="(?:1|true)")[^>]*?\br="([0-9]{1,7})"', text)))
        if cells := re.findall(_CELL, text):
            columns, rows = zip(*cells, strict=True)
            numbers = {letters: column_number(letters) for letters in set(columns)}
            places.append(np.array([list(map(int, rows)), list(map(numbers.get, columns))], np.int32).T)
    return is_stale, hidden, _strays(name, *np.concatenate(places).T)


def _strays(name: str, rows: Ints, columns: Ints) -> list[str]:
    """The addresses of far-off cells, which would inflate the rectangle that is loaded."""
    is_stray = (rows > _reach(rows, _FAR_ROWS)) | (columns > _reach(columns, _FAR_COLUMNS))
    height, width = (int(places[~is_stray].max(initial=0)) for places in (rows, columns))
    if width * height > limits.MAX_SHEET_CELLS:
        text = tr(
            "A sheet of {file} reaches to column {column} and row {row:,}, past the limit of {limit:,} cells. Delete "
            "any stray cells, or save the sheet as CSV.",
            file=name,
            column=_column_letters(width),
            row=height,
            limit=limits.MAX_SHEET_CELLS,
        )
        raise RocError(text)
    strays = zip(rows[is_stray].tolist(), columns[is_stray].tolist(), strict=True)
    return [f"{_column_letters(column)}{row}" for row, column in strays]


def _reach(places: Ints, far: int) -> float:
    """The last row or column before a wide empty stretch that few cells lie beyond."""
    cells = tally(places, int(places.max(initial=0)) + 1)
    used = np.flatnonzero(cells)
    beyond = len(places) - cells[used].cumsum()[:-1]
    ends = used[:-1][(np.diff(used) > far) & (beyond <= min(_MOST_STRAYS, len(places) // 4))]
    return float(ends[0]) if len(ends) else np.inf


def _column_letters(number: int) -> str:
    return _column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _without(archive: zipfile.ZipFile, strays: dict[str, list[str]]) -> IO[bytes]:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as new:
        for member in archive.namelist():
            content = archive.read(member)
            if cells := "|".join(strays.get(member, ())):
                content = re.sub(rf'(?s)<c r="(?:{cells})"[^>]*(?<!/)>.*?</c>'.encode(), b"", content)
            new.writestr(member, content)
    return copy
