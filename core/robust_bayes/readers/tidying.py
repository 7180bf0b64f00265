"""Clean-up after any format's reader: names, empty rows and decimal marks."""

import html
import re
import unicodedata
from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..errors import Note
from ..messages import tr, tr_n
from ..options import DecimalMark, ReadOptions
from ..phrases import named, quoted
from ..tables import (
    Column,
    Declared,
    Table,
    ambiguous_number,
    arrow,
    decimal_votes,
    is_number,
    marked_numbers,
    normalized,
    trim,
)

_MOST_TABLES = 1000
_BREAKS = r"""</?(br|p|div|li|[uo]l|h[1-6]|hr|img|table|t[rdh])(\s+[\w-]+=["'][^<>]*)?\s*/?>"""
_STYLES = r"</?([abiu]|em|strong|span|font|su[bp]|small|big)(\s+[\w-]+=[^<>]*)?\s*>"
_TOTALS = r"(grand )?(totals?|sum|mean|average|median):?"


def without_empty_rows(table: Table) -> Table:
    """Drop empty rows, repeats of the header, and the titles above those."""
    unwanted = _rows_holding(table, [""] * len(table.columns))
    if table.reading.header and len(table.columns) > 1:
        headers = _rows_holding(table, [trim(name) for name in table.names]) & ~unwanted
        if headers.any():
            text = tr_n(
                "Left out {count} repeat of the header row.",
                "Left out {count} repeats of the header row.",
                int(headers.sum()),
            )
            table = table.noting(Note(text))
            titles = _titles_above(table, np.flatnonzero(headers)[:_MOST_TABLES].tolist(), unwanted | headers)
            if titles:
                text = tr("Left out as titles of further tables: {titles}.", titles=named(titles.values()))
                table = table.noting(Note(text))
            unwanted |= headers
            unwanted[list(titles)] = True
    return table.take(np.flatnonzero(~unwanted)) if unwanted.any() else table


def _titles_above(table: Table, headers: list[int], unwanted: Bools) -> dict[int, str]:
    """The rows just above a repeated header that hold one text and nothing else."""
    titles = {}
    for header in headers:
        for row in (at for at in range(header - 1, max(header - 6, -1), -1) if not unwanted[at]):
            filled = [text for column in table.columns if (text := trim(column.cell(row)))]
            if len(filled) > 1 or is_number(filled[0]):
                break
            titles[row] = filled[0]
    return titles


def _rows_holding(table: Table, cells: list[str]) -> Bools:
    matches = np.ones(len(table), bool)
    for column, cell in sorted(zip(table.columns, cells, strict=True), key=lambda pair: len(pair[0].texts)):
        same = arrow.among(arrow.trimmed(column.texts), [cell])
        if not same.any():
            return np.zeros(len(table), bool)
        matches &= same[column.codes]
        if not matches.any():
            break
    return matches


def _without_markup(label: str) -> str:
    """Only HTML's own tags and entities go, so that "a<b" and "<none>" stay."""
    text = re.sub(_STYLES, "", re.sub(_BREAKS, " ", label, flags=re.I), flags=re.I)
    return " ".join(re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text).split())


def with_names(table: Table) -> Table:
    """Drop the columns with neither name nor values, and give the others unique names."""
    columns: list[Column] = []
    taken: set[str] = set()
    repeated = []
    for position, column in enumerate(table.columns, 1):
        name = " ".join(unicodedata.normalize("NFC", trim(column.name)).split())
        if not name:
            if len(column.texts) < 100 and arrow.among(arrow.trimmed(column.texts), [""]).all():
                continue
            name = f"column {position}"
            if table.has_names and not columns and len(arrow.distinct(column.texts)[0]) == len(table):
                name, column = "row names", replace(column, declared=Declared("row names"))
        unique, copy = name, 1
        while normalized(unique) in taken:
            copy += 1
            unique = f"{name} ({copy})"
        if copy > 1:
            repeated.append(unique)
        taken.add(normalized(unique))
        # A name keeps its markup, since options and saved models go by it.
        label = column.declared.label or (name if re.search(f"{_BREAKS}|{_STYLES}", name, re.I) else "")
        declared = replace(column.declared, label=_without_markup(label))
        columns.append(replace(column, name=unique, declared=declared))
    table = replace(table, columns=tuple(columns))
    if repeated:
        return table.noting(
            Note(tr("Some columns share a name. The later ones are now {names}.", names=named(repeated)))
        )
    return table


def with_decimal_marks(table: Table, expected: ReadOptions) -> Table:
    """Give each column the decimal mark that its own numbers prove, or else the one that the file's do."""
    if stated := table.reading.decimal:
        # A spreadsheet's stored numbers are spelled with a point, whatever its text cells use.
        marked = tuple(replace(column, decimal=stated, either_mark=bool(table.sheets)) for column in table.columns)
        return replace(table, columns=marked)
    samples = [marked_numbers(column.texts) for column in table.columns]
    votes = [decimal_votes(sample) for sample in samples]
    proven, separator = _mark(sum(votes)), table.reading.separator
    like_training = expected.decimal if separator in (None, expected.separator) else None
    by_semicolons = separator == ";" and any(ambiguous_number(sample, ",") for sample in samples)
    usual = proven or ("," if by_semicolons else like_training or ".")
    notes, columns = [], []
    for column, sample, vote in zip(table.columns, samples, votes, strict=True):
        point_is_doubtful = usual == "," or (separator == ";" and not proven)
        doubtful = ambiguous_number(sample, ",") or (point_is_doubtful and ambiguous_number(sample, "."))
        if doubtful and not vote:
            values = {"column": quoted(column.name), "number": quoted(doubtful)}
            if usual in doubtful:
                text = tr("In {column}, the mark in {number} was read as the decimal mark.", **values)
            else:
                text = tr("In {column}, the mark in {number} was read as a thousands separator.", **values)
            text += " " + tr("If that is wrong, set the decimal mark or retype it.")
            notes.append(Note(text, warning=not proven))
        mixed = any("," in text for text in sample[:1]) and {decimal_votes([text]) for text in sample} >= {-1, 1}
        if mixed:
            notes.append(
                Note(tr("{name} has both decimal points and decimal commas; both were read.", name=quoted(column.name)))
            )
        columns.append(replace(column, decimal=_mark(vote) or usual, either_mark=mixed))
    if proven == ",":
        notes.append(Note(tr("Numbers were read with a decimal comma.")))
    return replace(table, columns=tuple(columns), reading=replace(table.reading, decimal=usual)).noting(*notes)


def total_row_notes(table: Table) -> list[Note]:
    """Warn if the last case looks like a row of totals."""
    for column in table.columns[:3]:
        last = trim(column.cell(-1))
        if re.fullmatch(_TOTALS, normalized(last)) and column.counts[column.codes[-1]] == 1:
            text = tr(
                "The last row, {cell}, is read as a case. If it is not one, make it a footer row.", cell=quoted(last)
            )
            return [Note(text, warning=True)]
    return []


def _mark(votes: int) -> DecimalMark | None:
    return None if votes == 0 else "." if votes > 0 else ","
