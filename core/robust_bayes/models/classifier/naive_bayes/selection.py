"""Forward selection: add the attribute that most lowers the loss that the weights minimize."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from ....arrays import Floats, pieces
from ....messages import tr
from ....newton import one_blas_thread
from ....progress import Progress, substep
from .left_out import Column, LeftOut
from .weight_fit import best_weights
from .weight_loss import WEIGHT_STIFFNESS, WeightLoss, covariance

MOST_CASES = 10_000  # that selection goes by
_SHORTLISTED = 6
_PIECE_CELLS = 2**20
_MOST_IN_A_PIECE = 32


def forward(
    cases: LeftOut,
    columns: Mapping[int, Sequence[Column]],
    required: Sequence[int],
    most: int,
    caution: float,
    progress: Progress,
) -> list[int]:
    """The attributes in the order of their choosing, for as long as one lowers the loss. `columns` has each one's."""
    chosen = list(required)
    inner = substep(progress, tr("Choosing the predictors"), 0)

    def fitted(attributes: Sequence[int]) -> tuple[float, WeightLoss, np.ndarray]:
        # A column without evidence lets the intercepts be fitted alone.
        own = [column for at in attributes for column in columns[at]] or [Column(0.0 * cases.rivals, None, 0)]
        loss, point, _ = best_weights(cases, own, caution, inner)
        return loss(point)[0], loss, point

    now = fitted(chosen)
    while len(chosen) < min(most, len(columns)):
        waiting = [at for at in columns if at not in chosen]
        if len(waiting) > _SHORTLISTED:  # a full fit is spent only on those that one Newton step finds promising
            chances = now[1].chances_at(now[2])
            used = [column for at in chosen for column in columns[at]]
            with one_blas_thread():
                promises = _promises(cases, chances, [each for at in waiting for each in columns[at]], used)
                best_promise = {at: max(islice(promises, len(columns[at]))) for at in waiting}
            waiting = sorted(waiting, key=lambda at: -best_promise[at])[:_SHORTLISTED]
        fits = {at: fitted([*chosen, at]) for at in waiting}
        best = min(fits, key=lambda at: round(fits[at][0], 6))
        if chosen and fits[best][0] >= now[0]:
            break
        chosen = [*chosen, best]
        now = fits[best]
    return chosen


def _promises(cases: LeftOut, chances: Floats, columns: Sequence[Column], used: Sequence[Column]) -> Iterator[float]:
    """Yields how far a step in each column's weight, and in those in use, would lower the loss."""
    weights = np.full(len(cases.rows), cases.weights)
    for piece in pieces(len(columns), min(max(_PIECE_CELLS // chances.size, 1), _MOST_IN_A_PIECE)):
        own = len(columns[piece])
        slopes = np.array([column.evidence for column in (*columns[piece], *used)])
        downhill = -((chances * slopes[:own]) @ weights).sum(axis=1)
        hessian = covariance(slopes, chances, weights) + WEIGHT_STIFFNESS * np.eye(len(slopes))
        others = hessian[own:]
        explained = (others[:, :own] * np.linalg.solve(others[:, own:], others[:, :own])).sum(axis=0)
        yield from (downhill.clip(0) ** 2 / (hessian.diagonal()[:own] - explained)).tolist()
