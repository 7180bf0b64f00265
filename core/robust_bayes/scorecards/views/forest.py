"""All that was learned in one picture: each effect's evidence for one class against the rest."""

from functools import reduce

import numpy as np

from ...arrays import Floats
from ...phrases import named
from ...reports import INDENT, Block, Forest, ForestRow, Grid, Paragraph
from ..disclosure import withheld_cells
from ..effects import Effect
from ..scorecard import Scorecard
from ..terms import weighted_logs

_MOST_ROWS, _MOST_STATES = 22, 40
_NOTHING = 0.05  # in log-odds: no state changes the odds of any two classes by more than about 5%


def _idle_effects(card: Scorecard) -> list[int]:
    """The effects that add next to nothing."""
    reach = np.ptp(np.hsplit(card.logs, 3)[2], axis=1)
    return [at for at, most in enumerate(np.maximum.reduceat(reach, card.starts[:-1])) if most < _NOTHING]


def _log_odds(card: Scorecard, target: int) -> Floats:
    """For each row of the effects, the lower, best and upper evidence for the target against the other classes."""
    rest = np.where(np.arange(len(card.intercepts)) == target, 0, card.classes.lower)
    rest /= rest.sum()
    (lower, upper, best, *_), weights = card.terms.intervals, card.terms.row_weights[:, 0]
    low, high = weighted_logs(weights, lower[:, target] / (upper @ rest), upper[:, target] / (lower @ rest))
    middle = weights * np.log(best[:, target] / (best @ rest))
    return card.terms.summed(np.column_stack([low, middle, high]), card.starts)


def _cases_in_cells(card: Scorecard, effect: Effect) -> Floats:
    """The training cases in each cell. For a pair it is an estimate, which takes the attributes as independent."""
    shares, total = [], card.frequencies[0].sum() + card.counts.attributes[0][-1, :-1].sum()
    for axis in effect.axes:
        cases = np.append(
            card.frequencies[axis.position].sum(axis=1), card.counts.attributes[axis.position][-1, :-1].sum()
        )
        shares.append(np.bincount(axis.cells(np.arange(len(cases))), cases / total, axis.size)[: axis.size])
    return np.asarray(total * reduce(np.outer, shares).ravel())


def forest(card: Scorecard, target: int) -> Forest:
    """The strongest effect comes first: by the mean size of its evidence, in which a gap counts as none."""
    classes, tables = (
        card.schema.classes,
        [table[:-1] for table in np.split(_log_odds(card, target), card.starts[1:-1])],
    )
    cases = [_cases_in_cells(card, effect) for effect in card.effects]
    strengths = np.array([sizes @ np.abs(table[:, 1]) for sizes, table in zip(cases, tables, strict=True)])
    idle, rows = set(_idle_effects(card)), []
    cells = [np.flatnonzero(~withheld_cells(card, at)) for at in range(len(cases))]
    ranked = [at for at in np.argsort(-strengths, kind="stable").tolist() if at not in idle and len(cells[at])]
    for at in ranked[:_MOST_ROWS]:
        effect = card.effects[at]
        shown = np.sort(cells[at][np.argsort(-cases[at][cells[at]], kind="stable")[:_MOST_STATES]])
        labels, weight = effect.labels, "" if effect.weight is None else f"{effect.weight:.2f}"
        rows.append(ForestRow(effect.title, weight, [labels[cell] for cell in shown], *tables[at][shown].T.tolist()))
    against = classes[1 - target] if len(classes) == 2 else "the other outcomes"
    title = "Evidence, strongest first"
    if len(ranked) > len(rows):
        title = f"Evidence of the strongest {len(rows)} of {len(ranked):,}"
    return Forest(title, against, classes[target], rows)


def findings(card: Scorecard, chart: Forest) -> list[str]:
    idle = [card.effects[at].title for at in _idle_effects(card)]
    strongest = [row.name for row in chart.rows[:3]]
    sentences = [
        f"The strongest evidence comes from {named(strongest)}."
        if strongest
        else "No predictor tells the outcomes apart."
    ]
    if idle and strongest:
        subject = "This adds" if len(idle) == 1 else "These add"
        sentences.append(f"{subject} little or nothing beyond the others: {named(idle, 5)}.")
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
            best, low, high = (f"{each:.2f}" if each >= 0.1 else f"{each:.2g}" for each in np.exp(logs))
            rows.append((INDENT + state, "", best, "the same" if low == high else f"{low} to {high}"))
    columns = [0, 1, 2, 3] if chart.rows[0].weight else [0, 2, 3]
    table = [
        [row[at] for at in columns]
        for row in (("Predictor and category", "Weight", "Factor", "Over all fillings"), *rows)
    ]
    outcome = card.schema.class_in_words(chart.towards)
    how = (
        f"Each category multiplies the odds of {outcome} by its factor; a missing value leaves them as "
        "they are. The range, drawn as a bar, covers every filling of the training gaps, with "
        f"{card.held_fixed} fixed. It is no confidence interval. A category of under five cases is not shown."
    )
    if len(card.intercepts) == 2:
        start = card.classes.lower * np.exp(card.intercepts)
        odds = start[target] / start[1 - target]
        fitted = ", which include a fitted intercept and so are not the prevalence" if card.intercepts.any() else ""
        how = f"The starting odds of {outcome} are {odds:.3g}{fitted}. {how}"
    else:
        how += " Against several other outcomes, the product of the factors is only a guide to the answer."
    grid = Grid(f"Effects on the odds of {outcome}", table[0], table[1:])
    return [Paragraph(" ".join([*findings(card, chart), how])), chart, grid]
