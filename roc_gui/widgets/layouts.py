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

from robust_bayes.phrases import abridged

Item = QWidget | QLayout | None
"""None is empty space that takes up the slack."""

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly

Box = TypeVar("Box", bound=QBoxLayout)


def _filled(
    layout: Box, parent: QWidget | None, *items: Item, grow: Item = None, shares: Sequence[int] = (), spacing: int = 8
) -> Box:
    """Fill a layout. Spare room goes to `grow`, or is divided by `shares`."""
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
    label = QLabel(control.parentWidget(), textFormat=Qt.TextFormat.PlainText)
    label.setText(abridged(control.accessibleName(), longest))
    return label


def form(parent: QWidget | None, *controls: QWidget) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for control in controls:
        if isinstance(control, QCheckBox):
            layout.addRow(control)
        else:
            layout.addRow(caption(control), control)
    return layout


def align_captions(*forms: QFormLayout) -> None:
    items = (layout.itemAt(at, QFormLayout.ItemRole.LabelRole) for layout in forms for at in range(layout.rowCount()))
    captions = [widget for item in items if item and (widget := item.widget())]
    for widget in captions:
        widget.setMinimumWidth(max(each.sizeHint().width() for each in captions))


def scroll_area(area: QScrollArea) -> QScrollArea:
    """Make the area frameless, and its content resize with it."""
    area.setWidgetResizable(True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    return area


def _takes_tab(widget: QWidget) -> bool:
    return bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)


def _arranged(layout: QLayout, widgets: Sequence[QWidget]) -> Iterator[QWidget]:
    """Those of the widgets that the layout holds, at any depth, in its order.

    `itemAt` is unsafe where widgets come and go: PySide keeps the item after Qt has freed it, and later writes there.
    """
    candidates: list[QWidget | QLayout] = [*widgets, *layout.findChildren(QLayout, options=_DIRECT)]
    for at, member in sorted({layout.indexOf(each): each for each in candidates}.items()):
        if at >= 0:
            yield from _arranged(member, widgets) if isinstance(member, QLayout) else [member]


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """The controls inside a widget, in the order in which they are laid out."""
    body = (widget.widget() if isinstance(widget, QScrollArea) else None) or widget
    children, layout = list(body.findChildren(QWidget, options=_DIRECT)), body.layout()
    for child in _arranged(layout, children) if layout else children:  # a splitter or a plot has no layout
        if _takes_tab(child):
            yield child
        if not _takes_tab(child) or (layout and isinstance(child, QScrollArea)):
            yield from tab_stops(child)


def order_tabs_by_layout(page: QWidget) -> None:
    """Make Tab follow the layouts, and not the order in which the widgets were created."""
    for first, second in pairwise(tab_stops(page)):
        QWidget.setTabOrder(first, second)


def clear(layout: QLayout) -> None:
    """Empty a layout of widgets and spaces."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
