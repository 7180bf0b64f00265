"""When each case was: by a column of dates or numbers, or by the order of the rows."""

import re
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import Note, RocError
from ...messages import numeral, tr, tr_n
from ...phrases import named, quoted
from ...tables import Column, Table, arrow, days_of, is_day_first, parse_number
from ..columns.cell_texts import Entries
from ..columns.kinds import holds_dates
from ..columns.variable import Matching

_EPOCH = date(1970, 1, 1).toordinal()
_SAMPLE = 100
_CLOCK = r"(\d\d?):(\d\d)(?::(\d\d))?[\d.,]*\s*([ap]m)?"


@dataclass(frozen=True, eq=False)
class Timeline:
    """`times` are days since 1970 where it `is_dated`, and NaN for none. `period` marks the reference period."""

    times: Floats
    column: Column | None = None
    is_dated: bool = False
    day_first: bool | None = None
    notes: tuple[Note, ...] = ()
    period: Bools | None = None

    @property
    def name(self) -> str:
        return self.column.name if self.column else tr("row")

    def text(self, case: int) -> str:
        return self.column.cell(case) if self.column else numeral(case + 1)

    def within(self, first: str | None, last: str | None) -> "Timeline":
        """With the period from one typed time to another, both included. A date stands for its whole day."""
        times = np.floor(self.times) if self.is_dated else self.times
        return replace(self, period=(times >= self._typed(first, -np.inf)) & (times <= self._typed(last, np.inf)))

    def _typed(self, text: str | None, otherwise: float) -> float:
        if not text:
            return otherwise
        end = quoted(text)
        if self.is_dated:
            day_first = is_day_first([text]) if self.day_first is None else self.day_first
            if day_first is None:
                raise RocError(
                    tr("{date} could have the day or the month first. Write it as year-month-day.", date=end)
                )
            if not np.isnan(day := days_of([text], day_first).item()):
                return float(day - _EPOCH)
            fault = tr("The reference period is bounded by {text}, and a date such as 2024-03-31 is needed.", text=end)
        elif (number := parse_number(text)) is not None:
            return number
        elif self.column:
            fault = tr("The reference period is bounded by {text}, and a number is needed.", text=end)
        else:
            fault = tr(
                "The reference period is bounded by {text}, and a row's number is needed. For dates, name their "
                "column.",
                text=end,
            )
        raise RocError(fault)


def timeline_of(table: Table, name: str | None, usual_day_first: bool | None = None) -> Timeline:
    """`usual_day_first` settles dates that could be read either way round."""
    if name is None:
        return Timeline(np.arange(1.0, len(table) + 1))
    column = table.column(name)
    entries = Entries(column, Matching())
    title = quoted(column.name)
    known = np.flatnonzero(~entries.gaps)
    times = np.full(len(entries.gaps), np.nan)
    numbers = entries.numbers[known]
    are_dates_as_numbers = not entries.words.any() and holds_dates(entries)
    words = known if np.isnan(numbers).any() or are_dates_as_numbers else known[:_SAMPLE]
    (texts, which_day), (clocks, which_clock) = _dates_and_clocks(arrow.take(column.texts, words))
    day_first = is_day_first(texts)
    day_first = usual_day_first if day_first is None else day_first
    days = days_of(texts, day_first)[which_day]
    is_dated = are_dates_as_numbers or bool(np.isnan(days).sum() < np.isnan(numbers).sum())
    if is_dated and day_first is None:
        text = tr(
            "The dates in {column} could have the day or the month first. Write them as year-month-day, or go by the "
            "order of the rows.",
            column=title,
        )
        raise RocError(text)
    times[known] = days - _EPOCH + np.array(list(map(_part_of_day, clocks)))[which_clock] if is_dated else numbers
    unplaced = int(np.isnan(times[column.codes]).sum())
    if unplaced == len(table):
        raise RocError(tr("{column} holds no dates and no numbers: {values}.", column=title, values=named(texts, 3)))
    text = tr_n(
        "{column} gives no time for {count} case, so they are in no period and no chart.",
        "{column} gives no time for {count} cases, so they are in no period and no chart.",
        unplaced,
        column=title,
    )
    shows_order = any(re.match(r"\s*\d\d?[-/.]\d", cell) for cell in texts[:_SAMPLE])
    notes = (Note(text, warning=True),) if unplaced else ()
    return Timeline(times[column.codes], column, is_dated, day_first if shows_order else None, notes)


def _dates_and_clocks(texts: arrow.Texts) -> list[tuple[list[str], Ints]]:
    """Cuts each text before its hour. A million moments have few distinct dates and clock times, so those are read."""
    bounds, data = arrow.edges(texts)
    colons = arrow.positions_of(texts, ":")
    cuts = bounds[:-1] + colons
    for _ in range(2):
        cuts -= (cuts > bounds[:-1]) & arrow.are_digits(data.take(cuts - 1, mode="clip"))
    halves = arrow.cut_at(texts, np.where(colons < 0, bounds[1:], cuts))
    return [(own.to_pylist(), which) for own, which in map(arrow.distinct, halves)]


def _part_of_day(text: str) -> float:
    if not (match := re.search(_CLOCK, text.lower())):
        return 0.0
    hour = int(match[1]) % 12 + 12 * (match[4] == "pm") if match[4] else int(match[1])
    return min(3600 * hour + 60 * int(match[2]) + int(match[3] or 0), 86399) / 86400
