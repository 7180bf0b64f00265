"""The scorecard: score(c) = log p(c) + intercept(c) + the sum of the effects, each between two bounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints, Rows
from ..decisions import ClassBounds, Posterior, Promise, posterior
from ..messages import Later
from ..options import DecisionOptions, Propagation
from ..variables import Cases, Schema
from .census import Census
from .counts import Counts
from .effects import Axis, CaseStates, Effect, States
from .sampling import SamplingRanges
from .scores import LogProbabilities, Scores
from .unknowns import ByClass, Unknowns


class PointsTable(NamedTuple):
    """Each effect's points for the `target` class, by cell and last for no evidence. `unit` is a point's log-odds."""

    target: int
    unit: float
    by_effect: Sequence[Ints]


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Each of the `effects` has its `scores`. An effect adds nothing to a case that lacks its value; `unknowns` may.

    It `is_calibrated` if its best estimates are meant as probabilities, which those of the paper's classifier are not.
    The `settled` effects are taken at their best estimates, to show what their training gaps cost.
    """

    schema: Schema
    census: Census
    classes: ClassBounds
    intercepts: Floats
    effects: Sequence[Effect]
    scores: Sequence[Scores]
    unknowns: Unknowns
    is_calibrated: bool = True
    pair_cases: Mapping[int, Floats] = field(default_factory=dict)  # by effect: the training cases in each cell
    start_doubt: Scores | None = None  # one cell: what the cases without a class could do to the classes' shares
    is_pooled: bool = False  # whether no score rests on the outcomes of a few cases, so that all may be given away
    left_out: Collection[str] = ()  # the attributes that go unused for their gaps, and not for telling nothing
    population: tuple[float, ...] = ()  # the classes' shares where it was recalibrated for
    points: PointsTable | None = None
    sampling: SamplingRanges | None = None
    held_fixed: Later = field(default=Later("its tables"))  # what its bounds take as given
    gap_bias: float | None = None
    settled: Collection[int] = ()
    _narrowed: dict[float, "Scorecard"] = field(default_factory=dict, init=False)
    _tables: dict[int, Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of_tables(
        cls, schema: Schema, counts: Counts, classes: ClassBounds, intercepts: Floats, tables: Mapping[Effect, Floats]
    ) -> "Scorecard":
        """Each effect's table has its lower, upper and best scores side by side, with a row for each cell."""
        scores = [LogProbabilities.between(*np.hsplit(table, 3)) for table in tables.values()]
        unknowns = ByClass.of(schema, (table[:-1, :-1] + 0.5 for table in counts.attributes))  # no state is impossible
        return cls(schema, counts.census, classes, intercepts, list(tables), scores, unknowns)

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
        sizes = self.census.classes[:-1]
        return self.population or tuple((sizes / sizes.sum()).tolist())

    @cached_property
    def training_gaps(self) -> dict[str, int]:
        """The number in each variable, with the class last."""
        gaps = (*self.census.missing_by_attribute, self.census.missing_classes)
        return {variable.name: missing for variable, missing in zip(self.schema.variables, gaps, strict=True)}

    @cached_property
    def promise(self) -> Promise:
        random = tuple(each.title for each in self.schema.attributes if each.gaps == "random")
        return Promise(
            held_fixed=self.held_fixed,
            has_gaps=any(self.training_gaps.values()),
            without_outcome=self.schema.without_outcome,
            has_unlabelled=self.census.missing_classes > 0,
            has_censored=self.census.real.lost > 0,
            assumed_random=random,
            limits_unlabelled=self.start_doubt is not None,
        )

    @cached_property
    def weights(self) -> Floats:
        """An effect without any can be skipped."""
        return np.array([scores.weight for scores in self.scores])

    @cached_property
    def weighted_effects(self) -> list[int]:
        return list(np.flatnonzero(self.weights).tolist())

    @property
    def pairs(self) -> list[Effect]:
        return [effect for effect in self.effects if len(effect.axes) == 2]

    @property
    def used_effects(self) -> list[int]:
        """Those with any weight, and the attributes of their pairs."""
        used = set(self.weighted_effects)
        return sorted(used.union(*(map(self.own_effect, self.effects[at].axes) for at in used if self.is_pooled)))

    @property
    def starting_scores(self) -> Floats:
        """Each class's best score before any effect is added."""
        return np.asarray(np.log(self.classes.lower) + self.intercepts)

    @cached_property
    def start(self) -> Floats:
        """The intercepts, as a row of evidence."""
        start = np.tile(self.intercepts, 3)
        if self.start_doubt is None:
            return start
        return np.asarray(
            start + np.concatenate([*self.start_doubt.bounds(self.gap_bias), self.start_doubt.best], axis=1)[0]
        )

    @cached_property
    def _own_effects(self) -> dict[tuple[int, bool], int]:
        return {effect.axes[0].reads: at for at, effect in enumerate(self.effects) if len(effect.axes) == 1}

    def own_effect(self, axis: Axis) -> int:
        """The effect that reads what this axis does, and nothing else."""
        return self._own_effects[axis.reads]

    def own_axis(self, position: int) -> Axis:
        """The cells in which an attribute's value is read."""
        at = self._own_effects.get((position, False))
        return Axis(position, self.schema.attributes[position]) if at is None else self.effects[at].axes[0]

    def reading(self, schema: Schema) -> "Scorecard":
        """The same tables, for attributes that have the same states."""
        effects = [
            effect._replace(
                axes=tuple(replace(axis, attribute=schema.attributes[axis.position]) for axis in effect.axes)
            )
            for effect in self.effects
        ]
        return replace(self, schema=schema, effects=effects)

    def table(self, effect: int) -> Floats:
        """Every class's lower score, then its upper, then its best; by cell, and last for a case in none."""
        if (table := self._tables.get(effect)) is None:
            scores = self.scores[effect]
            bounds = (scores.best, scores.best) if effect in self.settled else scores.bounds(self.gap_bias)
            table = self._tables[effect] = np.concatenate([*bounds, scores.best], axis=1)
        return table

    def states_of(self, cases: Cases, rows: Rows) -> States:
        return CaseStates(self.schema, cases, rows)

    def evidence(self, states: States, effect: int) -> Floats:
        """One effect's row of its table for each case."""
        return self.table(effect).take(self.effects[effect].cells(states), axis=0, mode="clip")

    def doubt(self, states: States, effect: int) -> Floats:
        """How far that row lies from the best estimates."""
        evidence = self.evidence(states, effect)
        return np.asarray(evidence - np.tile(np.hsplit(evidence, 3)[2], 3))

    def known_evidence(self, states: States) -> Floats:
        """The sum of the intercepts and the effects."""
        total = self.evidence(states, 0)
        for effect in np.flatnonzero(self.weights[1:]).tolist():
            total += self.evidence(states, effect + 1)
        return total + self.start if self.start.any() else total

    def total_evidence(self, states: States) -> Floats:
        total = self.known_evidence(states)
        added = self.unknowns.added(states)
        return total if added is None else total + np.tile(added, 3)

    def total_points(self, states: States) -> Ints:
        assert self.points is not None
        pairs = zip(self.effects, self.points.by_effect, strict=True)
        return np.asarray(np.sum([points.take(effect.cells(states), mode="clip") for effect, points in pairs], axis=0))

    def propagated(self, states: States, propagation: Propagation = "joint") -> Posterior:
        joint = posterior.joint(self.classes, self.total_evidence(states))
        if propagation == "joint":
            return joint
        cases = joint.best.shape[1]
        added = self.unknowns.added(states)
        start = np.tile(self.start, (cases, 1)) + (0 if added is None else np.tile(added, 3))
        first = [(start, np.asarray(start.any(axis=1)))]
        steps = (
            (self.evidence(states, at), self.effects[at].cells(states) < self.effects[at].size)
            for at in self.weighted_effects
        )
        return posterior.iterative(self.classes, chain(first, steps), joint)

    def posterior(self, cases: Cases, rows: Rows, options: DecisionOptions) -> Posterior:
        return self.under(options.gap_bias).propagated(self.states_of(cases, rows), options.propagation)


class Scored(Protocol):
    """A classifier of any kind."""

    @property
    def scorecard(self) -> Scorecard: ...
