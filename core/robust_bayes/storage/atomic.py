"""Writing a file so that a failure at any moment leaves the earlier one whole."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import RocError
from ..messages import Later, tr

_CAUSES = {
    errno.ENOSPC: Later("the disk is full. Free some space, or choose another disk"),
    errno.ENOENT: Later("its folder does not exist"),
    errno.ENOTDIR: Later("a part of its path is a file, not a folder"),
    errno.ELOOP: Later("it is a link that leads back to itself"),
    errno.EROFS: Later("the folder is read-only. Choose another"),
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM, errno.EBUSY),
        Later(
            "permission was denied. The folder or the file is read-only, or another program, such as Excel, has it open"
        ),
    ),
}


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, a path that cannot be written."""
    for source in inputs:
        with suppress(OSError):
            if path.samefile(source):
                raise RocError(
                    tr("{path} is an input of this run, and is never overwritten. Choose another name.", path=path)
                )
    with _explained(path):
        if path.is_dir():
            raise RocError(tr("Cannot write {path}: it is a folder. Give a file name.", path=path))
        if is_stream(path):
            return
        # Only trying tells what permissions, a share or another program's lock will allow.
        with suppress(FileNotFoundError):
            path.open("r+b").close()
        _probe(real_path(path))


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be created or written to."""
    with _explained(folder):
        nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
        _probe(nearest / "plot")


def _probe(target: Path) -> None:
    temporary = _temporary_beside(target)
    temporary.touch(exist_ok=False)
    temporary.unlink()


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, which has no earlier content to keep."""
    return path.exists() and not path.is_file()


def real_path(path: Path) -> Path:
    """Resolve links. Unlike `Path.resolve`, this does not raise at a loop."""
    return Path(os.path.realpath(path))


def _temporary_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is wholly on the disk."""
    check_destination(path, inputs)
    with _explained(path):
        if is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        target = real_path(path)
        temporary = _temporary_beside(target)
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
        raise RocError(tr("Cannot write {path}: {cause}. Nothing was lost.", path=path, cause=cause)) from None
