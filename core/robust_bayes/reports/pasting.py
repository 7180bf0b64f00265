"""A table as the clipboard carries it, so that Word and Excel paste it as a table."""

import re
from html import escape

from ..messages import LANGUAGES, language
from ..phrases import one_line
from .blocks import Grid

_NUMBER = re.compile(r"[-+−]?(0|[1-9]\d{0,2}(,\d{3})+|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?%?")
_AS_TEXT = r' style="mso-number-format:\@"'  # or Excel would make a date of 1-2, and a formula of =A1


def as_pasted(grid: Grid, decimal_mark: str = ".") -> tuple[str, str]:
    """The table as HTML and as tab-separated text.

    A spreadsheet reads pasted numbers by the system's `decimal_mark`. Where that is a comma, 4,238 would be about 4.
    """
    header = [one_line(cell) for cell in grid.header]
    html_rows = ["".join(f"<th{_AS_TEXT}>{escape(cell)}</th>" for cell in header)]
    text_rows = [list(map(_escape_formula, header))]
    for row in grid.rows:
        cells = [_cell(one_line(text), at >= grid.text_columns, decimal_mark) for at, text in enumerate(row)]
        html_rows.append("".join(html for html, _ in cells))
        text_rows.append([text for _, text in cells])
    table = "".join(f"<tr>{cells}</tr>" for cells in html_rows)
    html = f'<meta charset="utf-8"><table border="1" style="border-collapse:collapse">{table}</table>'
    return html, "".join("\t".join(row) + "\n" for row in text_rows)


def _with_english_marks(text: str) -> str:
    marks = LANGUAGES[language()]
    return text.translate({ord(marks.decimal_mark): ".", ord(marks.group_mark): ","})


def _cell(text: str, may_be_number: bool, decimal_mark: str) -> tuple[str, str]:
    if may_be_number and _NUMBER.fullmatch(number := _with_english_marks(text)):
        number = number.replace("−", "-").replace(",", "").replace(".", decimal_mark)
        return f'<td align="right">{number}</td>', number
    return f"<td{_AS_TEXT}>{escape(text)}</td>", _escape_formula(text)


def _escape_formula(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text, or from taking a quotation mark for its own."""
    if _NUMBER.fullmatch(text) or _NUMBER.fullmatch(_with_english_marks(text)):
        return text.replace("−", "-")
    return f"'{text}" if re.match(r'\s*([=@"]|[-+]\s*\S)', text) else text
