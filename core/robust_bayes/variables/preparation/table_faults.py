"""Likely faults in how a table is built. Each finding only offers a remedy."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from ...errors import Action, Note, Remedy
from ...messages import tr, tr_n
from ...options import VariableOptions
from ...phrases import named, quoted
from ...tables import DAYS_A_YEAR, Table, days_of, is_day_first, normalized
from ..columns.kinds import AGE_WORDS, holds_dates, words_of_name
from ..columns.profile import Profile
from ..columns.vocabulary import synonyms_among
from .copies import copy_notes
from .count_column import count_notes
from .export_leftovers import export_notes
from .listed_options import options_by_cell, options_in
from .tick_boxes import tick_box_notes
from .two_scales import two_scale_notes

_FEWEST_ROWS = 20
_MOST_LISTS = 5000
_MOST_OPTIONS = 40
_MOST_DATES = 6
_DATE_ROWS = 200
_LONGEST_FOLLOW_UP = 18 * DAYS_A_YEAR  # a longer span is more likely an age


def findings_in(table: Table, profiles: Sequence[Profile], options: VariableOptions) -> tuple[Note, ...]:
    used = [profile for profile in profiles if profile.variable.kind != "ignored"]
    originals = [profile for profile in profiles if not profile.entries.column.is_derived]
    guessed = [profile for profile in originals if options.column(profile.variable.name).kind is None]
    guessed = [profile for profile in guessed if profile.entries.column is not table.find(options.weight or "")]
    is_filtered = any(chosen.keep_rows for chosen in options.columns.values())
    if not is_filtered and (forms := next(_repeating_forms(profiles), None)):
        return (forms,)  # its empty cells would be taken for other things
    finders = _synonyms, _lists, _rising_numbers, two_scale_notes
    by_column = (note for profile in guessed for find in finders for note in find(profile))
    counts = [] if options.weight else count_notes(table, {profile.variable.name: profile.entries for profile in used})
    copies = copy_notes(table, [profile.entries.column for profile in used]) if options.copies == "keep" else ()
    exported = export_notes(table, originals, options)
    return (*counts, *exported, *copies, *tick_box_notes(table, guessed), *by_column, *_dates(profiles, options))


def _repeating_forms(profiles: Sequence[Profile]) -> Iterator[Note]:
    """A column names the form of each extra row, and the next numbers it. Both are blank in a subject's main row."""
    for form, number in pairwise(profile.entries for profile in profiles[:12]):
        if not (form.missing and form.words.any() and form.missing == number.missing) or number.words.any():
            continue
        is_main = form.gaps_by_row
        is_named = "repeat" in normalized(form.column.name) + normalized(number.column.name)
        columns = (profile.entries for profile in profiles if profile.entries.observed)
        only_main = (entries.gaps_by_row[~is_main].all() for entries in columns)
        is_shaped = (is_main == number.gaps_by_row).all() and np.nanmin(number.numbers) == 1
        if is_shaped and not form.spellings(form.gaps).keys() - {""} and (is_named or sum(only_main) >= 2):
            text = tr_n(
                "By {name}, {count} row is an extra row of {forms}, a form that repeats.",
                "By {name}, {count} rows are extra rows of {forms}, a form that repeats.",
                form.observed,
                name=quoted(form.column.name),
                forms=named(form.spellings(form.words)),
            )
            more = tr(
                "As cases, they are nearly all gaps. The {number:,} main rows can be used alone.", number=form.missing
            )
            yield Note(f"{text} {more}", Remedy(Action.KEEP_ROWS, (form.column.name,), ("",)), warning=True)


def _synonyms(profile: Profile) -> Iterator[Note]:
    variable = profile.variable
    labels = variable.labels
    may_be_synonyms = variable.kind == "nominal" and len(labels) > 2 and not profile.entries.column.declared.states
    if may_be_synonyms and (meanings := synonyms_among(labels)):
        meant = sorted({meanings[label] for label in labels})
        groups = {meaning: [label for label in labels if meanings[label] == meaning] for meaning in meant}
        if len(groups) == 2:
            parts = (tr("{words} for {category}", words=named(words), category=new) for new, words in groups.items())
            text = tr(
                "The {number} categories of {name} seem to be 2: {groups}.",
                number=len(labels),
                name=quoted(variable.name),
                groups="; ".join(parts),
            )
            yield Note(text, Remedy(Action.MERGE_SYNONYMS, (variable.name,)), True, "synonyms", variable.name)


def _lists(profile: Profile) -> Iterator[Note]:
    """Finds cells that list several of a few options."""
    entries = profile.entries
    column = entries.column
    is_text = column.declared.kind in (None, "text") and entries.words.any()
    if not is_text or profile.is_replaced or len(column.texts) > _MOST_LISTS:
        return
    texts = entries.texts(np.flatnonzero(~entries.gaps))
    for mark in ";|,":
        if (lists := sum(mark in text for text in texts)) >= 2 and 3 * lists >= len(texts):
            items = options_in(column, mark)
            # Unlike the halves of "Paris, France", an option may come first or later.
            cells = [list(map(normalized, options)) or [""] for options in options_by_cell(texts, mark)]
            anywhere = {parts[0] for parts in cells} & {part for parts in cells for part in parts[1:]}
            lengths_vary = len(set(map(len, cells))) > 1
            if anywhere - {""} and lengths_vary and 2 <= len(items) <= min(_MOST_OPTIONS, len(texts) - 1):
                text = tr(
                    "{name} seems to list some of {number} options: {options}. Each could be a column of yes and no.",
                    name=quoted(column.name),
                    number=len(items),
                    options=named(sorted(items), 5),
                )
                yield Note(text, Remedy(Action.SPLIT_OPTIONS, (column.name,), (mark,)), True, "lists", column.name)
                return


def _rising_numbers(profile: Profile) -> Iterator[Note]:
    name = profile.variable.name
    numbers = profile.entries.numbers
    column = profile.entries.column
    is_candidate = profile.variable.is_continuous and not column.declared.kind
    if not (is_candidate and len(numbers) == len(column.codes) >= _FEWEST_ROWS):
        return
    starts_rising = (np.diff(numbers[column.codes[:_FEWEST_ROWS]]) > 0).all()
    if starts_rising and (np.diff(numbers[column.codes]) > 0).all() and not (numbers % 1).any():
        text = tr("{name} rises from each row to the next, like a chart number.", name=quoted(name))
        more = tr("If the file is sorted by outcome, it gives the outcome away.")
        yield Note(f"{text} {more}", Remedy(Action.IGNORE_COLUMN, (name,)), True, "rising", name)


def _dates(profiles: Sequence[Profile], options: VariableOptions) -> Iterator[Note]:
    """Suggests the years between the two date columns furthest apart; warns if no column holds an age."""
    if options.derive or options.since or any(chosen.years_until for chosen in options.columns.values()):
        return
    if spans := _spans(profiles):
        span, start, end = max(spans)
        has_age = any(AGE_WORDS.intersection(words_of_name(profile.variable.name)) for profile in profiles)
        text = tr(
            "Dates are set aside, but the years from {start} to {end} could be a variable.",
            start=quoted(start),
            end=quoted(end),
        )
        yield Note(text, Remedy(Action.YEARS_BETWEEN, (start,), (end,)), span >= DAYS_A_YEAR and not has_age)


def last_and_first_date(profiles: Iterable[Profile]) -> tuple[str, ...]:
    """The two date columns that most likely end and begin a follow-up, if there are any."""
    spans = [each for each in _spans(profiles) if each[0] < _LONGEST_FOLLOW_UP]
    return max(spans)[:0:-1] if spans else ()


def _spans(profiles: Iterable[Profile]) -> list[tuple[float, str, str]]:
    """For each two columns of dates that lie apart: the median days between them, the earlier and the later."""
    aside = (profile.entries for profile in profiles if profile.variable.kind == "ignored")
    dated = [entries.column for entries in aside if entries.observed and holds_dates(entries)][:_MOST_DATES]
    cells = {column.name: column.cells(slice(_DATE_ROWS)) for column in dated}
    day_first = is_day_first(text for texts in cells.values() for text in texts)
    days = {name: days_of(texts, day_first) for name, texts in cells.items()}
    spans = []
    for first, second in combinations(days, 2):
        if len(apart := (days[second] - days[first])[~np.isnan(days[second] - days[first])]):
            middle = float(np.sort(apart)[len(apart) // 2])
            spans.append((abs(middle), first, second) if middle > 0 else (abs(middle), second, first))
    return [span for span in spans if span[0] >= 1]
