"""Merges notes of one kind, which say the same of different subjects."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import Note
from ..messages import tr
from ..phrases import named

_MOST_JOINED = 40


def like_notes(notes: Sequence[Note]) -> list[list[Note]]:
    """The notes in groups: warnings first, and otherwise in the order in which each kind first comes."""
    groups: dict[object, list[Note]] = {}
    for note in sorted(dict.fromkeys(notes), key=lambda note: not note.warning):
        key = (note.kind, note.warning, note.remedy.action if note.remedy else None) if note.kind else note
        groups.setdefault(key, []).append(note)
    return list(groups.values())


def in_brief(group: Sequence[Note]) -> Note:
    """The first note, which names the others' subjects. Its remedy serves them all, if it is the same for each."""
    first, *others = group
    if not others:
        return first
    remedies = [note.remedy for note in group if note.remedy]
    if not all(remedy.columns and remedy.values == remedies[0].values for remedy in remedies):
        return replace(first, text=f"{first.text} {tr('({count:,} more like this)', count=len(others))}")
    columns = tuple(name for remedy in remedies for name in remedy.columns)
    remedy = first.remedy._replace(columns=columns) if first.remedy else None
    subjects = dict.fromkeys(note.subject for note in others)
    text = tr("Much the same for {names}.", names=named(subjects, 5))
    return replace(first, text=f"{first.text} {text}", remedy=remedy)


def in_full(group: Sequence[Note]) -> list[Note]:
    """Each note with its remedy. Notes without one are joined."""
    if group[0].remedy:
        return list(group)
    texts = [group[0].text, *(note.brief or note.text for note in group[1:_MOST_JOINED])]
    if len(group) > len(texts):
        texts.append(tr("The log has {count:,} more.", count=len(group) - len(texts)))
    return [replace(group[0], text=" ".join(texts))]
