"""A saved document is a type of its own, apart from the working objects, and each format version has one.

A released type never changes. Its successor is a new type, which the old one's `upgraded` makes.
"""

import json
import sys
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from ..arrays import Ints
from ..errors import RocError
from ..messages import Later, tr
from ..phrases import shortened

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
Number = Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
T = TypeVar("T")


class Document(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def upgraded(self) -> "Document":
        """The same content in the next format version."""
        raise NotImplementedError


class TooNew(RocError):
    """A later release wrote the file."""

    def of_file(self, name: str) -> RocError:
        text = Later("{file} was saved by a newer RoC, in {format}. Install the newer RoC to open it.")
        return RocError(text(file=name, format=self))


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise RocError(tr("it is nested too deeply")) from None
    except ValueError as error:
        raise RocError(tr("it is cut short, or is not JSON ({error})", error=error)) from None


def as_type(kind: type[T], content: Any) -> T:
    try:
        return msgspec.convert(content, kind)
    except msgspec.ValidationError as error:
        raise RocError(shortened(str(error), 200)) from None


def in_latest_version(versions: Sequence[type[Document]], version: object, content: Any) -> Any:
    """Check `content` as a document of its own version, and take it through each later one."""
    number = as_type(int, version)
    require(number >= 1, tr("there is no format version {number}", number=number))
    if number > len(versions):
        text = Later("format version {version}; this one reads up to version {latest}")
        raise TooNew(text(version=number, latest=len(versions)))
    document = as_type(versions[number - 1], content)
    for _ in versions[number:]:
        document = document.upgraded()
    return document


def require(holds: object, fault: str) -> None:
    if not holds:
        raise RocError(fault)


def array_of(numbers: Sequence[Any], shape: tuple[int, ...], dtype: type = np.float64) -> Ints:
    rows = numbers if len(shape) == 2 else ()
    fits = len(numbers) == shape[0] and all(len(row) == shape[1] for row in rows)
    require(fits, tr("some of its numbers have the wrong size"))
    return np.array(numbers, dtype)
