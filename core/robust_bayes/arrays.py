"""Array types, and walking many cases in pieces that fit the processor's cache."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from .messages import in_language, language

Floats = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Ints = np.ndarray[tuple[Any, ...], np.dtype[Any]]  # of the narrowest type that holds the values
Bools = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]
Rows = slice | Ints
Random = np.random.Generator

ALL = slice(None)
PIECE = 2**15
_WORTH_THREADS = 2**17

Item = TypeVar("Item")
Output = TypeVar("Output")


def pieces(size: int, step: int = PIECE) -> Iterator[slice]:
    for start in range(0, size, step):
        yield slice(start, min(start + step, size))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


THREADS = min(cores(), 4)


def in_threads(work: Callable[[Item], Output], items: Iterable[Item], cases: int) -> list[Output]:
    """Map `work` over the items, in threads if there are many cases: numpy and Arrow release the GIL."""
    if cases < _WORTH_THREADS or THREADS == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(in_language(language())(work), items))


def narrow(codes: Ints, values: int) -> Ints:
    """`codes` in the smallest unsigned type that can number `values` things."""
    return codes.astype(np.min_scalar_type(max(values - 1, 0)), copy=False)


def tally(codes: Ints, values: int, counts: Ints | None = None) -> Ints:
    """How often each code occurs, without widening all the codes at once as `bincount` would.

    Here and everywhere, `counts` say how many cases each row stands for; None is one each. They may be fractional.
    """
    step = max(PIECE, values)
    totals = np.bincount(codes[:step], at_rows(counts, slice(step)), values)
    for start in range(step, len(codes), step):
        rows = slice(start, start + step)
        totals += np.bincount(codes[rows], at_rows(counts, rows), values)
    return totals if counts is None else totals.astype(np.result_type(counts, np.int64), copy=False)


def total(values: Floats | Bools | Ints, counts: Ints | None) -> Any:
    """The count-weighted sum, as a Python number."""
    return (values if counts is None else values * counts).sum().item()


def total_of_squares(values: Floats, counts: Ints | None) -> float:
    return math.fsum(total(np.square(values[rows], dtype=float), at_rows(counts, rows)) for rows in pieces(len(values)))


def at_rows(values: Ints | None, rows: Rows | Bools) -> Ints | None:
    return None if values is None else values[rows]


def product(counts: Ints | None, weights: Floats | None) -> Ints | None:
    """The product of two arrays, where None stands for all ones."""
    return counts if weights is None else weights if counts is None else counts * weights


def or_ones(counts: Ints | None, rows: int) -> Ints:
    return np.broadcast_to(np.int64(1), rows) if counts is None else counts


def quantiles(values: Floats, counts: Ints, numerators: Ints, denominator: int) -> Floats:
    """Count-weighted quantiles at these fractions, interpolated as `numpy.quantile` does."""
    order = np.argsort(values)
    reached = counts[order].astype(np.result_type(counts, np.int64), copy=False)
    reached.cumsum(out=reached)
    rank, remainder = np.divmod(max(reached[-1] - 1, 0) * numerators, denominator)
    below = values[order[np.searchsorted(reached, rank, side="right")]]
    above = values[order[np.searchsorted(reached, np.minimum(rank + 1, reached[-1] - 1), side="right")]]
    share = remainder / denominator
    return np.asarray(np.where(below == above, below, below * (1 - share) + above * share))


def narrow_tally(codes: Ints, values: int, counts: Ints | None = None) -> Ints:
    """`tally` in the smallest type, to save memory when nearly every case differs."""
    return narrow(tally(codes, values), len(codes) + 1) if counts is None else tally(codes, values, counts)


def broadcast_if_constant(values: Ints) -> Ints:
    """Many values that are all alike, in no memory. The result may be read-only."""
    is_flat = len(values) > PIECE and values[0] == values[-1] and (values == values[0]).all()
    return np.broadcast_to(values[0], len(values)) if is_flat else values


def stretches(holds: Bools) -> tuple[Ints, Ints]:
    """The starts and the stops of the runs in which something holds."""
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return edges[::2], edges[1::2]


def distinct_rows(table: Ints | Floats) -> tuple[Ints, Ints]:
    """The index and inverse of `np.unique` over rows, which sort much faster as bytes."""
    cells = np.ascontiguousarray(table)
    _, first, which = np.unique(cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel(), True, True)
    return first, which


def sampled_rows(rows: Ints, counts: Ints | None, most: int) -> Ints:
    """The row of each case, or of each in a seeded sample."""
    cases = len(rows) if counts is None else int(counts.sum())
    chosen = np.arange(cases) if cases <= most else np.sort(np.random.default_rng(0).choice(cases, most, replace=False))
    return np.asarray(rows[chosen if counts is None else np.searchsorted(counts.cumsum(), chosen, side="right")])
