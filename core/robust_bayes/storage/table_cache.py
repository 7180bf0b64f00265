"""A large table as it was read, so that its project opens without parsing. Only the release that wrote it uses it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import Action, Note, Remedy, RocError
from ..limits import MAX_COLUMNS, MIB
from ..messages import language, tr
from ..options import DecimalMark, ReadOptions
from ..tables import Column, Declared, File, Table, arrow
from .choices_document import plain
from .documents import Count, Document, as_type, parse_json, require

_INDEX = "cache/table.json"
_SMALLEST_FILE = 2 * MIB


class _Note(Document, frozen=True):
    text: str
    warning: bool
    remedy: tuple[str, tuple[str, ...], tuple[str, ...]] | None


class _Column(Document, frozen=True):
    name: str
    declared: Declared
    decimal: DecimalMark
    either_mark: bool
    texts: Count


class _Table(Document, frozen=True):
    columns: tuple[_Column, ...]
    rows: Count
    name: str
    files: tuple[str, ...]
    format: str
    reading: ReadOptions
    sheets: tuple[str, ...]
    has_names: bool
    class_name: str | None
    skipped_rows: Count
    notes: tuple[_Note, ...]
    language: str  # of the notes


def _code_type(texts: int) -> np.dtype[Any]:
    return np.min_scalar_type(max(texts - 1, 0)).newbyteorder("<")


def cache_of(table: Table, file_size: int) -> dict[str, bytes]:
    """The cache's archive members; none if the file is small, or the cache would be nearly as large."""
    cache_size = sum(column.texts.nbytes + column.codes.nbytes for column in table.columns)
    if file_size < _SMALLEST_FILE or file_size <= 2 * cache_size:
        return {}
    columns = (_Column(c.name, c.declared, c.decimal, c.either_mark, len(c.texts)) for c in table.columns)
    notes = (
        _Note(note.text, note.warning, (note.remedy.action.name, *note.remedy[1:]) if note.remedy else None)
        for note in table.notes
    )
    files = tuple(file.path.absolute().as_posix() for file in table.files)
    layout = table.format, table.reading, table.sheets, table.has_names, table.class_name, table.skipped_rows
    index = _Table(tuple(columns), len(table), table.name, files, *layout, tuple(notes), language())
    return {_INDEX: json.dumps(plain(index)).encode(), **dict(_buffers(table))}


def _buffers(table: Table) -> Iterator[tuple[str, bytes]]:
    for at, column in enumerate(table.columns):
        offsets, characters = arrow.edges(column.texts)
        yield f"cache/{at}.offsets", (offsets - offsets[0]).astype("<i8").tobytes()
        yield f"cache/{at}.texts", characters[offsets[0] : offsets[-1]].tobytes()
        yield f"cache/{at}.codes", column.codes.astype(_code_type(len(column.texts))).tobytes()


def cached_table(members: Mapping[str, bytes]) -> Table | None:
    if _INDEX not in members:
        return None
    index = as_type(_Table, parse_json(members[_INDEX]))
    if index.notes and index.language != language():
        return None
    require(index.rows and index.files and 0 < len(index.columns) <= MAX_COLUMNS, tr("its table is empty, or too wide"))
    try:
        columns = tuple(_column(saved, index.rows, members, f"cache/{at}") for at, saved in enumerate(index.columns))
        notes = tuple(
            Note(note.text, Remedy(Action[note.remedy[0]], *note.remedy[1:]) if note.remedy else None, note.warning)
            for note in index.notes
        )
    except (KeyError, ValueError, pa.ArrowException):
        raise RocError(tr("the parts of its table do not agree")) from None
    files = tuple(File(Path(path)) for path in index.files)
    layout = index.format, index.reading, index.sheets, index.has_names, index.class_name
    return Table(columns, index.name, files, *layout, notes, index.skipped_rows)


def _column(saved: _Column, rows: int, members: Mapping[str, bytes], stem: str) -> Column:
    offsets, codes = np.frombuffer(members[f"{stem}.offsets"], "<i8"), members[f"{stem}.codes"]
    require(len(offsets) == saved.texts + 1, tr("some of its numbers have the wrong size"))
    buffers = [None, pa.py_buffer(offsets.copy()), pa.py_buffer(members[f"{stem}.texts"])]
    texts = pa.Array.from_buffers(arrow.TEXT, saved.texts, buffers)
    texts.validate(full=True)
    numbered = np.frombuffer(codes, _code_type(saved.texts))
    require(len(numbered) == rows and numbered.max() < saved.texts, tr("some of its numbers have the wrong size"))
    return Column(saved.name, texts, numbered, saved.declared, saved.decimal, saved.either_mark)
