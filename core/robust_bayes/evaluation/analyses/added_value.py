"""What some predictors add: the classifier with them less the one without, on the same cases and folds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...errors import RocError
from ...messages import Later, tr, tr_as
from ...phrases import named, with_interval
from ...progress import Progress
from ...reports import Block, DecisionCurve, Grid, Paragraph
from ..metrics.auc import auc_of, paired_test
from ..metrics.confidence_intervals import Difference
from ..validation.predictions import Predictions
from .thresholds import thresholds_of


class AddedValue(NamedTuple):
    """The `net_benefit` is at the `threshold`. A fall in the `log_loss` is a gain."""

    names: Sequence[str]
    auc_without: float
    auc: Difference
    log_loss: Difference
    net_benefit: Difference
    threshold: float
    curves: DecisionCurve

    @classmethod
    def of(cls, names: Sequence[str], full: Predictions, reduced: Predictions, progress: Progress) -> "AddedValue":
        assert full.estimates is not None
        assert reduced.estimates is not None
        first = full.estimates.known
        second = reduced.estimates.known
        if (auc_without := auc_of(second)) is None:
            raise RocError(tr("Added value goes by the AUC, and these cases give none. Use fewer folds."))
        label = full.performance.positive
        share = first.class_sizes[label] / first.mass
        threshold = full.options.threshold or float(np.clip(float(f"{share:.1g}"), 0.001, 0.9))
        odds = threshold / (1 - threshold)
        worth = np.where(first.truth == label, 1, -odds)
        acts = [(each.log_odds(label) > np.log(odds)).astype(float) for each in (first, second)]
        own, rival = (thresholds_of(each, progress).chart() for each in (full, reduced))
        labels = tr_as("the added predictors", "with them"), tr_as("the added predictors", "without")
        curves = own._replace(of_rival=rival.of_classifier, names=labels)
        return cls(
            names=names,
            auc_without=auc_without,
            auc=paired_test(first, second),
            log_loss=Difference.of_mean(first.log_losses() - second.log_losses(), first),
            net_benefit=Difference.of_mean((acts[0] - acts[1]) * worth, first),
            threshold=threshold,
            curves=curves,
        )

    def figures(self) -> Json:
        auc = {
            "auc_without": self.auc_without,
            "auc_difference": self.auc.value,
            "interval": self.auc.interval,
            "p": self.auc.p,
        }
        others = {
            "log_loss": self.log_loss._asdict(),
            "net_benefit": self.net_benefit._asdict() | {"threshold": self.threshold},
        }
        return {"added_value": {"names": self.names} | auc | others}

    def in_a_sentence(self) -> str:
        sentence = {
            1: Later("Adding {names} raises the AUC: {change}, from {auc:.3f}."),
            0: Later("Adding {names} does not clearly change the AUC: {change}, from {auc:.3f}."),
            -1: Later("Adding {names} lowers the AUC: {change}, from {auc:.3f}."),
        }[self.auc.sign]
        change = with_interval(self.auc.value, self.auc.interval, "+.3f")
        return sentence(names=named(self.names, 4), change=change, auc=self.auc_without)

    def report(self) -> list[Block]:
        measures = {
            "AUC": self.auc,
            tr("Log-loss (lower is better)"): self.log_loss,
            tr("Net benefit at {threshold:g}%", threshold=100 * self.threshold): self.net_benefit,
        }
        rows = [(title, *each.cells("+.4f")) for title, each in measures.items()]
        how = tr("Both models were learned and tried on the same cases, and each difference is paired.")
        header = tr("Measure"), tr("With, less without (95% CI)"), "p"
        grid = Grid(tr("Added value of {names}", names=named(self.names, 4)), header, rows)
        return [Paragraph(self.in_a_sentence()), grid, self.curves, Paragraph(how)]
