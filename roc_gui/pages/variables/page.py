"""Step 2: the class, or the target class, and how each column is used."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Action, Note, Remedy, RocError
from robust_bayes.messages import Later, tr, tr_n
from robust_bayes.options import VariableOptions
from robust_bayes.phrases import quoted
from robust_bayes.reports import full_name
from robust_bayes.session import (
    Session,
    outcome_question,
    target_question,
    training_in_a_sentence,
    with_guesses,
    with_target,
)
from robust_bayes.variables import Definition, class_sizes

from ...jobs import LatestJob
from ...widgets.controls import Choice, Lead, Switch, Text, button, folding_button
from ...widgets.layouts import caption, column, row
from ...widgets.notices import Notices
from ...widgets.plot_view import PlotView
from ...widgets.table_view import TableView
from ...workspace import Step, run_steps
from ..base import Page
from .editor import VariableEditor
from .formula_dialogs import RowsDialog, VariableDialog
from .horizon_dialog import open_horizon_dialog
from .listing import Listing, Pictures
from .period import PeriodBar

_CHECK = Later(
    "Check both: the outcome is what you predict, and the class of interest is its value that you want to find."
)
_ALL_NORMAL = Later("Every case counts as normal. If a column says which are, choose it as the outcome.")


class VariablesPage(Page):
    def build(self) -> None:
        workspace = self.workspace
        self._guessed_for: object = None
        self._answered_for: object = None
        self._chosen_for: object = None
        self._class = Choice(self, tr("Outcome"), {}, self._choose_class)
        self._class.setToolTip(tr("The column that you want to predict."))
        self._target = Choice(self, tr("Target"), {}, self._choose_target)
        self._target_caption = caption(self._target)
        self._positive = Choice(self, tr("Class of interest"), {}, self._choose_positive)
        self._group = Choice(self, tr("Subject id"), {}, lambda name: workspace.choose(group=name))
        self._group.setToolTip(tr("If a subject has several rows, the column that tells whose row each is."))
        self._weight = Choice(self, tr("Weight"), {}, self._choose_weight)
        self._weight.setToolTip(tr("The column of sampling weights, as surveys have."))
        self._horizon = button(self, tr("Follow-up…"), lambda: open_horizon_dialog(self, workspace))
        self._horizon.setToolTip(
            tr("Predict an event by a horizon, from cases that were followed for different times.")
        )
        self._captions = {control: caption(control) for control in (self._positive, self._group, self._weight)}
        self._period = PeriodBar(self, workspace)
        self._drop = Switch(
            self, tr("Leave out cases without an outcome"), lambda on: workspace.choose(drop_unlabelled=on)
        )
        self._lead, self._notes = Lead(self), Notices(self, self.mend)
        self._table = TableView(self, tr("Variables"), workspace.viewer)
        self._table.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self._table.setMinimumWidth(250)
        self._table.chosen.connect(self.draw)
        self._table.rows.ticked.connect(self._use)
        self._listing: Listing | None = None
        self._picturing = LatestJob(workspace.viewer, self)
        self._search = Text(self, tr("Find a variable"), tr("Find by name or label"), lambda _: None)
        self._search.setClearButtonEnabled(True)
        self._search.textChanged.connect(lambda _: self._show_listing(keep_place=False))
        self._editor = VariableEditor(self, workspace, self._edit)
        self._plot = PlotView(self, workspace, tr("Distribution of the variable"))
        interest, group, weight = ((its_caption, control) for control, its_caption in self._captions.items())
        self._design = QWidget(self)
        row(self._design, *group, *weight, None)
        self._design.hide()
        self._more = folding_button(self, tr("More"), False, lambda: self._show_design(self._design.isHidden()))
        outcome = caption(self._class), self._class, self._target_caption, self._target, *interest, self._horizon
        top = column(None, row(None, *outcome, self._more, None), self._design, spacing=4)
        self._formula = button(self, tr("Its formula…"), lambda: self._open_formula(self._formula_key))
        self._formula_key = ""
        new = button(self, tr("New variable…"), self._open_formula)
        rows = button(self, tr("Rows…"), lambda: RowsDialog(self, workspace, self._edit).open())
        rows.setToolTip(tr("Keep only some rows, or hold some out for testing."))
        left = column(None, row(None, self._search, new, rows, grow=self._search), self._table, grow=self._table)
        right = column(None, self._formula, self._editor, self._plot, grow=self._plot)
        body = row(None, left, right, shares=(11, 7), spacing=12)
        column(self, self._lead, top, self._period, self._drop, self._notes, body, grow=body, spacing=6)

    def mend(self, remedy: Remedy) -> None:
        session = self.workspace.current
        if remedy.action == Action.NAME_CLASSES and session.definition and session.choices.class_name:
            self._table.select_rows([list(session.definition.profiles).index(session.choices.class_name)])
            self.draw()
            self._editor.open_states()
        elif remedy.action == Action.TAKE_AS_NORMAL:
            self._choose_target(remedy.values[0])
        else:
            super().mend(remedy)

    def _choose_target(self, target: str) -> None:
        self._answered_for = self.workspace.current.table, self.workspace.current.choices.class_name
        self.workspace.choose(target=target)
        self.draw()

    def _show_design(self, is_open: bool) -> None:
        self._design.setVisible(is_open)
        self._more.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)

    def _open_formula(self, key: str = "") -> None:
        VariableDialog(self, self.workspace, self._edit, key).open()

    def _use(self, position: int, is_used: bool) -> None:
        """Ticks or unticks a predictor. One that was set aside by a guess is used anyway."""
        assert self._listing is not None
        profile, options = self._listing.profiles[position], self.workspace.current.choices.variables
        name, remedy = profile.variable.name, profile.guess.remedy
        kind = remedy.values[0] if remedy and remedy.action == Action.USE_COLUMN else None
        if is_used and profile.guess.reason and kind is None:
            self.workspace.complain(
                RocError(tr("{name} cannot be used: {reason}.", name=quoted(name), reason=profile.guess.reason), remedy)
            )
        else:
            self._edit(options.with_column(name, kind=kind if is_used else "ignored"))

    def _choose_positive(self, name: str) -> None:
        self.workspace.choose(deciding=self.workspace.current.applicable_rule().with_positive(name))

    def _choose_class(self, name: str | None) -> None:
        group, definition = self.workspace.current.choices.group, self.workspace.current.definition
        self._chosen_for = self.workspace.current.table
        if definition and name:
            self._table.select_rows([list(definition.profiles).index(name)])
        choices = self.workspace.current.choices
        choices = choices.with_horizon(choices.variables.without_horizon())  # it was for the other class
        self.workspace.choosing(replace(choices, class_name=name, target=None, group=None if group == name else group))

    def _choose_weight(self, name: str | None) -> None:
        session = self.workspace.current
        assert session.definition is not None
        options, earlier = session.choices.variables, session.definition.weight
        if earlier and name is None and earlier.declared.kind == "weight":
            options = options.with_column(earlier.name, kind="ignored")
        self._edit(replace(options, weight=name and session.definition.table.column(name).key))

    def _edit(self, variables: VariableOptions) -> None:
        """Apply the options, or refuse them if a column cannot take them, so the table never empties."""
        workspace, before = self.workspace, self.workspace.current
        changed = before.choosing(before.choices.with_variables(variables))
        is_removing = not before.choices.variables.derive.keys() <= variables.derive.keys()
        workspace.start(
            lambda progress: run_steps(
                changed, [Session.without_lost_columns, Session.defined] if is_removing else [Session.defined], progress
            ),
            lambda outcome: workspace.show(before if outcome[1] else outcome[0], outcome[1]),
        )
        if workspace.job:
            workspace.job.outlives_page = True  # Back must not drop the edit

    def needs(self) -> list[Step]:
        session = self.workspace.current
        if session.training:
            return []
        # Guess once for each table and branch: after that, an unset class is deliberate.
        is_first = self._guessed_for != (session.table, session.choices.branch) and not self.workspace.is_resumed
        guess = with_guesses if is_first or not session.detects else with_target
        return [Session.defined, lambda session, _: guess(session), Session.ready]

    def draw(self) -> None:
        session = self.workspace.current
        choices, definition = session.choices, session.definition
        if definition is None:
            return
        takes_target = session.detects
        if session.training or self.workspace.error:
            self._guessed_for = (session.table, choices.branch)
        names = {name: full_name(profile.variable) for name, profile in definition.profiles.items()}
        self._class.offer({None: tr("(every case is a target)"), **names} if takes_target else names)
        self._class.show_value(choices.class_name)
        has_target = takes_target and choices.class_name is not None
        self._target.setVisible(has_target)
        self._target_caption.setVisible(has_target)
        if has_target and choices.class_name and self.is_new("targets", definition, choices.class_name):
            sizes = class_sizes(definition, choices.class_name)
            titles = {
                name: tr_n("{name} ({count} case)", "{name} ({count} cases)", cases, name=name)
                for name, cases in sizes.items()
            }
            self._target.offer(titles)
        self._target.show_value(choices.target)
        self._drop.setVisible(bool(session.unlabelled) and session.classifies)
        self._drop.setChecked(choices.drop_unlabelled)
        self._draw_interest_and_group(session, definition)
        self._period.setVisible(session.detects)
        self._period.draw(choices, definition)
        if self.workspace.job is None:
            self._draw_variables(session, definition)

    def _draw_interest_and_group(self, session: Session, definition: Definition) -> None:
        choices = session.choices
        has_horizon = choices.variables.follow_up is not None
        for control, is_shown in ((self._positive, not has_horizon), (self._weight, True)):
            for widget in (control, self._captions[control]):
                widget.setVisible(session.classifies and is_shown)
        self._horizon.setVisible(session.classifies)
        self._horizon.setEnabled(choices.class_name is not None)
        self._horizon.setText(tr("Change the horizon…") if has_horizon else tr("Follow-up…"))
        weight, profiles = definition.weight, definition.profiles.items()
        numeric = [name for name, each in profiles if name != choices.class_name and each.entries.distinct_numbers(0)]
        self._weight.offer({None: tr("(none)")} | {name: name for name in numeric})
        self._weight.show_value(weight.name if weight else None)
        if self.is_new("design", choices.group, weight and weight.name) and (choices.group or weight):
            self._show_design(True)
        others = {name: name for name in definition.profiles if name != choices.class_name}
        self._group.offer({None: tr("(none)")} | others)
        self._group.show_value(choices.group)
        self._positive.setEnabled(session.training is not None)
        if (training := session.training) and session.classifies:
            classes = training.schema.classes
            is_merged = choices.scored_class is not None and not has_horizon
            offered = class_sizes(definition, choices.class_name) if is_merged and choices.class_name else classes
            self._positive.offer({name: name for name in offered})
            self._positive.show_value(classes[session.class_of_interest])

    def _draw_variables(self, session: Session, definition: Definition) -> None:
        profiles = list(definition.profiles.values())
        positive = session.applicable_rule().positive
        if self.is_new("table", definition, session.training, session.choices.class_name, positive):
            self._listing = listing = Listing(session, definition)
            self._show_listing(keep_place=not self.is_new("columns", session.table, len(profiles)))
            if self.is_new("horizon", definition.options.follow_up, definition.options.horizon) and definition.clock:
                self._table.select_rows([list(definition.profiles).index(definition.clock[0].name)])
            self._picturing.start(listing.work_out_pictures, self._show_pictures)
        assert self._listing is not None
        listing = self._listing
        chosen = [profiles[position] for position in self._table.selected_rows()]
        only = chosen[0] if len(chosen) == 1 else None
        names = (only.entries.column.key, only.variable.name) if only else ()
        self._formula_key = next((name for name in names if name in session.choices.variables.derive), "")
        self._formula.setVisible(bool(self._formula_key))
        self._editor.show_variables(chosen, session.choices, session.classifies)
        if self.is_new("plot", only, listing):
            self._plot.show_chart((lambda: listing.chart(only)) if only else None)
            is_ignored = only is not None and only.variable.kind == "ignored"
            self._plot.empty_text = tr("It is not used. Tick it to see its values.") if is_ignored else ""
        training_notes = session.training.notes if session.training else ()
        notes = [*definition.findings, *training_notes, *(only.notes if only else ())]
        if session.classifies and session.training and session.training.schema.classes == ("0", "1"):
            text = tr("The outcome is coded 0 and 1. Names would read better in the results.")
            notes.append(Note(text, Remedy(Action.NAME_CLASSES)))
        if session.choices.tune and session.classifies:
            text = tr("Tuning is on. It starts from what is set here, and step 3 shows what it changed.")
            notes.insert(0, Note(text))
        is_answered = self.workspace.is_resumed or self._answered_for == (session.table, session.choices.class_name)
        if session.detects and not is_answered:
            notes[:0] = target_question(session)
        self._notes.show_notes(notes)
        takes_all = session.detects and session.choices.class_name is None
        advice = _CHECK() if session.training and self._positive.isVisibleTo(self) else ""
        if advice and not self.workspace.is_resumed and self._chosen_for is not session.table:
            advice = outcome_question(session) or advice
        self._lead.say(training_in_a_sentence(session), _ALL_NORMAL() if takes_all else advice)

    def _show_listing(self, keep_place: bool) -> None:
        if listing := self._listing:
            self._table.shrinks = (0, 1) if listing.has_labels else (0,)
            self._table.narrowest = 140 if listing.has_labels else 108  # less would leave long texts alike
            self._table.show_source(listing, listing.matching(self._search.text()), keep_place)
            if not (keep_place and self._table.selected_rows()):
                shown = [self._table.rows.source_row(row) for row in range(self._table.rows.rowCount())]
                continuous = [at for at in shown if listing.profiles[at].variable.is_continuous]
                self._table.select_rows(continuous[:1] or shown[:1])
                self.draw()

    def _show_pictures(self, pictures: Pictures) -> None:
        if self._listing:
            self._listing.pictures, self._listing.aucs = pictures
            self._table.rows.refresh()
