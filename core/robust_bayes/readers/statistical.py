"""SPSS, Stata and SAS files, whose codes carry labels and may be declared missing."""

import datetime
import io
import math
import re
import struct
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, NamedTuple

import numpy as np

from ..errors import Note
from ..limits import require_memory
from ..messages import tr
from ..options import ReadOptions
from ..phrases import named, number_text, quoted
from ..tables import Column, Declared, Table, check_width, normalized, trim
from .source import Source

_BYTES_PER_CELL = 40
_MOST_CODES, _MOST_RANKS = 20, 100
_DAY = 86_400
_RECORD = 80  # the bytes in each record of a transport file


class _Package(NamedTuple):
    """`dates` gives the seconds in a unit for each kind of format; with None, times are shown as they are stored."""

    name: str
    reader: str
    epoch: datetime.datetime
    dates: Mapping[str, float | None]
    has_missing_codes: bool = True


_1960 = datetime.datetime(1960, 1, 1)
_SPSS_DATES = {r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR": 1, r"[DM]?TIME": None}
_SPSS = _Package("SPSS", "read_sav", datetime.datetime(1582, 10, 14), _SPSS_DATES)
_STATA = _Package("Stata", "read_dta", _1960, {r"%-?t[cC]": 0.001, r"%-?t?d": _DAY, r"%-?t[wmqh]": None})
# Whole names, since a user's own format, such as TIMEPT, may start like one of these.
_SAS_DATES = {
    r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|([EB]|IS|ND)8601(D[NTXZ]|LX)|NLDATM[A-Z]*|EURDFDT": 1,
    r"DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(WEEK|WORD)DAT[EX]|MONYY|YYMON|JULIAN|WEEK[UVW]|YEAR"
    r"|([EB]|IS|ND)8601DA|NLDATE[A-Z]*|EURDF(D[DE]|MY|WDX|WKX)": _DAY,
    r"TIME|TIMEAMPM|HHMM|MMSS|TOD|([EB]|IS|ND)8601(T[MXZ]|LZ)|NLTIM(E|AP)": None,
}
_SAS = _Package("SAS", "read_sas7bdat", _1960, {rf"(?i)({names})[\d.]*$": unit for names, unit in _SAS_DATES.items()})


def read_spss(source: Source, file: IO[bytes]) -> Table:
    layout, _, _, weight = struct.unpack("<4I", file.read(80)[64:])
    file.seek(0)
    return _read(source, file, _SPSS, weight if layout < 256 else int.from_bytes(weight.to_bytes(4, "little")))


def read_stata(source: Source, file: IO[bytes]) -> Table:
    return _read(source, file, _STATA)


def read_sas(source: Source, file: IO[bytes]) -> Table:
    return _read(source, file, _SAS)


def read_sas_transport(source: Source, file: IO[bytes]) -> Table:
    """Read one data set, chosen like a sheet. Otherwise the later ones would pass for cases."""
    package, members = _SAS._replace(reader="read_xport", has_missing_codes=False), _members(source, file)
    file.seek(0)
    if len(members) < 2:
        return _read(source, file, package)
    name, *_ = source.sheets_to_try(tuple(members))
    library, (start, stop) = file.read(min(members.values())[0]), members[name]
    require_memory(2 * (stop - start))
    file.seek(start)
    table = _read(source, io.BytesIO(library + file.read(stop - start)), package)
    table = replace(table, sheets=tuple(members), reading=replace(table.reading, sheet=name))
    note = Note(tr("The file has the data sets {names}. {name} was opened.", names=named(members), name=quoted(name)))
    return table.noting(note) if source.options.sheet is None else table


def _members(source: Source, file: IO[bytes]) -> dict[str, tuple[int, int]]:
    """Where each data set of a transport file starts and ends. Its name is in the third of its records."""
    starts = []
    while chunk := file.read(_RECORD * 2**16):
        source.report(0)
        offset = file.tell() - len(chunk)
        headers = re.finditer(rb"HEADER RECORD\*{7}MEMB(ER|V8)  HEADER RECORD!{7}", chunk)
        starts += [(offset + header.start(), header[1]) for header in headers if header.start() % _RECORD == 0]
    members, stops = dict[str, tuple[int, int]](), [*(start for start, _ in starts[1:]), file.tell()]
    for number, ((start, version), stop) in enumerate(zip(starts, stops, strict=False), 1):
        file.seek(start + 2 * _RECORD + 8)
        name = file.read(32 if version == b"V8" else 8).decode("latin-1").strip()
        members[f"{name} ({number})" if name in members else name] = start, stop
    return members


def _read(source: Source, file: IO[bytes], package: _Package, weight_slot: int = 0) -> Table:
    import pyreadstat

    read, encoding = getattr(pyreadstat, package.reader), source.options.encoding
    _, meta = read(file, metadataonly=True, encoding=encoding, output_format="dict")
    check_width(meta.number_columns, source.name)
    require_memory(meta.number_columns * (meta.number_rows or 0) * _BYTES_PER_CELL)
    file.seek(0)
    # pyreadstat's conversion of dates fails the whole file for one that is out of range.
    extra = {"user_missing": True} if package.has_missing_codes else {}
    data, meta = read(file, encoding=encoding, output_format="dict", disable_datetime_conversion=True, **extra)
    columns, slot = [], 1
    for position, (name, values) in enumerate(data.items()):
        source.report(position / len(data))
        ranges = [(span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, [])]
        ranges += [(f".{letter}",) * 2 for letter in meta.missing_user_values.get(name, [])]
        cells = _without_noise(values) if meta.readstat_variable_types[name] == "float" else list(values)
        is_categorical = meta.variable_measure.get(name) == "nominal"
        labels = meta.variable_value_labels.get(name, {})
        if meta.readstat_variable_types[name] != "string":
            cells, labels = list(map(_with_dot, cells)), {_with_dot(code): text for code, text in labels.items()}
        column = _column(name, cells, labels, ranges, is_categorical)
        column = _as_dates(column, package, meta.original_variable_types.get(name) or "")
        label = " ".join((meta.column_names_to_labels.get(name) or "").split())
        declared = Declared("weight") if slot == weight_slot else column.declared
        if meta.variable_measure.get(name) == "ordinal" and meta.readstat_variable_types[name] != "string":
            declared = replace(
                declared, is_ordinal=declared.kind in (None, "nominal") and len(column.texts) <= _MOST_RANKS
            )
        columns.append(replace(column, declared=replace(declared, label="" if label == name else label)))
        slot += _slots(meta.variable_storage_width.get(name) or 8)
    return Table(tuple(columns), format=package.name, reading=ReadOptions(encoding=encoding, decimal="."))


def _with_dot(value: Any) -> Any:
    """Among numbers, a letter is a missing value such as Stata's .a. Without its dot it would match a label "A"."""
    return f".{value}" if isinstance(value, str) else value


def _slots(width: int) -> int:
    """SPSS numbers its variables by slots of 8 bytes, and keeps a text of over 255 in segments of 252."""
    full = (width - 1) // 252 if width > 255 else 0
    return 32 * full + math.ceil((width - 252 * full) / 8)


def _as_dates(column: Column, package: _Package, shown_as: str) -> Column:
    units = [unit for pattern, unit in package.dates.items() if re.match(pattern, shown_as)]
    if not units:
        return column
    spellings = {}
    if seconds_per_unit := units[0]:
        for text in column.texts.to_pylist():
            with suppress(ValueError, OverflowError):  # a date out of range stays a number
                moment = package.epoch + datetime.timedelta(seconds=float(text) * seconds_per_unit)
                spellings[text] = str(moment).removesuffix(" 00:00:00")
    missing = tuple(spellings.get(code, code) for code in column.declared.missing)
    return replace(column.respelled(spellings), declared=Declared("date", missing=missing))


def _without_noise(values: Sequence[Any]) -> list[Any]:
    """Stata's usual type has single precision, in which 0.1 would come out as 0.10000000149011612."""
    meant = {value: float(str(np.float32(value))) for value in set(values) if isinstance(value, float)}
    return [meant.get(value, value) for value in values]


def _column(
    name: str, values: list[Any], labels: dict[Any, str], ranges: list[tuple[Any, Any]], is_categorical: bool
) -> Column:
    def is_declared_missing(value: Any) -> bool:
        return any(isinstance(value, str) == isinstance(low, str) and low <= value <= high for low, high in ranges)

    present = {value for value in values if _plain(value)}
    gaps = {value for value in present | set(labels) if is_declared_missing(value)}
    observed = present - gaps
    if any(isinstance(value, int | float) for value in observed):
        gaps |= {value for value in labels if isinstance(value, str)}  # Stata's .a to .z
    uses = Counter(map(normalized, labels.values()))
    label = {
        code: text if uses[normalized(text)] == 1 and trim(text) else f"{text} ({_plain(code)})"
        for code, text in labels.items()
    }
    # Labels on a few values only, such as "89 or older", leave a column numeric, whatever its measure.
    unlabelled = observed - set(labels)
    nominal = bool(observed) and (not unlabelled or (is_categorical and 2 * len(unlabelled) < len(observed)))
    spelling = {value: label[value] if value in label and nominal else _plain(value) for value in present}
    missing = tuple(sorted({text for value in gaps for text in (spelling.get(value), _plain(value)) if text}))
    by_code = {_plain(code): text for code, text in label.items()}
    if nominal:
        states = tuple(label[code] for code in sorted(set(labels) - gaps))
        missing = tuple(code for code in missing if normalized(code) not in map(normalized, states))
        declared = Declared("nominal", states, missing, by_code)
    else:
        # Where SPSS calls a column nominal, its few whole numbers are codes, with labels or without.
        are_codes = is_categorical and all(isinstance(value, float) and not value % 1 for value in observed)
        are_few = 0 < len(observed) <= max(_MOST_CODES, len(values) // 10)
        is_nominal = are_codes and are_few and not observed & set(labels)
        declared = Declared("nominal" if is_nominal else None, missing=missing, labels=by_code)
    return Column.of(name, [spelling.get(value, "") for value in values], declared)


def _plain(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else number_text(value)
    return "" if value is None else str(value)
