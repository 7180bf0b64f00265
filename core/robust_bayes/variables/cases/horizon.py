"""An outcome that is an event by a horizon: reading its status and its time from a table, and saying it in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...errors import Action, Note, Remedy, RocError
from ...formulas import Words
from ...messages import ENGLISH, Later, in_language, numeral, tr, tr_n, with_local_marks
from ...options import VariableOptions
from ...phrases import named, number_text, quoted
from ...tables import DAYS_A_YEAR, Column, Table, is_number, normalized
from ..columns.cell_texts import Entries, typed_key
from ..columns.kinds import words_of_name
from ..columns.outcome_names import is_plainly_an_event, may_be_one_event, names_survival
from ..columns.units import TIME_UNITS, unit_named
from ..columns.variable import Variable
from ..columns.vocabulary import is_censored, meaning_of
from ..preparation.formula_steps import Read, values_read
from .coded import Coded
from .survival import Ending, Followed

UNITS_A_YEAR = {name: DAYS_A_YEAR / TIME_UNITS[name].size for name in ("days", "weeks", "months", "years", "hours")}
_SMALL_NUMBERS = (
    *(Later("one"), Later("two"), Later("three"), Later("four"), Later("five")),
    *(Later("six"), Later("seven"), Later("eight"), Later("nine"), Later("ten")),
)
_LENGTHS = {
    "hours": (Later("one hour"), Later("{number} hours")),
    "days": (Later("one day"), Later("{number} days")),
    "weeks": (Later("one week"), Later("{number} weeks")),
    "months": (Later("one month"), Later("{number} months")),
    "years": (Later("one year"), Later("{number} years")),
}
_MOST_FURTHER = 100
_VAGUE_NAMES = frozenset({"status", "event", "outcome", "class", "y", "state", "endpoint", "first"})
_NOUNS = {"dead": "death", "died": "death", "deceased": "death", "relapsed": "relapse"}


@dataclass(frozen=True, kw_only=True)
class Horizon:
    """The class is whether `status` was the `event` by this `time`. A status that is not `censored` either competes.

    `clock` has the column of the follow-up time, or of the last date and then the first. States go by position.
    """

    status: Variable
    clock: tuple[Read, ...]
    time: float
    event: int
    censored: tuple[int, ...]

    @classmethod
    def on(cls, table: Table, status: Variable, options: VariableOptions) -> "Horizon":
        if options.follow_up is None or options.horizon is None:
            raise RocError(tr("A risk by a horizon needs both the column of the follow-up and the horizon."))
        if status.is_continuous:
            raise RocError(
                tr("With a follow-up the class is the status, and {name} is continuous.", name=quoted(status.name))
            )
        censored = censored_states(status, options)
        if not (censored or options.censored or status.size == 1):
            text = tr(
                "Say which value of {name} means censored: {values}.",
                name=quoted(status.name),
                values=named(status.labels),
            )
            raise RocError(text)
        event = _event_state(status, censored, options)
        _check_the_others_compete(status, event, censored, options)
        clock = clock_of(table, options)
        if status.name in (read.variable.name for read in clock):
            raise RocError(tr("{name} cannot be both the status and the follow-up.", name=quoted(status.name)))
        return cls(status=status, clock=clock, time=options.horizon, event=event, censored=censored)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(read.variable.name for read in self.clock)

    @property
    def competing(self) -> list[str]:
        return [label for at, label in enumerate(self.status.labels) if at not in (self.event, *self.censored)]

    @property
    def estimator(self) -> str:
        return "Aalen–Johansen" if self.competing else "Kaplan–Meier"

    @property
    def outcome(self) -> Variable:
        """The class variable. The event keeps its name, and comes second."""
        event = self.status.labels[self.event]
        rest = {"1": "0", "yes": "no"}.get(normalized(event), f"{'not' if _is_code(event) else 'no'} {event}")
        rest = f"not {event}" if normalized(event) in (*_NOUNS, "ill", "discharged") else rest
        keys = {typed_key(label, False): at for at, label in enumerate((rest, event))}
        with in_language(ENGLISH):  # the label is saved
            return Variable(name=self.status.name, kind="nominal", labels=(rest, event), keys=keys, label=self.words)

    @property
    def event_words(self) -> str:
        """A code such as 1 goes by its column's name."""
        event = self.status.labels[self.event]
        if _is_code(event):
            name = self.status.label or self.status.name
            if self.competing or meaning_of(event) != "yes":
                return f"{name} = {event}"
            event = tr("the event") if normalized(name) in _VAGUE_NAMES else name
        return _NOUNS.get(normalized(event), event)

    @property
    def words(self) -> str:
        """Such as "relapse within five years"."""
        return tr("{event} within {length_of_time}", event=self.event_words, length_of_time=self.time_words)

    @property
    def unit(self) -> str:
        return unit_of(self.clock)

    @property
    def shown_unit(self) -> tuple[str, float]:
        """The unit to speak in, and its length: years if the horizon is a whole number of them."""
        a_year = UNITS_A_YEAR.get(self.unit, 1)
        years = round(self.time / a_year)
        is_whole = a_year > 1 and years > 0 and abs(self.time / a_year - years) * DAYS_A_YEAR <= 0.3 * years + 0.5
        return ("years", self.time / years) if is_whole else (self.unit, 1)

    @property
    def time_words(self) -> str:
        unit, length = self.shown_unit
        size = round(self.time / length, 9)
        if not unit:
            return tr("{number} of {column}", number=with_local_marks(number_text(size)), column=self.columns[0])
        number = _SMALL_NUMBERS[int(size) - 1]() if size in range(1, 11) else numeral(size, ",.10g")
        if unit in _LENGTHS:
            return _LENGTHS[unit][size != 1](number=number)
        return f"{number} {unit.removesuffix('s') if size == 1 else unit}"

    def with_further_censored(self, status: Coded, entries: Entries) -> Coded:
        """Another file may have further words for it, such as "lost"."""
        unseen = np.flatnonzero(status.unseen_texts)[:_MOST_FURTHER]
        lookup = status.lookup.copy()
        for at, text in zip(unseen, entries.texts(unseen), strict=True):
            if self.censored and is_censored(text.strip(), or_alive=True):
                lookup[at] = self.censored[0]
        return replace(status, lookup=lookup, state_cache={})

    def followed(self, status: Coded, clock: Sequence[Column], table: Table) -> tuple[Followed, list[Note]]:
        """Each row's follow-up, and a warning for times that cannot be. These count as missing."""
        by_state = np.full(self.status.absent + 1, Ending.UNKNOWN, np.uint8)
        by_state[: self.status.size] = Ending.COMPETING
        by_state[list(self.censored)] = Ending.CENSORED
        by_state[self.event] = Ending.EVENT
        times, faults = times_of(self.clock, clock, table)
        endings = np.where(np.isnan(times), np.uint8(Ending.UNKNOWN), by_state[status.states(self.status)])
        return Followed(times, endings, self.time), faults


def _is_code(label: str) -> bool:
    return is_number(label) or bool(meaning_of(label))


def states_named(status: Variable, names: Sequence[str]) -> tuple[int, ...]:
    """A state goes by its label, or else by a value that it was renamed from."""
    by_label = {normalized(label): at for at, label in enumerate(status.labels)}
    found = (by_label.get(normalized(name), status.keys.get(typed_key(name, status.matching.exact))) for name in names)
    return tuple(sorted({state for state in found if state is not None}))


def censored_states(status: Variable, options: VariableOptions) -> tuple[int, ...]:
    """The named states, or else those that say so, with "no" or 0."""
    if options.censored:
        return states_named(status, options.censored)
    guessed = {at for at, label in enumerate(status.labels) if is_censored(label, or_alive=True)}
    # Data sets code a column that is named so either way round.
    if not names_survival(status.name):
        guessed |= {state for key, state in status.keys.items() if meaning_of(key) == "no"}
    return tuple(sorted(guessed - set(states_named(status, options.competing))))


def competing_states(status: Variable, options: VariableOptions) -> set[int]:
    """The named states, and those that are plainly events. A code is one if the user has named the censored codes."""

    def is_event(label: str) -> bool:
        is_further_code = bool(options.censored) and is_number(label) and meaning_of(label) != "no"
        return is_further_code or is_plainly_an_event(label)

    plain = {at for at, label in enumerate(status.labels) if is_event(label)}
    return plain | set(states_named(status, options.competing))


def _check_the_others_compete(status: Variable, event: int, censored: Sequence[int], options: VariableOptions) -> None:
    decided = {event, *censored, *states_named(status, options.competing)}
    name = status.labels[event]
    if alike := [each for at, each in enumerate(status.labels) if at not in decided and may_be_one_event(each, name)]:
        label = alike[0]
        text = tr(
            "Say whether {value} in {name} is the same event as {event}, or competes with it.",
            value=quoted(label),
            name=quoted(status.name),
            event=quoted(name),
        )
        competes = Remedy(Action.COMPETES, values=(label,))
        raise RocError(text, Remedy(Action.SAME_EVENT, (status.name,), (label, name)), (competes,))
    settled = decided | competing_states(status, options)
    if unsettled := [label for at, label in enumerate(status.labels) if at not in settled]:
        label = unsettled[0]
        known = (status.labels[at] for at in censored)
        text = tr(
            "Say what {value} means in {name}. It is censored if the event could still come afterwards, and it "
            "competes if something else happened that rules the event out.",
            value=quoted(label),
            name=quoted(status.name),
        )
        competes = Remedy(Action.COMPETES, values=(label,))
        raise RocError(text, Remedy(Action.MEANS_CENSORED, values=(*known, label)), (competes,))


def _event_state(status: Variable, censored: Sequence[int], options: VariableOptions) -> int:
    name = options.event
    title = quoted(status.name)
    others = {*censored, *states_named(status, options.competing)}
    if not (events := [at for at in range(status.size) if at not in others]):
        raise RocError(tr("There is no event to learn from: in {column}, every case is censored.", column=title))
    labels = named(status.labels[at] for at in events)
    if name is None and len(events) > 1:
        raise RocError(
            tr("{column} has several events, {events}. Name the one of interest.", column=title, events=labels)
        )
    chosen = events if name is None else [at for at in states_named(status, [name]) if at in events]
    if not chosen:
        text = tr(
            "{value} cannot be the event: apart from the censored, {column} has {values}.",
            value=quoted(name or ""),
            column=title,
            values=labels,
        )
        raise RocError(text)
    return chosen[0]


def clock_of(table: Table, options: VariableOptions) -> tuple[Read, ...]:
    columns = [table.column(name) for name in (options.follow_up, options.since) if name is not None]
    clock = tuple(Read.of(column.name, column, options) for column in columns)
    if clock[0].is_date and len(clock) == 1:
        name = quoted(columns[0].name)
        raise RocError(tr("{name} holds dates. Also name the column of the date when follow-up began.", name=name))
    if len({read.is_date for read in clock}) > 1:
        raise RocError(
            tr("{columns} must both hold dates, or both numbers.", columns=named(column.name for column in columns))
        )
    return clock


def unit_of(clock: Sequence[Read]) -> str:
    """The unit of the follow-up, if its column's unit, name or label tells."""
    variable = clock[0].variable
    if clock[0].is_date:
        return "days"
    words = [word for text in (variable.unit, variable.name, variable.label) for word in words_of_name(text)]
    units = (unit_named(word) for word in words if len(word) > 1 or word == variable.unit)
    return next((unit.name for unit in units if unit and unit.quantity == "time"), variable.unit)


def times_of(clock: Sequence[Read], columns: Sequence[Column], table: Table) -> tuple[Floats, list[Note]]:
    """Each row's time of follow-up. One that is unreadable or negative is NaN, with a warning."""
    ends = [values.numbers for values in values_read(clock, columns, Words())]
    faults = []
    for read, column, numbers in zip(clock, columns, ends, strict=True):
        is_unread = np.isnan(numbers) & ~Entries(column, read.variable.matching).gaps_by_row
        if len(rows := np.flatnonzero(is_unread)):
            cells = tuple(dict.fromkeys(column.cells(rows[:100])))
            message = Later("{column} holds {values}, which is no time.")
            if read.is_date:
                message = Later("{column} holds {values}, which is no date.")
            text = message(column=quoted(column.name), values=named(cells, 3))
            faults.append(Note(text, Remedy(Action.DECLARE_MISSING, (column.name,), cells), warning=True))
    times = ends[0] - ends[1] if len(ends) > 1 else ends[0]
    if len(rows := np.flatnonzero(times < 0)):
        cells = tuple(dict.fromkeys(columns[0].cells(rows[:100])))
        how_many = tr_n("{count} row", "{count} rows", len(rows))
        values = {"rows": how_many, "file": table.name, "row": rows[0] + 1, "cell": quoted(cells[0])}
        end, *start = (quoted(column.name) for column in columns)
        if start:
            text = tr(
                "A follow-up cannot be negative, but {end} is before {start} in {rows} of {file}, first in row "
                "{row:,}: {cell}.",
                end=end,
                start=start[0],
                **values,
            )
        else:
            text = tr(
                "A follow-up cannot be negative, but {column} is negative in {rows} of {file}, first in row {row:,}: "
                "{cell}.",
                column=end,
                **values,
            )
        remedy = Remedy(Action.DECLARE_MISSING, (columns[0].name,), cells) if len(ends) == 1 else None
        faults.append(Note(text, remedy, warning=True))
    return np.where(times < 0, np.nan, times), faults
