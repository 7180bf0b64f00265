"""The learned classifier."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...arrays import Ints
from ...errors import Note, RocError
from ...evaluation import Usage
from ...messages import Later, tr
from ...options import Priors
from ...phrases import named, quoted
from ...scorecards import Census, Counts, Recalibration, SamplingRanges, Scorecard, points_by_state, risk_by_points
from ...variables import Schema
from .naive_bayes.estimator import estimate
from .naive_bayes.priors import precision_of


class Fit:
    """How a classifier's counts become its scorecard. This base class is the paper's way, which fits nothing."""

    title: Later | str = Later("as in the paper")
    held_fixed = Later("the cut points")  # what the guarantee takes as given
    has_curves = False  # whether its effects are shown as panels, and not as tables of states
    converged = True
    is_updated_by_counts = True
    has_priors = True
    left_out: tuple[str, ...] = ()  # the attributes that were not worth their gaps
    companions: tuple[str, ...] = ()  # the attributes whose being missing is evidence

    def scorecard(self, classifier: "Classifier") -> Scorecard:
        return estimate(classifier.counts, classifier.schema, classifier.priors)

    def methods(self, card: Scorecard) -> list[str]:
        """Sentences for a report."""
        return []

    def notes(self, classifier: "Classifier") -> list[Note]:
        return []

    def updated(self, before: Schema, after: Schema) -> tuple["Fit", list[Note]]:
        """The fit to use when new cases have been counted, which may have brought new states and classes."""
        return self, []


@dataclass(frozen=True)
class Given(Fit):
    """A scorecard that is only read: one that was built by hand, or by a learner that RoC no longer has.

    Its texts are saved in English, and translated where the catalog has them.
    """

    title: Later = field(default=Later("a given scorecard"))
    held_fixed: Later = field(default=Later("its tables"))
    has_curves: bool = False
    companions: tuple[str, ...] = ()
    sentences: tuple[Later, ...] = ()

    is_updated_by_counts = False

    def methods(self, card: Scorecard) -> list[str]:
        return [sentence() for sentence in self.sentences]


class _WithRecalibration(Later):
    def __call__(self, **values: object) -> str:
        return tr("{held_fixed}, and the recalibration,", held_fixed=super().__call__(**values))


@dataclass(frozen=True, eq=False)
class Classifier:
    """A robust Bayesian classifier. Make one with `learn` or `load`.

    It answers by its `card`. Only while that is None does the scorecard follow from the counts and the fit.
    """

    kind: ClassVar[str] = "classifier"
    schema: Schema = field(repr=False)
    priors: Priors = field(repr=False)
    kept_counts: Counts | None = field(repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    fit: Fit = field(default_factory=Fit, repr=False)
    usage: Usage | None = field(default=None, repr=False)
    recalibrations: tuple[Recalibration, ...] = field(default=(), repr=False)
    sampling: SamplingRanges | None = field(default=None, repr=False)  # after the recalibrations
    selected_from: int = field(default=0, repr=False)  # the number of attributes, if these were selected from them
    card: Scorecard | None = field(default=None, repr=False)

    @property
    def counts(self) -> Counts:
        if self.kept_counts is None:
            raise RocError(
                tr("That needs the counts of the training cases, which this saved classifier does not hold.")
            )
        return self.kept_counts

    @property
    def census(self) -> Census:
        return self.card.census if self.card else self.counts.census

    def with_counts(self, counts: Counts, **changes: Any) -> "Classifier":
        """The classifier whose scorecard follows from these counts."""
        return replace(self, kept_counts=counts, card=None, **changes)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.classes

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.schema.attributes)

    @property
    def precision(self) -> float:
        return precision_of(self.priors, self.schema)

    @property
    def weights(self) -> dict[str, float] | None:
        """Each effect's weight or, in the flexible classifier, its size. None for the paper's classifier."""
        return {effect.name: effect.weight for effect in self.scorecard.effects if effect.weight is not None} or None

    @property
    def follow_up(self) -> dict[str, Any] | None:
        """With a horizon: that time, the training cases' risk by it, and how many of them were censored earlier."""
        if (horizon := self.schema.horizon) is None:
            return None
        risk = float(self.census.classes[1] / self.census.classes[:2].sum())
        return {"horizon": horizon.time, "outcome": horizon.words, "risk": risk, "censored": self.census.real.lost}

    @cached_property
    def learned_scorecard(self) -> Scorecard:
        """Before any recalibration."""
        return self.card or self.fit.scorecard(self)

    @cached_property
    def scorecard(self) -> Scorecard:
        card = self.learned_scorecard
        for recalibration in self.recalibrations:
            card = recalibration.applied(card)
        held_fixed = _WithRecalibration(self.fit.held_fixed.english) if self.recalibrations else self.fit.held_fixed
        return replace(card, schema=self.schema, sampling=self.sampling, held_fixed=held_fixed, left_out=self.left_out)

    @property
    def selected(self) -> tuple[str, ...] | None:
        """The attributes in the order in which selection took them, if there was one."""
        return self.attributes if self.selected_from else None

    @property
    def left_out(self) -> tuple[str, ...]:
        """The attributes that go unused, because their gaps could cost more than their values tell."""
        return self.fit.left_out

    @property
    def points(self) -> dict[str, dict[str, int]] | None:
        """For a points score: by attribute, the points of each state."""
        return points_by_state(self.scorecard) if self.scorecard.points else None

    @property
    def risk_by_points(self) -> dict[int, float] | None:
        return risk_by_points(self.scorecard) if self.scorecard.points else None

    @property
    def recalibration(self) -> dict[str, Any] | None:
        """The latest one, as in the JSON."""
        return self.recalibrations[-1].figures(self.classes) if self.recalibrations else None

    def recalibrated(self, recalibration: Recalibration) -> "Classifier":
        """A saved validation keeps only its cautions and its AUC, which is unchanged for two classes."""
        sampling = self.sampling and self.sampling.mapped(recalibration.intercepts, recalibration.slope)
        usage = self.usage and self.usage._replace(validated=self.usage.validated and self.usage.validated.only("auc"))
        return replace(self, recalibrations=(*self.recalibrations, recalibration), sampling=sampling, usage=usage)


def scaled(classifier: Classifier, by_class: Ints) -> Classifier:
    """The classifier with its counts multiplied by a factor for each class, and a last for the cases without one."""
    tables = tuple(table * by_class for table in classifier.counts.attributes)
    return classifier.with_counts(Counts(classifier.counts.classes * by_class, tables))


def learning_notes(classifier: Classifier) -> list[Note]:
    """A warning for each attribute that some class never shows a value of, and the fit's notes."""
    notes = []
    tables = classifier.kept_counts.attributes if classifier.kept_counts else ()
    for attribute, table in zip(classifier.schema.attributes, tables, strict=False):
        blind = np.flatnonzero((table[:-1, :-1].sum(axis=0) == 0) & (table[-1, :-1] > 0))
        if len(blind):
            classes = named(classifier.classes[index] for index in blind)
            text = tr(
                "{name} is missing in every case of class {classes}.", name=quoted(attribute.name), classes=classes
            )
            notes.append(Note(text, warning=True, kind="blind spot", subject=attribute.name))
    return [*notes, *classifier.fit.notes(classifier)]
