"""What watching some cases found, in sentences, figures and small charts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....answers import Json
from ....arrays import Floats, pieces
from ....errors import Note
from ....messages import Later, tr, tr_as, tr_n, with_local_marks
from ....phrases import named, quoted, short_number
from ....reports import Block, Grid, Paragraph, Trend, Trends
from ....variables import Matched, Variable
from .changes import Change, changes_in
from .excursions import SUSTAINED, Limits
from .periods import FEWEST_PERIODS, FULL_SHARE, Periods, Readings, Watch, periods_of, watched_attributes

_MOST_TOLD = 3
_MOST_CHARTS = 24
_IN_A_ROW = 3
_MOST_POINTS = 600
_ALONE = {
    "higher": Later("on average about {amount} higher than the others suggest"),
    "lower": Later("on average about {amount} lower than the others suggest"),
    "stuck": Later("stuck at one value"),
    "noisier": Later("{amount} times as noisy"),
    "missing": Later("mostly missing"),
}
_TOGETHER = {
    "higher": Later("higher together, as with a season or a process"),
    "lower": Later("lower together, as with a season or a process"),
    "both": Later("shifted together, as with a season or a process"),
}
_ABSENT = Later("The file has no column for {names}.")
_SILENT = Later("The last period has no value of {names}.")


class Watched(NamedTuple):
    """There are no `periods` where nothing could be watched; the `note` then says why."""

    watch: Watch
    variables: Sequence[Variable] = ()
    periods: Periods | None = None
    changes: Sequence[Change] = ()
    note: Note | None = None
    absent: Sequence[int] = ()  # the variables that the file has no column for
    times: Floats | None = None  # of the readings, in order

    @classmethod
    def of(cls, watch: Watch, matched: Matched) -> "Watched":
        """A screened file is watched outside its reference period."""
        timeline = matched.timeline
        if (
            timeline is None
            or len(matched.cases) == 1
            or not (variables := watched_attributes(matched.schema.attributes))
        ):
            return cls(watch)
        if watch.reference is None:
            text = tr(
                "The reference is too short to say when something changed: that takes {fewest} periods.",
                fewest=FEWEST_PERIODS,
            )
            return cls(watch, note=Note(text, warning=True))
        if timeline.is_dated != watch.is_dated or (timeline.column is None) != (watch.column is None):
            text = tr(
                "The times in {name} are not like the reference's, so no change was looked for.",
                name=quoted(timeline.name),
            )
            return cls(watch, note=Note(text, warning=True))
        times = timeline.times if timeline.period is None else np.where(timeline.period, np.nan, timeline.times)
        if np.isnan(times).all():
            return cls(watch)
        readings = Readings(times, variables, matched.cases)
        periods = periods_of(readings, watch.length)
        absent = [at for at, variable in enumerate(variables) if variable.name not in matched.sources]
        found = changes_in(readings, periods, watch.reference, watch.longest_runs)
        changes = [change for change in found if change.position not in absent]
        if not changes and (periods.rows < FULL_SHARE * np.median(watch.reference.rows)).all():
            text = tr("These cases fill too little of a period to say whether a level has changed.")
            return cls(watch, note=Note(text))
        return cls(watch, variables, periods, changes, absent=absent, times=readings.times)

    def _dates(self, change: Change) -> tuple[str | int, str | int | None]:
        """Its first reading or period, and the first after it, unless it lasts."""
        if (run := change.run) and (times := self.times) is not None:
            has_clock = bool((np.floor(times) < times).any())
            until = self.watch.moment(times.item(run.stop), has_clock) if run.stop < len(times) else None
            return self.watch.moment(times.item(run.start), has_clock), until
        assert self.periods is not None
        start, stop = change.excursion[:2]
        numbers = self.periods.numbers.tolist()
        has_ended = (self.periods.known[stop:, change.position] > 0).sum() >= SUSTAINED
        return self.watch.start_of(numbers[start]), self.watch.start_of(numbers[stop]) if has_ended else None

    def _time_text(self, time: str | int) -> str:
        if isinstance(time, int):
            return tr("row {row:,}", row=time)
        if not self.watch.is_dated:
            return with_local_marks(time)
        date, _, clock = time.partition("T")
        year, month, day = date.split("-")
        date = tr_as("a date in digits", "{year}-{month}-{day}", year=year, month=month, day=day)
        return f"{date} {clock}".rstrip()

    def _when(self, change: Change) -> str:
        since, until = self._dates(change)
        is_lone = self.periods is not None and len(self.periods.numbers) == 1 and not change.run
        if self.watch.is_dated and (is_lone or since == until):  # a lone period's change may have begun before
            return tr("on {date}", date=self._time_text(since))
        if until is None:
            return tr("since {start}", start=self._time_text(since))
        return tr("from {start} until {end}", start=self._time_text(since), end=self._time_text(until))

    def figures(self) -> list[Json]:
        return [
            {"name": self.variables[change.position].name, "kind": change.kind, "together": change.together}
            | dict(zip(("since", "until"), self._dates(change), strict=True))
            | {"amount": change.amount or None}
            for change in self.changes
        ]

    def _clauses(self) -> Iterator[tuple[str, str, str]]:
        """Which, how and when. Those that moved together are one."""
        together = [change for change in self.changes if change.together]
        for change in self.changes:
            if not change.together:
                yield quoted(self.variables[change.position].title), _how(change), self._when(change)
            elif change is together[0]:
                how = _TOGETHER[change.kind if all(each.kind == change.kind for each in together) else "both"]()
                yield named((self.variables[each.position].title for each in together), 3), how, self._when(change)

    def sentences(self) -> list[str]:
        if self.periods is None:
            return []
        told = [
            tr("{names}: {change}, {when}.", names=names, change=how, when=when) for names, how, when in self._clauses()
        ]
        if (more := len(told) - _MOST_TOLD) > 0:
            told[_MOST_TOLD:] = [
                tr_n("The table has {count} more change.", "The table has {count} more changes.", more)
            ]
        unseen = [
            text(names=named((self.variables[at].title for at in positions), _MOST_TOLD))
            for text, positions in ((_ABSENT, self.absent), (_SILENT, self._silent()))
            if positions
        ]
        if unseen and not told:
            return [*unseen, tr("No other variable has changed beyond its limits.")]
        return told + unseen or [tr("No variable has changed beyond its limits.")]

    @property
    def has_news(self) -> bool:
        return self.periods is not None and bool(self.changes or self.absent or self._silent())

    def _silent(self) -> list[int]:
        """Variables that are usually recorded, and whose silence is no change."""
        periods, reference = self.periods, self.watch.reference
        assert periods is not None
        assert reference is not None
        is_silent = (periods.known[-1] == 0) & (np.median(reference.known, axis=0) > 0)
        lasting = (change for change in self.changes if change.excursion.stop == len(periods.numbers))
        is_silent[[*self.absent, *(change.position for change in lasting if change.kind == "missing")]] = False
        is_whole = periods.rows[-1] >= FULL_SHARE * np.median(reference.rows)
        return np.flatnonzero(is_silent & is_whole).tolist()

    def report(self) -> list[Block]:
        if self.periods is None:
            return []
        rows = list(self._clauses())
        first = {change.position: change for change in reversed(self.changes)}
        order = list(dict.fromkeys([*(change.position for change in self.changes), *range(len(self.variables))]))
        trends = [self._trend(at, first.get(at)) for at in order[:_MOST_CHARTS]]
        title = tr("Each variable by period, with its limits")
        charts = [Trends(title, self.watch.is_dated, trends[row], _IN_A_ROW) for row in pieces(len(trends), _IN_A_ROW)]
        header = (tr("Variable"), tr("Change"), tr("When"))
        table = [Grid(tr("Changes, the clearest first"), header, rows, 3)] * (len(rows) > _MOST_TOLD)
        key = Paragraph(tr("The grey band is the usual range, and the orange stretch a change."))
        return [*charts[:1], key, *table, *charts[1:]]

    def _trend(self, position: int, change: Change | None) -> Trend:
        periods = self.periods
        reference = self.watch.reference
        assert periods is not None
        assert reference is not None
        values = np.append(reference.means[:, position], periods.means[:, position])
        axis = tr("mean")
        if change and change.shown is not None:
            values = change.shown
            axis = tr("jitter") if change.kind == "noisier" else tr("beside the others")
        ends = None
        if limits := Limits.of(values[: len(reference.numbers)]):
            reach = limits.reach(1, 2 * len(self.variables))
            ends = limits.centre - reach, limits.centre + reach
        numbers = np.append(reference.numbers, periods.numbers)
        shown = slice(0 if reference.numbers[-1] <= periods.numbers[0] else len(reference.numbers), None)
        times: Floats = (numbers + 0.5) * self.watch.length
        span = None
        if change:
            first, last = periods.numbers[[change.excursion.start, change.excursion.stop - 1]].tolist()
            span = first * self.watch.length, (last + 1) * self.watch.length
        thinned = slice(None, None, -(-len(times[shown]) // _MOST_POINTS))
        return Trend(
            self.variables[position].title,
            axis,
            times[shown][thinned].tolist(),
            values[shown][thinned].tolist(),
            ends,
            span,
        )


def _how(change: Change) -> str:
    if change.run is None:
        return _ALONE[change.kind](amount=short_number(float(f"{change.amount:.2g}")))
    count = change.run.readings
    if change.kind == "stuck":
        return tr_n("stuck at one value for {count} reading", "stuck at one value for {count} readings", count)
    return tr_n("missing for {count} reading", "missing for {count} readings", count)
