"""The answers case by case, and why the selected case got its answer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QSplitter, QWidget

from robust_bayes.answers import CaseAnswer, CaseAnswers
from robust_bayes.arrays import Bools, Ints
from robust_bayes.messages import tr, tr_n
from robust_bayes.progress import Progress

from ...jobs import LatestJob
from ...widgets.answer_sources import AnswerSource
from ...widgets.controls import Choice, label
from ...widgets.layouts import caption, column, row
from ...widgets.plot_view import PlotView
from ...widgets.table_view import TableView
from ...workspace import Workspace


class CasesView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._answers: CaseAnswers | None = None
        self._source: AnswerSource | None = None
        self._subsets: dict[str, Callable[[Progress], Bools]] = {}
        self._filtering, self._explaining = (LatestJob(workspace.viewer, self) for _ in range(2))
        self._subset: tuple[str, Ints | None] = ("", None)
        self._filter = Choice(self, tr("Show"), {}, lambda _: self._apply_filter())
        self._count = label(self, muted=True, wrap=False)
        splitter = QSplitter(self, childrenCollapsible=False)
        self.table = TableView(splitter, tr("Cases"), workspace.viewer, numbered=True)
        self.table.chosen.connect(self._explain)
        self._plot = PlotView(splitter, workspace, tr("Why this answer?"))
        splitter.setSizes([600, 400])
        self._legend, self.verdict = label(self, muted=True), label(self)
        self.verdict.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        top = row(None, caption(self._filter), self._filter, self._count, None)
        column(self, top, splitter, self._legend, self.verdict, grow=splitter).setContentsMargins(0, 4, 0, 0)

    def show_answers(self, answers: CaseAnswers | None) -> None:
        self._answers, self._source = answers, AnswerSource(answers) if answers else None
        self._legend.setText(" ".join(field.meaning for field in answers.fields()).strip() if answers else "")
        self._legend.setVisible(bool(self._legend.text()))
        self._subsets = answers.subsets() if answers else {}
        if answers and answers.matched.unseen():
            self._subsets[tr("With an unseen value")] = lambda _: answers.matched.flagged()
        self.show_subset(tr("All cases"), None)

    def show_subset(self, name: str, cases: Ints | None) -> None:
        self._subset = (name, cases)
        self._filter.offer({title: title for title in (tr("All cases"), *self._subsets, name)})
        self._filter.show_value(name)
        self._apply_filter()

    def _apply_filter(self) -> None:
        wanted = self._filter.value
        self._filtering.cancel()
        if in_subset := self._subsets.get(wanted):
            self._show(np.arange(0))
            self._count.setText(tr("Looking…"))
            self._filtering.start(lambda progress: np.flatnonzero(in_subset(progress)), self._show)
        else:
            self._show(self._subset[1] if wanted == self._subset[0] else None)

    def _show(self, subset: Ints | None) -> None:
        self.table.show_source(self._source, subset)
        shown = self.table.rows.rowCount()
        self._count.setText(tr_n("{count} case", "{count} cases", shown))
        self.table.select_rows([self.table.rows.source_row(0)] if shown else [])
        self._explain()

    def _explain(self) -> None:
        selected, answers = self.table.selected_rows(), self._answers
        self._explaining.cancel()
        self.verdict.clear()
        self._plot.show_chart(None)
        if answers and selected:
            case = selected[0]
            self._explaining.start(lambda _: answers.of_case(case), lambda answer: self._show_reasons(case, answer))

    def _show_reasons(self, case: int, answer: CaseAnswer) -> None:
        self.verdict.setText(tr("Case {number:,}. {sentence}", number=case + 1, sentence=answer.sentence))
        self._plot.show_chart(lambda: answer.chart)
        self._plot.setVisible(answer.chart is not None)
