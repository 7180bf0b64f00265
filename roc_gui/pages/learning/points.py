"""A points score as its card shows it, with the cut points to move."""

from PySide6.QtWidgets import QWidget

from robust_bayes.messages import in_language, tr
from robust_bayes.phrases import number_text
from robust_bayes.scorecards import Scorecard, points_grid, risk_grid
from robust_bayes.tables import parse_number_list

from ...saving import save_score_card
from ...widgets.controls import Choice, Text, button
from ...widgets.language_choice import language_choice
from ...widgets.layouts import caption, column, row
from ...widgets.report_view import ReportView
from ...workspace import Workspace


class PointsView(QWidget):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._cuts_of: dict[str, tuple[float, ...]] = {}
        self._card: Scorecard | None = None
        self._tables = ReportView(self, workspace, tr("The points"))
        self._moving = QWidget(self)
        self._attribute = Choice(self._moving, tr("Cut points of"), {}, lambda _: self._show_cuts())
        self._cuts = Text(self._moving, tr("Cut points"), tr("empty, to let RoC choose"), self._move)
        row(self._moving, caption(self._attribute), self._attribute, self._cuts, grow=self._cuts)
        language = self._language = language_choice(self, tr("Language of the card"), self._show_tables)
        save = button(self, tr("Save the score card…"), lambda: save_score_card(self, workspace, False, language.value))
        column(self, self._tables, row(None, self._moving, language, save, grow=self._moving), grow=self._tables)

    def show_card(self, card: Scorecard) -> None:
        numbers = [attribute for attribute in card.schema.attributes if attribute.is_continuous]
        self._cuts_of = {attribute.name: attribute.cut_points for attribute in numbers}
        self._attribute.offer({attribute.name: attribute.title for attribute in numbers})
        self._attribute.show_value(self._attribute.value or next(iter(self._cuts_of), None))
        self._moving.setEnabled(bool(numbers) and not self._workspace.current.is_loaded)
        self._show_cuts()
        self._card = card
        self._show_tables()

    def _show_tables(self) -> None:
        if self._card:
            with in_language(self._language.value):
                grids = [points_grid(self._card), risk_grid(self._card)]
            self._tables.show_blocks(grids)

    def _show_cuts(self) -> None:
        self._cuts.show_value("; ".join(map(number_text, self._cuts_of.get(self._attribute.value, ()))))

    def _move(self, text: str) -> None:
        choices = self._workspace.current.choices
        with self._workspace.complaining():
            cut_points = tuple(parse_number_list(text)) or None
            variables = choices.variables.with_column(self._attribute.value, cut_points=cut_points)
            self._workspace.choosing(choices.with_variables(variables))
