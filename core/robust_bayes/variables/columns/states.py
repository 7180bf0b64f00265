"""The states of a discrete variable: their labels, their order, and the spellings that each gathers."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...options import ColumnOptions
from ...phrases import number_text
from ...tables import normalized, trim
from .cell_texts import Entries, typed_key
from .vocabulary import in_natural_order, synonyms_among

BLANK_STATE = "(blank)"
Labels = tuple[str, ...]


class Value(NamedTuple):
    """One value of a column, before any renaming. `spellings` counts the cases that write it each way."""

    key: str
    label: str
    spellings: Counter[str]
    declared: bool


def values_of(entries: Entries) -> list[Value]:
    """The declared values in their order, then the others in sorted order."""
    exact = entries.matching.exact
    observed = np.flatnonzero(~entries.gaps)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    numbers: dict[str, float] = {}
    counts = entries.column.counts
    for position, key, text in zip(observed, entries.keys(observed), entries.texts(observed), strict=True):
        spellings[key][text] += int(counts[position])
        numbers[key] = float(entries.numbers[position])
    metadata = entries.column.declared
    gaps = {typed_key(code, False) for code in metadata.with_aliases(entries.matching.missing)}
    declared = {typed_key(state, exact): state for state in metadata.states if typed_key(state, False) not in gaps}
    others = [
        Value(key, _label(spelled, numbers[key], exact), spelled, False)
        for key, spelled in spellings.items()
        if key not in declared
    ]
    others.sort(key=lambda value: sort_key(value.key, value.label))
    return [Value(key, state, spellings.get(key, Counter()), True) for key, state in declared.items()] + others


def sort_key(key: str, label: str) -> tuple[float, str, str]:
    """Numbers by value, then words in sorted order."""
    number = float(key) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", key) else np.inf
    return number, label, key


def _label(spellings: Counter[str], number: float, exact: bool) -> str:
    if exact:
        return next(iter(spellings)) or BLANK_STATE
    tidy: Counter[str] = Counter()
    for text, count in spellings.items():
        tidy[unicodedata.normalize("NFC", trim(text))] += count
    commonest = min(tidy, key=lambda text: (-tidy[text], len(text), text))
    # 1.0 and 1,0 are both shown as 1, but a code such as 007, +1 or 5% keeps its form.
    if abs(number) < 2**53 and re.fullmatch(r"-?(0|[1-9][0-9]*)?([.,][0-9]*)*", commonest):
        return number_text(number)
    return commonest or BLANK_STATE


def states_of(values: Sequence[Value], settings: ColumnOptions, is_scale: bool) -> tuple[Labels, dict[str, int]]:
    """Labels, and the label of each key, as the column's options say. `is_scale` allows a natural order."""
    labels, keys = _gathered(values, _renames(values, settings))
    wanted = {normalized(label): at for at, label in enumerate(settings.order)}
    natural = in_natural_order(labels) if is_scale else labels
    ordered = sorted(natural, key=lambda label: wanted.get(normalized(label), len(wanted)))
    position = {label: at for at, label in enumerate(ordered)}
    return tuple(ordered), {key: position[labels[at]] for key, at in keys.items()}


def _renames(values: Sequence[Value], settings: ColumnOptions) -> dict[str, str]:
    renames = synonyms_among([value.label for value in values if value.key]) if settings.merge_synonyms else {}
    renames |= {BLANK_STATE: "no"} if settings.blank_means_no else {}
    return {old: settings.renames.get(new, new) for old, new in renames.items()} | dict(settings.renames)


def _key_of_label(label: str) -> str:
    return "" if label == BLANK_STATE else typed_key(label, False)


def later_labels(values: Sequence[Value], settings: ColumnOptions, keys: Mapping[str, int]) -> dict[str, str]:
    """The new names that no case has yet, by the keys of the values that will get them in an update."""
    renames = _renames(values, settings).items()
    labels = {_key_of_label(new): new for _, new in renames} | {_key_of_label(old): new for old, new in renames}
    return {key: label for key, label in labels.items() if key not in keys}


def _gathered(values: Sequence[Value], renames: Mapping[str, str]) -> tuple[Labels, dict[str, int]]:
    """Merges values that are renamed alike into one state."""
    loosely = {normalized(old): new for old, new in renames.items() if all(old != value.label for value in values)}
    position: dict[str, int] = {}
    keys = {}
    for value in values:
        label = renames.get(value.label) or loosely.get(normalized(value.label)) or value.label
        keys[value.key] = position.setdefault(label, len(position))
    # A later file may use the new names, or an old one that these cases lack.
    for old, new in renames.items():
        if new in position:
            keys.setdefault(_key_of_label(new), position[new])
            keys.setdefault(_key_of_label(old), position[new])
    return tuple(position), keys
