"""Dates as they are written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date

import numpy as np

from ..arrays import Floats
from ..errors import RocError
from ..messages import tr
from ..phrases import quoted
from .months import month_numbers
from .spelling import without_accents

DAYS_A_YEAR = 365.25
_YEAR = r"(?P<year>\d{4}|\d\d)(?![\d:])"
_MONTH_NAME = r"(?P<month>[^\W\d_]{3,})\.?"
_DAY = r"(?P<day>\d\d?)(?:(?:st|nd|rd|th|er|o)\b)?"
_YEAR_FIRST = r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d)"
_WITHOUT_MARKS = r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>\d\d)(?:[.,]0+)?$"
_IN_THOUSANDS = r"^(\d\d)[,.' ](\d{3})[,.' ](\d{3})"  # as a spreadsheet shows 20261231
_YEAR_LAST = rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}"
_WITH_A_NAME = (
    rf"{_DAY}[-/. ]*(?:de |of )?{_MONTH_NAME}[-/, ]*(?:del? )?{_YEAR}",
    rf"{_MONTH_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
    rf"(?P<year>\d{{4}})[-/. ]+{_MONTH_NAME}[-/ ]+(?P<day>\d\d?)(?!\d)",
)
_PLACEHOLDER = r"\s*((9999|8888|0000)\D\d\d?\D\d\d?|\d\d?\D\d\d?\D(9999|8888|0000)|(99|00)[^\d:]\4\D\4)(?!\d)"
_EPOCHS = (date(1, 1, 1), date(1753, 1, 1), date(1800, 1, 1), date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1))
_FEWEST_TO_SHOW_AN_ORDER = 20


def latest_short_year() -> int:
    """A two-digit year is read as one of the hundred that end with this."""
    return date.today().year + 1


def _may_start_with_the_year(dates: Sequence[re.Match[str]]) -> bool:
    """In 18-03-23 either end could be the year. Among many dates, the days vary more than a study's years."""
    short = [match for match in dates if len(match["year"]) == 2]
    firsts = {int(match["first"]) for match in short}
    lasts = {int(match["year"]) for match in short}
    if not short or max(lasts) > 31 or min(lasts) == 0:
        return False
    if any(len(match["first"]) == 1 for match in short):
        return False
    return max(firsts) > 31 or (len(short) >= _FEWEST_TO_SHOW_AN_ORDER and len(firsts) < len(lasts))


def _with_the_year_last(texts: Iterable[str]) -> list[re.Match[str]]:
    matches = (re.match(_YEAR_LAST, text.strip()) for text in texts)
    return [match for match in matches if match and not re.match(_PLACEHOLDER, match[0])]


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, as in 25/12/2026; None if the dates are ambiguous."""
    return _order_of(_with_the_year_last(texts))


def _order_of(dates: Sequence[re.Match[str]]) -> bool | None:
    if any(int(match["second"]) > 12 for match in dates):
        return False
    if _may_start_with_the_year(dates):
        return None
    return True if not dates or any(int(match["first"]) > 12 or match["mark"] == "." for match in dates) else None


def proven_day_first(name: str, texts: Iterable[str]) -> bool:
    """Whether the day comes first in the column with this name. Ambiguous dates are refused."""
    dates = _with_the_year_last(texts)
    day_then_month = next((each[0] for each in dates if int(each["first"]) > 12 >= int(each["second"])), None)
    month_then_day = next((each[0] for each in dates if int(each["second"]) > 12 >= int(each["first"])), None)
    if day_then_month and month_then_day:
        text = tr(
            "{name} has dates both ways round, as {one} and {other}. Write them as 2026-12-31.",
            name=quoted(name),
            one=quoted(day_then_month),
            other=quoted(month_then_day),
        )
        raise RocError(text)
    if (day_first := _order_of(dates)) is None:
        raise RocError(
            tr("In {name}, the dates could be read either way round. Write them as 2026-12-31.", name=quoted(name))
        )
    return day_first


def _parts(text: str, day_first: bool | None) -> dict[str, str]:
    """A date's year, month and day as they are written; nothing for other text."""
    plain = re.sub(_IN_THOUSANDS, r"\1\2\3", without_accents(text))
    if match := re.match(_YEAR_LAST, plain):
        day, month = match.group("second", "first") if day_first is False else match.group("first", "second")
        return {"year": match["year"], "month": month, "day": day}
    for pattern in (_YEAR_FIRST, _WITHOUT_MARKS, *_WITH_A_NAME):
        if match := re.match(pattern, plain):
            return match.groupdict()
    return {}


def _ordinal(parts: Mapping[str, str], months: Mapping[str, int], latest_year: int) -> float:
    with suppress(KeyError, ValueError):
        year = int(parts["year"])
        if len(parts["year"]) == 2:
            year = latest_year - (latest_year - year) % 100
        return date(year, months.get(parts["month"]) or int(parts["month"]), int(parts["day"])).toordinal()
    return np.nan


def days_of(texts: Sequence[str], day_first: bool | None) -> Floats:
    """Each date's ordinal day, and NaN for other text."""
    dates = [_parts(text, day_first) for text in texts]
    months = month_numbers({parts["month"] for parts in dates if parts and parts["month"].isalpha()})
    latest_year = latest_short_year()
    return np.array([_ordinal(parts, months, latest_year) for parts in dates], float)


def has_short_years(texts: Iterable[str]) -> bool:
    return any(len(_parts(text, None).get("year", "")) == 2 and not re.match(_PLACEHOLDER, text) for text in texts)


def placeholders_among(texts: Sequence[str]) -> list[str]:
    """The texts that programs write for no date, such as 9999-99-99 or the first day of their calendar."""
    epochs = {epoch.toordinal() for epoch in _EPOCHS}
    pairs = zip(texts, days_of(texts, is_day_first(texts)).tolist(), strict=True)
    return [text for text, day in pairs if day in epochs or re.match(_PLACEHOLDER, text)]
