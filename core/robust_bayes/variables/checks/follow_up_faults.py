"""Faults of a follow-up that would make every risk wrong: a status that has no times, and times in another unit."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from ...arrays import Bools, Floats, Ints, or_ones, product, total
from ...errors import Action, Note, Remedy
from ...formulas import name_in_formula
from ...messages import tr, tr_n
from ...phrases import quoted, short_number
from ...tables import Column
from ..cases.coded import Cases
from ..cases.horizon import Horizon, unit_of
from ..cases.survival import Ending, Followed
from ..columns.cell_texts import Entries
from ..columns.kinds import holds_dates
from ..columns.outcome_names import names_a_time
from ..columns.profile import Profile
from ..columns.units import TIME_UNITS, unit_in_words
from ..preparation.definition import Definition
from ..preparation.formula_steps import Read

_FEWEST_CASES = 5
_NEARLY_ALL = 0.8
_MINOR_STATUS = 0.1  # the share of the cases
_FAR_OFF = 1.5  # the factor by which both the longest follow-up and the rate of events must differ from training
_TOGETHER_OFF = 3.75  # and the product of those factors
_BEYOND_CHANCE = 3  # standard errors


def holds_times(profile: Profile) -> bool:
    """Whether a column could be a follow-up: it has dates, or more than two values that are mostly numbers."""
    entries = profile.entries
    is_numeric = 2 * entries.cases(entries.words) < entries.observed
    return entries.distinct_numbers(2) > 2 if is_numeric else bool(entries.observed) and holds_dates(entries)


def untimed_statuses(horizon: Horizon, states: Ints, times: Floats, counts: Ints | None) -> Iterator[tuple[str, bool]]:
    """A sentence for each status that lacks its times far more often than others, and whether that spoils the risk."""
    cases = or_ones(counts, len(times))
    size = horizon.status.size
    sizes, lacking = (np.bincount(states, cases * chosen, size)[:size] for chosen in (True, np.isnan(times)))
    kept = 1 - lacking / np.maximum(sizes, 1)
    kept_of_others = 1 - (lacking.sum() - lacking) / np.maximum(sizes.sum() - sizes, 1)
    usual = lacking.sum() / max(sizes.sum(), 1)
    variances = sizes * usual * (1 - usual) * (1 - sizes / max(sizes.sum(), 1))  # if times were lost by chance
    is_beyond_chance = lacking - usual * sizes > _BEYOND_CHANCE * np.sqrt(variances)
    is_uneven = (kept < 0.5) | ((kept < _NEARLY_ALL * kept_of_others) & is_beyond_chance)
    for state in np.flatnonzero((lacking >= _FEWEST_CASES) & is_uneven).tolist():
        text = tr(
            "{column} is missing in {missing:,.0f} of the {total:,.0f} cases in which {status} is {value}.",
            column=quoted(horizon.columns[0]),
            missing=lacking[state],
            total=sizes[state],
            status=quoted(horizon.status.name),
            value=quoted(horizon.status.labels[state]),
        )
        yield text, state == horizon.event or sizes[state] >= _MINOR_STATUS * sizes.sum()


def rest_of_follow_up(definition: Definition, horizon: Horizon, is_untimed: Bools) -> Note | None:
    """Offers a column of times that is filled where the follow-up is missing."""
    if is_untimed.sum() < _FEWEST_CASES:
        return None
    end = definition.clock[0]
    fits = {}
    for name, profile in definition.profiles.items():
        is_filled = ~profile.entries.gaps_by_row
        if name in (horizon.status.name, *horizon.columns) or is_filled[is_untimed].mean() < _NEARLY_ALL:
            continue
        elsewhere = is_filled[~is_untimed].sum() / max((~is_untimed).sum(), 1)
        is_alike = holds_times(profile) and holds_dates(profile.entries) == horizon.clock[0].is_date
        if is_alike and (elsewhere < 1 - _NEARLY_ALL or names_a_time(name)):
            fits[name] = elsewhere
    if not fits or end.formulas:
        return None
    other = min(fits, key=fits.__getitem__)
    first = name_in_formula(end.name)
    second = name_in_formula(other)
    text = tr_n(
        "{other_column} may be the rest of the follow-up, for the {count} case without {column}.",
        "{other_column} may be the rest of the follow-up, for the {count} cases without {column}.",
        total(is_untimed, end.row_counts),
        other_column=quoted(other),
        column=quoted(end.name),
    )
    return Note(text, Remedy(Action.JOIN_TIMES, (end.key, other), (f"if(missing({first}), {second}, {first})",)), True)


def _hazard(risk: float) -> float:
    return -math.log1p(-min(max(risk, 1e-9), 1 - 1e-9))


def _stated_unit(clock: Read, column: Column) -> str:
    """The unit that a new file's column names, unless its cells do: those are converted as they are read."""
    if Entries(column, clock.variable.matching).annotated.converted.size:
        return ""
    written = Entries(column, replace(clock.variable.matching, unit="")).annotated.unit
    variable = replace(clock.variable, name=column.name, label=column.declared.label)
    return unit_of([clock._replace(variable=replace(variable, unit=written or column.declared.unit))])


def _likely_unit(horizon: Horizon, followed: Followed, cases: Cases, training_risk: float) -> tuple[str, str] | None:
    """The file's unit and the model's, if the follow-up is too long and its events too slow, or the other way round."""
    table = followed.life_table(product(cases.counts, cases.sampling))
    longest = float(table.times[-1])
    risk = table.risk_by(horizon.time)
    longer = longest / (horizon.clock[0].variable.extent[1] or 1)
    slower = _hazard(training_risk) / _hazard(risk)
    size = total(followed.is_known & ~followed.is_lost, cases.counts) + 1
    events = total(followed.ended_in(Ending.EVENT), cases.counts)
    is_chance = abs(risk - training_risk) < _BEYOND_CHANCE * math.sqrt(training_risk * (1 - training_risk) / size)
    if longest < horizon.time:  # then nothing is scored in any case
        return None
    if longer < 1:
        longer = 1 / max(longer, 1e-9)
        slower = 1 / slower
        is_chance = is_chance or events < _FEWEST_CASES
    if is_chance or min(longer, slower) < _FAR_OFF or longer * slower < _TOGETHER_OFF:
        return None

    def misfit(units: tuple[str, str]) -> float:
        factor = TIME_UNITS[units[0]].size / TIME_UNITS[units[1]].size
        ratios = _hazard(table.risk_by(horizon.time / factor)) / _hazard(training_risk), longest * factor
        return abs(math.log(ratios[0])) + abs(math.log(max(ratios[1], 1e-9) / horizon.clock[0].variable.extent[1]))

    pairs = permutations(TIME_UNITS, 2)
    return min((pair for pair in pairs if horizon.unit not in TIME_UNITS or pair[1] == horizon.unit), key=misfit)


def other_unit_note(
    horizon: Horizon, column: Column, followed: Followed, cases: Cases, risk: float | None
) -> Note | None:
    """For a new file's follow-up, unless the user has converted it. `risk` is that of the training cases."""
    clock = horizon.clock[0]
    if len(horizon.clock) > 1 or column.is_converted or not (followed.is_known.any() and any(clock.variable.extent)):
        return None
    stated = _stated_unit(clock, column)
    if stated != horizon.unit and {stated, horizon.unit} <= TIME_UNITS.keys():
        theirs = stated
        ours = horizon.unit
        text = tr(
            "{column} is in {unit}, and the model's follow-up in {model_unit}.",
            column=quoted(column.name),
            unit=unit_in_words(theirs),
            model_unit=unit_in_words(ours),
        )
    elif risk is not None and (units := _likely_unit(horizon, followed, cases, risk)):
        theirs, ours = units
        here = short_number(float(np.nanmax(followed.times)))
        there = short_number(clock.variable.extent[1])
        values = {"column": quoted(column.name), "longest": here, "training_longest": there}
        if TIME_UNITS[theirs].size < TIME_UNITS[ours].size:
            text = tr(
                "{column} reaches {longest} here, but {training_longest} in training, and events come far more slowly.",
                **values,
            )
        else:
            text = tr(
                "{column} reaches {longest} here, but {training_longest} in training, and events come far more "
                "quickly.",
                **values,
            )
        text += " " + tr(
            "It may be in another unit, such as {unit} for {model_unit}.",
            unit=unit_in_words(theirs),
            model_unit=unit_in_words(ours),
        )
    else:
        return None
    name = name_in_formula(column.name)
    ratio = TIME_UNITS[theirs].size / TIME_UNITS[ours].size
    formula = f"{name} * {ratio:.7g}" if ratio > 1 else f"{name} / {1 / ratio:.7g}"
    return Note(
        text + " " + tr("Until that is settled, the answers are not scored."),
        Remedy(Action.CONVERT, (column.name,), (formula,)),
        warning=True,
        kind="unscored",
        alternatives=(Remedy(Action.SAME_UNIT, (column.name,), (name,)),),
    )
