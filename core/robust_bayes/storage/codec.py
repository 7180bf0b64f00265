"""Frozen dataclasses to JSON and back.

The type that the caller expects drives the decoding: nothing in a document chooses what is built.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from ..arrays import Floats
from ..errors import RocError
from ..phrases import quoted

T = TypeVar("T")

_LARGEST_COUNT = 2**53


def _saved_fields(kind: Any) -> list[Field[Any]]:
    return [item for item in fields(kind) if item.metadata.get("saved", True)]


def encode(value: Any) -> Any:
    if is_dataclass(value):
        return {item.name: encode(getattr(value, item.name)) for item in _saved_fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    return [encode(item) for item in value] if isinstance(value, tuple | list) else value


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise RocError("it is nested too deeply") from None
    except ValueError as error:
        raise RocError(f"it is cut short, or is not JSON ({error})") from None


def decode(kind: type[T], document: Any, where: str) -> T:
    return cast(T, _decode(kind, document, where))


def _decode(kind: Any, value: Any, where: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (only,) = (option for option in arguments if option is not NoneType)
        return None if value is None else _decode(only, value, where)
    if is_dataclass(kind) and isinstance(value, dict):
        return _dataclass(kind, value, where)
    if origin is np.ndarray and isinstance(value, list):
        return _array(value, kind == Floats, where)
    if origin is tuple and isinstance(value, list):
        return tuple(_decode(arguments[0], item, f"{where}[{index}]") for index, item in enumerate(value))
    if origin is Mapping and isinstance(value, dict):
        return {_decode(str, key, where): _decode(arguments[1], item, f"{where}.{key}") for key, item in value.items()}
    if origin is Literal and value in arguments:
        return value
    if kind is float and ((type(value) is float and math.isfinite(value)) or _is_count(value)):
        return float(value)
    if (kind is int and _is_count(value)) or (kind is bool and type(value) is bool):
        return value
    if kind is str and type(value) is str:
        return value
    raise RocError(f"{quoted(where)} has a value of the wrong kind")


def _is_count(value: object) -> bool:
    return type(value) is int and abs(value) < _LARGEST_COUNT


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {item.name: hints[item.name] for item in _saved_fields(kind)}


def _dataclass(kind: Any, value: dict[str, Any], where: str) -> Any:
    types = _field_types(kind)
    for name in value.keys() - types.keys():
        raise RocError(f"{quoted(f'{where}.{name}')} is not a known field")
    for item in fields(kind):
        if item.name not in value and item.default is MISSING and item.default_factory is MISSING:
            raise RocError(f"{quoted(f'{where}.{item.name}')} is absent")
    return kind(**{name: _decode(types[name], item, f"{where}.{name}") for name, item in value.items()})


def _array(value: list[Any], of_floats: bool, where: str) -> Any:
    try:
        array = np.array(value)
    except (ValueError, OverflowError):
        raise RocError(f"{quoted(where)} is not a table of numbers") from None
    if of_floats and array.dtype.kind in "if" and np.isfinite(array).all():
        return array.astype(float)
    if not of_floats and array.dtype.kind == "i" and ((array >= 0) & (array < _LARGEST_COUNT)).all():
        return array
    raise RocError(f"{quoted(where)} must hold {'finite numbers' if of_floats else 'counts'}")
