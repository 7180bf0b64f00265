"""The field for the share of the class of interest where a classifier will be used."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from robust_bayes.evaluation import class_of_interest
from robust_bayes.messages import tr
from robust_bayes.phrases import abridged
from robust_bayes.session import Session

from .controls import Number


class PrevalenceField(Number):
    def __init__(self, parent: QWidget, changed: Callable[[Mapping[str, float]], object]) -> None:
        def on_change(percent: float | None) -> None:
            changed({} if percent is None else {self._class: percent / 100})

        super().__init__(parent, tr("Prevalence (%)"), (0, 99.999), on_change, 3, tr("as observed"))
        self._class, self.automatic_value = "", 10

    def draw(self, session: Session) -> str:
        """Returns what the field means."""
        stated, known = session.choices.prevalence, session.training or session.model
        if known is None:
            return ""
        classes = known.schema.classes
        sizes = known.schema.summaries[known.schema.variables[-1].name].shares
        usual = classes[class_of_interest(classes, sizes, session.applicable_rule().positive)]
        self._class = usual if usual in stated else next(iter(stated), usual)
        self.show_value(round(100 * stated[self._class], 3) if stated else None)
        outcome = abridged(known.schema.class_in_words(self._class), 40)
        return tr("How common {outcome} is where the model will be used.", outcome=outcome)
