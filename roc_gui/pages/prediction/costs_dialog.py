"""The cost of each decision for each true class."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from robust_bayes.decisions import cost_matrix
from robust_bayes.messages import tr
from robust_bayes.options import DecisionOptions

from ...widgets.dialogs import Editor
from ...widgets.matrix_view import MatrixView


class CostsDialog(Editor):
    def __init__(
        self, parent: QWidget, classes: Sequence[str], options: DecisionOptions, use: Callable[[DecisionOptions], None]
    ) -> None:
        super().__init__(parent, tr("Costs"))
        self._classes, self._use = classes, use
        self._options = replace(options, rule="stochastic")
        self._costs = cost_matrix(self._options, classes)
        matrix = MatrixView(self, tr("Costs"), self._cost, self._edit, self.problem.show_error)
        decisions = [tr("decide {outcome}", outcome=name) for name in classes]
        matrix.show_labels(decisions, [tr("it is {outcome}", outcome=name) for name in classes])
        advice = tr(
            "Give the cost of each decision for each true outcome. A case is decided only if one decision is the "
            "cheapest across its whole interval."
        )
        self.arrange(advice, matrix, grow=matrix)
        self.resize(560, 340)

    def _cost(self, decided: int, true: int) -> float:
        return float(self._costs[decided, true])

    def _edit(self, decided: int, true: int, cost: float) -> None:
        self._costs[decided, true] = cost
        self.problem.show_error(None)

    def apply(self) -> None:
        rows = zip(self._classes, self._costs.tolist(), strict=True)
        costs = {decided: dict(zip(self._classes, row, strict=True)) for decided, row in rows}
        self._use(replace(self._options, costs=costs, threshold=None))
