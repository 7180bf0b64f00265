"""Array types, and walking many cases in pieces that fit the processor's cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[Any]  # of the narrowest type that holds the values
Bools = NDArray[np.bool_]
Rows = slice | Ints

ALL = slice(None)
PIECE = 2**15


def pieces(size: int, step: int = PIECE) -> Iterator[slice]:
    for start in range(0, size, step):
        yield slice(start, min(start + step, size))


def narrow(codes: Ints, values: int) -> Ints:
    """`codes` in the smallest unsigned type that can number `values` things."""
    return codes.astype(np.min_scalar_type(max(values - 1, 0)), copy=False)


def tally(codes: Ints, values: int) -> Ints:
    """How often each code occurs, without widening all the codes at once as `bincount` would."""
    step = max(PIECE, values)
    counts = np.bincount(codes[:step], minlength=values)
    for start in range(step, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=values)
    return counts
