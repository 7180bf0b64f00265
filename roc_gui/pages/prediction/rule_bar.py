"""How intervals become decisions: a rule or costs, and the kind of propagation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import Later, tr
from robust_bayes.options import DecisionOptions
from robust_bayes.phrases import shortened
from robust_bayes.variables import usual_positive

from ...widgets.controls import Choice, Switch
from ...widgets.layouts import caption, row
from .costs_dialog import CostsDialog

_RULES = {
    "stochastic": Later("Only where the gaps allow"),
    "pairwise": Later("The same, and rule outcomes out"),
    "weak": Later("Always, by the best guess"),
    "costs": Later("By costs…"),
}
_PAPERS_RULES = {
    "stochastic": Later("By stochastic dominance"),
    "weak": Later("By weak dominance"),
    "more": Later("More rules…"),
}


class RuleBar(QWidget):
    def __init__(self, parent: QWidget, changed: Callable[[DecisionOptions], None]) -> None:
        super().__init__(parent)
        self._changed = changed
        self._options = DecisionOptions()
        self._classes: Sequence[str] = ()
        self._rule = Choice(self, tr("Decide"), _RULES, self._choose)
        self._rule.opening_a_dialog = ("costs",)
        self._has_all_rules = False
        self._iterative = Switch(self, tr("One predictor at a time"), self._set_iterative)
        self._iterative.setToolTip(
            tr("Iterative propagation, as in the paper. It has no guarantee beyond two classes.")
        )
        row(self, caption(self._rule), self._rule, self._iterative, grow=self._rule)

    def show_options(self, options: DecisionOptions, classes: Sequence[str], is_the_papers: bool = False) -> None:
        self._options = options
        self._classes = classes
        rules: dict[str, str | Later] = {**_RULES}
        if options.threshold:
            name = shortened(options.positive or classes[usual_positive(classes)], 24)
            rules["threshold"] = tr(
                'By a threshold: "{name}" above {threshold:g}%', name=name, threshold=100 * options.threshold
            )
        chosen = "threshold" if options.threshold else "costs" if options.costs else options.rule
        if is_the_papers and chosen in _PAPERS_RULES and not self._has_all_rules:
            rules = {**_PAPERS_RULES}
        self._rule.offer(rules)
        self._rule.show_value(chosen)
        self._iterative.setChecked(options.propagation == "iterative")
        # With two classes iterative propagation equals joint.
        self._iterative.setVisible(len(classes) > 2 or self._iterative.isChecked())

    def _set_iterative(self, is_on: bool) -> None:
        self._changed(replace(self._options, propagation="iterative" if is_on else "joint"))

    def _choose(self, rule: str) -> None:
        if rule == "more":
            self._has_all_rules = True
            self.show_options(self._options, self._classes)
            self._rule.showPopup()
        elif rule == "costs":
            self.show_options(self._options, self._classes)  # until the dialog is accepted, the old rule stands
            CostsDialog(self, self._classes, self._options, self._changed).open()
        else:
            self._changed(self._options.with_rule(self._rule.value))
