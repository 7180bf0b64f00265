"""Numbers annotated with a limit, as <0.1, a unit, as 72 kg, or a laboratory's flag, as 12.3 H."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...options import DecimalMark
from ...tables import Column, arrow, decimal_votes, normalized, parse_number, parse_numbers, trim, with_plain_digits
from .units import UNITS_BY_WORD, unit_named

_ANNOTATED = (
    r"(?P<limit>[<>]=?|=[<>]|≤|≥)?\s*(?P<number>[-+]?[.,]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d+)?)\s*"
    r"(?P<unit>(?:[x×] ?10\^?\d+ ?/|/|°|)[^\W\d_][^\s\d]{0,12}[23]?(?: ?[^\W\d_]{1,3})?)?"
)
_AMOUNT = r"(\d+(?:[.,]\d+)?)\s*([^\W\d_]+)\.?[\s,]*"
_MARKS = r"[↑↓▲▼⇑⇓*!]+"
_WORDED_FLAG = r"(?:HH?|LL?|(?i:high|low|crit(?:ical)?|abnormal))"
_FLAG = rf"(?:{_MARKS}|[(\[](?:{_WORDED_FLAG}|{_MARKS})[)\]]|(?<![^\s\d]){_WORDED_FLAG}(?:{_MARKS})?)"
_FLAGS = rf"^{_FLAG}\s*(?=[<>]?\d)|(?<=.){_FLAG}$"
# A unit is one of these, has a slash, or is written several times. A lone 7O or 7l is a slip.
_USUAL_UNITS = {"kg", "mg", "lb", "oz", "cm", "mm", "km", "ml", "mmhg", "bpm", "°c", "°f", "yr", "year", "day", "min"}
_FEWEST_OF_A_UNIT = 3
_BEYOND = 1e-6  # as a share of the limit
_SAMPLE = 100
_READ_ANYWAY = 2000
_CONVERTED_DIGITS = 10  # so that 3 years are exactly 36 months
_NONE = np.zeros(0, np.intp)


class AnnotatedNumbers(NamedTuple):
    """The texts at `positions` are these `numbers`, of which those at `limits` lie just beyond what is written."""

    positions: Ints = _NONE
    numbers: Floats = np.zeros(0)
    limits: Ints = _NONE
    unit: str = ""
    in_other_units: Ints = _NONE
    other_units: tuple[str, ...] = ()
    flagged: Ints = _NONE
    converted: Ints = _NONE


NOTHING = AnnotatedNumbers()


def _key(unit: str) -> str:
    plain = normalized(unit).replace(" ", "").rstrip(".")
    if len(plain) > 1 and (known := unit_named(plain)):
        plain = known.name
    return plain.removesuffix("s") if len(plain) > 2 else plain


def _texts(column: Column, positions: Ints) -> dict[int, str]:
    texts = arrow.take(column.texts, positions).to_pylist()
    plain = zip(positions.tolist(), map(with_plain_digits, map(trim, texts)), strict=True)
    return {at: text for at, text in plain if re.search(r"\d", text[:12])}


def _without_flags(texts: Mapping[int, str]) -> dict[int, str]:
    """The flagged texts, less their flags. Letters may as well be litres, hours or seats, unless all of them fit."""
    flags = {at: match[0].strip() for at, text in texts.items() if (match := re.search(_FLAGS, text))}
    bare = {at: re.sub(_FLAGS, "", texts[at]).strip() for at in flags}
    bare = {at: text for at, text in bare.items() if re.fullmatch(_ANNOTATED, text)}
    are_seats = any(re.fullmatch(r"\d+[A-Z]", text) for at, text in texts.items() if at not in bare)
    return {} if are_seats or {flags[at] for at in bare} == {"L"} else bare


def _parts(texts: Mapping[int, str]) -> dict[int, re.Match[str]]:
    return {at: match for at, text in texts.items() if (match := re.fullmatch(_ANNOTATED, text))}


def _converted(texts: Mapping[int, str], unit: str, decimal: DecimalMark) -> dict[int, float]:
    """In this unit, the amounts that are given in others, such as "7 months" or "2 y 3 m"."""
    if (wanted := unit_named(unit)) is None:
        return {}
    amounts = {}
    for at, text in texts.items():
        if re.fullmatch(f"(?:{_AMOUNT}){{1,3}}", text):
            parts = [
                (parse_number(number, decimal), unit_named(word, wanted)) for number, word in re.findall(_AMOUNT, text)
            ]
            known = [(number, own) for number, own in parts if number is not None and own]
            if len(known) == len(parts) and all(own.quantity == wanted.quantity for _, own in known):
                amount = sum(number * own.size for number, own in known) / wanted.size
                if any(own != wanted for _, own in known):
                    amounts[at] = float(f"{amount:.{_CONVERTED_DIGITS}g}")
    return amounts


def _units_written(column: Column, parts: Mapping[int, re.Match[str]]) -> dict[str, str]:
    """Each unit's commonest spelling, by its key. The commonest unit comes first."""
    spellings: Counter[str] = Counter()
    for at, match in parts.items():
        spellings[match["unit"] or ""] += int(column.counts[at])
    cases: Counter[str] = Counter()
    names: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        cases[_key(spelling)] += count
        names.setdefault(_key(spelling), spelling)
    return {
        key: names[key]
        for key, count in cases.most_common()
        if key and (count >= _FEWEST_OF_A_UNIT or key in _USUAL_UNITS or "/" in key)
    }


def read_annotated(column: Column, words: Ints, unit: str) -> AnnotatedNumbers:
    """Reads the annotated numbers among `words`, converted to a `unit`. Without one, the commonest is taken."""
    if len(words) > _READ_ANYWAY:
        sample = _texts(column, words[:_SAMPLE])
        if 2 * len(_parts(sample | _without_flags(sample))) < _SAMPLE:
            return NOTHING
    texts = _texts(column, words)
    flagged = _without_flags(texts)
    converted = _converted(texts | flagged, unit, column.decimal)
    parts = _parts({at: text for at, text in (texts | flagged).items() if at not in converted})
    if not (parts or converted):
        return NOTHING
    units = _units_written(column, parts)
    wanted = _key(unit) or next(iter(units), "")
    keys = {spelling: _key(spelling or "") for spelling in {match["unit"] for match in parts.values()}}
    readable = {at: match for at, match in parts.items() if keys[match["unit"]] in ("", wanted)}
    digits = [match["number"] for match in readable.values()]
    votes = decimal_votes(digits[:_READ_ANYWAY])
    numbers = parse_numbers(arrow.texts_of(digits), "." if votes > 0 else "," if votes else column.decimal)
    sides = np.array([(match["limit"] == ">") - (match["limit"] == "<") for match in readable.values()], float)
    numbers += sides * _BEYOND * np.where(numbers, np.abs(numbers), 1)
    others = {key: spelling for key, spelling in units.items() if key != wanted}
    return AnnotatedNumbers(
        positions=np.array([*readable, *converted], np.intp),
        numbers=np.append(numbers, list(converted.values())),
        limits=np.array([at for at, match in readable.items() if match["limit"]], np.intp),
        unit=units.get(wanted, unit if converted else ""),
        in_other_units=np.array([at for at, match in parts.items() if keys[match["unit"]] in others], np.intp),
        other_units=tuple(others.values()),
        flagged=np.array([at for at in flagged if at in readable], np.intp),
        converted=np.array(list(converted), np.intp),
    )


def unit_factors(unit: str) -> dict[str, float]:
    """The words that may follow a number in a column of this unit, each with what it multiplies the number by."""
    if not unit:
        return dict.fromkeys(sorted(_USUAL_UNITS), 1)
    wanted = unit_named(unit)
    others = {
        word: own.size / wanted.size
        for word, own in UNITS_BY_WORD.items()
        if wanted and own.quantity == wanted.quantity
    }
    return others | {normalized(unit): 1}
