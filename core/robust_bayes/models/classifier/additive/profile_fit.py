"""Finds the profiles: latent classes, within which the attributes are independent, by expectation-maximization."""

from collections.abc import Mapping

import numpy as np

from ....arrays import Bools, Floats, Ints, at_rows, or_ones, sampled_rows
from ....messages import tr
from ....scorecards import Mixture
from ....variables import FEWEST_SUBJECTS
from .backfitting import Backfit
from .scales import Scale

_MOST_CASES = 8_000
_MOST_CELLS = 2**23  # cases × bins
_FEWEST_PROFILES = 4
_MOST_PROFILES = 32
_MOST_OUTCOMES = 48  # with profiles of their own
_CASES_FOR_ANOTHER = 20
_FEWEST_CASES = 10  # in a profile, which would otherwise describe a participant
_BINS = 8  # of a curve
_MOST_UNBINNED = 10
_PRIOR_CASES = 4
_ROUNDS = 20


def fit_profiles(fit: Backfit, scales: Mapping[int, Scale], scores: Floats) -> Mixture:
    """`scales` are by effect, and `scores` are the model's for the sample, classes by cases.

    Each profile lies inside one outcome, drawn from those scores. The real outcomes would be remembered.
    """
    if not scales:
        return Mixture(np.ones(1), {}, {})
    sample = fit.sample
    random = np.random.default_rng(0)
    bins = {at: _bins(scale) for at, scale in scales.items()}
    lengths = np.array([each.max() + 1 for each in bins.values()], np.intp)
    starts = lengths.cumsum() - lengths
    rows = sampled_rows(
        np.arange(len(sample)), sample.counts, int(np.clip(_MOST_CELLS // max(lengths.sum(), 1), 500, _MOST_CASES))
    )
    weights = (sample.weights / or_ones(sample.counts, len(sample)))[rows]
    weights = (weights / weights.mean()).astype(np.float32)
    seen = np.zeros((len(rows), lengths.sum()), np.float32)
    for (at, scale), start in zip(scales.items(), starts.tolist(), strict=True):
        cells = scale.axis.cells(sample.states[scale.axis.position][rows])
        known = np.flatnonzero(cells < scale.axis.size)
        seen[known, start + bins[at][cells[known]]] = 1

    def shares_of(counts: Floats) -> Floats:
        return np.asarray(counts / np.add.reduceat(counts, starts, axis=-1).repeat(lengths, axis=-1))

    drawn = (scores[:, rows] + random.gumbel(size=(len(scores), len(rows)))).argmax(axis=0)
    subjects = at_rows(sample.subjects, rows)
    people = np.ones(len(rows)) if subjects is None else _share_of_a_person(subjects)
    allowed = _allowed(drawn, people)
    belonging = (allowed * random.exponential(size=allowed.shape)).astype(np.float32)
    usual = shares_of(weights @ seen + 0.5)
    for _ in range(_ROUNDS):
        fit.progress(tr("Finding the kinds of case"), 0)
        belonging /= belonging.sum(axis=0)
        shares = shares_of(belonging * weights @ seen + _PRIOR_CASES * usual)
        sizes = belonging @ weights + 0.1
        is_large = belonging @ people >= _FEWEST_CASES - 1e-3
        logs = np.where(allowed, np.log(shares) @ seen.T + np.log(sizes)[:, None], -np.inf)
        belonging = np.exp(logs - logs.max(axis=0))
    # The cases of the profiles that are too small go to one that is like everybody.
    if not is_large.all():
        shares = np.vstack([shares[is_large], usual])
        sizes = np.append(sizes[is_large], sizes[~is_large].sum())
    by_effect = np.split(two_digits(shares), starts[1:], axis=1)
    return Mixture(two_digits(sizes / sizes.sum()), bins, dict(zip(scales, by_effect, strict=True)))


def _share_of_a_person(subjects: Ints) -> Floats:
    sizes = np.bincount(subjects)
    return np.asarray(1 / sizes[subjects]) if np.count_nonzero(sizes) >= FEWEST_SUBJECTS else np.ones(len(subjects))


def _bins(scale: Scale) -> Ints:
    """Each cell's bin. A curve's many cells are told apart by eighths."""
    ordered = len(scale.values)
    if ordered <= _MOST_UNBINNED:
        return np.arange(scale.axis.size)
    shares = scale.shares[:ordered] / scale.shares[:ordered].sum()
    bins = np.unique(np.floor((shares.cumsum() - shares / 2) * _BINS), return_inverse=True)[1]
    return np.append(bins, [bins[-1] + 1] * (scale.axis.size - ordered)).astype(np.intp)


def _allowed(drawn: Ints, people: Floats) -> Bools:
    """Profiles by cases: whether a case may belong to a profile. Rare outcomes share one."""
    sizes = np.bincount(drawn, people)
    is_common = sizes >= _FEWEST_CASES
    is_common[np.argsort(-sizes, kind="stable")[_MOST_OUTCOMES:]] = False
    outcomes = np.unique(np.where(is_common[drawn], drawn, -1), return_inverse=True)[1]
    sizes = np.bincount(outcomes, people)
    roots = np.sqrt(sizes)
    wanted = np.round(np.clip(np.sqrt(sizes.sum()) / 2, _FEWEST_PROFILES, _MOST_PROFILES) * roots / roots.sum())
    counts = np.minimum(wanted, sizes // _CASES_FOR_ANOTHER).clip(1).astype(np.intp)
    return np.asarray(np.arange(len(sizes)).repeat(counts)[:, None] == outcomes)


def two_digits(shares: Floats) -> Floats:
    return np.array([float(f"{share:.2g}") for share in shares.ravel().tolist()]).reshape(shares.shape)
