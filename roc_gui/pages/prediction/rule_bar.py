"""How intervals become decisions: a rule or costs, and the kind of propagation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from robust_bayes.options import DecisionOptions
from robust_bayes.phrases import shortened
from robust_bayes.variables import usual_positive

from ...widgets.controls import Choice, Switch, label
from ...widgets.layouts import caption, row
from .costs_dialog import CostsDialog

_RULES = {
    "stochastic": "Only when no filling of the gaps changes it (stochastic dominance)",
    "pairwise": "The same, and rule classes out (pairwise dominance)",
    "weak": "Always, without the guarantee (weak dominance)",
    "costs": "By a threshold, or by costs…",
}


class RuleBar(QWidget):
    def __init__(self, parent: QWidget, changed: Callable[[DecisionOptions], None]) -> None:
        super().__init__(parent)
        self._changed = changed
        self._options = DecisionOptions()
        self._classes: Sequence[str] = ()
        self._rule = Choice(self, "Decide", _RULES, self._choose)
        self._rule.opening_a_dialog = ("costs",)
        self._limit = label(self, muted=True, wrap=False)
        self._iterative = Switch(self, "One predictor at a time", self._set_iterative)
        self._iterative.setToolTip("Iterative propagation, as in the paper. It has no guarantee beyond two classes.")
        row(self, caption(self._rule), self._rule, self._limit, self._iterative, grow=self._rule)

    def show_options(self, options: DecisionOptions, classes: Sequence[str]) -> None:
        self._options = options
        self._classes = classes
        costs = _RULES["costs"]
        if options.threshold:
            name = shortened(options.positive or classes[usual_positive(classes)], 24)
            costs = f'By a threshold: "{name}" above {100 * options.threshold:g}%, unless the gaps could tip it…'
        elif options.costs:
            costs = "By costs, unless the gaps could change the cheapest…"
        self._rule.offer(_RULES | {"costs": costs})
        self._rule.show_value("costs" if options.by_costs else options.rule)
        self._limit.setText(f"Gap bias: at most {options.gap_bias:g}" if options.gap_bias else "")
        self._limit.setVisible(bool(options.gap_bias))
        self._iterative.setChecked(options.propagation == "iterative")
        # With two classes iterative propagation equals joint.
        self._iterative.setVisible(len(classes) > 2 or self._iterative.isChecked())

    def _set_iterative(self, is_on: bool) -> None:
        self._changed(replace(self._options, propagation="iterative" if is_on else "joint"))

    def _choose(self, rule: str) -> None:
        if rule == "costs":
            self.show_options(self._options, self._classes)  # until the dialog is accepted, the old rule stands
            CostsDialog(self, self._classes, self._options, self._changed).open()
        else:
            self._changed(self._options.with_rule(self._rule.value))
