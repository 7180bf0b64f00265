"""All that was learned in one picture: each effect's evidence for one class against the rest."""

import numpy as np

from ...messages import numeral, tr, tr_n
from ...phrases import named
from ...reports import INDENT, Block, Forest, ForestRow, Grid, Paragraph
from ..disclosure import withheld_cells
from ..scorecard import Scorecard
from .shapes import NOTHING, log_odds_of

_MOST_ROWS = 22
_MOST_STATES = 40


def _idle_effects(card: Scorecard) -> list[int]:
    """The effects with which no state changes the odds of any two classes by more than next to nothing."""
    return [at for at, scores in enumerate(card.scores) if np.ptp(scores.best, axis=1).max() < NOTHING]


def forest(card: Scorecard, target: int) -> Forest:
    """The strongest effect comes first: by the mean size of its evidence, in which a gap counts as none."""
    classes = card.schema.classes
    tables = [log_odds_of(card, at, target).T for at in range(len(card.effects))]
    cases = list(map(card.census.shares_of, card.effects))
    strengths = np.array([sizes @ np.abs(table[:, 1]) for sizes, table in zip(cases, tables, strict=True)])
    idle = set(_idle_effects(card))
    rows = []
    cells = [np.flatnonzero(~withheld_cells(card, at)) for at in range(len(cases))]
    ranked = [at for at in np.argsort(-strengths, kind="stable").tolist() if at not in idle and len(cells[at])]
    for at in ranked[:_MOST_ROWS]:
        effect = card.effects[at]
        shown = np.sort(cells[at][np.argsort(-cases[at][cells[at]], kind="stable")[:_MOST_STATES]])
        labels = effect.labels
        weight = "" if effect.weight is None else numeral(effect.weight, ".2f")
        rows.append(ForestRow(effect.title, weight, [labels[cell] for cell in shown], *tables[at][shown].T.tolist()))
    against = classes[1 - target] if len(classes) == 2 else tr("the other outcomes")
    title = tr("Evidence, strongest first")
    if len(ranked) > len(rows):
        title = tr("Evidence of the strongest {shown} of {total:,}", shown=len(rows), total=len(ranked))
    return Forest(title, against, classes[target], rows)


def findings(card: Scorecard, chart: Forest) -> list[str]:
    idle = [card.effects[at].title for at in _idle_effects(card)]
    strongest = [row.name for row in chart.rows[:3]]
    if not strongest:
        return [tr("No predictor tells the outcomes apart.")]
    sentences = [tr("The strongest evidence comes from {predictors}.", predictors=named(strongest))]
    if idle:
        sentences.append(
            tr_n(
                "This adds little or nothing beyond the others: {predictors}.",
                "These add little or nothing beyond the others: {predictors}.",
                len(idle),
                predictors=named(idle, 5),
            )
        )
    return sentences


def effects_report(card: Scorecard, target: int) -> list[Block]:
    """The forest plot, and its figures as factors on the odds."""
    chart = forest(card, target)
    if not chart.rows:
        return [Paragraph(" ".join(findings(card, chart)))]
    rows = []
    for row in chart.rows:
        rows.append((row.name, row.weight, "", ""))
        for state, *logs in zip(row.states, row.best, row.lower, row.upper, strict=True):
            best, low, high = (numeral(each, ".2f" if each >= 0.1 else ".2g") for each in np.exp(logs))
            bounds = tr("the same") if low == high else tr("{low} to {high}", low=low, high=high)
            rows.append((INDENT + state, "", best, bounds))
    columns = [0, 1, 2, 3] if chart.rows[0].weight else [0, 2, 3]
    table = [
        [row[at] for at in columns]
        for row in ((tr("Predictor and category"), tr("Weight"), tr("Factor"), tr("Over all fillings")), *rows)
    ]
    outcome = card.schema.class_in_words(chart.towards)
    how = tr(
        "Each category multiplies the odds of {outcome} by its factor, and a missing value leaves them as they are. A "
        "factor is not adjusted for the other predictors, so it is no odds ratio. The range, drawn as a bar, covers "
        "every filling of the training gaps, with {held_fixed} fixed. It is no confidence interval. A category of "
        "under five cases is not shown.",
        outcome=outcome,
        held_fixed=card.held_fixed,
    )
    if len(card.intercepts) == 2:
        start = card.classes.lower * np.exp(card.intercepts)
        odds = start[target] / start[1 - target]
        starting = tr("The starting odds of {outcome} are {odds:.3g}.", outcome=outcome, odds=odds)
        if card.intercepts.any():
            starting = tr(
                "The starting odds of {outcome} are {odds:.3g}, which include a fitted intercept and so are not the "
                "prevalence.",
                outcome=outcome,
                odds=odds,
            )
        how = f"{starting} {how}"
    else:
        how += " " + tr("Against several other outcomes, the product of the factors is only a guide to the answer.")
    grid = Grid(tr("Evidence for {outcome}", outcome=outcome), table[0], table[1:])
    return [Paragraph(" ".join([*findings(card, chart), how])), chart, grid]
