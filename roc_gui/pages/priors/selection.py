"""The controls for selecting predictors: how many, which must be among them, and finding the fewest that do."""

from PySide6.QtWidgets import QWidget

from robust_bayes.answers import Finding
from robust_bayes.choices import Question
from robust_bayes.messages import tr
from robust_bayes.phrases import with_commas
from robust_bayes.progress import Progress
from robust_bayes.session import Session, analyse, ask

from ...widgets.controls import Choice, Number, button
from ...widgets.layouts import row
from ...widgets.option_controls import OptionControls
from ...workspace import Workspace

_FEWEST = "fewest"


class SelectionBar(QWidget):
    """`most` belongs to the parent, which lays it out beside this bar."""

    def __init__(self, parent: QWidget, workspace: Workspace, options: OptionControls) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._options = options
        self.most = Number(
            parent, tr("Most predictors"), (0, 100), lambda most: options.set("most_attributes", most), 0, tr("All")
        )
        self._always = Choice(self, tr("Always use"), {}, self._toggle)
        self._find = button(self, tr("Find the fewest that do"), lambda: workspace.advance([_with_fewest]))
        row(self, self._find, self._always, None)

    @property
    def finding(self) -> Finding | None:
        results = reversed(self._workspace.current.results)
        return next((result.findings[_FEWEST] for result in results if _FEWEST in result.findings), None)

    def _toggle(self, name: str | None) -> None:
        earlier = self._options.options.always_use
        if name:
            self._options.set(
                "always_use", tuple(each for each in (*earlier, name) if (each == name) != (each in earlier))
            )

    def draw(self, session: Session) -> None:
        options = session.choices.classifier
        selects = options.kind.selects
        self.most.name_automatic(tr("Default: {value}", value=selects) if selects else tr("All"))
        self.most.automatic_value = 5
        self.most.show_value(options.most_attributes)
        names = (
            (*(each.name for each in session.training.schema.attributes), *options.always_use)
            if session.training
            else ()
        )
        always_used = with_commas(options.always_use)
        lead = tr("Always used: {predictors}", predictors=always_used) if always_used else tr("Always use")
        self._always.offer(
            {None: lead, **{name: f"✓ {name}" if name in options.always_use else name for name in names}}
        )
        self._always.show_value(None)
        self._find.setEnabled(self.finding is None)


def _with_fewest(session: Session, progress: Progress) -> Session:
    session = ask(session, Question(session.choices.folds, session.applicable_rule()), progress)
    return analyse(session, session.results[-1], _FEWEST, progress)
