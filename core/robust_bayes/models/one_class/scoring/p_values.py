"""From scores to votes and p-values. A score depends on the gaps, so each pattern of them has its own limit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Floats, Ints, distinct_rows
from ....progress import Progress, silent
from .ensemble import NEW, Ensemble

_FEWEST, _MOST = 100, 1000  # targets in one calibration, at the usual rates
_AFFORDABLE_WORK = 8 * 10**9
_COMMON_SHARE, _FEWEST_COMMON = 0.01, 10  # of the cases, for a pattern to keep its own limit among too many
_DIGITS = 10  # matrix products differ in their last bits with the number of cases


@dataclass(frozen=True, eq=False)
class Votes:
    """Scores minus the limit: the members' mean, and the `deciding` one that a majority reaches.

    P-values are NaN without calibration by pattern. `pooled` counts the cases calibrated by their number of gaps.
    """

    scores: Floats
    deciding: Floats
    votes: Ints
    members: int
    p_values: Floats
    pooled: int = 0

    @property
    def accepted(self) -> Bools:
        return 2 * self.votes > self.members


def vote(ensemble: Ensemble, values: Floats, unseen: Bools, progress: Progress = silent) -> Votes:
    raw_scores = ensemble.raw_scores(values, unseen, None, progress)
    gaps = ensemble.features.gaps(values, unseen)
    return judge(ensemble, raw_scores, gaps, np.asarray(unseen.any(axis=1)), None, progress)


def judge(
    ensemble: Ensemble, raw_scores: Floats, gaps: Bools, has_unseen: Bools, target_rows: Ints | None, progress: Progress
) -> Votes:
    """Compares raw scores with their limits. `gaps` is cases by attributes; see `Ensemble.raw_scores`."""
    p_values = np.full(len(gaps), np.nan)
    pooled = 0
    if ensemble.reference is None:
        limits = np.where(gaps.any(axis=1) | has_unseen, ensemble.threshold_with_gaps, ensemble.threshold)
    else:
        raw_scores = np.round(raw_scores, _DIGITS)
        limits = np.empty(len(gaps))
        deciding = _deciding(raw_scores)
        for cases, rows, scores, is_pooled in _calibrations(ensemble, gaps, progress):
            is_among = np.zeros(len(cases), bool)
            if target_rows is not None and not is_pooled:
                is_among = np.isin(target_rows[cases], rows)
            p_values[cases], limits[cases] = _ranked(deciding[cases], scores, is_among, _alarm_rate(ensemble))
            pooled += len(cases) if is_pooled else 0
    margins = np.round(raw_scores - limits, _DIGITS)
    votes = (margins >= 0).sum(axis=0).astype(np.uint8)
    return Votes(margins.mean(axis=0), _deciding(margins), votes, len(raw_scores), p_values, pooled)


def limit_without_gaps(ensemble: Ensemble) -> float:
    if ensemble.reference is None:
        return ensemble.threshold
    _, _, scores, _ = next(_calibrations(ensemble, np.zeros((1, len(ensemble.features.spans)), bool), silent))
    return _ranked(scores[:1], scores, np.zeros(1, bool), _alarm_rate(ensemble))[1].item()


def _alarm_rate(ensemble: Ensemble) -> float:
    return 1 - (ensemble.options.acceptance or 0) + 1e-12  # 1 - 0.9 is just short of 0.1


def _deciding(scores: Floats) -> Floats:
    """For each case, the score that a majority of the members reach."""
    deciding: Floats = np.sort(scores, axis=0)[(len(scores) - 1) // 2]
    return deciding


def _ranked(scores: Floats, held_out: Floats, is_among: Bools, alarm_rate: float) -> tuple[Floats, Floats]:
    """Each score's p-value among the sorted `held_out` ones, and the limit below which that is at most the alarm
    rate, or is the least that there can be. A case that `is_among` them is not compared with itself."""
    others = len(held_out) - is_among
    as_strange = np.maximum(np.searchsorted(held_out, scores, side="right") - is_among, 0)
    rank = np.maximum((alarm_rate * (others + 1)).astype(int), 1) - 1
    return (1 + as_strange) / (others + 1), held_out[rank + (is_among & (scores <= held_out[rank]))]


def _calibrations(ensemble: Ensemble, gaps: Bools, progress: Progress) -> Iterator[tuple[Ints, Ints, Floats, bool]]:
    """Cases that share a limit, the targets that set it, their sorted scores, and whether it is pooled."""
    assert ensemble.reference is not None
    patterns, which = _distinct(gaps)
    sizes = np.bincount(which, minlength=len(patterns))
    known = ensemble.calibrations
    alike = _AlikeTargets(ensemble)
    chosen = _affordable(patterns, sizes, alike, max(_AFFORDABLE_WORK // ensemble.work_per_case, len(gaps) // 4))
    plans = {patterns[at].tobytes(): (rows, patterns[[at] * len(rows)]) for at, rows in chosen.items()}
    plans = {key: plan for key, plan in plans.items() if key not in known}
    numbers = np.where(np.isin(which, list(chosen)), NEW, gaps.sum(axis=1))
    pools = [np.flatnonzero(numbers == number) for number in np.unique(numbers[numbers != NEW])]
    pool_plans = []
    for cases in pools:
        rows = alike.in_number(int(numbers[cases[0]]))
        spread = np.sort(which[cases])[np.arange(len(rows)) * len(cases) // len(rows)]
        pool_plans.append((rows, patterns[spread]))
    held_out = _held_out(ensemble, [*plans.values(), *pool_plans], progress)
    known.update(zip(plans, held_out, strict=False))
    by_pattern = np.split(np.argsort(which, kind="stable"), sizes.cumsum())
    yield from ((by_pattern[at], *known[patterns[at].tobytes()], False) for at in chosen)
    yield from ((cases, *pooled, True) for cases, pooled in zip(pools, held_out[len(plans) :], strict=True))


def _held_out(ensemble: Ensemble, plans: Sequence[tuple[Ints, Bools]], progress: Progress) -> list[tuple[Ints, Floats]]:
    """Each plan's targets, with their sorted scores when given the plan's gaps."""
    if not plans:
        return []
    rows, gaps = zip(*plans, strict=True)
    raw_scores = ensemble.held_out_scores(np.concatenate(rows), np.vstack(gaps), progress)
    scores = np.split(_deciding(np.round(raw_scores, _DIGITS)), np.cumsum(list(map(len, rows))))
    return [(targets, np.sort(their_scores)) for targets, their_scores in zip(rows, scores, strict=False)]


def _distinct(gaps: Bools) -> tuple[Bools, Ints]:
    """The distinct gap patterns, and each case's index among them."""
    first, which = distinct_rows(np.packbits(gaps, axis=1))
    return gaps[first], which


class _AlikeTargets:
    """Gaps may go with the values, so a case is compared with the targets whose own gaps are most like its."""

    def __init__(self, ensemble: Ensemble) -> None:
        assert ensemble.reference is not None
        self._order = ensemble.reference.order
        self._patterns, self._which = _distinct(ensemble.features.gaps(ensemble.reference.values)[self._order])
        needed = math.ceil(2 / _alarm_rate(ensemble))
        self.fewest = min(max(_FEWEST, needed), len(self._order))
        self._most = max(_MOST, needed)

    def in_pattern(self, pattern: Bools) -> Ints:
        return self._nearest((self._patterns != pattern).sum(axis=1))

    def in_number(self, number: int) -> Ints:
        return self._nearest(np.abs(self._patterns.sum(axis=1) - number))

    def _nearest(self, of_patterns: Ints) -> Ints:
        distances = of_patterns[self._which]
        reach = np.searchsorted(np.bincount(distances).cumsum(), self.fewest)
        return self._order[distances <= reach][: self._most]


def _affordable(patterns: Bools, sizes: Ints, alike: _AlikeTargets, budget: int) -> dict[int, Ints]:
    """The targets for every pattern, or only for the common ones if more than `budget` would be scored."""
    chosen = dict[int, Ints]()
    spent = 0
    is_common = sizes >= max(_COMMON_SHARE * sizes.sum(), _FEWEST_COMMON)
    could_be_all = len(patterns) * alike.fewest <= budget
    for at in np.argsort(-sizes, kind="stable").tolist():
        if chosen and (spent >= budget or not (could_be_all or is_common[at])):
            return {pattern: rows for pattern, rows in chosen.items() if is_common[pattern]}
        chosen[at] = alike.in_pattern(patterns[at])
        spent += len(chosen[at])
    return chosen
