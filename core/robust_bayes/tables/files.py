"""A file to read. Readers go over one several times, so what comes from a pipe is kept in memory."""

import errno
import gzip
import hashlib
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import RocError
from ..limits import MAX_HELD_BYTES, MAX_PIPE_BYTES, MIB, require_memory
from ..messages import Later, tr
from ..progress import Progress

STANDARD_INPUT = Path("-")
_GZIP = 31  # zlib's `wbits` for gzip


class Packed(NamedTuple):
    """A file's content as a project holds it, in gzip form."""

    zipped: bytes
    size: int
    sha256: str

    @classmethod
    def of(cls, file: "File", progress: Progress) -> "Packed":
        with explained(file.path):
            if file.size > MAX_HELD_BYTES:
                text = Later("{file} is past the limit for data inside a project, {limit:,} MiB. Link to it instead.")
                raise RocError(text(file=file.path.name, limit=MAX_HELD_BYTES // MIB))
        packer, digest, parts, size = zlib.compressobj(1, wbits=_GZIP), hashlib.sha256(), [], 0
        for chunk in file.chunks(progress, tr("Packing {file}", file=file.path.name)):
            parts.append(packer.compress(chunk))
            digest.update(chunk)
            size += len(chunk)
        return cls(b"".join([*parts, packer.flush()]), size, digest.hexdigest())

    def check(self, name: str, progress: Progress) -> None:
        """Refuse a copy that does not match its checksum, unpacking a piece at a time."""
        digest = hashlib.sha256()
        with suppress(OSError, EOFError, zlib.error), gzip.GzipFile(fileobj=io.BytesIO(self.zipped)) as stream:
            while stream.tell() <= self.size and (chunk := stream.read(4 * MIB)):
                progress(tr("Checking {name}", name=name), min(stream.tell() / max(self.size, 1), 1))
                digest.update(chunk)
            if digest.hexdigest() == self.sha256 and stream.tell() == self.size:
                return
        raise RocError(tr("The project's copy of {name} is damaged: it does not match its checksum.", name=name))

    def unpacked(self, name: str) -> bytes:
        require_memory(2 * self.size)
        unpacker = zlib.decompressobj(_GZIP)
        with suppress(zlib.error):
            content = unpacker.decompress(self.zipped, self.size + 1)
            if unpacker.eof and len(content) == self.size:
                return content
        raise RocError(tr("The project's copy of {name} is damaged.", name=name))


Held = Mapping[Path, Packed]
"""A project's files, by their original paths."""


class File(NamedTuple):
    """A file on disk or in memory. One from a project finds its neighbours `among` the project's files."""

    path: Path
    piped: bytes | None = None
    among: Held | None = None

    @classmethod
    def held_or_at(cls, path: Path, held: Held) -> "File":
        return cls(path, held[path].unpacked(path.name), held) if path in held else cls.at(path)

    def beside(self, name: str) -> "File | None":
        path = self.path.with_name(name)
        if self.among is None:
            return File(path) if path.is_file() else None
        return File.held_or_at(path, self.among) if path in self.among else None

    @classmethod
    def at(cls, path: Path) -> "File":
        with explained(path):
            if path == STANDARD_INPUT and sys.stdin and not path.exists():
                return cls(path, _drained(sys.stdin.buffer))
            with path.open("rb") as stream:
                return cls(path, None if stream.seekable() else _drained(stream))

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.piped is None else len(self.piped)

    def open(self) -> io.BufferedReader:
        return self.path.open("rb") if self.piped is None else io.BufferedReader(io.BytesIO(self.piped))

    def checksum(self, progress: Progress) -> str:
        return sha256(self.chunks(progress, tr("Taking the checksum of {file}", file=self.path.name)))

    def chunks(self, progress: Progress, activity: str) -> Iterator[bytes]:
        with explained(self.path), self.open() as stream:
            size = max(self.size, 1)
            while chunk := stream.read(4 * MIB):
                progress(activity, stream.tell() / size)
                yield chunk


def sha256(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def _drained(stream: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while content.write(stream.read(16 * MIB)):
        if content.tell() > MAX_PIPE_BYTES:
            text = Later("The limit for data from a pipe is {limit:,} MiB. Save it as a file first.")
            raise RocError(text(limit=MAX_PIPE_BYTES // MIB))
        require_memory(16 * MIB)
    return content.getvalue()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.EINVAL):  # to Windows, a name with a wildcard is invalid
            raise RocError(
                tr("There is no file {path}: it was not found. Check the name and the folder.", path=path)
            ) from None
        cause = tr("it is a folder") if os.path.isdir(path) else error.strerror or str(error)  # noqa: PTH112 (never raises)
        raise RocError(tr("Cannot read {path}: {cause}.", path=path, cause=cause)) from None
