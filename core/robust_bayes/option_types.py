"""Bringing an option to its declared type, so that whatever a program passes can be saved and loaded again."""

from collections.abc import Iterable, Mapping
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from .errors import RocError

_WORDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text", Mapping: "a dictionary"}


def as_type(kind: Any, value: Any, name: str) -> Any:
    if type(value) is kind:
        return value
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (only,) = (option for option in arguments if option is not NoneType)
        return None if value is None else as_type(only, value, name)
    if origin is Literal and value is not None:
        return value  # its class checks it, and names the choices
    if origin is tuple:
        items = value if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
        return tuple(as_type(arguments[0], item, name) for item in items)
    if origin is Mapping and hasattr(value, "items"):
        return {str(key): as_type(arguments[1], item, name) for key, item in value.items()}
    is_truth = type(value).__name__ == "bool"  # Python's or numpy's
    is_number = isinstance(value, Real) and not is_truth
    fits = {
        bool: is_truth,
        int: is_number and value % 1 == 0,
        float: is_number,
        str: isinstance(value, str) or is_number or is_truth,
    }
    if fits.get(kind):
        return kind(value)
    raise RocError(f"The option {name} is {value!r}, but must be {_WORDS.get(origin or kind, 'of another type')}.")
