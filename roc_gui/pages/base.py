"""The base classes of the pages."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from robust_bayes.errors import Action, Remedy
from robust_bayes.progress import Progress
from robust_bayes.session import Asked, Session, caught_up

from ..opening import Opener
from ..workspace import Step, Workspace
from .variables.horizon_dialog import open_horizon_dialog


class Page(QWidget):
    """A page stores no results: `draw` shows the workspace's session, and may be called repeatedly."""

    def __init__(self, workspace: Workspace, opener: Opener, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self.opener = workspace, opener
        self._drawn: dict[str, tuple[object, ...]] = {}
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def sync_controls(self) -> None:
        """Update the controls that `needs` reads, after a change made elsewhere."""

    def needs(self) -> list[Step]:
        """The computations that must run before the page is complete."""
        return []

    def title(self, default: str) -> str:
        return default

    def is_complete(self) -> bool:
        return not self.needs()

    def is_new(self, part: str, *shown: object) -> bool:
        """Whether `shown` has changed since the last call for this `part`."""
        is_new = self._drawn.get(part) != shown
        self._drawn[part] = shown
        return is_new

    def mend(self, remedy: Remedy) -> None:
        if remedy.action == Action.FIND_DATA:
            self.opener.browse_other_data()
        elif remedy.action == Action.USE_FOLLOW_UP:
            open_horizon_dialog(self, self.workspace, remedy.columns)
        else:
            self.workspace.choosing(self.workspace.current.choices.mended(remedy))

    def take_file(self, path: Path) -> None:
        """Handle a dropped file."""
        self.opener.open(path)


class ModelPage(Page):
    """A page that shows the learned model."""

    def needs(self) -> list[Step]:
        session = self.workspace.current
        return [] if session.model else [Session.ready, Session.learned]


class ResultsPage(ModelPage):
    """A page that also shows results."""

    def is_complete(self) -> bool:
        return self.workspace.current.model is not None

    def needs(self) -> list[Step]:
        """Each waiting question is dequeued first, so that a failing one cannot block the page."""
        steps = super().needs()
        for asked in self.workspace.current.waiting:
            steps += [lambda session, _: replace(session, waiting=session.waiting[1:]), partial(_answered, asked)]
        return steps


def _answered(asked: Asked, session: Session, progress: Progress) -> Session:
    return replace(caught_up(replace(session, waiting=(asked,)), progress), waiting=session.waiting)
