"""A classifier's answers case by case. Only decisions are kept; the rest is worked out when it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...arrays import ALL, Bools, Floats, Ints, Rows
from ...decisions import Explanation, rules
from ...messages import tr
from ...options import DecisionOptions
from ...progress import Progress, silent
from ...scorecards import Completions, Scorecard, Scored, explain, tipping_points
from ...scorecards.reasons import Reasons
from ...tables import Column
from ...variables import Matched
from .batches import case_pieces

_MOST_REASONS_KEPT = 300  # folds times classes


class Intervals(NamedTuple):
    """Arrays of cases by classes; `likeliest` has one class per case."""

    lower: Floats
    upper: Floats
    probabilities: Floats
    candidates: Bools
    likeliest: Ints


@dataclass(frozen=True, eq=False)
class ClassifiedCases:
    """Case i was answered by `classifiers[owners[i]]`, or by the only classifier."""

    matched: Matched = field(repr=False)
    classifiers: Sequence[Scored] = field(repr=False)
    owners: Ints | None = field(repr=False)
    options: DecisionOptions
    decisions: Ints = field(repr=False)

    def __len__(self) -> int:
        return len(self.decisions)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.matched.schema.classes

    @property
    def predicted(self) -> list[str | None]:
        labels = (*self.classes, None)
        return [labels[decision] for decision in self.decisions.tolist()]

    @property
    def likeliest(self) -> list[str]:
        classes = self.classes
        return [classes[index] for index in self._all.likeliest.tolist()]

    @property
    def lower(self) -> Floats:
        return self._all.lower

    @property
    def upper(self) -> Floats:
        return self._all.upper

    @property
    def probabilities(self) -> Floats:
        return self._all.probabilities

    @property
    def candidates(self) -> list[tuple[str, ...]]:
        return [tuple(compress(self.classes, remaining)) for remaining in self._all.candidates]

    @cached_property
    def tipping_points(self) -> Floats:
        return self.tipping_points_of(ALL)

    @property
    def points(self) -> Ints | None:
        """Each case's total, for a points score."""
        return self.points_of(ALL) if self.classifiers[0].scorecard.points else None

    def points_of(self, rows: Rows) -> Ints:
        chosen = self._positions(rows)
        totals = np.empty(len(chosen), np.int64)
        for card, at in self.by_scorecard(chosen):
            totals[at] = card.total_points(card.states_of(self.matched.cases, chosen[at]))
        return totals

    @cached_property
    def could_flip(self) -> Bools:
        return self.could_flip_of(ALL)

    @cached_property
    def _all(self) -> Intervals:
        return self.intervals(ALL)

    @property
    def undecided(self) -> Bools:
        undecided: Bools = self.decisions == rules.UNDECIDED
        return undecided

    @property
    def wrong(self) -> Bools:
        truth = self.matched.cases.labels
        wrong: Bools = ~self.undecided & (truth != len(self.classes)) & (truth != self.decisions)
        return wrong

    def _positions(self, rows: Rows) -> Ints:
        return np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows

    def by_owner(self, chosen: Ints) -> Iterator[tuple[Scorecard, Ints]]:
        """Yields each scorecard with the places, among the `chosen` cases, of those that it answered."""
        owners = np.zeros(len(chosen), np.uint8) if self.owners is None else self.owners[chosen]
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            yield self.classifiers[owner].scorecard, np.flatnonzero(owners == owner)

    def by_scorecard(self, chosen: Ints) -> Iterator[tuple[Scorecard, Ints]]:
        """Like `by_owner`, in cache-sized pieces."""
        for card, places in self.by_owner(chosen):
            yield from ((card, places[piece]) for piece in case_pieces(len(self.classes), len(places)))

    def intervals(self, rows: Rows) -> Intervals:
        chosen = self._positions(rows)
        shape = (len(chosen), len(self.classes))
        lower = np.empty(shape)
        upper = np.empty(shape)
        probabilities = np.empty(shape)
        candidates = np.empty(shape, bool)
        likeliest = np.empty(len(chosen), np.int16)
        for card, at in self.by_scorecard(chosen):
            posterior = card.posterior(self.matched.cases, chosen[at], self.options)
            lower[at] = posterior.lower.T
            upper[at] = posterior.upper.T
            probabilities[at] = np.exp(posterior.log_estimates.T)
            likeliest[at] = rules.likeliest(posterior)
            candidates[at] = rules.candidates(posterior).T
        return Intervals(lower, upper, probabilities, candidates, likeliest)

    def tipping_points_of(self, rows: Rows) -> Floats:
        chosen = self._positions(rows)
        points = np.empty(len(chosen))
        for card, at in self.by_scorecard(chosen):
            points[at] = tipping_points(card, self.matched.cases, chosen[at])
        return points

    @cached_property
    def _reasons(self) -> Callable[[Scorecard, int], Reasons]:
        return lru_cache(maxsize=_MOST_REASONS_KEPT)(Reasons)

    def reasons_of(self, rows: Rows, targets: Ints, count: int) -> list[Column]:
        """For each case, the strongest evidence for or against its class among the `targets`."""
        chosen = self._positions(rows)
        places = np.zeros((count, len(chosen)), np.int32)
        texts: list[str] = []
        for card, own in self.by_owner(chosen):
            for target in np.flatnonzero(np.bincount(targets[own])).tolist():
                at = own[targets[own] == target]
                reasons = self._reasons(card, target)
                places[:, at] = len(texts) + reasons.strongest(
                    card.states_of(self.matched.cases, chosen[at]), len(at), count
                )
                texts += reasons.texts
        return [Column.labelled(texts, row) for row in places]

    def could_flip_of(self, rows: Rows, progress: Progress = silent) -> Bools:
        chosen = self._positions(rows)
        done = 0
        flips = np.empty(len(chosen), bool)
        for card, at in self.by_scorecard(chosen):
            progress(tr("Trying the unknown values"), (done := done + len(at)) / len(chosen))
            flips[at] = Completions(card, self.options).could_flip(self.matched.cases, chosen[at])
        return flips

    def explain(self, case: int) -> Explanation:
        """Why the case at this position, from 0, got its answer."""
        case = range(len(self))[case]
        classifier = self.classifiers[0 if self.owners is None else self.owners[case]]
        return explain(classifier.scorecard, self.matched.cases, case, self.options)
