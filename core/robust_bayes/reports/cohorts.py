"""A new file beside the training data."""

from collections.abc import Iterator

import numpy as np

from ..messages import Later, numeral, tr, tr_n
from ..phrases import named, percent, short_number
from ..variables import FEWEST_NAMED, Compared, Schema, Shift, Source, Summary, steps_in_words
from .blocks import Block, Grid, Paragraph
from .characteristics import INDENT

_MOST_ATTRIBUTES, _MOST_STATES = 40, 6
_DIFFERENCES = {
    "unit": Later("another unit?"),
    "codes": Later("other codes?"),
    "higher": Later("higher"),
    "lower": Later("lower"),
    "wider": Later("wider"),
    "narrower": Later("narrower"),
    "shares": Later("other shares"),
    "gaps": Later("other gaps"),
}


def shift_in_a_sentence(shift: Shift) -> str:
    if not shift.attributes:
        return tr("This model keeps nothing of its training data to compare the file with.")
    if not (differing := shift.differing):
        return tr("No predictor in {file} differs clearly from the training data.", file=shift.file)
    names = named((each.variable.title for each in differing), 4)
    return tr_n(
        "{file} differs from the training data in {differing:,} of {count} predictor: {names}.",
        "{file} differs from the training data in {differing:,} of {count} predictors: {names}.",
        len(shift.attributes),
        file=shift.file,
        differing=len(differing),
        names=names,
    )


def cohorts_report(schema: Schema, shift: Shift, source: Source | None) -> list[Block]:
    rows = [(tr("Cases"), *(numeral(cases, ",.0f") for cases in shift.cases), "")]
    outcome = list(shift.outcome.items())[1 if len(shift.outcome) == 2 else 0 : _MOST_STATES]
    for name, shares in outcome:
        title = schema.horizon.words if schema.horizon else f"{schema.variables[-1].title}: {name}"
        rows.append((title, *(percent(share, 1) for share in shares), ""))
    rows += [row for each in shift.attributes[:_MOST_ATTRIBUTES] for row in _rows(each)]
    remarks = [tr("Numbers are given as approximate median (quartiles), and categories as shares of those recorded.")]
    if len(shift.attributes) > _MOST_ATTRIBUTES:
        remarks.append(tr("Only {count} predictors are shown.", count=_MOST_ATTRIBUTES))
    if source and (steps := "; ".join(steps_in_words(source.mending))):
        remarks.append(tr("In this file, {steps}.", steps=steps))
    header = tr("Variable"), tr("Training data"), tr("This file"), tr("Difference")
    grid = Grid(tr("The training data and this file"), header, rows)
    return [grid, Paragraph.of(*remarks)] if shift.attributes and shift.cases[1] >= FEWEST_NAMED else []


def _rows(compared: Compared) -> Iterator[tuple[str, ...]]:
    variable, both = compared.variable, (compared.training, compared.file)
    difference = _DIFFERENCES[compared.difference]() if compared.difference else ""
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
        yield INDENT + tr("(never seen)"), *(_share(each.shares[-1]) for each in both), ""
    if any(each.gap_share for each in both):
        yield INDENT + tr("(missing)"), *(_share(each.gap_share) for each in both), ""


def _share(share: float) -> str:
    return percent(float(share), 0)


def _spread(summary: Summary) -> str:
    """No range is given, as each of its ends is one case's value."""
    if not summary.quartiles or summary.recorded < FEWEST_NAMED:
        return "–"
    low, median, high = map(short_number, summary.quartiles)
    return f"{median} ({low}–{high})"
