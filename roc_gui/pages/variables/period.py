"""The reference period: the part of the database that a detector learns from, to watch the rest."""

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import Choices
from robust_bayes.messages import tr
from robust_bayes.variables import Definition

from ...widgets.controls import Choice, Text
from ...widgets.layouts import caption, row
from ...workspace import Workspace


class PeriodBar(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._time = Choice(
            self, tr("Time"), {}, lambda key: workspace.choosing(workspace.current.choices.with_time(key))
        )
        self._time.setToolTip(tr("The column of dates or numbers that puts the cases in order."))
        self._from = Text(
            self, tr("Learn from"), "", lambda text: workspace.choose(reference_from=text.strip() or None)
        )
        self._until = Text(self, tr("until"), "", lambda text: workspace.choose(reference_until=text.strip() or None))
        for bound in (self._from, self._until):
            bound.setToolTip(tr("Learn from a period when all was well, and step 6 charts the other cases against it."))
            bound.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 24))
        parts = (part for control in (self._time, self._from, self._until) for part in (caption(control), control))
        row(self, *parts, None)

    def draw(self, choices: Choices, definition: Definition) -> None:
        others = {name: name for name in definition.profiles if name != choices.class_name}
        self._time.offer({None: tr("(the order of the rows)")} | others)
        self._time.show_value(choices.time)
        self._from.setPlaceholderText(tr("the first date or number") if choices.time else tr("the first row"))
        self._from.show_value(choices.reference_from or "")
        self._until.setPlaceholderText(tr("the last date or number") if choices.time else tr("the last row"))
        self._until.show_value(choices.reference_until or "")
