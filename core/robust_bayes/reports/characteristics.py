"""Table 1, which opens a paper's results: the cases' characteristics, overall and by group."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Rows, at_rows, quantiles, tally
from ..messages import Later, numeral, tr, tr_as
from ..phrases import p_text, percent
from ..variables import FEWEST_NAMED, Coded, Variable
from .blocks import Block, Grid, Paragraph
from .data import class_heading
from .significance import chi_square_p, fisher_p

MOST_VARIABLES = 60
_MOST_STATES = 8
_MOST_GROUPS = 5
INDENT = "\N{EM SPACE}"


class Tally(NamedTuple):
    """One variable in some cases: its distinct `values`, which are numbers or states, and the `counts` of each."""

    values: Floats
    counts: Ints
    gaps: int

    @classmethod
    def of(cls, variable: Variable, coded: Coded, rows: Rows, counts: Ints | None) -> "Tally":
        by_text = tally(coded.codes[rows], len(coded.lookup), at_rows(counts, rows))
        values = coded.numbers if variable.is_continuous else coded.text_states(variable).astype(float)
        is_known = (coded.lookup >= 0) & (by_text > 0)
        return cls(values[is_known], by_text[is_known], int(by_text[~is_known].sum()))

    @classmethod
    def joined(cls, parts: Sequence["Tally"]) -> "Tally":
        values, counts, gaps = zip(*parts, strict=True)
        return cls(np.concatenate(values), np.concatenate(counts), sum(gaps))

    @property
    def recorded(self) -> int:
        return int(self.counts.sum())

    def by_state(self, states: int) -> Ints:
        return tally(self.values.astype(np.intp), states, self.counts)


class Characteristic(NamedTuple):
    """`groups` has those with a column of their own."""

    variable: Variable
    everyone: Tally
    groups: Sequence[Tally]

    @property
    def _compared(self) -> list[Tally]:
        return [group for group in self.groups if group.recorded >= FEWEST_NAMED]

    @property
    def difference(self) -> float | None:
        """The standardized difference; with more than two groups, its mean over the pairs."""
        pairs = combinations(self._compared, 2)
        if self.variable.is_continuous:
            found = [_difference_of_means(*pair) for pair in pairs]
        else:
            found = [
                _difference_of_shares(*(each.by_state(len(self.variable.labels)) for each in pair)) for pair in pairs
            ]
        return float(np.mean(found)) if found and np.isfinite(found).all() else None

    @property
    def p(self) -> float | None:
        """Kruskal and Wallis's for a number. For categories Pearson's, or Fisher's for a small two by two."""
        groups = self._compared
        values = np.unique(Tally.joined(groups).values) if groups else np.zeros(0)
        if len(groups) < 2 or len(values) < 2:
            return None
        table = np.array(
            [np.bincount(np.searchsorted(values, each.values), each.counts, len(values)) for each in groups]
        )
        ties = table.sum(axis=0)
        sizes = table.sum(axis=1)
        if self.variable.is_continuous:
            ranks = ties.cumsum() - ties / 2 - ties.sum() / 2
            statistic = (ties.sum() - 1) * ((table @ ranks) ** 2 / sizes).sum() / (ties @ ranks**2)
            return chi_square_p(statistic, len(groups) - 1)
        if table.shape == (2, 2) and sizes.min() * ties.min() < 5 * ties.sum():
            return fisher_p(table.astype(np.int64))
        expected = np.outer(sizes, ties) / ties.sum()
        return chi_square_p(((table - expected) ** 2 / expected).sum(), (len(sizes) - 1) * (len(ties) - 1))


def _difference_of_means(first: Tally, second: Tally) -> float:
    scale = max(float(np.abs(each.values).max()) for each in (first, second)) or 1
    means = [np.average(each.values / scale, weights=each.counts) for each in (first, second)]
    variances = [
        each.counts @ (each.values / scale - mean) ** 2 / (each.recorded - 1)
        for each, mean in zip((first, second), means, strict=True)
    ]
    return float(abs(means[0] - means[1]) / math.sqrt(sum(variances) / 2)) if sum(variances) else math.nan


def _difference_of_shares(first: Ints, second: Ints) -> float:
    """Yang and Dalton's, which for two categories is the usual one."""
    shares = [each / each.sum() for each in (first, second)]
    covariance = sum(np.diag(each) - np.outer(each, each) for each in shares) / 2
    difference = shares[0] - shares[1]
    return (
        math.sqrt(max(difference @ np.linalg.pinv(covariance, 1e-10) @ difference, 0))
        if (first * second).any()
        else math.nan
    )


def shown_groups(sizes: Ints) -> list[int]:
    """The groups that get a column: the largest, but none that is small, or that would leave a few over."""
    largest = np.argsort(-sizes[:-1], kind="stable")[:_MOST_GROUPS]
    shown: list[int] = np.sort(largest[sizes[largest] >= FEWEST_NAMED]).tolist()
    if 0 < sizes.sum() - sizes[shown].sum() < FEWEST_NAMED and shown:
        shown.remove(min(shown, key=lambda which: sizes[which]))
    return shown


class TableOne(NamedTuple):
    """`sizes` has all the cases, and then those of each of the `groups`."""

    title: str
    groups: Sequence[str | Later]
    sizes: Sequence[int]
    rows: Sequence[Characteristic]
    with_p: bool
    remarks: Sequence[str]

    def figures(self) -> dict[str, Any]:
        rows = [
            {"name": row.variable.name, "missing": row.everyone.gaps, "standardized_difference": row.difference}
            | ({"p": row.p} if self.with_p else {})
            for row in self.rows
        ]
        names = (each if isinstance(each, str) else each.english for each in self.groups)
        return {"table_one": {"groups": dict(zip(names, self.sizes[1:], strict=True)), "variables": rows}}

    def report(self) -> list[Block]:
        tests = [tr_as("standardized mean difference", "SMD"), *["p"] * self.with_p] if len(self.groups) > 1 else []
        lines = [(tr("Cases"), *(numeral(size) for size in self.sizes), *[""] * len(tests))]
        for row in self.rows:
            difference = row.difference
            cells = ["–" if difference is None else numeral(difference, ".2f")]
            cells += [p_text(p) if (p := row.p) is not None else "–"] if self.with_p else []
            first, *rest = _lines(row)
            lines += [(*first, *cells[: len(tests)]), *((*line, *[""] * len(tests)) for line in rest)]
        remarks = [
            tr("Numbers are median (quartiles), and categories cases (share of those recorded); rare ones are pooled."),
            tr("Where under five values are missing, the groups have shares alone, which tell of no single case.")
            if self.groups and any(0 < row.everyone.gaps < FEWEST_NAMED for row in self.rows)
            else "",
            tr("SMD is the standardized difference.") if tests else "",
            tr("p is Kruskal–Wallis's for numbers, and otherwise Pearson's, or Fisher's for a small 2 × 2.")
            if tests and self.with_p
            else "",
        ]
        groups = (class_heading(each) if isinstance(each, str) else each() for each in self.groups)
        header = tr("Variable"), tr_as("all the cases", "All"), *groups, *tests
        return [Grid(self.title, header, lines), Paragraph.of(*remarks, *self.remarks)]


def _lines(row: Characteristic) -> Iterator[tuple[str, ...]]:
    variable = row.variable
    columns = row.everyone, *row.groups
    has_few_gaps = 0 < row.everyone.gaps < FEWEST_NAMED  # then exact counts would tell those cases' groups
    if variable.is_continuous:
        yield variable.title, *_quartiles(columns)
    else:
        yield variable.title, *[""] * len(columns)
        counts = np.array([each.by_state(len(variable.labels)) for each in columns]).T
        for label, by_column in _pooled(variable.labels, counts):
            shares = [percent(part / max(each.recorded, 1), 0) for part, each in zip(by_column, columns, strict=True)]
            cells = [
                f"{numeral(part)} ({share})" if part else "0" for part, share in zip(by_column, shares, strict=True)
            ]
            yield INDENT + label, cells[0], *(shares if has_few_gaps else cells)[1:]
    if row.everyone.gaps:
        by_group = ("–" if has_few_gaps else numeral(each.gaps) for each in row.groups)
        yield INDENT + tr("(missing)"), numeral(row.everyone.gaps), *by_group


def _pooled(labels: Sequence[str], counts: Ints) -> list[tuple[str, Ints]]:
    """The commonest categories, and then the rest as one, with as many more as it takes to hide the rare ones."""
    order = np.argsort(-counts[:, 0], kind="stable")[: np.count_nonzero(counts[:, 0])]
    kept = len(order) if len(order) <= _MOST_STATES else _MOST_STATES - 1
    kept = min(kept, int(np.count_nonzero(counts[:, 0] >= FEWEST_NAMED)))
    if kept and 0 < counts[order[kept:], 0].sum() < FEWEST_NAMED:
        kept -= 1
    parts = [(labels[state], counts[state]) for state in np.sort(order[:kept])]
    if counts[order[kept:], 0].sum() >= FEWEST_NAMED:
        rest = len(order) - kept
        name = tr("{count:,} others", count=rest) if kept else tr("{count:,} categories", count=rest)
        parts.append((name, counts[order[kept:]].sum(axis=0)))
    return parts


def _quartiles(columns: Sequence[Tally]) -> list[str]:
    """A row's numbers have the same decimals: as many as give the spread of all the cases two digits."""
    found = [
        quantiles(each.values.clip(-1e300, 1e300), each.counts, np.array([2, 1, 3]), 4).tolist()
        if each.recorded >= FEWEST_NAMED
        else None
        for each in columns
    ]
    if found[0] is None:
        return ["–"] * len(columns)
    spread = found[0][2] - found[0][1] or abs(found[0][0]) or 1
    decimals = max(1 - math.floor(math.log10(spread)), 0) if any(each % 1 for own in found for each in own or ()) else 0
    form = f",.{decimals}f" if 1e-9 < spread < 1e12 else ".3g"
    shown = ([numeral(each, f"z{form}") for each in own or ()] for own in found)
    texts = [tr("{value} ({low} to {high})", value=own[0], low=own[1], high=own[2]) if own else "–" for own in shown]
    return [text.replace("-", "−") for text in texts]
