"""What goes into the report: which external validations, and which parts of the supplement."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import tr
from robust_bayes.phrases import shortened
from robust_bayes.session import SUPPLEMENTS, USUAL_SUPPLEMENTS, Session, external_results, looks_clinical

from ...widgets.controls import Switch, label
from ...widgets.dialogs import Editor

Save = Callable[[Sequence[str], Sequence[str], bool], None]
"""Takes the files, the parts of the supplement, and whether to give odds ratios."""

_FOR_CLASSIFIERS = ("checklist", "model")


class ReportDialog(Editor):
    def __init__(self, parent: QWidget, session: Session, use: Save) -> None:
        super().__init__(parent, tr("The report"))
        self._use, files = use, list(external_results(session)) if session.classifies else []
        self._files = {name: self._tick(shortened(name, 60), name == files[-1]) for name in files}
        parts = (part for part in SUPPLEMENTS if session.classifies or part not in _FOR_CLASSIFIERS)
        usual = USUAL_SUPPLEMENTS if session.classifies and looks_clinical(session) else ()
        self._parts = {part: self._tick(SUPPLEMENTS[part](), part in usual) for part in parts}
        external = [label(self, tr("External validations"), heading=1), *self._files.values()] if files else []
        self._ratios = self._tick(tr("Odds ratios, unadjusted and adjusted"), session.associations is not None)
        self._ratios.setVisible(session.classifies and session.training is not None)
        room = QWidget(self)
        advice = tr("The report tells of the present model, under the present rule. The log keeps everything else.")
        self.arrange(
            advice,
            self._ratios,
            *external,
            label(self, tr("Supplement"), heading=1),
            *self._parts.values(),
            room,
            grow=room,
        )
        self.resize(480, 380)

    def _tick(self, text: str, is_ticked: bool) -> Switch:
        tick = Switch(self, text.replace("&", "&&"), lambda _: None)
        tick.setChecked(is_ticked)
        return tick

    def apply(self) -> None:
        files, parts = (
            [key for key, tick in ticks.items() if tick.isChecked()] for ticks in (self._files, self._parts)
        )
        with_ratios = self._ratios.isChecked()
        # The file dialog opens once this one has closed.
        self.accepted.connect(lambda: self._use(files, parts, with_ratios))
