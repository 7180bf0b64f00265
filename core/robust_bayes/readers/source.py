"""A file as a stream of bytes: unzipped if it is gzip, and for text, as UTF-8."""

import codecs
import gzip
import io
import locale
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from .. import limits
from ..errors import RocError
from ..messages import tr
from ..options import ReadOptions
from ..phrases import named, quoted
from ..progress import Progress, silent
from ..tables import STANDARD_INPUT, File, normalized

_CHUNK = 2**20
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGE = r"cp(125[0-8]|874|932|936|949|950|850|437)|mac-roman|iso-?8859-([1-9]|15)"


class Expected(NamedTuple):
    """What the training file was like, which settles the guesses that a file to classify leaves open."""

    reading: ReadOptions = ReadOptions()
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    file: File
    options: ReadOptions
    expected: Expected = field(default_factory=Expected)
    progress: Progress = silent
    guesses: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return "standard input" if self.file.path == STANDARD_INPUT else self.file.path.name

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def report(self, done: float) -> None:
        self.progress(tr("Reading {name}", name=self.name), done)

    def sheets_to_try(self, sheets: tuple[str, ...]) -> list[str]:
        """The requested sheet, by name or number; or else all, with the training file's first."""
        wanted = self.options.sheet
        if wanted is None:
            return sorted(sheets, key=lambda sheet: sheet != self.expected.reading.sheet)
        numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        chosen = {**numbered, **{normalized(sheet): sheet for sheet in sheets}}.get(normalized(wanted))
        if chosen is None:
            text = tr(
                "There is no sheet {sheet} in {file}. Its sheets are {sheets}.",
                sheet=quoted(wanted),
                file=self.name,
                sheets=named(sheets, 20),
            )
            raise RocError(text)
        return [chosen]

    def chunks(self) -> Iterator[bytes]:
        size = max(self.file.size, 1)
        with self.file.open() as file:
            zipped = is_gzip(file)
            stream = gzip.GzipFile(fileobj=file) if zipped else file
            total = 0
            try:
                while chunk := stream.read(_CHUNK if zipped else _to_a_line_end(file)):
                    total += len(chunk)
                    if zipped:
                        self._check_expansion(total, file.tell())
                    self.report(file.tell() / size)
                    yield chunk
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise RocError(tr("{name} is a damaged gzip file ({error}).", name=self.name, error=error)) from None

    def _check_expansion(self, unzipped: int, zipped: int) -> None:
        allowed = max(limits.GZIP_RATIO_APPLIES_FROM, limits.MAX_GZIP_RATIO * zipped)
        if unzipped > min(allowed, limits.MAX_GZIP_BYTES):
            text = tr(
                "{file} expands past the limit for compressed files ({ratio} times its size, or {size} GiB). If it "
                "really is data, unzip it first.",
                file=self.name,
                ratio=limits.MAX_GZIP_RATIO,
                size=limits.MAX_GZIP_BYTES >> 30,
            )
            raise RocError(text)

    @property
    def encoding(self) -> str:
        """The given encoding, or else chardet's guess once reading has met more than plain ASCII."""
        return self.options.encoding or self.guesses.get("encoding", "utf-8")

    def utf8_chunks(self) -> Iterator[bytes]:
        """The text in UTF-8, each chunk ending at the end of a line."""
        decoder, rest = codecs.getincrementaldecoder(self.encoding)(), b""
        for index, raw in enumerate(self.chunks()):
            is_plain = raw.isascii() and b"\0" not in raw
            if not (is_plain or self.options.encoding or self.guesses):
                self.guesses["encoding"] = _detected(raw, self.expected.reading.encoding)
                decoder = codecs.getincrementaldecoder(self.encoding)()
            is_utf8 = is_plain and self.encoding == "utf-8" and not decoder.getstate()[0]
            chunk = raw if is_utf8 else decoder.decode(raw).encode()
            if index == 0:
                chunk = chunk.removeprefix(codecs.BOM_UTF8)
            if not is_utf8 and b"\0" in chunk:
                raise RocError(
                    tr("{name} is not a table that RoC can read: it holds binary data, not text.", name=self.name)
                )
            end = (chunk.rfind(b"\n") + 1) or (chunk.rfind(b"\r", 0, -1) + 1)
            if end:
                yield b"".join((rest, memoryview(chunk)[:end])) if rest else chunk[:end]
                rest = b""
            rest += chunk[end:]
            if len(rest) > limits.MAX_LINE_BYTES:
                size = limits.MAX_LINE_BYTES >> 20
                raise RocError(tr("A line of {file} is longer than the limit, {size} MiB.", file=self.name, size=size))
        if rest := rest + decoder.decode(b"", final=True).encode():
            yield rest

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(lines_of, self.utf8_chunks()))


def _detected(sample: bytes, expected: str | None) -> str:
    import chardet

    # Offered every code page, chardet misreads a fifth of short Western files. Excel uses the system's.
    pages = (expected,) if re.fullmatch(_CODE_PAGE, expected or "") else ("cp1252", locale.getencoding())
    offered = [*_UNICODE, *(page for page in pages if page and re.fullmatch(_CODE_PAGE, page))]
    text = re.sub(rb"^[ -~]{2}", b"  ", sample)  # or a first name such as BMI would pass for a bitmap's signature
    guess = chardet.detect(text, max_bytes=len(text), include_encodings=offered, compat_names=False)
    return (guess["encoding"] or "utf-8").removesuffix("-sig")  # it has no name for binary data


def is_gzip(file: io.BufferedReader) -> bool:
    return file.peek(2).startswith(b"\x1f\x8b")


def lines_of(chunk: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(chunk), "utf-8", newline="")


def _to_a_line_end(file: IO[bytes]) -> int:
    """The size of the next chunk. One that ends with a line need not be cut and copied."""
    start = file.tell()
    file.seek(start + _CHUNK)
    size = _CHUNK + len(file.readline(_CHUNK // 16))
    file.seek(start)
    return size
