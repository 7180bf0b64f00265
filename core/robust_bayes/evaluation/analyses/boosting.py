"""scikit-learn's gradient boosting, on plain arrays, so that it can run in another process."""

import hashlib
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from ...arrays import Bools, Floats, Ints
from ...passing_process import Call

_MOST_KEPT = 500
_MOST_KEPT_CELLS = 20_000
_kept: dict[bytes, Floats] = {}


class Problem(NamedTuple):
    values: Floats
    labels: Ints
    masses: Floats | Ints | None
    is_categorical: Bools
    new_values: Floats

    def digest(self) -> bytes:
        parts = [np.asarray(part, float) for part in self]
        digest = hashlib.sha256(repr([part.shape for part in parts]).encode())
        for part in parts:
            digest.update(part.tobytes())
        return digest.digest()


def boosted(problem: Problem, call: Call) -> Floats:
    """Most choices change only RoC's own model, so small results are kept for the next run."""
    key = problem.digest()
    if key in _kept:
        return _kept[key]
    found: Floats = call(_probabilities, problem)
    if found.size <= _MOST_KEPT_CELLS:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = found
    return found


@cache
def _thread_pools() -> Any:
    """Finding them takes longer than a small fit. scikit-learn must be loaded by then."""
    return ThreadpoolController()


def _probabilities(problem: Problem) -> Floats:
    from sklearn.ensemble import HistGradientBoostingClassifier

    can_stop_early = np.unique(problem.labels, return_counts=True)[1].min() > 1  # it holds out some of every class
    model = HistGradientBoostingClassifier(
        categorical_features=problem.is_categorical, early_stopping="auto" if can_stop_early else False, random_state=0
    )
    with _thread_pools().limit(limits=1):  # on products this small, threads cost many times the work
        model.fit(problem.values, problem.labels, sample_weight=problem.masses)
        return np.asarray(model.predict_proba(problem.new_values))
