"""All of a scorecard as tables, from which a reader can work out a risk by hand."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

import numpy as np

from ...arrays import Floats
from ...messages import numeral, tr, tr_n
from ...phrases import number_text, quoted, with_commas
from ...reports import Block, Facts, Grid, Paragraph
from ...variables import FEWEST_NAMED, Derive, Variable, with_round_numbers
from ..disclosure import OpenTables, can_be_given_away, rare_cells
from ..effects import OTHER, Axis, Effect, Grouped, Missing
from ..scorecard import Scorecard
from .panels import outcome_text
from .points_tables import points_grid, risk_grid

_MOST_CELLS = 20_000
_LONG = 12
_ACROSS = 4


def used_attributes(card: Scorecard) -> list[Variable]:
    """Those that can change an answer, the strongest first."""
    strengths: dict[int, float] = {}
    for at, effect in enumerate(card.effects):
        if card.table(at).any():
            best = card.scores[at].best[:-1]
            shares = card.census.shares_of(effect)
            contrasts = best - best.mean(axis=1, keepdims=True)
            strength = float(shares @ np.abs(contrasts - shares @ contrasts).mean(axis=1)) / len(effect.axes)
            for axis in effect.axes:
                strengths[axis.position] = strengths.get(axis.position, 0) + strength
    return [card.schema.attributes[at] for at in sorted(strengths, key=lambda at: -round(strengths[at], 12))]


def marked_fields(card: Scorecard) -> set[str]:
    """The fields for which "not measured" is evidence."""
    used = (card.effects[at] for at in card.weighted_effects)
    companions = [axis.attribute for effect in used for axis in effect.axes if isinstance(axis, Missing)]
    return {field.name for field in card.schema.fields_for(companions)}


def _labels(axis: Axis) -> tuple[str, ...]:
    """A bin goes by its upper end."""
    if isinstance(axis, Missing) or (isinstance(axis, Grouped) and not axis.attribute.is_continuous):
        return axis.labels
    attribute = axis.cut_between_cells(with_round_numbers(axis.attribute))
    if not attribute.cut_points:
        return attribute.states
    cuts = [number_text(float(f"{cut:.12g}")) for cut in attribute.cut_points]
    return *(f"≤ {cut}" for cut in cuts), f"> {cuts[-1]}", *attribute.states[attribute.gap :]


def _text(score: float) -> str:
    return numeral(round(score, 3) + 0.0, ".3f").replace("-", "−")


def _grids(card: Scorecard, effect: Effect, scores: Floats, names: list[str]) -> Iterator[Grid]:
    """`scores` has a row for each cell, and a column for each of the `names`. Rare categories get no line."""
    labels = list(map(_labels, effect.axes))
    kept = [np.flatnonzero(~rare_cells(card, axis) | axis.attribute.is_continuous) for axis in effect.axes]
    if len(labels) == 2:
        header = f"{effect.axes[0].title} \\ {effect.axes[1].title}", *(labels[1][at] for at in kept[1])
        for name, table in zip(names, scores.T.reshape(len(names), *map(len, labels)), strict=True):
            rows = [(labels[0][at], *map(_text, table[at, kept[1]].tolist())) for at in kept[0]]
            yield Grid(tr("{score} for {predictors}", score=name, predictors=effect.title), header, rows)
        return
    rows = [(labels[0][at], *map(_text, scores[at].tolist())) for at in kept[0]]
    if effect.axes[0].is_smooth:  # of neighbours with one score, the last says it for all
        bins = effect.axes[0].attribute.gap - 1
        rows = [*(list(run)[-1] for _, run in groupby(rows[:bins], lambda row: row[1:])), *rows[bins:]]
    across = _ACROSS if len(rows) > _LONG and len(names) == 1 else 1
    height = -(-len(rows) // across)
    columns = [rows[start : start + height] for start in range(0, len(rows), height)]
    lines = [[cell for part in line for cell in part] for line in zip_longest(*columns, fillvalue=("", ""))]
    title = tr("Scores for {predictor}", predictor=effect.title)
    yield Grid(title, (tr("Value"), *names) * len(columns), lines, int(across == 1))


def formulas_of(card: Scorecard) -> list[tuple[str, str]]:
    steps = (step for step in card.schema.steps if isinstance(step, Derive))
    return [
        (tr("{name}, converted", name=step.name) if step.name in step.inputs else step.name, step.formula.text)
        for step in steps
    ]


def model_in_full(card: Scorecard, target: int) -> list[Block]:
    if not can_be_given_away(card, target):
        text = tr(
            "An outcome has under {fewest} cases, so its scores are not shown: they would tell who.",
            fewest=FEWEST_NAMED,
        )
        return [Paragraph(text)]
    classes, reference, used, _ = OpenTables.of(card, target)
    formulas = [Facts(formulas_of(card), title=tr("Derived variables"))] if formulas_of(card) else []
    if card.points:
        return [*formulas, points_grid(card), risk_grid(card)]
    if (cells := sum(card.effects[at].size for at in used) * (len(classes) - 1)) > _MOST_CELLS:
        text = tr_n(
            "The model has {count} score, too many to print. Its saved file holds them all.",
            "The model has {count} scores, too many to print. Its saved file holds them all.",
            cells,
        )
        return [Paragraph(text)]
    others = [at for at in range(len(classes)) if at != reference]
    start = card.starting_scores
    if len(classes) == 2:
        names = [tr("Score")]
        how = tr(
            "Start at {score}, and add a score from each table. With that sum S, the risk of {outcome} is 1 / (1 + "
            "exp(−S)).",
            score=_text(start[target] - start[reference]),
            outcome=outcome_text(card, target),
        )
    else:
        names = [tr("Score of {outcome}", outcome=classes[at]) for at in others]
        starts = with_commas(
            tr("{score} for {outcome}", score=_text(start[at] - start[reference]), outcome=quoted(classes[at]))
            for at in others
        )
        how = tr(
            "Start at {scores}, and add a score from each table; {outcome} stays at 0. A class's probability is the "
            "exponential of its sum, over the total of all those exponentials.",
            scores=starts,
            outcome=quoted(classes[reference]),
        )
    if card.is_pooled:
        unlisted = tr(
            "A category that is not listed is {other}. With a value unknown, use the saved file or the calculator.",
            other=OTHER,
        )
    else:
        unlisted = tr(
            "A table adds nothing for a value that is unknown, or that it does not list. Those of under {fewest} "
            "cases are not listed, or score 0.",
            fewest=FEWEST_NAMED,
        )
    grids: list[Block] = []
    for at, table in used.items():
        grids += _grids(card, card.effects[at], np.hsplit(table, 3)[2][:, others], names)
    numbers = tr("For a number, take the first line that it meets.")
    limit = tr("This gives the best estimate; the interval for the gaps needs the saved file.")
    return [Paragraph.of(how, numbers, unlisted, limit), *formulas, *grids]
