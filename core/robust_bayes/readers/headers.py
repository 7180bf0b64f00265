"""Further header rows: question texts, sub-questions, units and import ids."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from ..tables import Declared, is_marker, is_number, trim
from .sample import Row, Sample

_MOST_ROWS, _FEWEST_CASES = 2, 6
_LONGEST_UNIT = 12
# What SurveyMonkey writes under a question that has no sub-questions.
_PLACEHOLDERS = frozenset({"response", "open-ended response"})


class Signs(NamedTuple):
    """Counts of a row's cells that no case could hold (strong), or that none does (weak)."""

    strong: int
    weak: int


def _value_counts(column: int, cases: Sequence[Row]) -> Counter[str]:
    return Counter(text for case in cases if column < len(case.cells) and (text := trim(case.cells[column])))


def _signs(row: Row, cases: Sequence[Row], sample: Sample) -> Signs:
    strong = weak = 0
    for column, text in row.filled():
        below = _value_counts(column, cases)
        if is_number(text) or is_marker(text) or text in below:
            return Signs(0, 0)
        is_categorical = 0 < 2 * len(below) <= below.total()
        most_words = max((len(value.split()) for value in below), default=0)
        is_prose = " " in text and (text.endswith(("?", ":")) or len(text.split()) > most_words)
        if (column in sample.numeric and below) or (is_categorical and is_prose):
            strong += 1
        elif is_categorical:
            weak += 1
    return Signs(strong, weak)


def _is_row_of_choices(header: Row, row: Row, cases: Sequence[Row]) -> bool:
    """Whether this is a survey's second header row: placeholders, sub-questions, and each tick box's own text.

    A ticked box holds that same text, so this row looks like a case that ticked every box.
    """
    names = [*map(trim, header.cells), *[""] * len(row.cells)]
    cells, placeholders, unlike, under_unnamed = row.filled(), 0, 0, 0
    for column, text in cells:
        below = _value_counts(column, cases)
        is_tick_box = below.keys() == {text}
        if is_number(text) or is_marker(text) or (text in below and not is_tick_box):
            return False
        placeholders += text.lower() in _PLACEHOLDERS
        unlike += not is_tick_box and 0 < 2 * len(below) <= below.total()
        under_unnamed += column > 0 and not names[column]
    blanks = set(range(len(header.cells))) - {column for column, _ in cells}
    lacks_id = any(len(_value_counts(column, cases)) == len(cases) for column in blanks)
    spans = sum(not name for name in names[1 : len(header.cells)])
    is_under_spans = 0 < under_unnamed == spans and (lacks_id or spans > 1 or unlike > 0)
    return placeholders + lacks_id > 1 or is_under_spans or (lacks_id and unlike >= 2 and 2 * unlike > len(cells))


def _holds_import_ids(row: Row) -> bool:
    return 2 * sum(text.startswith('{"ImportId"') for _, text in row.filled()) > len(row.filled())


def is_over_questions(rows: Sequence[Row]) -> bool:
    """Whether the first of three rows is a survey's header, which would pass for a title above the fuller second."""
    first, second, third = rows
    if _holds_import_ids(third) or _holds_import_ids(second):
        return len(first.cells) == len(second.cells)
    upper, lower = ({column for column, _ in row.filled()} for row in (first, second))
    are_words = not any(is_number(text) for row in (first, second) for _, text in row.filled())
    are_staggered = bool(upper - lower and lower - upper)
    return are_words and len(upper) > 1 and are_staggered and len(upper | lower) == len(third.cells)


def further_header_rows(header: Row, body: Sequence[Row], sample: Sample, are_expected: bool) -> tuple[int, bool]:
    """How many rows surely belong to the header, and whether the next may too."""
    for at, row in enumerate(body[:_MOST_ROWS]):
        if _holds_import_ids(row):
            return at + 1, False
    if len(body) < (2 if are_expected else _FEWEST_CASES):
        return int(len(body) > 1 and sum(text.lower() in _PLACEHOLDERS for _, text in body[0].filled()) > 1), False
    unnamed = {at for at in sample.used if 0 < at < len(header.cells) and not trim(header.cells[at])}
    under_unnamed = Row(0, [cell if at in unnamed else "" for at, cell in enumerate(body[0].cells)])
    has_spans = 0 < len(unnamed) <= 2 * sum(_signs(under_unnamed, body[1:], sample))
    for at, row in enumerate(body[:_MOST_ROWS]):
        signs, filled = _signs(row, body[at + 1 :], sample), len(row.filled())
        unlike = signs.strong + signs.weak
        is_sure = (signs.strong >= 2 and 2 * unlike > filled) or (are_expected and 2 * unlike >= filled > 0)
        is_sure |= 0 < filled == sample.words_over_numbers(row) == signs.strong and filled < len(sample.used)  # units
        is_sure |= has_spans and at == 0 and (len(unnamed) > 1 or 2 * unlike >= filled)
        is_sure |= at == 0 and _is_row_of_choices(header, row, body[1:])
        if not (is_sure or sample.is_subheader(row)):
            return at, signs.strong >= 1 and unlike >= 2 and 2 * unlike > filled
    return len(body[:_MOST_ROWS]), False


def apply_header_rows(names: Sequence[str], rows: Sequence[Row]) -> tuple[list[str], list[Declared]]:
    """The names, and the labels and units that further header rows give them."""
    names, labels, units = list(names), [""] * len(names), [""] * len(names)
    for number, row in enumerate(filterfalse(_holds_import_ids, rows)):
        cells = [" ".join(cell.split()) for cell in [*row.cells, *[""] * len(names)][: len(names)]]
        cells = ["" if cell.lower() in _PLACEHOLDERS else cell for cell in cells]
        if number == 0 and any(cell and not trim(name) for name, cell in zip(names[1:], cells[1:], strict=True)):
            names, labels = _joined(names, cells)
        elif all(len(cell) <= _LONGEST_UNIT and " " not in cell and not cell.istitle() for cell in cells):
            units = [cell.strip("()[]-") for cell in cells]
        else:  # a word that stands under several names is a placeholder in another language
            uses = Counter(cells)
            for column, (cell, name) in enumerate(zip(cells, names, strict=True)):
                if not labels[column] and cell != trim(name) and (uses[cell] == 1 or " " in cell):
                    labels[column] = cell
    return names, [Declared(label=label, unit=unit) for label, unit in zip(labels, units, strict=True)]


def _joined(names: Sequence[str], parts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Names and labels for sub-questions, whose question stands over the first only."""
    joined, labels, question = [], [], ""
    for at, (name, part) in enumerate(zip(map(trim, names), parts, strict=True)):
        question = name or question
        is_shared = part and (not name or (at + 1 < len(names) and parts[at + 1] and not trim(names[at + 1])))
        joined.append(" - ".join(filter(None, [question, part])) if is_shared else name)
        labels.append(part if is_shared and parts.count(part) == 1 else "")
    return joined, labels
