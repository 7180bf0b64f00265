"""Each case's tipping point under a scorecard."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ..arrays import Bools, Floats, Ints, pieces
from ..decisions import beats_every_rival, largest_bias, rules
from ..variables import Cases
from .scorecard import Scorecard
from .scores import Scores

_PIECE_CELLS = 2**17


def tipping_points(card: Scorecard, cases: Cases, rows: Ints) -> Floats:
    """`card` must have no limit on the gap bias."""
    unlimited = card.propagated(card.states_of(cases, rows))
    likeliest = rules.likeliest(unlimited)
    doubtful = np.flatnonzero(~beats_every_rival(likeliest, unlimited.least, unlimited.most))
    points = np.full(len(rows), np.inf)
    points[doubtful] = 1
    moving = [at for at, scores in enumerate(card.scores) if scores.has_gaps]
    if len(doubtful) and (moving or card.start_doubt):
        for piece in pieces(len(doubtful), _PIECE_CELLS // ((len(moving) + 1) * len(card.intercepts)) + 1):
            at = doubtful[piece]
            states = card.states_of(cases, rows[at])
            parts = [(card.scores[effect], card.effects[effect].cells(states)) for effect in moving]
            parts += [(card.start_doubt, np.zeros(len(at), np.intp))] if card.start_doubt else []
            points[at] = _search(parts, likeliest[at], unlimited.least[:, at], unlimited.most[:, at])
    return points


def _search(parts: Sequence[tuple[Scores, Ints]], classes: Ints, least: Floats, most: Floats) -> Floats:
    """Only these `parts` of the evidence depend on the gap bias, so only they are worked out again."""
    sums = [kind.sum_at(list(alike)) for kind, alike in groupby(parts, lambda part: type(part[0]))]

    def evidence(gap_bias: Floats | None) -> Floats:
        return np.asarray(np.sum([each.bounds(gap_bias) for each in sums], axis=0).swapaxes(1, 2))

    lowest, highest = evidence(None)

    def stands_at(gap_bias: Floats) -> Bools:
        lower, upper = evidence(gap_bias[:, None])
        return beats_every_rival(classes, least - lowest + lower, most - highest + upper)

    return largest_bias(stands_at, len(classes))
