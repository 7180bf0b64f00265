"""A new file beside the training data."""

from collections.abc import Iterator

import numpy as np

from ..phrases import counted, named, percent, short_number
from ..variables import FEWEST_NAMED, Compared, Schema, Shift, Source, Summary, round_range, steps_in_words
from .blocks import Block, Grid, Paragraph
from .characteristics import INDENT

_MOST_ATTRIBUTES, _MOST_STATES = 40, 6
_DIFFERENCES = {"unit": "another unit?", "codes": "other codes?", "shares": "other shares", "gaps": "other gaps"}


def shift_in_a_sentence(shift: Shift) -> str:
    if not shift.attributes:
        return "This model keeps nothing of its training data to compare the file with."
    if not (differing := shift.differing):
        return f"No predictor in {shift.file} differs clearly from the training data."
    names = named((each.variable.title for each in differing), 4)
    share = f"{len(differing):,} of {counted(len(shift.attributes), 'predictor')}"
    return f"{shift.file} differs from the training data in {share}: {names}."


def cohorts_report(schema: Schema, shift: Shift, source: Source | None) -> list[Block]:
    rows = [("Cases", *(f"{cases:,.0f}" for cases in shift.cases), "")]
    outcome = list(shift.outcome.items())[1 if len(shift.outcome) == 2 else 0 : _MOST_STATES]
    for name, shares in outcome:
        title = schema.horizon.words if schema.horizon else f"{schema.variables[-1].title}: {name}"
        rows.append((title, *(percent(share, 1) for share in shares), ""))
    rows += [row for each in shift.attributes[:_MOST_ATTRIBUTES] for row in _rows(each)]
    remarks = ["Numbers are given as median (quartiles) and rounded range, and categories as shares of those recorded."]
    if len(shift.attributes) > _MOST_ATTRIBUTES:
        remarks.append(f"Only {_MOST_ATTRIBUTES} predictors are shown.")
    if source and (steps := "; ".join(steps_in_words(source.mending))):
        remarks.append(f"In this file, {steps}.")
    grid = Grid("The training data and this file", ("Variable", "Training data", "This file", "Difference"), rows)
    return [grid, Paragraph.of(*remarks)] if shift.attributes else []


def _rows(compared: Compared) -> Iterator[tuple[str, ...]]:
    variable, both = compared.variable, (compared.training, compared.file)
    difference = _DIFFERENCES.get(compared.difference or "", compared.difference or "")
    if variable.is_continuous:
        yield variable.title, *map(_spread, both), difference
    else:
        commonest = np.argsort(-(both[0].shares + both[1].shares)[:-1], kind="stable")[:_MOST_STATES]
        commonest = commonest[np.maximum(both[0].counts, both[1].counts)[commonest] >= FEWEST_NAMED]
        if len(variable.labels) == len(commonest) == 2:
            yield f"{variable.title}: {variable.labels[1]}", *(_share(each.shares[1]) for each in both), difference
        else:
            yield variable.title, "", "", difference
            yield from (
                (INDENT + variable.labels[at], *(_share(each.shares[at]) for each in both), "")
                for at in sorted(commonest)
            )
    if compared.file.shares[-1]:
        yield f"{INDENT}(never seen)", *(_share(each.shares[-1]) for each in both), ""
    if any(each.gap_share for each in both):
        yield f"{INDENT}(missing)", *(_share(each.gap_share) for each in both), ""


def _share(share: float) -> str:
    return percent(float(share), 0)


def _spread(summary: Summary) -> str:
    extent = " to ".join(map(short_number, round_range(summary.extent)))
    if not summary.quartiles or summary.recorded < FEWEST_NAMED:
        return extent or "–"
    low, median, high = map(short_number, summary.quartiles)
    return f"{median} ({low}–{high}); {extent}"
