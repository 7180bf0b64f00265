"""The cost of each decision for each true class, or a threshold for one class."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from robust_bayes.decisions import cost_matrix
from robust_bayes.options import DecisionOptions
from robust_bayes.variables import usual_positive

from ...widgets.controls import Choice, Number
from ...widgets.dialogs import Editor
from ...widgets.layouts import caption, row
from ...widgets.matrix_view import MatrixView


class CostsDialog(Editor):
    def __init__(
        self, parent: QWidget, classes: Sequence[str], options: DecisionOptions, use: Callable[[DecisionOptions], None]
    ) -> None:
        super().__init__(parent, "Costs")
        self._classes, self._use = classes, use
        self._options = replace(options, rule="stochastic")
        self._costs = cost_matrix(self._options, classes)
        self._matrix = MatrixView(self, "Costs", self._cost, self._edit, self.problem.show_error)
        self._matrix.show_labels([f"decide {name}" for name in classes], [f"it is {name}" for name in classes])
        shortcut = QWidget(self)
        self._positive = Choice(shortcut, "Or decide", {name: name for name in classes}, self._set_threshold)
        self._positive.show_value(options.positive or classes[usual_positive(classes)])
        self._threshold = Number(shortcut, "above the probability", (0, 0.9999), self._set_threshold, 4, "not set")
        self._threshold.show_value(options.threshold)
        row(shortcut, caption(self._positive), self._positive, caption(self._threshold), self._threshold, None)
        advice = (
            "Give the cost of each decision for each true outcome. A case is decided only if one decision is the "
            'cheapest across its whole interval; otherwise the answer is "refer".'
        )
        self.arrange(advice, self._matrix, shortcut, grow=self._matrix)
        self.resize(560, 340)

    def _cost(self, decided: int, true: int) -> float:
        return float(self._costs[decided, true])

    def _edit(self, decided: int, true: int, cost: float) -> None:
        self._costs[decided, true] = cost
        self._threshold.show_value(None)
        self.problem.show_error(None)

    def _by_threshold(self) -> DecisionOptions:
        return replace(self._options, costs={}, threshold=self._threshold.number, positive=self._positive.value)

    def _set_threshold(self, _: object) -> None:
        if self._threshold.number:
            self._costs = cost_matrix(self._by_threshold(), self._classes)
            self._matrix.viewport().update()

    def apply(self) -> None:
        if self._threshold.number:
            self._use(self._by_threshold())
        else:
            rows = zip(self._classes, self._costs.tolist(), strict=True)
            costs = {decided: dict(zip(self._classes, row, strict=True)) for decided, row in rows}
            self._use(replace(self._options, costs=costs, threshold=None))
