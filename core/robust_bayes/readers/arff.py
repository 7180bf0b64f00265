"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..errors import RocError
from ..messages import tr
from ..phrases import quoted
from ..tables import Declared, Table, trim
from .rows import RowCollector
from .sample import Row
from .source import Source

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_FIELD = re.compile(rf"""\s*+({_QUOTED}|(?!['"])[^,]*+)\s*+(,|$)""")
_SPARSE_FIELD = re.compile(rf"""\s*+([0-9]{{1,9}})\s++({_QUOTED}|(?!['"])[^,]*+)\s*+(?:,|$)""")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=[^\s,])%)*+")
_WEIGHT = re.compile(r",\s*\{\s*[0-9.eE+-]+\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_TYPES = {
    **dict.fromkeys(("numeric", "real", "integer"), Declared("numeric")),
    "string": Declared("text"),
    "date": Declared("date"),
}


def read_arff(source: Source) -> Table:
    lines = _statements(source)
    names, declared = _read_header(lines, source.name)
    collector = RowCollector(
        source.name, len(names), len(names), source.options, advice=tr("Mend the file, or skip such rows.")
    )
    # A cell that a sparse row omits is zero, or the first state: never a gap.
    omitted = [declaration.states[0] if declaration.states else "0" for declaration in declared]
    for number, line in lines:
        if _WEIGHT.search(line):
            text = tr(
                "Line {line} of {file} gives its case a weight, which RoC cannot use.", line=number, file=source.name
            )
            collector.reject(number, text)
            continue
        cells = _sparse_cells(line, omitted) if line.startswith("{") else _cells(line)
        if cells is not None and len(cells) == 1 < len(names):
            cells = [_unquoted(word) for word in _WORD.findall(line)]
        if cells is None:
            text = tr(
                "Line {line} of {file} has an unclosed quotation mark or brace, or a sparse index out of range.",
                line=number,
                file=source.name,
            )
            collector.reject(number, text)
        else:
            collector.add(Row(number, cells))
    notes = collector.bad_row_notes()
    return Table(
        collector.builder.finish(names, declared),
        format="ARFF",
        reading=replace(source.options, encoding=source.encoding, decimal="."),
        notes=tuple(notes),
        skipped_rows=collector.skipped,
    )


def _statements(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.lines(), 1):
        if "%" in line and (code := _BEFORE_COMMENT.match(line)):
            line = code[0]
        if statement := trim(line):
            yield number, statement


def _read_header(lines: Iterator[tuple[int, str]], name: str) -> tuple[list[str], list[Declared]]:
    names: list[str] = []
    declared: list[Declared] = []
    for number, line in lines:
        if line.lower().startswith("@relation"):
            continue
        if line.lower() == "@data" and names:
            return names, declared
        attribute = _ATTRIBUTE.fullmatch(line)
        if not attribute:
            text = tr(
                "Line {line} of {file} should be an @attribute line, but is {text}.",
                line=number,
                file=name,
                text=quoted(line),
            )
            raise RocError(text)
        kind = attribute[2]
        while kind.startswith("{") and not kind.endswith("}") and (next_line := next(lines, None)):
            if next_line[1].startswith("@"):
                break
            kind += next_line[1]
        declaration = _declaration(kind)
        if declaration is None:
            text = tr(
                "Line {line} of {file} declares the type {type}. RoC reads numeric, string and date attributes, and "
                "states listed between braces.",
                line=number,
                file=name,
                type=quoted(kind),
            )
            raise RocError(text)
        names.append(_unquoted(attribute[1]))
        declared.append(declaration)
    raise RocError(tr("{name} has no @data line, so it has no cases.", name=name))


def _declaration(kind: str) -> Declared | None:
    if not (kind.startswith("{") and kind.endswith("}")):
        return _TYPES.get(re.split(r"[\s\[(]", kind, maxsplit=1)[0].lower())
    states = _cells(kind[1:-1])
    if "," not in re.sub(_QUOTED, "", kind):  # Weka separates states by spaces too
        states = [_unquoted(word) for word in _WORD.findall(kind[1:-1])]
    return None if states is None else Declared("nominal", tuple(dict.fromkeys(filter(None, states))))


def _cells(line: str) -> list[str] | None:
    if "'" not in line and '"' not in line:
        return [_unquoted(cell) for cell in line.split(",")]
    cells, position = [], 0
    while field := _FIELD.match(line, position):
        cells.append(_unquoted(field[1]))
        if not field[2]:
            return cells
        position = field.end()
    return None


def _sparse_cells(line: str, omitted: list[str]) -> list[str] | None:
    if not line.endswith("}"):
        return None
    cells, inner, position = list(omitted), trim(line[1:-1]), 0
    while position < len(inner):
        field = _SPARSE_FIELD.match(inner, position)
        if not field or int(field[1]) >= len(cells):
            return None
        cells[int(field[1])] = _unquoted(field[2])
        position = field.end()
    return cells


def _unquoted(field: str) -> str:
    text = field.strip()
    if len(text) < 2 or text[0] not in "'\"" or text[-1] != text[0]:
        return text
    # Only a bare ? is a gap; in quotes it is a value, which keeps its quotes to stay apart.
    if text[1:-1] == "?":
        return "'?'"
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
