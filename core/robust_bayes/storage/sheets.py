"""Writing a table as CSV or xlsx, piece by piece. Users' text never becomes a formula."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats, Ints, Rows, pieces
from ..errors import RocError
from ..messages import ENGLISH, Later, in_language, tr
from ..progress import Progress, silent
from ..tables import Column, Table, arrow
from .atomic import replacing

_PIECE_CELLS = 2**19
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_576, 16_384, 32_767
_OTHER_FORMATS = {"arff", "dta", "gz", "html", "json", "ods", "parquet", "roc", "sav", "tab", "tsv", "xls", "zip"}
_FORMULA = r"^(?:[\t\r]|\s*[=@]|\s*[-+]\s*\S)"


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's columns, then further ones that `more` computes for some rows. `order` lists the rows to write."""

    table: Table
    more_names: Sequence[str] = ()
    more: Callable[[Rows], Sequence[Column | Floats]] = lambda rows: ()
    order: Ints | None = None

    @property
    def names(self) -> list[str]:
        names = list(self.table.names)
        taken = {*names, *self.more_names}
        for position, name in enumerate(names):
            if name in self.more_names:
                while name in taken:
                    name += " (input)"
                names[position] = name
        return [*names, *self.more_names]

    @property
    def size(self) -> int:
        return len(self.table if self.order is None else self.order)

    @in_language(ENGLISH)  # scripts read what is exported
    def further_columns(self, rows: Rows) -> Sequence[Column | Floats]:
        return self.more(rows)

    def pieces(self, progress: Progress) -> Iterator[Rows]:
        for rows in pieces(self.size, max(_PIECE_CELLS // len(self.names), 1)):
            progress(tr("Writing"), rows.start / self.size)
            yield rows if self.order is None else self.order[rows]


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower().lstrip(".") in _OTHER_FORMATS:
        raise RocError(tr("RoC writes tables as .csv and .xlsx files, not as {suffix}.", suffix=path.suffix))


def write_sheet(sheet: Sheet, path: Path, inputs: Iterable[Path] = (), progress: Progress = silent) -> None:
    check_sheet_name(path)
    with replacing(path, (*sheet.table.paths, *inputs)) as file:
        (_write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv)(sheet, file, progress)


def _scalar(text: str) -> pa.Scalar:
    return arrow.texts_of([text])[0]


def _wrapped(texts: arrow.Texts, which: np.ndarray, before: str, after: str) -> arrow.Texts:
    if not which.any():
        return texts
    joined = pc.binary_join_element_wise(_scalar(before), texts, _scalar(after), _scalar(""))
    return pc.if_else(pc.cast(arrow.from_numpy(which.view(np.uint8)), pa.bool_()), joined, texts)


def _with_points(column: Column) -> arrow.Texts:
    """Numbers with a decimal comma get a point, as the answers beside them have."""
    pointed = arrow.replaced(arrow.replaced(column.texts, r"\.", ""), ",", ".")
    return pc.if_else(pc.is_nan(arrow.from_numpy(column.numbers)), column.texts, pointed)


def _csv_fields(column: Column) -> arrow.Texts:
    """Each text as a CSV field. An apostrophe defuses what a spreadsheet would run."""
    texts = _with_points(column) if column.decimal == "," else column.texts
    is_formula = arrow.matching(texts, _FORMULA)
    texts = _wrapped(texts, is_formula & np.isnan(column.numbers) if is_formula.any() else is_formula, "'", "")
    return _wrapped(arrow.replaced(texts, '"', '""'), arrow.matching(texts, '[",;\t\r\n]'), '"', '"')


def _csv_numbers(numbers: Floats) -> arrow.Texts:
    texts = arrow.from_floats(numbers)
    return arrow.replaced(texts, "nan", "") if np.isnan(numbers).any() else texts


def _write_csv(sheet: Sheet, file: IO[bytes], progress: Progress) -> None:
    header = Column.of("", sheet.names)
    # The byte-order mark is what makes Excel read the accents right.
    file.write((",".join(arrow.take(_csv_fields(header), header.codes).to_pylist()) + "\r\n").encode("utf-8-sig"))
    prepared = [_csv_fields(column) if len(column.texts) < _PIECE_CELLS else None for column in sheet.table.columns]
    for rows in sheet.pieces(progress):
        fields = [
            _csv_fields(_part(column, rows)) if ready is None else arrow.take(ready, column.codes[rows])
            for column, ready in zip(sheet.table.columns, prepared, strict=True)
        ]
        fields += [
            arrow.take(_csv_fields(extra), extra.codes) if isinstance(extra, Column) else _csv_numbers(extra)
            for extra in sheet.further_columns(rows)
        ]
        fields[-1] = pc.binary_join_element_wise(fields[-1], _scalar("\r\n"), _scalar(""))
        bounds, data = arrow.edges(pc.binary_join_element_wise(*fields, _scalar(",")))
        file.write(data[bounds[0] : bounds[-1]].data)


def _part(column: Column, rows: Rows) -> Column:
    texts = arrow.take(column.texts, column.codes[rows])
    return Column(column.name, texts, np.arange(len(texts)), decimal=column.decimal)


def _xlsx_cells(column: Column) -> list[str | float]:
    """Plain numbers become numbers; codes such as 007 and long identifiers stay text."""
    plain = arrow.matching(column.texts, r"^\s*-?(0|[1-9][0-9]{0,14})([.,][0-9]+)*([eE][-+]?[0-9]+)?\s*$")
    plain = plain & ~np.isnan(column.numbers)
    cells = zip(column.texts.to_pylist(), column.numbers.tolist(), plain, strict=True)
    values = [number if is_plain else text for text, number, is_plain in cells]
    return [values[code] for code in column.codes.tolist()]


def _write_xlsx(sheet: Sheet, file: IO[bytes], progress: Progress) -> None:
    import xlsxwriter

    if sheet.size >= _XLSX_ROWS or len(sheet.names) > _XLSX_COLUMNS:
        text = Later("An xlsx sheet holds {cases:,} cases and {columns:,} columns. Export as CSV.")
        raise RocError(text(cases=_XLSX_ROWS - 1, columns=_XLSX_COLUMNS))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        page = book.add_worksheet()
        try:
            page.freeze_panes(1, 0)
            bold = book.add_format({"bold": True})
            for position, name in enumerate(sheet.names):
                page.write_string(0, position, name, bold)
            row = 0
            for rows in sheet.pieces(progress):
                parts = [*(_part(column, rows) for column in sheet.table.columns), *sheet.further_columns(rows)]
                columns = [_xlsx_cells(part) if isinstance(part, Column) else part.tolist() for part in parts]
                for cells in zip(*columns, strict=True):
                    row += 1
                    if row % 500 == 0:
                        progress(tr("Writing"), row / sheet.size)
                    for position, cell in enumerate(cells):
                        if not isinstance(cell, str):
                            if math.isfinite(cell):
                                page.write_number(row, position, cell)
                            elif cell == math.inf:
                                page.write_string(row, position, "inf")
                        elif len(cell) > _XLSX_CHARACTERS:
                            raise RocError(tr("Case {row:,} has a cell too long for xlsx. Export as CSV.", row=row))
                        elif cell:
                            page.write_string(row, position, cell)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            page.row_data_fh.close()
