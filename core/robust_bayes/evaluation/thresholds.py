"""What acting on the class of interest above each threshold would do, and its net benefit."""

from typing import NamedTuple

import numpy as np

from ..answers import Json
from ..arrays import Floats, at_rows, tally
from ..decisions import MARGIN
from ..phrases import percent, quoted, with_interval
from ..progress import Progress
from ..reports import Block, DecisionCurve, Grid, Paragraph, Work
from .predictions import Predictions

THRESHOLDS = (0.001, 0.002, 0.005, *(each / 100 for each in range(1, 100)))
_TABLED = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)


class Outcome(NamedTuple):
    """A case is referred if its interval holds the threshold. Net benefit takes every case at its best estimate.

    Weighted cases are rounded.
    """

    threshold: float
    found: int
    missed: int
    positives_referred: int
    false_alarms: int
    cleared: int
    negatives_referred: int
    net_benefit: float
    net_benefit_of_all: float

    @property
    def positives(self) -> int:
        return self.found + self.missed + self.positives_referred

    @property
    def negatives(self) -> int:
        return self.false_alarms + self.cleared + self.negatives_referred

    @property
    def referred(self) -> int:
        return self.positives_referred + self.negatives_referred


class Thresholds(NamedTuple):
    positive: str
    outcomes: list[Outcome]  # one for each of THRESHOLDS

    @property
    def are_judged(self) -> bool:
        return bool(self.outcomes[0].positives and self.outcomes[0].negatives)

    def figures(self) -> Json:
        return {"thresholds": [row._asdict() for row in self.outcomes]}

    def in_words(self, at: Outcome) -> str:
        referred = f" It refers {at.referred:,}, for whom the training gaps could tip the answer."
        return (
            f"Answering {quoted(self.positive)} above {100 * at.threshold:g}% finds {at.found:,} of its "
            f"{at.positives:,} cases and misses {at.missed:,}, with a false alarm for {at.false_alarms:,} of the "
            f"{at.negatives:,} others.{referred if at.referred else ''}"
        )

    def chart(self, mark: float | None = None) -> DecisionCurve:
        benefits, of_all = zip(*((row.net_benefit, row.net_benefit_of_all) for row in self.outcomes), strict=True)
        return DecisionCurve(f"Decision curve for {quoted(self.positive)}", THRESHOLDS, benefits, of_all, mark)

    def remark(self) -> str:
        """States the widest range of thresholds over which the classifier is best."""
        is_best = [row.net_benefit > max(row.net_benefit_of_all, 0) + 1e-12 for row in self.outcomes]
        starts, stops = np.flatnonzero(np.diff(is_best, prepend=False, append=False)).reshape(-1, 2).T
        finding = "At no threshold does the classifier do better than acting on all cases or on none."
        if len(starts):
            widest = (stops - starts).argmax()
            low, high = (f"{100 * THRESHOLDS[at]:g}%" for at in (starts[widest], stops[widest] - 1))
            where = f"a threshold of {low}" if low == high else f"thresholds from {low} to {high}"
            finding = f"At {where}, the classifier does better than acting on all cases or on none."
        return (
            f"{finding} Net benefit (Vickers and Elkin, 2006) is the share of cases rightly found, less the share of "
            "false alarms times the threshold's odds. It takes a referred case at its best estimate."
        )

    def report(self) -> list[Block]:
        positive = quoted(self.positive)
        if not self.are_judged:
            return [Paragraph(f"Thresholds can be judged only on cases of {positive} and of another class.")]
        rows = [
            (
                percent(row.threshold, 0),
                *(f"{cases:,}" for cases in (row.found, row.missed, row.false_alarms, row.cleared, row.referred)),
                with_interval(row.net_benefit, None),
            )
            for row in self.outcomes
            if row.threshold in _TABLED
        ]
        header = ("Threshold", "Found", "Missed", "False alarms", "Cleared", "Referred", "Net benefit")
        grid = Grid(f"Outcomes by threshold for {positive}", header, rows)
        return [Paragraph(self.remark(), (Work.VICKERS,)), self.chart(), grid]


def thresholds_of(predictions: Predictions, progress: Progress) -> Thresholds:
    cases, label, shares = predictions.matched.cases, predictions.performance.positive, np.array(THRESHOLDS)
    odds, size = shares / (1 - shares), len(shares) + 1
    labelled = np.flatnonzero(cases.labels != len(predictions.classes))
    passed = np.zeros((3, 2 * size))  # by bound: the cases, negative then positive, by thresholds passed
    done = 0
    for card, at in predictions.by_scorecard(labelled):
        progress("Trying the thresholds", (done := done + len(at)) / len(labelled))
        posterior = card.posterior(cases, labelled[at], predictions.options)
        best: Floats = posterior.best[label] - np.logaddexp.reduce(np.delete(posterior.best, label, axis=0))
        bounds = posterior.lower_odds[label] - MARGIN, posterior.upper_odds[label] + MARGIN, best - MARGIN
        for tallies, log_odds in zip(passed, bounds, strict=True):
            cells = np.searchsorted(np.log(odds), log_odds) + size * (cases.labels[labelled[at]] == label)
            tallies += tally(cells, 2 * size, at_rows(cases.masses, labelled[at]))
    below = passed.reshape(3, 2, size).cumsum(axis=2)
    negatives, positives = below[0, :, -1]
    (alarms, found), _, (likely_alarms, likely_found) = below[..., -1:] - below[..., :-1]
    cleared, missed = below[1, :, :-1]
    counts = found, missed, positives - found - missed, alarms, cleared, negatives - alarms - cleared
    columns = (
        shares,
        *np.round(counts).astype(np.int64),
        (likely_found - likely_alarms * odds) / (positives + negatives),
        (positives - negatives * odds) / (positives + negatives),
    )
    return Thresholds(predictions.classes[label], list(map(Outcome, *(column.tolist() for column in columns))))
