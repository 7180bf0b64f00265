"""What a follow-up and a horizon would give, before they are chosen, and first guesses at them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..errors import Note, RocError
from ..messages import tr
from ..options import VariableOptions
from ..phrases import roundest
from ..variables import (
    UNITS_A_YEAR,
    Cases,
    Definition,
    Horizon,
    ObservedRisk,
    Variable,
    censored_states,
    check_for_learning,
    class_variable_of,
    competing_states,
    follow_up_notes,
    horizon_of,
    meaning_of,
    states_named,
    weighed,
)

_USUAL_YEARS = (5, 3, 2, 1)
_STILL_FOLLOWED = 0.5  # the chance of staying uncensored that a suggested horizon keeps
_MOST_STOPS = 60


def usual_status(options: VariableOptions, status: Variable) -> VariableOptions:
    """The options with the status's values under their labels. What is not set is guessed, where that is safe."""
    labels, censored = status.labels, set(censored_states(status, options) or (0,))
    others = [at for at in range(status.size) if at not in censored]
    likeliest = [at for at in others if meaning_of(labels[at]) == "yes"] or others
    event = next(reversed(states_named(status, [options.event or ""]) or likeliest), None)
    competing = competing_states(status, options) - censored - {event}
    return replace(
        options,
        censored=tuple(label for at, label in enumerate(labels) if at in censored),
        competing=tuple(label for at, label in enumerate(labels) if at in competing),
        event=None if event is None else labels[event],
    )


def with_state_renamed(
    definition: Definition, options: VariableOptions, status: Variable, label: str, name: str
) -> VariableOptions:
    """Every value that is read as this state gets the name. If another state has that name, the two merge."""
    state = status.labels.index(label)
    values = definition.profiles[status.name].values
    renames = {value.label: name for value in values if status.keys.get(value.key) == state}
    return options.with_column(status.name, renames={**options.column(status.name).renames, **renames})


@dataclass(frozen=True, eq=False)
class HorizonPreview:
    definition: Definition
    horizon: Horizon
    cases: Cases

    @classmethod
    def of(cls, definition: Definition, status: Variable, options: VariableOptions) -> "HorizonPreview":
        definition = replace(definition, options=options)
        horizon = horizon_of(definition, class_variable_of(definition, status.name)[0])[0]  # as `options` merge it
        assert horizon is not None
        cases = weighed(definition, horizon, Cases(len(definition.table), {}, counts=definition.table.row_counts))[0]
        preview = cls(definition, horizon, cases)
        if not (preview.observed.cases and preview.longest):
            raise RocError(tr("No case has both a status and a follow-up above zero."))
        return preview

    @cached_property
    def observed(self) -> ObservedRisk:
        return ObservedRisk.of(self.cases)

    @property
    def longest(self) -> float:
        return float(self.observed.table.times[-1])

    def check(self) -> None:
        check_for_learning(self.horizon, self.cases, self.definition.table)

    @property
    def warnings(self) -> list[Note]:
        try:
            self.check()
        except RocError as error:
            return [Note(str(error), warning=True)]
        return [note for note in follow_up_notes(self.horizon, self.cases) if note.warning]

    @property
    def likely_unit(self) -> str:
        """Nobody is followed for so many months or years."""
        return "days" if self.longest > 1000 else ""

    @property
    def stops(self) -> Sequence[float]:
        """Round horizons within the follow-up, evenly spaced: in months or years where the unit is known."""
        a_year = UNITS_A_YEAR.get(self.horizon.unit, 0)
        step = roundest(self.longest / _MOST_STOPS, 3 * self.longest / _MOST_STOPS, self.longest / _MOST_STOPS)
        if a_year and self.longest >= 2 * a_year:
            step = next((a_year / part for part in (12, 4, 2) if part * self.longest / a_year <= _MOST_STOPS), a_year)
        stops = step * np.arange(1, int(min(self.longest / step, 1000)) + 1)
        return list(np.unique(stops.round(0 if step > 10 else 3)).tolist())

    @property
    def usual_horizon(self) -> float:
        """The latest usual one that leaves most cases uncensored."""
        table, a_year = self.observed.table, UNITS_A_YEAR.get(self.horizon.unit, 0)
        followed = table.times[table.uncensored >= _STILL_FOLLOWED]
        latest = float(followed[-1]) if len(followed) else self.longest / 2
        usual = (round(years * a_year) for years in _USUAL_YEARS if 0 < years * a_year <= latest)
        return next(usual, roundest(latest / 2, latest * 0.99, latest * 0.75)) or self.stops[0]

    def with_event_called(self, name: str) -> "HorizonPreview":
        status = self.horizon.status
        labels = tuple(name if at == self.horizon.event else label for at, label in enumerate(status.labels))
        return replace(self, horizon=replace(self.horizon, status=replace(status, labels=labels)))

    def naming_the_event(self, options: VariableOptions, name: str) -> VariableOptions:
        """The options with the event's state renamed: as given, or else after its column if it is a mere code."""
        horizon = self.horizon
        status, event = horizon.status, horizon.status.labels[horizon.event]
        name = name or (horizon.event_words if horizon.event_words in (status.name, status.label) else event)
        if name == event:
            return options
        if states_named(status, [name]) not in ((), (horizon.event,)):
            raise RocError(tr("Another value of the status has that name already."))
        return replace(with_state_renamed(self.definition, options, status, event, name), event=name)
