"""The `.rocp` file: a ZIP archive of a project's document and its data. Nothing in it is run, or written to disk."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..errors import RocError
from ..limits import MAX_PROJECT_BYTES, MAX_PROJECT_CHOICES_BYTES, MIB, require_memory
from ..messages import Later, tr
from ..tables import explained, sha256
from ..version import __version__
from .atomic import replacing
from .documents import TooNew, in_latest_version, parse_json, require
from .project_document import ProjectV1, ProjectV2, ProjectV3

FORMAT = "roc-project"
_VERSIONS = (ProjectV1, ProjectV2, ProjectV3)
_DOCUMENT = "project.json"


class Archive(NamedTuple):
    project: ProjectV3
    members: Mapping[str, bytes]
    written_by: object = __version__
    stamp: str = ""  # the document's checksum, which any save of other work changes


def looks_like_project(path: Path) -> bool:
    return path.suffix.lower() == ".rocp"


def write_project_file(archive: Archive, path: Path, inputs: Iterable[Path]) -> str:
    """Write the archive, and return its stamp."""
    header = {"format": FORMAT, "version": len(_VERSIONS), "written_by": archive.written_by}
    document = json.dumps(header | {"project": msgspec.to_builtins(archive.project)}).encode()
    members = {_DOCUMENT: document, **archive.members}
    if len(document) > MAX_PROJECT_CHOICES_BYTES:
        limit = MAX_PROJECT_CHOICES_BYTES // MIB
        raise RocError(tr("The choices and results are past a project's limit, {limit} MiB.", limit=limit))
    if sum(map(len, members.values())) > MAX_PROJECT_BYTES - 64 * MIB:  # which leaves room for the directory
        limit = MAX_PROJECT_BYTES // MIB
        raise RocError(tr("The data is past a project's limit, {limit:,} MiB. Link to it instead.", limit=limit))
    with replacing(path, inputs) as file, zipfile.ZipFile(file, "w") as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content)
    return sha256([document])


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except TooNew as error:
        raise error.of_file(path.name) from None
    except RocError as error:
        text = tr("{file} is damaged, or is not a RoC project: {fault}.", file=path.name, fault=str(error).rstrip("."))
        raise RocError(text) from None


def read_project_file(path: Path, with_data: bool = True) -> Archive:
    with explained(path), path.open("rb") as file:
        if (size := path.stat().st_size) > MAX_PROJECT_BYTES:
            text = Later("{file} is too large for a project: the limit is {limit:,} MiB.")
            raise RocError(text(file=path.name, limit=MAX_PROJECT_BYTES // MIB))
        require_memory(size if with_data else 0)
        with refusing_damage(path):
            members = _members(file, size, with_data)
            saved = parse_json(document := members.pop(_DOCUMENT))
            require(isinstance(saved, dict) and saved.get("format") == FORMAT, tr("it does not say that it is one"))
            project = in_latest_version(_VERSIONS, saved.get("version"), saved.get("project"))
    return Archive(project, members, saved.get("written_by"), sha256([document]))


def _members(file: Any, size: int, with_data: bool) -> dict[str, bytes]:
    """Read the members, checking their CRCs. They must be uncompressed, so that the file's size bounds theirs."""
    try:
        with zipfile.ZipFile(file) as packed:
            entries = {entry.filename: entry for entry in packed.infolist()}
            require(_DOCUMENT in entries, tr("it has no {part}", part=_DOCUMENT))
            is_plain = all(entry.compress_type == zipfile.ZIP_STORED for entry in entries.values())
            claimed = sum(max(entry.file_size, entry.compress_size) for entry in entries.values())
            require(is_plain and claimed <= size, tr("its parts were packed anew, or claim more room than it has"))
            is_small = entries[_DOCUMENT].file_size <= MAX_PROJECT_CHOICES_BYTES
            require(is_small, tr("its choices are past the limit, {size} MiB", size=MAX_PROJECT_CHOICES_BYTES // MIB))
            return {name: packed.read(entry) for name, entry in entries.items() if with_data or name == _DOCUMENT}
    except RocError:
        raise
    except (zipfile.BadZipFile, EOFError, OSError, ValueError, RuntimeError, OverflowError) as error:
        raise RocError(tr("it is cut short, or a part of it has changed ({error})", error=error)) from None
