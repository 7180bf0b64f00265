"""The workbook: paste cases into its first sheet, and plain formulas give each one's probability."""

import io
from typing import Any

from ..errors import RocError
from ..messages import numeral, tr
from ..phrases import listed
from ..scorecards import Profiles
from .about import About
from .open_model import open_model
from .workings import PASTED, ROW, Workings

ROWS = 1000
_SHEETS = ("Cases", "About", "Work", "Model")  # as formulas name them
_LONGEST_FORMULA = 8192  # Excel's limit
_MOST_CELLS = 2000  # of the workings of one case


def workbook_bytes(about: About) -> bytes:
    import xlsxwriter

    model = open_model(about)
    unknowns = about.card.unknowns
    workings = Workings(model, unknowns if isinstance(unknowns, Profiles) else None)
    longest = max(len(formula.replace(ROW, str(ROWS))) for formula, _ in workings.columns)
    if longest >= _LONGEST_FORMULA or sum(width for _, width in workings.columns) > _MOST_CELLS:
        raise RocError(
            tr("The classifier is too large for Excel's formulas. Select fewer predictors, or merge outcomes.")
        )
    content = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(content, options) as book:
        cases, notes, work, tables = map(book.add_worksheet, _SHEETS)
        _write_cases(book, cases, [field["name"] for field in model["fields"]], workings)
        notes.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        notes.write_column(0, 0, _about(about, model["fields"]))
        _write_work(work, workings)
        for row, cells in enumerate(workings.tables):
            tables.write_row(row, 0, cells)
    return content.getvalue()


def _write_cases(book: Any, sheet: Any, names: list[str], workings: Workings) -> None:
    sheet.freeze_panes(1, 2)
    sheet.set_column(0, len(names) + 1, 14)
    sheet.set_column(1, 1, 30)
    for place, name in enumerate(["probability", "check", *names]):
        sheet.write_string(0, place, name, book.add_format({"bold": True, "bottom": 1}))
    shaded = book.add_format({"num_format": "0.0%", "bg_color": "#F0F3F8"})
    for row in range(1, ROWS + 1):
        is_empty = f"COUNTA(INDEX({PASTED},ROW(),0))=0" if names else "FALSE"
        for place, cell in enumerate((workings.probability, workings.check)):
            column = cell.removesuffix(ROW)
            sheet.write_formula(row, place, f'=IF({is_empty},"",INDEX(Work!${column}:${column},ROW()))', shaded, "")


def _write_work(sheet: Any, workings: Workings) -> None:
    sheet.write_string(0, 0, tr("Each row works out the same row of the first sheet."))
    for row in range(1, ROWS + 1):
        place = 0
        for formula, width in workings.columns:
            own = "=" + formula.replace(ROW, str(row + 1))
            if width == 1:
                sheet.write_formula(row, place, own, None, "")
            else:
                sheet.write_array_formula(row, place, row, place + width - 1, own, None, "")
            place += width


def _about(about: About, fields: list[dict[str, Any]]) -> list[str]:
    def described(field: dict[str, Any]) -> str:
        options = (
            key if key == label.lower() else f"{key} ({label})" for key, label in field.get("options", ()) if key != ROW
        )
        values = listed(options, 60, "or")
        if not values and (extent := field.get("extent")):
            values = tr("about {low} to {high}", low=numeral(extent[0], "g"), high=numeral(extent[1], "g"))
        name = field["name"] if field["title"] == field["name"] else f"{field['name']} ({field['title']})"
        return f"{name}: {values}" if values else name

    how = tr(
        "Paste up to {rows:,} cases, with their headings, at cell C1 of the first sheet. Columns are found by their "
        "headings, in any order, and others are ignored. Leave unknown values blank. The column "
        '"{probability}" gives the chance of this outcome: {outcome}. The column "{check}" names any value that needs '
        "a look. For more cases, copy the last row of the sheets {first_sheet} and {second_sheet} down.",
        rows=ROWS,
        outcome=about.outcome,
        probability="probability",
        check="check",
        first_sheet="Cases",
        second_sheet="Work",
    )
    advice = {True: about.wording.above, False: about.wording.below}
    sides = [about.side_text(is_above) for is_above, words in advice.items() if words]
    if threshold := about.deciding.threshold:
        text = tr(
            "The threshold is {threshold:g}%. The workbook gives the estimate alone, and does not say where the "
            "training gaps leave a case undecided.",
            threshold=100 * threshold,
        )
        sides.insert(0, text)
    return [
        about.title,
        *about.whom_it_is_for(),
        how,
        *sides,
        " ".join([about.origin(), *about.validation()]),
        about.closing(),
        "",
        *map(described, fields),
    ]
