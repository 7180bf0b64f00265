"""Minimizes the weights' convex loss, keeping them non-negative."""

from collections.abc import Sequence

import numpy as np

from ....arrays import Floats
from ....messages import tr
from ....newton import MAX_STEPS, minimize, one_blas_thread
from ....progress import Progress, substep
from .left_out import Column, LeftOut
from .weight_loss import WeightLoss

_MOST_FOR_NEWTON = 200  # parameters
_MOST_NEWTON_CELLS = 2**23
_WORTH_A_ROUGH_FIT = 20_000  # cases
_ROUGH_STRIDE = 13
_SMALL_GAIN = 1e-3  # after a step that gains no more than this share of the loss, the curvature is as it was
_CLOSE_ENOUGH = 1e-5  # the loss to be gained by the last step, which leaves about its square


def best_weights(
    cases: LeftOut, columns: Sequence[Column], caution: float, progress: Progress
) -> tuple[WeightLoss, Floats, bool]:
    """Returns the loss, its best parameters, and whether they converged."""
    loss = WeightLoss(cases, columns, caution)
    start = loss.centre
    if len(start) > _MOST_FOR_NEWTON or loss.cells > _MOST_NEWTON_CELLS:
        return loss, *by_scipy(loss, progress, start)
    with one_blas_thread():
        if len(cases.rows) >= _WORTH_A_ROUGH_FIT:  # which gives a cheap start
            start = by_newton(WeightLoss(cases, columns, caution, _ROUGH_STRIDE), progress, start)[0]
        return loss, *by_newton(loss, progress, start)


def by_newton(loss: WeightLoss, progress: Progress, start: Floats) -> tuple[Floats, bool]:
    """On ordinary data this is done long before SciPy would have loaded."""
    floor = np.where(np.arange(len(start)) < loss.terms, 0, -np.inf)
    return minimize(
        loss, start, floor=floor, tolerance=_CLOSE_ENOUGH, keep_curvature_below=_SMALL_GAIN, progress=progress
    )


def by_scipy(loss: WeightLoss, progress: Progress, start: Floats) -> tuple[Floats, bool]:
    """L-BFGS-B needs no Hessian, which with many attributes or classes would be too large."""
    from scipy import optimize

    limits = [(0 if at < loss.terms else None, None) for at in range(len(start))]
    watch = substep(progress, tr("Fitting the weights"), 0.5)
    settings = {"maxiter": 20 * MAX_STEPS, "maxcor": 30, "ftol": 1e-11}
    result = optimize.minimize(
        loss, start, method="L-BFGS-B", jac=True, bounds=limits, callback=lambda _: watch(), options=settings
    )
    return result.x, bool(result.success)
