"""A new file beside the training data."""

from collections.abc import Iterator

import numpy as np

from ..messages import Later, numeral, tr, tr_n
from ..phrases import named, percent, short_number
from ..variables import FEWEST_NAMED, Compared, Schema, Shift, Source, Summary, round_range, steps_in_words
from .blocks import Block, Grid, Paragraph
from .characteristics import INDENT

_MOST_ATTRIBUTES, _MOST_STATES = 40, 6
_DIFFERENCES = {
    "unit": Later("another unit?"),
    "codes": Later("other codes?"),
    "shares": Later("other shares"),
    "gaps": Later("other gaps"),
}


def shift_in_a_sentence(shift: Shift) -> str:
    if not shift.attributes:
        return tr("This model keeps nothing of its training data to compare the file with.")
    if not (differing := shift.differing):
        return tr("No predictor in {file} differs clearly from the training data.", file=shift.file)
    names = named((each.variable.title for each in differing), 4)
    share = tr_n(
        "{differing:,} of {count} predictor",
        "{differing:,} of {count} predictors",
        len(shift.attributes),
        differing=len(differing),
    )
    return tr("{file} differs from the training data in {share}: {names}.", file=shift.file, share=share, names=names)


def cohorts_report(schema: Schema, shift: Shift, source: Source | None) -> list[Block]:
    rows = [(tr("Cases"), *(numeral(cases, ",.0f") for cases in shift.cases), "")]
    outcome = list(shift.outcome.items())[1 if len(shift.outcome) == 2 else 0 : _MOST_STATES]
    for name, shares in outcome:
        title = schema.horizon.words if schema.horizon else f"{schema.variables[-1].title}: {name}"
        rows.append((title, *(percent(share, 1) for share in shares), ""))
    rows += [row for each in shift.attributes[:_MOST_ATTRIBUTES] for row in _rows(each)]
    remarks = [
        tr("Numbers are given as median (quartiles) and rounded range, and categories as shares of those recorded.")
    ]
    if len(shift.attributes) > _MOST_ATTRIBUTES:
        remarks.append(tr("Only {most_attributes} predictors are shown.", most_attributes=_MOST_ATTRIBUTES))
    if source and (steps := "; ".join(steps_in_words(source.mending))):
        remarks.append(tr("In this file, {steps}.", steps=steps))
    grid = Grid(
        tr("The training data and this file"),
        (tr("Variable"), tr("Training data"), tr("This file"), tr("Difference")),
        rows,
    )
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
        yield tr("{indent}(never seen)", indent=INDENT), *(_share(each.shares[-1]) for each in both), ""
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
