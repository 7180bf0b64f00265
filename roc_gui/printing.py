"""Prints report blocks on one page or PDF, scaled down to fit."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Note, RocError
from robust_bayes.messages import Later, tr
from robust_bayes.plots.output import render
from robust_bayes.progress import Progress
from robust_bayes.reports import Block, Chart, Command, Facts, Grid, Heading, Paragraph, note_text
from robust_bayes.storage import write_bytes

from .widgets import dialogs
from .workspace import Workspace

Blocks = Callable[[Progress], Sequence[Block]]
Drawn = list[Block | bytes]

_WIDTH = 680  # of the text, in layout pixels
_MARGIN_MILLIMETRES = 15
_FACTS_ACROSS = 2


def print_page(parent: QWidget, workspace: Workspace, blocks: Blocks) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    dialog = QPrintDialog(printer, parent.window())
    dialog.finished.connect(dialog.deleteLater)
    paint = partial(paint_page, device=printer)
    dialog.accepted.connect(lambda: _when_drawn(workspace, blocks, paint, tr("Sent to the printer.")))
    QTimer.singleShot(0, dialog, dialog.exec)  # the native dialog opens only through exec()


def write_pdf(workspace: Workspace, blocks: Blocks, path: Path, message: str) -> None:
    def write(drawn: Drawn) -> None:
        content = QBuffer()
        content.open(QBuffer.OpenModeFlag.WriteOnly)
        paint_page(drawn, QPdfWriter(content))
        write_bytes(path, bytes(content.data().data()), [*workspace.current.inputs, *workspace.current.checksums])

    _when_drawn(workspace, blocks, write, message)


def save_page(parent: QWidget, workspace: Workspace, blocks: Blocks) -> None:
    def chosen(path: Path) -> None:
        write_pdf(workspace, blocks, path, tr("Saved the case as {path}", path=path))

    dialogs.choose_file(
        parent, workspace.settings, tr("Save the case"), [Later("PDF document (*.pdf)")], chosen, save_as="case"
    )


def _when_drawn(workspace: Workspace, blocks: Blocks, use: Callable[[Drawn], None], message: str) -> None:
    def work(progress: Progress) -> Drawn:
        return [render(each, "png", dpi=300).content if isinstance(each, Chart) else each for each in blocks(progress)]

    def on_done(drawn: Drawn) -> None:
        with workspace.complaining():
            use(drawn)
            workspace.announce(message)

    workspace.start(work, on_done)


def paint_page(drawn: Drawn, device: QPagedPaintDevice) -> None:
    document = QTextDocument()
    font = document.defaultFont()
    font.setPixelSize(13)
    document.setDefaultFont(font)
    for at, picture in enumerate(drawn):
        if isinstance(picture, bytes):
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"plot:{at}"), QImage.fromData(picture))
    document.setHtml("".join(_html(at, block) for at, block in enumerate(drawn)))
    document.setTextWidth(_WIDTH)
    device.setPageMargins(QMarginsF(*[_MARGIN_MILLIMETRES] * 4), QPageLayout.Unit.Millimeter)
    scale = min(device.width() / document.size().width(), device.height() / document.size().height())
    on_paper = QAbstractTextDocumentLayout.PaintContext()
    on_paper.palette.setColor(QPalette.ColorRole.Text, Qt.GlobalColor.black)  # whatever the screen's palette is
    painter = QPainter()
    if not painter.begin(device):
        raise RocError(tr("The printer did not take the page. Check that it is on, or save the page as a PDF."))
    painter.scale(scale, scale)
    document.documentLayout().draw(painter, on_paper)
    painter.end()


def _html(at: int, block: Block | bytes) -> str:
    match block:
        case Heading(text, level):
            return f'<p style="font-size: {22 if level == 1 else 16}px; font-weight: 600">{escape(text)}</p>'
        case Paragraph(text) | Command(text):
            return f"<p>{escape(text)}</p>"
        case Note():
            return f"<p><b>{escape(note_text(block))}</b></p>"
        case Facts(rows):
            cells = [f"<td>{escape(name)}</td><td><b>{escape(value)}</b></td>" for name, value in rows]
            starts = range(0, len(cells), _FACTS_ACROSS)
            return _table(["".join(cells[start : start + _FACTS_ACROSS]) for start in starts])
        case Grid(title, header, body):
            lines = ["".join(f'<td bgcolor="#e6eaf0"><b>{escape(name)}</b></td>' for name in header)]
            lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in body]
            return f"<p><b>{escape(title)}</b></p>{_table(lines)}"
    return f'<p><img src="plot:{at}" width="{_WIDTH - 20}"></p>'


def _table(rows: Sequence[str]) -> str:
    return f'<table width="100%" cellpadding="2">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
