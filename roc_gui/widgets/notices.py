"""Notes, warnings and errors on the page, each with the button that fixes it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Note, Remedy, RocError
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.phrases import abridged
from robust_bayes.reports import in_brief, in_full, like_notes

from .. import theme
from .controls import button, folding_button, label
from .layouts import clear, column, row

_FEW, _MOST_NOTES = 2, 40
_SPOKEN = {"note": Later("note: {text}"), "warning": Later("warning: {text}"), "error": Later("error: {text}")}


class Notice(QWidget):
    """One message, whose level shows as both a symbol and a colour."""

    def __init__(
        self, parent: QWidget, text: str, level: str, actions: Sequence[tuple[str, Callable[[], object]]] = ()
    ) -> None:
        super().__init__(parent)
        self._level = level
        self.setAccessibleName(_SPOKEN[level](text=text))
        words = label(self, text)
        words.setMinimumWidth(160)
        row(self, words, *(button(self, *action) for action in actions), grow=words).setContentsMargins(36, 6, 8, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme.level_colour(self._level, self.palette())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tinted(colour, 0.11))
            painter.drawRoundedRect(self.rect(), 5, 5)
            badge = QRectF(10, (self.height() - 17) / 2, 17, 17)
            painter.setBrush(colour)
            painter.drawEllipse(badge)
            painter.setPen(self.palette().color(QPalette.ColorRole.Base))
            painter.setFont(theme.bold(self))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, {"error": "×", "warning": "!"}.get(self._level, "i"))


class Notices(QWidget):
    """A list of notices, hidden when empty. The first warnings show, merged; a button unfolds the rest."""

    def __init__(self, parent: QWidget, mend: Callable[[Remedy], None] | None = None, folds: bool = True) -> None:
        super().__init__(parent)
        self._mend, self._folds = mend, folds
        self._layout = column(self, spacing=4)
        self._shown: tuple[Sequence[Note], bool] = ([], False)
        self._is_open = False
        self.hide()

    @property
    def text(self) -> str:
        return "\n".join(note.text for note in self._shown[0])

    def show_error(self, error: RocError | None) -> None:
        self.show_notes([error.note] if error else [], are_errors=True)

    def show_notes(self, notes: Sequence[Note], are_errors: bool = False) -> None:
        notes = sorted(notes, key=lambda note: not note.warning)
        if (notes, are_errors) == self._shown:
            return
        self._shown = (notes, are_errors)
        self._draw()
        self.setVisible(bool(notes))

    def _draw(self) -> None:
        notes, are_errors = self._shown
        groups = like_notes(notes) if self._folds else [[note] for note in notes]
        is_folded = self._folds and len(groups) > _FEW
        leading = [group for group in groups if group[0].warning][:_FEW] if is_folded else groups
        shown = [note for group in groups for note in in_full(group)] if self._is_open else list(map(in_brief, leading))
        clear(self._layout)
        for note in shown[:_MOST_NOTES]:
            level = "error" if are_errors else "warning" if note.warning else "note"
            self._layout.addWidget(Notice(self, note.text, level, self._actions(note)))
        if len(shown) > _MOST_NOTES:
            rest = len(shown) - _MOST_NOTES
            text = tr_n("The log will list {count} more note.", "The log will list {count} more notes.", rest)
            self._layout.addWidget(label(self, text, muted=True))
        if len(leading) != len(notes):
            unseen = sum(len(group) for group in groups[len(leading) :] if group[0].warning)
            if self._is_open:
                text = tr("Fewer notes")
            elif unseen:
                text = tr_n(
                    "All {notes:,} notes, with {count} more warning",
                    "All {notes:,} notes, with {count} more warnings",
                    unseen,
                    notes=len(notes),
                )
            else:
                text = tr("All {notes:,} notes", notes=len(notes))
            self._toggle = folding_button(self, text, self._is_open, self._fold)
            self._layout.insertWidget(0 if self._is_open else -1, self._toggle)

    def _fold(self) -> None:
        self._is_open = not self._is_open
        self._draw()
        self._toggle.show()
        self._toggle.setFocus()

    def _actions(self, note: Note) -> list[tuple[str, Callable[[], object]]]:
        if self._mend is None:
            return []
        return [(remedy.action.button or _value_of(remedy), partial(self._mend, remedy)) for remedy in note.remedies]


def _value_of(remedy: Remedy) -> str:
    return abridged(remedy.values[0], 20).replace("&", "&&")
