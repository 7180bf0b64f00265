"""Step 5: the database in figures."""

from robust_bayes.reports import Paragraph
from robust_bayes.session import statistics_overview

from ...widgets.layouts import column
from ...widgets.report_view import ReportView
from ..base import ModelPage


class StatisticsPage(ModelPage):
    def build(self) -> None:
        self._report = ReportView(self, self.workspace, "Database statistics")
        column(self, self._report)

    def draw(self) -> None:
        session = self.workspace.current
        if self.is_new("report", session.model):
            self._report.show_blocks([Paragraph("Looking at the gaps…")])
            if session.model:
                self._report.work_out(lambda: statistics_overview(session))
