"""The `.roc` file around a model's document: versioned JSON, data only. docs/file-format.md describes it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..errors import RocError
from ..limits import MAX_MODEL_BYTES, require_memory
from ..messages import Later, tr
from ..phrases import quoted
from ..tables import File, explained, sha256
from ..version import __version__
from .atomic import write_bytes
from .choices_document import plain
from .documents import Document, TooNew, as_type, in_latest_version, parse_json, require

FORMAT = "roc"
_PARSED_BYTES_PER_BYTE = 12
Loaded = TypeVar("Loaded")


def checksum(content: Any) -> str:
    return sha256([json.dumps(content, separators=(",", ":"), sort_keys=True).encode()])


def write_model_file(kind: str, version: int, document: Document, path: Path, inputs: Iterable[Path]) -> None:
    body = plain(document)
    header = {"format": FORMAT, "version": version, "written_by": __version__, "kind": kind, "sha256": checksum(body)}
    content = json.dumps(header | {"model": body}, separators=(",", ":"), allow_nan=False).encode()
    if len(content) > MAX_MODEL_BYTES:
        text = Later(
            "This model would take {size:,} MiB, past the limit of {limit} MiB. Learn it with fewer attributes "
            "or imputations."
        )
        raise RocError(text(size=len(content) >> 20, limit=MAX_MODEL_BYTES >> 20))
    write_bytes(path, content + b"\n", inputs)


def looks_like_model(path: Path) -> bool:
    return path.suffix.lower() == ".roc"


def read_model_file(
    file: File, documents: Mapping[str, Sequence[type[Document]]], restore: Callable[[str, Any], Loaded]
) -> Loaded:
    """`documents` has each kind's versions, and `restore` makes the model of a kind and its document."""
    path = file.path
    with explained(path), file.open() as stream:
        if file.size > MAX_MODEL_BYTES + 1:
            text = Later("{file} is too large for a saved model: the limit is {limit} MiB.")
            raise RocError(text(file=path.name, limit=MAX_MODEL_BYTES >> 20))
        require_memory(file.size * _PARSED_BYTES_PER_BYTE)
        content = stream.read(MAX_MODEL_BYTES + 1)
    try:
        saved = parse_json(content)
        require(isinstance(saved, dict) and saved.get("format") == FORMAT, tr("it does not say that it is one"))
        kind = as_type(str, saved.get("kind"))
        if kind not in documents:
            raise TooNew(tr("a format that this one does not know ({kind})", kind=quoted(kind)))
        model = restore(kind, in_latest_version(documents[kind], saved.get("version"), saved.get("model")))
        is_intact = saved.get("sha256") == checksum(saved["model"])
        require(is_intact, tr("it was edited after it was saved, and no longer matches its checksum"))
    except TooNew as error:
        raise error.of_file(path.name) from None
    except RocError as error:
        text = Later("{file} is damaged, or is not a saved RoC classifier: {fault}.")
        raise RocError(text(file=path.name, fault=str(error).rstrip("."))) from None
    return model
