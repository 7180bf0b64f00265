"""The entry point for reading: detects a file's format and calls its reader."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

import pyarrow as pa

from ..errors import Action, Note, Remedy, RocError
from ..limits import require_memory
from ..messages import Later, tr
from ..options import ReadOptions
from ..progress import Cancelled, Progress, silent
from ..tables import File, Held, Table, explained
from .arff import read_arff
from .c45 import names_files, read_c45
from .delimited.reader import read_delimited
from .frames import parts_in, read_arrow, read_folder, read_frame, read_parquet
from .source import Expected, Source, is_gzip
from .statistical import read_sas, read_sas_transport, read_spss, read_stata
from .tidying import total_row_notes, with_decimal_marks, with_names, without_empty_rows
from .workbook import read_workbook

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | pa.Table | Table | File"

_BINARY_FORMATS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": ("spreadsheet", read_workbook),
    rb"PAR1[^ -~\t\r\n]": ("Parquet", read_parquet),
    rb"\$FL[23]": ("SPSS", read_spss),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": ("Stata", read_stata),
    rb"HEADER RECORD\*{7}LIB": ("SAS transport", read_sas_transport),
    rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf": ("SAS", read_sas),
}
_TEXT_FORMATS = {".arff": read_arff, ".data": read_c45, ".test": read_c45}
_ARFF_START = rb"(?i)(?:\xef\xbb\xbf)?(?:\s++|%[^\r\n]*+)*+@relation\b"
_NOT_TABLES = {
    rb"\0{12}\xc2\xea\x81\x63\xb3\x14\x11\xcf": Later("a SAS catalog of formats (.sas7bcat)"),
    rb"%PDF-": Later("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": Later("a picture"),
    rb"\{\\rtf": Later("a text document"),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": Later("a web page or an XML document"),
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:': Later("a JSON document or a saved classifier"),
}


def opened(data: Data) -> Data:
    """The data in a rereadable form: a pipe is buffered."""
    if isinstance(data, str | os.PathLike) and not parts_in(Path(data)):
        return File.at(Path(data))
    return data


def files_of(path: Path, held: Held) -> list[Path]:
    """The files that reading this path would open."""
    if parts := [file for file in held if path in file.parents] or ([] if path in held else parts_in(path)):
        return parts
    siblings = map(path.with_name, names_files(path.name))
    existing = (file for file in siblings if (file in held if path in held else file.is_file()))
    return [path, *islice(existing, 1)]


def held_or_at(path: str, held: Held, progress: Progress) -> Data:
    """A project's copy of a file or a folder, if it has one."""
    place = Path(path)
    if parts := [file for file in held if place in file.parents]:
        return _finished(read_folder(place, (File.held_or_at(part, held) for part in parts), progress))
    return File.held_or_at(place, held) if place in held else path


def read_table(
    data: Data, options: ReadOptions | None = None, expected: Expected | None = None, progress: Progress = silent
) -> Table:
    if isinstance(data, Table):
        return data
    file = opened(data)
    if isinstance(file, str | os.PathLike):
        return _finished(read_folder(Path(file), map(File, parts_in(Path(file))), progress))
    if not isinstance(file, File):
        if not hasattr(data, "columns"):
            kind = type(data).__name__
            raise RocError(f"The data must be a path, a pandas DataFrame or a pyarrow Table, not {kind}.")
        return _finished(read_arrow(file) if isinstance(file, pa.Table) else read_frame(cast(Any, file)))
    source = Source(file, options or ReadOptions(), expected or Expected(), progress)
    with explained(file.path):
        table = _read_file(source)
    # What was unpacked from a project need not stay in memory.
    files = tuple(part if part.among is None else File(part.path) for part in (file, *table.files))
    table = _finished(replace(table, name=source.name, files=files))
    if source.options.sheet is not None and not table.sheets:
        table = table.noting(Note(tr("{name} is not a workbook, so it has no sheet to choose.", name=source.name)))
    return with_decimal_marks(table, source.expected.reading).noting(*total_row_notes(table))


def _finished(table: Table) -> Table:
    table = with_names(table)
    if not len(table):
        raise RocError(tr("There are no cases in {name}.", name=table.name))
    return table


def _read_file(source: Source) -> Table:
    start = next(source.chunks(), b"")
    if start.startswith(b"PK\x03\x04") and start[30:42] == b"project.json":
        raise RocError(
            tr("{name} is a RoC project, not a table. Open it in the wizard, or with 'roc run'.", name=source.name)
        )
    for signature, (format_name, read) in _BINARY_FORMATS.items():
        if re.match(signature, start):
            table = _read_binary(source, read, format_name)
            return without_empty_rows(table) if table.sheets else table
    if source.suffix in (".rds", ".rdata", ".rda") or re.match(rb"(RD[XAB][23]\n)?X\n\0\0\0[\2\3]", start):
        text = tr(
            "{file} is a file of R's own, which RoC does not read. In R, export it with {command}.",
            file=source.name,
            command='write.csv(x, "data.csv")',
        )
        raise RocError(text)
    if source.suffix == ".por" or b"SPSS PORT FILE" in start[:200]:
        text = tr(
            "{file} is an SPSS portable file, which RoC does not read. Save it as .sav in SPSS or PSPP.",
            file=source.name,
        )
        raise RocError(text)
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, start):
            text = tr(
                "{file} is {kind_of_file}, not a table. Export the table as CSV or xlsx.",
                file=source.name,
                kind_of_file=what(),
            )
            raise RocError(text)
    return _read_text(source, ".arff" if re.match(_ARFF_START, start) else source.suffix)


def _read_text(source: Source, suffix: str) -> Table:
    try:
        table = without_empty_rows(_TEXT_FORMATS.get(suffix, read_delimited)(source))
    except UnicodeError:
        text = tr(
            "{file} is not a table that RoC can read: it is not valid {encoding} text. Choose another encoding, or "
            "save it as UTF-8.",
            file=source.name,
            encoding=source.encoding,
        )
        raise RocError(text) from None
    if source.options.encoding or source.encoding.startswith("utf"):
        return table
    text = tr(
        "The text is not UTF-8, and was read as {encoding}. If it looks wrong, set the encoding.",
        encoding=source.encoding,
    )
    return table.noting(Note(text))


def _read_binary(source: Source, read: Callable[[Source, IO[bytes]], Table], format_name: str) -> Table:
    with source.file.open() as file:
        try:
            return read(source, _unzipped(source) if is_gzip(file) else file)
        except (RocError, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
            raise
        except UnicodeError:
            text = tr(
                "The text in {file} is not {encoding}. Choose its encoding; Western files use cp1252.",
                file=source.name,
                encoding=source.options.encoding or "UTF-8",
            )
            raise RocError(text, Remedy(Action.READ_AS, values=("cp1252",))) from None
        except BaseException as error:  # each library has errors of its own, and Rust's panic is no Exception
            text = tr(
                "{file} cannot be read as a {format} file: it is damaged, protected by a password, or of another kind "
                "({error}).",
                file=source.name,
                format=tr("spreadsheet") if read is read_workbook else format_name,
                error=error,
            )
            raise RocError(text) from None


def _unzipped(source: Source) -> IO[bytes]:
    content = io.BytesIO()
    for chunk in source.chunks():
        require_memory(content.write(chunk) + content.tell() / 8)
    content.seek(0)
    return content
