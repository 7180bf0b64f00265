"""The options of the selected variables. A change applies to all of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import Choices
from robust_bayes.limits import MAX_BINS
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.options import ColumnOptions, VariableOptions
from robust_bayes.phrases import abridged, number_text
from robust_bayes.reports.data import KIND_NAMES
from robust_bayes.tables import codes_text, parse_codes, parse_number_list
from robust_bayes.variables import Profile

from ...widgets.controls import Choice, Number, Switch, Text, button, label
from ...widgets.layouts import column, form, row
from ...workspace import Workspace
from ..definition.database import BINNINGS, CHOSEN_BY_CLASS, binnings_for
from .states_dialog import StatesDialog, has_rows

_KINDS = {
    None: Later("Guess"),
    "nominal": Later("Nominal"),
    "ordinal": Later("Ordinal"),
    "continuous": Later("Continuous"),
    "ignored": Later("Ignore"),
}
_GAPS = {
    "unknown": Later("Assume nothing"),
    "random": Later("Missing at random"),
    "state": Later("A category of their own"),
}


class VariableEditor(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace, changed: Callable[[VariableOptions], None]) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._changed = changed
        self._profiles: Sequence[Profile] = ()
        self._options = VariableOptions()
        self._title = label(self, heading=1.05, wrap=False)
        self._states = button(self, tr("Categories and gaps…"), self.open_states)
        self._kind = Choice(self, tr("Kind"), _KINDS, self._set_kind)
        self._binning = Choice(
            self, tr("Binning"), {None: tr("Default"), **BINNINGS}, lambda how: self._rebin(binning=how)
        )
        self._bins = Number(
            self, tr("Bins"), (0, MAX_BINS), lambda bins: self._rebin(bins=bins), automatic=tr("Default")
        )
        self._cuts = Text(self, tr("Cut points"), tr("your own, such as 18; 40; 65"), self._set_cuts)
        hint = tr("such as 99; unknown")
        self._missing = Text(self, tr("Missing codes"), hint, lambda text: self._set(missing=parse_codes(text)))
        self._gaps = Choice(self, tr("Gaps"), _GAPS, lambda gaps: self._set(gaps=gaps))
        self._name = Text(self, tr("Name"), "", lambda text: self._set(name=" ".join(text.split())))
        self._label = Text(self, tr("Label"), tr("for tables and plots"), lambda text: self._set(label=text.strip()))
        self._unit = Text(self, tr("Unit"), tr("such as kg"), lambda text: self._set(unit=text.strip()))
        self._blank = Switch(self, tr("Blank means no"), lambda on: self._set(blank_means_no=on))
        self._undo = button(self, tr("Undo its changes"), self._reset)
        fields = self._name, self._label, self._unit, self._kind, self._binning, self._bins, self._cuts, self._missing
        self._form = form(None, *fields, self._gaps, self._blank)
        self._form.setVerticalSpacing(4)
        column(self, self._title, self._form, row(None, self._states, self._undo), spacing=6)
        self.setEnabled(False)  # until it is given variables

    def show_variables(self, profiles: Sequence[Profile], choices: Choices, uses_bins: bool) -> None:
        self._profiles = profiles
        self._options = choices.variables
        self.setEnabled(bool(profiles))
        is_single = len(profiles) == 1
        selection = tr_n("{count} variable selected", "{count} variables selected", len(profiles))
        selection = selection if profiles else tr("No variables selected")
        self._title.setText(abridged(profiles[0].variable.name, 22) if is_single else selection)
        self._title.setVisible(not is_single)
        self._states.setEnabled(is_single and has_rows(profiles[0]))
        if not profiles:
            return
        first = profiles[0].variable
        columns = [self._options.column(profile.variable.name) for profile in profiles]

        def shared(name: str) -> Any:
            value, *others = (getattr(options, name) for options in columns)
            return value if all(other == value for other in others) else ()

        self._name.show_value(first.name)
        self._label.show_value(first.label)
        self._unit.show_value(first.unit if is_single else shared("unit") or "")
        self._blank.setChecked(shared("blank_means_no") is True)
        self._undo.setEnabled(any(options != ColumnOptions() for options in columns))
        are_numbers = all(profile.variable.kind in ("ordinal", "continuous") for profile in profiles)
        may_be_ticks = all(
            options.blank_means_no or ("" in profile.gap_counts and 0 < len(profile.values) < 3)
            for profile, options in zip(profiles, columns, strict=True)
        )
        rows = {self._name: is_single, self._label: is_single, self._unit: are_numbers, self._blank: may_be_ticks}
        for field, is_shown in rows.items():
            self._form.setRowVisible(field, is_shown)
        is_guessed = is_single and columns[0].kind is None
        count = {"count": tr("Count of cases")} if is_single and not profiles[0].entries.words.any() else {}
        guess = tr("Guessed: {kind}", kind=KIND_NAMES[first.kind]()) if is_guessed else tr("Guess")
        self._kind.offer({**_KINDS, None: guess, **count})
        self._kind.show_value("count" if profiles[0].entries.column.declared.kind == "count" else shared("kind"))
        is_typed = bool(shared("cut_points"))
        is_adaptive = self._options.binning in ("adaptive", "round", "smooth")
        usual = BINNINGS["equal-frequency" if is_adaptive and shared("bins") else self._options.usual_binning]
        typed = {"typed": tr("Your cut points")} if is_typed else {}
        self._binning.offer({**typed, None: tr("Default: {value}", value=usual()), **binnings_for(choices)})
        self._binning.show_value("typed" if is_typed else shared("binning"))
        by_class = (shared("binning") or self._options.binning) in CHOSEN_BY_CLASS
        bins = tr("As the outcome suggests") if by_class else tr("Default: {value}", value=self._options.bins)
        self._bins.name_automatic(tr("Your cut points") if is_typed else bins)
        self._bins.automatic_value = self._options.bins
        self._bins.show_value(None if is_typed else shared("bins") or None)
        self._cuts.show_value("; ".join(map(number_text, shared("cut_points") or ())))
        self._missing.show_value(codes_text(shared("missing")))
        self._gaps.show_value(shared("gaps"))
        has_class = any(profile.variable.name == choices.class_name for profile in profiles)
        are_binned = (uses_bins or has_class) and all(profile.variable.is_continuous for profile in profiles)
        for control in (self._binning, self._bins, self._cuts):
            self._form.setRowVisible(control, are_binned)
        self._form.setRowVisible(self._gaps, uses_bins and not has_class)

    def _set(self, **changes: Any) -> None:
        options = self._options
        if "kind" in changes and any(profile.entries.column.declared.kind == "count" for profile in self._profiles):
            options = replace(options, count=None)
        with self._workspace.complaining():
            for profile in self._profiles:
                options = options.with_column(profile.variable.name, **changes)
            self._changed(options)

    def _rebin(self, **changes: Any) -> None:
        self._set(**changes, cut_points=None)

    def _reset(self) -> None:
        self._set(**vars(ColumnOptions()))

    def _set_kind(self, kind: str | None) -> None:
        if kind == "count":
            self._changed(replace(self._options, count=self._profiles[0].entries.column.key))
        elif kind in ("continuous", "ignored"):
            self._set(kind=kind)
        else:
            self._set(kind=kind, bins=None, binning=None, cut_points=None)

    def _set_cuts(self, text: str) -> None:
        with self._workspace.complaining():
            self._set(cut_points=parse_number_list(text) or None)

    def open_states(self) -> None:
        profile = self._profiles[0]
        StatesDialog(self, profile, self._options.column(profile.variable.name), self._set).open()
