"""Putting the columns on one scale, in a way that a mistyped value cannot spoil."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ...imputation.normal import centre_and_scale
from ...options import DetectorOptions
from .features import Features

_TAIL = 0.01
_WILD_WIDTHS = 3
_SAME = 1e-6  # relative: a constant that has been through single precision is still the same


@dataclass(frozen=True, eq=False)
class Scales:
    """A `scale` of 0 marks a constant column. Any other value of it lies at the distance `lone`, in whatever unit."""

    centre: Floats
    scale: Floats
    lone: float = 0.0

    def scaled(self, values: Floats) -> Floats:
        constant = self.scale == 0
        deviations = values - self.centre
        scaled: Floats = deviations / np.where(constant, 1, self.scale)
        scaled[:, constant] = self.lone * (np.abs(deviations[:, constant]) > _SAME * np.abs(self.centre[constant]))
        return scaled


def lone_distance(targets: int) -> float:
    """The distance, in standard deviations, of one value from this many equal ones."""
    return (targets + 1) / math.sqrt(targets)


def fit_scales(values: Floats, features: Features, options: DetectorOptions) -> Scales:
    centre, scale = centre_and_scale(values) if options.acceptance is None else _robust(values)
    for span in features.nominal if options.standardize else [slice(None)]:
        centre[span] = 0
        scale[span] = 1
    return Scales(centre, scale, lone_distance(len(values)))


def _bulk(observed: Floats) -> tuple[float, float]:
    """The 1st and 99th percentiles, taken inwards so that even a small column leaves out its extremes."""
    return np.quantile(observed, _TAIL, method="higher").item(), np.quantile(observed, 1 - _TAIL, method="lower").item()


def _robust(values: Floats) -> tuple[Floats, Floats]:
    centre = np.zeros(values.shape[1])
    scale = np.ones(values.shape[1])
    for at, column in enumerate(values.T):
        if len(observed := column[~np.isnan(column)]):
            low, high = _bulk(observed)
            kept = np.clip(observed, low, high) if low < high else observed
            centre[at] = kept.mean()
            scale[at] = kept.std()
    return centre, np.where(scale > 1e-12 * np.abs(centre), scale, 0)


def wild(column: Floats) -> Bools:
    """The values that lie several times further from the bulk of a column than it is wide."""
    low, high = _bulk(column[~np.isnan(column)])
    reach = _WILD_WIDTHS * (high - low) if low < high else math.inf
    return (column < low - reach) | (column > high + reach)
