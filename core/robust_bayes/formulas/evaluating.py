"""Works a formula's tree out for all rows at once.

A gap gives a gap, unless the result is the same whatever it hides. So does what has no result, such as 1 / 0.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..messages import Later, tr
from ..phrases import named, quoted
from ..tables import DAYS_A_YEAR, days_of, is_day_first, normalized, parse_number
from .parsing import COMPARISONS, FormulaError, Node
from .values import NO_WORD, Values, Words, tidied

_TRUTHS = {"no": 0.0, "false": 0.0, "yes": 1.0, "true": 1.0}
_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def _rounded(numbers: Floats, decimals: Floats | float = 0.0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.round(decimals)
    return np.asarray(np.sign(numbers) * np.floor(tidied(np.abs(numbers) * scale) + 0.5) / scale)


_ARITHMETIC: Mapping[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": lambda first, second: np.where((first == 0) | (second == 0), 0.0, first * second),
    "/": np.divide,
    "^": np.power,  # which takes a gap to the power 0, and 1 to any power, as 1
    "negative": np.negative,
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "mean": lambda *parts: reduce(np.add, parts) / len(parts),
    "abs": np.abs,
    "round": _rounded,
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "days": lambda start, end: end - start,
    "years": lambda start, end: (end - start) / DAYS_A_YEAR,
}
# For each way in which its values may be dates, whether the result is one.
_WITH_DATES: Mapping[str, dict[tuple[bool, ...], bool]] = {
    "+": {(True, False): True, (False, True): True},
    "-": {(True, False): True, (True, True): False},
    "days": {(True, True): False},
    "years": {(True, True): False},
}


class Evaluated(NamedTuple):
    """`unread` are the words that stood where a number was needed."""

    values: Values
    unread: list[str]


def evaluated(tree: Node, columns: Mapping[str, Values], words: Words, is_condition: bool = False) -> Evaluated:
    """`columns` go by their names as the formula spells them."""
    evaluation = _Evaluation(columns, words)
    with np.errstate(all="ignore"):
        values = Values(evaluation.truth(tree), kind="truth") if is_condition else evaluation.of(tree)
    return Evaluated(values, [words.spellings[word] for word in sorted(evaluation.unread)])


def _truths(holds: Bools, is_unknown: Bools) -> Values:
    return Values(np.where(is_unknown, np.nan, holds), kind="truth")


class _Evaluation:
    def __init__(self, columns: Mapping[str, Values], words: Words) -> None:
        self._columns, self._words, self.unread = columns, words, set[int]()

    def of(self, node: Node) -> Values:
        match node.kind:
            case "column":
                return self._columns[node.text]
            case "number":
                return Values(np.array([float(node.text) if float(node.text) < np.inf else np.nan]))
            case "text":
                return self._text(node)
            case "missing":
                return Values(self.of(node.parts[0]).gaps.astype(float), kind="truth")
            case "not":
                return Values(1 - self.truth(node.parts[0]), kind="truth")
            case "and" | "or":
                return self._joined(node)
            case "if":
                return self._chosen(node)
        parts = [self.of(part) for part in node.parts]
        return self._compared(node, *parts) if node.kind in COMPARISONS else self._calculated(node, parts)

    def _text(self, node: Node) -> Values:
        """An empty text is a gap."""
        if not node.text.strip():
            return Values(np.array([np.nan]))
        day_first = is_day_first([node.text])
        if not np.isnan(day := days_of([node.text], day_first))[0]:
            if day_first is None:
                raise FormulaError(
                    tr('day and month could be either way round. Write the date as "2026-12-31"'), node.place
                )
            return Values(day, kind="date")
        number = _TRUTHS.get(normalized(node.text), parse_number(node.text))
        return Values(np.array([number], float), np.array(self._words.numbered([node.text])))

    def _numbers(self, node: Node, values: Values) -> Floats:
        if values.words is not NO_WORD and (unreadable := values.unreadable).any():
            words = np.unique(np.broadcast_to(values.words, unreadable.shape)[unreadable]).tolist()
            if node.kind == "text" or (len(unreadable) > 1 and np.isnan(values.numbers).all()):
                example = named((self._words.spellings[word] for word in words), 3)
                text = Later("a number or a condition is needed, but there is {values}")
                if node.kind == "column":
                    text = Later("a number or a condition is needed, but {column} holds {values}")
                raise FormulaError(text(column=quoted(node.text), values=example), node.place)
            self.unread.update(words)
        return values.numbers

    def truth(self, node: Node) -> Floats:
        """1, 0 or NaN. Any number but 0 is true."""
        values = self.of(node)
        if values.kind == "date":
            raise FormulaError(tr("a condition is needed, and not a date"), node.place)
        return np.abs(np.sign(self._numbers(node, values)))

    def _joined(self, node: Node) -> Values:
        """One true part settles an "or", and one false part an "and"."""
        settling, is_settled, has_gap = float(node.kind == "or"), np.zeros(1, bool), np.zeros(1, bool)
        for part in map(self.truth, node.parts):
            is_settled, has_gap = is_settled | (part == settling), has_gap | np.isnan(part)
        return _truths(is_settled == settling, has_gap & ~is_settled)

    def _chosen(self, node: Node) -> Values:
        condition, (first, second) = self.truth(node.parts[0]), map(self.of, node.parts[1:])
        kinds = {part.kind for part, its in zip((first, second), node.parts[1:], strict=True) if not _is_blank(its)}
        if len(kinds) > 1 and "date" in kinds:
            raise FormulaError(tr("if gives a date in one case, and something else in the other"), node.place)
        is_unknown = np.isnan(condition) & ~_are_equal(first, second)
        numbers = np.where(is_unknown, np.nan, np.where(condition == 0, second.numbers, first.numbers))
        words = NO_WORD
        if first.words is not NO_WORD or second.words is not NO_WORD:
            words = np.where(is_unknown, -1, np.where(condition == 0, second.words, first.words))
        return Values(numbers, words, kinds.pop() if len(kinds) == 1 else "plain")

    def _compared(self, node: Node, first: Values, second: Values) -> Values:
        if any(map(_is_blank, node.parts)):
            raise FormulaError(tr("nothing can be compared with a gap. Write missing(a) to ask for one"), node.place)
        if (first.kind == "date") != (second.kind == "date"):
            raise FormulaError(tr('a date is compared with something else. Write a date as "2026-12-31"'), node.place)
        if node.kind in _ORDERS:
            left, right = (tidied(self._numbers(*each)) for each in zip(node.parts, (first, second), strict=True))
            return _truths(_ORDERS[node.kind](left, right), np.isnan(left) | np.isnan(right))
        return _truths(_are_equal(first, second) == (node.kind == "="), first.gaps | second.gaps)

    def _calculated(self, node: Node, parts: Sequence[Values]) -> Values:
        are_dates = tuple(part.kind == "date" for part in parts)
        allowed = {(True,) * len(parts): True} if node.kind in ("min", "max") else _WITH_DATES.get(node.kind, {})
        if are_dates not in allowed and (any(are_dates) or node.kind in ("days", "years")):
            others = [its.text for its, is_date in zip(node.parts, are_dates, strict=True) if its.text and not is_date]
            if node.kind not in ("days", "years"):
                raise FormulaError(tr("a date is used as a number"), node.place)
            text = Later("{function} needs two dates")
            if others:
                text = Later("{function} needs two dates, and {columns} holds too much else")
            raise FormulaError(text(function=node.kind, columns=named(others)), node.place)
        numbers = _ARITHMETIC[node.kind](*(self._numbers(*each) for each in zip(node.parts, parts, strict=True)))
        return Values(np.where(np.isinf(numbers), np.nan, numbers), kind="date" if allowed.get(are_dates) else "plain")


def _is_blank(node: Node) -> bool:
    return node.kind == "text" and not node.text.strip()


def _are_equal(first: Values, second: Values) -> Bools:
    by_number = tidied(first.numbers) == tidied(second.numbers)
    if first.words is NO_WORD or second.words is NO_WORD:
        return np.asarray(by_number)
    return np.asarray(by_number | ((first.words == second.words) & (first.words >= 0)))
