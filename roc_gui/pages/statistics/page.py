"""Step 5: the gaps, and Table 1."""

from PySide6.QtWidgets import QWidget

from robust_bayes.choices import TABLE_ONE
from robust_bayes.errors import RocError
from robust_bayes.messages import tr, tr_as
from robust_bayes.reports import Block, Paragraph
from robust_bayes.session import COHORT, Session, description_of, statistics_overview, table_one
from robust_bayes.variables import Training

from ...widgets.column_picker import ColumnPicker
from ...widgets.controls import Choice, Switch, button
from ...widgets.layouts import caption, column, row
from ...widgets.report_view import ReportView
from ..base import ModelPage


class StatisticsPage(ModelPage):
    def build(self) -> None:
        choose = self.workspace.choose
        self._report = ReportView(self, self.workspace, tr("Database statistics"))
        self._options = QWidget(self)
        self._columns = ColumnPicker(self._options, tr("Table 1"), tr("Columns of Table 1"), self._set_columns)
        self._by = Choice(self._options, tr_as("Table 1 is split by", "By"), {}, lambda name: choose(table_by=name))
        self._p = Switch(self._options, tr("With p"), lambda is_on: choose(table_p=is_on))
        row(self._options, self._columns, caption(self._by), self._by, self._p, None)
        self._is_in_full = False
        self._more = button(self, tr("The gaps, and Table 1"), self._show_in_full)
        column(self, self._report, self._options, row(None, self._more, None), grow=self._report)

    def _show_in_full(self) -> None:
        self._is_in_full = True
        self.draw()

    def _set_columns(self, names: tuple[str, ...]) -> None:
        self.workspace.choose(table_columns=names)

    def draw(self) -> None:
        session = self.workspace.current
        choices = session.choices
        training = session.training if session.classifies else None
        is_plain = session.is_the_papers and not self._is_in_full
        self._more.setVisible(is_plain and training is not None)
        self._options.setVisible(training is not None and not is_plain)
        if training:
            self._offer(session, training)
        if self.is_new("report", session.model, is_plain, *(getattr(choices, name) for name in TABLE_ONE)):
            if self.is_new("model", session.model):
                self._report.show_blocks([Paragraph(tr("Looking at the gaps…"))])
            if session.model:
                self._report.work_out(lambda: description_of(session).statistics if is_plain else _overview(session))

    def _offer(self, session: Session, training: Training) -> None:
        choices = session.choices
        profiles = training.definition.profiles
        names = [name for name, each in profiles.items() if name != choices.class_name and not each.guess.reason]
        self._columns.offer(names, choices.table_columns or (each.name for each in training.schema.attributes))
        has_cohorts = training.definition.held_out is not None or any(each.is_external for each in session.results)
        groups = {name: name for name in names if not profiles[name].variable.is_continuous}
        self._by.offer({None: tr("the outcome"), **({COHORT: tr("cohort")} if has_cohorts else {}), **groups})
        self._by.show_value(choices.table_by)
        self._p.show_value(choices.table_p)


def _overview(session: Session) -> list[Block]:
    try:
        table = table_one(session)
    except RocError as error:
        return [error.note, *statistics_overview(session)]
    return [*statistics_overview(session), *(table.report() if table else ())]
