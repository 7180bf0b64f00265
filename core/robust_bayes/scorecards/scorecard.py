"""The scorecard: score(c) = log p(c) + intercept(c) + the sum of the effects, each between two bounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..decisions import ClassBounds, Posterior, Promise, posterior
from ..options import DecisionOptions, Propagation
from ..variables import Cases, Schema
from .counts import Counts
from .effects import CaseStates, Effect, States
from .sampling import SamplingRanges
from .terms import Intervals, Terms, row_starts, weighted_logs


class PointsTable(NamedTuple):
    """Each effect's points for the `target` class, by cell and last for no evidence. `unit` is a point's log-odds."""

    target: int
    unit: float
    by_effect: Sequence[Ints]


@dataclass(frozen=True, eq=False)
class Scorecard:
    """`counts` describe the training cases, and `frequencies` are the same with any prior, states by classes.

    It `is_calibrated` if its best estimates are meant as probabilities, which those of the paper's classifier are not.
    The `settled` effects are taken at their best estimates, to show what their training gaps cost.
    """

    schema: Schema
    counts: Counts
    frequencies: Sequence[Floats]
    classes: ClassBounds
    intercepts: Floats
    effects: Sequence[Effect]
    terms: Terms
    is_calibrated: bool = True
    pair_cases: Mapping[int, Floats] = field(default_factory=dict)  # by effect: the training cases in each cell
    population: tuple[float, ...] = ()  # the classes' shares where it was recalibrated for
    points: PointsTable | None = None
    sampling: SamplingRanges | None = None
    held_fixed: str = "its tables"  # what its bounds take as given
    gap_bias: float | None = None
    settled: Collection[int] = ()
    _narrowed: dict[float, "Scorecard"] = field(default_factory=dict, init=False)

    @classmethod
    def of_tables(
        cls, schema: Schema, counts: Counts, classes: ClassBounds, intercepts: Floats, tables: Mapping[Effect, Floats]
    ) -> "Scorecard":
        """Each effect's table has its lower, upper and best scores side by side, with a row for each cell."""
        logs = np.vstack([part for table in tables.values() for part in (table, 0 * table[:1])])
        starts = row_starts([effect.size for effect in tables])
        terms = Terms(
            np.arange(len(tables)), starts, np.ones(len(tables)), Intervals.between(*np.hsplit(np.exp(logs), 3))
        )
        frequencies = [table[:-1, :-1] + 0.5 for table in counts.attributes]  # so that no state is impossible
        return cls(schema, counts, frequencies, classes, intercepts, list(tables), terms)

    def under(self, gap_bias: float | None) -> "Scorecard":
        """The scorecard with its bounds narrowed to this gap bias. The latest one is kept."""
        if gap_bias is None:
            return self
        if (narrowed := self._narrowed.get(gap_bias)) is None:
            self._narrowed.clear()
            narrowed = self._narrowed[gap_bias] = replace(self, gap_bias=gap_bias)
        return narrowed

    @property
    def shares(self) -> tuple[float, ...]:
        """The classes' shares in the population that its risks are for."""
        sizes = self.counts.classes[:-1]
        return self.population or tuple((sizes / sizes.sum()).tolist())

    @cached_property
    def training_gaps(self) -> dict[str, int]:
        """The number in each variable, with the class last."""
        gaps = (*self.counts.missing_by_attribute, self.counts.missing_classes)
        return {variable.name: missing for variable, missing in zip(self.schema.variables, gaps, strict=True)}

    @cached_property
    def promise(self) -> Promise:
        random = tuple(each.title for each in self.schema.attributes if each.gaps == "random")
        return Promise(
            held_fixed=self.held_fixed,
            has_gaps=any(self.training_gaps.values()),
            without_outcome=self.schema.without_outcome,
            has_unlabelled=self.counts.missing_classes > 0,
            has_censored=self.counts.real.lost > 0,
            assumed_random=random,
        )

    @cached_property
    def starts(self) -> Ints:
        return row_starts([effect.size for effect in self.effects])

    @cached_property
    def weights(self) -> Floats:
        """The size of each effect's weights. An effect with none can be skipped."""
        return np.bincount(self.terms.effects, np.abs(self.terms.weights), len(self.effects)).astype(float)

    @cached_property
    def logs(self) -> Floats:
        """All the effects' tables, one below the other: every class's lower score, then its upper, then its best."""
        weights, intervals = self.terms.row_weights, self.terms.intervals
        bounds = weighted_logs(weights, *intervals.under(self.gap_bias))
        logs = self.terms.summed(np.hstack([*bounds, weights * np.log(intervals.best)]), self.starts)
        for effect in self.settled:
            table = logs[self.starts[effect] : self.starts[effect + 1]]
            table[:] = np.tile(np.hsplit(table, 3)[2], 3)
        return logs

    @property
    def pairs(self) -> list[Effect]:
        return [effect for effect in self.effects if len(effect.axes) == 2]

    def table(self, effect: int) -> Floats:
        return self.logs[self.starts[effect] : self.starts[effect + 1]]

    def states_of(self, cases: Cases, rows: Rows) -> States:
        return CaseStates(self.schema, cases, rows)

    def evidence(self, states: States, effect: int) -> Floats:
        """One effect's row of `logs` for each case."""
        return self.table(effect).take(self.effects[effect].cells(states), axis=0, mode="clip")

    def doubt(self, states: States, effect: int) -> Floats:
        """How far that row lies from the best estimates."""
        evidence = self.evidence(states, effect)
        return np.asarray(evidence - np.tile(np.hsplit(evidence, 3)[2], 3))

    def total_evidence(self, states: States) -> Floats:
        total = self.evidence(states, 0)
        for effect in np.flatnonzero(self.weights[1:]).tolist():
            total += self.evidence(states, effect + 1)
        return total + np.tile(self.intercepts, 3) if self.intercepts.any() else total

    def total_points(self, states: States) -> Ints:
        assert self.points is not None
        pairs = zip(self.effects, self.points.by_effect, strict=True)
        return np.asarray(np.sum([points.take(effect.cells(states), mode="clip") for effect, points in pairs], axis=0))

    def propagated(self, states: States, propagation: Propagation = "joint") -> Posterior:
        joint = posterior.joint(self.classes, self.total_evidence(states))
        if propagation == "joint":
            return joint
        cases = joint.best.shape[1]
        first = [(np.tile(self.intercepts, (cases, 3)), np.full(cases, self.intercepts.any()))]
        steps = (
            (self.evidence(states, at), effect.cells(states) < effect.size)
            for at, effect in enumerate(self.effects)
            if self.weights[at]
        )
        return posterior.iterative(self.classes, chain(first, steps), joint)

    def posterior(self, cases: Cases, rows: Rows, options: DecisionOptions) -> Posterior:
        return self.under(options.gap_bias).propagated(self.states_of(cases, rows), options.propagation)


class Scored(Protocol):
    """A classifier of any kind."""

    @property
    def scorecard(self) -> Scorecard: ...
