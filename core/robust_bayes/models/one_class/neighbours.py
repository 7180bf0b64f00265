"""The exact nearest targets of many cases, found in blocks that fit the processor's cache."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, pieces

_TILE = 1024  # points
_MOST_CASES = 256
_MOST_CELLS = 2**20
_FAR = 1e300
_FITS_SINGLE = 1e15  # its square is well within single precision
_SHEAF = 16  # bundles
_Table = np.ndarray[tuple[Any, ...], np.dtype[Any]]  # in single or double precision


class Search:
    """`kin` has a row for each way of being related, in which relatives have the same number."""

    def __init__(self, points: Floats, kin: Ints | None = None) -> None:
        count, width = points.shape
        # Taking the least of each bundle of points is many times quicker than partitioning them all.
        self._bundle = 1 << int(np.clip(np.log2(count / width / 3) / 2, 1, 4))
        spare = -count % (self._bundle * _SHEAF)
        # Centring keeps the expanded squares accurate for values far from zero.
        self._origin = np.median(points, axis=0)
        self._count, self._points = count, np.pad(points - self._origin, ((0, spare), (0, 0)))
        # With a last 1 on a case, one product gives |point|² − 2 point·case.
        self._expanded = np.column_stack([-2 * self._points, np.einsum("ij,ij->i", self._points, self._points)])
        self._expanded[count:, width] = _FAR
        self._single = np.minimum(self._expanded, 1e37).astype(np.float32) if _fits_single(self._points) else None
        kin = np.empty((0, count), np.int32) if kin is None else kin
        self._kin = np.pad(kin, ((0, 0), (0, spare)))
        self._most_relatives = sum(int(np.unique(each, return_counts=True)[1].max()) for each in kin)

    def nearest(self, cases: Floats, wanted: int, kin: Ints | None = None) -> tuple[Floats, Ints]:
        """Their distances and positions, in no order. A relative, and a place that stays empty, is infinitely far."""
        wanted, cases = min(wanted, self._count), cases - self._origin
        distances, positions = np.empty((len(cases), wanted)), np.empty((len(cases), wanted), np.intp)
        gathered = min(wanted * self._bundle, len(self._points)) * self._expanded.shape[1]
        size = int(np.clip(_MOST_CELLS // gathered, 1, _MOST_CASES))
        left = np.arange(len(cases))
        # Single precision is twice as quick. Where it could have misled, the search is made again.
        for table in (self._single if _fits_single(cases) else None, self._expanded):
            if table is None:
                continue
            is_sure = np.empty(len(left), bool)
            for part in pieces(len(left), size):
                rows = left[part]
                found = self._found(table, cases[rows], wanted, None if kin is None else kin[:, rows])
                distances[rows], positions[rows], is_sure[part] = found
            left = left[~is_sure]
        return distances, positions

    def _found(self, table: _Table, cases: Floats, wanted: int, kin: Ints | None) -> tuple[Floats, Ints, Bools]:
        """The nearest points lie in the bundles whose own nearest are nearest."""
        size, extended = self._bundle, np.column_stack([cases, np.ones(len(cases))])
        # A few relatives are quicker to drop afterwards than to hide in every tile.
        hides = kin is not None and self._most_relatives > wanted
        minima = self._minima(table, extended, kin if hides else None)
        chosen, least_left = _least_bundles(minima, wanted + 1 + (0 if hides or kin is None else self._most_relatives))
        members = (chosen[:, :, None] * size + np.arange(size)).reshape(len(cases), -1)
        bundles = self._expanded.reshape(-1, size, extended.shape[1])
        squares = (bundles[chosen].reshape(len(cases), -1, extended.shape[1]) @ extended[:, :, None])[:, :, 0]
        if kin is not None:
            squares[(self._kin[:, members] == kin[:, :, None]).any(axis=0)] = _FAR
        best = _least(squares, wanted)
        positions, squares = (np.take_along_axis(each, best, axis=1) for each in (members, squares))
        distances = np.linalg.norm(self._points[positions] - cases[:, None], axis=2)
        reach = 2 * np.linalg.norm(cases, axis=1) + distances.max(axis=1)
        rounding = (extended.shape[1] + 2) * np.finfo(table.dtype).eps * reach**2
        return np.where(squares == _FAR, np.inf, distances), positions, squares.max(axis=1) <= least_left - rounding

    def _minima(self, table: _Table, cases: Floats, kin: Ints | None) -> _Table:
        """Bundles by cases."""
        size, columns = self._bundle, np.ascontiguousarray(cases.T, table.dtype)
        minima = np.empty((len(table) // size, len(cases)), table.dtype)
        for tile in pieces(len(minima), _TILE // size):
            points = slice(tile.start * size, tile.stop * size)
            squares = table[points] @ columns
            for own, theirs in zip(self._kin, kin, strict=True) if kin is not None else ():
                np.putmask(squares, own[points, None] == theirs, np.inf)
            np.minimum.reduce(squares.reshape(-1, size, len(cases)), axis=1, out=minima[tile])
        return minima


def _fits_single(values: Floats) -> bool:
    return bool(np.abs(values).max(initial=0) < _FITS_SINGLE)


def _least_bundles(minima: _Table, count: int) -> tuple[Ints, Floats]:
    """For each case, its `count` least bundles, and a value that no other is below. They lie in the least sheaves."""
    cases = np.arange(minima.shape[1])[:, None]
    sheaves = _least(minima.reshape(-1, _SHEAF, len(cases)).min(axis=1).T, count)
    members = (sheaves[:, :, None] * _SHEAF + np.arange(_SHEAF)).reshape(len(cases), -1)
    chosen = members[cases, _least(minima.take(members * len(cases) + cases), count)]
    return chosen, minima[chosen, cases].max(axis=1).astype(float)


def _least(values: _Table, count: int) -> Ints:
    """The positions of the `count` least values in each row."""
    return np.argpartition(values, min(count, values.shape[1]) - 1, axis=1)[:, :count]


class Neighbours:
    """The members' targets. Those that had no gaps are the same for all, and are searched once for a complete case."""

    def __init__(self, points: Sequence[Floats], wanted: int, kin: Ints | None) -> None:
        def search(own: Floats, rows: Bools) -> Search | None:
            return Search(own[rows], None if kin is None else kin[:, rows]) if rows.any() else None

        shared = _alike(points)
        shared &= shared.mean() > 0.5  # or a second search would cost more than it saves
        self._wanted, self._shared = wanted, search(points[0], shared)
        self._own = [search(each, ~shared) for each in points]

    def distances(self, cases: Sequence[Floats], kin: Ints | None = None) -> Floats:
        """Members by cases: the mean distance to the nearest targets, from the cases as each member has them."""
        varies, means = ~_alike(cases), np.empty((len(cases), len(cases[0])))
        shared = self._found(self._shared, cases[0], kin)
        for member, (own, its_cases) in enumerate(zip(self._own, cases, strict=True)):
            if member:
                shared[varies] = self._found(self._shared, its_cases[varies], None if kin is None else kin[:, varies])
            nearest = np.sort(np.hstack([shared, self._found(own, its_cases, kin)]), axis=1)[:, : self._wanted]
            is_real = np.isfinite(nearest)
            means[member] = nearest.sum(axis=1, where=is_real) / np.maximum(is_real.sum(axis=1), 1)
        return means

    def _found(self, search: Search | None, cases: Floats, kin: Ints | None) -> Floats:
        return search.nearest(cases, self._wanted, kin)[0] if search else np.empty((len(cases), 0))


def _alike(versions: Sequence[Floats]) -> Bools:
    """The rows that are the same in every version."""
    alike = np.ones(len(versions[0]), bool)
    for version in versions[1:]:
        alike &= (version == versions[0]).all(axis=1)
    return alike
