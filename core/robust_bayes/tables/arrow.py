"""Moving data between numpy and Arrow through their buffers.

pyarrow's own conversions import pandas, which costs more time and memory than learning Adult does.
Its functions take a tenth of such a run to load, so a few texts are handled as Python's own.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from ..arrays import Bools, Floats, Ints

Texts: TypeAlias = pa.Array
TEXT = pa.large_string()
FEW, MODERATE = 2**8, 2**15  # texts: for work that costs a microsecond each, and for lighter work


@cache
def compute() -> Any:
    """The one door to Arrow's functions, which take longer to load than Adult does to parse."""
    import pyarrow.compute

    return pyarrow.compute


def give_back_memory(cases: int) -> None:
    """After work on many cases, whose leavings would otherwise add to the next step's peak."""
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
    return to_numpy(compute().cast(flags, pa.uint8()), np.bool_)


def take(texts: Texts, positions: Ints) -> Texts:
    if len(positions) > FEW:
        return widened(texts.take(from_numpy(positions)))
    if len(texts) > FEW:
        return texts_of([texts[at].as_py() for at in positions.tolist()])
    strings = texts.to_pylist()
    return texts_of([strings[at] for at in positions.tolist()])


def widened(texts: Texts) -> Texts:
    """The texts of a large column may have narrower offsets, which nothing that is made from them keeps."""
    return texts if texts.type == TEXT else texts.cast(TEXT)


def distinct(texts: Texts) -> tuple[Texts, Ints]:
    """The distinct texts in order of first appearance, and the position of each text among them."""
    if 0 < len(texts) <= MODERATE:
        each = pa.DictionaryArray.from_arrays(from_numpy(np.arange(len(texts), dtype=np.int32)), texts, safe=False)
        encoded = pa.chunked_array([each, each[:0]]).unify_dictionaries().chunk(0)
    else:
        encoded = texts.dictionary_encode()
    return widened(encoded.dictionary), to_numpy(encoded.indices, np.int32)


def matching(texts: Texts, pattern: str) -> Bools:
    return to_mask(compute().match_substring_regex(texts, pattern))


def containing(texts: Texts, part: str) -> Bools:
    if len(texts) <= MODERATE:
        return np.array([part in text for text in texts.to_pylist()], bool)
    return to_mask(compute().match_substring(texts, part))


def among(texts: Texts, strings: Sequence[str]) -> Bools:
    if len(texts) <= FEW:
        return np.array([text in strings for text in texts.to_pylist()], bool)
    return to_mask(compute().is_in(texts, texts_of(strings)))


def replaced(texts: Texts, pattern: str, by: str) -> Texts:
    return compute().replace_substring_regex(texts, pattern, by)


def trimmed(texts: Texts) -> Texts:
    if len(texts) <= FEW:
        return texts_of([text.strip(PADDING) for text in texts.to_pylist()])
    return compute().utf8_trim(texts, PADDING)


def to_floats(texts: Texts) -> Floats:
    """Raises ValueError unless all are plain numbers."""
    bounds, characters = edges(texts)
    if len(texts) <= MODERATE and not characters[bounds[0] : bounds[-1]].tobytes().strip(b"0123456789.-"):
        return np.fromiter(map(float, texts.to_pylist()), np.float64, len(texts))
    return to_numpy(compute().cast(texts, pa.float64()), np.float64)


def lowered(texts: Texts) -> Texts:
    """In lower case, and trimmed."""
    return compute().utf8_lower(trimmed(texts))


def edges(texts: Texts) -> tuple[Ints, Ints]:
    """The offsets at which the texts start and end, and the bytes that they point into."""
    if not len(texts):
        return np.zeros(1, np.int64), np.zeros(0, np.uint8)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64 if texts.type == TEXT else np.int32, texts.offset + len(texts) + 1)[
        texts.offset :
    ]
    return bounds, np.frombuffer(data or b"", np.uint8)


PADDING = " \t\r\n\v\f\x1a\u00a0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
