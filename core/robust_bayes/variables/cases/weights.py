"""Gives a table's cases their follow-up and their sampling weights, and says what a user should know of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, or_ones, product, total
from ...errors import Note, RocError
from ...messages import numeral, tr, tr_n
from ...phrases import named, percent, quoted
from ...tables import Column, Table, is_marker
from ..columns.units import unit_in_words
from ..preparation.definition import Definition
from .coded import Cases, Coded
from .horizon import Horizon
from .survival import Ending, Followed

_FEW_AT_RISK, _FAINT = 20, 0.1  # cases; and the chance of staying uncensored until the horizon
_UNEVEN, _DOMINANT = 1 / 3, 0.1  # the effective share of the cases; and one case's share of all the weight


def sampling_weights(table: Table, column: Column) -> tuple[Floats, list[Note]]:
    """A row without a weight counts for nothing, as in SPSS."""
    name = quoted(column.name)
    numbers = column.numbers
    worded = np.flatnonzero(np.isnan(numbers))
    is_gap = np.zeros(len(numbers), bool)
    is_gap[worded] = [is_marker(column.texts[at].as_py()) for at in worded.tolist()]
    if (faults := (~is_gap & ~(numbers >= 0))[column.codes]).any():
        row = int(faults.argmax())
        text = tr(
            "A weight must be a number, 0 or more, but in {column} row {row:,} of {file} holds {cell}.",
            column=name,
            row=row + 1,
            file=table.name,
            cell=quoted(column.cell(row)),
        )
        raise RocError(text)
    weights = np.where(is_gap, 0, numbers)[column.codes]
    if not weights.any():
        raise RocError(tr("No case of {file} has a weight above 0 in {column}.", file=table.name, column=name))
    weights /= weights.max()  # so that no scale overflows
    return weights, list(_weight_notes(name, Cases(len(table), {}, counts=table.row_counts, weights=weights)))


def mean_weight(table: Table, column: Column) -> float:
    """In the column's own scale, over the cases that count for something."""
    weights = np.nan_to_num(column.numbers)[column.codes]
    share_of_the_greatest = total(weights / weights.max(), table.row_counts) / total(weights > 0, table.row_counts)
    return float(weights.max() * share_of_the_greatest)


def _weight_notes(name: str, cases: Cases) -> Iterator[Note]:
    weights = or_ones(cases.weights, len(cases))
    effective = cases.effective_total
    if idle := total(weights == 0, cases.counts):
        text = tr_n(
            "{name} is 0 or missing in {count} case. Such a case counts for nothing.",
            "{name} is 0 or missing in {count} cases. Such a case counts for nothing.",
            idle,
            name=name,
        )
        yield Note(text, warning=True)
    size = cases.total - idle
    heaviest = weights.max() / cases.mass
    text = tr_n(
        "Weighted by {name}, the {count} case tells as much as {effective:,.0f} of equal weight.",
        "Weighted by {name}, the {count} cases tell as much as {effective:,.0f} of equal weight.",
        size,
        name=name,
        effective=effective,
    )
    if is_uneven := effective < _UNEVEN * size or heaviest > max(_DOMINANT, 5 / size):
        text += " " + tr(
            "A few weigh far more than the rest, one of them {share} of the whole, so the results rest on few cases. "
            "Check the weights, or trim them by a formula.",
            share=percent(heaviest, 1),
        )
    yield Note(text, warning=bool(is_uneven))


def with_follow_up(cases: Cases, followed: Followed) -> Cases:
    return replace(cases, classes=followed.classes, followed=followed)


def beyond_follow_up(horizon: Horizon, followed: Followed, table: Table) -> str:
    """Why these cases say nothing of the horizon, if they do not."""
    if not followed.is_known.any():
        return tr("No case of {name} has both a status and a follow-up.", name=table.name)
    if (longest := followed.times[followed.is_known].max()) >= horizon.time:
        return ""
    time, last = (f"{numeral(each, ',.10g')} {unit_in_words(horizon.unit)}".strip() for each in (horizon.time, longest))
    return tr(
        "The horizon, {horizon}, is past the last follow-up in {file}, {longest}.",
        horizon=time,
        file=table.name,
        longest=last,
    )


def check_for_learning(horizon: Horizon, cases: Cases, table: Table) -> None:
    assert cases.followed is not None
    if reason := beyond_follow_up(horizon, cases.followed, table):
        advice = tr("Choose an earlier horizon, in the unit of {column}.", column=quoted(horizon.columns[0]))
        raise RocError(f"{reason} {advice}")
    rest, events = cases.class_sizes(2)
    if not events:
        raise RocError(
            tr("There is no event to learn from: no case has {outcome}. Choose a later horizon.", outcome=horizon.words)
        )
    if not rest:
        raise RocError(
            tr("Every case whose outcome is known has {outcome}. Choose an earlier horizon.", outcome=horizon.words)
        )


def follow_up_notes(horizon: Horizon, cases: Cases) -> Iterator[Note]:
    followed = cases.followed
    assert followed is not None
    if competing := total(followed.ended_in(Ending.COMPETING), cases.counts):
        text = tr_n(
            "{events} came first in {count} case. That competes with the event: it is no censoring, and they count as "
            "without {outcome}.",
            "{events} came first in {count} cases. That competes with the event: it is no censoring, and they count "
            "as without {outcome}.",
            competing,
            events=named(horizon.competing),
            outcome=horizon.words,
        )
        yield Note(text, warning=not horizon.censored)  # the name of the censored state may have been mistyped
    time = horizon.time_words
    if not cases.lost:
        yield Note(tr("Nobody was censored before {time}, so the outcome is an ordinary class.", time=time))
        return
    text = tr_n(
        "Censored before {time}: {count} case.", "Censored before {time}: {count} cases.", cases.lost, time=time
    )
    text += " " + tr(
        "Those who were followed longer are weighted to stand in for them, which assumes that censoring tells nothing "
        "of the outcome beyond what the predictors do."
    )
    yield Note(text)
    if followed.foretold_by:
        names = named(followed.foretold_by, 4)
        text = tr("Who is lost goes with {names}, so cases stand in for those as likely to be lost.", names=names)
        if followed.is_corrected(masses := product(cases.counts, cases.sampling)):
            plain = followed.life_table(masses).risk_by(followed.horizon)
            text += " " + tr(
                "The plain {estimator} risk, {risk}, is biased by that.",
                estimator=horizon.estimator,
                risk=percent(plain, 1),
            )
        yield Note(text)
    table = followed.life_table(cases.counts)
    at_risk = round(table.at_risk_at(np.array([horizon.time])).item())
    if at_risk < _FEW_AT_RISK or table.uncensored[table.times < horizon.time][-1] < _FAINT:
        text = tr_n(
            "Only {count} case was still at risk at {time}, so a few stand in for many, and every figure is "
            "uncertain. An earlier horizon would be safer.",
            "Only {count} cases were still at risk at {time}, so a few stand in for many, and every figure is "
            "uncertain. An earlier horizon would be safer.",
            at_risk,
            time=time,
        )
        yield Note(text, warning=True)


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
