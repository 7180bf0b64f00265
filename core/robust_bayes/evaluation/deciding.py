"""A scorecard's decisions on many cases, a piece at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints, at_rows, pieces, total
from ..decisions import rules
from ..options import DecisionOptions
from ..progress import Progress, silent
from ..scorecards import Scorecard
from ..variables import Cases
from .measures import Score, score

_PIECE_CELLS = 2**15


def case_pieces(classes: int, cases: int) -> Iterator[slice]:
    return pieces(cases, max(_PIECE_CELLS // classes, 256))


def decide_all(
    card: Scorecard,
    cases: Cases,
    options: DecisionOptions,
    progress: Progress = silent,
    keep: Callable[[slice, Floats], None] | None = None,
) -> tuple[Ints, Score]:
    """`keep` is given the best estimates, piece by piece."""
    classes, decisions = card.schema.classes, np.empty(len(cases), np.int16)
    candidates = with_truth = 0
    for rows in case_pieces(len(classes), len(cases)):
        progress("Classifying", rows.start / len(cases))
        posterior = card.posterior(cases, rows, options)
        decisions[rows] = rules.decide(posterior, options, classes)
        if keep:
            keep(rows, posterior.best)
        if options.rule == "pairwise":
            remaining, counts = rules.candidates(posterior), at_rows(cases.masses, rows)
            candidates += total(remaining, counts)
            if cases.classes is not None:
                with_truth += total(remaining & (cases.classes[rows] == np.arange(len(classes))[:, None]), counts)
    result = score(classes, cases.classes, decisions, cases.masses)
    return decisions, replace(result, candidates=candidates or None, truth_among_candidates=with_truth)
