"""The paper's experiment: delete entries from the training targets, and compare the ways to fill them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from ...arrays import Bools, Floats, Ints, at_rows
from ...errors import RocError
from ...evaluation import mean_and_spread, stratified_folds
from ...messages import tr
from ...options import DetectorOptions, ExperimentOptions, Imputation
from ...parallel import run_in_parallel
from ...progress import Progress, silent
from ...variables import match
from .comparison import Comparison, Outcome
from .detections import Rates, rates_of, split_by_truth
from .features import Features
from .imputation.methods import Imputer
from .scoring.ensemble import fit_ensemble
from .scoring.p_values import vote
from .targets import FEWEST_TARGETS, Targets

METHODS: tuple[Imputation, ...] = get_args(Imputation)


@dataclass(frozen=True, eq=False)
class _Plan:
    values: Floats
    unseen: Bools
    is_target: Bools
    groups: Ints | None
    features: Features
    detector: DetectorOptions
    methods: Sequence[Imputation]
    seed: int

    def __call__(self, task: tuple[int, Ints, float], progress: Progress) -> list[Rates]:
        """Runs one fold at one deletion rate, seeded by those two and the seed alone."""
        fold, rows, missingness = task
        deleting, imputing, calibrating = np.random.SeedSequence([self.seed, fold, round(missingness * 1e6)]).spawn(3)
        training = self.is_target.copy()
        training[rows] = False
        values = self.features.deleted(self.values[training], missingness, np.random.default_rng(deleting))
        imputer = Imputer(values, self.features, self.detector, np.random.default_rng(imputing), progress)
        rates = []
        groups = at_rows(self.groups, training)
        for method in self.methods:
            random = np.random.default_rng(calibrating)
            imputed = imputer.impute(method)
            ensemble = fit_ensemble(values, groups, imputed, self.features, self.detector, random, progress)
            votes = vote(ensemble, self.values[rows], self.unseen[rows], progress)
            rates.append(rates_of(votes, self.is_target[rows], ~self.is_target[rows]))
        return rates


def compare(
    targets: Targets,
    detector: DetectorOptions,
    options: ExperimentOptions,
    methods: Sequence[Imputation] = METHODS,
    workers: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Cross-validates each method on the reference period. `workers` counts processes; None is one a core."""
    period = targets.timeline.period
    table = targets.whole if period is None else targets.whole.take(np.flatnonzero(period))
    matched = match(targets.schema, replace(table, has_names=True))
    cases = (matched.grouped_by(targets.group) if targets.group else matched).cases
    features = targets.features
    is_target = np.ones(len(cases), bool)
    is_outlier = np.zeros(len(cases), bool)
    if cases.classes is not None:
        is_target, is_outlier = split_by_truth(targets.schema, targets.target, cases.classes)
    count = int(is_target.sum())
    too_few = RocError(
        tr(
            "There are too few targets ({count:,}) for {folds:,} folds. Use fewer folds.",
            count=count,
            folds=options.folds,
        )
    )
    if options.folds > count:
        raise too_few
    plan = _Plan(*features.values(cases), is_target, cases.groups, features, detector, methods, options.seed)
    classes = np.select([is_target, is_outlier], [0, 1], 2)
    repeats = stratified_folds(classes, 2, options, cases.groups)
    folds = [rows[classes[rows] < 2] for repeat in repeats for rows in repeat]
    if count - max(is_target[rows].sum() for rows in folds) < FEWEST_TARGETS:
        raise too_few
    rates = list(dict.fromkeys(options.missingness))
    tasks = [(fold, rows, rate) for fold, rows in enumerate(folds) for rate in rates]
    done = run_in_parallel(plan, tasks, workers, progress)

    def outcomes() -> Iterator[Outcome]:
        for index, method in enumerate(methods):
            for position, rate in enumerate(rates):
                by_fold = [by_method[index] for by_method in done[position :: len(rates)]]
                tpr, tpr_sd = mean_and_spread([fold.tpr for fold in by_fold])
                tnr, tnr_sd = mean_and_spread([fold.tnr for fold in by_fold])
                auc, _ = mean_and_spread([fold.auc for fold in by_fold])
                tpr_se, tnr_se = (None if sd is None else sd / math.sqrt(options.folds) for sd in (tpr_sd, tnr_sd))
                yield Outcome(method, rate, tpr, tnr, tpr_se, tnr_se, auc)

    return Comparison(options, tuple(outcomes()))
