"""A list in which columns are ticked, alone or beside its question."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import tr
from robust_bayes.phrases import listed

from .controls import Choice, label
from .layouts import row

Changed = Callable[[tuple[str, ...]], object]


class TickList(Choice):
    """`changed` gets all the ticked names. With `is_single`, ticking one unticks the other."""

    def __init__(self, parent: QWidget, name: str, changed: Changed, is_single: bool = False) -> None:
        super().__init__(parent, name, {}, self._toggle)
        self._ticks_changed = changed
        self._is_single = is_single
        self._ticked: tuple[str, ...] = ()

    def show_ticks(self, lead: str, names: Iterable[str], ticked: tuple[str, ...]) -> None:
        """The closed list shows the `lead`."""
        self._ticked = ticked
        self.offer({None: lead, **{name: f"✓ {name}" if name in ticked else name for name in names}})
        self.show_value(None)

    def _toggle(self, name: str | None) -> None:
        self.show_value(None)
        if name in self._ticked:
            self._ticks_changed(tuple(each for each in self._ticked if each != name))
        elif name:
            self._ticks_changed((name,) if self._is_single else (*self._ticked, name))


class ColumnPicker(QWidget):
    def __init__(self, parent: QWidget, question: str, name: str, changed: Changed, is_single: bool = False) -> None:
        super().__init__(parent)
        self._list = TickList(self, name, changed, is_single)
        words = label(self, question, heading=1)
        row(self, words, self._list, grow=words)

    def offer(self, names: Iterable[str], ticked: Iterable[str]) -> None:
        ticked = tuple(ticked)
        self._list.show_ticks(listed(ticked, 2) or tr("Choose a column"), names, ticked)
