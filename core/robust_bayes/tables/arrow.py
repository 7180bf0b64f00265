"""Moving data between numpy and Arrow through their buffers.

pyarrow's own conversions import pandas, which costs more time and memory than learning Adult does.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Bools, Floats, Ints

Texts: TypeAlias = pa.Array
TEXT = pa.large_string()
PADDING = " \t\r\n\v\f\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


def use_system_memory() -> None:
    """Switch RoC's own programs from Arrow's default allocator, which retains much freed memory."""
    pa.set_memory_pool(pa.system_memory_pool())


def give_back_memory(cases: int) -> None:
    """Release freed memory after work on many cases, to lower the next step's peak."""
    if cases > 2**18:
        pa.default_memory_pool().release_unused()


def texts_of(strings: Sequence[str]) -> Texts:
    encoded = [string.encode("utf-8", "replace") for string in strings]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64, len(encoded) + 1)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(TEXT, len(encoded), buffers)


def from_numpy(values: Ints | Floats) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def to_numpy(array: pa.Array, dtype: type) -> Ints:
    """A read-only view of an Arrow array of that type, which has no nulls."""
    if len(array) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def to_mask(flags: pa.Array) -> Bools:
    return to_numpy(pc.cast(flags, pa.uint8()), np.bool_)


def take(texts: Texts, positions: Ints) -> Texts:
    return widened(texts.take(from_numpy(positions)))


def widened(texts: Texts) -> Texts:
    """The texts with 64-bit offsets. A large column may store 32-bit ones."""
    return texts if texts.type == TEXT else texts.cast(TEXT)


def distinct(texts: Texts) -> tuple[Texts, Ints]:
    """The distinct texts in order of first appearance, and the position of each text among them."""
    encoded = texts.dictionary_encode()
    return widened(encoded.dictionary), to_numpy(encoded.indices, np.int32)


def matching(texts: Texts, pattern: str) -> Bools:
    return to_mask(pc.match_substring_regex(texts, pattern))


def containing(texts: Texts, part: str) -> Bools:
    return to_mask(pc.match_substring(texts, part))


def among(texts: Texts, strings: Sequence[str]) -> Bools:
    return to_mask(pc.is_in(texts, texts_of(strings)))


def replaced(texts: Texts, pattern: str, by: str) -> Texts:
    return pc.replace_substring_regex(texts, pattern, by)


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, PADDING)


def to_floats(texts: Texts) -> Floats:
    """Parse plain numbers, or raise ValueError."""
    return to_numpy(pc.cast(texts, pa.float64()), np.float64)


def lowered(texts: Texts) -> Texts:
    """The texts, trimmed and in lower case."""
    return pc.utf8_lower(trimmed(texts))


def edges(texts: Texts) -> tuple[Ints, Ints]:
    """The offsets at which the texts start and end, and the bytes that they point into."""
    if not len(texts):
        return np.zeros(1, np.int64), np.zeros(0, np.uint8)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64 if texts.type == TEXT else np.int32, texts.offset + len(texts) + 1)
    return bounds[texts.offset :], np.frombuffer(data or b"", np.uint8)


def are_digits(characters: Ints) -> Bools:
    """Which of the bytes that `edges` gives are ASCII digits."""
    return np.less(characters - np.uint8(ord("0")), 10)  # bytes below "0" wrap round


def from_floats(numbers: Floats) -> Texts:
    return pc.cast(from_numpy(numbers), TEXT)


def joined(first: Texts, second: Texts) -> Texts:
    return pa.concat_arrays([first, second])


def positions_of(texts: Texts, part: str) -> Ints:
    """The byte at which the part first stands in each text, or -1."""
    return to_numpy(pc.find_substring(widened(texts), part), np.int64)


def cut_at(texts: Texts, cuts: Ints) -> tuple[Texts, Texts]:
    """Each text before and after its cut, which counts bytes as `edges` does."""
    bounds, data = edges(texts)
    offsets = np.append(np.column_stack([bounds[:-1], cuts]), bounds[-1]).astype(np.int64)
    halves = pa.Array.from_buffers(TEXT, 2 * len(texts), [None, pa.py_buffer(offsets), pa.py_buffer(data)])
    return take(halves, np.arange(0, len(halves), 2)), take(halves, np.arange(1, len(halves), 2))
