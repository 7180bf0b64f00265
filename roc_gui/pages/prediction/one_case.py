"""The form for one case, and an answer that updates at every keystroke."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import Question, TypedCase
from robust_bayes.errors import Note, RocError
from robust_bayes.messages import tr
from robust_bayes.phrases import quoted
from robust_bayes.progress import Progress
from robust_bayes.reports import Block
from robust_bayes.session import Session, ask, case_sheet, description_of

from ...jobs import LatestJob
from ...printing import print_page, save_page
from ...widgets.controls import Text, button, label
from ...widgets.layouts import column, row
from ...widgets.notices import Notices
from ...widgets.report_view import ReportView
from ...workspace import Workspace
from .case_form import CaseForm


class OneCaseView(QWidget):
    """The displayed answer joins the session only when the user adds it to the report."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._asked: object = None
        self._model: object = None
        self._answering = LatestJob(workspace.viewer, self)
        self._about, self._usage = label(self, heading=1), label(self, muted=True)
        self.form = CaseForm(self, self._answer, lambda: workspace.choose(typed_case=self.form.values))
        self._notes = Notices(self)
        self.report = ReportView(self, workspace, tr("The answer"))
        self.report.is_live = True
        self._add = button(self, tr("&Add to the report"), self._add_to_report)
        self._name = Text(self, tr("Name on the printout"), tr("name on the printout"), lambda _: None)
        self._left = QWidget(self)
        column(self._left, self.form, self._notes, grow=self.form)
        body = row(None, self._left, self.report, grow=self.report, spacing=10)
        actions = (
            button(self, tr("Clear the form"), self._clear),
            self._name,
            self._add,
            button(self, tr("Save as PDF…"), lambda: save_page(self, workspace, self._sheet())),
            button(self, tr("Prin&t…"), lambda: print_page(self, workspace, self._sheet())),
        )
        column(self, self._about, self._usage, body, row(None, *actions), grow=body, spacing=6)

    @property
    def _question(self) -> Question:
        values = self.form.values or dict.fromkeys(list(self.form.fields)[:1], "")  # a command needs one --case
        return Question(TypedCase(values), self._workspace.current.applicable_rule())

    def _sheet(self) -> Callable[[Progress], list[Block]]:
        session, question, name = self._workspace.current, self._question, self._name.text().strip()
        return lambda progress: case_sheet(_ask_alone(session, question, progress), name)

    def _clear(self) -> None:
        self.form.clear()
        self._name.clear()
        self._workspace.choose(typed_case={})
        self.draw()

    def _add_to_report(self) -> None:
        question = self._question
        self._workspace.advance([lambda session, progress: ask(session, question, progress)])

    def draw(self) -> None:
        session = self._workspace.current
        if (model := session.model) is None:
            return
        about = tr("Predicting {outcome}.", outcome=quoted(model.schema.outcome_title)) if session.classifies else ""
        if horizon := model.schema.horizon:
            about = tr("The risk of {event_by_horizon}.", event_by_horizon=horizon.words)
        self._about.setText(f"{about} {session.choices.note}".strip())
        described = description_of(session)
        self._usage.setText(" ".join([*described.adaptations, model.usage.in_a_line() if model.usage else ""]).strip())
        for line in (self._about, self._usage):
            line.setVisible(bool(line.text()))
        if model is not self._model:
            self._model = model
            self.form.show_attributes(session.family.form_fields(model), session.family.marked_fields(model))
            self._left.setFixedWidth(max(self.form.minimumWidth(), self.fontMetrics().horizontalAdvance("0" * 39)))
        self.form.show_values(session.choices.typed_case)
        self._answer()

    def _answer(self) -> None:
        session, question = self._workspace.current, self._question
        self._add.setEnabled(all(result.question != question for result in session.results))
        if self._asked == (session.model, session.stability, question) or session.model is None:
            return
        self._asked, is_begun = (session.model, session.stability, question), bool(self.form.values)

        def work(progress: Progress) -> tuple[list[Note], list[Block]]:
            try:
                (result,) = _ask_alone(session, question, progress).results
            except RocError as error:
                return [Note(str(error), warning=True)], []
            return list(result.answer.notes) if is_begun else [], typed.report if (typed := result.typed) else []

        def on_done(answer: tuple[list[Note], list[Block]]) -> None:
            self._notes.show_notes(answer[0])
            self.report.show_blocks(answer[1])

        self._answering.start(work, on_done)


def _ask_alone(session: Session, question: Question, progress: Progress) -> Session:
    return ask(replace(session, results=(), waiting=()), question, progress)
