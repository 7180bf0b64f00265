"""Short lines, each marked as good, doubtful or bad, with any offer beside its line."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from robust_bayes.answers import Check
from robust_bayes.errors import Remedy

from .. import theme
from .controls import button, label
from .layouts import clear, column, row

_MARKS = {"good": ("✓", "good"), "doubtful": ("?", "warning"), "bad": ("✗", "error")}


class Checklist(QWidget):
    def __init__(self, parent: QWidget, mend: Callable[[Remedy], None]) -> None:
        super().__init__(parent)
        self._mend = mend
        self._layout = column(self, spacing=3)
        self._shown: Sequence[Check] = ()
        self.hide()

    def show_checks(self, checks: Sequence[Check]) -> None:
        if checks != self._shown:
            self._shown = checks
            clear(self._layout)
            for check in checks:
                self._layout.addWidget(self._line(check))

    def _line(self, check: Check) -> QWidget:
        line = QWidget(self)
        sign, level = _MARKS[check.state]
        mark = label(line, sign, heading=1.1, wrap=False)
        mark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        mark.setFixedWidth(mark.fontMetrics().height())
        palette = mark.palette()
        mark.setForegroundRole(QPalette.ColorRole.WindowText)
        palette.setColor(QPalette.ColorRole.WindowText, theme.level_colour(level, self.palette()))
        mark.setPalette(palette)
        words = column(None, label(line, check.text), spacing=0)
        buttons = []
        if check.offer and (remedy := check.offer.remedy):
            words.addWidget(label(line, check.offer.text, muted=True))
            buttons.append(button(line, remedy.action.button, partial(self._mend, remedy)))
        row(line, mark, words, *buttons, grow=words)
        return line
