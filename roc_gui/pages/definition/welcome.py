"""Step 1, before anything is open."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout

from robust_bayes.messages import Later, tr
from robust_bayes.phrases import one_line
from roc_resources import EXAMPLES

from ...widgets.card import Card
from ...widgets.controls import Lead, label
from ...widgets.layouts import clear, column, row
from ...widgets.notices import Notice
from ..base import Page
from .illustration import Illustration

_MOST_BESIDE_THE_PICTURE = 3
_PITCH = (
    Later("Predict from data that has gaps, without dropping cases or guessing."),
    Later(
        "Each case gets a probability, with an interval for what the gaps could do to the fitted model. Open a table "
        "with a row for each case, and press Next until you have a report."
    ),
)


class WelcomePage(Page):
    def build(self) -> None:
        opener, lead = self.opener, Lead(self)
        lead.say(*(sentence() for sentence in _PITCH))
        formats = tr("CSV, Excel, SPSS, Stata, SAS and more. Or drop it on this window.")
        sources = [
            (tr("Open a database…"), formats, opener.browse),
            (tr("Paste a table"), tr("Cells copied from a spreadsheet, with their header."), opener.paste),
            (tr("Open saved work…"), tr("A project to continue, or a classifier to use."), opener.browse_saved),
        ]
        examples = [(each.title(), each.lesson(), partial(opener.open_example, each)) for each in EXAMPLES]
        cards = row(
            None, self._cards(tr("Your data"), sources), self._cards(tr("Synthetic examples"), examples), spacing=12
        )
        self._rescue = QVBoxLayout()
        self._recent_title = label(self, tr("Recent projects and files"), heading=1)
        self._recent = QListWidget(self)
        self._recent.setAccessibleName(tr("Recent files"))
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setSpacing(2)
        self._recent.itemActivated.connect(lambda item: opener.open(Path(item.data(Qt.ItemDataRole.UserRole))))
        self._picture = Illustration(self)
        parts = (lead, self._rescue, self._picture, cards, self._recent_title, self._recent, None)
        column(self, *parts, shares=(0, 0, 100))

    def _cards(self, title: str, entries: Sequence[tuple[str, str, Callable[[], object]]]) -> QVBoxLayout:
        cards = [Card(self, *entry, lines=4.4) for entry in entries]
        return column(None, label(self, title, heading=1, wrap=False), *cards, spacing=6)

    def draw(self) -> None:
        recent, crashed = self.workspace.settings.recent, self.workspace.rescue.crashed_work()
        if self.is_new("rescue", crashed):
            clear(self._rescue)
            if crashed:
                restore, discard = partial(self.opener.restore, crashed), partial(self.opener.discard, crashed)
                text = tr("RoC closed in the middle of your work. Your choices and runs can be restored.")
                actions = [(tr("Restore"), restore), (tr("Forget it"), discard)]
                self._rescue.addWidget(Notice(self, text, "warning", actions))
        if self.is_new("recent", recent):
            self._recent.clear()
            for path in recent:
                item = QListWidgetItem(one_line(f"{path.name}   –   {path.parent}"), self._recent)
                item.setData(Qt.ItemDataRole.UserRole, str(path))
            self._recent.setFixedHeight(len(recent) * (self._recent.sizeHintForRow(0) + 4) + 6 if recent else 0)
            for widget in (self._recent_title, self._recent):
                widget.setVisible(bool(recent))
            self._picture.setVisible(len(recent) < _MOST_BESIDE_THE_PICTURE)

    def is_complete(self) -> bool:
        return False
