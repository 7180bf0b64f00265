"""The learned one-class detector."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ...errors import Note
from ...messages import tr, tr_n
from ...options import DetectorOptions
from ...phrases import percent
from ...progress import Progress, silent
from ...variables import Schema
from .imputation.methods import Imputed, Imputer
from .scoring.ensemble import Ensemble, fit_ensemble
from .scoring.p_values import limit_without_gaps
from .targets import Targets
from .watch.periods import Watch, watch_of


@dataclass(frozen=True, eq=False)
class TargetStatistics:
    cases: int
    incomplete_cases: int
    missing_by_attribute: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Detector:
    """A one-class detector. Make one with `learn_detector` or `load`."""

    kind: ClassVar[str] = "detector"
    usage: ClassVar[None] = None  # a detector has no decision rule
    schema: Schema = field(repr=False)
    target: str | None
    options: DetectorOptions
    statistics: TargetStatistics = field(repr=False)
    ensemble: Ensemble = field(repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    watch: Watch | None = field(default=None, repr=False)

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.schema.attributes)

    @property
    def limit(self) -> float:
        """What is subtracted from the score of a case without gaps."""
        return limit_without_gaps(self.ensemble)


def learn_detector(targets: Targets, options: DetectorOptions, progress: Progress = silent) -> tuple[Detector, Imputed]:
    features = targets.features
    values = targets.values
    random = np.random.default_rng(options.seed)
    imputed = Imputer(values, features, options, random, progress).impute(options.imputation)
    ensemble = fit_ensemble(values, targets.cases.groups, imputed, features, options, random, progress)
    missing = targets.missing
    statistics = TargetStatistics(len(values), int(missing.any(axis=1).sum()), tuple(missing.sum(axis=0).tolist()))
    notes = (*imputed.notes, *targets.sign_notes(imputed.completions), *_rate_notes(ensemble))
    timeline = targets.timeline
    watch = None
    if timeline.column or timeline.period is not None:  # otherwise the rows may be in any order
        watch = watch_of(timeline, targets.rows, targets.schema.attributes, targets.cases)
    return Detector(targets.schema, targets.target, options, statistics, ensemble, notes, watch), imputed


def _rate_notes(ensemble: Ensemble) -> Iterator[Note]:
    reference = ensemble.reference
    asked = ensemble.options.acceptance
    if not (reference and asked):
        return
    count = reference.independent
    if (possible := count / (count + 1)) < asked - 1e-12:  # no p-value is below 1 / (count + 1)
        having = tr_n("{count} target", "{count} targets", count)
        if reference.groups is not None:
            having = tr_n("{count} subject", "{count} subjects", count)
        text = tr(
            "With {targets}, at most {share} of new normal cases can be sure to pass, not {asked:g}%. That would take "
            "{needed:,}.",
            targets=having,
            share=percent(possible, 1),
            asked=100 * asked,
            needed=math.ceil(asked / (1 - asked) - 1e-9),
        )
        yield Note(text, warning=True)
