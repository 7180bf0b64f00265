"""A formula's text to its tree. Python's parser will not do, as `if(`, `=` and `[two words]` are not Python."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from ..errors import RocError
from ..limits import MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH
from ..messages import Later, tr
from ..phrases import listed, quoted, shortened


class Function(NamedTuple):
    fewest: int
    most: float
    example: str
    purpose: Later


_ANY = float("inf")
FUNCTIONS = {
    "if": Function(3, 3, 'if(age >= 65, "old", "young")', Later("one of two values, by a condition")),
    "min": Function(2, _ANY, "min(a, b)", Later("the least")),
    "max": Function(2, _ANY, "max(a, b)", Later("the greatest")),
    "mean": Function(2, _ANY, "mean(a, b)", Later("the average")),
    "abs": Function(1, 1, "abs(a)", Later("without its sign")),
    "round": Function(1, 2, "round(a, 1)", Later("to so many decimals")),
    "log": Function(1, 1, "log(a)", Later("the natural logarithm")),
    "exp": Function(1, 1, "exp(a)", Later("e to the power")),
    "sqrt": Function(1, 1, "sqrt(a)", Later("the square root")),
    "missing": Function(1, 1, "missing(a)", Later("whether it is a gap")),
    "days": Function(2, 2, "days(start, end)", Later("from one date to another")),
    "years": Function(2, 2, "years(start, end)", Later("from one date to another")),
}
_WORD = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"""|(?P<text>"(?:[^"]|"")*+"|'(?:[^']|'')*+'|[“„][^“”]*[“”])"""
    rf"|(?P<column>\[(?:[^\]]|\]\])*+\])|(?P<word>{_WORD})|(?P<sign>[<>!=]=|<>|\*\*|\S)"
)
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "**": "^", "×": "*", "÷": "/", "−": "-", ";": ","}
_KEYWORDS = ("and", "or", "not")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_NOT, _MINUS = 3, 7
_HINTS = {
    '"': Later("a text lacks its closing quotation mark"),
    "'": Later("a text lacks its closing quotation mark"),
    "[": Later('a column\'s name lacks its closing "]"'),
    "&": Later('write "and" for "&"'),
    "|": Later('write "or" for "|"'),
    "!": Later('write "not" for "!"'),
    "%": Later("write a share as a number, such as 0.05"),
    ",": Later("a comma belongs only between a function's values; write decimals with a point"),
    ")": Later('there is a ")" without a "("'),
}


class FormulaError(RocError):
    """`place` is the offset of the mistake in the formula."""

    def __init__(self, mistake: str, place: int) -> None:
        super().__init__(tr("At character {place} of the formula, {mistake}.", place=place + 1, mistake=mistake))
        self.place = place


class Node(NamedTuple):
    """`kind` is "number", "text" or "column", each with its `text`, or else an operator or a function."""

    kind: str
    place: int
    text: str = ""
    parts: tuple["Node", ...] = ()
    depth: int = 1


def _tokens(formula: str) -> Iterator[Node]:
    for match in _TOKEN.finditer(formula):
        kind, text = str(match.lastgroup), match[0]
        if kind in ("text", "column"):
            yield Node(kind, match.start(), text[1:-1].replace(text[-1] * 2, text[-1]))
        elif kind == "sign" or (kind == "word" and text.lower() in _KEYWORDS):
            yield Node(_SPELLINGS.get(text, text.lower()), match.start(), text)
        else:
            yield Node(kind, match.start(), text)
    yield Node("end", len(formula))


def _joined(kind: str, place: int, *parts: Node) -> Node:
    if kind in ("and", "or") and parts[0].kind == kind:  # a long list of alternatives is not deep
        parts = (*parts[0].parts, *parts[1:])
    node = Node(kind, place, "", parts, 1 + max(part.depth for part in parts))
    _check_depth(node.depth, place)
    return node


def _check_depth(depth: int, place: int) -> None:
    if depth > MAX_FORMULA_DEPTH:
        text = tr("it is over {limit} steps deep. Make a variable for a part of it first", limit=MAX_FORMULA_DEPTH)
        raise FormulaError(text, place)


class _Parser:
    def __init__(self, formula: str) -> None:
        self._tokens = _tokens(formula)
        self._next = next(self._tokens)

    def _take(self) -> Node:
        taken, self._next = self._next, next(self._tokens, self._next)
        return taken

    def whole(self) -> Node:
        tree = self._expression(0, 1)
        if self._next.kind != "end":
            raise self._unexpected()
        return tree

    def _unexpected(self) -> FormulaError:
        kind, place, text, *_ = self._next
        if kind in ("word", "number", "text", "column", "(", "not"):
            mistake = tr(
                "a sign such as + is missing. A name of several words needs square brackets, as in [body weight]"
            )
        elif kind == "end":
            mistake = tr('a ")" is missing')
        else:
            mistake = _HINTS[kind]() if kind in _HINTS else tr("{text} means nothing", text=quoted(text))
        return FormulaError(mistake, place)

    def _expression(self, least: int, depth: int) -> Node:
        """Reads for as long as the operators bind more tightly than `least`."""
        _check_depth(depth, self._next.place)
        left = self._operand(depth)
        while (binding := _BINDING.get(self._next.kind, 0)) > least:
            sign = self._take()
            right = self._expression(binding - (sign.kind == "^"), depth + 1)
            left = _joined(sign.kind, sign.place, left, right)
            if sign.kind in COMPARISONS and self._next.kind in COMPARISONS:
                raise FormulaError(tr("two comparisons are chained. Write 1 < a and a < 5"), self._next.place)
        return left

    def _operand(self, depth: int) -> Node:
        kind, place, text, *_ = token = self._take()
        if kind == "word" and self._next.kind == "(":
            return self._call(token, depth)
        if kind in ("number", "text", "column", "word"):
            return token._replace(kind="column") if kind == "word" else token
        if kind in ("not", "-"):
            inner = self._expression(_NOT if kind == "not" else _MINUS, depth + 1)
            return _joined("not" if kind == "not" else "negative", place, inner)
        if kind == "(":
            return self._closed(self._expression(0, depth + 1))
        lacks_value = tr("a value is missing before {text}", text=quoted(text)) if text else tr("a value is missing")
        raise FormulaError(_HINTS[kind]() if kind in _HINTS and kind not in (",", ")") else lacks_value, place)

    def _closed(self, node: Node) -> Node:
        if self._next.kind != ")":
            raise self._unexpected()
        self._take()
        return node

    def _call(self, word: Node, depth: int) -> Node:
        if (name := word.text.lower()) not in FUNCTIONS:
            offered = listed(get_close_matches(name, FUNCTIONS, 1) or FUNCTIONS, 20, "or")
            text = Later("there is no function {name}. Try {functions}")
            raise FormulaError(text(name=quoted(shortened(word.text, 40)), functions=offered), word.place)
        parts: list[Node] = []
        while not parts or self._next.kind == ",":
            self._take()
            parts.append(self._expression(0, depth + 1))
        node, function = self._closed(_joined(name, word.place, *parts)), FUNCTIONS[name]
        if not function.fewest <= len(parts) <= function.most:
            text = Later("{function} has the wrong number of values. Write it as in {example}")
            raise FormulaError(text(function=name, example=function.example), word.place)
        return node


def parsed(formula: str) -> Node:
    if len(formula) > MAX_FORMULA_CHARACTERS:
        text = Later("The formula has {count:,} characters, and the limit is {limit:,}.")
        raise RocError(text(count=len(formula), limit=MAX_FORMULA_CHARACTERS))
    return _Parser(formula).whole()


def columns_in(tree: Node) -> Iterator[Node]:
    if tree.kind == "column":
        yield tree
    for part in tree.parts:
        yield from columns_in(part)


def equalities(tree: Node) -> Iterator[tuple[Node, Node]]:
    """Each column that is compared by = or != with a number or a text, and that value."""
    if tree.kind in ("=", "!="):
        for column, value in (tree.parts, tree.parts[::-1]):
            if column.kind == "column" and value.kind in ("number", "text"):
                yield column, value
    for part in tree.parts:
        yield from equalities(part)


def name_in_formula(name: str) -> str:
    is_plain = re.fullmatch(_WORD, name) and name.lower() not in _KEYWORDS
    return name if is_plain else "[" + name.replace("]", "]]") + "]"


def text_in_formula(text: str) -> str:
    return text if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", text) else '"' + text.replace('"', '""') + '"'
