"""Pieces of Excel formulas, and a derived variable's formula in them. Only what Excel 2016 has is used."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import NamedTuple

from ..answers import Json
from ..phrases import number_text

GAP = "NA()"
_EXCELS_DAY_ZERO = date(1899, 12, 30).toordinal()
_ARITHMETIC = {
    "+": "{0}+{1}",
    "-": "{0}-{1}",
    "*": "IF(OR(IFERROR({0}=0,FALSE),IFERROR({1}=0,FALSE)),0,{0}*{1})",
    "/": "{0}/{1}",
    "^": "IF(OR(IFERROR({0}=1,FALSE),IFERROR({1}=0,FALSE)),1,POWER({0},{1}))",
    "negative": "0-{0}",
    "min": "MIN({all})",
    "max": "MAX({all})",
    "mean": "AVERAGE({all})",
    "abs": "ABS({0})",
    "round": "ROUND({0},ROUND({1},0))",
    "log": "LN({0})",
    "exp": "EXP({0})",
    "sqrt": "SQRT({0})",
    "days": "{1}-{0}",
    "years": "({1}-{0})/365.25",
}


class Value(NamedTuple):
    """Expressions for a value's number and its word. Each is an error where the value has none."""

    number: str
    word: str = GAP
    kind: str = "plain"

    @property
    def is_gap(self) -> str:
        return f"AND(ISERROR({self.number}),ISERROR({self.word}))"

    @property
    def as_a_cell(self) -> str:
        number = f'IF({self.number}=1,"yes","no")' if self.kind == "truth" else tidied(self.number)
        return f'IFERROR({self.word},IFERROR({number},""))'


def text(words: str) -> str:
    return '"{}"'.format(words[:250].replace('"', '""'))  # a text in a formula has at most 255 characters


def number(value: float) -> str:
    return f"({number_text(value).upper()})"


def tidied(expression: str) -> str:
    """So that 0.1 + 0.2 is 0.3."""
    return f"ROUND({expression},10)"


def _are_equal(first: Value, second: Value) -> str:
    numbers = f"{tidied(first.number)}={tidied(second.number)}"
    return f"OR(IFERROR({numbers},FALSE),IFERROR({first.word}={second.word},FALSE))"


def translated(node: Json, columns: Mapping[str, Value], keep: Callable[[str], str]) -> Value:
    """`keep` gives an expression a column of its own, and returns a reference to that."""
    kind = node["kind"]
    if kind == "column":
        return columns[node["name"]]
    if kind == "constant":
        shift = _EXCELS_DAY_ZERO if node["is"] == "date" else 0
        own = GAP if node["number"] is None else number(node["number"] - shift)
        return Value(own, text(node["word"]) if "word" in node else GAP, node["is"])
    parts = [translated(part, columns, keep) for part in node["parts"]]
    numbers = [part.number for part in parts]
    if kind == "if":
        return _chosen(parts[0].number, parts[1], parts[2], keep)
    if kind not in _ARITHMETIC:
        return Value(keep(_condition(kind, parts)), kind="truth")
    dates = sum(part.kind == "date" for part in parts)
    is_date = dates > 0 if kind in ("min", "max") else dates == 1
    return Value(
        keep(_ARITHMETIC[kind].format(*numbers, 0, all=",".join(numbers))), kind="date" if is_date else "plain"
    )


def _chosen(condition: str, first: Value, second: Value, keep: Callable[[str], str]) -> Value:
    """An unknown condition does not matter if both ways give the same."""
    choice = keep(f"IFERROR({condition}<>0,IF({_are_equal(first, second)},TRUE,{GAP}))")
    kinds = {each.kind for each in (first, second) if each[:2] != (GAP, GAP)}
    own_number, word = (keep(f"IF({choice},{first[at]},{second[at]})") for at in (0, 1))
    return Value(own_number, word, kinds.pop() if len(kinds) == 1 else "plain")


def _condition(kind: str, parts: list[Value]) -> str:
    first = parts[0]
    if kind == "missing":
        return f"IF({first.is_gap},1,0)"
    if kind == "not":
        return f"IF({first.number}=0,1,0)"
    if kind in ("and", "or"):  # one true part settles an "or", and one false part an "and"
        settles = ",".join(f"IFERROR({part.number}{'<>' if kind == 'or' else '='}0,FALSE)" for part in parts)
        any_gap = "+".join(part.number for part in parts)
        return f"IF(OR({settles}),{int(kind == 'or')},{int(kind == 'and')}+0*({any_gap}))"
    second = parts[1]
    if kind in ("=", "!="):
        answers = "1,0" if kind == "=" else "0,1"
        return f"IF(OR({first.is_gap},{second.is_gap}),{GAP},IF({_are_equal(first, second)},{answers}))"
    return f"IF({tidied(first.number)}{kind}{tidied(second.number)},1,0)"
