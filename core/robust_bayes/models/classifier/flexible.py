"""The flexible classifier: smooth effects and pairs, worked out from counts so that the guarantee stays."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...errors import Note
from ...phrases import counted, listed
from ...scorecards import Axis, ByClass, Effect, Intervals, LogProbabilities, Missing, Scorecard
from ...variables import Cases, Schema, places_of_states
from .model import Classifier, Fit
from .naive_bayes.estimator import class_bounds, effects_of
from .naive_bayes.left_out import probabilities
from .naive_bayes.priors import class_prior, conditional_prior
from .naive_bayes.weighted import Weighting
from .nearness import Side, cells_of, pair_table, ratios_of, table_of


class Term(NamedTuple):
    """One attribute or a pair. Only a pair has a `table` of counts: an attribute's is the classifier's."""

    sides: tuple[Side, ...]
    table: Ints | None = None

    @property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(side.axis for side in self.sides)

    def ratios(self, classifier: Classifier) -> Floats:
        table = table_of(self.axes[0], classifier.counts) if self.table is None else self.table
        return ratios_of(self.sides, table, classifier)


@dataclass(frozen=True)
class Flexible(Weighting):
    """`weights` has one for each of the `terms`. Every attribute and every companion has at least one term."""

    terms: tuple[Term, ...] = ()
    held_fixed = "the cells, pairs and weights"
    has_curves = True

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"flexible, with caution {self.caution:g}"

    @property
    def pairs(self) -> list[Term]:
        return [term for term in self.terms if len(term.sides) == 2]

    def scorecard(self, classifier: Classifier) -> Scorecard:
        schema = classifier.schema
        counts = classifier.counts
        priors = classifier.priors
        effects = effects_of(schema, counts, self.companions)[0]
        singles = {_key(effect.axes[0]): at for at, effect in enumerate(effects)}
        effect_of_term = []
        tables = []
        pair_cases = {}
        for term in self.terms:
            table = probabilities(term.ratios(classifier))
            parts = [singles[_key(axis)] for axis in term.axes]
            if term.table is None:
                effect_of_term.append(parts[0])
                if not isinstance(axis := term.axes[0], Missing):  # steps are spread over the attribute's cells
                    table = table[:, axis.cells(np.arange(axis.attribute.size + 1))]
            else:
                pair_cases[len(effects)] = term.table[:-1, :-1].sum(axis=2).astype(float)
                effect_of_term.append(len(effects))
                effects.append(Effect(" × ".join(effects[at].name for at in parts), term.axes))
            tables.append(table)
        totals = np.bincount(effect_of_term, self.weights).tolist()
        scores = []
        for effect in range(len(effects)):
            own = np.flatnonzero(np.equal(effect_of_term, effect))
            intervals = Intervals.between(*np.stack([tables[at] for at in own], axis=1))
            scores.append(LogProbabilities(np.take(self.weights, own), intervals))
        effects = [effect._replace(weight=total) for effect, total in zip(effects, totals, strict=True)]
        alpha = classifier.precision * class_prior(priors, schema)
        frequencies = [
            table[:-1, :-1]
            + alpha * (conditional_prior(priors, schema, each) if each.name in priors.conditionals else 1 / each.size)
            for each, table in zip(schema.attributes, counts.attributes, strict=True)
        ]
        classes = class_bounds(counts, schema, priors)
        intercepts = np.array(self.intercepts)
        return Scorecard(
            schema,
            counts.census,
            classes,
            intercepts,
            effects,
            scores,
            ByClass.of(schema, frequencies),
            pair_cases=pair_cases,
        )

    def methods(self) -> list[str]:
        pairs = listed((" × ".join(axis.title for axis in pair.axes) for pair in self.pairs), 40)
        return [
            f"The effects were added on the log-odds scale, with weights fitted on {counted(self.cases, 'case')} by "
            f"penalized leave-one-out log-loss. The penalty on effects that gaps leave in doubt was {self.caution:g} "
            "(the caution).",
            f"A score test chose these pairs of predictors: {pairs}." if pairs else "No pair of predictors was used.",
        ]

    def updated(self, before: Schema, after: Schema, cases: Cases) -> tuple[Fit, list[Note]]:
        assert before.class_variable is not None
        assert after.class_variable is not None
        classes = places_of_states(before.class_variable, after.class_variable)
        terms = tuple(_updated(term, classes, after, cases) for term in self.terms)
        text = "The curves' grids, the pairs and the weights stay as they were fitted; only the counts are updated."
        fit = Weighting.updated(replace(self, terms=terms), before, after, cases)[0]
        return fit, [Note(f"{text} To refit them, learn anew.")]

    def scaled(self, by_class: Ints) -> Fit:
        terms = (term if term.table is None else term._replace(table=term.table * by_class) for term in self.terms)
        return replace(self, terms=tuple(terms))


def _key(axis: Axis) -> tuple[int, bool]:
    return axis.position, isinstance(axis, Missing)


def _updated(term: Term, classes: Ints, schema: Schema, cases: Cases) -> Term:
    """The term for attributes that may have gained states, and with a pair's new cases counted."""
    axes = [replace(axis, attribute=schema.attributes[axis.position]) for axis in term.axes]
    sides = tuple(side._replace(axis=axis) for side, axis in zip(term.sides, axes, strict=True))
    if term.table is None:
        return Term(sides)
    table = pair_table(axes, [cells_of(axis, cases) for axis in axes], cases, len(schema.classes))
    table = table.astype(np.result_type(table, term.table))
    rows, columns = (
        places_of_states(old.attribute, new.attribute) if type(new) is Axis else np.arange(new.size + 1)
        for old, new in zip(term.axes, axes, strict=True)
    )
    table[np.ix_(rows, columns, classes)] += term.table
    return Term(sides, table)
