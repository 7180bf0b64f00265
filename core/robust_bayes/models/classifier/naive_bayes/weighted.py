"""The weighted classifier: a weight for each attribute, and an intercept for each class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....errors import Note
from ....messages import Later, tr, tr_n
from ....options import ClassifierOptions
from ....progress import Progress
from ....scorecards import CaseStates, Scorecard
from ....variables import Cases, Schema, cut_roundly, with_round_cuts
from ..companions import companion_notes
from ..job import Job
from ..model import Classifier, Fit
from .estimator import effects_of, estimate, fractions_of, row_starts
from .left_out import Column, LeftOut
from .selection import MOST_CASES, forward
from .weight_fit import best_weights

_FEWEST_GAPS = 5  # for a companion


@dataclass(frozen=True)
class Weighting(Fit):
    """`weights` has one for each attribute, and then one for each companion. They were fitted on this many `cases`."""

    weights: tuple[float, ...]
    intercepts: tuple[float, ...]
    companions: tuple[str, ...] = ()
    caution: float = 0
    cases: int = 0
    converged: bool = True
    held_fixed = Later("the cut points and weights")

    @property
    def title(self) -> str:  # type: ignore[override]
        return tr("weighted, with caution {caution:g}", caution=self.caution)

    def scorecard(self, classifier: Classifier) -> Scorecard:
        card = estimate(classifier.counts, classifier.schema, classifier.priors, self.companions)
        effects = [effect._replace(weight=weight) for effect, weight in zip(card.effects, self.weights, strict=True)]
        scores = [each.scaled(weight) for each, weight in zip(card.scores, self.weights, strict=True)]
        return replace(card, effects=effects, scores=scores, intercepts=np.array(self.intercepts), is_calibrated=True)

    def methods(self, card: Scorecard) -> list[str]:
        return [
            tr_n(
                "Each predictor had a non-negative weight, fitted on {count} case by penalized leave-one-out "
                "log-loss. The penalty on effects that gaps leave in doubt was {caution:g} (the caution).",
                "Each predictor had a non-negative weight, fitted on {count} cases by penalized leave-one-out "
                "log-loss. The penalty on effects that gaps leave in doubt was {caution:g} (the caution).",
                self.cases,
                caution=self.caution,
            )
        ]

    def notes(self, classifier: Classifier) -> list[Note]:
        notes = []
        if not self.converged:
            text = tr(
                "The fit of the weights did not converge. The intervals still hold, but the weights may not be the "
                "best."
            )
            notes.append(Note(text, warning=True))
        if self.cases < classifier.census.real.classes[:-1].sum():
            text = tr(
                "The weights were fitted on a seeded sample of {cases:,} cases; the evidence is from all.",
                cases=self.cases,
            )
            notes.append(Note(text))
        return [*notes, *companion_notes(self.companions)]

    def updated(self, before: Schema, after: Schema) -> tuple[Fit, list[Note]]:
        intercepts = dict(zip(before.classes, self.intercepts, strict=True))
        note = Note(tr("The weights stay as they were fitted; only the counts are updated. To refit them, learn anew."))
        return replace(self, intercepts=tuple(intercepts.get(name, 0.0) for name in after.classes)), [note]


def weighted(classifier: Classifier, cases: Cases, job: Job, progress: Progress) -> Classifier:
    """`cases` are those that the classifier has counted. An edited prior goes by the exact bins, so those stay."""
    attributes = tuple(
        (with_round_cuts if each.name in classifier.priors.conditionals else cut_roundly)(each, cases)
        for each in classifier.schema.attributes
    )
    classifier = replace(classifier, schema=replace(classifier.schema, attributes=attributes))
    companions = companions_of(classifier, job.options)
    left_out, by_effect = weighted_columns(classifier, cases, companions)
    columns = [column for _, column in by_effect]
    _, point, converged = best_weights(left_out, columns, job.options.caution, progress)
    weights, intercepts = (tuple(part.tolist()) for part in np.split(point, [len(columns)]))
    fit = Weighting(weights, intercepts, companions, job.options.caution, len(left_out.rows), converged)
    return replace(classifier, fit=fit)


def ranked(classifier: Classifier, cases: Cases, job: Job, most: int, progress: Progress) -> list[int]:
    """The attributes that forward selection takes, in order."""
    left_out, columns = weighted_columns(classifier, cases, companions_of(classifier, job.options), MOST_CASES)
    by_attribute = defaultdict(list)
    for position, column in columns:
        by_attribute[position].append(column)
    return forward(left_out, by_attribute, job.required(classifier), most, job.options.caution, progress)


def weighted_columns(
    classifier: Classifier, cases: Cases, companions: Sequence[str], most_cases: int | None = None
) -> tuple[LeftOut, list[tuple[int, Column]]]:
    """A column for each effect, with the position of the attribute that it reads."""
    schema = classifier.schema
    effects, tables = effects_of(schema, classifier.counts, companions)
    left_out = LeftOut(classifier, cases, len(effects), most_cases)
    starts = row_starts([effect.size for effect in effects])
    states = CaseStates(schema, cases, left_out.rows)
    all_ratios = np.split(fractions_of(effects, tables, schema, classifier.priors).ratios(), starts[1:-1], axis=2)
    return left_out, [
        (effect.axes[0].position, left_out.column(ratios, effect.cells(states)))
        for effect, ratios in zip(effects, all_ratios, strict=True)
    ]


def companions_of(classifier: Classifier, options: ClassifierOptions) -> tuple[str, ...]:
    """The attributes whose being missing is to be evidence."""
    gaps = zip(classifier.attributes, classifier.census.missing_by_attribute, strict=True)
    return tuple(name for name, missing in gaps if options.gaps_as_evidence and missing >= _FEWEST_GAPS)
