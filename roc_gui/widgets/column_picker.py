"""A question, with a list in which columns are ticked."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import tr
from robust_bayes.phrases import listed

from .controls import Choice, label
from .layouts import row


class ColumnPicker(QWidget):
    """`changed` gets all the ticked columns. With `is_single`, ticking one unticks the other."""

    def __init__(
        self,
        parent: QWidget,
        question: str,
        name: str,
        changed: Callable[[tuple[str, ...]], object],
        is_single: bool = False,
    ) -> None:
        super().__init__(parent)
        self._changed = changed
        self._is_single = is_single
        self._ticked: tuple[str, ...] = ()
        self._list = Choice(self, name, {}, self._toggle)
        words = label(self, question, heading=1)
        row(self, words, self._list, grow=words)

    def offer(self, names: Iterable[str], ticked: Iterable[str]) -> None:
        self._ticked = tuple(ticked)
        options = {name: f"✓ {name}" if name in self._ticked else name for name in names}
        self._list.offer({None: listed(self._ticked, 2) or tr("Choose a column"), **options})
        self._list.show_value(None)

    def _toggle(self, name: str | None) -> None:
        self._list.show_value(None)
        if name in self._ticked:
            self._changed(tuple(each for each in self._ticked if each != name))
        elif name:
            self._changed((name,) if self._is_single else (*self._ticked, name))
