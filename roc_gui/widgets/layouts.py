"""Laying widgets out in rows, columns and forms, with Tab following the same order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from robust_bayes.phrases import shortened

Item = QWidget | QLayout | None
"""None is empty space that takes up the slack."""


Box = TypeVar("Box", bound=QBoxLayout)


def _filled(
    layout: Box, parent: QWidget | None, *items: Item, grow: Item = None, shares: Sequence[int] = (), spacing: int = 8
) -> Box:
    """Spare room goes to the item that is to `grow`, or to the items in their `shares`."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item, share in zip_longest(items, shares, fillvalue=0):
        if isinstance(item, QLayout):
            layout.addLayout(item, share or item is grow)
        elif isinstance(item, QWidget):
            layout.addWidget(item, share or item is grow)
        else:
            layout.addStretch(1)
    if parent:
        parent.setLayout(layout)
    return layout


def column(parent: QWidget | None, *items: Item, **room: Any) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parent, *items, **room)


def row(parent: QWidget | None, *items: Item, **room: Any) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parent, *items, **room)


def caption(control: QWidget, longest: int = 32) -> QLabel:
    """A label for a control, from its accessible name."""
    made = QLabel(control.parentWidget(), textFormat=Qt.TextFormat.PlainText)
    made.setText(shortened(control.accessibleName(), longest))
    return made


def form(parent: QWidget | None, *controls: QWidget, longest_caption: int = 32) -> QFormLayout:
    layout = QFormLayout(parent) if parent else QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for control in controls:
        if isinstance(control, QCheckBox):
            layout.addRow(control)
        else:
            layout.addRow(caption(control, longest_caption), control)
    return layout


def align_captions(*forms: QFormLayout) -> None:
    items = (each.itemAt(at, QFormLayout.ItemRole.LabelRole) for each in forms for at in range(each.rowCount()))
    captions = [widget for item in items if item and (widget := item.widget())]
    for widget in captions:
        widget.setMinimumWidth(max(each.sizeHint().width() for each in captions))


def scroll_area(area: QScrollArea) -> QScrollArea:
    """Frameless, with content as wide as it is."""
    area.setWidgetResizable(True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    return area


def tab_stops(layout: QLayout | None) -> Iterator[QWidget]:
    for item in (layout.itemAt(index) for index in range(layout.count())) if layout else ():
        if item and (widget := item.widget()):
            takes_focus = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            yield from [widget] * bool(takes_focus)
            yield from () if takes_focus and not isinstance(widget, QScrollArea) else _stops_inside(widget)
        elif item:
            yield from tab_stops(item.layout())


def _stops_inside(widget: QWidget) -> Iterator[QWidget]:
    body = widget.widget() if isinstance(widget, QScrollArea) else widget
    if body and body.layout():
        yield from tab_stops(body.layout())
    else:  # a splitter's parts, or a plot's button
        children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        for child in children:
            yield from [child] if child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value else _stops_inside(child)


def order_tabs_by_layout(page: QWidget) -> None:
    """Make Tab follow the layouts, and not the order in which the widgets were made."""
    for first, second in pairwise(tab_stops(page.layout())):
        QWidget.setTabOrder(first, second)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
