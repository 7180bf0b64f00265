"""Step 4 of the paper: the robust Bayesian estimator, which turns counts into a scorecard."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Ints
from ....decisions import ClassBounds
from ....options import Priors
from ....scorecards import Axis, ByClass, Counts, Effect, Intervals, LogProbabilities, Missing, Scorecard
from ....variables import Schema
from ..companions import companion_names
from .priors import class_prior, conditional_prior, precision_of

NO_EVIDENCE = 1e300  # over itself it is 1, even if leave-one-out subtracts from both


class Fractions(NamedTuple):
    """The counts in equations 5 to 8, with a row for each state a of each term, and a column for each class c."""

    seen: Floats  # alpha_jk + n(a|c)
    within: Floats  # alpha_j + n(c), where n(c) counts the attribute's fully observed pairs
    no_state: Floats  # n(?|c)
    could_be_other: Floats  # the incomplete cases that could be of class c without a
    could_be_it: Floats  # those that could be of class c with a

    def intervals(self) -> Intervals:
        """The least and the greatest p(a | c) that filling the gaps can give."""
        for_lower = self.within + self.could_be_other  # the denominators
        for_upper = self.within + self.could_be_it
        lower = self.seen / for_lower
        upper = (self.seen + self.could_be_it) / for_upper
        best = self.seen / self.within
        return Intervals(lower, upper, best, best, self.no_state / for_lower, self.no_state / for_upper)

    def ratios(self) -> Floats:
        """The numerators, and then the denominators, of the lower bound, the upper bound and the best estimate."""
        above = self.seen, self.seen + self.could_be_it, self.seen
        return np.array([above, (self.within + self.could_be_other, self.within + self.could_be_it, self.within)])


def class_bounds(counts: Counts, schema: Schema, priors: Priors) -> ClassBounds:
    """Equations 9 and 10: none of the cases without a class is of class c, or all are."""
    alpha = precision_of(priors, schema)
    seen = alpha * class_prior(priors, schema) + counts.classes[:-1]
    total = alpha + counts.classes.sum()
    return ClassBounds(seen / total, (seen + counts.classes[-1]) / total)


def effects_of(schema: Schema, counts: Counts, companions: Sequence[str]) -> tuple[list[Effect], list[Ints]]:
    """An effect for each attribute, and then one for whether each of the `companions` is missing, with their counts."""
    effects = [Effect(variable.name, (Axis(at, variable),)) for at, variable in enumerate(schema.attributes)]
    tables = list(counts.attributes)
    positions = {variable.name: at for at, variable in enumerate(schema.attributes)}
    for companion, name in zip(companions, companion_names(schema, companions), strict=True):
        at = positions[companion]
        effects.append(Effect(name, (Missing(at, schema.attributes[at]),)))
        tables.append(np.stack([tables[at][:-1].sum(axis=0), tables[at][-1], 0 * tables[at][-1]]))
    return effects, tables


def fractions_of(effects: Sequence[Effect], tables: Sequence[Ints], schema: Schema, priors: Priors) -> Fractions:
    sizes = np.array([len(table) - 1 for table in tables])
    starts = row_starts(sizes)
    term_of_row = np.repeat(np.arange(len(sizes)), sizes + 1)
    alpha_j = precision_of(priors, schema) * class_prior(priors, schema)
    alpha_jk = alpha_j / sizes[term_of_row, None]
    for at, attribute in enumerate(schema.attributes):
        if attribute.name in priors.conditionals:
            alpha_jk[starts[at] : starts[at + 1] - 1] = alpha_j * conditional_prior(priors, schema, attribute)

    states = np.concatenate(tables).astype(float)
    gap_rows = starts[1:] - 1
    gaps = states[gap_rows][term_of_row]
    states[gap_rows] = 0
    totals = np.add.reduceat(states, starts[:-1])[term_of_row]
    seen = alpha_jk + states[:, :-1]
    within = alpha_j + totals[:, :-1]
    seen[gap_rows] = within[gap_rows] = NO_EVIDENCE
    at_random = [any(schema.attributes[at].gaps == "random" for at in effect.value_positions) for effect in effects]
    in_doubt = ((sizes > 1) & ~np.array(at_random))[term_of_row, None]  # with one state, there is one way to fill a gap
    in_doubt[gap_rows] = False
    no_state = gaps[:, :-1]
    neither = gaps[:, -1:]
    no_class = states[:, -1:]
    could_be_other = no_state + neither + (totals[:, -1:] - no_class)
    could_be_it = no_state + neither + no_class
    return Fractions(seen, within, no_state * in_doubt, could_be_other * in_doubt, could_be_it * in_doubt)


def row_starts(sizes: Sequence[int] | Ints) -> Ints:
    """Where each table begins, and the last ends, when each has one more row than cells."""
    return np.append(0, np.cumsum(np.add(sizes, 1)))


def estimate(counts: Counts, schema: Schema, priors: Priors, companions: Sequence[str] = ()) -> Scorecard:
    """The paper's scorecard, in which every weight is 1 and every intercept is 0."""
    effects, tables = effects_of(schema, counts, companions)
    fractions = fractions_of(effects, tables, schema, priors)
    spans = list(pairwise(row_starts([len(table) - 1 for table in tables]).tolist()))
    intervals = np.array(fractions.intervals())[:, None]
    return Scorecard(
        schema=schema,
        census=counts.census,
        classes=class_bounds(counts, schema, priors),
        intercepts=np.zeros(len(schema.classes)),
        effects=effects,
        scores=[LogProbabilities(np.ones(1), Intervals(*intervals[:, :, start:stop])) for start, stop in spans],
        unknowns=ByClass.of(schema, (fractions.seen[start:stop] for start, stop in spans[: len(schema.attributes)])),
        is_calibrated=False,
    )
