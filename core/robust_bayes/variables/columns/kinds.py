"""Guessing a column's kind, and the reasons for setting one aside."""

import re
from typing import NamedTuple

import numpy as np

from ...arrays import Bools
from ...errors import Action, Remedy
from ...limits import MAX_STATES
from ...messages import Later, tr, tr_n
from ...options import Kind
from ...phrases import listed, quoted
from ...tables import arrow, days_of, without_accents
from .cell_texts import Entries

IDENTIFIER_WORDS = frozenset({"id", "identifier", "uid", "rowid", "caseid", "patientid", "rownames"})
AGE_WORDS = frozenset({"age", "alter", "edad", "idade", "leeftijd", "years"})
_FREE_TEXT_FROM = 20
_RUNNING_COUNT_FROM = 10
_MOST_STRAY_SPELLINGS = 200
_SAMPLE = 1000  # texts
_MOSTLY = 0.8
_FEWEST_DATES = 5  # fewer numbers of eight digits could be dates by chance
_DAY = r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
_MAY_NAME_A_MONTH = r"^\s*(\d+\D{3,22}\d{2,4}|\pL{3,}\.?[-/ ]\d\d?\D{1,4}\d{2,4})(\s*\pL\.|[ T,:]+\d\d?:\d.*)?\s*$"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|gmt|utc)?(?:[-+]\d\d?(?::?\d\d)?)?"
_DATE = rf"(?i)^\s*(?:(?:{_DAY})(?:[ T,]+{_TIME})?|{_TIME})\s*$"
_DECLARED_ASIDE = {
    "text": Later("the file declares it as free text"),
    "date": Later("it holds dates or times"),
    "excluded": Later("the file says that it is not a variable"),
    "row names": Later("it holds row names"),
    "weight": Later("the file declares it as a weight"),
}


class Guess(NamedTuple):
    kind: Kind
    reason: str = ""
    remedy: Remedy | None = None


def guess_kind(entries: Entries, ordinal_max: int) -> Guess:
    name = entries.column.name
    declared = entries.column.declared.kind
    numeric = not entries.words.any()
    few_numbers = entries.distinct_numbers(ordinal_max) <= ordinal_max
    use_anyway = Remedy(Action.USE_COLUMN, (name,), ("continuous" if numeric and not few_numbers else "nominal",))
    if declared in _DECLARED_ASIDE:
        return Guess("ignored", _DECLARED_ASIDE[declared](), use_anyway)
    if declared == "nominal" or entries.matching.zeros:
        return Guess("nominal")
    if numeric:
        if _holds_dates_as_numbers(entries):
            return Guess("ignored", _DECLARED_ASIDE["date"](), use_anyway)
        if not declared and (reason := _why_identifier(entries, few_numbers)):
            return Guess("ignored", reason, use_anyway)
        return Guess("ordinal" if few_numbers and declared != "continuous" else "continuous")
    worded = entries.cases(entries.words)
    words = entries.distinct_words()
    if declared or (not few_numbers and 2 * worded < entries.observed and words <= _FREE_TEXT_FROM):
        return Guess("ignored", stray_words(entries), missing_words_remedy(entries))
    if holds_dates(entries):
        return Guess("ignored", _DECLARED_ASIDE["date"](), use_anyway)
    values = words + entries.distinct_numbers(entries.observed)
    if values > _FREE_TEXT_FROM and 2 * values > entries.observed_rows:
        reason = tr("it looks like an identifier or free text ({number:,} distinct values)", number=values)
        return Guess("ignored", reason, use_anyway)
    if values > MAX_STATES:
        reason = tr(
            "it has {number:,} distinct values, and the limit is {limit:,} categories", number=values, limit=MAX_STATES
        )
        return Guess("ignored", reason)
    return Guess("nominal")


def stray_words(entries: Entries) -> str:
    """Name the cells of a numeric column that are not numbers."""
    return tr("it holds numbers, but also words in {cells}", cells=cells_text(entries, entries.words))


def cells_text(entries: Entries, texts: Bools) -> str:
    shown = np.flatnonzero(texts)[:6]
    first = [int(np.argmax(entries.column.codes == position)) + 1 for position in shown]
    cells = [
        tr("{text} (case {case:,})", text=quoted(text.strip()), case=case)
        for text, case in zip(entries.texts(shown), first, strict=True)
    ]
    return tr_n(
        "{count} cell, such as {examples}",
        "{count} cells, such as {examples}",
        entries.cases(texts),
        examples=listed(cells),
    )


def missing_words_remedy(entries: Entries) -> Remedy | None:
    if entries.words.sum() > _MOST_STRAY_SPELLINGS:
        return None
    return Remedy(Action.DECLARE_MISSING, (entries.column.name,), tuple(entries.spellings(entries.words)))


def _holds_dates_as_numbers(entries: Entries) -> bool:
    """Such as 20261231."""
    sample = np.flatnonzero(~entries.gaps[:_SAMPLE])
    numbers = entries.numbers[sample]
    if len(sample) < _FEWEST_DATES or np.mean((numbers >= 1900_01_01) & (numbers <= 2099_12_31)) < _MOSTLY:
        return False
    return bool(np.mean(~np.isnan(days_of(entries.texts(sample), None))) >= _MOSTLY)


def holds_dates(entries: Entries) -> bool:
    if _holds_dates_as_numbers(entries):
        return True
    sample = np.flatnonzero(entries.words)[:_SAMPLE]
    if not any(char.isdigit() for text in entries.texts(sample) for char in text):
        return False  # without compiling the pattern for every column
    texts = arrow.take(entries.column.texts, sample)
    counts = entries.column.counts[sample]
    dates = arrow.matching(texts, _DATE)
    may_be_dates = arrow.matching(texts, _MAY_NAME_A_MONTH)
    if counts[dates].sum() < _MOSTLY * counts.sum() <= counts[dates | may_be_dates].sum():
        dates = dates | ~np.isnan(days_of(texts.to_pylist(), None))
    return bool(counts[dates].sum() >= _MOSTLY * counts.sum() and 2 * entries.cases(entries.words) > entries.observed)


def words_of_name(name: str) -> list[str]:
    """In lower case and without accents. A capital may start a word, as in "DaysToDeath"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", without_accents(spaced)) or [""]


def _why_identifier(entries: Entries, few_numbers: bool) -> str:
    words = words_of_name(entries.column.name)
    named_id = bool({words[0], words[-1]} & IDENTIFIER_WORDS)
    rows = entries.observed_rows
    if named_id and (not few_numbers or 2 * entries.distinct_numbers(rows) > rows):
        return tr("it is named as an identifier")
    numbers = entries.numbers
    spans_rows = rows > _RUNNING_COUNT_FROM and np.nanmax(numbers) == np.nanmin(numbers) + (rows - 1)
    may_be_a_count = spans_rows and AGE_WORDS.isdisjoint(words) and not np.nansum(numbers % 1)
    if may_be_a_count and entries.distinct_numbers(rows) == rows:
        return tr("it is a running count, which identifies the cases")
    return ""
