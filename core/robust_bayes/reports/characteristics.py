"""The table that opens a paper's results: the cases' characteristics, by class."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints, at_rows, quantiles, tally
from ..phrases import counted, percent, short_number
from ..variables import FEWEST_NAMED, Cases, Variable
from .blocks import Block, Grid, Paragraph
from .data import class_heading

_MOST_ATTRIBUTES, _MOST_STATES, _MOST_CLASSES = 40, 8, 5
INDENT = "\N{EM SPACE}"


def characteristics(attributes: Sequence[Variable], classes: Sequence[str], cases: Cases) -> list[Block]:
    sizes = cases.class_cases(len(classes))
    largest = np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]
    shown = np.sort(largest[sizes[largest] >= FEWEST_NAMED]).tolist()
    if 0 < cases.total - sizes[shown].sum() < FEWEST_NAMED and shown:  # or those few would be what is left of All
        shown.remove(min(shown, key=lambda which: sizes[which]))
    columns = [np.arange(len(cases)), *(np.flatnonzero(cases.labels == which) for which in shown)]
    rows = [("Cases", *(f"{size:,}" for size in (cases.total, *sizes[shown])))]
    rows += [row for attribute in attributes[:_MOST_ATTRIBUTES] for row in _rows(attribute, cases, columns)]
    remarks = ["Numbers are given as median (quartiles), and categories as cases (share of those recorded)."]
    remarks.append(f"Nothing is said of under {FEWEST_NAMED} cases: rare categories are pooled.")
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
    gaps = [int(tallies[~known].sum()) for tallies in by_text]
    has_few_gaps = 0 < gaps[0] < FEWEST_NAMED  # then exact counts would tell those cases' outcomes
    if attribute.is_continuous:
        yield attribute.title, *(_quartiles(coded.numbers[known], tallies) for tallies in recorded)
    else:
        yield attribute.title, *[""] * len(columns)
        states = coded.text_states(attribute)[known]
        counts = np.array([tally(states, len(attribute.labels), tallies) for tallies in recorded]).T
        for label, by_column in _pooled(attribute.labels, counts):
            cells = list(map(_with_share, by_column.tolist(), map(np.sum, recorded)))
            shares = (
                percent(part / max(whole.sum(), 1), 0) for part, whole in zip(by_column[1:], recorded[1:], strict=True)
            )
            yield INDENT + label, cells[0], *(shares if has_few_gaps else cells[1:])
    if gaps[0]:
        yield f"{INDENT}(missing)", f"{gaps[0]:,}", *("–" if has_few_gaps else f"{size:,}" for size in gaps[1:])


def _pooled(labels: Sequence[str], counts: Ints) -> list[tuple[str, Ints]]:
    """The commonest categories, and then the rest as one, with as many more as it takes to hide the rare ones."""
    order = np.argsort(-counts[:, 0], kind="stable")[: np.count_nonzero(counts[:, 0])]
    kept = len(order) if len(order) <= _MOST_STATES else _MOST_STATES - 1
    kept = min(kept, int(np.count_nonzero(counts[:, 0] >= FEWEST_NAMED)))
    if kept and 0 < counts[order[kept:], 0].sum() < FEWEST_NAMED:
        kept -= 1
    parts = [(labels[state], counts[state]) for state in np.sort(order[:kept])]
    if counts[order[kept:], 0].sum() >= FEWEST_NAMED:
        parts.append((f"{len(order) - kept:,} {'others' if kept else 'categories'}", counts[order[kept:]].sum(axis=0)))
    return parts


def _with_share(count: int, whole: int) -> str:
    return f"{count:,} ({percent(count / whole, 0)})" if count else "0"


def _quartiles(numbers: Floats, counts: Ints) -> str:
    if counts.sum() < FEWEST_NAMED:
        return "–"
    quartiles = quantiles(numbers[counts > 0], counts[counts > 0], np.array([2, 1, 3]), 4).tolist()
    median, low, high = map(short_number, quartiles)
    return f"{median} ({low} to {high})"
