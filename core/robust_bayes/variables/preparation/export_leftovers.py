"""What programs and spreadsheets leave in a study's file: bookkeeping, unopened forms, subtotals, packed cells."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...errors import Action, Note, Remedy
from ...formulas import name_in_formula, text_in_formula
from ...messages import Later, numeral, tr, tr_n
from ...options import VariableOptions
from ...phrases import listed, named, quoted
from ...tables import Table, arrow, normalized
from ..columns.cell_texts import Entries
from ..columns.profile import Profile
from ..columns.variable import Matching
from .plan import form_before
from .steps import DURATION, TWO_NUMBERS

# Each program's own columns, and how many of them show that the file is its.
_BOOKKEEPING = {
    "Qualtrics": (
        "status|progress|duration.*in.*seconds.*|finished|location ?(lat|long)itude|distribution ?channel"
        "|user ?language|response ?type|q_recaptcha.*|(start|end|recorded) ?date|ip ?address|response ?id",
        4,
    ),
    "LimeSurvey": ("seed|last ?page|start ?language|submitdate|date submitted|(interview|group)time.*|datestamp", 2),
    "REDCap": (r".+_complete|complete\?( \(\d+\))?", 1),
}
_FORM_STATES = {"0", "1", "2", "incomplete", "unverified", "complete"}
_PREVIEWS = {"preview", "survey preview", "survey test", "spam"}
_TOTAL = r"(?i)total|\bsum(me|a)?\b|ergebnis|\b(average|avg|mean|mittelwert|count)\b|totaal|итог"
_MOST_TOTALS = 60
_MOST_TEXTS = 2000


def export_notes(table: Table, profiles: Sequence[Profile], options: VariableOptions) -> Iterator[Note]:
    yield from _subtotals(profiles)
    yield from _unopened_forms(table, options)
    yield from _bookkeeping(profiles, options)
    for profile in profiles:
        if not profile.is_replaced and options.column(profile.variable.name).kind is None:
            yield from _packed_cells(profile)


def _none_of(entries: Entries, values: Sequence[str]) -> str:
    """A formula for the rows without these values."""
    name = name_in_formula(entries.column.name)
    condition = " and ".join(f"{name} != {text_in_formula(value)}" for value in values)
    return f"missing({name}) or {condition}" if entries.missing else condition


def _bookkeeping(profiles: Sequence[Profile], options: VariableOptions) -> Iterator[Note]:
    for program, (pattern, fewest) in _BOOKKEEPING.items():
        own = [profile for profile in profiles if re.fullmatch(pattern, normalized(profile.entries.column.key))]
        if program == "REDCap":
            is_redcap = any(re.search("___|^redcap_", normalized(each.variable.name)) for each in profiles)
            is_redcap |= any({"2", "Complete"} & set(each.variable.labels) for each in own)
            own = [each for each in own if is_redcap and set(map(normalized, each.variable.labels)) <= _FORM_STATES]
        used = [each for each in own if each.variable.kind != "ignored" and not options.column(each.variable.name).kind]
        if len(own) < fewest or not used:
            continue
        names = tuple(profile.variable.name for profile in used)
        text = tr_n(
            "{names} is {program}'s own bookkeeping, and not answers.",
            "{names} are {program}'s own bookkeeping, and not answers.",
            len(names),
            names=named(names),
            program=program,
        )
        rows: list[str] = []
        for entries in (profile.entries for profile in used):
            if (is_preview := entries.holding(list(_PREVIEWS))).any():
                text += " " + tr_n(
                    "By {name}, {count} row came from previews or tests.",
                    "By {name}, {count} rows came from previews or tests.",
                    entries.cases(is_preview),
                    name=quoted(entries.column.name),
                )
                rows.append(_none_of(entries, list(entries.spellings(is_preview))))
                break
        yield Note(text, Remedy(Action.DROP_BOOKKEEPING, names, tuple(rows)), warning=True)


def _unopened_forms(table: Table, options: VariableOptions) -> Iterator[Note]:
    names = list[str]()
    gaps = 0
    for status in (column for column in table.columns if column.key.endswith("_complete")):
        if not options.column(status.name).unopened_form and (form := form_before(table, status)):
            is_unopened = form.rows(list(map(table.column, form.inputs)))
            ticks = (Entries(table.column(name), Matching()) for name in form.ticks)
            if zeros := sum(int(np.count_nonzero(~each.gaps_by_row[is_unopened])) for each in ticks):
                names.append(status.name)
                gaps += zeros
    if gaps:
        text = tr('By {names}, some forms were never opened, but their tick boxes read as "no".', names=named(names))
        text += " " + tr_n("Those are probably {count} gap.", "Those are probably {count} gaps.", gaps)
        yield Note(text, Remedy(Action.UNOPENED_FORM, tuple(names)), True)


def _subtotals(profiles: Sequence[Profile]) -> Iterator[Note]:
    """Finds rows that are named as totals, and in which a number sums or averages the rows above."""
    for entries in (each.entries for each in profiles[:6] if each.entries.words.any()):
        column = entries.column
        if len(column.texts) > 50 * _MOST_TEXTS or not (is_total := arrow.matching(column.texts, _TOTAL)).any():
            continue
        rows = np.flatnonzero(is_total[column.codes])
        if not 2 <= len(rows) <= len(column.codes) / 3 or is_total.sum() > _MOST_TOTALS:
            continue
        numeric = (each.entries for each in profiles if each.variable.kind in ("ordinal", "continuous"))
        if any(_are_totals(each.numbers[each.column.codes], rows) for each in numeric):
            values = list(entries.spellings(is_total))
            cases = listed(numeral(row + 1) for row in rows.tolist())
            text = tr(
                "Rows {numbers} of the data are subtotals, and not cases: {values}.",
                numbers=cases,
                values=named(values, 3),
            )
            yield Note(text, Remedy(Action.FILTER_ROWS, values=(_none_of(entries, values),)), warning=True)
            return


def _are_totals(numbers: Floats, rows: Ints) -> bool:
    def before(values: Floats) -> Floats:
        return np.asarray(np.diff(np.nancumsum(values)[rows], prepend=0) - np.nan_to_num(values[rows]))

    sums = before(numbers)
    counts = before(1.0 * ~np.isnan(numbers))
    is_sum = np.isclose(numbers[rows], sums, rtol=1e-4) & (sums != 0)
    is_mean = np.isclose(numbers[rows] * counts, sums, rtol=1e-3) & (numbers[rows] % 1 != 0)
    return bool(2 * np.count_nonzero((is_sum | is_mean) & (counts > 1)) > len(rows))


def _packed_cells(profile: Profile) -> Iterator[Note]:
    entries = profile.entries
    name = profile.variable.name
    is_aside = profile.variable.kind == "ignored" or profile.variable.size > 12
    if not is_aside or entries.column.is_derived or 2 * entries.cases(entries.words) <= entries.observed:
        return
    texts = arrow.take(entries.column.texts, np.flatnonzero(entries.words)[:_MOST_TEXTS])
    if arrow.matching(texts, r"^\s*(\d\d?/(19|20)\d\d|(19|20)\d\d/\d\d?)\s*$").mean() >= 0.8:  # months
        return
    numbers = Later("{name} holds two numbers in a cell, such as {example}. Each could be a variable.")
    lengths = Later("{name} may hold lengths of time, such as {example}. Their seconds could be a variable.")
    offers = (TWO_NUMBERS, Action.TWO_NUMBERS, numbers), (DURATION, Action.READ_DURATION, lengths)
    for pattern, action, message in offers:
        if (fits := arrow.matching(texts, pattern)).mean() >= 0.8:
            text = message(name=quoted(name), example=quoted(texts[int(fits.argmax())].as_py().strip()))
            is_clock = action == Action.READ_DURATION and re.search("(?i)clock|start|end|hour|^time$|stamp", name)
            yield Note(text, Remedy(action, (name,)), not is_clock, action.name, name)
