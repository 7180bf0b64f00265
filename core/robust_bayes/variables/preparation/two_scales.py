"""A column of which some cells are in another unit, as metres among centimetres."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...errors import Action, Note, Remedy
from ...formulas import name_in_formula
from ...messages import tr
from ...phrases import number_text, quoted, roundest
from ..columns.conversions import Conversion, conversions_for
from ..columns.kinds import cells_text
from ..columns.profile import Profile

_FEWEST_USUAL = 15  # distinct values
_MOST_SORTED = 100_000
_LEAST_GAP = np.log(2)  # between the two scales; it must also be wider than either of them
_POWERS_OF_TEN = (10, 100, 1000)
_LEAST_ID = 100_000  # longer numbers may be ids of two lengths


def _log_spread(numbers: Floats) -> float:
    return float(np.log(np.quantile(numbers, 0.95) / np.quantile(numbers, 0.05)))


def _fitting_conversion(profile: Profile, odd: Floats, usual: Floats) -> Conversion | None:
    """One that takes the odd values among the usual ones. Unless the name suggests it, it is a power of ten."""
    low, middle, high = np.quantile(usual, [0.02, 0.5, 0.98])
    fitting = {}
    for conversion, is_hinted in conversions_for(profile.variable):
        converted = conversion.applied(odd)
        is_likely = is_hinted or (conversion.factor in _POWERS_OF_TEN and len(odd) > 2 and middle < _LEAST_ID)
        if is_likely and np.mean((low <= converted) & (converted <= high)) >= 0.8:
            fitting[conversion] = not is_hinted, abs(np.median(converted) - middle)
    return min(fitting, key=fitting.__getitem__, default=None)


def two_scale_notes(profile: Profile) -> Iterator[Note]:
    entries = profile.entries
    name = profile.variable.name
    if not profile.variable.is_continuous or entries.column.formulas:
        return
    sample = entries.numbers[:: 1 + len(entries.numbers) // _MOST_SORTED]
    codes = [float(code) for code in profile.suspects if code.isdecimal()]
    values = np.setdiff1d(sample[sample > 0], codes)
    if len(values) <= _FEWEST_USUAL or (sample < 0).any():
        return
    gaps = np.diff(np.log(values))
    lower, upper = np.split(values, [gaps.argmax() + 1])
    if gaps.max() < max(_LEAST_GAP, _log_spread(lower), _log_spread(upper)):
        return
    middle = float(np.sqrt(lower[-1]) * np.sqrt(upper[0]))
    limit = roundest(middle / np.sqrt(2), middle * np.sqrt(2), middle)
    is_low = (entries.numbers > 0) & (entries.numbers < limit)
    is_high = entries.numbers > limit
    are_low_odd = entries.cases(is_low) < entries.cases(is_high)
    odd, usual = (lower, upper) if are_low_odd else (upper, lower)
    if len(usual) >= _FEWEST_USUAL and (conversion := _fitting_conversion(profile, odd, usual)):
        spelled = name_in_formula(name)
        formula = (
            f"if({spelled} {'<' if are_low_odd else '>'} {number_text(limit)}, {conversion.formula(name)}, {spelled})"
        )
        cells = cells_text(entries, is_low if are_low_odd else is_high)
        text = tr(
            "{name} seems to be in another unit in {cells}. There, {formula} would fit.",
            name=quoted(name),
            cells=cells,
            formula=conversion.formula(name),
        )
        yield Note(text, Remedy(Action.RESCALE, (entries.column.key,), (formula,)), True, "two scales", name)
