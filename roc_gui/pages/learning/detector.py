"""Step 4 of the one-class branch: how the gaps were filled."""

from functools import partial

from robust_bayes.errors import checked
from robust_bayes.messages import tr, tr_n
from robust_bayes.models.one_class.detector import Detector
from robust_bayes.models.one_class.imputation_report import Imputations
from robust_bayes.models.one_class.report import setting_facts
from robust_bayes.reports import Chart

from ...saving import save_model, save_sheet
from ...widgets.controls import Choice, Lead, button, label
from ...widgets.layouts import caption, column, row
from ...widgets.notices import Notices
from ...widgets.plot_view import PlotView
from ..base import ModelPage


def _summary(detector: Detector, has_imputations: bool) -> tuple[str, str]:
    statistics = detector.statistics
    if not statistics.incomplete_cases:
        first = tr_n(
            "Learned from {count} target, which has no gap to fill.",
            "Learned from {count} targets, which have no gap to fill.",
            statistics.cases,
        )
        return first, tr("A new case's gaps are filled from what the targets show.")
    targets = tr_n("{count} target", "{count} targets", statistics.cases)
    gaps = tr_n("{count} gap", "{count} gaps", sum(statistics.missing_by_attribute))
    first = tr("Learned from {targets}, with {gaps} filled in.", targets=targets, gaps=gaps)
    advice = tr("Imputed values should look plausible beside the observed ones, and the trace should show no drift.")
    return first, advice if has_imputations else tr("The imputations themselves are not kept in a saved detector.")


class ImputationPage(ModelPage):
    def build(self) -> None:
        self._lead = Lead(self)
        self._notes = Notices(self)
        self._settings = label(self, muted=True)
        self._attribute = Choice(self, tr("Variable"), {}, lambda _: self.draw())
        self._caption = caption(self._attribute)
        self._export = button(self, tr("Export completed data…"), self._export_completed)
        self._save = button(self, tr("Save the detector…"), lambda: save_model(self, self.workspace))
        self._plots = [
            PlotView(self, self.workspace, name) for name in (tr("Observed and imputed values"), tr("Trace"))
        ]
        controls = row(None, self._caption, self._attribute, None, self._export, self._save)
        parts = (self._lead, self._notes, row(None, *self._plots), self._settings, controls, None)
        column(self, *parts).setStretch(2, 100)

    def _export_completed(self) -> None:
        if learning := self.workspace.current.learning:
            save_sheet(self, self.workspace, "completed data", checked(Imputations, learning).completed)

    def draw(self) -> None:
        session = self.workspace.current
        detector = checked(Detector, session.model) if session.model else None
        learning = session.learning if isinstance(session.learning, Imputations) else None
        self._save.setEnabled(detector is not None)
        if self.is_new("model", detector):
            self._notes.show_notes(learning.notes if learning else ())
            facts = setting_facts(detector).rows if detector else ()
            self._settings.setText(" ".join(f"{name}: {value}." for name, value in facts))
            self._lead.say(*(_summary(detector, learning is not None) if detector else [tr("Nothing is learned yet.")]))
            if detector:
                gaps = detector.statistics.missing_by_attribute
                titles = (
                    tr_n("{variable} ({count} gap)", "{variable} ({count} gaps)", gaps[at], variable=each.title)
                    for at, each in enumerate(detector.schema.attributes)
                )
                self._attribute.offer(dict(enumerate(titles)))
                self._attribute.show_value(gaps.index(max(gaps)))
        position = self._attribute.value
        for control in (self._caption, self._attribute, self._export, self._plots[0]):
            control.setVisible(learning is not None)
        self._plots[1].setVisible(learning is not None and learning.has_trace)
        if learning and self.is_new("attribute", learning, position):

            def chart(index: int) -> Chart | None:
                return dict(enumerate(learning.diagnostics(position))).get(index)

            for index, plot in enumerate(self._plots):
                plot.show_chart(partial(chart, index))
