"""A classifier against the usual models, on the same cases and folds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import Floats
from ...cautions import MODEL_NAMES, Caution
from ...messages import Later, tr
from ...phrases import capitalized, listed, percent, with_interval
from ...reports import Block, Grid, Paragraph
from ..metrics.auc import auc_interval, difference_interval
from ..metrics.confidence_intervals import Interval
from ..metrics.estimates import Estimates
from ..metrics.performance import Performance
from ..metrics.quality import Quality
from ..validation.folds import Fitted, Trial
from .usual_models import LOGISTIC, UsualModels

COMMONEST = "commonest"
_LEAST_LEAD = 0.001  # in AUC; a smaller one may be sure, and still does not matter


class Rival(NamedTuple):
    """`estimates` are those of the first repeat."""

    quality: Quality
    estimates: Estimates


class Baseline(NamedTuple):
    """`difference` is the classifier's AUC minus this model's."""

    name: str
    words: str
    quality: Quality
    auc_interval: Interval | None
    difference: float | None
    difference_interval: Interval | None

    @property
    def title(self) -> str:
        return capitalized(self.words)

    @property
    def sign(self) -> int:
        """1 if the classifier is clearly ahead, −1 if clearly behind, otherwise 0."""
        low, high = self.difference_interval or (0, 0)
        return (low > 0) - (high < 0) if abs(self.difference or 0) >= _LEAST_LEAD else 0


class Baselines(NamedTuple):
    classifier: Baseline
    others: list[Baseline]
    methods: Paragraph

    def figures(self) -> Json:
        def of(model: Baseline) -> Json:
            intervals = {"auc": model.auc_interval, "auc_difference": model.difference_interval}
            figures = {"model": model.name, **asdict(model.quality), "auc_difference": model.difference}
            return figures | {"intervals": {name: interval for name, interval in intervals.items() if interval}}

        return {"baselines": list(map(of, self.others))}

    def in_a_sentence(self) -> str:
        usual = next(model for model in self.others if model.name == LOGISTIC)
        if usual.difference_interval is None:
            return ""
        low, high = usual.difference_interval
        sentence = {
            1: Later("Logistic regression does worse, with AUC {auc:.3f}."),
            0: Later("Logistic regression differs by under {lead}, with AUC {auc:.3f}."),
            -1: Later("Logistic regression does better, with AUC {auc:.3f}."),
        }[usual.sign]
        if low <= 0 <= high:
            sentence = Later("Logistic regression does not clearly differ, with AUC {auc:.3f}.")
        return sentence(lead=_LEAST_LEAD, auc=usual.quality.auc)

    def in_brief(self) -> str:
        usual = next(model for model in self.others if model.name == LOGISTIC)
        auc = with_interval(usual.quality.auc, None)
        return tr("No usual model clearly beats it. Logistic regression has AUC {auc}.", auc=auc)

    def cautions(self) -> list[Caution]:
        ahead = {model.name: float(model.quality.auc or 0) for model in self.others if model.sign < 0}
        return [Caution("behind", {"models": ahead})] if ahead else []

    def report(self) -> list[Block]:
        rows = [
            (
                model.title,
                percent(model.quality.overall_accuracy, 1),
                with_interval(model.quality.brier, None),
                with_interval(model.quality.auc, None),
                "" if model is self.classifier else with_interval(model.difference, model.difference_interval, "+.3f"),
            )
            for model in (self.classifier, *self.others)
        ]
        header = (tr("Model"), tr("Likeliest is right"), tr("Brier"), "AUC", tr("Lead in AUC (95% CI)"))
        remark = tr("The lead is this classifier's AUC less the other's, paired, with every case answered.")
        return [
            Grid(tr("Against the usual models, on the same cases"), header, rows),
            Paragraph.of(*self._findings(), remark),
        ]

    def _findings(self) -> Iterator[str]:
        if not any(model.difference_interval for model in self.others):
            yield tr("These cases give no interval for a lead in AUC, so they cannot tell which model is best.")
            return
        behind, ahead = (listed(model.words for model in self.others if model.sign == sign) for sign in (-1, 1))
        if behind:
            yield tr("This classifier loses to {models}.", models=behind)
        else:
            yield tr("No model clearly beats this classifier.")
        if ahead:
            yield tr("It beats {models}.", models=ahead)
        if not all(model.sign for model in self.others):
            yield tr("The other differences are within chance, or under 0.001.")


def usual_scores(trial: Trial[object], models: UsualModels) -> dict[str, Floats]:
    training = trial.training
    assert training is not None
    sizes = training.class_sizes(models.class_count) + 0.5
    return {COMMONEST: np.tile(np.log(sizes)[:, None], len(trial.cases))} | models.scores(training, trial.cases)


def try_rivals(
    trials: Iterable[Trial[Fitted]], folds: int, scores: Callable[[Trial[Fitted]], Mapping[str, Floats]]
) -> dict[str, Rival]:
    """`scores` gives each rival's log-probabilities for a trial's cases. Every `folds` trials make a repeat."""
    first = dict[str, Estimates]()
    later = dict[str, Estimates]()
    qualities = defaultdict(list)
    for index, trial in enumerate(trials):
        trial.progress(tr("Trying the usual models"), 0)
        estimates = first if index < folds else later
        for name, logs in scores(trial).items():
            if index % folds == 0:
                estimates[name] = Estimates.blank(trial.whole, len(logs), has_folds=folds > 1)
            estimates[name].put(trial.rows, logs, index % folds)
            if (index + 1) % folds == 0:
                qualities[name].append(Quality.of(estimates[name]))
    return {name: Rival(Quality.mean_of(qualities[name]), first[name]) for name in first}


def compared(performance: Performance, rivals: Mapping[str, Rival], methods: Paragraph) -> Baselines:
    assert performance.estimates is not None
    quality = performance.quality
    known = performance.estimates.known
    others = []
    for name, (theirs, estimates) in rivals.items():
        difference = None if quality.auc is None or theirs.auc is None else quality.auc - theirs.auc
        paired = None if difference is None else difference_interval(difference, known, estimates.known)
        title = MODEL_NAMES[name]()
        others.append(Baseline(name, title, theirs, auc_interval(theirs.auc, estimates.known), difference, paired))
    return Baselines(Baseline("", tr("this classifier"), quality, None, None, None), others, methods)
