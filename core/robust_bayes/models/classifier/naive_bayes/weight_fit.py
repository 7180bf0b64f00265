"""Minimizes the weights' convex loss, keeping them non-negative."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from ....arrays import Floats
from ....progress import Progress, substep
from .left_out import Column, LeftOut
from .weight_loss import WeightLoss

MOST_STEPS = 100
_MOST_FOR_NEWTON, _MOST_NEWTON_CELLS = 200, 2**23
_WORTH_A_ROUGH_FIT, _ROUGH_STRIDE = 20_000, 13  # cases
_SMALL_GAIN = 1e-3  # after a step that gains no more than this share of the loss, the curvature is as it was
_BLOCK_PIVOTS = 12
_CLOSE_ENOUGH = 1e-5  # the loss to be gained by the last step, which leaves about its square


def minimize(
    cases: LeftOut, columns: Sequence[Column], caution: float, progress: Progress, start: Floats | None = None
) -> tuple[WeightLoss, Floats, bool]:
    """Returns the loss, its best parameters, and whether they converged."""
    loss = WeightLoss(cases, columns, caution)
    usual = np.maximum(loss.centre, 0)
    if len(loss.centre) > _MOST_FOR_NEWTON or loss.cells > _MOST_NEWTON_CELLS:
        return loss, *by_scipy(loss, progress, usual if start is None else start)
    with one_blas_thread():
        if start is None and len(cases.rows) >= _WORTH_A_ROUGH_FIT:  # which gives a cheap start
            start = by_newton(WeightLoss(cases, columns, caution, _ROUGH_STRIDE), progress, usual)[0]
        return loss, *by_newton(loss, progress, usual if start is None else start)


def one_blas_thread() -> Any:
    """On products this small, threads that wait for a busy core cost many times the work."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def by_newton(loss: WeightLoss, progress: Progress, point: Floats) -> tuple[Floats, bool]:
    """Projected Newton steps. On ordinary data they are done long before SciPy would have loaded."""
    floor = np.where(np.arange(len(point)) < loss.terms, 0, -np.inf)
    value, gradient = loss(point)
    hessian, gain = None, np.inf
    for step in range(MOST_STEPS):
        progress("Fitting the weights", step / (step + 4))
        if hessian is None or gain > _SMALL_GAIN * value:
            hessian = loss.curvature()
        direction = _bounded_step(hessian, gradient, floor - point)
        if abs(gradient @ direction) < _CLOSE_ENOUGH * max(value / 100, 1):
            return np.maximum(point + direction, floor), True
        for length in 0.5 ** np.arange(40):
            trial = np.maximum(point + length * direction, floor)
            trial_value, trial_gradient = loss(trial)
            if trial_value <= value + 1e-4 * gradient @ (trial - point):
                break
        else:
            break
        point, value, gradient, gain = trial, trial_value, trial_gradient, value - trial_value
    return point, False


def _bounded_step(hessian: Floats, gradient: Floats, least: Floats) -> Floats:
    """The minimum of the loss's quadratic model among the steps of at least `least`, by block pivoting."""
    free = (least < 0) | (gradient < 0)
    for attempt in range(_BLOCK_PIVOTS + 10 * len(least)):
        step = np.where(free, 0, least)
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], (gradient + hessian @ step)[free])
        wrong = np.flatnonzero(np.where(free, step < least, gradient + hessian @ step < -1e-9))
        if not len(wrong):
            break
        free[wrong if attempt < _BLOCK_PIVOTS else wrong[-1]] ^= True  # one at a time is slow, but cannot cycle
    return np.maximum(step, least)


def by_scipy(loss: WeightLoss, progress: Progress, start: Floats) -> tuple[Floats, bool]:
    """L-BFGS-B needs no Hessian, which with many attributes or classes would be too large."""
    from scipy import optimize

    limits = [(0 if at < loss.terms else None, None) for at in range(len(start))]
    watch = substep(progress, "Fitting the weights", 0.5)
    settings = {"maxiter": 20 * MOST_STEPS, "maxcor": 30, "ftol": 1e-11}
    result = optimize.minimize(
        loss, start, method="L-BFGS-B", jac=True, bounds=limits, callback=lambda _: watch(), options=settings
    )
    return result.x, bool(result.success)
