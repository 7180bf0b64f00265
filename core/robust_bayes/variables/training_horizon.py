"""The training file's follow-up and weights: offering them, checking them, and giving them to its cases."""

from collections.abc import Sequence

import numpy as np

from ..errors import Action, Note, Remedy, RocError
from ..messages import tr
from ..phrases import named, quoted
from ..tables import normalized
from .cases.coded import Coded
from .cases.horizon import Horizon, times_of
from .cases.schema import Schema
from .checks.follow_up_faults import rest_of_follow_up, untimed_statuses
from .checks.leaks import names_an_event
from .checks.pitfalls import Pitfall
from .columns.outcome_names import names_survival
from .columns.variable import Variable
from .columns.vocabulary import is_censored, meaning_of
from .preparation.definition import Definition
from .preparation.table_faults import last_and_first_date


def ends_in_an_event(schema: Schema) -> bool:
    """Whether the second of two classes is an event, so that the first is at best "not yet"."""
    outcome = schema.variables[-1]
    first = schema.classes[0]
    is_status = names_an_event(outcome) or normalized(outcome.name) in ("status", "event")
    is_survival = names_survival(outcome.name)
    is_not_yet = is_censored(first, or_alive=True) or (meaning_of(first) == "no" and is_status and not is_survival)
    return schema.horizon is not None or is_not_yet


def follow_up_offer(definition: Definition, schema: Schema, pitfalls: Sequence[Pitfall]) -> list[Note]:
    """For a class that says "censored", or is named as an event beside two dates. A time is offered as a leak."""
    if schema.horizon or any(pitfall.note.offers(Action.USE_FOLLOW_UP) for pitfall in pitfalls):
        return []
    outcome = schema.variables[-1]
    advice = tr("With the follow-up, RoC predicts the risk by a horizon.")
    dates = last_and_first_date(definition.profiles.values()) if names_an_event(outcome) else ()
    if censored := list(filter(is_censored, schema.classes)):
        text = tr(
            "{classes} is learned as an outcome, though it means that none is known yet.", classes=named(censored)
        )
    elif dates:
        text = tr(
            "If {name} was followed from {start} to {end}, those last seen early count as without it, which "
            "understates the risk.",
            name=quoted(outcome.name),
            start=quoted(dates[1]),
            end=quoted(dates[0]),
        )
    else:
        return []
    return [Note(f"{text} {advice}", Remedy(Action.USE_FOLLOW_UP, dates), warning=True)]


def horizon_of(definition: Definition, status: Variable) -> tuple[Horizon | None, list[Note]]:
    """The horizon, if one is chosen, and warnings on the cases without a follow-up."""
    options = definition.options
    if options == options.without_horizon():
        return None, []
    horizon = Horizon.on(definition.table, status, options)
    times, faults = times_of(horizon.clock, definition.clock, definition.table)
    for fault in faults:
        raise RocError(fault.text, fault.remedy)
    states = Coded.of(definition.profiles[status.name].entries.column, status).states(status)
    offer = rest_of_follow_up(definition, horizon, np.isnan(times) & (states < status.size))
    notes = [offer] if offer else []
    for text, spoils_the_risk in untimed_statuses(horizon, states, times, definition.table.row_counts):
        if spoils_the_risk:
            advice = offer.text if offer else tr("Give each the time of its event, or of its last contact.")
            text += " " + tr("Without them every risk would be wrong.")
            raise RocError(f"{text} {advice}", offer.remedy if offer else None)
        notes.append(Note(text + " " + tr("They count as cases without an outcome."), warning=True))
    return horizon, notes
