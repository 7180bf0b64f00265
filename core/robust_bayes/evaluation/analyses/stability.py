"""Stability (Riley and Collins, 2023): how much the classifier changes on bootstrap samples of its cases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...answers import Json
from ...arrays import ALL, Floats, or_ones, product
from ...decisions import probability, rule_text
from ...errors import RocError
from ...messages import Later, tr
from ...options import DecisionOptions, FoldOptions
from ...parallel import run_in_parallel
from ...phrases import chance_text, percent
from ...progress import Progress
from ...reports import Block, Grid, Line, Lines, Panel, Panels, Paragraph, Work
from ...scorecards import SamplingRanges, Scorecard, Scored, attribute_panels, outcome_text, shapes_of
from ...variables import Training
from ..metrics.performance import class_of_interest
from ..metrics.quality import Quality
from ..validation.bootstrap import Draw, Part, Resampler, Scores
from ..validation.folds import Learner

SAMPLES = 100
_SHARES = (0.125, 0.25, 0.5, 1.0)
_FEWEST_CASES = 20
_BANDS = 10
_CASES_A_BAND = 20
_MOST_DOTS = 6000
_MOST_EFFECTS = 12
_WORTH_MORE_CASES = 0.005  # in AUC, or in log-loss where that has no room left
_ENDS = (2.5, 97.5)


class Size(NamedTuple):
    """A point of the learning curve: the mean over the folds."""

    cases: int
    auc: float | None
    log_loss: float | None


@dataclass(frozen=True, eq=False)
class Stability:
    """`effects` has the ends of each attribute's middle 95%, and `dots` some cases' risks against those in a sample."""

    card: Scorecard
    options: DecisionOptions
    ranges: SamplingRanges
    effects: Mapping[str, Floats]
    dots: Line
    curve: Sequence[Size]

    @property
    def bands(self) -> list[tuple[float, float, float]]:
        """For the middle of each band of risk, that risk and its range."""
        return [(risk, *self.ranges.around(risk)) for risk in probability(np.array(self.ranges.log_odds)).tolist()]

    @property
    def would_more_help(self) -> bool | None:
        if len(self.curve) < 2:
            return None
        half, whole = self.curve[-2:]
        gains = (whole.auc or 0) - (half.auc or 0), ((half.log_loss or 0) - (whole.log_loss or 0)) / 2
        return max(gains) >= _WORTH_MORE_CASES

    def figures(self) -> Json:
        ranges = self.ranges
        bands = [dict(zip(("risk", "lower", "upper"), band, strict=True)) for band in self.bands]
        found = {
            "samples": ranges.samples,
            "mean_change": ranges.mean_change,
            "changed_answers": ranges.changed_answers,
        }
        curve = {"learning_curve": [size._asdict() for size in self.curve], "more_cases_help": self.would_more_help}
        return {"stability": found | {"positive": self.card.schema.classes[ranges.target], "bands": bands} | curve}

    def in_a_sentence(self) -> str:
        return tr(
            "In resamples of these cases, a case's risk moves by {points:.1f} points on average, and {share} of the "
            "answers change.",
            points=100 * self.ranges.mean_change,
            share=percent(self.ranges.changed_answers, 0),
        )

    def _more_cases(self) -> str:
        if self.would_more_help is None:
            return tr("The cases are too few for a learning curve.")
        half, whole = self.curve[-2:]
        change = Later("going from {half:,} to {whole:,} took the log-loss from {loss_before:.3f} to {loss_after:.3f}")
        if half.auc and whole.auc:
            change = Later(
                "going from {half:,} to {whole:,} took the AUC from {auc_before:.3f} to {auc_after:.3f}, and the "
                "log-loss from {loss_before:.3f} to {loss_after:.3f}"
            )
        losses = {"loss_before": half.log_loss or 0, "loss_after": whole.log_loss or 0}
        reason = change(half=half.cases, whole=whole.cases, auc_before=half.auc, auc_after=whole.auc, **losses)
        if self.would_more_help:
            return tr("More cases would probably help: {reason}.", reason=reason)
        return tr("More cases would help little: {reason}.", reason=reason)

    def _movement(self) -> Panels:
        risks, lower, upper = zip(*self.bands, strict=True)
        reach = next(end for end in (0.1, 0.2, 0.4, 0.6, 1) if end == 1 or np.percentile(self.dots.y, 99) < end)
        lines = [Line(tr("2.5% are lower"), risks, lower), Line(tr("2.5% are higher"), risks, upper)]
        axes = tr("this classifier's risk"), tr("risk in resamples")
        panel = Panel("", *axes, Line("", (0, 1), (0, 1)), lines, [], self.dots, reach)
        outcome = outcome_text(self.card, self.ranges.target)
        return Panels(tr("How the risk of {outcome} moves", outcome=outcome), [panel])

    def report(self, with_lead: bool = True) -> list[Block]:
        how = Paragraph(
            tr(
                "The classifier was learned anew, every step included, on {samples} bootstrap samples (Riley and "
                "Collins, 2023); answers are by {rule}. This is sampling error, which the intervals for the gaps "
                "do not cover. A resample shares about two thirds of its cases with yours, so a fresh sample would "
                "move the risks further. Dashed lines and capped whiskers hold the middle 95%.",
                samples=self.ranges.samples,
                rule=rule_text(self.options),
            ),
            (Work.RILEY,),
        )
        rows = list(
            dict.fromkeys(
                (chance_text(risk), tr("{low} to {high}", low=chance_text(low), high=chance_text(high)))
                for risk, low, high in self.bands
            )
        )
        blocks: list[Block] = [Paragraph.of(self.in_a_sentence() if with_lead else "", how), self._movement()]
        blocks += [Grid(tr("A risk, and its range in resamples"), (tr("Risk"), tr("Middle 95%")), rows)]
        blocks += [*attribute_panels(self.card, self.ranges.target, self.effects), Paragraph(self._more_cases())]
        if len(points := [size for size in self.curve if size.auc is not None]) > 1:
            line = Line(
                "", [size.cases for size in points], [size.auc or 0 for size in points], y_error=[0] * len(points)
            )
            blocks.append(
                Lines(tr("Learning curve, by cross-validation"), tr("training cases"), "AUC", [line], least_span=0.05)
            )
        return blocks


def stability_of(
    card: Scorecard,
    training: Training,
    make_learner: Callable[[Training], Learner[Scored]],
    options: DecisionOptions,
    workers: int | None,
    progress: Progress,
) -> Stability:
    """`card` is what the learner makes of all the training cases."""
    classes = training.schema.classes
    cases = Resampler.scored_cases(training)
    units = training.class_sizes.sum() if training.cases.groups is None else len(np.unique(training.cases.groups))
    if units < FoldOptions.folds:
        raise RocError(
            tr("Stability needs at least {count} cases, or subjects, with an outcome.", count=FoldOptions.folds)
        )
    target = class_of_interest(classes, training.class_sizes, options.positive)
    shapes = shapes_of(card, target).attributes[:_MOST_EFFECTS]
    cells = {
        each.name: np.minimum(each.axis.cells(cases.states(each.axis.attribute, ALL)), each.axis.size).astype(int)
        for each in shapes
    }
    resampler = Resampler(training, make_learner, options, target, cells)
    shares = [share for share in _SHARES if share * training.class_sizes.sum() >= _FEWEST_CASES and share * units >= 4]
    parts = [Part(fold, share) for share in shares for fold in range(FoldOptions.folds)]
    tasks: list[Draw | Part] = [*map(Draw, range(SAMPLES)), *parts]
    done = run_in_parallel(resampler, tasks, workers, progress)
    original = resampler.scores_of(card)
    samples = [each for each in done if isinstance(each, Scores)]
    tried = [each for each in done if not isinstance(each, Scores)]
    curve = [_mean_of(tried[start : start + FoldOptions.folds]) for start in range(0, len(tried), FoldOptions.folds)]
    effects = {each.name: _effect_range(each.name, each.axis.size, cells[each.name], samples) for each in shapes}
    masses = or_ones(product(cases.counts, cases.sampling), len(cases))
    ranges = _ranges(target, original, samples, masses / masses.sum())
    return Stability(card, options, ranges, effects, _dots(original, samples), curve)


def _mean_of(folds: Sequence[tuple[int, Quality]]) -> Size:
    quality = Quality.mean_of([quality for _, quality in folds])
    return Size(round(np.mean([cases for cases, _ in folds])), quality.auc, quality.log_loss)


def _effect_range(name: str, size: int, cells: np.ndarray, samples: Sequence[Scores]) -> Floats:
    """A sample in which the attribute adds nothing counts as 0. A cell without a scored case follows its neighbours."""
    used = np.flatnonzero(np.bincount(cells)[:size])
    if not len(used):
        return np.zeros((2, size))
    values = [sample.effects[name][used] if name in sample.effects else np.zeros(len(used)) for sample in samples]
    return np.array([np.interp(np.arange(size), used, end) for end in np.percentile(values, _ENDS, axis=0)])


def _ranges(target: int, original: Scores, samples: Sequence[Scores], shares: Floats) -> SamplingRanges:
    log_odds = np.array([sample.log_odds for sample in samples])
    mean_change = np.abs(probability(log_odds) - probability(original.log_odds)).mean(axis=0) @ shares
    changed = np.mean([sample.decisions != original.decisions for sample in samples], axis=0) @ shares
    order = np.argsort(original.log_odds, kind="stable")
    changes = log_odds - np.median(log_odds, axis=0)
    edges = np.linspace(0, len(order), 1 + int(np.clip(len(order) // _CASES_A_BAND, 1, _BANDS))).astype(int)
    bands = [order[start:stop] for start, stop in pairwise(edges)]
    middles = tuple(float(np.median(original.log_odds[band])) for band in bands)
    below, above = np.array([np.percentile(changes[:, band], _ENDS) for band in bands]).T.tolist()
    return SamplingRanges(
        target, middles, tuple(below), tuple(above), len(samples), float(mean_change), min(float(changed), 1)
    )


def _dots(original: Scores, samples: Sequence[Scores]) -> Line:
    random = np.random.default_rng(0)
    rows = random.integers(len(original.log_odds), size=(len(samples), _MOST_DOTS // len(samples)))
    others = np.concatenate([sample.log_odds[own] for sample, own in zip(samples, rows, strict=True)])
    return Line("", probability(original.log_odds[rows.ravel()]).tolist(), probability(others).tolist())
