"""How good the best estimates are, over every case that has a class, decided or not."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from ...arrays import total
from .auc import auc_interval, auc_of
from .confidence_intervals import Interval, bootstrap_errors, group_size, loss_interval, share_interval
from .confusion import mean_and_spread, rate
from .estimates import Estimates


@dataclass(frozen=True)
class Quality:
    """With more than two classes, AUC is each against the rest, weighted by prevalence, and Brier's score their sum."""

    overall_accuracy: float | None = None
    auc: float | None = None
    log_loss: float | None = None
    brier: float | None = None

    @classmethod
    def of(cls, estimates: Estimates | None) -> "Quality":
        if estimates is None:
            return cls()
        known = estimates.known
        losses = (rate(total(loss(), known.masses), known.mass) for loss in (known.log_losses, known.squared_errors))
        return cls(rate(total(known.are_right(), known.masses), estimates.labelled.mass), auc_of(known), *losses)

    @classmethod
    def mean_of(cls, repeats: Sequence["Quality"]) -> "Quality":
        return cls(*(mean_and_spread(list(values))[0] for values in zip(*map(astuple, repeats), strict=True)))

    def intervals(self, estimates: Estimates) -> dict[str, Interval | None]:
        """The widths come from one repeat's `estimates`, even if the figures average several."""
        if self.overall_accuracy is None:
            return {}
        labelled = estimates.labelled
        known = estimates.known
        right = labelled.are_right()
        error = None
        if labelled.groups is not None:
            error = float(bootstrap_errors(labelled, lambda draws: draws @ right / draws.sum(axis=1)))
        return {
            "overall_accuracy": share_interval(
                self.overall_accuracy, labelled.effective_total, error, group_size(labelled)
            ),
            "auc": auc_interval(self.auc, known),
            "log_loss": loss_interval(self.log_loss or 0, known.log_losses(), known),
            "brier": loss_interval(self.brier or 0, known.squared_errors(), known),
        }
