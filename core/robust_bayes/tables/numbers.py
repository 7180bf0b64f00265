"""Numbers as people write them: with either decimal mark, grouped digits, a currency or per cent sign."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from ..errors import RocError
from ..options import DecimalMark
from ..phrases import quoted
from . import arrow
from .spelling import trim

_SPACES = " \u00a0\u202f\u2009"
_UNIT = "[$€£¥₹%]"


def _pattern(decimal: str, group: str) -> str:
    groups = f"[{group}'’{_SPACES}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+|[1-9][0-9]?(?:{groups}[0-9]{{2}})+{groups}[0-9]{{3}})"
    digits = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    unit = f"{_UNIT}[{_SPACES}]?"
    return f"^(?:[-+−]?(?:{unit})?|{unit}[-−]){digits}(?:[{_SPACES}]?{_UNIT})?$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_POINT, _COMMA = (re.compile(_PATTERNS[mark]) for mark in ".,")
_SAMPLE = 500


def is_number(text: str) -> bool:
    """Whether `text` is a number under either decimal mark."""
    plain = trim(text)
    return bool(_POINT.match(plain) or _COMMA.match(plain))


def parse_numbers(texts: arrow.Texts, decimal: DecimalMark) -> Floats:
    """The value of each text, or NaN where it is not a finite number."""
    values = np.full(len(texts), np.nan)
    if len(texts) == 0:
        return values
    rest = np.arange(len(texts))
    if decimal == ".":
        # The usual column is plain numbers and a few markers, which need no regular expression.
        bounds, data = arrow.edges(texts)
        plain = bounds[1:] > bounds[:-1]
        if plain.any():
            plain &= data[bounds[1:] - 1] - np.uint8(ord("0")) < 10
            try:
                chosen = texts if plain.all() else arrow.take(texts, rest[plain])
                pc.cast(chosen[:_SAMPLE], pa.float64())  # a cast is slow to fail
                values[plain] = arrow.to_numpy(pc.cast(chosen, pa.float64()), np.float64)
                rest = rest[~plain]
            except pa.ArrowInvalid:
                pass
    if len(rest):
        others = arrow.trimmed(arrow.take(texts, rest))
        numeric = np.flatnonzero(arrow.matching(others, _PATTERNS[decimal]))
        if len(numeric):
            digits = pc.replace_substring(arrow.take(others, numeric), "−", "-")
            digits = pc.replace_substring_regex(digits, f"[^-0-9eE{decimal}]", "")
            digits = pc.replace_substring(digits, ",", ".")
            values[rest[numeric]] = arrow.to_numpy(pc.cast(digits, pa.float64()), np.float64)
    values[np.isinf(values)] = np.nan
    return values


def parse_number(text: str, usual: DecimalMark = ".") -> float | None:
    """A number that the user typed, with the decimal mark that it shows, or else the usual one."""
    plain = trim(text)
    if not is_number(plain):
        return None
    mark: DecimalMark = "," if not _POINT.match(plain) else usual if _COMMA.match(plain) else "."
    value = float(parse_numbers(arrow.texts_of([plain]), mark)[0])
    return None if np.isnan(value) else value


def parse_fraction(text: str) -> float | None:
    """A typed number, a fraction such as 1/3, or a percentage."""
    above, slash, below = text.partition("/")
    value, divisor = parse_number(above), parse_number(below) if slash else 100 if "%" in text else 1
    return value / divisor if value is not None and divisor else None


def parse_number_list(text: str) -> tuple[float, ...]:
    """Typed numbers, parted by semicolons, spaces or commas. Beside the first two, a comma is a decimal mark."""
    parts = re.split(r"[,;]?\s+|;", text.strip()) if re.search(r"[;\s]", text.strip()) else text.split(",")
    values = [parse_number(part) for part in parts if trim(part)]
    if None in values:
        raise RocError(f"{quoted(text)} is not a list of numbers. Type one such as 10; 20; 35.5.")
    return tuple(value for value in values if value is not None)


def marked_numbers(texts: arrow.Texts) -> list[str]:
    """A sample of the texts that hold a comma or a point, those with a comma first."""
    sample: list[str] = []
    data = arrow.edges(texts)[1] if len(texts) else np.empty(0)
    for mark in ",.":
        source = texts if mark == "," or sample else texts[: 10 * _SAMPLE]
        if (data[: len(data) if source is texts else 100 * _SAMPLE] == ord(mark)).any():
            holding = np.flatnonzero(arrow.to_mask(pc.match_substring(source, mark)))
            sample += arrow.take(source, holding[:_SAMPLE]).to_pylist()
    return [trim(text) for text in sample]


def decimal_votes(sample: Iterable[str]) -> int:
    """Numbers that can only have a decimal point, less those that can only have a decimal comma."""
    return sum(bool(_POINT.match(text)) - bool(_COMMA.match(text)) for text in sample)


def ambiguous_number(sample: Sequence[str], mark: str) -> str | None:
    """A number such as 1,234 whose value depends on the decimal mark."""
    return next((text for text in sample if mark in text and _POINT.match(text) and _COMMA.match(text)), None)
