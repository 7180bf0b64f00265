"""Copying a table, as it is shown, to the clipboard."""

from PySide6.QtCore import QLocale, QMimeData, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QTableView, QToolTip

from robust_bayes.messages import ENGLISH, in_language, language, tr
from robust_bayes.reports import Grid, as_pasted

from .table_model import ALIGNMENT, RIGHT, WHOLE_TEXT

_MOST_CELLS = 20_000


def offer_copying(view: QTableView) -> None:
    action = QAction(tr("Copy the table"), view)
    action.setShortcuts(QKeySequence.StandardKey.Copy)
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(lambda: copy_table(view))
    view.addAction(action)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def copy_table(view: QTableView) -> None:
    model = view.model()
    columns = range(model.columnCount())
    rows = range(min(model.rowCount(), max(_MOST_CELLS // max(len(columns), 1), 1)))

    def text(value: object) -> str:
        return "" if value is None else str(value)

    header = [text(model.headerData(at, Qt.Orientation.Horizontal)) for at in columns]
    cells = [
        [text(model.index(row, at).data(WHOLE_TEXT) or model.index(row, at).data()) for at in columns] for row in rows
    ]
    text_columns = next((at for at in columns if rows and model.index(0, at).data(ALIGNMENT) == RIGHT), len(columns))
    if not view.verticalHeader().isHidden():
        header, text_columns = ["", *header], text_columns + 1
        cells = [[text(model.headerData(row, Qt.Orientation.Vertical)), *cells[row]] for row in rows]
    is_as_in_the_file = getattr(getattr(model, "source", None), "is_as_in_the_file", False)
    with in_language(ENGLISH if is_as_in_the_file else language()):  # or a file's 1.250 could become 1250
        html, plain = as_pasted(Grid("", header, cells, text_columns), QLocale.system().decimalPoint())
    content = QMimeData()
    content.setHtml(html)
    content.setText(plain)
    QApplication.clipboard().setMimeData(content)
    if len(rows) < model.rowCount():
        message = tr("Copied the first {copied:,} of {total:,} rows.", copied=len(rows), total=model.rowCount())
        QToolTip.showText(view.mapToGlobal(view.rect().center()), message, view)
