"""Step 1 with a database open: a preview, the guesses behind it, and the branch to take."""

from functools import partial

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import Choices
from robust_bayes.messages import Later, tr
from robust_bayes.phrases import shortened
from robust_bayes.reports import definition_in_a_sentence, layout_text
from robust_bayes.tables import codes_text, parse_codes
from roc_resources import example_at

from ...branches import APPROACHES, CHANGED, Approach
from ...opening import DEFINING, FORM_STEP
from ...widgets.card import Card
from ...widgets.controls import Collapsible, Text, button, label
from ...widgets.gap_header import GapHeader
from ...widgets.layouts import column, form, row
from ...widgets.notices import Notices
from ...widgets.option_controls import OptionControls
from ...widgets.reading_form import ReadingForm
from ...widgets.table_sources import PreviewSource
from ...widgets.table_view import TableView
from ...workspace import Step
from ..base import Page

BINNINGS = {
    "smooth": Later("A smooth curve"),
    "adaptive": Later("Adaptive"),
    "round": Later("Round numbers"),
    "equal-width": Later("Equal width"),
    "equal-frequency": Later("Equal frequency"),
    "mdl": Later("MDL"),
}
CHOSEN_BY_CLASS = ("adaptive", "mdl", "round", "smooth")  # these find their own number of bins


def binnings_for(choices: Choices) -> dict[str, Later]:
    return {binning: words for binning, words in BINNINGS.items() if choices.classifier.kind.takes_binning(binning)}


class DefinitionPage(Page):
    def build(self) -> None:
        workspace = self.workspace
        self._name = label(self, heading=1.1)
        self._summary = label(self, muted=True)
        names = column(None, self._name, self._summary, spacing=2)
        self._results = button(self, tr("Go to the &results"), lambda: workspace.step_wanted.emit(FORM_STEP))
        top = row(None, names, self._results, button(self, tr("Open another…"), self.opener.start_again), grow=names)

        self._notes = Notices(self, self.mend)
        self._header = GapHeader(self)
        self._preview = TableView(self, tr("Preview"), workspace.viewer, numbered=True, header=self._header)
        self._preview.setMinimumHeight(120)

        self._reading_options = Collapsible(self, tr("How the file is read"))
        self._reading = ReadingForm(self._reading_options.body, lambda reading: workspace.choose(reading=reading))
        column(self._reading_options.body, self._reading)
        defaults = Collapsible(self, tr("Missing codes and bins"))
        self._build_defaults(defaults.body)

        self._cards = {
            each: Card(self, each.title(), each.detail(), partial(self._choose, each), 4.2) for each in APPROACHES
        }
        for card in self._cards.values():
            card.setCheckable(True)
        cards = row(None, *self._cards.values())
        parts = (top, self._notes, self._preview, self._reading_options, defaults, cards)
        column(self, *parts, grow=self._preview, spacing=6)

    def _choose(self, approach: Approach) -> None:
        self.workspace.choosing(approach.applied_to(self.workspace.current.choices))
        self.draw()  # a click on the chosen card must not unmark it

    def _build_defaults(self, body: QWidget) -> None:
        options = self._defaults = OptionControls(self.workspace, "variables")
        hint = tr("such as -999; unknown")
        self._missing = Text(
            body, tr("More missing codes"), hint, lambda text: options.set("missing", parse_codes(text))
        )
        left = form(None, self._missing, options.number(body, "ordinal_max", tr("Most values of an ordinal")))
        self._binning = options.choice(body, "binning", tr("Binning"), BINNINGS)
        right = form(None, options.number(body, "bins", tr("Bins")), self._binning)
        row(body, left, right, spacing=24)

    def needs(self) -> list[Step]:
        return [] if self.workspace.current.definition else DEFINING

    def draw(self) -> None:
        session = self.workspace.current
        choices = session.choices
        table = session.table
        definition = session.definition
        path = choices.source
        self._results.setVisible(bool(session.asked and definition))
        self._reading.show_options(choices.reading, table)
        self._missing.show_value(codes_text(choices.variables.missing))
        self._binning.offer(binnings_for(choices))
        self._defaults.draw()
        self._defaults["bins"].setEnabled(choices.variables.binning not in CHOSEN_BY_CLASS)
        for approach, card in self._cards.items():
            card.setChecked(approach.is_chosen(choices))
            title, detail = CHANGED if approach.is_changed(choices) else approach[:2]
            card.setText(title())
            card.setAccessibleDescription(detail())
        if self.workspace.job or not self.is_new("definition", definition, self.workspace.starts):
            return
        source = PreviewSource(definition) if definition else None
        name = shortened(path.name, 50)
        self._header.shares = source.gap_shares if source else ()
        self._preview.show_source(source, keep_place=not self.is_new("table", table))
        self._notes.show_notes(definition.notes if definition else ())
        if table is None or definition is None:
            self._name.setText(tr("{name} is not read yet.", name=name))
            self._summary.clear()
            self._reading_options.set_open(True)
            return
        if len(table.sheets) > 1:
            self._reading_options.set_open(True)
        self._name.setText(definition_in_a_sentence(definition))
        if example := example_at(path):
            summary = tr("Synthetic: no case in it is real. {lesson}", lesson=example.lesson())
        elif path in session.held:
            summary = tr("{file} (the project's copy): {layout}", file=name, layout=layout_text(table))
        else:
            summary = f"{name}: {layout_text(table)}"
        self._summary.setText(summary)
