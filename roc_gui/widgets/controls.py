"""Small controls. Each has an accessible name, shows plain text, and calls back only on the user's changes."""

from collections.abc import Callable, Collection, Mapping
from itertools import islice
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from robust_bayes.messages import Later, language
from robust_bayes.phrases import abridged_apart

from ..theme import bold
from .layouts import caption, column

_MEASURED = 100  # options of a long list
_ARROWS = (Qt.ArrowType.RightArrow, Qt.ArrowType.DownArrow)


def label(parent: QWidget, text: str = "", *, muted: bool = False, heading: float = 0, wrap: bool = True) -> QLabel:
    widget = QLabel(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if heading:
        widget.setFont(bold(widget, heading))
    return widget


def button(parent: QWidget, text: str, act: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, parent, autoDefault=False)
    widget.clicked.connect(lambda: act())
    return widget


def _is_wizards_undo(event: QEvent, field: QLineEdit) -> bool:
    """Whether this is an undo or redo key for the wizard. A field being edited keeps them."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent) or field.isModified():
        return False
    return event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y) and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)


class Choice(QComboBox):
    """A drop-down list. Picking the current value does nothing, unless it is one of `opening_a_dialog`."""

    opening_a_dialog: Collection[Any] = ()

    def __init__(
        self, parent: QWidget, name: str, options: Mapping[Any, str | Later], changed: Callable[[Any], object]
    ) -> None:
        super().__init__(parent, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self._changed = changed
        self._shown = -1
        self.offer(options)
        self.activated.connect(self._pick)

    def _pick(self, index: int) -> None:
        if index != self._shown or self.value in self.opening_a_dialog:
            self._shown = index
            self._changed(self.value)

    def offer(self, options: Mapping[Any, str | Later]) -> None:
        texts = {value: str(text) for value, text in options.items()}
        if list(texts.items()) != list(self._options.items()):
            chosen = self.value
            self._options = texts
            self.clear()
            self.addItems(abridged_apart(list(texts.values()), 80))
            widest = max(map(self.fontMetrics().horizontalAdvance, ["XXX", *islice(texts.values(), _MEASURED)]))
            self.setMinimumContentsLength(min(widest // self.fontMetrics().horizontalAdvance("X"), 16))
            if chosen in options:
                self.show_value(chosen)
            self._shown = self.currentIndex()

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)
        self._shown = self.currentIndex()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must not change a value


class Number(QDoubleSpinBox):
    """With `automatic`, the lowest position shows that word and means None; stepping starts at `automatic_value`."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        limits: tuple[float, float],
        changed: Callable[[Any], object],
        decimals: int = 0,
        automatic: str = "",
    ) -> None:
        super().__init__(parent, decimals=decimals, minimum=limits[0], maximum=limits[1])
        self.setAccessibleName(name)
        self.setLocale(QLocale(language()))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.automatic_value = 0.0
        self.setSpecialValueText(automatic)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 8))
        if decimals:
            self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.valueChanged.connect(lambda _: changed(self.number))
        self.editingFinished.connect(lambda: self.lineEdit().setModified(False))

    def event(self, event: QEvent) -> bool:
        is_passed_on = event.type() == QEvent.Type.ShortcutOverride and _is_wizards_undo(event, self.lineEdit())
        return not is_passed_on and super().event(event)

    @property
    def number(self) -> Any:
        if self.specialValueText() and self.value() == self.minimum():
            return None
        return self.value() if self.decimals() else int(self.value())

    def name_automatic(self, text: str) -> None:
        self.setSpecialValueText(text)
        self.updateGeometry()  # Qt forgets to

    def show_value(self, value: float | None) -> None:
        if value != self.number:
            with QSignalBlocker(self):
                self.setValue(self.minimum() if value is None else value)

    def stepBy(self, steps: int) -> None:
        if self.number is None and self.automatic_value:
            self.show_value(self.automatic_value)
        super().stepBy(steps)

    def stepEnabled(self) -> QDoubleSpinBox.StepEnabledFlag:
        down = QDoubleSpinBox.StepEnabledFlag.StepDownEnabled
        return super().stepEnabled() | down if self.automatic_value else super().stepEnabled()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def textFromValue(self, value: float) -> str:
        text = f"{value:.{self.decimals()}f}"
        return (text.rstrip("0").rstrip(".") if "." in text else text).replace(".", self.locale().decimalPoint())

    def validate(self, text: str, position: int) -> Any:
        # A typed comma or point is a decimal mark in every language, and must not be dropped as a thousands separator.
        number = "" if text == self.specialValueText() else text.removesuffix(self.suffix())
        mark = self.locale().decimalPoint()
        return super().validate(number.replace(",", mark).replace(".", mark) + text[len(number) :], position)


class Text(QLineEdit):
    def __init__(self, parent: QWidget, name: str, example: str, changed: Callable[[str], object]) -> None:
        super().__init__(parent, placeholderText=example)
        self.setAccessibleName(name)
        self._changed = changed
        self.editingFinished.connect(self._finish)

    def event(self, event: QEvent) -> bool:
        return not _is_wizards_undo(event, self) and super().event(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setText(self.text())  # also clears the field's undo history
            self._changed(self.text())

    def show_value(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)


class Switch(QCheckBox):
    def __init__(self, parent: QWidget, text: str, changed: Callable[[bool], object]) -> None:
        super().__init__(text, parent)
        self.clicked.connect(lambda: changed(self.isChecked()))

    show_value = QCheckBox.setChecked


def folding_button(parent: QWidget, text: str, is_open: bool, act: Callable[[], object]) -> QToolButton:
    widget = QToolButton(parent, autoRaise=True, arrowType=_ARROWS[is_open])
    widget.setText(text)
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.clicked.connect(lambda: act())
    return widget


class Collapsible(QWidget):
    """Rarely needed options, folded away under a heading."""

    toggled = Signal()

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.toggle = folding_button(self, title, False, lambda: self.set_open(self.body.isHidden()))
        self.body = QWidget(self)
        self.body.hide()
        column(self, self.toggle, self.body, spacing=4)

    def set_open(self, is_open: bool) -> None:
        self.body.setVisible(is_open)
        self.toggle.setArrowType(_ARROWS[is_open])
        self.toggled.emit()


class Lead(QWidget):
    """A page's headline: one bold sentence, with details below."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._first = label(self, heading=1.1)
        self._rest = label(self)
        column(self, self._first, self._rest, spacing=3)

    def say(self, first: str, rest: str = "") -> None:
        self._first.setText(first)
        self._rest.setText(rest)
        self._rest.setVisible(bool(rest))


def explained_rows(parent: QWidget, *rows: tuple[QWidget, str]) -> QGridLayout:
    """A grid whose rows hold a caption, a control and an explanation."""
    grid = QGridLayout()
    grid.setColumnStretch(2, 1)
    for at, (control, meaning) in enumerate(rows):
        control.setAccessibleDescription(meaning)
        for place, part in enumerate((caption(control), control, label(parent, meaning, muted=True))):
            grid.addWidget(part, at, place)
    return grid
