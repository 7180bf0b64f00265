"""Recognizes numeric columns that hold some words, and columns of digits that are codes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import Action, Note, Remedy
from ...limits import MAX_STATES
from ...messages import Later, tr, tr_n
from ...options import Kind
from ...phrases import named, quoted
from ...tables import arrow, normalized
from .cell_texts import Entries
from .gap_notes import SUSPICIOUS_WORDS
from .kinds import AGE_WORDS, cells_text, words_of_name
from .units import TIME_UNITS, Unit, unit_in_words, unit_named

_FEW_SPELLINGS = 3
_MOST_SPELLINGS = 200
_CASES_TO_A_SLIP = 20
_SHORTEST_CODE = 3


def as_measurements(entries: Entries, kind: Kind | None, ordinal_max: int, unit: str) -> tuple[Entries, list[Note]]:
    """Reads limits and units in a numeric column, and makes unreadable cells gaps. Other columns are unchanged.

    `unit` is the one that the user chose, if any.
    """
    column = entries.column
    declared = entries.column.declared.kind
    may_be_numeric = kind not in ("nominal", "ignored") if kind else declared in (None, "numeric", "continuous")
    if not (may_be_numeric and entries.words.any()):
        return entries, []
    read = Entries(column, replace(entries.matching, numeric=True))
    if unit and len((converted := Entries(column, replace(read.matching, unit=unit))).annotated.converted):
        read = converted
        kind = kind or "continuous"
    offers = list(_offer_of_one_unit(read, entries))
    if not _are_numbers(read, entries, bool(kind or declared), ordinal_max):
        return entries, offers
    strays = tuple(read.spellings(read.words))
    matching = replace(read.matching, missing=(*read.matching.missing, *strays), unit=read.annotated.unit)
    return Entries(column, matching), [*(offers or _stray_notes(read)), *annotation_notes(read)]


def _offer_of_one_unit(read: Entries, plain: Entries) -> Iterator[Note]:
    """For amounts in several units that convert, such as "7 months" and "3 years". A bare age is in years."""
    annotated = read.annotated
    column = read.column
    if len(annotated.converted) or not len(annotated.positions) + len(annotated.in_other_units):
        return
    words = [word for word in (annotated.unit, *annotated.other_units) if word]
    first = next(filter(None, (unit_named(word) for word in words if word != "m")), None)
    units = {unit for word in words if (unit := unit_named(word, first))}
    has_bare = plain.cases(plain.words) < plain.observed
    wanted: Unit | None
    if has_bare and first and first.quantity == "time" and AGE_WORDS.intersection(words_of_name(column.name)):
        wanted = TIME_UNITS["years"]
    elif has_bare or (first and first.quantity != "time"):
        wanted = unit_named(annotated.unit, first)
    else:
        wanted = min(units, key=lambda unit: unit.size, default=None)
    if wanted is None:
        return
    alike = Entries(column, replace(read.matching, unit=wanted.name))
    if len(alike.annotated.converted) and 10 * alike.cases(alike.words) <= alike.observed:
        is_converted = np.isin(np.arange(len(column.texts)), alike.annotated.converted)
        text = tr(
            "{name} has several units, and cannot be read rightly until all are in {unit}. That would convert {cells}.",
            name=quoted(column.name),
            unit=unit_in_words(wanted.name),
            cells=cells_text(read, is_converted),
        )
        yield Note(text, Remedy(Action.ONE_UNIT, (column.name,), (wanted.name,)), True, "other units", column.name)


def _are_numbers(read: Entries, plain: Entries, are_said_to_be: bool, ordinal_max: int) -> bool:
    annotated = read.annotated
    worded = read.cases(read.words)
    observed = read.observed
    letters = {unit for unit in (annotated.unit, *annotated.other_units) if len(unit) == 1 and unit.isupper()}
    if 2 * worded > observed or (len(letters) > 1 and letters != {"C", "F"}):  # 12A and 12B are seats
        return False
    if are_said_to_be or read.distinct_numbers(ordinal_max) > ordinal_max:
        spellings = read.distinct_words() - len(annotated.in_other_units)
        slips = worded - int(read.column.counts[annotated.in_other_units].sum())
        return spellings <= (_MOST_SPELLINGS if 10 * slips < observed else _FEW_SPELLINGS * (2 * slips < observed))
    # Among few numbers, ">3" or "none" is a state like any other. Only a rare word is a slip.
    strays = read.spellings(read.words)
    are_slips = all(count <= 2 and normalized(word) not in SUSPICIOUS_WORDS for word, count in strays.items())
    has_bare = plain.cases(plain.words) < observed
    return has_bare and are_slips and _CASES_TO_A_SLIP * worded <= observed and not len(annotated.limits)


def _stray_notes(read: Entries) -> list[Note]:
    name = read.column.name
    annotated = read.annotated
    notes = []
    foreign = np.zeros(len(read.words), bool)
    foreign[annotated.in_other_units] = True
    if foreign.any():
        text = tr(
            "{name} is mostly in {unit}, but in {other_units} in {cells}. These are gaps until you convert them.",
            name=quoted(name),
            unit=quoted(annotated.unit),
            other_units=named(annotated.other_units),
            cells=cells_text(read, foreign),
        )
        notes.append(Note(text, warning=True, kind="other units", subject=name))
    if (slips := read.words & ~foreign).any():
        text = tr(
            "{name} holds numbers, but also words in {cells}. These are taken as gaps.",
            name=quoted(name),
            cells=cells_text(read, slips),
        )
        remedy = Remedy(Action.DECLARE_MISSING, (name,), tuple(read.spellings(slips)))
        notes.append(Note(text, remedy, warning=True, kind="stray words", subject=name))
    return notes


def annotation_notes(entries: Entries) -> list[Note]:
    name = entries.column.name
    annotated = entries.annotated
    notes = []
    if annotated.unit:
        text = tr(
            "In {name}, {unit} after a number is read as its unit.", name=quoted(name), unit=quoted(annotated.unit)
        )
        notes.append(Note(text, kind="unit", subject=name))
    for positions, kind, message in (
        (annotated.flagged, "flags", Later("In {name}, a value such as {examples} is read without its flag: {cells}.")),
        (annotated.converted, "converted", Later("In {name}, a value such as {examples} is read in {unit}: {cells}.")),
        (
            annotated.limits,
            "limits",
            Later("In {name}, a value such as {examples} is read as a number just beyond its limit: {cells}."),
        ),
    ):
        if len(positions):
            cells = tr_n("{count} cell", "{count} cells", int(entries.column.counts[positions].sum()))
            examples = named(entries.texts(positions[:3]))
            text = message(name=quoted(name), examples=examples, unit=unit_in_words(annotated.unit), cells=cells)
            notes.append(Note(text, kind=kind, subject=name))
    return notes


def as_codes(entries: Entries, kind: Kind | None, ordinal_max: int) -> tuple[Entries, list[Note]]:
    """Where 0389 and 389 both occur, they are two codes. But among many numbers, 07 is a way to write 7."""
    column = entries.column
    if kind not in (None, "nominal") or column.declared.kind not in (None, "nominal") or len(column.texts) > MAX_STATES:
        return entries, []
    bounds, data = arrow.edges(column.texts)
    starts = bounds[:-1][np.diff(bounds) > 1]
    may_lead = (data[starts] == ord("0")) & arrow.are_digits(data[starts + 1]) | (data[starts] <= ord(" "))
    if not may_lead.any() or entries.matching.exact:
        return entries, []
    led = entries.zero_led & ~np.isnan(entries.numbers)
    others = set(entries.numbers[~led].tolist())
    zero_led = zip(entries.texts(np.flatnonzero(led)), entries.numbers[led], strict=True)
    codes = [text for text, number in zero_led if number in others]
    is_few = entries.distinct_numbers(ordinal_max) <= ordinal_max
    if not any(is_few or len(code.strip().partition(".")[0]) >= _SHORTEST_CODE for code in codes):
        return entries, []
    name = column.name
    text = tr(
        "{name} holds {codes} both with and without the leading zero, so it is read as codes.",
        name=quoted(name),
        codes=named(codes, 3),
    )
    remedy = Remedy(Action.USE_COLUMN, (name,), ("ordinal" if is_few else "continuous",))
    return Entries(column, replace(entries.matching, zeros=True)), [Note(text, remedy, kind="codes", subject=name)]
