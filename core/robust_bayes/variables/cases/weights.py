"""Gives a table's cases their follow-up and their sampling weights, and says what a user should know of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, or_ones, product, total
from ...errors import Note, RocError
from ...phrases import counted, named, percent, quoted
from ...tables import Column, Table, is_marker
from ..preparation.definition import Definition
from .coded import Cases, Coded
from .horizon import Horizon
from .survival import Ending, Followed

_FEW_AT_RISK, _FAINT = 20, 0.1  # cases; and the chance of staying uncensored until the horizon
_UNEVEN, _DOMINANT = 1 / 3, 0.1  # the effective share of the cases; and one case's share of all the weight


def sampling_weights(table: Table, column: Column) -> tuple[Floats, list[Note]]:
    """A row without a weight counts for nothing, as in SPSS."""
    name = quoted(column.name)
    numbers = column.numbers.copy()
    worded = np.flatnonzero(np.isnan(numbers))
    is_gap = np.zeros(len(numbers), bool)
    is_gap[worded] = [is_marker(column.texts[at].as_py()) for at in worded.tolist()]
    if (faults := (~is_gap & ~((numbers >= 0) & np.isfinite(numbers)))[column.codes]).any():
        row = int(faults.argmax())
        where = f"row {row + 1:,} of {table.name} holds {quoted(column.cells(slice(row, row + 1))[0])}"
        raise RocError(f"A weight must be a number, 0 or more, but in {name} {where}.")
    weights = np.where(is_gap, 0, numbers)[column.codes]
    if not weights.any():
        raise RocError(f"No case of {table.name} has a weight above 0 in {name}.")
    weights /= weights.max()  # so that no scale overflows
    return weights, list(_weight_notes(name, Cases(len(table), {}, counts=table.row_counts, weights=weights)))


def mean_weight(table: Table, column: Column) -> float:
    """In the column's own scale, over the cases that count for something."""
    weights = np.nan_to_num(column.numbers)[column.codes]
    return float(
        weights.max() * (total(weights / weights.max(), table.row_counts) / total(weights > 0, table.row_counts))
    )


def _weight_notes(name: str, cases: Cases) -> Iterator[Note]:
    weights = or_ones(cases.weights, len(cases))
    effective = cases.effective_total
    if idle := total(weights == 0, cases.counts):
        yield Note(f"{name} is 0 or missing in {counted(idle, 'case')}. Such a case counts for nothing.", warning=True)
    size = cases.total - idle
    heaviest = weights.max() / cases.mass
    text = f"Weighted by {name}, the {counted(size, 'case')} tell as much as {effective:,.0f} of equal weight."
    if is_uneven := effective < _UNEVEN * size or heaviest > max(_DOMINANT, 5 / size):
        text += (
            f" A few weigh far more than the rest, one of them {percent(heaviest, 1)} of the whole, so the results "
            "rest on few cases. Check the weights, or trim them by a formula."
        )
    yield Note(text, warning=bool(is_uneven))


def with_follow_up(cases: Cases, followed: Followed) -> Cases:
    return replace(cases, classes=followed.classes, followed=followed)


def beyond_follow_up(horizon: Horizon, followed: Followed, table: Table) -> str:
    """Why these cases say nothing of the horizon, if they do not."""
    if not followed.is_known.any():
        return f"No case of {table.name} has both a status and a follow-up."
    if (longest := followed.times[followed.is_known].max()) >= horizon.time:
        return ""
    unit = f" {horizon.unit}" if horizon.unit else ""
    return (
        f"The horizon, {horizon.time:,.10g}{unit}, is past the last follow-up in {table.name}, {longest:,.10g}{unit}."
    )


def check_for_learning(horizon: Horizon, cases: Cases, table: Table) -> None:
    assert cases.followed is not None
    if reason := beyond_follow_up(horizon, cases.followed, table):
        raise RocError(f"{reason} Choose an earlier horizon, in the unit of {quoted(horizon.columns[0])}.")
    rest, events = cases.class_sizes(2)
    if not events:
        raise RocError(f"There is no event to learn from: no case has {horizon.words}. Choose a later horizon.")
    if not rest:
        raise RocError(f"Every case whose outcome is known has {horizon.words}. Choose an earlier horizon.")


def follow_up_notes(horizon: Horizon, cases: Cases) -> Iterator[Note]:
    followed = cases.followed
    assert followed is not None
    if competing := total(followed.ended_in(Ending.COMPETING), cases.counts):
        yield Note(
            f"{named(horizon.competing)} came first in {counted(competing, 'case')}. That competes with the event: "
            f"it is no censoring, and they count as without {horizon.words}.",
            warning=not horizon.censored,  # the name of the censored state may have been mistyped
        )
    if not cases.lost:
        yield Note(f"Nobody was censored before {horizon.time_words}, so the outcome is an ordinary class.")
        return
    yield Note(
        f"Censored before {horizon.time_words}: {counted(cases.lost, 'case')}. Those who were followed longer are "
        "weighted to stand in for them, which assumes that censoring tells nothing of the outcome beyond what the "
        "predictors do."
    )
    if followed.foretold_by:
        text = (
            f"Who is lost goes with {named(followed.foretold_by, 4)}, so cases stand in for those as likely to be lost."
        )
        if followed.is_corrected(masses := product(cases.counts, cases.sampling)):
            plain = followed.life_table(masses).risk_by(followed.horizon)
            text += f" The plain {horizon.estimator} risk, {percent(plain, 1)}, is biased by that."
        yield Note(text)
    table = followed.life_table(cases.counts)
    at_risk = round(table.at_risk_at(np.array([horizon.time])).item())
    if at_risk < _FEW_AT_RISK or table.uncensored[table.times < horizon.time][-1] < _FAINT:
        yield Note(
            f"Only {counted(at_risk, 'case was', 'cases were')} still at risk at {horizon.time_words}, so a few stand "
            "in for many, and every figure is uncertain. An earlier horizon would be safer.",
            warning=True,
        )


def weighed(definition: Definition, horizon: Horizon | None, cases: Cases) -> tuple[Cases, list[Note]]:
    """The table's cases with their weights and, given a horizon, their classes."""
    table = definition.table
    notes = list[Note]()
    if definition.options.weight is not None:
        table.column(definition.options.weight)  # which refuses one that is not there
    if weight := definition.weight:
        sampling, notes = sampling_weights(table, weight)
        cases = replace(cases, sampling=sampling)
    if horizon:
        status = Coded.of(definition.profiles[horizon.status.name].entries.column, horizon.status)
        cases = with_follow_up(cases, horizon.followed(status, definition.clock, table)[0])
    return cases.weighed(), notes
