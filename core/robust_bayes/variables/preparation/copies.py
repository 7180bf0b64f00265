"""Rows that were pasted or oversampled: noticing them, and telling which row each one copies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...errors import Action, Note, Remedy
from ...messages import tr, tr_n
from ...options import FIRST_COPY, VariableOptions
from ...tables import Column, Declared, Table, arrow
from ..columns.profile import profile_column

_FEWEST_COLUMNS = 3
_FEWEST_DISTINCT = 20
_FEWEST_COPIES = 10
_LEAST_SHARE = 0.05
_MOST_NEAR = 0.1
_MOST_CELLS = 300_000
_LEAST_RESAMPLED = 1.15  # with fewer, they may be people who share much, as a family does
_MOST_RESAMPLED = 6  # rows to a distinct one; with more, the values are simply few
_FEWEST_NEAR = 20  # pairs of rows that differ in one cell
_OFTEN_DIFFERING = 0.3  # the share of those pairs with two classes; with less, the class is simply easy to tell


def _hashes(columns: Sequence[Column], rows: Ints | slice) -> Ints:
    """For each column and row a random number that equal cells share. Their sum tells rows apart."""
    dice = np.random.default_rng(0)
    hashes = []
    for column in columns:
        codes = column.codes[rows]
        if len(column.texts) == len(column.codes):  # these texts may not be distinct
            codes = arrow.distinct(arrow.take(column.texts, codes))[1]
        hashes.append(dice.integers(2**64, size=int(codes.max(initial=0)) + 1, dtype=np.uint64)[codes])
    return np.array(hashes)


def _sampled_rows(table: Table, used: Sequence[Column]) -> Ints:
    """Of a large table, the rows with some values of one column, so that copies stay together."""
    parts = 1 + len(table) * len(used) // _MOST_CELLS
    widest = max(used, key=lambda column: len(column.texts))
    return np.flatnonzero((np.arange(len(widest.texts)) % parts == 0)[widest.codes])


def _copies_note(table: Table, copies: int, sampled: int) -> Note:
    if sampled == len(table):
        text = tr(
            "{number:,} of the {total:,} rows repeat an earlier row, more than chance explains.",
            number=copies,
            total=len(table),
        )
    else:
        text = tr(
            "About {share:.0%} of the {total:,} rows repeat an earlier row, more than chance explains.",
            share=copies / sampled,
            total=len(table),
        )
    text += " " + tr("If they were pasted or oversampled, a validation meets cases that it has learned, and flatters.")
    return Note(text, Remedy(Action.DROP_COPIES), warning=True, alternatives=(Remedy(Action.GROUP_COPIES),))


def _are_many(distinct: int, rows: int) -> bool:
    return distinct >= _FEWEST_DISTINCT and rows - distinct >= max(_FEWEST_COPIES, _LEAST_SHARE * rows)


def copy_notes(table: Table, used: Sequence[Column]) -> Iterator[Note]:
    """Where chance makes rows equal, it makes many more that differ in one cell. Pasting does not."""
    if len(used) < _FEWEST_COLUMNS or table.row_counts is not None:
        return
    hashes = _hashes(used, _sampled_rows(table, used))
    whole, first, sizes = np.unique(hashes.sum(axis=0), return_index=True, return_counts=True)
    if not _are_many(len(whole), hashes.shape[1]):
        return
    near = np.count_nonzero(np.diff(np.sort(whole - hashes[:, first]), axis=1) == 0)
    if near <= _MOST_NEAR * np.count_nonzero(sizes > 1):
        yield _copies_note(table, hashes.shape[1] - len(whole), hashes.shape[1])


def _pairs(keys: Ints) -> int:
    """The number of pairs of rows with one key."""
    sizes = np.unique(keys, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2


def coarse_copy_notes(table: Table, predictors: Sequence[Column], classes: Ints) -> Iterator[Note]:
    """Coarse values repeat by chance too, but then copies differ in their class about as often as near-copies do."""
    if len(predictors) < _FEWEST_COLUMNS or table.row_counts is not None:
        return
    rows = _sampled_rows(table, predictors)
    hashes = _hashes(predictors, rows)
    labels = classes[rows].astype(np.uint64)
    whole = hashes.sum(axis=0)
    distinct = len(np.unique(whole + labels))
    if not (_are_many(distinct, len(rows)) and _LEAST_RESAMPLED <= len(rows) / distinct <= _MOST_RESAMPLED):
        return
    copies = _pairs(whole)
    agreeing = _pairs(whole + labels)
    near = sum(_pairs(whole - own) - copies for own in hashes)
    near_agreeing = sum(_pairs(whole - own + labels) - agreeing for own in hashes)
    near_differing = 1 - near_agreeing / near if near >= _FEWEST_NEAR else 0
    is_clear = near_differing >= _OFTEN_DIFFERING and near_differing * (len(rows) - distinct) >= _FEWEST_COPIES
    if is_clear and 1 - agreeing / copies <= near_differing / 2:
        yield _copies_note(table, len(rows) - distinct, len(rows))


def with_copies_handled(table: Table, options: VariableOptions) -> Table:
    """Drops the copies, or adds a column to group them by. Columns that are set aside, such as ids, may differ."""
    if options.copies == "keep":
        return table
    used = [column for column in table.columns if profile_column(column, options).variable.kind != "ignored"]
    hashes = _hashes(used or table.columns, slice(None)).sum(axis=0)
    _, first, original = np.unique(hashes, return_index=True, return_inverse=True)
    if options.copies == "drop":
        text = tr_n(
            "Left out {count} row that repeated an earlier one.",
            "Left out {count} rows that repeated an earlier one.",
            len(table) - len(first),
        )
        return table.keeping(first[original] == np.arange(len(table)), tr("copies of an earlier row")).noting(
            Note(text)
        )
    column = Column(FIRST_COPY, arrow.from_floats((first + 1).astype(float)), original, Declared("row names"))
    return replace(table, columns=(*table.columns, replace(column, row_counts=table.row_counts, is_derived=True)))
