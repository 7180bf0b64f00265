"""A table of numbers that the user edits: priors or costs."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView, QWidget

from robust_bayes.errors import RocError
from robust_bayes.messages import tr, with_local_marks
from robust_bayes.phrases import abridged, quoted
from robust_bayes.tables import parse_fraction

from .table_model import ALIGNMENT, DISPLAY, RIGHT, ROOT, Index
from .table_view import style_table

_EDIT = int(Qt.ItemDataRole.EditRole)


class _MatrixModel(QAbstractTableModel):
    def __init__(self, view: "MatrixView") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._view.row_labels)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._view.column_labels)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return usable | Qt.ItemFlag.ItemIsEditable if self._view.is_editable else usable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        labels = self._view.column_labels if orientation == Qt.Orientation.Horizontal else self._view.row_labels
        return abridged(labels[section], 22) if role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, _EDIT):
            text = f"{self._view.value_at(index.row(), index.column()):.6g}"
            return with_local_marks(text) if role == DISPLAY else text  # 1,125 would read back as 1125
        return RIGHT if role == ALIGNMENT else None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        number = parse_fraction(str(value))
        if number is None:
            self._view.refuse(
                RocError(tr("{value} is not a number. Type one such as 0.25 or 1/4.", value=quoted(str(value))))
            )
        elif value != self.data(index, _EDIT):
            self._view.edited(index.row(), index.column(), number)
        return number is not None


class MatrixView(QTableView):
    def __init__(
        self,
        parent: QWidget,
        name: str,
        value_at: Callable[[int, int], float],
        edited: Callable[[int, int, float], None],
        refuse: Callable[[RocError], None],
    ) -> None:
        super().__init__(parent)
        self.value_at, self.edited, self.refuse = value_at, edited, refuse
        self.is_editable = True
        self.row_labels: Sequence[str] = ()
        self.column_labels: Sequence[str] = ()
        style_table(self, name)
        self._matrix = _MatrixModel(self)
        self.setModel(self._matrix)
        self.horizontalHeader().setDefaultAlignment(RIGHT)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_labels(self, rows: Sequence[str], columns: Sequence[str]) -> None:
        if (rows, columns) != (self.row_labels, self.column_labels):
            self._matrix.beginResetModel()
            self.row_labels, self.column_labels = rows, columns
            self._matrix.endResetModel()
            widest = max((self.fontMetrics().horizontalAdvance(abridged(name, 22)) for name in columns), default=0)
            self.horizontalHeader().setDefaultSectionSize(max(widest + 20, 96))
        self.viewport().update()
