"""One detector for each completed data set, and the score that each gives a case."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from ....arrays import Bools, Floats, Ints, Random, at_rows, cores, pieces
from ....imputation.normal import Normal
from ....messages import tr
from ....options import DetectorOptions
from ....progress import Progress, silent
from ..features import Features
from ..imputation.copula import Copula
from ..imputation.methods import Imputed
from ..scaling import Scales, fit_scales
from .boundary import Boundary, fit_svm
from .neighbours import Neighbours
from .reference import Reference

NEW = -1  # in place of a target's row, for a case that is not one
_CHUNK_WORK = 2 * 10**8
_CHUNK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Member:
    """One detector. A calibrated SVM also has a boundary learned `without` each fold."""

    normal: Normal
    boundary: Boundary
    without: tuple[Boundary, ...] = ()


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The members, calibrated by gap pattern if there is a `reference`. Otherwise two fixed thresholds apply, both 0
    for the paper's SVM. `calibrations` caches each pattern's held-out scores."""

    features: Features
    options: DetectorOptions
    scales: Scales
    members: tuple[Member, ...]
    copula: Copula = field(default_factory=Copula)
    reference: Reference | None = None
    threshold: float = 0.0
    threshold_with_gaps: float = 0.0
    calibrations: dict[bytes, tuple[Ints, Floats]] = field(default_factory=dict)

    @cached_property
    def _neighbours(self) -> Neighbours | None:
        if self.options.detector == "svm":
            return None
        points = [member.boundary.points for member in self.members]
        return Neighbours(points, self.options.neighbours, self.reference.related_rows if self.reference else None)

    @property
    def work_per_case(self) -> int:
        """The time to score one case, roughly in nanoseconds."""
        points = len(self.members[0].boundary.points)
        width = self.features.width
        return len(self.members) * (points * (25 + width) // 25 + 1000 * (10 + width // 4))

    def placed(self, members: Sequence[Member], values: Floats, unseen: Bools | None = None) -> list[Floats]:
        """The cases as each member sees them: scaled, with each gap at its likeliest value."""
        versions = [values] * len(members)
        if np.isnan(values).any():
            scores = self.copula.scores(values)
            versions = [self.copula.filled(values, member.normal.fill(scores)) for member in members]
        return [self.scales.scaled(self.features.rounded(each, unseen)) for each in versions]

    def raw_scores(self, values: Floats, unseen: Bools, target_rows: Ints | None, progress: Progress) -> Floats:
        """Scores before the limit is subtracted, members by cases; higher is more normal. `target_rows` gives each
        case's row among the targets, or NEW. A target is scored without itself and its related rows."""

        def score(rows: slice) -> Floats:
            placed = self.placed(self.members, values[rows], unseen[rows])
            return self._scores(placed, at_rows(target_rows, rows))

        return self._in_chunks(score, len(values), tr("Scoring cases"), progress)

    def held_out_scores(self, target_rows: Ints, gaps: Bools, progress: Progress) -> Floats:
        """Raw scores of these targets as new cases with just these `gaps`. Their other gaps hold the draws."""
        assert self.reference is not None
        versions = list(zip(self.members, self.reference.completions, strict=True))

        def score(rows: slice) -> Floats:
            blank = self.features.by_column(gaps[rows])
            targets = target_rows[rows]
            placed = [self.placed([member], np.where(blank, np.nan, filled[targets]))[0] for member, filled in versions]
            return self._scores(placed, targets)

        return self._in_chunks(score, len(target_rows), tr("Setting the limits"), progress)

    def _scores(self, placed: Sequence[Floats], target_rows: Ints | None) -> Floats:
        reference = self.reference
        if self._neighbours:
            if target_rows is None or reference is None:
                return -self._neighbours.distances(placed)
            related_rows = np.where(target_rows == NEW, NEW, reference.related_rows[:, target_rows])
            return -self._neighbours.distances(placed, related_rows.astype(np.int32))
        scores = np.empty((len(placed), len(placed[0])))
        folds = np.full(len(placed[0]), NEW)
        if target_rows is not None and reference is not None:
            folds = np.where(target_rows == NEW, NEW, reference.folds[target_rows])
        for fold in np.unique(folds).tolist():
            for member, cases, member_scores in zip(self.members, placed, scores, strict=True):
                boundary = member.boundary if fold == NEW else member.without[fold]
                member_scores[folds == fold] = boundary.kernel_scores(cases[folds == fold], self.options)
        return scores

    def _in_chunks(self, score: Callable[[slice], Floats], cases: int, activity: str, progress: Progress) -> Floats:
        size = min(max(_CHUNK_WORK // self.work_per_case, 192), _CHUNK_CELLS // self.features.width)
        chunks = list(pieces(cases, size))
        scores = np.empty((len(self.members), cases))
        progress(activity, 0)
        for rows in chunks[:1]:  # alone, to fill the caches that threads share
            scores[:, rows] = score(rows)
        if rest := chunks[1:]:
            pool = ThreadPoolExecutor(cores())
            with threadpool_limits(1):
                try:
                    for rows, chunk_scores in zip(rest, pool.map(score, rest), strict=True):
                        scores[:, rows] = chunk_scores
                        progress(activity, rows.stop / cases)
                finally:
                    pool.shutdown(cancel_futures=True)
        return scores


def fit_ensemble(
    values: Floats,
    groups: Ints | None,
    imputed: Imputed,
    features: Features,
    options: DetectorOptions,
    random: Random,
    progress: Progress = silent,
) -> Ensemble:
    scales = fit_scales(values, features, options)
    rows = np.arange(len(values))
    reference = None
    if options.acceptance is not None:
        reference = Reference(values, imputed.completions, groups, random.permutation(len(values)))
    members: list[Member] = []
    for completed, normal in zip(imputed.completions, imputed.normals, strict=True):
        done = len(members) / len(imputed.normals)
        progress(tr("Learning the detector"), done)
        if members and np.array_equal(completed, imputed.completions[0]):
            members.append(Member(normal, members[0].boundary, members[0].without))
        elif options.detector == "neighbours":
            members.append(Member(normal, Boundary(scales.scaled(completed))))
        else:
            points = scales.scaled(completed)
            without = []
            if reference:
                for others in (reference.folds != fold for fold in range(reference.fold_count)):
                    progress(tr("Learning the detector"), done)
                    without.append(fit_svm(points, rows[others] if others.any() else rows, options))
            members.append(Member(normal, fit_svm(points, rows, options), tuple(without)))
    return Ensemble(features, options, scales, tuple(members), imputed.copula, reference)
