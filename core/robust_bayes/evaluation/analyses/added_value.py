"""What some predictors add: the classifier with them less the one without, on the same cases and folds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...errors import RocError
from ...messages import numeral, tr
from ...phrases import named, p_text, with_interval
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
        threshold = full.options.threshold or float(np.clip(float(numeral(share, ".1g")), 0.001, 0.9))
        odds = threshold / (1 - threshold)
        worth = np.where(first.truth == label, 1, -odds)
        acts = [(each.log_odds(label) > np.log(odds)).astype(float) for each in (first, second)]
        curves = (
            thresholds_of(full, progress)
            .chart()
            ._replace(
                of_rival=thresholds_of(reduced, progress).chart().of_classifier, names=(tr("with them"), "without")
            )
        )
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
        how = {1: tr("raises the AUC"), 0: tr("does not clearly change the AUC"), -1: tr("lowers the AUC")}[
            self.auc.sign
        ]
        change = with_interval(self.auc.value, self.auc.interval, "+.3f")
        return tr(
            "Adding {names} {how}: {change}, from {auc_without:.3f}.",
            names=named(self.names, 4),
            how=how,
            change=change,
            auc_without=self.auc_without,
        )

    def report(self) -> list[Block]:
        measures = {
            "AUC": self.auc,
            "Log-loss (lower is better)": self.log_loss,
            f"Net benefit at {100 * self.threshold:g}%": self.net_benefit,
        }
        rows = [
            (title, with_interval(each.value, each.interval, "+.4f"), "–" if each.p is None else p_text(each.p))
            for title, each in measures.items()
        ]
        how = tr("Both models were learned and tried on the same cases, and each difference is paired.")
        return [
            Paragraph(self.in_a_sentence()),
            Grid(
                tr("Added value of {names}", names=named(self.names, 4)),
                (tr("Measure"), tr("With, less without (95% CI)"), "p"),
                rows,
            ),
            self.curves,
            Paragraph(how),
        ]
