"""Step 3: the precision, the class prior and the conditional priors; or tuning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from robust_bayes.classifier_kinds import KINDS, KindName
from robust_bayes.errors import Action, Remedy, RocError, checked
from robust_bayes.messages import Later, tr, with_local_marks
from robust_bayes.models.classifier.learner import priors_for
from robust_bayes.models.classifier.learning import prior_notes
from robust_bayes.models.classifier.model import Classifier
from robust_bayes.models.classifier.naive_bayes.priors import check_priors, precision_of, rescaled, still_applicable
from robust_bayes.options import Priors
from robust_bayes.phrases import number_text
from robust_bayes.session import Session
from robust_bayes.variables import Schema, with_round_cuts

from ...widgets.card import Card
from ...widgets.controls import Choice, Collapsible, Lead, Number, button, explained_rows, label
from ...widgets.layouts import caption, column, row
from ...widgets.matrix_view import MatrixView
from ...widgets.notices import Notices
from ...widgets.option_controls import OptionControls
from ...widgets.prevalence import PrevalenceField
from ...widgets.report_view import ReportView
from ...workspace import Step
from ..base import Page
from .selection import SelectionBar
from .shapes import ShapesView

_TUNED_LEAD = Later("These are the priors of the tuned classifier."), Later("To edit them, undo the tuning first.")
_KINDS: dict[KindName, Later] = {
    "flexible": Later("Smooth curves"),
    "points": Later("Added by hand"),
    "weighted": Later("Naive Bayes"),
}
_PAIRS = Later("How many pairs of predictors may act together. With 0 there are curves alone.")
_PRECISION = Later("How many imaginary cases the prior is worth.")
_CAUTION = Later("Raise it to use predictors with gaps less: more cases are decided, a little less accurately.")
_TUNING = Later("Let RoC try other bins and precisions. It helps on large data, but can overfit small data.")


def _edited(given: Mapping[str, float], labels: Sequence[str], position: int, value: float) -> dict[str, float]:
    return {**(given or dict.fromkeys(labels, 1 / len(labels))), labels[position]: value}


def _row_of(grid: QGridLayout, line: int) -> list[QWidget]:
    items = (grid.itemAtPosition(line, at) for at in range(3))
    return [widget for item in items if item and (widget := item.widget())]


class PriorsPage(Page):
    def build(self) -> None:
        workspace = self.workspace
        self._lead = Lead(self)
        self._notes = Notices(self, self.mend)
        self._editor = Collapsible(self, tr("Prior probabilities"))
        self._editor.toggled.connect(self._share_room)
        self._precision = Number(
            self, tr("Precision"), (0, 1e9), lambda value: self._set(precision=value), 4, tr("Default")
        )
        self._tune = button(self, tr("Tune"), lambda: workspace.choose(tune=not workspace.current.choices.tune))
        self._report = ReportView(self, workspace, tr("Tuning and selection"), self.mend)
        self._problem = Notices(self, self._drop_stale)
        self._shown = Priors()
        self._states: Sequence[str] = ()
        self._attribute = Choice(self, tr("Predictor"), {}, lambda _: self.draw())
        self._class_table = MatrixView(self, tr("Class prior"), self._class_value, self._edit_class, workspace.complain)
        self._class_table.horizontalHeader().setStretchLastSection(True)
        self._table = MatrixView(self, tr("Conditional prior"), self._state_value, self._edit_state, workspace.complain)
        self._rescale = button(self, tr("Rescale to sum to one"), self._rescale_all)

        self._options = OptionControls(workspace, "classifier")
        caution = self._options.number(self, "caution", tr("Caution"), 2)
        self._evidence = self._options.switch(
            self, "gaps_as_evidence", tr("Whether a value is missing is evidence too")
        )
        self._updatable = self._options.switch(
            self, "updatable", tr("Keep what an update needs, to pass the model on to another site")
        )
        self._shapes = ShapesView(self, workspace)
        self._cards = {
            kind: Card(self, KINDS[kind].in_a_list(), detail(), partial(self._set_kind, kind), 2.2)
            for kind, detail in _KINDS.items()
        }
        for card in self._cards.values():
            card.setCheckable(True)
        pairs = self._options.number(self, "pairs", tr("Most pairs"))
        self._selection = SelectionBar(self, workspace, self._options)
        self._prevalence = PrevalenceField(self, lambda stated: workspace.choose(prevalence=stated))
        self._more = Collapsible(self, tr("More"))
        self._more.toggled.connect(self._share_room)
        rare = explained_rows(
            self, (self._selection.most, ""), (pairs, _PAIRS()), (caution, _CAUTION()), (self._tune, _TUNING())
        )
        _row_of(rare, 0)[-1].hide()
        self._weighting = [*self._cards.values(), *_row_of(rare, 0)[:2], self._selection, *_row_of(rare, 2)]
        rare.addWidget(self._selection, 0, 2)
        column(self._more.body, rare, self._evidence, self._updatable)
        self._stated = QWidget(self)
        row(self._stated, caption(self._prevalence), self._prevalence, None)
        prior = explained_rows(self, (self._precision, _PRECISION()))
        self._pairs_row = _row_of(rare, 1)
        self._prior_rows = [*_row_of(prior, 0), *_row_of(rare, 3), self._editor]
        headings = [label(self, text, heading=1, wrap=False) for text in (tr("p(class)"), tr("p(state | class) of"))]
        self._states_heading = headings[1]
        headings[0].setFixedHeight(self._attribute.sizeHint().height())
        left = column(None, headings[0], self._class_table, grow=self._class_table)
        right = column(None, row(None, headings[1], self._attribute, None), self._table, grow=self._table)
        tables = row(None, left, right, shares=(2, 3), spacing=14)
        reset = button(self, tr("Reset the priors"), lambda: workspace.choose(priors=Priors()))
        column(self._editor.body, tables, row(None, None, self._rescale, reset), grow=tables)
        self._layout = column(
            self,
            self._lead,
            self._notes,
            row(None, *self._cards.values()),
            self._shapes,
            prior,
            self._editor,
            self._report,
            self._stated,
            self._more,
            self._problem,
            None,
        )

    def _share_room(self) -> None:
        kind = self.workspace.current.choices.classifier.kind
        self._shapes.setVisible(not (kind.has_priors or self._selection.finding))
        self._report.setVisible(bool(self._report.blocks))
        self._stated.setVisible(kind.is_fitted or not self._more.body.isHidden() or bool(self._prevalence.number))
        self._layout.setStretchFactor(self._shapes, 100)
        self._layout.setStretchFactor(self._report, 100)
        self._layout.setStretchFactor(self._editor, 0 if self._editor.body.isHidden() else 100)

    @property
    def _priors(self) -> Priors:
        return self.workspace.current.choices.priors

    @property
    def _schema(self) -> Schema | None:
        training = self.workspace.current.training
        return training.schema if training else None

    def _set_kind(self, kind: KindName) -> None:
        """Points are for the class of interest that is on show."""
        session = self.workspace.current
        choices = session.choices.with_classifier(kind)
        if KINDS[kind].is_for_one_class:
            choices = replace(choices, deciding=session.applicable_rule())
        if not KINDS[kind].has_priors:
            choices = replace(choices, priors=Priors(), tune=False)
        self.workspace.choosing(choices)
        self.draw()  # a click on the chosen card must not unmark it

    def _set(self, **changes: Any) -> None:
        self.workspace.choose(priors=replace(self._priors, **changes))

    def _class_value(self, position: int, _: int) -> float:
        classes = self._class_table.row_labels
        return self._shown.classes.get(classes[position], 1 / len(classes))

    def _edit_class(self, position: int, _: int, value: float) -> None:
        self._set(classes=_edited(self._priors.classes, self._class_table.row_labels, position, value))

    def _state_value(self, state: int, class_position: int) -> float:
        states = self._states
        rows = self._shown.conditionals.get(self._attribute.value, {})
        return rows.get(self._table.column_labels[class_position], {}).get(states[state], 1 / len(states))

    def _edit_state(self, state: int, class_position: int, value: float) -> None:
        attribute = self._attribute.value
        name = self._table.column_labels[class_position]
        rows = self._priors.conditionals.get(attribute, {})
        edited = _edited(rows.get(name, {}), self._states, state, value)
        self._set(conditionals={**self._priors.conditionals, attribute: {**rows, name: edited}})

    def _rescale_all(self) -> None:
        conditionals = {
            attribute: {name: rescaled(given) for name, given in rows.items()}
            for attribute, rows in self._priors.conditionals.items()
        }
        self._set(classes=rescaled(self._priors.classes), conditionals=conditionals)

    def _priors_error(self) -> RocError | None:
        try:
            if (schema := self._schema) and self.workspace.current.choices.classifier.kind.has_priors:
                check_priors(self._priors, schema)
        except RocError as error:
            return error
        return None

    def needs(self) -> list[Step]:
        session = self.workspace.current
        if session.training is None:
            return [Session.ready]
        return [Session.learned] if session.choices.is_tuned and not session.model and not self._priors_error() else []

    def is_complete(self) -> bool:
        return not self.needs() and not self._priors_error()

    def draw(self) -> None:
        session = self.workspace.current
        schema = self._schema
        tuning = session.learning if session.choices.is_tuned else None
        self._tune.setText(tr("Undo tuning") if session.choices.tune else tr("Tune"))
        if schema is None or session.training is None:
            return
        default = precision_of(priors_for(session.choices.classifier, Priors(), schema), schema)
        automatic = tr("Default: {value}", value=with_local_marks(number_text(default)))
        self._precision.name_automatic(tr("Tuned") if session.choices.tune else automatic)
        self._precision.automatic_value = default
        self._options.draw()
        self._prevalence.setToolTip(self._prevalence.draw(session))
        self._selection.draw(session)
        kind = session.choices.classifier.kind
        for control in self._weighting:
            control.setVisible(kind.is_fitted)
        for name, card in self._cards.items():
            card.setChecked(KINDS[name] is kind)
        for control in self._pairs_row:
            control.setVisible("pairs" in kind.options)
        for control in self._prior_rows:
            control.setVisible(kind.has_priors)
        self._updatable.setVisible("updatable" in kind.options)
        self._evidence.setVisible("gaps_as_evidence" in kind.options)
        if self.is_new("fitted", kind.is_fitted) and not kind.is_fitted:
            self._editor.set_open(True)
        self._precision.show_value(self._priors.precision)
        used = checked(Classifier, tuning.model) if tuning else None
        self._draw_tables(used.schema if used else schema, used.priors if used else self._priors)
        for table in (self._class_table, self._table):
            table.is_editable = used is None

        error = self._priors_error()
        self._problem.show_error(error)
        if error and still_applicable(self._priors, schema) != self._priors:
            text = tr(
                "Some priors were edited for classes or categories that have changed since. Go back, or drop them."
            )
            self._problem.show_error(RocError(text, Remedy(Action.DROP_STALE_PRIORS)))
        self._rescale.setEnabled(error is not None)
        finding = self._selection.finding
        self._report.show_blocks(finding.report() if finding else tuning.report() if tuning else [])
        self._notes.show_notes([] if tuning else prior_notes(session.training, session.choices))
        is_edited = bool(self._priors.classes or self._priors.conditionals)
        if self.is_new("edited", is_edited) and is_edited:
            self._editor.set_open(True)
        self._share_room()
        self._lead.setVisible(kind.has_priors)
        if not kind.has_priors:
            self._shapes.draw(session)
        elif tuning:
            self._lead.say(*(sentence() for sentence in _TUNED_LEAD))
        elif is_edited:
            self._lead.say(tr("It starts from the probabilities that you gave."))
        else:
            self._lead.say(tr("It starts with every value equally likely."))

    def _draw_tables(self, schema: Schema, priors: Priors) -> None:
        self._shown = priors
        tabled = {each.name: each for each in schema.attributes if not each.is_smooth}  # a curve has no states
        titles = {
            name: tr("{predictor} (edited)", predictor=each.title) if name in priors.conditionals else each.title
            for name, each in tabled.items()
        }
        self._attribute.offer(titles)
        self._attribute.show_value(self._attribute.value or next(iter(tabled), None))
        self._class_table.show_labels(schema.classes, (tr("Probability"),))
        attribute = tabled.get(self._attribute.value)
        training = self.workspace.current.training
        self._states = attribute.states if attribute else ()
        if attribute and training and self.workspace.current.choices.classifier.kind.is_fitted:
            attribute = with_round_cuts(attribute, training.cases)
        self._table.show_labels(attribute.shown_states if attribute else (), schema.classes)
        for widget in (self._table, self._attribute, self._states_heading):
            widget.setVisible(attribute is not None)

    def _drop_stale(self, _: Remedy) -> None:
        if schema := self._schema:
            self.workspace.choose(priors=still_applicable(self._priors, schema))
