"""An option's command-line flag: adding it to a parser, reading it, and writing it back.

A value under one name is `--flag NAME=VALUE`, and under more `--flag NAME NAME VALUE`. A column is one such name.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..choices import Choices
from ..declaring import Option, options_of
from ..errors import RocError
from ..messages import Later, tr
from ..options import ColumnOptions
from ..phrases import number_text, quoted
from ..tables import normalized
from .shell import Flag


class OptionFlag(NamedTuple):
    option: Option
    by_column: bool = False

    @property
    def name(self) -> str:
        return self.option.flag or self.option.name.replace("_", "-")

    @property
    def _is_number_list(self) -> bool:
        return self.option.is_list and self.option.item is float

    def add_to(self, group: Any) -> None:
        option, flag, title = self.option, f"--{self.name}", self.option.title.english
        about = f"{title}: {option.help}" if option.help else title
        if option.default and option.item is not bool:
            about += f"; default {self.text(option.default)}"
        for value, switch in option.switches.items():
            group.add_argument(f"--{switch}", action="append", metavar="COL", help=f"{title}: {value}")
        if option.flag is None:
            return
        if option.item is bool and not self.by_column:
            action = "store_true" if option.default is False else argparse.BooleanOptionalAction
            group.add_argument(flag, action=action, default=None, help=about)
            return
        value = option.metavar or "|".join(option.choices) or {bool: "", str: "TEXT"}.get(option.item, "N")
        parts = ["COL", *value.split()] if self.by_column else value.split()
        if len(parts) < 3:
            group.add_argument(flag, action="append", help=about, metavar="=".join(parts))
        else:
            group.add_argument(flag, action="append", help=about, metavar=tuple(parts), nargs=len(parts))

    def read(self, given: Mapping[str, Any], columns: Sequence[str] = ()) -> Iterator[tuple[Sequence[str], Any]]:
        """Each value that was given, after the names that lead to it."""
        parsed = None if self.option.flag is None else given.get(self.name.replace("-", "_"))
        uses: list[Any] = [parsed] if isinstance(parsed, bool) else parsed or []
        depth = self.option.keys + self.by_column  # how many names precede the value
        for words in uses:
            if self.option.item is bool:
                yield ([words], True) if self.by_column else ([], words)
            else:
                *names, text = words if depth > 1 else self._split(words, columns) if depth else [words]
                yield names, self.value(text)
        for value, switch in self.option.switches.items():
            yield from (([column], value) for column in given.get(switch.replace("-", "_")) or ())

    def _split(self, text: str, columns: Sequence[str]) -> Sequence[str]:
        if not self.by_column:  # the side that is text may hold an equals sign
            return (text.partition if self.option.item is str else text.rpartition)("=")[::2]
        return ("", text) if self.name == "missing" and "=" not in text else name_and_value(self.name, text, columns)

    def value(self, text: str) -> Any:
        item = self.option.item
        if item is bool:
            return {"true": True, "false": False}.get(text.lower(), text)
        if item not in (int, float):
            return text
        if text == "none" and self.option.default is not None:
            return None
        try:
            return tuple(map(float, text.split(","))) if self._is_number_list else item(text)
        except ValueError:
            error = (
                Later("--{flag} needs a whole number, not {text}.")
                if item is int
                else Later("--{flag} needs a number, not {text}.")
            )
            raise RocError(error(flag=self.name, text=quoted(text))) from None

    def text(self, value: Any) -> str:
        if isinstance(value, tuple):
            return ",".join(map(self.text, value))
        word = {meant: word for word, meant in self.option.words.items()}.get(value)
        return word or (number_text(value) if isinstance(value, float) else "none" if value is None else str(value))

    def words(self, value: Any, *column: str) -> Iterator[str]:
        if self.option.switches and value in self.option.switches:
            yield from (Flag(f"--{self.option.switches[value]}"), *column)
        elif self.option.item is bool:
            yield from (Flag(f"--{self.name}" if value else f"--no-{self.name}"), *column)
        else:
            for *names, item in [(value,)] if self._is_number_list else self.option.entries(value):
                parts = [*column, *names, self.text(item)]
                yield from (Flag(f"--{self.name}"), *(["=".join(parts)] if len(parts) < 3 else parts))


def flags_of(group: type, *only: str) -> list[OptionFlag]:
    chosen = (option for name, option in options_of(group).items() if name in only or not only)
    return [OptionFlag(option, group is ColumnOptions) for option in chosen]


def flags_of_choice(name: str) -> list[OptionFlag]:
    """The flags of a `Choices` field: one option, or a group."""
    return flags_of(Choices, name) if name in options_of(Choices) else flags_of(type(getattr(Choices(), name)))


def name_and_value(flag: str, text: str, known: Sequence[str]) -> tuple[str, str]:
    """Split NAME=VALUE, where either may hold an equals sign."""
    splits = [(text[:at], text[at + 1 :]) for at, char in enumerate(text) if char == "="]
    if not splits:
        raise RocError(tr("--{flag} takes NAME=VALUE, not {text}.", flag=flag, text=quoted(text)))
    names = set(map(normalized, known)) if len(splits) > 1 else ()
    return next((pair for pair in reversed(splits) if normalized(pair[0]) in names), splits[0])
