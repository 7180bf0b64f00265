"""The dialog that makes the outcome an event by a horizon, over the curve of its risk."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from robust_bayes.errors import Remedy, RocError
from robust_bayes.messages import Later, tr
from robust_bayes.options import VariableOptions
from robust_bayes.phrases import quoted, shortened
from robust_bayes.reports import censoring_check, full_name, risk_in_a_sentence, whole_risk_curve
from robust_bayes.session import HorizonPreview, usual_status
from robust_bayes.session.horizon_preview import with_state_renamed
from robust_bayes.variables import (
    UNITS_A_YEAR,
    class_variable_of,
    competing_states,
    define,
    holds_times,
    states_named,
    unit_in_words,
)
from robust_bayes.variables.columns.outcome_names import may_be_one_event

from ...widgets.controls import Choice, Lead, Number, Text
from ...widgets.dialogs import Editor
from ...widgets.layouts import caption, form, row
from ...widgets.plot_view import PlotView
from ...workspace import Workspace

_ADVICE = Later(
    "A case that was last seen early is no survivor. Given the follow-up, RoC predicts the risk by a horizon."
)


_MEANINGS = {
    None: Later("(choose)"),
    "censored": Later("Censored: no event so far"),
    "competing": Later("Another event came first"),
    "same": Later("The same event"),
}
_MOST_STATUSES = 12


class HorizonDialog(Editor):
    """`clock` suggests the column of the follow-up, and that of its start."""

    def __init__(self, parent: QWidget, workspace: Workspace, clock: Sequence[str] = ()) -> None:
        session = workspace.current
        assert session.definition is not None
        assert session.choices.class_name is not None
        status = class_variable_of(session.definition, session.choices.class_name)[0]
        if status.size > _MOST_STATUSES:
            name = quoted(status.name)
            raise RocError(
                tr("A status has at most {most} values. Merge those of {name} first.", most=_MOST_STATUSES, name=name)
            )
        super().__init__(parent, tr("Risk by a horizon"), self._mend)
        self._choices = session.choices
        self._workspace, self._definition, self._status = workspace, session.definition, status
        self._stops: Sequence[float] = ()
        self._build()
        options = usual_status(session.choices.variables, status)
        names = [*(clock or [column.name for column in self._definition.clock]), None, None]
        for control, value in ((self._time, names[0]), (self._since, names[1]), (self._event, options.event)):
            control.show_value(value)
        competing = competing_states(status, options)
        for at, (label, control) in enumerate(self._meanings.items()):
            control.show_value("censored" if label in options.censored else "competing" if at in competing else None)
        self._doubt_synonyms(settled=states_named(status, session.choices.variables.competing))
        self._start_anew(options.horizon)
        self.resize(720, 600)

    def _build(self) -> None:
        profiles, name = self._definition.profiles.values(), quoted(shortened(self._status.name, 16))
        times = {each.variable.name: full_name(each.variable) for each in profiles if holds_times(each)}
        times.pop(self._status.name, None)
        self._time = Choice(self, tr("Follow-up"), {None: tr("(none)")} | times, lambda _: self._start_anew())
        self._time.setToolTip(tr("The time, or the date, of the event or of the last contact."))
        self._since = Choice(self, tr("Counted from"), {None: tr("(zero)")} | times, lambda _: self._start_anew())
        self._since.setToolTip(tr("If the follow-up is a date: the date when it began."))
        units = {"": tr("(not stated)")} | {unit: unit_in_words(unit) for unit in UNITS_A_YEAR}
        self._unit = Choice(self, tr("Unit"), units, lambda _: self._set_unit())
        self._event = Choice(self, tr("Event"), {label: label for label in self._status.labels}, self._choose_event)
        self._event.setToolTip(tr("The value of {name} to predict.", name=name))
        self._meanings = {
            label: Choice(
                self,
                tr("{value} means", value=quoted(shortened(label, 16))),
                _MEANINGS,
                lambda _: self._start_if_unset(),
            )
            for label in self._status.labels
        }
        self._form = form(None, *self._meanings.values())
        self._name = Text(self, tr("Call the event"), tr("such as relapse"), lambda _: self._show())
        self._horizon = Number(self, tr("Horizon"), (0.001, 1e9), lambda _: self._show(), decimals=3)
        self._horizon.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 15))
        self._slider = QSlider(Qt.Orientation.Horizontal, self)
        self._slider.setAccessibleName(tr("Drag the horizon"))
        self._slider.valueChanged.connect(lambda at: self._horizon.setValue(self._stops[at]))
        self._lead, self._plot = Lead(self), PlotView(self, self._workspace, tr("Risk over time"))
        grid = QGridLayout()
        for at, control in enumerate((self._time, self._since, self._unit, self._event, self._name)):
            grid.addWidget(caption(control), at // 3, 2 * (at % 3))
            grid.addWidget(control, at // 3, 2 * (at % 3) + 1)
            grid.setColumnStretch(2 * (at % 3) + 1, 1)
        track = row(None, caption(self._horizon), self._horizon, self._slider, grow=self._slider)
        self.arrange(_ADVICE(), grid, self._form, self._lead, self._plot, track, grow=self._plot)

    @property
    def _options(self) -> VariableOptions:
        options, time = self._choices.variables, self._time.value
        if time is None:
            return options.without_horizon()
        if self._unit.isEnabled() and self._unit.value:
            options = options.with_column(time, unit=self._unit.value)
        end, start = (name and self._definition.table.column(name).key for name in (time, self._since.value))
        options = replace(options, follow_up=end, since=start, horizon=self._horizon.number)
        meanings = {label: control.value for label, control in self._meanings.items() if label != self._event.value}
        if unsettled := [label for label, meaning in meanings.items() if meaning is None]:
            value = quoted(unsettled[0])
            raise RocError(
                tr("Choose what {value} means. It is censored if the event could still follow.", value=value)
            )
        censored = tuple(label for label, meaning in meanings.items() if meaning == "censored")
        competing = tuple(label for label, meaning in meanings.items() if meaning == "competing")
        for label in (label for label, meaning in meanings.items() if meaning == "same"):
            options = with_state_renamed(self._definition, options, self._status, label, self._event.value)
        return replace(options, event=self._event.value, censored=censored, competing=competing)

    def _doubt_synonyms(self, settled: Sequence[int] = ()) -> None:
        """Another word for the event must not compete with it unasked."""
        event = self._event.value
        for at, (label, control) in enumerate(self._meanings.items()):
            if event and label != event and at not in settled and may_be_one_event(label, event):
                control.show_value(None)

    def _choose_event(self, _: str) -> None:
        self._doubt_synonyms()
        self._start_if_unset()

    def _mend(self, remedy: Remedy) -> None:
        table = self._workspace.current.table
        assert table is not None
        self._choices = self._choices.mended(remedy)
        self._definition = define(table, self._choices.variables)
        self._start_anew()

    def _start_if_unset(self) -> None:
        """Without a preview so far, no unit or horizon has been suggested."""
        if self._horizon.isEnabled():
            self._show()
        else:
            self._start_anew()

    def _start_anew(self, horizon: float | None = None) -> None:
        """Suggests a unit and a horizon for the chosen columns."""
        self._unit.show_value("")
        if preview := self._previewed():
            self._unit.setEnabled(not preview.horizon.clock[0].is_date)
            unit = preview.horizon.unit or ("" if horizon else preview.likely_unit)
            self._unit.show_value(unit if unit in UNITS_A_YEAR else "")
        self._set_unit(horizon)

    def _set_unit(self, horizon: float | None = None) -> None:
        if preview := self._previewed():
            self._horizon.show_value(horizon or preview.usual_horizon)
        self._show()

    def _previewed(self) -> HorizonPreview | None:
        self.problem.show_error(None)
        if self._time.value is None:
            return None
        name = self._name.text().strip()
        try:
            preview = HorizonPreview.of(self._definition, self._status, self._options)
        except RocError as error:
            self.problem.show_notes([error.note])
            return None
        return preview.with_event_called(name) if name else preview

    def _show(self) -> None:
        for label, meaning in self._meanings.items():
            self._form.setRowVisible(meaning, label != self._event.value)
        preview = self._previewed()
        for control in (self._horizon, self._slider):
            control.setEnabled(preview is not None)
        if preview is None:
            self._lead.say("" if self._time.value else tr("Choose the column of the follow-up."))
            self._plot.show_chart(None)
            return
        horizon, observed, self._stops = preview.horizon, preview.observed, preview.stops
        self._horizon.setSuffix(f" {unit_in_words(horizon.unit)}".rstrip())
        self._name.setPlaceholderText(shortened(horizon.event_words, 24))
        with QSignalBlocker(self._slider):
            self._slider.setRange(0, len(self._stops) - 1)
            self._slider.setValue(min(range(len(self._stops)), key=lambda at: abs(self._stops[at] - horizon.time)))
        self._lead.say(risk_in_a_sentence(horizon, observed), censoring_check(observed))
        self.problem.show_notes(preview.warnings)
        self._plot.show_chart(lambda: whole_risk_curve(horizon, preview.cases), keep_old=True)

    def apply(self) -> None:
        options = self._options
        if self._time.value is not None:
            preview = HorizonPreview.of(self._definition, self._status, options)
            preview.check()
            options = preview.naming_the_event(options, self._name.text().strip())
        self._workspace.choosing(self._choices.with_horizon(options))


def open_horizon_dialog(parent: QWidget, workspace: Workspace, clock: Sequence[str] = ()) -> None:
    with workspace.complaining():  # if the class column cannot be a status
        HorizonDialog(parent, workspace, clock).open()
