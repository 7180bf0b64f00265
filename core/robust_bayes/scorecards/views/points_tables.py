"""A points score as tables: the points of each value, and the risk of each total."""

from collections import defaultdict
from itertools import compress, pairwise, zip_longest

import numpy as np

from ...decisions import probability
from ...messages import tr, with_local_marks
from ...phrases import chance_text, listed, number_text
from ...reports import Grid
from ...variables import Variable, with_round_numbers
from ..disclosure import rare_states, withheld_cells
from ..scorecard import Scorecard
from .panels import outcome_text

UNKNOWN = "(unknown)"
_TOTALS_ACROSS = 5
_MOST_IN_A_COLUMN = 16


def points_by_state(card: Scorecard) -> dict[str, dict[str, int]]:
    """Where a gap is a state, that state's points are those of an unknown value."""
    assert card.points is not None
    found = {}
    for effect, points in zip(card.effects, card.points.by_effect, strict=True):
        attribute = effect.axes[0].attribute
        *known, unknown = points[effect.axes[0].cells(np.arange(attribute.gap + 1))].tolist()
        found[effect.name] = dict(zip(attribute.states, known, strict=False)) | {UNKNOWN: unknown}
    return found


def risk_by_points(card: Scorecard) -> dict[int, float]:
    assert card.points is not None
    target, unit, by_effect = card.points
    start = card.starting_scores
    totals = np.arange(sum(int(points.max()) for points in by_effect) + 1)
    log_odds = start[target] - start[1 - target] + unit * (totals - sum(points[-1] for points in by_effect))
    return dict(zip(totals.tolist(), probability(log_odds).tolist(), strict=True))


def values_in_words(attribute: Variable) -> tuple[str, ...]:
    """The states, with bins that need no knowledge of brackets, and every digit of their cut points."""
    if not attribute.cut_points:
        return attribute.states[: attribute.gap]
    cuts = [with_local_marks(number_text(float(f"{cut:.12g}"))) for cut in attribute.cut_points]
    between = (tr("over {low}, up to {high}", low=low, high=high) for low, high in pairwise(cuts))
    return tr("up to {value}", value=cuts[0]), *between, tr("over {value}", value=cuts[-1])


def points_grid(card: Scorecard) -> Grid:
    """An attribute whose points are all 0 is left out, and rare values go unnamed."""
    assert card.points is not None
    blocks = []
    for effect, own_points in enumerate(card.points.by_effect):
        (axis,) = card.effects[effect].axes
        attribute = axis.attribute
        by_cell = np.where(np.append(withheld_cells(card, effect), False), own_points[-1], own_points)
        points = by_cell.take(axis.cells(np.arange(attribute.unseen + 1)), mode="clip")  # the last is of one never seen
        is_withheld = rare_states(card, axis.position)
        pairs = list(zip(values_in_words(with_round_numbers(attribute)), points.tolist(), strict=False))
        has_others = not attribute.is_continuous and is_withheld[: attribute.gap].any()
        if not attribute.is_continuous:
            pairs = list(compress(pairs, ~is_withheld))
            alike = defaultdict(list)
            for value, own in pairs:
                alike[own].append(value)
            pairs = [(listed(values, len(values), "or"), own) for own, values in alike.items()]
        pairs += [(tr("any other"), int(points[-1]))] if has_others else []
        pairs.append((tr("unknown"), int(points[attribute.gap])))
        if points.any():
            blocks.append([("" if at else attribute.title, value, str(own)) for at, (value, own) in enumerate(pairs)])
    rows = [row for block in blocks for row in block]
    header = (tr("Predictor"), tr("Value"), tr("Points"))
    if len(rows) <= _MOST_IN_A_COLUMN or len(blocks) < 2:
        return Grid(tr("Add up the points"), header, rows, 2)
    ends = np.cumsum(list(map(len, blocks)))[:-1]
    middle = int(ends[np.abs(ends - len(rows) / 2).argmin()])
    halves = zip_longest(rows[:middle], rows[middle:], fillvalue=("", "", ""))
    return Grid(tr("Add up the points"), header * 2, [(*left, *right) for left, right in halves], 6)


def risk_grid(card: Scorecard) -> Grid:
    """Totals that print the same risk share a line."""
    assert card.points is not None
    totals = defaultdict(list)
    for total, risk in risk_by_points(card).items():
        totals[chance_text(risk)].append(total)
    cells = [f"{'–'.join(map(str, dict.fromkeys((own[0], own[-1]))))} → {risk}" for risk, own in totals.items()]
    height = -(-len(cells) // _TOTALS_ACROSS)
    columns = [cells[start : start + height] for start in range(0, len(cells), height)]
    title = tr("From the total to the risk of {outcome}", outcome=outcome_text(card, card.points.target))
    return Grid(title, (tr("Total → risk"),) * len(columns), list(zip_longest(*columns, fillvalue="")), 0)
