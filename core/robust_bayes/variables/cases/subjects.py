"""Rows that belong to one subject: numbering them, and noticing a column that seems to name them."""

import re

import numpy as np

from ...arrays import Ints, narrow
from ...errors import Note
from ...messages import tr, tr_n
from ...phrases import quoted
from ...tables import Column
from ..columns.cell_texts import Entries
from ..columns.kinds import AGE_WORDS, IDENTIFIER_WORDS, holds_dates, words_of_name
from ..columns.states import values_of
from ..columns.variable import Matching, Variable, bin_labels
from .cut_points import equal_frequency

FEWEST_SUBJECTS = 20  # fewer groups than this are sites, and not people
_SUBJECT_WORDS = frozenset(
    {"patient", "subject", "participant", "respondent", "person", "animal", "student", "household", "customer"}
    | {"mrn", "pid", "subj", "subjid", "usubjid", "subjectid", "ptid", "paciente", "sujet", "proband", "paziente"}
)
_NUMBER_WORDS = frozenset({"no", "nr", "num", "number", "code", "key", "name", "ref"})
_FEWEST_NAMED, _FEWEST_UNNAMED = 8, 20  # subjects, by whether the column's name gives it away
_FEWEST_REPEATS = 0.05  # as a share of the rows: fewer cannot move a result much
_MOST_CODES = 60  # whole numbers with more values than this are measurements
_NEARLY_ALL = 0.9
_MOST_TEXTS_READ = 20
_MOST_ROWS_READ = 20_000


def groups_of(entries: Entries) -> tuple[Ints, list[Note]]:
    """Each case's group, from 0. Spellings of one value are one group, and a case without a value is its own."""
    column = entries.column
    numbers = dict[str, int]()
    known = np.flatnonzero(~entries.gaps)
    by_text = np.zeros(len(column.texts), np.intp)
    by_text[known] = [numbers.setdefault(key, len(numbers)) for key in entries.keys(known)]
    groups = by_text[column.codes]
    alone = np.flatnonzero(entries.gaps_by_row)
    groups[alone] = len(numbers) + np.arange(len(alone))
    text = tr_n(
        "{name} is missing in {count} case. Each is taken as its own subject.",
        "{name} is missing in {count} cases. Each is taken as its own subject.",
        entries.missing,
        name=quoted(column.name),
    )
    return narrow(groups, len(numbers) + len(alone)), [Note(text, warning=True)] if entries.missing else []


def names_subjects(entries: Entries, classes: Ints) -> bool:
    """Whether values repeat, and the column's name, or else its contents, are those of a subject's id."""
    column = entries.column
    values = int(np.count_nonzero(~entries.gaps))
    if values < _FEWEST_NAMED or entries.observed - values < _FEWEST_REPEATS * entries.observed:
        return False
    words = words_of_name(column.name)
    if AGE_WORDS.intersection(words):
        return False
    if {words[0], words[-1]} & IDENTIFIER_WORDS or (set(words) - _NUMBER_WORDS or {""}) <= _SUBJECT_WORDS:
        return True
    texts = entries.texts(np.flatnonzero(~entries.gaps)[:_MOST_TEXTS_READ]) if values >= _FEWEST_UNNAMED else [""]
    if not all(re.fullmatch(r"[^\W\d]*[-_ ]?\d[-\w]*", text.strip()) for text in texts) or holds_dates(entries):
        return False
    # For codes such as P017 either sign will do. Plain numbers might be sorted ages, and must show both.
    codes = column.codes[:_MOST_ROWS_READ]
    classes = classes[:_MOST_ROWS_READ]
    repeats = max(_NEARLY_ALL * (len(codes) - np.count_nonzero(np.bincount(codes))), 1)
    come_together = bool(np.count_nonzero(codes[1:] == codes[:-1]) >= repeats)
    if come_together == entries.words.any():
        return come_together
    return bool(_sharing_a_class(codes, classes) >= repeats)


def _sharing_a_class(codes: Ints, classes: Ints) -> int:
    """Counts the rows that repeat both a value and its class; 0 if one class dominates."""
    if np.bincount(classes).max() > 0.8 * len(classes):
        return 0
    order = np.argsort(codes, kind="stable")
    return int(np.count_nonzero((np.diff(codes[order]) == 0) & (np.diff(classes[order]) == 0)))


def subgroups_by(column: Column, variable: Variable | None) -> tuple[list[str], Ints]:
    """The labels of a column's subgroups, and each row's. Measurements go in thirds, and the gaps come last."""
    entries = Entries(column, variable.matching if variable else Matching())
    is_measured = variable.is_continuous if variable else not entries.words.any() and np.nansum(entries.numbers % 1) > 0
    is_measured |= not entries.words.any() and entries.distinct_numbers(_MOST_CODES) > _MOST_CODES
    if is_measured and entries.observed:
        known = ~np.isnan(entries.numbers)
        cuts = tuple(float(f"{cut:.3g}") for cut in equal_frequency(entries.numbers[known], column.counts[known], 3))
        labels = list(bin_labels(tuple(sorted(set(cuts)))))
        by_text = np.searchsorted(sorted(set(cuts)), entries.numbers)
        by_text[~known] = len(labels)
    else:
        values = [value for value in values_of(entries) if value.spellings]
        known_labels = {key: variable.labels[at] for key, at in variable.keys.items()} if variable else {}
        by_key = {value.key: known_labels.get(value.key, value.label) for value in values}
        labels = list(dict.fromkeys([*(variable.labels if variable else ()), *by_key.values()]))
        places = {label: at for at, label in enumerate(labels)}
        recorded = np.flatnonzero(~entries.gaps)
        by_text = np.full(len(column.texts), len(labels))
        by_text[recorded] = [places[by_key[key]] for key in entries.keys(recorded)]
    return [*labels, tr("(missing)")], by_text[column.codes]
