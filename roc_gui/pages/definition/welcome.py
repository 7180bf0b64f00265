"""Step 1, before anything is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QVBoxLayout

from robust_bayes.phrases import one_line
from roc_resources import EXAMPLES

from ...widgets.card import Card
from ...widgets.controls import label
from ...widgets.layouts import clear, column
from ...widgets.notices import Notice
from ..base import Page

_PITCH = (
    "RoC classifies data that has gaps, without dropping cases or guessing. Each case gets a probability "
    "interval that holds however the gaps are filled, and RoC says so when the data cannot decide."
)


class WelcomePage(Page):
    def build(self) -> None:
        opener = self.opener
        patients, parts = (partial(opener.open_example, example) for example in EXAMPLES)
        ways: list[tuple[str, str, Callable[[], None]]] = [
            ("Open a database…", "CSV, Excel, SPSS, Stata, ARFF and more. Or drop it on this window.", opener.browse),
            ("Open an example", "Synthetic patients, whose gaps depend on the hidden values.", patients),
            ("Paste a table", "Cells copied from a spreadsheet, with their header.", opener.paste),
            ("Open a one-class example", "Synthetic parts: learn from good ones, and flag the odd.", parts),
            ("Open saved work…", "A project to go on with, or a classifier to use.", opener.browse_saved),
        ]
        grid = QGridLayout()
        for position, (text, detail, act) in enumerate(ways):
            grid.addWidget(Card(self, text, detail, act), *divmod(position, 2))
        self._rescue = QVBoxLayout()
        self._recent_title = label(self, "Recent projects and files", heading=1.05)
        self._recent = QListWidget(self)
        self._recent.setAccessibleName("Recent files")
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setSpacing(3)
        self._recent.itemActivated.connect(lambda item: opener.open(Path(item.data(Qt.ItemDataRole.UserRole))))
        advice = label(self, "A database has a row for each case and a column for each variable.", muted=True)
        column(
            self, label(self, _PITCH), advice, self._rescue, grid, self._recent_title, self._recent, None
        ).setSpacing(12)

    def draw(self) -> None:
        settings, crashed = self.workspace.settings, self.workspace.rescue.crashed_work()
        if self.is_new("rescue", crashed):
            clear(self._rescue)
            if crashed:
                actions = [
                    ("Restore", partial(self.opener.restore, crashed)),
                    ("Forget it", partial(self.opener.discard, crashed)),
                ]
                text = "RoC closed in the middle of your work. Your choices and runs can be restored."
                self._rescue.addWidget(Notice(self, text, "warning", actions))
        if self.is_new("recent", settings.recent):
            self._recent.clear()
            for path in settings.recent:
                item = QListWidgetItem(one_line(f"{path.name}   –   {path.parent}"), self._recent)
                item.setData(Qt.ItemDataRole.UserRole, str(path))
            self._recent.setFixedHeight(
                len(settings.recent) * (self._recent.sizeHintForRow(0) + 6) + 6 if settings.recent else 0
            )
            for widget in (self._recent_title, self._recent):
                widget.setVisible(bool(settings.recent))

    def is_complete(self) -> bool:
        return False
