"""The calculator's words: the author edits them on the left, and sees the result on the right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTemporaryDir, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from robust_bayes.errors import RocError
from robust_bayes.handouts import About, calculator_html, calculator_preview, for_readers
from robust_bayes.messages import tr
from robust_bayes.options import Wording
from robust_bayes.phrases import one_line
from robust_bayes.storage import write_bytes
from robust_bayes.variables import Variable

from ...widgets.controls import Text, button
from ...widgets.dialogs import Editor
from ...widgets.language_choice import language_choice
from ...widgets.layouts import column, form, row
from ...widgets.report_view import ReportView
from ...widgets.table_view import style_table
from ...workspace import Workspace

_VALUE, _NAME, _UNIT = range(3)
_MOST_CODES = 30


class HandoutDialog(Editor):
    def __init__(self, parent: QWidget, workspace: Workspace, about: About, save: Callable[[str], None]) -> None:
        super().__init__(parent, tr("The calculator"))
        self._workspace = workspace
        self._about = about
        self._save = save
        self._folder = QTemporaryDir()
        wording = about.wording
        self._texts = {
            "outcome": Text(self, tr("Outcome"), about.outcome, lambda _: self._draw()),
            "above": Text(self, tr("Advice if likely"), tr("such as: refer to the clinic"), lambda _: self._draw()),
            "below": Text(self, tr("Advice if unlikely"), tr("such as: routine care"), lambda _: self._draw()),
        }
        for name, text in self._texts.items():
            text.show_value(getattr(wording, name))
        self._language = language_choice(self, tr("Language"), self._draw)
        self._rows = list(_rows_of(about))
        self._table = self._filled_table(wording)
        self._table.itemChanged.connect(lambda _: self._draw())
        self._preview = ReportView(self, workspace, tr("Preview"))
        editing = column(None, form(None, self._language, *self._texts.values()), self._table, grow=self._table)
        showing = column(None, self._preview, button(self, tr("Try it in the browser"), self._try), grow=self._preview)
        body = QWidget(self)
        row(body, editing, showing, shares=(1, 1), spacing=14)
        self.arrange(tr("Name things as its readers would. Blanks keep the data's own words."), body, grow=body)
        self.resize(880, 560)
        self._draw()

    def _filled_table(self, wording: Wording) -> QTableWidget:
        table = QTableWidget(len(self._rows), 3, self)
        style_table(table, tr("Fields and codes"))
        table.setHorizontalHeaderLabels([tr("In the data"), tr("Shown as"), tr("Unit")])
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at, (field, code) in enumerate(self._rows):
            texts = field.name, wording.fields.get(field.name, ""), wording.units.get(field.name, "")
            if code is not None:
                texts = f"\N{EM SPACE}{code}", wording.codes.get(field.name, {}).get(code, ""), ""
            for place, text in enumerate(texts):
                item = QTableWidgetItem(one_line(text))
                if place == _VALUE or (place == _UNIT and code is not None):
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                table.setItem(at, place, item)
        return table

    @property
    def _wording(self) -> Wording:
        fields = {}
        units = {}
        codes: dict[str, dict[str, str]] = {}
        for at, (field, code) in enumerate(self._rows):
            name, unit = (
                item.text().strip() if (item := self._table.item(at, place)) else "" for place in (_NAME, _UNIT)
            )
            if name and code is not None:
                codes.setdefault(field.name, {})[code] = name
            elif name:
                fields[field.name] = name
            if unit:
                units[field.name] = unit
        texts = {name: text.text().strip() for name, text in self._texts.items()}
        return Wording(**texts, fields=fields, units=units, codes=codes)

    @property
    def _worded(self) -> About:
        return self._about._replace(usage=self._about.usage._replace(wording=self._wording))

    def _draw(self) -> None:
        self._preview.show_blocks(calculator_preview(self._worded, self._language.value))
        self.problem.show_notes([replace(note, remedy=None) for note in self._worded.raw_codes()])

    def _try(self) -> None:
        path = Path(self._folder.filePath("calculator.html"))
        try:
            page = for_readers(self._language.value, lambda: calculator_html(self._worded))
            write_bytes(path, page.encode(errors="replace"), ())
        except RocError as error:
            self.problem.show_error(error)
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    def apply(self) -> None:
        self._workspace.choose(wording=self._wording)
        code = self._language.value
        self.accepted.connect(lambda: self._save(code))  # the file dialog opens once this one has closed


def _rows_of(about: About) -> Iterator[tuple[Variable, str | None]]:
    """Each field, and after it each of its categories."""
    outcome = [] if about.is_about_one_class else [about.card.schema.variables[-1]]
    for field in (*outcome, *about.fields):
        yield field, None
        yield from ((field, label) for label in field.labels if len(field.labels) <= _MOST_CODES)
