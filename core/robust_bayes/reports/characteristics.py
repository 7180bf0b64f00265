"""The table that opens a paper's results: the cases' characteristics, by class."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints, at_rows, quantiles, tally
from ..phrases import counted, percent, short_number
from ..variables import Cases, Variable
from .blocks import Block, Grid, Paragraph
from .data import class_heading

_MOST_ATTRIBUTES, _MOST_STATES, _MOST_CLASSES = 40, 8, 5
INDENT = "\N{EM SPACE}"


def characteristics(attributes: Sequence[Variable], classes: Sequence[str], cases: Cases) -> list[Block]:
    sizes = cases.class_cases(len(classes))
    shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]).tolist()
    columns = [np.arange(len(cases)), *(np.flatnonzero(cases.labels == which) for which in shown)]
    rows = [("Cases", *(f"{size:,}" for size in (cases.total, *sizes[shown])))]
    rows += [row for attribute in attributes[:_MOST_ATTRIBUTES] for row in _rows(attribute, cases, columns)]
    remarks = ["Numbers are given as median (quartiles), and categories as cases (share of those recorded)."]
    if cases.lost:
        remarks.append(f"The {counted(cases.lost, 'case')} censored before the horizon are under All only.")
    if cases.weights is not None:
        remarks.append("This table is not weighted.")
    if len(classes) > len(shown):
        remarks.append(f"Only the {len(shown)} largest of the {len(classes):,} outcomes have a column.")
    if len(attributes) > _MOST_ATTRIBUTES:
        remarks.append(f"Only the first {_MOST_ATTRIBUTES} predictors are shown.")
    header = ("Predictor", "All", *(class_heading(classes[which]) for which in shown))
    return [Grid("The cases, by outcome", header, rows), Paragraph.of(*remarks)]


def _rows(attribute: Variable, cases: Cases, columns: Sequence[Ints]) -> Iterator[tuple[str, ...]]:
    coded = cases.columns[attribute.name]
    by_text = [tally(coded.codes[members], len(coded.lookup), at_rows(cases.counts, members)) for members in columns]
    known = ~coded.gap_texts
    recorded = [tallies[known] for tallies in by_text]
    if attribute.is_continuous:
        yield attribute.title, *(_quartiles(coded.numbers[known], tallies) for tallies in recorded)
    else:
        yield attribute.title, *[""] * len(columns)
        states, labels = coded.text_states(attribute), attribute.labels
        counts = np.array([tally(states[known], len(labels), tallies) for tallies in recorded]).T
        order = np.argsort(-counts[:, 0], kind="stable")[: np.count_nonzero(counts[:, 0])]
        kept = len(order) if len(order) <= _MOST_STATES else _MOST_STATES - 1
        parts = [(labels[state], counts[state]) for state in np.sort(order[:kept])]
        if len(order) > kept:
            parts.append((f"{len(order) - kept:,} others", counts[order[kept:]].sum(axis=0)))
        for label, by_column in parts:
            yield INDENT + label, *map(_with_share, by_column.tolist(), map(np.sum, recorded))
    if by_text[0][~known].any():
        yield f"{INDENT}(missing)", *(f"{tallies[~known].sum():,}" for tallies in by_text)


def _with_share(count: int, whole: int) -> str:
    return f"{count:,} ({percent(count / whole, 0)})" if count else "0"


def _quartiles(numbers: Floats, counts: Ints) -> str:
    if not counts.any():
        return "–"
    quartiles = quantiles(numbers[counts > 0], counts[counts > 0], np.array([2, 1, 3]), 4).tolist()
    median, low, high = map(short_number, quartiles)
    return f"{median} ({low} to {high})"
