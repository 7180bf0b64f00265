"""Notes on what was taken for a gap, what perhaps should be, and which spellings were joined."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ...arrays import Floats
from ...errors import Action, Note, Remedy
from ...messages import numeral, tr, tr_n
from ...phrases import code_with_label, listed, named, number_text, quoted, short_number
from ...tables import (
    CURRENCIES,
    Column,
    arrow,
    has_short_years,
    is_number,
    latest_short_year,
    normalized,
    placeholders_among,
    trim,
)
from .cell_texts import Entries, typed_key
from .states import Value

_REFUSAL_CODES = (
    {7, 8, 9},
    {66, 77, 88, 96, 97, 98, 99},
    {666, 777, 888, 996, 997, 998, 999},
    {7777, 8888, 9997, 9998, 9999},
)
_LONGEST_SCALE = 12
_MANY_ZEROS = 5
_FEWEST_FOR_A_SLIP = 20  # distinct numbers
_SLIP_GAP = 3  # times the range of the other numbers
_MAY_BE_NO_DATE = r"9999|8888|000[01]|1753|1800|1899|1900|99\D99|00\D00"  # a quick sieve
SUSPICIOUS_WORDS = frozenset(
    {"none", "-", "--", "---", "–", "—", "*", "..", "...", "??", "unknown", "unk", "missing", "nil"}
    | {"n.a.", "n.a", "n.d.", "nd", "dk", "don't know", "refused", "no answer", "not known", "not recorded"}
    | {"not available", "not applicable", "not asked", "undefined"}
)


def gap_counts(entries: Entries) -> Counter[str]:
    """The gaps of a column by the code that marks them, each code under its commonest spelling."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in entries.spellings(entries.gaps).most_common():
        counts[spelling.setdefault(typed_key(text, False), text)] += count
    return counts


def gap_note(column: Column, counts: Counter[str]) -> Note:
    name = column.name
    shown = ((code_with_label(code, column.declared.labels), count) for code, count in counts.most_common())
    parts = (
        f"{numeral(count)} × {quoted(code)}" if code else tr_n("{count} empty", "{count} empty", count)
        for code, count in shown
    )
    # Only a word such as NA could be a real state.
    words = tuple(code for code in counts if code.isalpha())
    remedy = Remedy(Action.KEEP_MARKER, (name,), words) if words else None
    gaps = listed(parts, 20)
    text = tr("Counted as missing in {column}: {gaps}.", column=quoted(name), gaps=gaps)
    return Note(text, remedy, kind="gaps", subject=name, brief=f"{quoted(name)}: {gaps}.")


def suspicious_codes(entries: Entries, values: Sequence[Value], continuous: bool) -> dict[str, int]:
    """Values that often stand for a gap, with their numbers of cases."""
    words = (value for value in values if value.spellings and normalized(value.label) in SUSPICIOUS_WORDS)
    suspects = {value.label: value.spellings.total() for value in words}
    numbers = entries.numbers
    if np.isnan(numbers).all():
        return suspects
    least = float(np.nanmin(numbers))
    most = float(np.nanmax(numbers))
    suspects |= {str(code): entries.cases(numbers == code) for code in _refusal_codes(numbers, least, most)}
    for code in {least, most} if least < most else ():
        nines = set(number_text(abs(code))) == {"9"}
        if code % 1 or not (nines or code == least <= 0):
            continue
        others = numbers[numbers != code]
        low = float(np.nanmin(others))
        high = float(np.nanmax(others))
        distance = max(low - code, code - high)
        spread = high - low
        cases = entries.cases(numbers == code)
        if nines:
            odd = distance > max(spread / 4, 2) or code < 0 <= low
        elif code < 0:
            odd = cases > 1 and (distance > spread > 0 or (low >= 0 and (continuous or distance > 1)))
        else:
            # A long tail hides the gap above 0 from the spread, but not from the middle value.
            room = min(spread / 6, float(np.nanmedian(others)) / 4) if cases >= _MANY_ZEROS else spread / 6
            odd = continuous and 1 < cases < entries.observed / 2 and distance > max(room, 1)
        if odd:
            suspects[number_text(code)] = cases
    return suspects


def slip_notes(entries: Entries, suspects: Collection[str]) -> list[Note]:
    """A largest number that stands far apart, also by its logarithm, as when a decimal point was left out."""
    numbers = entries.numbers[~np.isnan(entries.numbers)]
    if len(numbers) < _FEWEST_FOR_A_SLIP:
        return []
    top = float(numbers.max())
    others = numbers[numbers < top]
    highest = float(others.max(initial=-np.inf))
    if not 0 < highest < top - _SLIP_GAP * (highest - float(numbers.min())):
        return []
    is_top = entries.numbers == top
    middle = max(float(np.median(others)), 0)
    if number_text(top) in suspects or entries.cases(is_top) > 1 or top / highest * (middle / highest) ** 2 < 1:
        return []
    name = entries.column.name
    cells = tuple(entries.spellings(is_top))
    text = tr(
        "{name} holds {value} once, and otherwise nothing above {highest}. If that is a slip, it distorts odds ratios.",
        name=quoted(name),
        value=named(cells),
        highest=short_number(highest),
    )
    return [Note(text, Remedy(Action.DECLARE_MISSING, (name,), cells), warning=True, kind="slip", subject=name)]


def suspicious_dates(entries: Entries) -> dict[str, int]:
    """The texts that programs write for no date, with their numbers of cases."""
    spellings = entries.spellings(entries.words & arrow.matching(entries.column.texts, _MAY_BE_NO_DATE))
    return {text: spellings[text] for text in placeholders_among(list(spellings))}


def century_notes(entries: Entries) -> list[Note]:
    if not has_short_years(entries.texts(np.flatnonzero(entries.words)[:100])):
        return []
    name = entries.column.name
    latest = latest_short_year()
    text = tr(
        "{name} has years without their century. They are read as {first_year} to {last_year}.",
        name=quoted(name),
        first_year=latest - 99,
        last_year=latest,
    )
    return [Note(text, kind="century", subject=name)]


def _refusal_codes(numbers: Floats, least: float, most: float) -> list[int]:
    """Codes such as 8 and 9, or 97 and 98, that stand apart above a scale."""
    family = next((codes for codes in _REFUSAL_CODES if most in codes), None)
    if family is None or not least >= 0 or np.nansum(numbers % 1):
        return []
    present = set(numbers[~np.isnan(numbers)].astype(int).tolist())
    codes = sorted(present & family)
    scale = present - family
    if len(scale) < 2:
        return []
    if most > 9:
        is_apart = max(scale) <= _LONGEST_SCALE or (len(codes) > 1 and 2 * max(scale) < codes[0])
    else:  # a count that starts at 0 may well have one large value
        is_apart = max(scale) + 1 < codes[0] and len(scale) == max(scale) - least + 1 and (least == 1 or len(codes) > 1)
    return codes if is_apart else []


def suggestion_notes(suspects: Iterable[tuple[str, dict[str, int]]]) -> list[Note]:
    """One note for each suspicious code, naming the columns that hold it."""
    by_code: dict[str, dict[str, int]] = defaultdict(dict)
    for name, codes in suspects:
        for code, cases in codes.items():
            by_code[code][name] = cases
    notes = []
    for code, columns in by_code.items():
        where = listed((f"{quoted(name)} ({numeral(cases)})" for name, cases in columns.items()), 20)
        text = tr(
            "{code} may be a missing code. It is read as a real value in {columns}.", code=quoted(code), columns=where
        )
        remedy = Remedy(Action.DECLARE_MISSING, tuple(columns), (code,))
        notes.append(Note(text, remedy, warning=True, kind="suspicious code", subject=code))
    return notes


def unit_notes(entries: Entries) -> list[Note]:
    """12% is 0.12, so a bare 15 beside it is probably a slip."""
    texts = entries.column.texts
    if not (arrow.edges(texts)[1] == ord("%")).any():
        return []
    signed = arrow.containing(texts, "%")
    bare = np.flatnonzero(~signed & (entries.numbers > 1))
    if not len(bare) or np.isnan(entries.numbers[signed]).all():
        return []
    text = tr(
        "{name} has numbers both with and without a per cent sign. 12% is read as 0.12, but {values} as written.",
        name=quoted(entries.column.name),
        values=named(entries.texts(bare[:3])),
    )
    return [Note(text, warning=True, kind="per cent", subject=entries.column.name)]


def _is_joined(value: Value, is_nominal: bool) -> bool:
    """Whether spellings were joined that the user may mean to be apart, which 1 and 1.0 never are."""
    if len(value.spellings) < 2 or not all(map(is_number, value.spellings)):
        return len(value.spellings) > 1
    # As codes, 250.1 and 250.10 differ; as amounts, only $5 and €5 do.
    unimportant = r"[.,]0*$" if is_nominal else f"[^{CURRENCIES}]"
    return len({re.sub(unimportant, "", trim(text)) for text in value.spellings} - {""}) > 1


def spelling_notes(name: str, values: Sequence[Value], is_nominal: bool) -> list[Note]:
    notes = []
    if joined := [value for value in values if _is_joined(value, is_nominal)]:
        groups = [
            tr("{value} as {category}", value=named(sorted(value.spellings), 4), category=quoted(value.label))
            for value in joined[:5]
        ]
        groups += [tr("and more")] if len(joined) > 5 else []
        text = tr(
            "In {name}, spellings that differ only in letter case, padding or form are read as one category: {groups}.",
            name=quoted(name),
            groups="; ".join(groups),
        )
        notes.append(Note(text, Remedy(Action.KEEP_SPELLINGS, (name,)), kind="spellings", subject=name))
    keys = {value.key for value in values}
    if stopped := [value.label for value in values if value.key[-1:] in tuple(".,;") and value.key[:-1] in keys]:
        text = tr(
            "In {name}, only the last mark sets {values} apart from another category. If they are one, rename it.",
            name=quoted(name),
            values=named(stopped),
        )
        notes.append(Note(text, warning=True, kind="last mark", subject=name))
    undeclared = [value.label for value in values if not value.declared]
    if 0 < len(undeclared) < len(values):
        text = tr(
            "{name} holds {values}, which the file does not declare, as further categories.",
            name=quoted(name),
            values=named(undeclared),
        )
        notes.append(Note(text, warning=True, kind="undeclared", subject=name))
    return notes
