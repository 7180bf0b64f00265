"""Measuring, cutting and wrapping text in which Chinese characters take two columns, and need no space to break."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

from ..phrases import abridged_apart

# Each stands for the second column of a wide character. `textwrap` takes the first for a space.
_BREAK, _FILLER = "\v", "\N{WORD JOINER}"
_UNMARKED = dict.fromkeys(map(ord, _BREAK + _FILLER))
_NO_BREAK = re.compile(f"(?<=[（《「『【]){_BREAK}|{_BREAK}(?=[，。、；：？！）》」』】”’…,.;:?!)])")  # noqa: RUF001


def _marked(text: str, mark: str = _FILLER) -> str:
    return text if text.isascii() else "".join(char + mark * (east_asian_width(char) in "WF") for char in text)


def width_of(text: str) -> int:
    return len(_marked(text))


def padded(text: str, width: int, align: str = "<") -> str:
    return f"{text:{align}{width - width_of(text) + len(text)}}"


def fitted_apart(texts: Sequence[str], width: int) -> list[str]:
    """`abridged_apart`, by columns."""
    return [text.replace(_FILLER, "") for text in abridged_apart(list(map(_marked, texts)), width)]


def fitted(text: str, width: int) -> str:
    return fitted_apart([text], width)[0]


def wrapped(line: str, width: int, **options: Any) -> str:
    marked = _NO_BREAK.sub(_FILLER, _marked(line, _BREAK))
    width -= marked != line  # the mark at the end of a line is not counted
    return textwrap.fill(marked, width, replace_whitespace=False, **options).translate(_UNMARKED)
