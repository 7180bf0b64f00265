"""Blocks as a Word document, with real tables, numbered captions and figures fit for print."""

import io
import locale
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Any

from ..errors import Note
from ..messages import language, tr, tr_as, tr_n
from ..phrases import one_line
from ..progress import Progress, silent
from .blocks import Block, Chart, Command, Facts, Grid, Heading, Paragraph
from .text import note_text
from .widths import width_of

_INCH, _POINT = 914_400, 12_700  # in Word's own unit
_PAGE, _MARGIN = (8.27, 11.69), 0.8  # A4, in inches; the text also fits on Letter
_TEXT_WIDTH = _PAGE[0] - 2 * _MARGIN
_FIGURE_WIDTH, _NAME_WIDTH = _TEXT_WIDTH - 0.25, 2.0
_CHARACTER, _PADDING = 0.06, 0.12  # in inches, at the tables' size
_WIDE_CHARACTER = 0.08  # a digit, or a bold letter, where another font stands in for Calibri
_SHORT, _LONGEST_UNBROKEN = 10, 17
_LONGEST_LINE = 50  # a longer text wraps, so that one question of a survey does not squeeze the figures
_MOST_CELLS, _KEPT_TOGETHER = 6000, 25
_INK = "1C2330"
_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
# As journals set a table: a rule above, one below, and one under the header.
_TABLE_STYLE = f"""<w:style {_NAMESPACE} w:type="table" w:customStyle="1" w:styleId="Results"><w:name w:val="Results"/>
<w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>
<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
</w:tblStylePr></w:style>"""


def as_word(
    title: str, blocks: Sequence[Block], png_of: Callable[[Chart], bytes], progress: Progress = silent
) -> bytes:
    writer = _Writer(title, png_of)
    for index, block in enumerate(blocks):
        progress(tr("Writing the report"), index / len(blocks))
        writer.add(block)
    content = io.BytesIO()
    writer.document.save(content)
    return content.getvalue()


class _Writer:
    def __init__(self, title: str, png_of: Callable[[Chart], bytes]) -> None:
        import docx

        self._docx: Any = docx
        self._png_of, self._numbers = png_of, {"Table": count(1), "Figure": count(1)}
        self.document = self._docx.Document()
        about, page = self.document.core_properties, self.document.sections[0]
        about.title, about.author, about.comments = one_line(title)[:250], "", ""
        about.created = about.modified = datetime.now(UTC)
        page.page_width, page.page_height = (int(side * _INCH) for side in _PAGE)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = int(_MARGIN * _INCH)
        footer = page.footer.paragraphs[0]
        footer.alignment = 1
        self._field(footer, "PAGE", 1)
        self._define_styles()
        self._declare_language()
        # The library's template is of Word 2010, which later versions open in compatibility mode.
        (mode,) = self.document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']")
        mode.set(self._docx.oxml.ns.qn("w:val"), "15")

    def _declare_language(self) -> None:
        """Word checks the spelling by it, and chooses the font for Chinese characters."""
        document, qualified = self.document, self._docx.oxml.ns.qn
        tag = document.core_properties.language = locale.normalize(language())[:5].replace("_", "-")
        for mark in (*document.styles.element.xpath("//w:lang"), *document.settings.element.xpath("w:themeFontLang")):
            mark.set(qualified("w:eastAsia" if language() == "zh" else "w:val"), tag)

    def _define_styles(self) -> None:
        styles = self.document.styles
        styles.element.append(self._docx.oxml.parse_xml(_TABLE_STYLE))
        for name in ("Table Text", "Table Number", "Command"):
            styles.add_style(name, 1).base_style = styles["Normal"]
        sizes = {  # of the type, and of the space before and after, in points
            "Normal": (10.5, 6, 6),
            "Title": (20, 0, 8),
            "Heading 1": (14, 18, 4),
            "Heading 2": (11.5, 14, 2),
            "Caption": (9.5, 10, 4),
            "Table Text": (9, 1.5, 1.5),
            "Table Number": (9, 1.5, 1.5),
            "Command": (8.5, 2, 8),
        }
        for name, points in sizes.items():
            font, spacing = styles[name].font, styles[name].paragraph_format
            font.size, spacing.space_before, spacing.space_after = (int(each * _POINT) for each in points)
            font.name, font.color.rgb = "Calibri", self._docx.shared.RGBColor.from_string(_INK)
            spacing.line_spacing = 1.1 if name == "Normal" else 1.0
        styles["Table Number"].paragraph_format.alignment = 2
        styles["Command"].font.name = "Courier New"

    def add(self, block: Block) -> None:
        match block:
            case Heading(text, level):
                self.document.add_heading(one_line(text), level - 1)
            case Paragraph(text):
                self.document.add_paragraph(one_line(text))
            case Note():
                self.document.add_paragraph(one_line(note_text(block)), "List Bullet")
            case Command(text):
                self.document.add_paragraph(one_line(text), "Command")
            case Facts(rows, _, title):
                if title:
                    self._caption("Table", title).paragraph_format.keep_with_next = True
                self._table(rows, 2, has_header=False)
                self.document.add_paragraph(style="Table Text")  # or Word would join it to a table that follows
            case Grid():
                self._grid(block)
            case _:
                self._figure(block)

    def _field(self, paragraph: Any, instruction: str, shown: int) -> None:
        """Appends a Word field, such as a page number."""
        field = f'<w:fldSimple {_NAMESPACE} w:instr="{instruction}"><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>'
        paragraph.add_run().element.addnext(self._docx.oxml.parse_xml(field))

    def _caption(self, kind: str, title: str) -> Any:
        word = tr_as("before its number", "Table") if kind == "Table" else tr_as("before its number", "Figure")
        paragraph = self.document.add_paragraph(f"{word} ", "Caption")
        self._field(paragraph, f"SEQ {kind}", next(self._numbers[kind]))
        paragraph.add_run(f". {one_line(title)}")
        return paragraph

    def _figure(self, chart: Chart) -> None:
        paragraph = self.document.add_paragraph()
        paragraph.paragraph_format.keep_with_next = True
        picture = paragraph.add_run().add_picture(io.BytesIO(self._png_of(chart)), int(_FIGURE_WIDTH * _INCH))
        picture._inline.docPr.set("descr", one_line(chart.title))  # python-docx has no public alternative text
        self._caption("Figure", chart.title).paragraph_format.space_before = 0

    def _grid(self, grid: Grid) -> None:
        rows = [grid.header, *grid.rows[: max(_MOST_CELLS // len(grid.header), 1)]]
        self._caption("Table", grid.title).paragraph_format.keep_with_next = True
        for part, columns in enumerate(_parts(_widths(rows, grid.text_columns)[0])):
            if part:
                self.document.add_paragraph(tr("(continued)"), "Table Text").paragraph_format.keep_with_next = True
            texts = sum(at < grid.text_columns for at in columns)
            self._table([[row[at] for at in columns] for row in rows], texts, has_header=True)
        if left := len(grid.rows) + 1 - len(rows):
            self.document.add_paragraph(
                tr_n(
                    "The log, as text or as a web page, has {count} further row.",
                    "The log, as text or as a web page, has {count} further rows.",
                    left,
                )
            )

    def _table(self, rows: Sequence[Sequence[str]], text_columns: int, has_header: bool) -> None:
        table = self.document.add_table(0, len(rows[0]), "Results")
        table.autofit = False
        look = table._tbl.tblPr.first_child_found_in("w:tblLook")
        for name, value in {"firstRow": int(has_header), "val": "0420" if has_header else "0400"}.items():
            look.set(self._docx.oxml.ns.qn(f"w:{name}"), str(value))
        widths = _fitted(*_widths(rows, text_columns)) if has_header else [_NAME_WIDTH, _TEXT_WIDTH - _NAME_WIDTH]
        for column, width in zip(table.columns, widths, strict=True):
            column.width = int(width * _INCH)
        for at, texts in enumerate(rows):
            row = table.add_row()
            for mark in ("cantSplit", "tblHeader") if has_header and at == 0 else ("cantSplit",):
                row._tr.get_or_add_trPr().append(self._docx.oxml.OxmlElement(f"w:{mark}"))
            for position, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = "TableText" if position < text_columns else "TableNumber"  # by name is slow
                shown = one_line(text)
                if at > 0 and position >= text_columns:  # a number may break only before its bracket
                    shown = re.sub(r" (?!\()", "\N{NO-BREAK SPACE}", shown)
                paragraph.add_run(shown)
                if at < (len(rows) - 1 if len(rows) <= _KEPT_TOGETHER else 2) or not all((*texts[1:2], texts[-1])):
                    paragraph.paragraph_format.keep_with_next = True


def _widths(rows: Sequence[Sequence[str]], text_columns: int) -> tuple[list[float], list[float]]:
    """In inches: what each column needs so that no word or figure breaks, and what would keep each cell on a line."""
    least, most = [], []
    for at, column in enumerate(zip(*rows, strict=True)):
        wanted = min(max(*map(width_of, column), 1, width_of(column[0]) * 1.3), _LONGEST_LINE)
        if at < text_columns:
            needed = max([min(wanted, 16), *(width_of(word) for cell in column for word in cell.split())])
        else:
            unbroken = [*column[0].split(), *(part for cell in column[1:] for part in cell.split(" ("))]
            needed = max(map(width_of, unbroken), default=0)
        character = _WIDE_CHARACTER if needed <= _SHORT else _CHARACTER
        least.append(_PADDING + character * min(needed, _LONGEST_UNBROKEN))
        most.append(max(_PADDING + _CHARACTER * wanted, least[-1]))
    return least, most


def _fitted(least: Sequence[float], most: Sequence[float]) -> list[float]:
    """Column widths that fill the line."""
    if sum(most) <= _TEXT_WIDTH or sum(most) == sum(least):
        return [width * _TEXT_WIDTH / sum(most) for width in most]
    share = max(_TEXT_WIDTH - sum(least), 0) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _parts(widths: Sequence[float]) -> Iterator[list[int]]:
    """Splits the columns into tables that fit the page, each repeating the first."""
    columns = [0]
    for at in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[column] for column in (*columns, at)) > _TEXT_WIDTH:
            yield columns
            columns = [0]
        columns.append(at)
    yield columns
