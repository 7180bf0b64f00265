"""Matches values that another file spells differently, or that lie between the states."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Floats, Ints
from ...errors import Note
from ...messages import tr
from ...phrases import listed, number_text, quoted
from ...tables import Column, normalized, parse_number
from .cell_texts import typed_key
from .variable import Variable

_TRUTHS = {"false": "0", "true": "1"}
_FEW_TEXTS = 20


def in_spelling_of(variable: Variable, column: Column) -> Column:
    """The column with its values written as the variable knows them."""
    for spellings_for in (_as_labels_of, _as_truths_of, _in_precision_of):
        if spellings := spellings_for(variable, column):
            column = column.respelled(spellings)
    return column


def _as_labels_of(variable: Variable, column: Column) -> Mapping[str, str]:
    """An SPSS or Stata column shows labels only if all its values have one, which may differ between files."""
    labels = column.declared.labels
    if labels:
        knows_labels = any(typed_key(label, variable.matching.exact) in variable.keys for label in labels.values())
        return labels if knows_labels else {label: code for code, label in labels.items()}
    if variable.kind == "ordinal" and len(column.texts) <= _FEW_TEXTS:  # a scale's labels, in a text file
        codes = {normalized(label): variable.spelling_of(at) for at, label in enumerate(variable.labels)}
        words = (text for text in column.texts.to_pylist() if typed_key(text, False) not in variable.keys)
        return {text: codes[normalized(text)] for text in words if normalized(text) in codes}
    return _labels_for_codes(variable, column)


def _labels_for_codes(variable: Variable, column: Column) -> dict[str, str]:
    """If the training file declared codes for its labels, and this column has those codes and none of the labels."""
    if variable.kind != "nominal" or not variable.codes:  # a number keeps only its missing codes' labels
        return {}
    if column.declared.labels or len(column.texts) > len(variable.codes) + _FEW_TEXTS:
        return {}
    keys = {text: typed_key(text, variable.matching.exact) for text in column.texts.to_pylist()}
    if any(key in variable.keys for key in keys.values()):
        return {}
    return {text: variable.codes[key] for text, key in keys.items() if key in variable.codes}


def code_notes(variable: Variable, column: Column) -> list[Note]:
    labels = sorted(_labels_for_codes(variable, column).items())
    pairs = [tr("{value} as {category}", value=code, category=quoted(label)) for code, label in labels]
    text = tr(
        "{name} holds codes, which are read as the training file declared them: {pairs}.",
        name=quoted(column.name),
        pairs=listed(pairs, 6),
    )
    return [Note(text, kind="declared codes", subject=variable.name)] if pairs else []


def _as_truths_of(variable: Variable, column: Column) -> Mapping[str, str]:
    """Programs hand back False and True as 0 and 1, and the other way round."""
    if len(column.texts) > _FEW_TEXTS:
        return {}
    known = set(map(normalized, variable.keys))
    if known <= set(_TRUTHS.values()):  # as for a continuous variable, which has no keys
        other = _TRUTHS
    elif known & _TRUTHS.keys() and not known & set(_TRUTHS.values()):
        other = {number: word.capitalize() for word, number in _TRUTHS.items()}
    else:
        return {}
    return {text: other[key] for text in column.texts.to_pylist() if (key := typed_key(text, False)) in other}


def _in_precision_of(variable: Variable, column: Column) -> Mapping[str, str]:
    """In single precision 0.1 is 0.10000000149, which must match a state or a cut point of 0.1, and conversely."""
    known = np.array([number for number in variable.cut_points or _states_by_number(variable) if number % 1])
    if not len(known):
        return {}
    numbers = column.numbers
    with np.errstate(over="ignore"):
        single = numbers.astype(np.float32)
        known_single = known.astype(np.float32)
    spellings = {}
    for position in np.flatnonzero(np.isin(single, known_single) & ~np.isin(numbers, known)):
        twin = known[known_single == single[position]][0]
        if float(single[position]) in (twin, numbers[position]):
            spellings[column.texts[position].as_py()] = number_text(twin).replace(".", column.decimal)
    return spellings


def _states_by_number(variable: Variable) -> dict[float, int]:
    numbers = ((parse_number(key), state) for key, state in variable.keys.items())
    return dict(sorted((number, state) for number, state in numbers if number is not None))


def nearest_states(variable: Variable, numbers: Floats) -> Ints:
    """For new values of an ordinal variable, the nearest state, or -1.

    A word has none, and nor has a new whole number among whole numbers, which may be a code such as 9.
    """
    states = _states_by_number(variable)
    known = np.array(list(states))
    if not states:
        return np.full(len(numbers), -1)
    nearest = np.array(list(states.values()))[np.searchsorted(known[:-1] / 2 + known[1:] / 2, numbers)]
    is_code = (numbers % 1 == 0) & (known % 1 == 0).all()
    return np.where(np.isnan(numbers) | is_code, -1, nearest)
