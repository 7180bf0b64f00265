"""A file beside the training data, and recalibrating a classifier to it, or to a stated prevalence."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Action, Remedy, checked
from robust_bayes.messages import tr
from robust_bayes.reports import Block, Heading, Paragraph
from robust_bayes.session import Result, analyse, file_check

from ...saving import save_model
from ...widgets.controls import Switch, button, label
from ...widgets.layouts import caption, column, row
from ...widgets.prevalence import PrevalenceField
from ...widgets.report_view import ReportView
from ...workspace import Workspace

_RECALIBRATION = "recalibration"


class NewSiteView(QWidget):
    def __init__(
        self, parent: QWidget, workspace: Workspace, mend: Callable[[Remedy], None], ask: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._ask = ask
        self._result: Result | None = None
        self._report = ReportView(self, workspace, tr("The file and the training data"), mend)
        self._recalibrate = button(self, tr("Recalibrate to these cases"), self._work_out)
        self._slope = Switch(self, tr("Also the spread"), self._set_slope)
        self._slope.setToolTip(
            tr("Mend how extreme the risks are, and not only their level. It takes about 100 events.")
        )
        self._save = button(self, tr("Save it…"), lambda: save_model(self, workspace, is_recalibrated=True))
        self._save.setAccessibleName(tr("Save the recalibrated classifier"))
        self._mend = button(self, tr("Mend a column…"), lambda: mend(Remedy(Action.MEND_BY_HAND)))
        self._stated = QWidget(self)
        self._prevalence = PrevalenceField(self._stated, self._state)
        self._meaning = label(self._stated, muted=True)
        row(self._stated, caption(self._prevalence), self._prevalence, self._meaning, grow=self._meaning)
        actions = row(None, self._recalibrate, self._slope, self._save, None, self._mend)
        column(self, self._report, actions, self._stated, grow=self._report)

    def draw(self, result: Result | None) -> None:
        session = self._workspace.current
        self._result = result
        finding = result.findings.get(_RECALIBRATION) if result else None
        can_recalibrate = session.classifies and result is not None and result.is_scored
        for control in (self._recalibrate, self._slope):
            control.setVisible(can_recalibrate)
        self._recalibrate.setEnabled(finding is None)
        self._slope.show_value(session.choices.slope)
        self._save.setVisible(finding is not None)
        self._mend.setVisible(result is not None and bool(result.paths))
        self._stated.setVisible((session.classifies and not can_recalibrate) or bool(session.choices.prevalence))
        self._meaning.setText(self._prevalence.draw(session) if session.classifies else "")
        blocks: list[Block] = [Paragraph(tr("Choose a file of cases, to see it beside the training data."))]
        if result and (check := file_check(result, in_any_case=True)):
            lead = Heading(checked(Paragraph, check[0]).text, 3)
            blocks = [lead, *(note for note in result.answer.notes if note.remedy), *check[1:]]
        self._report.show_blocks([Heading(tr("Recalibrated"), 3), *finding.report(), *blocks] if finding else blocks)

    def _work_out(self) -> None:
        if result := self._result:
            self._workspace.advance([lambda session, progress: analyse(session, result, _RECALIBRATION, progress)])

    def _set_slope(self, is_on: bool) -> None:
        self._workspace.choose(slope=is_on)
        if self._result and _RECALIBRATION in self._result.findings:
            self._work_out()

    def _state(self, prevalence: Mapping[str, float]) -> None:
        self._workspace.choose(prevalence=prevalence)
        self._ask()
