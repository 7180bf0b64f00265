"""The likely way from a new file's values to a model's: another unit, other codes, or numbers for bands."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...formulas import name_in_formula, text_in_formula
from ...phrases import number_text
from ...tables import normalized, parse_number
from .variable import Variable
from .vocabulary import band_of, synonyms_among


class Conversion(NamedTuple):
    """The second unit is `factor` times the first, plus `offset`. `hint` is a pattern for the variable's name."""

    factor: float
    first: str
    second: str
    hint: str = ""
    offset: float = 0
    is_reversed: bool = False

    def applied(self, numbers: Floats) -> Floats:
        return (numbers - self.offset) / self.factor if self.is_reversed else numbers * self.factor + self.offset

    def formula(self, column: str) -> str:
        name = name_in_formula(column)
        factor = number_text(self.factor)
        offset = number_text(self.offset)
        if self.is_reversed:
            return f"({name} - {offset}) / {factor}" if self.offset else f"{name} / {factor}"
        return f"{name} * {factor}" + (f" + {offset}" if self.offset else "")

    @property
    def units(self) -> tuple[str, str]:
        return (self.second, self.first) if self.is_reversed else (self.first, self.second)


_CONVERSIONS = (
    Conversion(100, "a share", "per cent", "%|percent|pct|fraction|eject"),
    Conversion(100, "m", "cm", "height|length"),
    Conversion(10, "cm", "mm", "size|diam"),
    Conversion(10, "g/dL", "g/L", "h[ae]+moglobin|hgb|hb|albumin|protein"),
    Conversion(1000, "kg", "g", "weight|mass"),
    Conversion(18, "mmol/L", "mg/dL", "glu|sugar|plas"),
    Conversion(7.5, "kPa", "mmHg", "pres|bp|systol|diastol|pa?c?o2|map"),
    Conversion(38.67, "mmol/L", "mg/dL", "chol|ldl|hdl"),
    Conversion(88.4, "mg/dL", "µmol/L", "creat"),
    Conversion(88.57, "mmol/L", "mg/dL", "trig"),
    Conversion(17.1, "mg/dL", "µmol/L", "bili"),
    Conversion(2.2046, "kg", "lb", "weight|mass"),
    Conversion(2.54, "inches", "cm", "height|length|waist"),
    Conversion(1.8, "°C", "°F", "temp|fever", 32),
    Conversion(12, "years", "months", "age|time|durat"),
    Conversion(365.25, "years", "days", "age|time|durat"),
    Conversion(60, "hours", "minutes", "time|durat"),
    Conversion(7, "weeks", "days", "time|durat|gest"),
)


def conversions_for(variable: Variable) -> Iterator[tuple[Conversion, bool]]:
    """Each conversion both ways round, with whether the variable's name or unit suggests it."""
    words = normalized(f"{variable.name} {variable.label} {variable.unit}")
    for conversion in _CONVERSIONS:
        is_hinted = bool(re.search(rf"(?<![a-z])({conversion.hint})", words))
        yield from ((conversion._replace(is_reversed=back), is_hinted) for back in (False, True))


def likely_recoding(variable: Variable, values: Sequence[str]) -> dict[str, str]:
    """The state for each of a file's values, where they are synonyms of the states or their codes moved together."""
    states = [variable.spelling_of(at) for at in range(len(variable.labels))]
    meanings = synonyms_among([*values, *states])
    by_meaning = {meanings[state]: label for state, label in zip(states, variable.labels, strict=True) if meanings}
    if len(by_meaning) == len(states) and all(meanings[value] in by_meaning for value in values):
        return {value: _spelled(variable, states, by_meaning[meanings[value]]) for value in values}
    old, new = ([parse_number(text) for text in texts] for texts in (states, values))
    if None in (*old, *new) or len(old) != len(new):
        return {}
    pairs = zip(np.argsort(np.array(new, float)).tolist(), np.argsort(np.array(old, float)).tolist(), strict=True)
    moves = {(values[at], states[to]): (new[at] or 0) - (old[to] or 0) for at, to in pairs}
    return dict(moves.keys()) if len(set(moves.values())) == 1 else {}


def _spelled(variable: Variable, spellings: Sequence[str], label: str) -> str:
    spelling = spellings[variable.labels.index(label)]
    return label if normalized(label) == spelling else spelling


def banding_formula(variable: Variable, column: str) -> str:
    """A formula that puts numbers into the variable's states, if those are bands such as "<=20" and "20-50"."""
    spellings = [variable.spelling_of(at) for at in range(len(variable.labels))]
    bands = sorted((band, spelling) for spelling in spellings if (band := band_of(spelling)))
    if len(bands) < max(len(spellings), 2):
        return ""
    formula = text_in_formula(bands[-1][1])
    for (band, spelling), (above, _) in reversed(list(pairwise(bands))):
        is_open = not band.has_high or (band.high == above.low and above.has_low and band.low > -np.inf)
        limit = f"< {number_text(above.low)}" if is_open or band.high < above.low else f"<= {number_text(band.high)}"
        formula = f"if({name_in_formula(column)} {limit}, {text_in_formula(spelling)}, {formula})"
    return formula
