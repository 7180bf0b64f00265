"""Isotonic regression, by pooling adjacent violators."""

import numpy as np

from ....arrays import Floats


def monotone(values: Floats, weights: Floats, is_rising: bool) -> Floats:
    """The rising or falling values that are nearest to these, by weighted squares."""
    sign = 1 if is_rising else -1
    runs: list[tuple[float, float, int]] = []
    for mean, weight in zip((sign * values).tolist(), weights.tolist(), strict=True):
        length = 1
        while runs and runs[-1][0] > mean:
            earlier_mean, earlier_weight, earlier_length = runs.pop()
            mean = (mean * weight + earlier_mean * earlier_weight) / (weight + earlier_weight)
            weight += earlier_weight
            length += earlier_length
        runs.append((mean, weight, length))
    means, _, lengths = zip(*runs, strict=True)
    return np.repeat(np.multiply(sign, means), lengths)
