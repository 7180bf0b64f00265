"""Step 7: a summary, and the last chance to save."""

from robust_bayes.phrases import listed
from robust_bayes.session.log import summary_blocks

from ..saving import HTML_LOG, TEXT_LOG, save_log, save_model
from ..widgets.controls import button, column, label, row
from ..widgets.report_view import ReportView
from .base import ModelPage


class FinishPage(ModelPage):
    def build(self) -> None:
        workspace = self.workspace
        self._report = ReportView(self, workspace, "Summary")
        self._unsaved = label(self, muted=True)
        self._save = button(self, "Save the classifier…", lambda: save_model(self, workspace))
        self._logs = (
            button(self, "Save the log…", lambda: save_log(self, workspace, TEXT_LOG)),
            button(self, "Save a report with plots…", lambda: save_log(self, workspace, HTML_LOG)),
        )
        buttons = row(None, *self._logs, self._save, None)
        column(
            self,
            self._report,
            self._unsaved,
            buttons,
            row(None, button(self, "Start again", self.opener.start_again), None),
            grow=self._report,
        )

    def draw(self) -> None:
        session, unsaved = self.workspace.current, self.workspace.unsaved
        self._save.setText(f"Save the {session.branch}…")
        for control in (self._save, *self._logs):
            control.setEnabled(session.model is not None)
        self._unsaved.setText(f"Not saved yet: {listed(unsaved)}." if unsaved else "Everything is saved.")
        self._report.show_blocks(summary_blocks(session) if session.model else [])
