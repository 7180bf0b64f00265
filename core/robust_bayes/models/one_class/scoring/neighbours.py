"""The exact nearest targets of many cases, found in blocks that fit the processor's cache."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ....arrays import Bools, Floats, Ints, pieces

_POINTS_PER_TILE = 1024
_MOST_CASES = 256
_MOST_CELLS = 2**20
_FAR = 1e300
_FITS_SINGLE = 1e15  # its square is well within single precision
_BUNDLES_PER_GROUP = 16
_USUAL_DIFFERENCE = 0.6  # in one standardized coordinate
_MOST_OPEN = 2  # gaps a target, beyond which what the members share rules out too little
_CANDIDATES = 5  # for each neighbour that is wanted
_Table = np.ndarray[tuple[Any, ...], np.dtype[Any]]  # in single or double precision


class Search:
    """Searches points in bundles. `related_rows` has a row of labels for each relation; relatives share a label."""

    def __init__(self, points: Floats, related_rows: Ints | None = None, radii: Floats | None = None) -> None:
        """With `radii`, each coordinate may lie that far off, and a distance is a lower bound."""
        count, width = points.shape
        # Taking the least of each bundle of points is many times quicker than partitioning them all.
        self._bundle = 1 << int(np.clip(np.log2(count / width / 3) / 2, 1, 4) - (radii is not None))
        spare = -count % (self._bundle * _BUNDLES_PER_GROUP)
        # Centring keeps the expanded squares accurate for values far from zero.
        self._origin = np.median(points, axis=0)
        self._count = count
        self._points = np.pad(points - self._origin, ((0, spare), (0, 0)))
        radii = np.zeros_like(self._points) if radii is None else np.pad(radii, ((0, spare), (0, 0)))
        self._loose = np.flatnonzero(radii.any(axis=0))
        # For any share s under 1, (d − r)² ≥ s d² − r² s / (1 − s). This s is the best one for the usual d.
        self._shares = (1 - radii / _USUAL_DIFFERENCE).clip(0)
        self._slack = (_USUAL_DIFFERENCE * radii * self._shares).sum(axis=1)
        # With its squares and a last 1 on a case, one product gives the squared distance less |case|².
        norms = (self._shares * self._points**2).sum(axis=1) - self._slack
        self._expanded = np.column_stack([-2 * self._shares * self._points, self._shares[:, self._loose] - 1, norms])
        self._expanded[count:, -1] = _FAR
        self._single = np.minimum(self._expanded, 1e37).astype(np.float32) if _fits_single(self._points) else None
        related_rows = np.empty((0, count), np.int32) if related_rows is None else related_rows
        self._related_rows = np.pad(related_rows, ((0, 0), (0, spare)))
        self._most_relatives = sum(int(np.unique(labels, return_counts=True)[1].max()) for labels in related_rows)

    def nearest(self, cases: Floats, wanted: int, related_rows: Ints | None = None) -> tuple[Floats, Ints]:
        """The nearest points' distances and positions, unordered. Relatives and padding are infinitely far."""
        wanted = min(wanted, self._count)
        cases = cases - self._origin
        distances = np.empty((len(cases), wanted))
        positions = np.empty((len(cases), wanted), np.intp)
        gathered = min(wanted * self._bundle, len(self._points)) * self._expanded.shape[1]
        size = int(np.clip(_MOST_CELLS // gathered, 1, _MOST_CASES))
        left = np.arange(len(cases))
        # Single precision is twice as quick. Where it could have misled, the search is made again.
        tables = [self._single] if self._single is not None and _fits_single(cases) else []
        for table in (*tables, self._expanded):
            is_sure = np.empty(len(left), bool)
            for part in pieces(len(left), size):
                rows = left[part]
                related = None if related_rows is None else related_rows[:, rows]
                distances[rows], positions[rows], is_sure[part] = self._search(table, cases[rows], wanted, related)
            left = left[~is_sure]
        return distances, positions

    def _search(self, table: _Table, cases: Floats, wanted: int, related: Ints | None) -> tuple[Floats, Ints, Bools]:
        """Searches the bundles with the least minima, and says for which cases rounding cannot have misled."""
        size = self._bundle
        extended = np.column_stack([cases, cases[:, self._loose] ** 2, np.ones(len(cases))])
        # A few relatives are quicker to drop afterwards than to hide in every tile.
        hides = related is not None and self._most_relatives > wanted
        minima = self._minima(table, extended, related if hides else None)
        spare = 0 if hides or related is None else self._most_relatives
        chosen, least_left = _least_bundles(minima, wanted + 1 + spare)
        members = (chosen[:, :, None] * size + np.arange(size)).reshape(len(cases), -1)
        bundles = self._expanded.reshape(-1, size, extended.shape[1])
        squares = (bundles.take(chosen, axis=0).reshape(len(cases), -1, extended.shape[1]) @ extended[:, :, None])[
            :, :, 0
        ]
        if related is not None:
            squares[(self._related_rows[:, members] == related[:, :, None]).any(axis=0)] = _FAR
        best = _least(squares, wanted)
        positions, squares = (np.take_along_axis(each, best, axis=1) for each in (members, squares))
        differences = self._points.take(positions, axis=0) - cases[:, None]
        sums = (self._shares.take(positions, axis=0) * differences**2).sum(axis=2) - self._slack[positions]
        distances = np.sqrt(sums.clip(0))
        reach = 2 * np.linalg.norm(cases, axis=1) + distances.max(axis=1)
        rounding = (extended.shape[1] + 2) * np.finfo(table.dtype).eps * reach**2
        return np.where(squares == _FAR, np.inf, distances), positions, squares.max(axis=1) <= least_left - rounding

    def _minima(self, table: _Table, cases: Floats, related: Ints | None) -> _Table:
        """The least expanded square in each bundle: bundles by cases."""
        size = self._bundle
        columns = np.ascontiguousarray(cases.T, table.dtype)
        minima = np.empty((len(table) // size, len(cases)), table.dtype)
        for tile in pieces(len(minima), _POINTS_PER_TILE // size):
            points = slice(tile.start * size, tile.stop * size)
            squares = table[points] @ columns
            if related is not None:
                for point_labels, case_labels in zip(self._related_rows, related, strict=True):
                    np.putmask(squares, point_labels[points, None] == case_labels, np.inf)
            np.minimum.reduce(squares.reshape(-1, size, len(cases)), axis=1, out=minima[tile])
        return minima


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def _fits_single(values: Floats) -> bool:
    return bool(np.abs(values).max(initial=0) < _FITS_SINGLE)


def _least_bundles(minima: _Table, count: int) -> tuple[Ints, Floats]:
    """For each case, its `count` least bundles, which lie in the least groups, and a lower bound on the rest."""
    cases = np.arange(minima.shape[1])[:, None]
    groups = _least(minima.reshape(-1, _BUNDLES_PER_GROUP, len(cases)).min(axis=1).T, count)
    members = (groups[:, :, None] * _BUNDLES_PER_GROUP + np.arange(_BUNDLES_PER_GROUP)).reshape(len(cases), -1)
    chosen = members[cases, _least(minima.take(members * len(cases) + cases), count)]
    return chosen, minima[chosen, cases].max(axis=1).astype(float)


def _least(values: _Table, count: int) -> Ints:
    """The positions of the `count` least values in each row."""
    return np.argpartition(values, min(count, values.shape[1]) - 1, axis=1)[:, :count]


class Neighbours:
    """The members' targets, which differ only where they had gaps.

    The ranges of their draws give a least distance for all members, so one search can find every member's candidates.
    """

    def __init__(self, points: Sequence[Floats], wanted: int, related_rows: Ints | None) -> None:
        self._points = points
        self._wanted = wanted
        self._related_rows = related_rows
        lowest = np.min(points, axis=0)
        radii = (np.max(points, axis=0) - lowest) / 2
        self._are_alike = not radii.any()
        self._shared = None
        if np.count_nonzero(radii) <= _MOST_OPEN * len(radii) and len(radii) > _CANDIDATES * wanted:
            self._shared = Search(lowest + radii, related_rows, None if self._are_alike else radii)

    @cached_property
    def _own(self) -> list[Search]:
        return [Search(each, self._related_rows) for each in self._points]

    def distances(self, cases: Sequence[Floats], related_rows: Ints | None = None) -> Floats:
        """Members by cases: the mean distance to the nearest targets, from the cases as each member has them."""
        nearest = np.full((len(cases), len(cases[0]), self._wanted), np.inf)
        is_sure = np.zeros(nearest.shape[:2], bool)
        if self._shared:
            moves = _lengths(np.array(cases) - cases[0])
            is_plain = self._are_alike and not moves.any()
            least, positions = self._shared.nearest(
                cases[0], self._wanted * (1 if is_plain else _CANDIDATES), related_rows
            )
            for member, (points, own) in enumerate(zip(self._points, cases, strict=True)):
                exact = least if is_plain else _lengths(points.take(positions, axis=0, mode="clip") - own[:, None])
                nearest[member] = np.sort(np.where(np.isinf(least), np.inf, exact), axis=1)[:, : self._wanted]
            is_sure = nearest[:, :, -1] + moves <= least.max(axis=1)
        for member in np.flatnonzero(~is_sure.all(axis=1)).tolist():
            left = ~is_sure[member]
            related = None if related_rows is None else related_rows[:, left]
            found = self._own[member].nearest(cases[member][left], self._wanted, related)[0]
            nearest[member, left, : found.shape[1]] = np.sort(found, axis=1)
        is_real = np.isfinite(nearest)
        return np.asarray(nearest.sum(axis=2, where=is_real) / np.maximum(is_real.sum(axis=2), 1))
