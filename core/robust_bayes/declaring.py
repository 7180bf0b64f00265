"""An option is declared once. Its check, its flag, its help and its line in a log all follow from that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, fields
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, cast, get_args, get_origin

import msgspec
import numpy as np

from .errors import RocError
from .messages import Later, tr
from .phrases import listed

_KINDS = {bool: Later("True or False"), int: Later("a whole number"), float: Later("a number"), str: Later("text")}


class Option(NamedTuple):
    """A value is of type `item`, or is a list of such, under as many levels of names as it has `keys`."""

    name: str
    type: Any
    item: Any
    keys: int
    is_list: bool
    default: Any
    title: Later
    help: str = ""
    limits: tuple[float, float] | None = None
    flag: str | None = ""  # where it is not the name; None for no flag
    metavar: str = ""
    switches: Mapping[str, str] = {}  # the values that have a flag of their own
    words: Mapping[str, str] = {}  # and those that go by a word

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.item) if get_origin(self.item) is Literal else ()

    def entries(self, value: Any) -> Iterator[tuple[Any, ...]]:
        """Flatten a value into tuples of its keys and one item."""
        if isinstance(value, Mapping):
            yield from ((key, *rest) for key, inner in value.items() for rest in self.entries(inner))
        else:
            yield from ((item,) for item in (value if isinstance(value, tuple) else [value]))

    def checked(self, given: Any) -> Any:
        try:
            value = msgspec.convert(self._plain(given, self.keys), self.type)
        except msgspec.ValidationError:
            kind = _KINDS.get(self.item) or self.item.__name__
            kind = tr("one of {choices}", choices=listed(self.choices)) if self.choices else kind
            kind = tr("a dictionary with {kind_of_value} for each name", kind_of_value=kind) if self.keys else kind
            text = Later("The option {name} is {value}, but must be {kind_of_value}.")
            raise RocError(text(name=self.name, value=repr(given), kind_of_value=kind)) from None
        if self.limits:
            for *_, number in self.entries(value):
                check_range(self.title(), number, *self.limits)
        return value

    def _plain(self, value: Any, keys: int) -> Any:
        """Accept numpy's numbers, 3.0 for 3, a number for a label, or one value for a list."""
        if keys and hasattr(value, "items"):
            return {str(key): self._plain(inner, keys - 1) for key, inner in value.items()}
        if self.is_list and value is not None:
            is_many = isinstance(value, Iterable) and not isinstance(value, str)
            return [self._plain_item(item) for item in (value if is_many else [value])]
        return self._plain_item(value)

    def _plain_item(self, value: Any) -> Any:
        is_truth = isinstance(value, bool | np.bool_)
        is_number = isinstance(value, Real) and not is_truth
        fits = {bool: is_truth, int: is_number and value % 1 == 0, float: is_number, str: is_number or is_truth}
        return self.item(value) if fits.get(self.item) else str(value) if isinstance(value, str) else value


def option(default: Any, title: Later, help: str = "", **more: Any) -> Any:
    """A dataclass field. `more` are further fields of `Option`."""
    about = {"option": {"default": default, "title": title, "help": help, **more}}
    return field(default_factory=dict, metadata=about) if default == {} else field(default=default, metadata=about)


@cache
def options_of(group: type) -> dict[str, Option]:
    options = {}
    for member in fields(cast(Any, group)):
        item, wrappers = member.type, []
        while get_origin(item) in (Union, UnionType, Mapping, tuple):
            wrappers.append(get_origin(item))
            item = [inner for inner in get_args(item) if inner not in (NoneType, ...)][-1]
        if about := member.metadata.get("option"):
            shape = member.type, item, wrappers.count(Mapping), tuple in wrappers
            options[member.name] = Option(member.name, *shape, **about)
    return options


def changed(options: Any) -> list[tuple[Option, Any]]:
    """The options that are not at their defaults, with their values."""
    values = ((declared, getattr(options, name)) for name, declared in options_of(options.__class__).items())
    return [(declared, value) for declared, value in values if value != declared.default]


def check_range(title: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        text = Later("The {option} is {value}, but must be from {least:,} to {most:,}.")
        if most == np.inf:
            text = Later("The {option} is {value}, but must be at least {least:,}.")
        raise RocError(text(option=title, value=value, least=least, most=most))


class Options:
    """A frozen dataclass of options, which are checked as it is made."""

    def __post_init__(self) -> None:
        group: type = type(self)
        for name, declared in options_of(group).items():
            if getattr(self, name) is not declared.default:
                object.__setattr__(self, name, declared.checked(getattr(self, name)))
        self._check()

    def _check(self) -> None:
        """Validate constraints between options."""
