"""Step 6: put a question to the model, and see its answer."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from robust_bayes.answers import answers_sheet
from robust_bayes.choices import Question, mended_deciding
from robust_bayes.errors import Action, Remedy, RocError
from robust_bayes.messages import tr
from robust_bayes.options import DecisionOptions, FoldOptions
from robust_bayes.progress import Progress
from robust_bayes.session import Result, Session, ask, due_analyses, is_filtered_by_outcome, is_quick_to_validate
from robust_bayes.storage import looks_like_model, looks_like_project

from ...saving import save_sheet
from ...widgets.controls import Choice, button, label
from ...widgets.layouts import caption, column, row
from ...workspace import Step
from ..base import ResultsPage
from .new_site import NewSiteView
from .one_case import OneCaseView
from .results import VIEWS, ResultsView
from .rule_bar import RuleBar
from .runs import RunsView
from .stability import StabilityView
from .subjects import (
    ExperimentPanel,
    FilePanel,
    FoldsPanel,
    HeldOutPanel,
    ScreeningPanel,
    SubjectPanel,
    UnlabelledPanel,
)
from .view_tabs import ViewTabs

_QUICK_SCREENING = 10_000  # cases


class PredictionPage(ResultsPage):
    def build(self) -> None:
        self._unanswered: Question | None = None
        self._tabs = ViewTabs(self, self.workspace.resume)
        session = self.workspace.current
        parts = (self, self.workspace, self.draw, self._ask)
        self._file = FilePanel(*parts)
        self._unlabelled = UnlabelledPanel(*parts)
        self._held_out = HeldOutPanel(*parts)
        self._sources: list[SubjectPanel] = [FoldsPanel(*parts), self._file, self._held_out, self._unlabelled]
        self._screening = ScreeningPanel(*parts) if session.detects else None
        if self._screening:
            self._sources += [self._screening, ExperimentPanel(*parts)]
        titles = {panel: panel.title for panel in self._sources}
        self._source = Choice(self, tr("Try it on"), titles, lambda _: self.workspace.resume())
        self._source.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 10))
        self._source_row = QWidget(self)
        sources = row(self._source_row, caption(self._source), self._source, *self._sources)
        sources.setContentsMargins(0, 6, 0, 0)
        for at in range(2, sources.count()):
            sources.setStretch(at, 1)
        self._rule = RuleBar(self, self._decide_by)
        self._results = ResultsView(self, self.workspace, self.mend)
        self._results.cases_wanted.connect(lambda: self._tabs.open("cases"))
        self._invitation = label(self, muted=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._invitation.setContentsMargins(60, 0, 60, 40)
        self.one_case = OneCaseView(self, self.workspace)
        self._runs = RunsView(self, self.workspace)
        self._runs.restoring.connect(lambda: self._tabs.open("performance"))
        self._new_site = NewSiteView(self, self.workspace, self.mend, self._ask)
        self._stability = StabilityView(self, self.workspace)
        body = column(None, self._results, self._invitation, self.one_case, self._runs, self._new_site, self._stability)
        self._tabs.view = "one case" if session.is_loaded and not session.asked else "performance"
        self._choose = button(self, tr("Classify a file…"), lambda: self._file.browse(self.take_file))
        self._export = button(self, tr("Export…"), self._export_answers)
        top = row(None, self._tabs, self._choose, self._export, grow=self._tabs)
        column(self, top, self._tabs.more, body, self._source_row, self._rule, grow=body)

    @property
    def _default_source(self) -> SubjectPanel:
        """Without a file, the database itself gives a first result."""
        if self.workspace.current.choices.variables.hold_out:
            return self._held_out
        if self._file.file or self.workspace.current.is_loaded:
            return self._file
        if self._screening is None:
            return self._sources[0]
        return self._screening if self.workspace.current.choices.detector.acceptance else self._sources[-1]

    def _export_answers(self) -> None:
        if (result := self.result) and result.cases is not None:
            sheet = partial(answers_sheet, result.cases, in_full=True, order=self._results.shown_order)
            save_sheet(self, self.workspace, "predictions", sheet, next(iter(result.paths), None))

    def sync_controls(self) -> None:
        """Select screening after a new period is set, or the cases that a restored project or run used."""
        session = self.workspace.current
        choices = session.choices
        can_screen = session.choices.detector.acceptance is not None
        if self.is_new(
            "screening", choices.reference_from, choices.reference_until, can_screen, choices.variables.hold_out
        ):
            self._offer_sources()
            self._source.show_value(self._screening if choices.has_period and can_screen else self._default_source)
        asked = session.asked if self.is_new("first") else session.waiting
        if self.is_new("asked", asked):
            tried = (panel for each, _ in reversed(asked) for panel in self._sources if panel.subject() == each.subject)
            self._source.show_value(next(tried, self._source.value))

    def needs(self) -> list[Step]:
        """The default cross-validation, or a detector's screening, runs automatically where it is quick."""
        session = self.workspace.current
        question = self._question()
        if (steps := super().needs()) or self._tabs.view == "one case":
            return steps
        if question is None or question == self._unanswered or self.result:
            return []
        is_due = question.subject == FoldOptions() and is_quick_to_validate(session)
        is_due |= self._panel is self._held_out
        if self._panel is self._screening:
            is_small = session.table is not None and len(session.table) <= _QUICK_SCREENING
            is_due = (is_small or session.choices.has_period) and session.choices.detector.acceptance is not None
        return [lambda session, progress: ask(session, question, progress)] if is_due else []

    @property
    def _panel(self) -> SubjectPanel:
        return self._source.value or self._file

    @property
    def _deciding(self) -> DecisionOptions:
        return self.workspace.current.applicable_rule()

    def _question(self) -> Question | None:
        subject = self._panel.subject()
        return None if subject is None else Question(subject, self._deciding)

    @property
    def result(self) -> Result | None:
        """The answer to exactly what the controls now ask, if there is one."""
        question = self._question()
        if question == self._unanswered:  # its file may have changed since an earlier answer
            return None
        results = reversed(self.workspace.current.results)
        return next((result for result in results if result.question == question), None)

    def _ask(self) -> None:
        if question := self._question():
            self._unanswered = question

            def answered(session: Session, progress: Progress) -> Session:
                # Which rule applies is known only once the outcome's categories are.
                return ask(session, Question(question.subject, session.applicable_rule()), progress)

            self.workspace.advance([Session.learned, answered], then=self._show_answer)

    def _show_answer(self) -> None:
        self._unanswered = None
        self.draw()

    def _decide_by(self, options: DecisionOptions) -> None:
        was_asked = self.result is not None or self.workspace.job is not None
        self.workspace.choose(deciding=options)
        if was_asked and self.result is None:
            self._ask()

    def mend(self, remedy: Remedy) -> None:
        file = self._file.file
        if mended_deciding(self._deciding, remedy) != self._deciding:
            self._decide_by(mended_deciding(self._deciding, remedy))
        elif remedy.action == Action.MAP_COLUMNS:
            self._file.open_options()
        elif remedy.action == Action.MEND_BY_HAND:
            self._file.open_mending(next(iter(remedy.columns), ""))
        elif file and remedy.action == Action.SAME_SOURCE:
            self._file.use_as_earlier(file.mended(remedy))
        elif file and file.mended(remedy) != file:
            self._file.use(file.mended(remedy))
        elif self.workspace.current.is_loaded and remedy.action != Action.DROP_PREVALENCE:
            text = tr("That changes how the classifier is learned, so it needs the database.")
            self.workspace.complain(RocError(text))
        else:
            super().mend(remedy)
            if remedy.action not in (Action.DROP_PREVALENCE, Action.USE_FOLLOW_UP):
                self._ask()

    def take_file(self, path: Path) -> None:
        if looks_like_model(path) or looks_like_project(path):
            super().take_file(path)
        else:
            self._source.show_value(self._file)
            if self._tabs.view in ("one case", "stability", "runs"):
                self._tabs.view = "performance"
            self._file.take(path)

    def _offer_sources(self) -> None:
        session = self.workspace.current
        has_cases: dict[SubjectPanel, object] = {
            self._unlabelled: session.unlabelled or is_filtered_by_outcome(session),
            self._held_out: session.choices.variables.hold_out,
        }
        self._source.offer({panel: panel.title for panel in self._sources if has_cases.get(panel, True)})

    def draw(self) -> None:
        session = self.workspace.current
        self._offer_sources()
        result = self.result
        self._draw_tabs(result)
        of_the_model: dict[str, OneCaseView | RunsView | StabilityView] = {
            "one case": self.one_case,
            "stability": self._stability,
            "runs": self._runs,
        }
        special_view = of_the_model.get(self._tabs.view)
        is_new_site = self._tabs.view == "new site"
        for view in of_the_model.values():
            view.setVisible(view is special_view)
        self._new_site.setVisible(is_new_site)
        for panel in self._sources:
            panel.setVisible(panel is self._panel)
        self._panel.draw(session)
        self._source_row.setVisible(not special_view)
        self._choose.setVisible(self._tabs.view == "one case" or (not special_view and self._panel is not self._file))
        self._rule.setVisible(session.classifies and special_view in (None, self.one_case) and not is_new_site)
        if session.model:
            self._rule.show_options(self._deciding, session.model.schema.classes, session.is_the_papers)
        self._export.setVisible(not special_view and result is not None and result.cases is not None)
        self._invitation.setText("" if self.workspace.job else self._panel.invitation())
        self._invitation.setVisible(not (special_view or is_new_site) and result is None)
        self._results.setVisible(not (special_view or is_new_site) and result is not None)
        if special_view:
            special_view.draw()
        elif is_new_site:
            self._new_site.draw(result)
        else:
            self._results.show_result(result, self._tabs.view)

    def _draw_tabs(self, result: Result | None) -> None:
        """Show only the tabs that apply to the result. While a job runs, they stay unchanged."""
        session = self.workspace.current
        if result is None and self.workspace.job and session.family.analyses:
            return
        analyses = due_analyses(session, result) if result else session.family.analyses
        shown = {"performance", "one case", *(each.view for each in analyses.values())}
        if result is None or result.cases is not None:
            shown.add("cases")
        shown -= {"new site"}
        if session.classifies and (result is None or result.is_scored):
            shown.add("measures")
        if (self._panel is self._file and (result or session.classifies)) or (self._panel is self._held_out and result):
            shown.add("new site")
        if session.classifies and session.training:
            shown.add("stability")
        if session.runs:
            shown.add("runs")
        titles = {view: title() for view, title in VIEWS.items() if view in shown}
        if result is not None and result.cases is not None and not result.is_scored:
            titles["performance"] = tr("Answers")
        if "new site" in titles and session.detects:
            titles["new site"] = tr("File check")
        self._tabs.offer(titles, ("performance", "cases", "one case", *["threshold"] * (not session.is_the_papers)))
