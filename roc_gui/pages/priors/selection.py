"""The controls for selecting predictors: how many, which must be among them, and finding the fewest that do."""

from functools import partial

from PySide6.QtWidgets import QWidget

from robust_bayes.answers import Finding
from robust_bayes.choices import Question
from robust_bayes.messages import tr
from robust_bayes.phrases import with_commas
from robust_bayes.progress import Progress
from robust_bayes.session import Session, analyse, ask

from ...widgets.column_picker import TickList
from ...widgets.controls import Number, button
from ...widgets.layouts import row
from ...widgets.option_controls import OptionControls
from ...workspace import Workspace

_FEWEST = "fewest"


class SelectionBar(QWidget):
    """`most` belongs to the parent, which lays it out beside this bar."""

    def __init__(self, parent: QWidget, workspace: Workspace, options: OptionControls) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.most = Number(
            parent, tr("Most predictors"), (0, 100), lambda most: options.set("most_attributes", most), 0, tr("All")
        )
        self._always = TickList(self, tr("Always use"), partial(options.set, "always_use"))
        self._find = button(self, tr("Find the fewest that do"), lambda: workspace.advance([_with_fewest]))
        row(self, self._find, self._always, None)

    @property
    def finding(self) -> Finding | None:
        results = reversed(self._workspace.current.results)
        return next((result.findings[_FEWEST] for result in results if _FEWEST in result.findings), None)

    def draw(self, session: Session) -> None:
        assert session.training is not None
        options = session.choices.classifier
        selects = options.kind.selects
        self.most.name_automatic(tr("Default: {value}", value=selects) if selects else tr("All"))
        self.most.automatic_value = 5
        self.most.show_value(options.most_attributes)
        names = (*(each.name for each in session.training.schema.attributes), *options.always_use)
        always_used = with_commas(options.always_use)
        lead = tr("Always used: {predictors}", predictors=always_used) if always_used else tr("Always use")
        self._always.show_ticks(lead, names, options.always_use)
        self._find.setEnabled(self.finding is None)


def _with_fewest(session: Session, progress: Progress) -> Session:
    session = ask(session, Question(session.choices.folds, session.applicable_rule()), progress)
    return analyse(session, session.results[-1], _FEWEST, progress)
