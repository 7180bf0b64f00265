"""Shows one result in the open view, and runs that view's quick analyses automatically."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from robust_bayes.arrays import Ints
from robust_bayes.errors import Action, Note, Remedy
from robust_bayes.evaluation import Thresholds, performance_of
from robust_bayes.evaluation.wording.measure_tables import accuracy_and_coverage, main_tiles
from robust_bayes.messages import Later, tr
from robust_bayes.models.family import Analysis
from robust_bayes.options import DecisionOptions
from robust_bayes.reports import BiasCurve, Block, Chart, Grid, Heading
from robust_bayes.session import (
    Result,
    Session,
    analyse,
    decided_anew,
    due_analyses,
    headline_of,
    is_quick,
    verdict_of,
)
from robust_bayes.session.checks import bad_news, checks_of
from robust_bayes.session.questions import with_columns

from ...widgets.checklist import Checklist
from ...widgets.column_picker import ColumnPicker
from ...widgets.controls import button, label
from ...widgets.layouts import column, row
from ...widgets.notices import Notices
from ...widgets.report_view import ReportView
from ...workspace import Workspace
from .bias_slider import BiasSlider
from .cases import CasesView
from .threshold import ThresholdView

Piece = Block | QWidget
VIEWS = {
    "performance": Later("Performance"),
    "threshold": Later("Threshold"),
    "cases": Later("Cases"),
    "one case": Later("One case"),
    "measures": Later("Every measure"),
    "comparisons": Later("Comparisons"),
    "gaps": Later("Gaps"),
    "new site": Later("New site"),
    "stability": Later("Stability"),
    "runs": Later("Runs"),
}
_REPORTS = ("performance", "measures", "comparisons", "gaps")
_PICKED = {
    "compare": Later("Score to compare"),
    "added_value": Later("Added value of"),
    "site": Later("Column of sites"),
    "subgroups": Later("Performance by subgroup"),
}


class ResultsView(QWidget):
    cases_wanted = Signal()

    def __init__(self, parent: QWidget, workspace: Workspace, mend: Callable[[Remedy], None]) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._result: Result | None = None
        self._drawn: dict[str, object] = {}
        self._reports = {view: ReportView(self, workspace, VIEWS[view](), mend) for view in _REPORTS}
        for report in self._reports.values():
            report.cases_chosen.connect(self._show_cases)
        self._reports["waiting"] = ReportView(self, workspace, tr("Threshold"))
        self._cases = CasesView(self, workspace)
        self._threshold = ThresholdView(self, workspace, self._decide)
        self._bias = BiasSlider(self, self._set_gap_bias)
        self._offers = {name: self._offer(name, each) for name, each in workspace.current.family.analyses.items()}
        self._pickers = {
            name: ColumnPicker(self, each.heading(), _PICKED[name](), partial(self._pick, name), name == "site")
            for name, each in workspace.current.family.analyses.items()
            if each.is_asked_by
        }
        for picker in self._pickers.values():
            picker.hide()
        self._bias.hide()
        self._checklist = Checklist(self, mend)
        self._ways_out = Notices(self, mend, folds=False)
        self._views: dict[str, QWidget] = {**self._reports, "threshold": self._threshold, "cases": self._cases}
        column(self, *self._views.values())

    def _offer(self, name: str, analysis: Analysis) -> QWidget:
        holder = QWidget(self)
        question = label(holder, analysis.heading(), heading=1)
        go = button(holder, tr("Work it out"), partial(self._run_analysis, name))
        go.setAccessibleName(tr("Work it out: {question}", question=analysis.heading()))
        row(holder, question, go, grow=question)
        holder.hide()
        return holder

    @property
    def shown_order(self) -> Ints | None:
        """The cases as the table has them sorted and filtered, while it is on show."""
        return self._cases.table.rows.order if self._cases.isVisible() else None

    def show_result(self, result: Result | None, view: str) -> None:
        self._result = result
        if result is None:
            self._cases.show_answers(None)
            self._drawn.pop("cases", None)
            return
        workspace = self._workspace
        session = self._workspace.current
        due = {name: each for name, each in due_analyses(session, result).items() if _is_in(view, each, session)}
        missing = [name for name in due if name not in result.findings]
        wanted = [
            name
            for name in missing
            if not due[name].is_on_request or (due[name].is_asked_by and self._columns_for(name, result))
        ]
        automatic = [] if workspace.stopped else [name for name in wanted if is_quick(session, result, due[name])]
        offered = [name for name in missing if name not in automatic]
        thresholds = next((each for each in result.findings.values() if isinstance(each, Thresholds)), None)
        if view == "threshold" and not (thresholds and thresholds.are_judged):
            view = "waiting"
        for name, widget in self._views.items():
            widget.setVisible(name == view)
        state = result.answer if view == "cases" else (result, offered)
        if self._drawn.get(view) != state:
            self._drawn[view] = state
            if view == "cases":
                self._cases.show_answers(result.cases)
            elif view == "threshold" and thresholds and result.cases:
                classes = result.cases.matched.schema.classes
                self._threshold.show_thresholds(thresholds, classes, result.question.deciding)
                self._threshold.gains.show_blocks(
                    result.findings["gains"].report() if "gains" in result.findings else []
                )
            else:
                self._reports[view].show_blocks(self._pieces(result, view, due, offered))
        if automatic and not workspace.job:
            self._run_analysis(automatic[0])

    def _pieces(self, result: Result, view: str, due: dict[str, Analysis], offered: list[str]) -> list[Piece]:
        if view == "performance":
            return self._performance(result, [self._offers[name] for name in offered])
        if view == "measures":
            curves = result.findings.get("curves")
            return [*result.answer.overview(), *(curves.report()[1:] if curves else ())]
        pieces: list[Piece] = []
        offers: list[Note] = []
        for name, analysis in due.items():
            blocks = result.findings[name].report() if name in result.findings else []
            offers += [block for block in blocks if isinstance(block, Note) and view == "gaps"]
            if analysis.is_asked_by:
                pieces += [self._picker(name, result), *blocks]
            elif name in offered:
                pieces.append(self._offers[name])
            elif blocks := [block for block in blocks if block not in offers]:
                pieces += self._finding(result, blocks, analysis.heading() if view == "gaps" else "")
        self._ways_out.show_notes(offers)
        return [self._ways_out, *pieces] if offers else pieces

    def _performance(self, result: Result, offers: list[QWidget]) -> list[Piece]:
        """One sentence, tiles, a checklist and a picture. The paper's classifier has the paper's figures instead."""
        session = self._workspace.current
        verdict = verdict_of(session, result)
        overview = result.answer.overview()
        notes = list(result.answer.notes)
        if not (session.classifies and result.is_scored):
            return [*headline_of(verdict), *notes, *overview]
        performance = performance_of(result.answer)
        notes[:0] = [each.note for each in session.training.pitfalls] if session.training else []
        if session.is_the_papers:
            if session.choices != session.choices.as_in_the_paper():
                text = tr("Your missing codes or settings change the paper's figures.")
                notes.append(Note(text, Remedy(Action.BACK_TO_THE_PAPER)))
            self._checklist.show_checks(bad_news(session, result))
            matrix = [block for block in overview if isinstance(block, Grid) and block.cases_in]
            return [Heading(accuracy_and_coverage(performance), 3), *notes, overview[0], self._checklist, *matrix]
        self._checklist.show_checks(checks_of(session, result))
        found = (result.findings[name].report() for name in ("curves", "risk_groups") if name in result.findings)
        charts = [block for blocks in found for block in blocks if isinstance(block, Chart)]
        return [Heading(verdict.sentences[0], 3), *notes, main_tiles(performance), self._checklist, *offers, *charts]

    def _columns_for(self, name: str, result: Result) -> tuple[str, ...]:
        """Those of an analysis's chosen columns that these cases have."""
        chosen: tuple[str, ...] = getattr(self._workspace.current.choices, name)
        return tuple(column for column in chosen if result.cases and result.cases.matched.table.find(column))

    def _picker(self, name: str, result: Result) -> QWidget:
        assert result.cases is not None
        matched = result.cases.matched
        training = self._workspace.current.training
        outcome = matched.sources.get(matched.schema.variables[-1].name)
        names = [column for column in matched.table.names if column not in (outcome, *matched.schema.outcome_columns)]
        if name == "added_value" and training:
            names = [attribute.name for attribute in training.schema.attributes]
        self._pickers[name].offer(names, self._columns_for(name, result))
        return self._pickers[name]

    def _pick(self, name: str, columns: tuple[str, ...], can_undo: bool = True) -> None:
        if result := self._result:
            self._workspace.advance(
                [lambda session, progress: with_columns(session, result, name, columns, progress)], can_undo=can_undo
            )

    def _finding(self, result: Result, blocks: list[Block], heading: str) -> list[Piece]:
        for block in blocks:
            if isinstance(block, BiasCurve):
                self._bias.show_curve(block, result.question.deciding.gap_bias)
                return [self._bias]
        return [Heading(heading), *blocks] if heading else [*blocks]

    def _run_analysis(self, name: str) -> None:
        if (result := self._result) and self._workspace.current.family.analyses[name].is_asked_by:
            self._pick(name, self._columns_for(name, result), can_undo=False)
        elif result:
            self._workspace.advance([lambda session, progress: analyse(session, result, name, progress)])

    def _set_gap_bias(self, gap_bias: float | None) -> None:
        if self._result:
            self._decide(replace(self._result.question.deciding, gap_bias=gap_bias))

    def _decide(self, options: DecisionOptions) -> None:
        """The old result and its sliders stay until the new one is ready."""
        if result := self._result:
            self._workspace.advance([lambda session, progress: decided_anew(session, result, options, progress)])

    def _show_cases(self, name: str, cases: Ints) -> None:
        self.cases_wanted.emit()
        self._cases.show_subset(name, cases)


def _is_in(view: str, analysis: Analysis, session: Session) -> bool:
    """The paper's first view has nothing of ours."""
    if view == "performance":
        return not session.is_the_papers and (analysis.view == view or analysis.is_checked)
    return analysis.view == {"measures": "performance"}.get(view, view)
