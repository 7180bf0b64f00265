"""Writing a file so that a failure at any moment leaves the earlier one whole."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import RocError

_CAUSES = {
    errno.ENOSPC: "the disk is full. Free some space, or choose another disk",
    errno.ENOENT: "its folder does not exist",
    errno.EROFS: "the folder is read-only. Choose another",
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM, errno.EBUSY),
        "permission was denied. The folder or the file is read-only, or another program, such as Excel, has it open",
    ),
}


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, what could never be written."""
    for source in inputs:
        with suppress(OSError):
            if path.samefile(source):
                raise RocError(f"{path} is an input of this run, and is never overwritten. Choose another name.")
    with _explained(path):
        if path.is_dir():
            raise RocError(f"Cannot write {path}: it is a folder. Give a file name.")
        path.resolve().parent.stat()
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "")


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is wholly on the disk."""
    check_destination(path, inputs)
    with _explained(path):
        if path.exists() and not path.is_file():  # a pipe or a device has nothing to keep
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        temporary = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
        try:
            with temporary.open("xb") as file:
                with suppress(OSError):
                    shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_bytes(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    with replacing(path, inputs) as file:
        file.write(content)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or error
        raise RocError(f"Cannot write {path}: {cause}. Nothing was lost.") from None
