"""Which variable changed, how, and since when."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ....arrays import Bools, Floats, Ints
from .excursions import Excursion, Limits, excursion_in, unusual_run
from .periods import FULL_SHARE, Periods, Readings
from .residuals import Residuals
from .runs import FAR_LONGER, Run, long_runs

Kind = Literal["higher", "lower", "stuck", "noisier", "missing"]
_FLAT = 0.02  # of the usual jitter
_BEYOND_A_REST = 1.5  # times the reference's longest run of equal values, where that never filled a period
_MOSTLY_AT_REST = 1 / 3  # of the reference, in one run
_HARMLESS_GAPS = 0.1  # of a period; more in a row bias its mean, as nights are not like days
_MOST_SHIFTS = 8
_MOVES_WITH_THE_REST = 0.5  # of the largest part in the common direction


class Change(NamedTuple):
    """Of the variable at `position` among those watched. It moved `together` with others, or else by itself.

    `amount` is in its own unit or, for jitter, a factor. `shown` is the series that it was found in, reference first.
    One that was found as a `run` of readings is dated by that.
    """

    position: int
    kind: Kind
    excursion: Excursion
    amount: float = 0
    together: bool = False
    shown: Floats | None = None
    run: Run | None = None


def changes_in(readings: Readings, periods: Periods, reference: Periods, longest_runs: Ints | None) -> list[Change]:
    """The clearest first."""
    usual_jitter = _medians(reference.jitter)
    usual_share = np.median(reference.known / reference.rows[:, None], axis=0)
    states: dict[Kind, list[Bools]] = {
        "stuck": [_are_flat(each, usual_jitter) for each in (periods, reference)],
        "missing": [each.known < each.rows[:, None] * usual_share / 2 for each in (periods, reference)],
    }
    changes: list[Change] = []
    means = _full_means(periods, reference)
    longest = None if longest_runs is None else _longest_expected(longest_runs, periods, reference)
    ends = periods.rows.cumsum()
    for at, values in enumerate(readings.columns()):
        runs = {} if longest is None else {run: _periods_of(run, ends) for run in long_runs(values, longest[at])}
        found = {kind: unusual_run(now[:, at], before[:, at]) for kind, (now, before) in states.items()}
        if (flat := found["stuck"]) and longest is not None:
            limit = longest[at, 0] * (FAR_LONGER if states["stuck"][1][:, at].any() else _BEYOND_A_REST)
            found["stuck"] = flat if periods.known[flat.start : flat.stop, at].sum() > limit else None
        for kind, state in found.items():
            changes += _worth_telling(at, kind, state, {run: span for run, span in runs.items() if run.kind == kind})
        spoilt = (
            span
            for run, span in runs.items()
            if run.kind == "stuck" or run.readings > _HARMLESS_GAPS * periods.rows[span.start]
        )
        for span in filter(None, (*found.values(), *spoilt)):
            means[span.start : span.stop, at] = np.nan
    before = _full_means(reference, reference)
    noise = _noise(*(_full_jitter(*each, usual_jitter) for each in ((periods, means), (reference, before))))
    return sorted([*changes, *_shifts(means, before), *noise], key=lambda change: -change.excursion.clarity)


def _longest_expected(longest_runs: Ints, periods: Periods, reference: Periods) -> Floats:
    """Denser readings make longer runs. A variable that rested for much of the reference may rest for any time."""
    longest: Floats = longest_runs * max(float(np.median(periods.rows) / np.median(reference.rows)), 1.0)
    longest[longest_runs[:, 0] > _MOSTLY_AT_REST * reference.known.sum(axis=0), 0] = np.inf
    return longest


def _periods_of(run: Run, ends: Ints) -> Excursion:
    first, last = ends.searchsorted([run.start, run.stop - 1], "right").tolist()
    return Excursion(first, last + 1, 0, run.clarity)


def _worth_telling(at: int, kind: Kind, state: Excursion | None, runs: dict[Run, Excursion]) -> Iterator[Change]:
    """The longest run, and any that goes on. A `state` of whole periods is told unless one of them dates it better."""
    longest = max(runs, key=lambda run: run.readings, default=None)
    for run, span in runs.items():
        if run is not longest and run.clarity < np.inf:
            continue
        if state and span.start < state.stop and state.start < span.stop:
            if run.is_whole or span.start > state.start or span.stop < state.stop:
                continue
            span, state = span._replace(clarity=state.clarity), None
        yield Change(at, kind, span, run=run)
    if state:
        yield Change(at, kind, state)


def _medians(table: Floats) -> Floats:
    return np.array([np.median(known) if len(known := each[~np.isnan(each)]) else np.nan for each in table.T])


def _are_flat(periods: Periods, usual_jitter: Floats) -> Bools:
    """A period with too few values for a jitter is flat if its mean is that of the one before."""
    is_repeat = np.diff(periods.means, axis=0, prepend=np.nan) == 0
    return np.where(np.isnan(periods.jitter), is_repeat, periods.jitter <= _FLAT * usual_jitter)


def _full_means(periods: Periods, reference: Periods) -> Floats:
    usual = _medians(np.where(reference.known > 0, reference.known, np.nan))
    return np.where(periods.known >= FULL_SHARE * usual, periods.means, np.nan)


def _shifts(means: Floats, reference: Floats) -> Iterator[Change]:
    """One variable's shift shows in the others' residuals too. So the clearest is set free before the next."""
    residuals = Residuals(reference)
    width = means.shape[1]
    freed: list[int] = []
    for _ in range(min(_MOST_SHIFTS, width)):
        before = residuals.in_reference(freed)
        now = residuals.of(means, freed)
        found = {
            at: excursion
            for at in range(now.shape[1])
            if at not in freed and (limits := Limits.of(before[:, at]))
            if (excursion := excursion_in(now[:, at], limits, 2 * width))
        }
        if not found:
            return
        at = max(found, key=lambda at: found[at].clarity)
        excursion = found[at]
        if width not in freed and (side := residuals.side_of_all(means[excursion.start : excursion.stop])):
            at = width
            excursion = excursion._replace(shift=side, clarity=2 * excursion.clarity)  # before what is left of it
        if at < width:
            size = residuals.size(at, freed)
            shown = size * np.append(before[:, at], now[:, at])
            yield Change(at, _side(excursion.shift), excursion, size * abs(excursion.shift), shown=shown)
        else:
            parts = residuals.directions[at] * excursion.shift
            for each in np.flatnonzero(np.abs(parts) >= _MOVES_WITH_THE_REST * np.abs(parts).max()).tolist():
                if each not in freed:
                    yield Change(each, _side(parts[each]), excursion, together=True)
        freed.append(at)


def _side(shift: float) -> Kind:
    return "higher" if shift > 0 else "lower"


def _full_jitter(periods: Periods, full_means: Floats, usual_jitter: Floats) -> Floats:
    is_telling = (periods.jitter > _FLAT * usual_jitter) & (usual_jitter > 0) & ~np.isnan(full_means)
    return np.where(is_telling, periods.jitter, np.nan)


def _noise(jitter: Floats, reference: Floats) -> Iterator[Change]:
    for at, (now, before) in enumerate(zip(np.log(jitter.T), np.log(reference.T), strict=True)):
        if (limits := Limits.of(before)) and (excursion := excursion_in(now, limits, 2 * jitter.shape[1], True)):
            yield Change(at, "noisier", excursion, float(np.exp(excursion.shift)), shown=np.exp(np.append(before, now)))
