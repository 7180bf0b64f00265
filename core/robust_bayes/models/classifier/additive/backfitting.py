"""Backfitting: each effect in turn takes its posterior mean beside the others."""

import numpy as np

from ....arrays import Floats, or_ones
from ....decisions import by_class, probability
from ....messages import tr
from ....newton import RescalingLoss, minimize
from ....progress import Progress
from ....scorecards import widths
from .gap_pulls import gap_pulls
from .sample import Sample
from .terms import Term

_SIZE_PRIOR = np.array([1, 1, 1, 2, 3, 3, 2, 1, 0.3]) / 14.3
PAIR_SIZE_PRIOR = np.array([1, 1, 2, 3, 3, 2, 1, 0.3, 0.1]) / 13.4
_PRIOR_EFFECTS = 8  # the imaginary effects behind the prior on the sizes, which the attributes share
_SHORT_STEP = 0.3  # of the first sweeps, so that correlated attributes share their evidence
_MANY_CLASS_STEP = 0.7  # since each class's step ignores the others'
_LONGEST_STEP = 2  # in log-odds
_USUAL_BIAS = 2  # the gap bias at which gaps are priced
_SLOPE_STIFFNESS = 12.0
_INTERCEPT_STIFFNESS = 0.25
_LEAST_SLOPE = 0.05


class Backfit:
    """The terms in use, and the `scores` that they and the `intercepts` give the sample: scores by cases."""

    def __init__(self, sample: Sample, progress: Progress) -> None:
        self.progress = progress
        self.terms: list[Term] = []
        self.size_prior = _SIZE_PRIOR
        logs = np.log(np.bincount(sample.classes, sample.weights, sample.class_count) + 0.5)
        self.intercepts: Floats = logs[1:] - logs[0] if sample.class_count == 2 else logs
        self.read(sample)

    def read(self, sample: Sample) -> None:
        """Goes on with these cases."""
        self.sample = sample
        self._weights = sample.weights.astype(np.float32)
        self._truth = sample.classes == np.arange(sample.class_count)[-len(self.intercepts) :, None]
        self.scores: Floats = np.tile(self.intercepts.astype(np.float32)[:, None], len(sample))
        for term in self.terms:
            term.read(sample)
            self.scores += term.table.take(term.cells, axis=1)

    def slopes(self) -> tuple[Floats, Floats]:
        """Each case's weighted residual and information."""
        if len(self.scores) == 1:
            chances = probability(self.scores)
        else:
            chances = np.exp(self.scores - self.scores.max(axis=0))
            chances /= chances.sum(axis=0)
        return self._weights * (self._truth - chances), self._weights * chances * (1 - chances)

    def weigh(self, term: Term, slopes: tuple[Floats, Floats]) -> Floats:
        """The term's posterior mean. This sets its gain."""
        self.progress(tr("Fitting the effects"), 0)
        return term.posterior(*slopes, self.size_prior if len(term.axes) == 1 else PAIR_SIZE_PRIOR)

    def step(self, term: Term, mean: Floats, length: float) -> Floats:
        """Moves the term some way towards this table, and returns the change in each cell."""
        step = mean - term.table[:, :-1]
        step -= (step @ term.occupancy)[:, None]
        step *= length / max(1, length * np.abs(step).max() / _LONGEST_STEP)
        term.table[:, :-1] += step
        self.scores += np.pad(step.astype(np.float32), ((0, 0), (0, 1))).take(term.cells, axis=1)
        return step

    def remove(self, term: Term) -> None:
        self.scores -= term.table.take(term.cells, axis=1)
        term.table[:] = 0
        self.terms.remove(term)

    def sweep(self, times: int, short: int = 2) -> None:
        """The first few sweeps take `short` steps."""
        full = 1 if len(self.scores) == 1 else _MANY_CLASS_STEP
        for time in range(times):
            for term in self.terms:
                residuals, information = slopes = self.slopes()
                step = self.step(term, self.weigh(term, slopes), _SHORT_STEP if time < short else full)
                left = residuals.sum(axis=1) - (term.information * step).sum(axis=1)
                shift = (full * left / (information.sum(axis=1) + 1)).clip(-1, 1)
                self.intercepts = self.intercepts + shift
                self.scores += shift[:, None].astype(np.float32)
            used = _PRIOR_EFFECTS * _SIZE_PRIOR + sum(term.size_chances for term in self.terms if len(term.axes) == 1)
            self.size_prior = used / used.sum()

    def price_of_gaps(self, term: Term, table: Floats, residuals: Floats) -> float:
        """The rise in log-loss if this term's gaps went against every case."""
        pulls = gap_pulls(term, self.sample, residuals, table)
        if not pulls.any():
            return 0
        down, up = (np.pad(side, ((0, 0), (0, 1))).take(term.cells, axis=1) for side in widths(pulls, _USUAL_BIAS))
        return self._log_loss(self.scores + np.where(self._truth, -down, up)) - self._log_loss(self.scores)

    def _log_loss(self, scores: Floats) -> float:
        scores = by_class(scores.astype(float))
        scores -= scores.max(axis=0)
        own = scores[self.sample.classes, np.arange(len(self.sample))]
        return float(self.sample.weights @ (np.log(np.exp(scores).sum(axis=0)) - own))

    def calibration(self) -> tuple[Floats, float]:
        """The intercepts and the slope that best fit the scores, once each subject's own pull is taken out of them."""
        sample = self.sample
        pulls = self.slopes()[0] / or_ones(sample.counts, len(sample))
        if sample.subjects is not None:
            pulls = np.array([np.bincount(sample.subjects, row)[sample.subjects] for row in self.slopes()[0]])
        variances = sum(term.cell_variances().take(term.cells, axis=1) for term in self.terms)
        scores = by_class(self.scores - pulls * variances)
        two_classes = len(self.scores) == 1  # whose two intercepts each take half of the change
        stiffness = np.append(np.full(len(scores), _INTERCEPT_STIFFNESS * (1 + two_classes)), _SLOPE_STIFFNESS)
        loss = RescalingLoss(scores, sample.classes, sample.weights, stiffness)
        floor = np.append(np.full(len(scores), -np.inf), _LEAST_SLOPE)
        *shifts, slope = minimize(loss, loss.unchanged, floor=floor, tolerance=1e-4).point.tolist()
        return slope * self.intercepts + (np.diff(shifts) if two_classes else shifts), slope
