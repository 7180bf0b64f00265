"""How much the classifier changes on bootstrap samples of its cases."""

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import Later, tr
from robust_bayes.progress import Progress
from robust_bayes.reports import Heading, Paragraph
from robust_bayes.session import Session, with_stability

from ...widgets.controls import button
from ...widgets.layouts import column, row
from ...widgets.report_view import ReportView
from ...workspace import Workspace

_QUESTION = Later("How much do the chances depend on these very cases?")
_METHOD = Later("RoC learns anew on 100 resamples, and says whether more cases would help. That takes a while.")


class StabilityView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._drawn: object = ()
        self._report = ReportView(self, workspace, tr("Stability"))
        self._offer = QWidget(self)
        row(self._offer, button(self._offer, tr("Work it out"), lambda: workspace.advance([_worked_out])), None)
        column(self, self._report)

    def draw(self) -> None:
        if (stability := self._workspace.current.stability) is not self._drawn:
            self._drawn = stability
            found = [Heading(stability.in_a_sentence(), 3), *stability.report(with_lead=False)] if stability else []
            self._report.show_blocks(found or [Heading(_QUESTION(), 3), Paragraph(_METHOD()), self._offer])


def _worked_out(session: Session, progress: Progress) -> Session:
    return with_stability(session.choose(deciding=session.applicable_rule()), progress=progress)
