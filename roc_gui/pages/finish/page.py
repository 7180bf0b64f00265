"""Step 7: the verdict again, and saving the report, project and model."""

from functools import partial

from robust_bayes.evaluation import Usage
from robust_bayes.handouts.about import About
from robust_bayes.messages import tr
from robust_bayes.phrases import listed, shortened
from robust_bayes.session import about, analyse, due_analyses, final_verdict, recalibration_of, summary_blocks

from ...saving import save_calculator, save_log, save_model, save_project, save_report, save_score_card, save_workbook
from ...widgets.card import Card
from ...widgets.controls import Switch, Text, button, label
from ...widgets.language_choice import language_choice
from ...widgets.layouts import caption, column, row
from ...widgets.report_view import ReportView
from ...workspace import Step
from ..base import ResultsPage
from .handout_dialog import HandoutDialog
from .report_dialog import ReportDialog


class FinishPage(ResultsPage):
    def build(self) -> None:
        workspace = self.workspace
        self._report = ReportView(self, workspace, tr("Summary"))
        self._unsaved = label(self, muted=True)
        example = tr("such as whom it is for, and when to use it; it is saved with the classifier")
        self._note = Text(self, tr("A line about it"), example, lambda text: workspace.choose(note=text.strip()))
        self._note_caption = caption(self._note)
        self._language = language_choice(self, tr("Language of the card"))
        self._language_caption = caption(self._language)
        self._recalibrated = Switch(self, "", lambda _: None)
        self._recalibrated.setChecked(True)
        self._model = Card(
            self, "", "", lambda: save_model(self, workspace, is_recalibrated=self._is_recalibrated), 2.4
        )
        self._calculator = Card(
            self,
            tr("Save a calculator…"),
            tr("Works offline, on a phone."),
            self._word_the_calculator,
            2.4,
        )
        self._workbook = Card(
            self,
            tr("Save a workbook…"),
            tr("Plain Excel formulas."),
            lambda: save_workbook(self, workspace, self._is_recalibrated),
            2.4,
        )
        self._score_card = Card(
            self,
            tr("Save the score card…"),
            tr("One page: Word or PDF."),
            lambda: save_score_card(self, workspace, self._is_recalibrated, self._language.value),
            2.4,
        )
        self._saves = (
            Card(self, tr("Save a report…"), tr("For Word, with figures."), self._choose_report, 2.4),
            Card(self, tr("Save the project…"), tr("The data, choices and runs."), self._save_project, 2.4),
            self._model,
            button(self, tr("Save the log…"), lambda: save_log(self, workspace)),
        )
        start_again = button(self, tr("Start again"), self.opener.start_again)
        report, *kept, log_button = self._saves
        footer = row(None, self._unsaved, log_button, start_again, grow=self._unsaved)
        note = row(None, self._note_caption, self._note, self._language_caption, self._language, grow=self._note)
        handouts = row(None, report, self._calculator, self._workbook)
        column(
            self,
            self._report,
            note,
            self._recalibrated,
            handouts,
            row(None, self._score_card, *kept),
            footer,
            grow=self._report,
        )

    @property
    def _is_recalibrated(self) -> bool:
        return self._recalibrated.isChecked() and recalibration_of(self.workspace.current) is not None

    def _word_the_calculator(self) -> None:
        session = self.workspace.current
        usage = Usage.of(session.applicable_rule(), session.model_in_use.schema.classes, session.choices.note, None)
        described = About(session.model_in_use.scorecard, usage._replace(wording=session.choices.wording))
        save = partial(save_calculator, self, self.workspace, self._is_recalibrated)
        HandoutDialog(self, self.workspace, described, save).open()

    def _choose_report(self) -> None:
        ReportDialog(self, self.workspace.current, partial(save_report, self, self.workspace)).open()

    def _save_project(self) -> None:
        save_project(self, self.workspace, is_anew=True)

    def title(self, default: str) -> str:
        return default if final_verdict(self.workspace.current).is_success else tr("What to take away")

    def needs(self) -> list[Step]:
        """Compute the curves, if step 6 was left before it drew them."""
        session = self.workspace.current
        if steps := super().needs():
            return steps
        last = session.results[-1] if session.results else None
        if last and "curves" in due_analyses(session, last) and "curves" not in last.findings:
            return [lambda session, progress: analyse(session, session.results[-1], "curves", progress)]
        return []

    def draw(self) -> None:
        session = self.workspace.current
        unsaved = self.workspace.unsaved
        has_rule = session.classifies
        self._model.setText(tr("Save the classifier…") if has_rule else tr("Save the detector…"))
        purpose = tr("With its rule, for new cases.") if has_rule else tr("To judge new cases later.")
        self._model.setAccessibleDescription(purpose)
        found = recalibration_of(session)
        self._recalibrated.setVisible(found is not None)
        source = shortened(found.recalibration.source, 40).replace("&", "&&") if found else ""
        self._recalibrated.setText(tr("Save the classifier and its hand-outs as recalibrated to {file}", file=source))
        for handout in (self._calculator, self._workbook):
            handout.setVisible(has_rule and session.model is not None)
        has_points = has_rule and session.model is not None and about(session.model).card.points is not None
        for part in (self._score_card, self._language_caption, self._language):
            part.setVisible(has_points)
        self._note.show_value(session.choices.note)
        for control in (self._note_caption, self._note):
            control.setVisible(has_rule)
        for save in self._saves:
            save.setEnabled(session.model is not None)
        self._unsaved.setText(
            tr("Not saved yet: {items}.", items=listed(unsaved)) if unsaved else tr("Everything is saved.")
        )
        self._report.show_blocks(summary_blocks(session) if session.model else [])
