"""C4.5 and UCI files: cases in `.data` or `.test`, described by the `.names` file beside them."""

import re
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..errors import Note, RocError
from ..messages import tr
from ..options import ReadOptions
from ..phrases import named
from ..tables import Column, Declared, File, Table, arrow, is_marker, normalized, trim
from .delimited.dialect import guess_separator
from .delimited.reader import read_delimited
from .source import Source

_TYPES = {
    "continuous": Declared("continuous"),
    **dict.fromkeys(("ignore", "label"), Declared("excluded")),
    **dict.fromkeys(("date", "time", "timestamp"), Declared("date")),
}


class Names(NamedTuple):
    columns: dict[str, Declared]
    class_name: str
    derived: tuple[str, ...] = ()  # defined by a formula, and so not among the columns


def read_c45(source: Source) -> Table:
    lines = list(islice(source.lines(), 50))
    uncommented = [line.partition("|")[0] for line in lines]
    bars = sum(line.count("|") for line in lines if not line.startswith("|"))
    commas = "".join(uncommented).count(",") > bars and guess_separator(uncommented) == ","
    comment = "|" if commas and source.options.separator in (None, ",") else None
    if comment:
        source = replace(source, options=replace(source.options, separator=","))
    names_file = next(filter(None, map(source.file.beside, names_files(source.name))), None)
    if names_file is None:
        return _read_cases(source, comment)
    names, file_name = _read_names(names_file), names_file.path.name
    if names and not source.options.header:
        headless = replace(source, options=replace(source.options, header=False))
        table = _read_cases(headless, comment)
        firsts = [normalized(column.cell(0)) for column in table.columns if len(table)]
        if firsts[:-1] == [normalized(name) for name in names.columns][:-1]:  # a header was added to the file
            table = table.take(np.arange(1, len(table)))
        if names.class_name in names.derived:
            text = tr(
                "{file} defines the class by a formula, which RoC does not work out. Add it as a column.",
                file=file_name,
            )
            raise RocError(text)
        # C4.5 puts the class column last, but some files have it first.
        class_first = names._replace(columns={names.class_name: names.columns[names.class_name]} | names.columns)
        if names := next((order for order in (names, class_first) if _fits(order, table)), None):
            columns = tuple(
                replace(column, name=name, declared=declared)
                for column, (name, declared) in zip(table.columns, names.columns.items(), strict=True)
            )
            table = replace(table, columns=columns, format="C4.5", has_names=True, class_name=names.class_name)
            if names.derived:
                text = tr(
                    "{file} defines {columns} by a formula, which RoC does not work out.",
                    file=file_name,
                    columns=named(names.derived),
                )
                table = table.noting(Note(text, warning=True))
            return replace(table, files=(names_file,)).noting(
                Note(tr("Names and types come from {file}.", file=file_name))
            )
    text = tr("{file} does not describe these columns in C4.5 form, and is ignored.", file=file_name)
    return _read_cases(source, comment).noting(Note(text))


def names_files(name: str) -> list[str]:
    """The possible names of a data file's `.names` file."""
    match = re.fullmatch(r"(?is)(.*)\.(data|test)(\.gz)?", name)
    return [match[1] + ".names", match[1] + ".NAMES"] if match else []


def _read_names(file: File) -> Names | None:
    try:
        return parse_names("".join(islice(Source(file, ReadOptions()).lines(), 100_000)))
    except (RocError, OSError, UnicodeError):
        return None


def parse_names(text: str) -> Names | None:
    """Parse a `.names` file. Returns None for prose, as many UCI ones are."""
    text = re.sub(r"(?<!\\)\|[^\r\n]*", "", text)
    # An entry ends at a full stop or, as C4.5 allows, at a line's end unless a list goes on.
    parts = re.split(r"(?<!\\)\.(?=\s|$)|[\r\n]", re.sub(r"(?<=[,:])\s+", " ", text))
    entries = [trim(part) for part in parts if trim(part)]
    columns: dict[str, Declared] = {}
    derived = []
    for entry in entries[1:]:
        name, *description = re.split(r"(?<!\\):", entry, maxsplit=1)
        if not description or _unescaped(name) in columns:
            return None
        if (choice := normalized(name)) in ("attributes excluded", "attributes included"):
            listed = set(map(_unescaped, re.split(r"(?<!\\),", description[0])))
            excluded = (column for column in columns if (column in listed) == choice.endswith("excluded"))
            columns |= {column: Declared("excluded") for column in excluded if column != _unescaped(entries[0])}
        elif description[0].startswith("="):
            derived.append(_unescaped(name))
        else:
            is_weight = normalized(name) == "case weight"
            columns[_unescaped(name)] = Declared("weight") if is_weight else _declaration(trim(description[0]))
    if not columns:
        return None
    # C5.0 opens with the name of the class column; C4.5 with the classes, whose column is the last.
    if _unescaped(entries[0]) in (*columns, *derived):
        return Names(columns, _unescaped(entries[0]), tuple(derived))
    class_name = "class" if "class" not in map(normalized, columns) else "class label"
    return Names({**columns, class_name: _declaration(entries[0])}, class_name, tuple(derived))


def _declaration(description: str) -> Declared:
    if description.lower() in _TYPES:
        return _TYPES[description.lower()]
    if re.fullmatch(r"discrete\s+\d+", description):
        return Declared("nominal")
    states = re.split(r"(?<!\\),", description.removeprefix("[ordered]"))
    return Declared("nominal", tuple(filter(None, map(_unescaped, states))))


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", trim(text))


def _read_cases(source: Source, comment: str | None) -> Table:
    """Read the cases, without the full stop that may end each."""
    table = read_delimited(source, comment)
    last = table.columns[-1]
    closed = arrow.matching(last.texts, r"\S\s*\.\s*$")
    if 2 * int(last.counts[closed].sum()) <= len(table):
        return table
    return table.replacing(last, last.with_texts(arrow.replaced(last.texts, r"\.\s*$", "")))


def _fits(names: Names, table: Table) -> bool:
    return len(names.columns) == len(table.columns) and all(map(_holds, table.columns, names.columns.values()))


def _holds(column: Column, declared: Declared) -> bool:
    """Whether most of a column's first values are what the declaration allows."""
    first_cells = zip(column.codes, column.cells(slice(200)), strict=False)
    observed = [(code, text) for code, text in first_cells if not is_marker(text)]
    if declared.states:
        states = set(map(normalized, declared.states))
        fitting = sum(normalized(text) in states for _, text in observed)
    elif declared.kind == "continuous":
        fitting = sum(not np.isnan(column.numbers[code]) for code, _ in observed)
    else:
        return True
    return bool(2 * fitting >= len(observed))
