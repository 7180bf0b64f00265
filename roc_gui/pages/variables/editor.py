"""The options of the selected variables. A change applies to all of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import Choices
from robust_bayes.errors import RocError
from robust_bayes.limits import MAX_BINS
from robust_bayes.options import ColumnOptions, VariableOptions
from robust_bayes.phrases import number_text, shortened
from robust_bayes.tables import codes_text, parse_codes, parse_number_list
from robust_bayes.variables import Profile

from ...widgets.controls import Choice, Number, Switch, Text, button, label
from ...widgets.layouts import column, form, row
from ..definition.database import BINNINGS
from .states_dialog import StatesDialog, has_rows

_KINDS = {None: "Guess", "nominal": "Nominal", "ordinal": "Ordinal", "continuous": "Continuous", "ignored": "Ignore"}
_GAPS = {"unknown": "Assume nothing", "random": "Missing at random", "state": "A state of their own"}


class VariableEditor(QWidget):
    def __init__(
        self, parent: QWidget, changed: Callable[[VariableOptions], None], refuse: Callable[[RocError], None]
    ) -> None:
        super().__init__(parent)
        self._changed, self._refuse = changed, refuse
        self._profiles: Sequence[Profile] = ()
        self._options = VariableOptions()
        self._title = label(self, heading=1.05, wrap=False)
        self._states = button(self, "States and gaps…", self._open_states)
        self._kind = Choice(self, "Kind", _KINDS, self._set_kind)
        self._binning = Choice(
            self, "Binning", {None: "Default"} | BINNINGS, lambda how: self._set(binning=how, cut_points=None)
        )
        self._bins = Number(
            self, "Bins", (0, MAX_BINS), lambda bins: self._set(bins=bins, cut_points=None), automatic="Default"
        )
        self._cuts = Text(self, "Cut points", "your own, such as 18; 40; 65", self._set_cuts)
        self._missing = Text(
            self, "Missing codes", "such as 99; unknown", lambda text: self._set(missing=parse_codes(text))
        )
        self._gaps = Choice(self, "Gaps", _GAPS, lambda gaps: self._set(gaps=gaps))
        self._name = Text(self, "Name", "", lambda text: self._set(name=" ".join(text.split())))
        self._label = Text(self, "Label", "for tables and plots", lambda text: self._set(label=text.strip()))
        self._unit = Text(self, "Unit", "such as kg", lambda text: self._set(unit=text.strip()))
        self._blank = Switch(self, "Blank means no", lambda on: self._set(blank_means_no=on))
        self._undo = button(self, "Undo its changes", self._reset)
        fields = self._name, self._label, self._unit, self._kind, self._binning, self._bins, self._cuts, self._missing
        self._form = form(None, *fields, self._gaps, self._blank)
        self._form.setVerticalSpacing(4)
        column(self, self._title, self._form, row(None, self._states, self._undo), spacing=6)
        self.setEnabled(False)  # until it is given variables

    def show_variables(self, profiles: Sequence[Profile], choices: Choices, uses_bins: bool) -> None:
        self._profiles, self._options = profiles, choices.variables
        self.setEnabled(bool(profiles))
        self._title.setText(
            shortened(profiles[0].variable.name, 22)
            if len(profiles) == 1
            else f"{len(profiles) or 'No'} variables selected"
        )
        self._title.setVisible(len(profiles) != 1)
        self._states.setEnabled(len(profiles) == 1 and has_rows(profiles[0]))
        if not profiles:
            return
        first = profiles[0].variable
        own = [self._options.column(each.variable.name) for each in profiles]

        def shared(name: str) -> Any:
            return getattr(own[0], name) if all(getattr(each, name) == getattr(own[0], name) for each in own) else ()

        self._name.show_value(first.name)
        self._label.show_value(first.label)
        self._unit.show_value(first.unit if len(profiles) == 1 else shared("unit") or "")
        self._blank.setChecked(shared("blank_means_no") is True)
        self._undo.setEnabled(any(each != ColumnOptions() for each in own))
        are_numbers = all(each.variable.kind in ("ordinal", "continuous") for each in profiles)
        may_be_ticks = all(
            mine.blank_means_no or ("" in each.gap_counts and 0 < len(each.values) < 3)
            for each, mine in zip(profiles, own, strict=True)
        )
        rows = {
            self._name: len(profiles) == 1,
            self._label: len(profiles) == 1,
            self._unit: are_numbers,
            self._blank: may_be_ticks,
        }
        for field, is_shown in rows.items():
            self._form.setRowVisible(field, is_shown)
        is_guessed = len(profiles) == 1 and own[0].kind is None
        count = {"count": "Count of cases"} if len(profiles) == 1 and not profiles[0].entries.words.any() else {}
        self._kind.offer({**_KINDS, None: f"Guessed: {first.kind}" if is_guessed else "Guess", **count})
        self._kind.show_value("count" if profiles[0].entries.column.declared.kind == "count" else shared("kind"))
        is_typed = bool(shared("cut_points"))
        is_adaptive = self._options.binning == "adaptive"
        usual = BINNINGS["equal-frequency" if is_adaptive and shared("bins") else self._options.binning].split(" (")[0]
        self._binning.offer(
            {**({"typed": "Your cut points"} if is_typed else {}), None: f"Default: {usual}", **BINNINGS}
        )
        self._binning.show_value("typed" if is_typed else shared("binning"))
        by_class = (shared("binning") or self._options.binning) in ("adaptive", "mdl")
        bins = "As the class suggests" if by_class else f"Default: {self._options.bins}"
        self._bins.setSpecialValueText("Your cut points" if is_typed else bins)
        self._bins.automatic_value = self._options.bins
        self._bins.show_value(None if is_typed else shared("bins") or None)
        self._cuts.show_value("; ".join(map(number_text, shared("cut_points") or ())))
        self._missing.show_value(codes_text(shared("missing")))
        self._gaps.show_value(shared("gaps"))
        has_class = any(each.variable.name == choices.class_name for each in profiles)
        for control in (self._binning, self._bins, self._cuts):
            self._form.setRowVisible(
                control, (uses_bins or has_class) and all(each.variable.is_continuous for each in profiles)
            )
        self._form.setRowVisible(self._gaps, uses_bins and not has_class)

    def _set(self, **changes: Any) -> None:
        options = self._options
        if "kind" in changes and any(each.entries.column.declared.kind == "count" for each in self._profiles):
            options = replace(options, count=None)
        try:
            for profile in self._profiles:
                options = options.with_column(profile.variable.name, **changes)
        except RocError as error:
            self._refuse(error)
        else:
            self._changed(options)

    def _reset(self) -> None:
        self._set(**vars(ColumnOptions()))

    def _set_kind(self, kind: str | None) -> None:
        if kind == "count":
            self._changed(replace(self._options, count=self._profiles[0].entries.column.key))
            return
        self._set(
            kind=kind, **({} if kind in ("continuous", "ignored") else dict.fromkeys(("bins", "binning", "cut_points")))
        )

    def _set_cuts(self, text: str) -> None:
        try:
            self._set(cut_points=parse_number_list(text) or None)
        except RocError as error:
            self._refuse(error)

    def _open_states(self) -> None:
        profile = self._profiles[0]
        StatesDialog(self, profile, self._options.column(profile.variable.name), self._set).open()
