"""Many notes as a few: those that say the same of different columns become one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..errors import Note
from ..phrases import listed

_QUOTED = r'"[^"]*"'
_MOST_JOINED = 40


def _kind(note: Note) -> object:
    """Its first clause, without names and numbers."""
    bare = re.sub(r"\d[\d,.]*%?", "", re.sub(rf"{_QUOTED}(?:(?:, | and ){_QUOTED})*", '"', note.text))
    return note.warning, note.remedy and note.remedy.action, re.split(r"[:.(]", bare)[0]


def like_notes(notes: Sequence[Note]) -> list[list[Note]]:
    """Warnings first, and otherwise in the order in which each kind first comes."""
    groups: dict[object, list[Note]] = {}
    for note in sorted(dict.fromkeys(notes), key=lambda note: not note.warning):
        groups.setdefault(_kind(note), []).append(note)
    return list(groups.values())


def in_brief(group: Sequence[Note]) -> Note:
    """The first, which names the others. Its remedy serves them all if it is the same for each."""
    first, *others = group
    if not others:
        return first
    own = re.findall(_QUOTED, first.text)
    names = dict.fromkeys(
        next((name for name in re.findall(_QUOTED, each.text) if name not in own), "") for each in others
    )
    remedies = [each.remedy for each in group if each.remedy]
    is_shared = not remedies or all(each.columns and each.values == remedies[0].values for each in remedies)
    if not is_shared or "" in names:
        return replace(first, text=f"{first.text} ({len(others):,} more like this)")
    columns = tuple(name for each in remedies for name in each.columns)
    remedy = first.remedy and first.remedy._replace(columns=columns)
    return replace(first, text=f"{first.text} Much the same for {listed(names, 5)}.", remedy=remedy)


def in_full(group: Sequence[Note]) -> list[Note]:
    """Each with its own remedy. Those that have none are joined, and say their common opening once."""
    if len(group) == 1 or group[0].remedy:
        return list(group)
    opening = group[0].text.partition('"')[0].strip()
    opening *= all(each.text.startswith(f'{opening} "') for each in group)
    parts = [each.text.removeprefix(opening).strip() for each in group[:_MOST_JOINED]]
    text = f"{opening} {'; '.join(each.rstrip('.') for each in parts)}." if opening else " ".join(parts)
    more = f" The report has {len(group) - len(parts):,} more." * (len(group) > len(parts))
    return [replace(group[0], text=text + more)]
