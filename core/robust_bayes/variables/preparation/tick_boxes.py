"""Columns that are the tick boxes of a survey's question."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from ...errors import Action, Note, Remedy
from ...messages import tr, tr_n
from ...phrases import named, quoted
from ...tables import Table
from ..columns.profile import Profile

_LEAST_ANSWERED = 0.5
_FEWEST_EXPECTED_OVERLAPS = 5  # if the boxes were ticked independently; with fewer, none could be chance


def question_and_option(name: str) -> tuple[str, str]:
    """A name such as "Income - Over 90k" in its two parts. The question is empty if it has no such form."""
    for pattern in (
        r"(.+?)\s*\[(.+)\]",
        r"(.+?)\s*\(choice=(.+)\)",
        r"(.+?)(?: [-–] |___|: |=|/)(.+)",
        r"(.+)[_.](.+)",
    ):
        if match := re.fullmatch(pattern, name):
            return match[1], match[2]
    return "", name


def _is_tick_box(profile: Profile) -> bool:
    variable = profile.variable
    declared = profile.entries.column.declared
    is_lone = variable.size == 1 and not declared.states and profile.gap_counts.keys() == {""}
    return is_lone and (variable.kind == "nominal" or any(map(str.isdecimal, variable.labels)))


def _take_one_answer(boxes: Sequence[Profile]) -> bool:
    """Whether nobody ticked two of them, though many would have by chance."""
    ticks = np.array([~box.entries.gaps_by_row for box in boxes])
    shares = ticks.mean(axis=1)
    by_row = ticks.sum(axis=0)
    expected = len(by_row) * (shares.sum() ** 2 - shares @ shares) / 2
    return bool(by_row.max() == 1 and by_row.mean() >= _LEAST_ANSWERED and expected >= _FEWEST_EXPECTED_OVERLAPS)


def tick_box_notes(table: Table, profiles: Sequence[Profile]) -> Iterator[Note]:
    def question_of(profile: Profile) -> str | None:
        return question_and_option(profile.variable.name)[0] if _is_tick_box(profile) else None

    separate: list[str] = []
    for question, run in groupby(profiles, question_of):
        if question is None:
            continue
        boxes = list(run)
        names = tuple(box.variable.name for box in boxes)
        if _take_one_answer(boxes):
            name = question if question and not table.find(question) else f"{question or names[0]}: answer"
            text = tr(
                "Nobody ticked two of {names}. They could be one variable, {name}, in which no tick is a gap.",
                names=named(names, 4),
                name=quoted(name),
            )
            yield Note(text, Remedy(Action.ONE_ANSWER, names, (name,)), True, "one answer", name)
        else:
            separate += (
                box.variable.name for box in boxes if box.variable.kind == "nominal" or "1" in box.variable.labels
            )
    if separate:
        text = tr_n(
            "{names} has one category and blanks, as a tick box does.",
            "{names} each have one category and blanks, as a tick box does.",
            len(separate),
            names=named(separate),
        )
        text += " " + tr("While a blank is a gap, that tells nothing.")
        yield Note(text, Remedy(Action.BLANK_MEANS_NO, tuple(separate)), True)
