"""Compares a new file with the training data, variable by variable, and says what is off."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ...arrays import Floats, Ints, at_rows, or_ones
from ...errors import Action, Note, Remedy
from ...messages import Later, tr
from ...phrases import listed, named, percent, quoted, short_number
from ...tables import Column
from ..cases.coded import Coded
from ..cases.summaries import MOST_SAMPLED, Summary
from ..columns.cell_texts import Entries
from ..columns.conversions import Conversion, banding_formula, conversions_for, likely_recoding
from ..columns.units import unit_in_words
from ..columns.variable import Variable

Difference = Literal["unit", "codes", "higher", "lower", "wider", "narrower", "shares", "gaps"]
_MATTERS, _ANOTHER_UNIT, _FITS = 0.2, 0.75, 0.45  # distances between shares
_FALSE_ALARMS = 0.01  # the chance, at most, that a file like the training data gets a warning
_FEWEST_FOR_A_UNIT = 3
_MANY_UNSEEN = 0.25
_MOST_RECODED = 30
_MOST_NAMED = 6
_DIFFERENCES = {
    "wider": Later("{name} has a wider spread"),
    "narrower": Later("{name} has a narrower spread"),
    "higher": Later("{name} is higher"),
    "lower": Later("{name} is lower"),
}


class Compared(NamedTuple):
    """One variable in both. `column` is the file's, and `distance` the largest difference of a share."""

    variable: Variable
    column: str
    training: Summary
    file: Summary
    distance: float
    difference: Difference | None = None
    note: Note | None = None  # on a unit or codes

    def figures(self) -> dict[str, Any]:
        def of(summary: Summary) -> dict[str, Any]:
            gaps = {"unseen": float(summary.shares[-1]), "missing": summary.gap_share}
            if self.variable.is_continuous:
                return {"range": summary.extent or None, "quartiles": summary.quartiles or None, **gaps}
            return {"shares": dict(zip(self.variable.labels, summary.shares.tolist(), strict=False)), **gaps}

        found = {"name": self.variable.name, "difference": self.difference, "distance": self.distance}
        return found | {"training": of(self.training), "file": of(self.file)}


def distance(variable: Variable, first: Summary, second: Summary) -> tuple[float, Difference]:
    """The largest difference between the shares of a state, of the values up to an edge, or of the middle values."""
    differences = (second.shares - first.shares)[:-1]
    if variable.kind == "nominal" or (variable.kind == "ordinal" and len(differences) < 3):
        return float(np.abs(differences).max(initial=0)), "shares"
    below = np.cumsum(differences)[:-1] if len(differences) > 1 else np.zeros(1)
    reached = np.cumsum(first.shares[:-2]) if len(differences) > 1 else np.zeros(1)
    ends = [[below[np.abs(reached - share).argmin()] for share in (tail, 1 - tail)] for tail in (0.1, 0.25)]
    low, high = max(ends, key=lambda pair: abs(pair[1] - pair[0]))
    farthest = below[np.abs(below).argmax()]
    if low * high < 0 and abs(high - low) > 1.3 * abs(farthest):
        return float(abs(high - low)), "narrower" if high > low else "wider"
    return float(abs(farthest)), "lower" if farthest > 0 else "higher"


def _is_clear(difference: float, sizes: tuple[float, float], tests: int) -> bool:
    """By the tail bound of Kolmogorov's statistic, which also holds for the share of one state."""
    first, second = (min(size, MOST_SAMPLED) for size in sizes)
    size = first * second / max(first + second, 1)
    return difference >= _MATTERS and 2 * math.exp(-2 * size * difference**2) * tests < _FALSE_ALARMS


def outside(training: Summary, coded: Coded, counts: Ints | None) -> float:
    """The share of a file's numbers that lie beyond the training range."""
    numbers, weights = _numbers(coded, counts)
    return _outside(training, numbers, weights)


def _numbers(coded: Coded, counts: Ints | None) -> tuple[Floats, Ints]:
    rows = slice(None, None, (len(coded.codes) // MOST_SAMPLED) | 1)
    numbers = coded.numbers[coded.codes[rows]]
    return numbers[~np.isnan(numbers)], or_ones(at_rows(counts, rows), len(numbers))[~np.isnan(numbers)]


def _outside(training: Summary, numbers: Floats, weights: Ints) -> float:
    least, most = training.extent or (-np.inf, np.inf)
    return float(weights[(numbers < least) | (numbers > most)].sum() / max(weights.sum(), 1))


def _likely_conversion(variable: Variable, training: Summary, numbers: Floats, weights: Ints) -> Conversion | None:
    """Of those that fit, one that the name suggests comes before one that fits better."""
    fitting: list[tuple[bool, float, int, Conversion]] = []
    slack = 0.8 / math.sqrt(weights.sum())
    for conversion, is_hinted in conversions_for(variable):
        converted = conversion.applied(numbers.clip(-1e290, 1e290))
        cells = np.bincount(np.searchsorted(training.edges, converted), weights, len(training.edges) + 1)
        misfit = distance(variable, training, Summary((*cells.tolist(), 0, 0)))[0]
        beyond = _outside(training, converted, weights)
        if beyond < 0.2 and misfit < (_FITS if is_hinted else _MATTERS) + slack:
            fitting.append((not is_hinted, round(misfit + beyond, 2), len(fitting), conversion))
    return min(fitting)[-1] if fitting else None


def _unit_note(compared: Compared, coded: Coded, counts: Ints | None, is_clear: bool) -> Note | None:
    variable, column, training, file = compared[:4]
    numbers, weights = _numbers(coded, counts)
    if not (training.extent and file.extent) or weights.sum() < _FEWEST_FOR_A_UNIT:
        return None
    is_outside = _outside(training, numbers, weights) > _ANOTHER_UNIT
    if not (is_outside or (is_clear and compared.distance > _ANOTHER_UNIT)):
        return None
    conversion = _likely_conversion(variable, training, numbers, weights)
    if not (conversion or is_outside):
        return None
    low, high, training_low, training_high = map(short_number, (*file.extent, *training.extent))
    text = tr(
        "{column} runs from {low} to {high} here, but from {training_low} to {training_high} in training.",
        column=quoted(column),
        low=low,
        high=high,
        training_low=training_low,
        training_high=training_high,
    )
    if conversion is None:
        text += " " + tr("It may be in another unit.")
        return Note(text, Remedy(Action.MEND_BY_HAND, (column,)), True, "unit", variable.name)
    formula = conversion.formula(column)
    if (conversion, True) in conversions_for(variable):
        old, new = map(unit_in_words, conversion.units)
        text += " " + tr(
            "It may be in another unit: {formula} would fit, as from {unit} to {other_unit}.",
            formula=formula,
            unit=old,
            other_unit=new,
        )
    else:
        text += " " + tr("It may be in another unit: {formula} would fit.", formula=formula)
    remedy = Remedy(Action.CONVERT, (column,), (formula,))
    return Note(text, remedy, True, "unit", variable.name, alternatives=(Remedy(Action.MEND_BY_HAND, (column,)),))


def codes_note(variable: Variable, column: Column, coded: Coded, training: Summary, file: Summary) -> Note | None:
    """Doubts a whole column, if many of its values are unknown and a common state is absent."""
    lacks_a_state = ((training.shares > 0.1) & (file.shares == 0))[:-1].any()
    is_unseen = coded.unseen_texts
    if not is_unseen.any() or file.recorded < _FEWEST_FOR_A_UNIT or not lacks_a_state:
        return None
    entries = Entries(column, variable.matching)
    name = quoted(column.name)
    values = entries.texts(np.flatnonzero(~entries.gaps)[: _MOST_RECODED + 1])
    if not entries.words.any() and (formula := banding_formula(variable, column.name)):
        text = tr(
            "{name} holds numbers here, but in training the bands {bands}. As it is, it is not used.",
            name=name,
            bands=named(variable.labels),
        )
        return Note(text, Remedy(Action.BAND, (column.name,), (formula,)), True, "codes", variable.name)
    recoding = likely_recoding(variable, values) if len(values) <= _MOST_RECODED else {}
    if not recoding and file.shares[-1] < _MANY_UNSEEN:
        return None
    text = tr(
        "{name} holds {values} here, but in training {training_values}. If it is coded otherwise, even the values "
        "that look known are misread.",
        name=name,
        values=named(sorted(values), 5),
        training_values=named(variable.labels, 5),
    )
    if not recoding:
        return Note(text, Remedy(Action.MEND_BY_HAND, (column.name,)), True, "codes", variable.name)
    pairs = sorted(recoding.items())
    likely = (tr("{value} is {category}", value=quoted(old), category=quoted(new)) for old, new in pairs)
    text += " " + tr("Likely, {equivalences}.", equivalences=listed(likely, 4))
    remedy = Remedy(Action.RECODE, (column.name,), tuple(value for pair in pairs for value in pair))
    return Note(text, remedy, True, "codes", variable.name, alternatives=(Remedy(Action.MEND_BY_HAND, (column.name,)),))


def compare(variable: Variable, column: Column, coded: Coded, training: Summary, tests: int) -> Compared:
    """`tests` is the number of variables, among which the chance of a false alarm is shared."""
    counts = column.row_counts
    file = Summary.of(variable, coded, counts, training.edges)
    far, difference = distance(variable, training, file) if file.recorded else (0.0, "shares")
    is_clear = _is_clear(far, (training.recorded, file.recorded), 2 * tests)
    compared = Compared(variable, column.name, training, file, far)
    if variable.is_continuous and (note := _unit_note(compared, coded, counts, is_clear)):
        return compared._replace(difference="unit", note=note)
    if not variable.is_continuous and (note := codes_note(variable, column, coded, training, file)):
        return compared._replace(difference="codes", note=note)
    gaps = abs(file.gap_share - training.gap_share)
    if not is_clear and _is_clear(gaps, (training.cases, file.cases), 2 * tests):
        return compared._replace(difference="gaps", distance=gaps)
    return compared._replace(difference=difference if is_clear else None)


class Shift(NamedTuple):
    """The attributes that a file has, those that are off first. `outcome` has both cohorts' shares of the classes."""

    file: str
    cases: tuple[float, float]
    attributes: Sequence[Compared]
    outcome: Mapping[str, tuple[float, float]]

    @property
    def differing(self) -> list[Compared]:
        return [each for each in self.attributes if each.difference]

    def figures(self) -> list[dict[str, Any]]:
        return [each.figures() for each in self.attributes]

    def notes(self) -> Iterator[Note]:
        yield from (each.note for each in self.attributes if each.note)
        if others := [each for each in self.differing if not each.note]:
            text = tr(
                "The cases of {file} differ from the training ones: {differences}. Answers may be less reliable here.",
                file=self.file,
                differences=listed(map(_in_words, others), _MOST_NAMED),
            )
            yield Note(text, warning=True, kind="shift")


def _in_words(compared: Compared) -> str:
    variable, _, training, file, _, difference, _ = compared
    name = quoted(variable.title)
    if difference == "gaps":
        here, there = (percent(each.gap_share, 0) for each in (file, training))
        return tr("{name} is missing in {share}, not {training_share}", name=name, share=here, training_share=there)
    if difference == "shares":
        at = int((file.shares - training.shares)[:-1].argmax())
        here, there = (percent(float(each.shares[at]), 0) for each in (file, training))
        label = quoted(variable.labels[at])
        return tr(
            "{name} is {value} in {share}, not {training_share}",
            name=name,
            value=label,
            share=here,
            training_share=there,
        )
    text = _DIFFERENCES[str(difference)](name=name)
    medians = [short_number(each.quartiles[1]) for each in (file, training) if each.quartiles]
    if difference in ("higher", "lower") and len(set(medians)) > 1:
        text += " " + tr("(median {median}, not {training_median})", median=medians[0], training_median=medians[1])
    return text
