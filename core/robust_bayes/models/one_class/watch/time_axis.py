"""Puts a new file on a detector's time axis, where its rows are no random sample."""

from dataclasses import replace

import numpy as np

from ....variables import Matched
from ....variables.new_data.shift import Compared
from ..features import LARGEST
from .periods import Watch, watched_attributes

_ROWS_LOOKED_AT = 2000


def in_time(matched: Matched, watch: Watch | None) -> Matched:
    """Of neighbouring rows, only the units and codes are checked against the training data."""
    if watch and matched.timeline is None and len(matched.cases) > 1:
        matched = matched.timed_by(watch.column, watch.day_first)
    if matched.shift is None or not (matched.timeline or _are_neighbours(matched)):
        return matched
    doubted = [each.note for each in matched.shift.attributes if each.difference == "codes" or _is_apart(each)]
    rows = [
        each if each.note and each.note in doubted else each._replace(difference=None, note=None)
        for each in matched.shift.attributes
    ]
    notes = tuple(note for note in matched.notes if note.kind not in ("shift", "unit") or note in doubted)
    return replace(matched, shift=matched.shift._replace(attributes=rows), notes=notes)


def _is_apart(compared: Compared) -> bool:
    """A hot day or a stuck sensor is no other unit: that takes values that vary, and all outside the training range."""
    if not (compared.file.extent and compared.training.extent):
        return False
    (low, high), (least, most) = compared.file.extent, compared.training.extent
    return low < high and (low > most or high < least)


def _are_neighbours(matched: Matched) -> bool:
    """Whether most numbers differ far less from one row to the next than they do at large."""
    alike = []
    for attribute in watched_attributes(matched.schema.attributes):
        coded = matched.cases.columns[attribute.name]
        values = coded.numbers[coded.codes[:_ROWS_LOOKED_AT]]
        values = values[~np.isnan(values)].clip(-LARGEST, LARGEST)
        alike.append(len(values) > 2 and np.square(np.diff(values)).mean() < values.var())
    return 2 * sum(alike) > len(alike)
