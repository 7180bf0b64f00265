"""A scorecard's decisions on many cases, a piece at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Floats, Ints, at_rows, or_ones, pieces, total
from ...decisions import rules
from ...messages import tr
from ...options import DecisionOptions
from ...progress import Progress, silent
from ...scorecards import Scorecard
from ...variables import Cases
from ..metrics.confusion import Score, score

_PIECE_CELLS = 2**15


def case_pieces(classes: int, cases: int) -> Iterator[slice]:
    return pieces(cases, max(_PIECE_CELLS // classes, 256))


def decide_all(
    card: Scorecard,
    cases: Cases,
    options: DecisionOptions,
    progress: Progress = silent,
    keep: Callable[[slice, Floats], None] | None = None,
    tries_no_limit: bool = True,
) -> tuple[Ints, Score]:
    """`keep` is given the best estimates, piece by piece. Trying without the gap bias too doubles the work."""
    classes = card.schema.classes
    decisions = np.empty(len(cases), np.int16)
    candidates = with_truth = without_limit = 0
    for rows in case_pieces(len(classes), len(cases)):
        progress(tr("Classifying"), rows.start / len(cases))
        posterior = card.posterior(cases, rows, options)
        decisions[rows] = rules.decide(posterior, options, classes)
        if options.gap_bias and tries_no_limit:
            unlimited = card.posterior(cases, rows, replace(options, gap_bias=None))
            without_limit += total(
                rules.decide(unlimited, options, classes) != rules.UNDECIDED, at_rows(cases.masses, rows)
            )
        if keep:
            keep(rows, posterior.best)
        if options.rule == "pairwise":
            remaining = rules.candidates(posterior)
            counts = at_rows(cases.masses, rows)
            candidates += total(remaining, counts)
            if cases.classes is not None:
                with_truth += total(remaining & (cases.classes[rows] == np.arange(len(classes))[:, None]), counts)
    result = score(classes, cases.classes, decisions, cases.masses)
    blank = 0 if cases.classes is None else sum(_without_predictors(card, cases, each) for each in pieces(len(cases)))
    return decisions, replace(
        result,
        candidates=candidates or None,
        truth_among_candidates=with_truth,
        without_predictors=blank,
        decided_without_limit=without_limit if options.gap_bias and tries_no_limit else None,
    )


def _without_predictors(card: Scorecard, cases: Cases, piece: slice) -> int:
    """The number of cases that lack every value that the scorecard reads."""
    rows = np.arange(piece.start, piece.stop)
    for effect in compress(card.effects, card.weights):
        for attribute in (axis.attribute for axis in effect.axes):
            rows = rows[cases.states(attribute, rows) >= attribute.size]
            if not len(rows):
                return 0
    return int(or_ones(cases.counts, len(cases))[rows].sum()) if card.weights.any() else 0
