"""Step 4: the effects in panels or in one plot, and each variable by itself."""

from dataclasses import replace

from robust_bayes.errors import checked
from robust_bayes.evaluation import target_of
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.models.classifier.model import Classifier, learning_notes
from robust_bayes.models.classifier.report import learned_bounds, learned_chart
from robust_bayes.phrases import quoted
from robust_bayes.progress import Progress
from robust_bayes.scorecards import (
    HOW_TO_READ,
    effect_panels,
    findings,
    forest,
    panel_of,
    shape_findings,
    used_attributes,
)
from robust_bayes.session import Session, has_associations, with_associations

from ...saving import save_model
from ...widgets.controls import Choice, Lead, button, label
from ...widgets.layouts import caption, column, row
from ...widgets.notices import Notices
from ...widgets.plot_view import PlotView
from ...widgets.report_view import ReportView
from ...widgets.table_sources import BoundsSource
from ...widgets.table_view import TableView
from ..base import ModelPage
from .points import PointsView

_ALL = "all"
_RATIOS = "odds ratios"
_CLASS = None
_MOST_ROWS = 5
_HOW_TO_READ = Later("A dot is one category's evidence. Its bar shows the doubt left by the training gaps.")
_INTERVALS = Later(
    "Each interval holds every estimate that filling the gaps could give; without gaps it is a single value."
)


class LearningPage(ModelPage):
    def build(self) -> None:
        self._lead = Lead(self)
        self._legend = label(self, muted=True)
        self._save = button(self, tr("Save the classifier…"), lambda: save_model(self, self.workspace))
        self._notes = Notices(self, self.mend)
        self._variable = Choice(self, tr("Variable"), {}, self._choose_variable)
        self._towards = Choice(self, tr("Evidence for"), {}, lambda _: self.draw())
        self._towards_caption = caption(self._towards)
        self._table = TableView(self, tr("Learned intervals"), self.workspace.viewer)
        self._plot = PlotView(self, self.workspace, tr("What was learned"))
        self._panels = ReportView(self, self.workspace, tr("Effects"))
        self._points = PointsView(self, self.workspace)
        self._ratios = ReportView(self, self.workspace, tr("Odds ratios"))
        self._to_ratios = button(self, tr("Odds ratios"), self._show_ratios)
        body = column(None, self._points, self._panels, self._plot, self._ratios, self._table, shares=(1, 1, 1, 1))
        choosers = (caption(self._variable), self._variable, self._towards_caption, self._towards)
        controls = row(None, *choosers, None, self._to_ratios, self._save)
        column(self, self._lead, self._notes, body, self._legend, controls, grow=body)

    def _show_ratios(self) -> None:
        self._variable.show_value(_RATIOS)
        self._choose_variable(_RATIOS)

    def _choose_variable(self, position: int | str | None) -> None:
        """Odds ratios that were looked at go into the report."""
        if position == _RATIOS and not has_associations(self.workspace.current):
            self.workspace.advance([_with_ratios])
        self.draw()

    def _draw_ratios(self) -> None:
        views = self._points, self._panels, self._plot, self._table
        for part in (*views, self._legend, self._towards, self._towards_caption):
            part.hide()
        found = self.workspace.current.associations
        self._lead.say(found.in_a_sentence() if found else tr("Odds ratios"))
        self._ratios.show_blocks(found.report()[1:] if found else [])

    def draw(self) -> None:
        learned = self.workspace.current.model
        model = checked(Classifier, learned) if learned else None
        self._save.setEnabled(model is not None)
        if self.is_new("model", model):
            self._offer(model)
        position = self._variable.value
        towards = self._towards.value
        if not self.is_new("variable", model, position, towards, self.workspace.current.associations):
            return
        self._ratios.setVisible(position == _RATIOS)
        self._to_ratios.setVisible(position != _RATIOS and self.workspace.current.training is not None)
        if position == _RATIOS:
            self._draw_ratios()
            return
        has_curves = model is not None and position is not _CLASS and _is_in_panels(model, position)
        self._table.setVisible(model is not None and position != _ALL and not has_curves)
        has_points = model is not None and model.scorecard.points is not None and position == _ALL
        self._points.setVisible(has_points)
        self._legend.setVisible(not has_points)
        self._panels.setVisible(has_curves and position == _ALL)
        self._plot.setVisible(not (has_curves or has_points) or position != _ALL)
        self._legend.setText(HOW_TO_READ() if has_curves else _HOW_TO_READ() if position == _ALL else _INTERVALS())
        for control in (self._towards_caption, self._towards):
            control.setVisible((has_curves or position == _ALL) and not has_points)
        if model is None:
            self._lead.say(tr("Nothing is learned yet."))
            self._plot.show_chart(None)
        elif has_points:
            self._points.show_card(model.scorecard)
            used = len(used_attributes(model.scorecard))
            most = max(model.risk_by_points or [0])
            first = tr_n(
                "{count} predictor gives from 0 to {most} points.",
                "{count} predictors give from 0 to {most} points.",
                used,
                most=most,
            )
            self._say(model, first)
        elif has_curves:
            self._draw_curves(model, position, towards)
        elif position == _ALL:
            chart = forest(model.scorecard, towards)
            self._say(model, *findings(model.scorecard, chart))
            self._plot.show_chart(lambda: chart if chart.rows else None)
        else:
            corner = tr("Class") if position is _CLASS else tr("Category")
            self._table.show_source(BoundsSource(corner, *learned_bounds(model, position)))
            self._table.fit_height(_MOST_ROWS)
            self._plot.show_chart(lambda: learned_chart(model, position, towards))

    def _say(self, model: Classifier, first: str, *rest: str) -> None:
        source = tr_n("Learned from {count} case.", "Learned from {count} cases.", model.census.cases)
        self._lead.say(first, " ".join([source, *rest]))

    def _draw_curves(self, model: Classifier, position: int | str, towards: int) -> None:
        card = model.scorecard
        self._say(model, *shape_findings(card, towards))
        if isinstance(position, str):
            self._panels.work_out(lambda: effect_panels(card, towards))
            return
        attribute = model.schema.attributes[position]
        if (chart := panel_of(card, towards, attribute.name)) is None:
            name = quoted(attribute.title)
            if attribute.name in model.left_out:
                self._lead.say(tr("{predictor} is left out because of its gaps.", predictor=name))
            else:
                self._lead.say(tr("{predictor} adds little or nothing beyond the others.", predictor=name))
        self._plot.show_chart(lambda: chart)

    def _offer(self, model: Classifier | None) -> None:
        self._notes.show_notes(
            [replace(note, remedy=None) if self.workspace.current.is_loaded else note for note in learning_notes(model)]
            if model
            else []
        )
        titles = dict(enumerate(attribute.title for attribute in model.schema.attributes)) if model else {}
        ratios = {_RATIOS: tr("Odds ratios")} if self.workspace.current.training else {}
        self._variable.offer(
            {_ALL: tr("All the evidence"), **ratios, _CLASS: tr("(the outcome)"), **titles} if model else {}
        )
        self._towards.offer(dict(enumerate(model.classes)) if model else {})
        if model:
            self._variable.show_value(_ALL)
            self._towards.show_value(target_of(model.scorecard, self.workspace.current.applicable_rule().positive))


def _is_in_panels(model: Classifier, position: int | str) -> bool:
    """A model that is not made of counts has no table of intervals for an attribute."""
    return model.fit.has_curves or (position != _ALL and not model.fit.is_updated_by_counts)


def _with_ratios(session: Session, progress: Progress) -> Session:
    return with_associations(session.choose(deciding=session.applicable_rule()), progress)
