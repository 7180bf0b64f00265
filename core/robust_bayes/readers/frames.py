"""Tables whose columns have types: Parquet files and their folders, Arrow tables and pandas DataFrames."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import RocError
from ..messages import tr
from ..options import ReadOptions
from ..progress import Progress
from ..tables import Column, Declared, File, Piece, Table, TableBuilder, arrow, explained, joined
from .source import Source

if TYPE_CHECKING:
    import pandas as pd

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(source: Source, file: IO[bytes]) -> Table:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(file)

    def batches() -> Iterator[pa.RecordBatch]:
        done = 0
        for batch in parquet.iter_batches():
            source.report(done / parquet.metadata.num_rows)
            done += len(batch)
            yield batch

    return _table_of(parquet.schema_arrow, batches(), source.name, "Parquet")


def read_arrow(table: pa.Table) -> Table:
    return replace(_table_of(table.schema, table.to_batches(), "The table", "Arrow"), name="the table")


def _table_of(schema: pa.Schema, batches: Iterable[pa.RecordBatch], name: str, format_name: str) -> Table:
    builder = TableBuilder(len(schema), name)
    declared = [Declared()] * len(schema)
    for number, batch in enumerate(batches):
        if number == 0:
            declared = [_declaration(array) for array in batch.columns]
        builder.add_pieces([_piece(array) for array in batch.columns])
    names, index = list(schema.names), (schema.pandas_metadata or {}).get("index_columns", ())
    for position, field in enumerate(schema):
        if field.name in index or field.name.startswith("__index_level_"):
            names[position] = "row names" if field.name.startswith("__index_level_") else field.name
            declared[position] = Declared("row names")
        elif (field.metadata or {}).get(b"ARROW:extension:name") == b"pandas.period":  # stored as a count of periods
            declared[position] = Declared("date")
    return Table(builder.finish(names, declared), format=format_name, reading=ReadOptions(decimal="."))


def parts_in(folder: Path) -> list[Path]:
    """The Parquet files that make up a folder's table. Names that start with _ or a dot are metadata."""
    with suppress(OSError):
        if folder.is_dir():
            parts = []
            for path in sorted(folder.glob("[!_.]*")):
                if "=" in path.name:
                    parts += parts_in(path)
                elif path.suffix == ".parquet":
                    parts.append(path)
            return parts
    return []


def read_folder(folder: Path, parts: Iterable[File], progress: Progress) -> Table:
    """Join Parquet parts. A subfolder named COLUMN=VALUE gives its cases that value."""
    tables = []
    for part in parts:
        with explained(path := part.path), part.open() as file:
            try:
                table = read_parquet(Source(part, ReadOptions(), progress=progress), file)
            except pa.ArrowException as error:
                text = tr(
                    "{file} in {folder} cannot be read as a Parquet file ({error}).",
                    file=path.name,
                    folder=folder.name,
                    error=error,
                )
                raise RocError(text) from None
        steps = (unquote(step).partition("=") for step in path.relative_to(folder).parts[:-1])
        values = {name: value.replace(_HIVE_NULL, "") for name, _, value in steps if not table.find(name)}
        partitions = (Column.labelled([value], np.zeros(len(table), np.uint8), name) for name, value in values.items())
        tables.append(replace(table, columns=(*table.columns, *partitions), name=path.name, files=(File(path),)))
    return replace(joined([table for table in tables if len(table)] or tables[:1]), name=folder.name)


def read_frame(frame: "pd.DataFrame") -> Table:
    builder = TableBuilder(frame.shape[1], "The DataFrame")
    arrays = [_array(series) for _, series in frame.items()]
    builder.add_pieces([_piece(array) for array in arrays])
    columns = builder.finish([str(name) for name in frame.columns], [_declaration(array) for array in arrays])
    return Table(columns, name="the DataFrame", format="DataFrame", reading=ReadOptions(decimal="."), index=frame.index)


def _array(series: "pd.Series") -> pa.Array:
    import pandas as pd

    # Arrow would spell the bins of pandas.cut as records.
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    if isinstance(series.dtype, pd.IntervalDtype):
        series = series.astype("category")
    if isinstance(series.dtype, pd.CategoricalDtype) and isinstance(series.cat.categories, pd.IntervalIndex):
        series = series.cat.rename_categories(str)
    try:
        array = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # a column of mixed types
        array = pa.array(series.astype(object).map(str).where(series.notna(), None), from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _as_text(array: pa.Array) -> arrow.Texts:
    if pa.types.is_floating(array.type):
        array = pc.if_else(pc.is_nan(array), None, array)
    try:
        texts = pc.cast(array, arrow.TEXT)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        texts = arrow.texts_of(["" if value is None else str(value) for value in array.to_pylist()])
    if pa.types.is_boolean(array.type):
        texts = pc.utf8_capitalize(texts)
    return pc.fill_null(texts, "")


def _piece(array: pa.Array) -> Piece:
    if pa.types.is_dictionary(array.type):
        return pc.fill_null(_as_text(array.dictionary).take(array.indices), ""), None
    if pa.types.is_integer(array.type) or array.type == pa.float64():
        # Numbers are slow to spell, so each distinct one is spelled once.
        encoded = pc.dictionary_encode(array, null_encoding="encode")
        return _as_text(encoded.dictionary), arrow.to_numpy(encoded.indices, np.int32)
    return _as_text(array), None


def _declaration(array: pa.Array) -> Declared:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return Declared("nominal", tuple(filter(None, _as_text(array.dictionary).to_pylist())))
    if pa.types.is_temporal(kind) or getattr(kind, "extension_name", "") == "pandas.period":
        return Declared("date")
    return Declared("text") if pa.types.is_nested(kind) else Declared()
