"""Numbers as people write them: with either decimal mark, grouped digits, a currency or per cent sign."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Bools, Floats, pieces
from ..errors import RocError
from ..messages import tr, with_local_marks
from ..options import DecimalMark
from ..phrases import quoted
from . import arrow
from .spelling import trim

_SPACES = " \u00a0\u202f\u2009"
CURRENCIES = "$€£¥₹"
_UNIT = f"[{CURRENCIES}%]"


def _pattern(decimal: str, group: str) -> str:
    groups = f"[{group}'’{_SPACES}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+|[1-9][0-9]?(?:{groups}[0-9]{{2}})+{groups}[0-9]{{3}})"
    digits = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    unit = f"{_UNIT}[{_SPACES}]?"
    return f"^(?:[-+−]?(?:{unit})?|{unit}[-−]){digits}(?:[{_SPACES}]?{_UNIT})?$"


NUMBER_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_FULL_WIDTH_OFFSET = 0xFEE0
_OTHER_SIGNS = {ord(sign) + _FULL_WIDTH_OFFSET: sign for sign in ".,+-%<>="} | {0x066B: ".", 0x066C: ",", 0x066A: "%"}
_OTHER_DIGIT = rf"[^\P{{Nd}}0-9]|[{''.join(map(chr, _OTHER_SIGNS))}]"
_SAMPLE, _AT_ONCE = 500, 2**16
_PER_CENT_DIGITS = 13  # 12.3 / 100 is a hair off 0.123


def with_plain_digits(text: str) -> str:
    """Full-width, Arabic and other digits, and the signs that go with them, in ASCII. Powers and fractions stay."""
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text).translate(_OTHER_SIGNS)


def _marks(plain: str) -> str:
    """The decimal marks under which a trimmed text is a number."""
    plain = with_plain_digits(plain)
    return "".join(mark for mark, pattern in NUMBER_PATTERNS.items() if re.match(pattern, plain))


def is_number(text: str) -> bool:
    """Whether `text` is a number under either decimal mark."""
    return bool(_marks(trim(text)))


def parse_numbers(texts: arrow.Texts, decimal: DecimalMark) -> Floats:
    """The value of each text, or NaN where it is not a finite number."""
    values = np.full(len(texts), np.nan)
    if len(texts) > _AT_ONCE:
        for rows in pieces(len(texts), _AT_ONCE):
            values[rows] = parse_numbers(texts[rows], decimal)
        return values
    rest = ~_read_plain(texts, values) if decimal == "." else np.ones(len(texts), bool)
    if rest.any():
        positions = np.flatnonzero(rest)
        others = arrow.trimmed(arrow.take(texts, positions))
        if arrow.edges(others)[1].max(initial=0) > 127 and arrow.matching(others, _OTHER_DIGIT).any():
            others = arrow.texts_of(list(map(with_plain_digits, others.to_pylist())))
        if arrow.are_digits(arrow.edges(others)[1]).any():
            numeric = np.flatnonzero(arrow.matching(others, NUMBER_PATTERNS[decimal]))
            values[positions[numeric]] = _read_formatted(arrow.take(others, numeric), decimal)
    values[np.isinf(values)] = np.nan
    return values


def _read_formatted(numbers: arrow.Texts, decimal: DecimalMark) -> Floats:
    """Parse numbers with grouping, currency or per cent signs. 12% is 0.12, as in a spreadsheet."""
    digits = arrow.replaced(arrow.replaced(numbers, "−", "-"), f"[^-0-9eE{decimal}]", "")
    values = arrow.to_floats(arrow.replaced(digits, ",", "."))
    with np.errstate(over="ignore"):
        return np.where(arrow.containing(numbers, "%"), np.round(values / 100, _PER_CENT_DIGITS), values)


def _read_plain(texts: arrow.Texts, values: Floats) -> Bools:
    """Fast path: put plain numbers into `values` without a regular expression, and return their mask."""
    bounds, data = arrow.edges(texts)
    plain = bounds[1:] > bounds[:-1]
    if not plain.any():
        return plain
    plain &= arrow.are_digits(data.take(bounds[1:] - 1))
    is_all = plain.all()
    chosen = texts if is_all else arrow.take(texts, np.flatnonzero(plain))
    try:
        if len(chosen) > 4 * _SAMPLE:
            arrow.to_floats(chosen[:_SAMPLE])  # a cast is slow to fail
        values[slice(None) if is_all else plain] = arrow.to_floats(chosen)
    except ValueError:
        plain[:] = False
    return plain


@lru_cache(1024)  # the columns of a wide file share a few codes, which are each asked about many times
def parse_number(text: str, usual: DecimalMark = ".") -> float | None:
    """A number that the user typed, with the decimal mark that it shows, or else the usual one."""
    plain = trim(text)
    if not (marks := _marks(plain)):
        return None
    mark: DecimalMark = usual if usual in marks else "," if usual == "." else "."
    value = float(parse_numbers(arrow.texts_of([plain]), mark)[0])
    return None if np.isnan(value) else value


def as_in_any_language(text: str, extent: Sequence[float]) -> str:
    """Respells a number such as 15.024, typed in a language with a decimal comma, so that it has one reading.

    That is the language's, unless only the other lies in the `extent`.
    """
    if with_local_marks(".") != "," or _marks(text) != ".," or not re.search("[.,]", text):
        return text
    own, other = (parse_number(text, mark) or 0 for mark in (",", "."))
    is_other = len(extent) > 0 and extent[0] <= other <= extent[1] and not extent[0] <= own <= extent[1]
    value = other if is_other else own
    return with_local_marks(f"{value:.{4 + 2 * ('%' in text)}f}" if value % 1 else f"{value:.0f}")


def parse_fraction(text: str) -> float | None:
    """A typed number, a fraction such as 1/3, or a percentage."""
    above, slash, below = text.partition("/")
    value, divisor = parse_number(above), parse_number(below) if slash else 1
    return value / divisor if value is not None and divisor else None


def parse_number_list(text: str) -> tuple[float, ...]:
    """Typed numbers, separated by semicolons, spaces or commas.

    With the first two a comma is a decimal mark, and so is a single one in a language that writes them so.
    """
    has_decimal_commas = re.search(r"[;\s]", text.strip()) or (text.count(",") == 1 and with_local_marks(".") == ",")
    parts = re.split(r"[,;]?\s+|;", text.strip()) if has_decimal_commas else text.split(",")
    values = [parse_number(part) for part in parts if trim(part)]
    if None in values:
        raise RocError(tr("{text} is not a list of numbers. Type one such as 10; 20; 35.5.", text=quoted(text)))
    return tuple(value for value in values if value is not None)


def marked_numbers(texts: arrow.Texts) -> list[str]:
    """A sample of the texts that hold a comma, then of those with a point (few, if there are no commas)."""
    has_comma = bool((arrow.edges(texts)[1] == ord(",")).any())
    if not has_comma and not (arrow.edges(texts[: 10 * _SAMPLE])[1] == ord(".")).any():
        return []
    searches = [(texts, ",", _SAMPLE), (texts, ".", _SAMPLE)] if has_comma else [(texts[: 10 * _SAMPLE], ".", 20)]
    samples = (arrow.take(some, np.flatnonzero(arrow.containing(some, mark))[:most]) for some, mark, most in searches)
    return [trim(text) for sample in samples for text in sample.to_pylist()]


def decimal_votes(sample: Iterable[str]) -> int:
    """Numbers that can only have a decimal point, less those that can only have a decimal comma."""
    return sum(("." in _marks(text)) - ("," in _marks(text)) for text in sample)


def ambiguous_number(sample: Sequence[str], mark: str) -> str | None:
    """A number such as 1,234 whose value depends on the decimal mark."""
    return next((text for text in sample if mark in text and _marks(text) == ".,"), None)
