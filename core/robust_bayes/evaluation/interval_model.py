"""What evaluation needs of a classifier, of whatever kind, and its decisions on many cases."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, Rows, at_rows, pieces, total
from ..decisions import Explanation, Posterior, rules
from ..options import DecisionOptions
from ..progress import Progress, silent
from ..variables import Cases, Schema
from .measures import Score, score

_PIECE_CELLS = 2**15


class IntervalModel(Protocol):
    """One that gives a point estimate gives it as an interval without width."""

    @property
    def schema(self) -> Schema: ...

    @property
    def training_gaps(self) -> Mapping[str, int]:
        """The number in each variable, with the class last."""

    @property
    def always_estimates(self) -> bool:
        """Whether its exported answers have the best estimates unasked."""

    def tipping_points(self, cases: Cases, rows: Ints) -> Floats: ...

    def posterior(self, cases: Cases, rows: Rows, options: DecisionOptions) -> Posterior: ...

    def could_flip(self, cases: Cases, rows: Ints, options: DecisionOptions) -> Bools:
        """Whether some values for a case's own gaps would give it another answer."""

    def explain(self, cases: Cases, case: int, options: DecisionOptions) -> Explanation: ...


def case_pieces(classes: int, cases: int) -> Iterator[slice]:
    return pieces(cases, max(_PIECE_CELLS // classes, 256))


def decide_all(
    model: IntervalModel,
    cases: Cases,
    options: DecisionOptions,
    progress: Progress = silent,
    keep: Callable[[slice, Floats], None] | None = None,
) -> tuple[Ints, Score]:
    """`keep` is given the best estimates, piece by piece."""
    classes, decisions = model.schema.classes, np.empty(len(cases), np.int16)
    candidates = with_truth = 0
    for rows in case_pieces(len(classes), len(cases)):
        progress("Classifying", rows.start / len(cases))
        posterior = model.posterior(cases, rows, options)
        decisions[rows] = rules.decide(posterior, options, classes)
        if keep:
            keep(rows, posterior.best)
        if options.rule == "pairwise":
            left = rules.candidates(posterior)
            candidates += total(left, at_rows(cases.counts, rows))
            if cases.classes is not None:
                with_truth += total(
                    left & (cases.classes[rows] == np.arange(len(classes))[:, None]), at_rows(cases.counts, rows)
                )
    result = score(classes, cases.classes, decisions, cases.counts)
    return decisions, replace(result, candidates=candidates or None, truth_among_candidates=with_truth)
