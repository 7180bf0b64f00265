"""Which variable changed, how, and since when."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ....arrays import Bools, Floats
from .excursions import Excursion, Limits, excursion_in, unusual_run
from .periods import FULL_SHARE, Periods
from .residuals import Residuals

Kind = Literal["higher", "lower", "stuck", "noisier", "missing"]
_FLAT = 0.02  # of the usual jitter
_MOST_SHIFTS = 8
_MOVES_WITH_THE_REST = 0.5  # of the largest part in the common direction


class Change(NamedTuple):
    """Of the variable at `position` among those watched. It moved `together` with others, or else by itself.

    `amount` is in its own unit or, for jitter, a factor. `shown` is the series that it was found in, reference first.
    """

    position: int
    kind: Kind
    excursion: Excursion
    amount: float = 0
    together: bool = False
    shown: Floats | None = None


def changes_in(periods: Periods, reference: Periods) -> list[Change]:
    """The clearest first."""
    usual_jitter = _medians(reference.jitter)
    usual_share = np.median(reference.known / reference.rows[:, None], axis=0)
    states: dict[Kind, list[Bools]] = {
        "stuck": [_are_flat(each, usual_jitter) for each in (periods, reference)],
        "missing": [each.known < each.rows[:, None] * usual_share / 2 for each in (periods, reference)],
    }
    changes = []
    means = _full_means(periods, reference)
    for kind, (now, before) in states.items():
        for at in range(means.shape[1]):
            if run := unusual_run(now[:, at], before[:, at]):
                changes.append(Change(at, kind, run))
                means[run.start : run.stop, at] = np.nan
    changes += [*_shifts(means, _full_means(reference, reference)), *_noise(periods, reference, usual_jitter)]
    return sorted(changes, key=lambda change: -change.excursion.clarity)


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


def _noise(periods: Periods, reference: Periods, usual_jitter: Floats) -> Iterator[Change]:
    logs = [
        np.log(
            np.where(
                (each.jitter > _FLAT * usual_jitter) & ~np.isnan(_full_means(each, reference)), each.jitter, np.nan
            )
        )
        for each in (periods, reference)
    ]
    for at in np.flatnonzero(usual_jitter > 0).tolist():
        now, before = (each[:, at] for each in logs)
        if (limits := Limits.of(before)) and (excursion := excursion_in(now, limits, 2 * len(usual_jitter), True)):
            yield Change(at, "noisier", excursion, float(np.exp(excursion.shift)), shown=np.exp(np.append(before, now)))
