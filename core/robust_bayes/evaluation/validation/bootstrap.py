"""Learning anew on other samples of the training cases: bootstrap samples, and smaller ones for a learning curve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Random, or_ones, product
from ...options import DecisionOptions, FoldOptions
from ...progress import Progress
from ...scorecards import Scorecard, Scored, shapes_of
from ...variables import Cases, Training
from ..metrics.confidence_intervals import units_of
from ..metrics.estimates import Estimates
from ..metrics.quality import Quality
from .batches import decide_all
from .folds import Learner, Split, fold_splits

_MOST_SCORED = 5000


class Draw(NamedTuple):
    """A bootstrap sample, by its seed."""

    seed: int


class Part(NamedTuple):
    """A share of one fold's training cases."""

    fold: int
    share: float


class Scores(NamedTuple):
    """What one classifier gives the scored cases: the target's log-odds, the answers, and each effect's log-odds."""

    log_odds: Floats
    decisions: Ints
    effects: Mapping[str, Floats]


def bootstrap_sample(cases: Cases, random: Random) -> Cases:
    """Draws cases, or whole groups. A case that is drawn twice has twice the weight, so it is left out whole."""
    if cases.counts is not None and cases.groups is None:
        counts = random.multinomial(cases.total, cases.counts / cases.total)
        return cases.take(np.flatnonzero(counts), counts[counts > 0]).weighed()
    units = units_of(cases)
    size = int(units.max()) + 1
    draws = np.bincount(random.integers(size, size=size), minlength=size)[units]
    drawn = cases.take(np.flatnonzero(draws))
    drawn = replace(drawn, sampling=product(drawn.sampling, draws[draws > 0].astype(float))).weighed()
    scale = float(or_ones(cases.counts, len(cases)) @ draws) / drawn.total  # back to the size of the whole sample
    return drawn.weighted(scale * or_ones(drawn.weights, len(drawn)))


def _part_of(cases: Cases, share: float, random: Random) -> Cases:
    """A random share of the cases, or of the groups."""
    if cases.counts is not None and cases.groups is None:
        counts = random.binomial(cases.counts, share)
        return cases.take(np.flatnonzero(counts), counts[counts > 0]).weighed()
    units = units_of(cases)
    return cases.take(np.flatnonzero(random.permutation(units.max() + 1)[units] < share * (units.max() + 1))).weighed()


@dataclass(frozen=True, eq=False)
class Resampler:
    """Does one task. It is sent to other processes, and each of them makes its own learner."""

    training: Training
    make_learner: Callable[[Training], Learner[Scored]]
    options: DecisionOptions
    target: int
    cells: Mapping[str, Ints]  # by effect, each scored case's cell in the original classifier

    @staticmethod
    def scored_cases(training: Training) -> Cases:
        return training.cases.take(np.arange(0, len(training.cases), 1 + (len(training.cases) - 1) // _MOST_SCORED))

    @cached_property
    def _learn(self) -> Learner[Scored]:
        return self.make_learner(self.training)

    @cached_property
    def _scored(self) -> Cases:
        return self.scored_cases(self.training)

    @cached_property
    def _splits(self) -> list[Split]:
        return list(fold_splits(self.training.cases, len(self.training.schema.classes), FoldOptions()))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Resampler, (self.training, self.make_learner, self.options, self.target, self.cells)

    def __call__(self, task: Draw | Part, progress: Progress) -> Scores | tuple[int, Quality]:
        if isinstance(task, Draw):
            sample = bootstrap_sample(self.training.cases, np.random.default_rng(task.seed))
            return self.scores_of(self._learn(sample, progress).scorecard)
        split = self._splits[task.fold]
        part = split.training
        if task.share < 1:
            part = _part_of(part, task.share, np.random.default_rng(task.fold))
        card = self._learn(part, progress).scorecard
        estimates = Estimates.blank(split.test, len(card.intercepts))
        decide_all(card, split.test, self.options, progress, estimates.put)
        return part.total, Quality.of(estimates)

    def scores_of(self, card: Scorecard) -> Scores:
        cases = self._scored
        effects = {}
        estimates = Estimates.blank(cases, len(card.intercepts))
        decisions = decide_all(card, cases, self.options, keep=estimates.put)[0]
        for shape in shapes_of(card, self.target).attributes:
            if shape.name in self.cells:  # its cut points may be others, so it goes by the cases
                cells = self.cells[shape.name]
                own_cells = shape.axis.cells(cases.states(shape.axis.attribute))
                by_case = np.append(shape.best, 0).take(own_cells, mode="clip")
                effects[shape.name] = np.bincount(cells, by_case) / np.maximum(np.bincount(cells), 1)
        return Scores(estimates.log_odds(self.target), decisions, effects)
