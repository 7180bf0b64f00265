"""Step 1 with a saved classifier or detector open."""

from functools import partial
from pathlib import Path

from robust_bayes.choices import Mending
from robust_bayes.messages import tr
from robust_bayes.models.families import save_model, updatable_family_of
from robust_bayes.models.family import Model, UpdatableFamily
from robust_bayes.phrases import quoted
from robust_bayes.progress import Progress
from robust_bayes.session import description_of, disclosure_of

from ...saving import save_as
from ...widgets import dialogs
from ...widgets.controls import button, label
from ...widgets.layouts import column, row
from ...widgets.report_view import ReportView
from ..base import ModelPage


class LoadedPage(ModelPage):
    def build(self) -> None:
        self._lead = label(self, heading=1.1)
        self._report = ReportView(self, self.workspace, tr("The saved model"))
        self._update = button(self, tr("Add cases from a file…"), self._choose_cases)
        top = row(
            None, self._lead, self._update, button(self, tr("Open another…"), self.opener.start_again), grow=self._lead
        )
        column(self, top, self._report, grow=self._report)

    def draw(self) -> None:
        session = self.workspace.current
        name = quoted(session.choices.source.name)
        if session.detects:
            text = tr(
                "The detector in {file} is ready. Next shows what it learned; step 6 answers new cases.", file=name
            )
        else:
            text = tr(
                "The classifier in {file} is ready. Next shows what it learned; step 6 answers new cases.", file=name
            )
        self._lead.setText(text)
        self._update.setVisible(isinstance(session.family, UpdatableFamily))
        if self.is_new("report", session.model):
            self._report.show_blocks(description_of(session).settings if session.model else [])

    def _choose_cases(self) -> None:
        dialogs.choose_file(
            self, self.workspace.settings, tr("Choose the cases to learn from"), dialogs.DATA_FILES, self._learn_from
        )

    def _learn_from(self, path: Path) -> None:
        """The updated classifier is saved under a name of its own, and then opened."""
        workspace = self.workspace
        model = workspace.current.model
        assert model is not None

        def work(progress: Progress) -> Model:
            table = model.schema.read(path, None, progress)
            updated: Model = updatable_family_of(model).update(model, table, Mending(), False, True, progress)
            return updated

        def save(updated: Model) -> None:
            workspace.resume()
            notes = (*updated.notes, *disclosure_of(updated))

            def write(target: Path, _: Progress) -> None:
                save_model(updated, target, [path])

            reopen = partial(self.opener.open, notes=notes)
            save_as(self, workspace, "updated classifier", dialogs.MODEL_FILES, write, reopen)

        workspace.start(work, save)
