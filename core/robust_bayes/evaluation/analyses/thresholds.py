"""What acting on the class of interest above each threshold would do, and its net benefit."""

from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import Floats, at_rows, stretches, tally
from ...decisions import MARGIN
from ...messages import Later, numeral, tr
from ...phrases import with_interval
from ...progress import Progress
from ...reports import Block, DecisionCurve, Grid, Paragraph, Work
from ..validation.predictions import Predictions

THRESHOLDS = (0.001, 0.002, 0.005, *(each / 100 for each in range(1, 100)))
_TABLED = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)


class Outcome(NamedTuple):
    """A case is referred if its interval holds the threshold.

    Net benefit, and the true and false positives behind it, take every case at its best estimate.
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
    true_positives: int
    false_positives: int

    @property
    def positives(self) -> int:
        return self.found + self.missed + self.positives_referred

    @property
    def negatives(self) -> int:
        return self.false_alarms + self.cleared + self.negatives_referred

    @property
    def referred(self) -> int:
        return self.positives_referred + self.negatives_referred

    @property
    def shares(self) -> dict[str, float | None]:
        """Of all the cases."""
        found = self.true_positives
        alarms = self.false_positives
        missed = self.positives - found
        cleared = self.negatives - alarms
        pairs = {
            tr("Sensitivity"): (found, missed),
            tr("Specificity"): (cleared, alarms),
            tr("A yes is right (PPV)"): (found, alarms),
            tr("A no is right (NPV)"): (cleared, missed),
        }
        return {name: right / (right + wrong) if right + wrong else None for name, (right, wrong) in pairs.items()}


class Thresholds(NamedTuple):
    positive: str
    outcome: str  # that class, in words
    outcomes: list[Outcome]  # one for each of THRESHOLDS, and for the threshold in force
    in_force: float | None
    is_weighted: bool

    @property
    def are_judged(self) -> bool:
        return bool(self.outcomes[0].positives and self.outcomes[0].negatives)

    def figures(self) -> Json:
        return {"thresholds": [row._asdict() for row in self.outcomes if row.threshold in THRESHOLDS]}

    def in_words(self, at: Outcome) -> str:
        text = tr(
            "Answering {outcome} above {threshold:g}% finds {found:,} of its {positives:,} cases and misses "
            "{missed:,}, with a false alarm for {alarms:,} of the {negatives:,} others.",
            outcome=self.outcome,
            threshold=100 * at.threshold,
            found=at.true_positives,
            positives=at.positives,
            missed=at.positives - at.true_positives,
            alarms=at.false_positives,
            negatives=at.negatives,
        )
        if at.referred:
            text += " " + tr("For {count:,} of them all, the training gaps could tip the answer.", count=at.referred)
        return f"{text} {tr('These counts are weighted.')}" if self.is_weighted else text

    def chart(self, mark: float | None = None) -> DecisionCurve:
        columns = zip(*((row.threshold, row.net_benefit, row.net_benefit_of_all) for row in self.outcomes), strict=True)
        thresholds, benefits, of_all = columns
        return DecisionCurve(
            tr("Decision curve for {outcome}", outcome=self.outcome), thresholds, benefits, of_all, mark
        )

    def finding(self) -> str:
        """States the widest range of thresholds over which the classifier is best."""
        is_best = [row.net_benefit > max(row.net_benefit_of_all, 0) + 1e-12 for row in self.outcomes]
        starts, stops = stretches(np.array(is_best, bool))
        if not len(starts):
            return tr("At no threshold does the classifier do better than acting on all cases or on none.")
        widest = (stops - starts).argmax()
        low, high = (
            f"{numeral(100 * self.outcomes[at].threshold, 'g')}%" for at in (starts[widest], stops[widest] - 1)
        )
        if low == high:
            return tr(
                "At a threshold of {threshold}, the classifier does better than acting on all cases or on none.",
                threshold=low,
            )
        return tr(
            "At thresholds from {low} to {high}, the classifier does better than acting on all cases or on none.",
            low=low,
            high=high,
        )

    def report(self) -> list[Block]:
        if not self.are_judged:
            text = tr(
                "Thresholds can be judged only on cases of {outcome} and of another outcome.", outcome=self.outcome
            )
            return [Paragraph(text)]
        rows = [_row(at) for at in self.outcomes if at.threshold in (*_TABLED, self.in_force)]
        counts = tr("True positives"), tr("False negatives"), tr("False positives"), tr("True negatives")
        header = (tr("Threshold"), *counts, tr("Net benefit"), tr("Of all these, undecided"))
        title = Later("Outcomes by threshold for {outcome}, with every case at its best estimate")
        if self.is_weighted:
            title = Later("Weighted outcomes by threshold for {outcome}, with every case at its best estimate")
        grid = Grid(title(outcome=self.outcome), header, rows)
        meaning = tr(
            "Net benefit (Vickers and Elkin, 2006) is the true positives, less the false positives times the "
            "threshold's odds, over all the cases. It takes an undecided case at its best estimate."
        )
        return [Paragraph(f"{self.finding()} {meaning}", (Work.VICKERS,)), self.chart(self.in_force), grid]


def _row(at: Outcome) -> tuple[str, ...]:
    counts = at.true_positives, at.positives - at.true_positives, at.false_positives, at.negatives - at.false_positives
    cells = (numeral(cases) for cases in counts)
    return f"{numeral(100 * at.threshold, 'g')}%", *cells, with_interval(at.net_benefit, None), numeral(at.referred)


def _in_whole_cases(above: Floats, below: Floats, cases: float) -> tuple[Floats, Floats, Floats]:
    """Those above, below and referred. Weighted ones are rounded so that every threshold has the same total."""
    first = np.round(above)
    second = np.maximum(np.round(cases - below), np.round(above))
    whole = round(cases)
    return first, whole - second, second - first


def thresholds_of(predictions: Predictions, progress: Progress) -> Thresholds:
    cases = predictions.matched.cases
    label = predictions.performance.positive
    in_force = predictions.options.threshold
    shares = np.unique([*THRESHOLDS, in_force or THRESHOLDS[0]])
    odds = shares / (1 - shares)
    size = len(shares) + 1
    labelled = np.flatnonzero(cases.labels != len(predictions.classes))
    passed = np.zeros((3, 2 * size))  # by bound: the cases, negative then positive, by thresholds passed
    done = 0
    for card, at in predictions.by_scorecard(labelled):
        progress(tr("Trying the thresholds"), (done := done + len(at)) / len(labelled))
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
    counts = *_in_whole_cases(found, missed, positives), *_in_whole_cases(alarms, cleared, negatives)
    columns = (
        shares,
        *np.round(counts).astype(np.int64),
        (likely_found - likely_alarms * odds) / (positives + negatives),
        (positives - negatives * odds) / (positives + negatives),
        *np.round([likely_found, likely_alarms]).astype(np.int64),
    )
    outcomes = list(map(Outcome, *(column.tolist() for column in columns)))
    return Thresholds(
        predictions.classes[label],
        predictions.performance.positive_in_words,
        outcomes,
        in_force,
        cases.weights is not None,
    )
